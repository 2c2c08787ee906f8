//! Small random changes to a map.

use countercase_solver::Cell;

use super::geometry::Geometry;
use super::problem::Problem;
use super::sketch::Sketch;
use crate::rng::Rng;
use crate::scene::Tile;

/// Nearly every edit gives a new valid map, so this many cannot all fail in practice.
const ATTEMPTS: usize = 64;

/// A valid map, in both of its forms.
pub(crate) struct Draft<P: Problem> {
    pub(crate) sketch: Sketch,
    pub(crate) map: P::Map,
}

impl<P: Problem> Clone for Draft<P> {
    fn clone(&self) -> Self {
        Self { sketch: self.sketch.clone(), map: self.map.clone() }
    }
}

impl<P: Problem> Draft<P> {
    pub(crate) fn of(map: P::Map) -> Self {
        Self { sketch: P::sketch(&map), map }
    }

    /// `None` if the sketch is not valid even when settled.
    pub(crate) fn settled(mut sketch: Sketch) -> Option<Self> {
        sketch.settle();
        P::build(&sketch).map(|map| Self { sketch, map })
    }

    /// Another valid map of the same size, `edits` small changes away.
    pub(crate) fn edited(&self, edits: usize, rng: &mut Rng) -> Option<Self> {
        (0..ATTEMPTS).find_map(|_| {
            let mut sketch = self.sketch.clone();
            (0..edits).for_each(|_| edit(&mut sketch, &P::GEOMETRY, rng));
            Self::settled(sketch).filter(|edited| edited.sketch != self.sketch)
        })
    }
}

fn edit(sketch: &mut Sketch, geometry: &Geometry, rng: &mut Rng) {
    let cell = Cell::new(rng.below(sketch.rows), rng.below(sketch.columns));
    match rng.below(16) {
        0..=8 => sketch[cell] = other_tile(sketch[cell], geometry, rng),
        9..=11 => {
            let beside = cell.step(rng.direction());
            if let Some(tile) = sketch.tile(beside) {
                (sketch[beside], sketch[cell]) = (sketch[cell], tile);
            }
        }
        12 => {
            let (way, tile) = (rng.direction(), other_tile(sketch[cell], geometry, rng));
            let mut cell = cell;
            for _ in 0..rng.within(2..=4) {
                sketch.put(cell, tile);
                cell = cell.step(way);
            }
        }
        _ => move_an_end(sketch, geometry, rng),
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

fn move_an_end(sketch: &mut Sketch, geometry: &Geometry, rng: &mut Rng) {
    let anywhere = geometry.any_pose(sketch, rng);
    let end = if rng.one_in(2) { &mut sketch.start } else { &mut sketch.goal };
    if rng.one_in(2) {
        *end = anywhere;
    } else {
        let mut near = |at: usize| (at + rng.below(3)).saturating_sub(1);
        end.centre = Cell::new(near(end.centre.row), near(end.centre.column));
        end.reach = anywhere.reach;
    }
}
