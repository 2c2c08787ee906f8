//! Fills a house with ghosts around a planted route, so that even a crowded one can be left.

use std::iter::repeat_n;

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::sight::PhaseSet;
use crate::maps::grid::Grid;
use crate::maps::problem::RouteStep;
use crate::rng::{Probability, Rng};
use crate::scene::Tile;

/// When the planted walker is on a cell, and when a different move would have led there.
#[derive(Clone, Copy, Default)]
struct CellUse {
    taken: PhaseSet,
    alternatives: PhaseSet,
}

/// Turns about this share of the walls into ghosts. They never see a walker who follows `route`
/// with some random delays, but they watch other moves where they can, which forces those delays.
pub(super) fn add_ghosts(grid: &mut Grid, route: &[RouteStep], share: Probability, rng: &mut Rng) {
    let mut cell_use = cell_use(grid, &walk_with_delays(grid, route, rng));
    for cell in grid.cells() {
        if grid[cell] != Tile::Obstacle || !rng.chance(share) {
            continue;
        }
        if let Some(digit) = best_facing(grid, &cell_use, cell, rng) {
            for time in 0..PHASES {
                // One watcher is enough, which frees the next ghost to watch another time.
                for seen in grid.clear_line(cell, digit.turned(time)) {
                    cell_use[grid.offset(seen)].alternatives.remove(time);
                }
            }
            grid[cell] = Tile::Ghost(digit.into());
        }
    }
}

/// The facing at time 0 with which a ghost on `cell` watches the most other moves and never sees
/// the walker; `None` if it sees the walker whichever way it faces.
fn best_facing(grid: &Grid, cell_use: &[CellUse], cell: Cell, rng: &mut Rng) -> Option<Direction> {
    let in_line = Direction::ALL.map(|direction| {
        let line = grid.clear_line(cell, direction).map(|seen| cell_use[grid.offset(seen)]);
        line.fold(CellUse::default(), |all, one| CellUse {
            taken: all.taken | one.taken,
            alternatives: all.alternatives | one.alternatives,
        })
    });
    let sightings = |digit: Direction, of: fn(CellUse) -> PhaseSet| {
        (0..PHASES).filter(|&time| of(in_line[digit.turned(time) as usize]).has(time)).count()
    };
    let first = rng.direction();
    let digits = (0..PHASES).map(|quarters| first.turned(quarters));
    let harmless = digits.filter(|&digit| sightings(digit, |line| line.taken) == 0);
    harmless.max_by_key(|&digit| sightings(digit, |line| line.alternatives))
}

/// The cell at each time of a walker who follows a best route, but waits and steps back at random.
fn walk_with_delays(grid: &Grid, route: &[RouteStep], rng: &mut Rng) -> Vec<Cell> {
    // A short route has few places to wait, so it waits more often.
    let rarest = if route.len() < 6 { 70 } else { 5 };
    let (waiting, retreating) = (rng.percent_in(rarest..=70), rng.percent_in(0..=20));
    let mut walk = vec![grid.start.centre];
    let mut step = 0;
    while step + 1 < route.len() {
        if rng.chance(waiting) {
            // A third wait in a row can never be forced: some step and return does as well.
            walk.extend(repeat_n(route[step].pose.centre, rng.within(1..=2)));
        }
        step = if rng.chance(retreating) { step.saturating_sub(1) } else { step + 1 };
        walk.push(route[step].pose.centre);
    }
    walk
}

fn cell_use(grid: &Grid, walk: &[Cell]) -> Vec<CellUse> {
    let mut cell_use = vec![CellUse::default(); grid.tiles.len()];
    for (time, &cell) in walk.iter().enumerate() {
        cell_use[grid.offset(cell)].taken.add(time);
        for other in Move::ALL.map(|action| action.apply(cell)) {
            if grid.contains(other) {
                cell_use[grid.offset(other)].alternatives.add(time + 1);
            }
        }
    }
    cell_use
}
