//! Fills a house with ghosts around a planted route, so that even a crowded one can be left.

use std::iter::repeat_n;

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::sight::Phases;
use crate::maps::problem::Stage;
use crate::maps::sketch::Sketch;
use crate::rng::{Rng, Share};
use crate::scene::Tile;

/// When the planted walker is on a cell, and when another move would have led there.
#[derive(Clone, Copy, Default)]
struct Traffic {
    taken: Phases,
    passed_over: Phases,
}

/// Turns about this share of a settled sketch's walls into ghosts. They never see a walker who
/// dawdles along a best route, but watch the other moves where they can, which forces the dawdling.
pub(super) fn add_ghosts(sketch: &mut Sketch, route: &[Stage], share: Share, rng: &mut Rng) {
    let mut traffic = traffic(sketch, &dawdle(sketch, route, rng));
    for cell in sketch.cells() {
        if sketch[cell] != Tile::Obstacle || !rng.chance(share) {
            continue;
        }
        if let Some(digit) = best_facing(sketch, &traffic, cell, rng) {
            for time in 0..PHASES {
                // One watcher is enough, which frees the next ghost to watch another time.
                for seen in sketch.clear_line(cell, digit.turned(time)) {
                    traffic[sketch.offset(seen)].passed_over.remove(time);
                }
            }
            sketch[cell] = Tile::Ghost(digit.into());
        }
    }
}

/// The facing at time 0 with which a ghost on `cell` watches the most other moves and never sees
/// the walker; `None` if it sees the walker whichever way it faces.
fn best_facing(
    sketch: &Sketch,
    traffic: &[Traffic],
    cell: Cell,
    rng: &mut Rng,
) -> Option<Direction> {
    let in_line = Direction::ALL.map(|way| {
        let line = sketch.clear_line(cell, way).map(|seen| traffic[sketch.offset(seen)]);
        line.fold(Traffic::default(), |all, one| Traffic {
            taken: all.taken | one.taken,
            passed_over: all.passed_over | one.passed_over,
        })
    });
    let sightings = |digit: Direction, of: fn(Traffic) -> Phases| {
        (0..PHASES).filter(|&time| of(in_line[digit.turned(time) as usize]).has(time)).count()
    };
    let first = rng.direction();
    let digits = (0..PHASES).map(|quarters| first.turned(quarters));
    let harmless = digits.filter(|&digit| sightings(digit, |line| line.taken) == 0);
    harmless.max_by_key(|&digit| sightings(digit, |line| line.passed_over))
}

/// The cell at each time of a walker who follows a best route, but waits and steps back at random.
fn dawdle(sketch: &Sketch, route: &[Stage], rng: &mut Rng) -> Vec<Cell> {
    // A short route has few chances to wait, and should take them.
    let rarest = if route.len() < 6 { 70 } else { 5 };
    let (waiting, retreating) = (rng.percent_in(rarest..=70), rng.percent_in(0..=20));
    let mut walk = vec![sketch.start.centre];
    let mut stage = 0;
    while stage + 1 < route.len() {
        if rng.chance(waiting) {
            // A third wait in a row can never be forced: some step and return does as well.
            walk.extend(repeat_n(route[stage].pose.centre, rng.within(1..=2)));
        }
        stage = if rng.chance(retreating) { stage.saturating_sub(1) } else { stage + 1 };
        walk.push(route[stage].pose.centre);
    }
    walk
}

fn traffic(sketch: &Sketch, walk: &[Cell]) -> Vec<Traffic> {
    let mut traffic = vec![Traffic::default(); sketch.tiles.len()];
    for (time, &cell) in walk.iter().enumerate() {
        traffic[sketch.offset(cell)].taken.add(time);
        for other in Move::ALL.map(|action| action.apply(cell)) {
            if sketch.contains(other) {
                traffic[sketch.offset(other)].passed_over.add(time + 1);
            }
        }
    }
    traffic
}
