//! Small random changes to a map.

use countercase_solver::Cell;

use super::geometry::Geometry;
use super::grid::Grid;
use super::problem::Problem;
use crate::rng::Rng;
use crate::scene::Tile;

/// Nearly every edit gives a new valid map, so this many cannot all fail in practice.
const MAX_ATTEMPTS: usize = 64;

/// A valid map, both as an editable grid and in the solver's form.
pub(crate) struct ValidMap<P: Problem> {
    pub(crate) grid: Grid,
    pub(crate) map: P::Map,
}

impl<P: Problem> Clone for ValidMap<P> {
    fn clone(&self) -> Self {
        Self { grid: self.grid.clone(), map: self.map.clone() }
    }
}

impl<P: Problem> ValidMap<P> {
    pub(crate) fn of(map: P::Map) -> Self {
        Self { grid: P::grid(&map), map }
    }

    /// Makes room for the ends of `grid`; `None` if it is still not a valid map.
    pub(crate) fn from_grid(mut grid: Grid) -> Option<Self> {
        grid.make_room_for_ends();
        P::build(&grid).map(|map| Self { grid, map })
    }

    /// Another valid map of the same size, `edits` small changes away.
    pub(crate) fn edited(&self, edits: usize, rng: &mut Rng) -> Option<Self> {
        (0..MAX_ATTEMPTS).find_map(|_| {
            let mut grid = self.grid.clone();
            (0..edits).for_each(|_| edit(&mut grid, &P::GEOMETRY, rng));
            Self::from_grid(grid).filter(|edited| edited.grid != self.grid)
        })
    }
}

fn edit(grid: &mut Grid, geometry: &Geometry, rng: &mut Rng) {
    let cell = Cell::new(rng.below(grid.rows), rng.below(grid.columns));
    match rng.below(16) {
        0..=8 => grid[cell] = other_tile(grid[cell], geometry, rng),
        9..=11 => {
            let beside = cell.step(rng.direction());
            if let Some(tile) = grid.tile(beside) {
                (grid[beside], grid[cell]) = (grid[cell], tile);
            }
        }
        12 => {
            let (direction, tile) = (rng.direction(), other_tile(grid[cell], geometry, rng));
            let mut cell = cell;
            for _ in 0..rng.within(2..=4) {
                grid.put(cell, tile);
                cell = cell.step(direction);
            }
        }
        _ => move_an_end(grid, geometry, rng),
    }
}

fn other_tile(old: Tile, geometry: &Geometry, rng: &mut Rng) -> Tile {
    if let Some(hazard) = rng.try_choose(geometry.hazards)
        && !rng.one_in(3)
        && hazard != old
    {
        hazard
    } else if old == Tile::Empty {
        Tile::Obstacle
    } else {
        Tile::Empty
    }
}

fn move_an_end(grid: &mut Grid, geometry: &Geometry, rng: &mut Rng) {
    let anywhere = geometry.random_pose(grid, rng);
    let end = if rng.one_in(2) { &mut grid.start } else { &mut grid.goal };
    if rng.one_in(2) {
        *end = anywhere;
    } else {
        let mut near = |at: usize| (at + rng.below(3)).saturating_sub(1);
        end.centre = Cell::new(near(end.centre.row), near(end.centre.column));
        end.radius = anywhere.radius;
    }
}
