//! The dimensions of a problem's maps and of its piece.

use std::ops::RangeInclusive;

use super::sketch::{Pose, Reach, Sketch};
use crate::rng::Rng;
use crate::scene::Tile;

/// The shapes of a problem's maps and of its piece.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub(crate) sides: RangeInclusive<usize>,
    pub(crate) is_square: bool,
    /// The ways in which the piece can lie. The first fits a corridor one row high.
    pub(crate) reaches: &'static [Reach],
    /// The width of a corridor in which the piece can make every move.
    pub(crate) gauge: usize,
    /// The tiles besides empty cells and plain obstacles.
    pub(crate) hazards: &'static [Tile],
}

impl Geometry {
    pub(crate) fn smallest(&self) -> usize {
        *self.sides.start()
    }

    pub(crate) fn largest(&self) -> usize {
        *self.sides.end()
    }

    /// The piece lying any way with its centre here.
    pub(crate) fn pose(&self, row: usize, column: usize, rng: &mut Rng) -> Pose {
        Pose::new(row, column, self.reaches[rng.below(self.reaches.len())])
    }

    /// The piece anywhere on the sketch, whatever stands there.
    pub(crate) fn any_pose(&self, sketch: &Sketch, rng: &mut Rng) -> Pose {
        let reach = self.pose(0, 0, rng).reach;
        let mut along = |reach, side: usize| rng.within(reach..=side.saturating_sub(reach + 1));
        let row = along(reach.rows, sketch.rows);
        Pose::new(row, along(reach.columns, sketch.columns), reach)
    }
}
