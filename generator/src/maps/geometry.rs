//! The dimensions of a problem's maps and of its piece.

use std::ops::RangeInclusive;

use super::grid::{Grid, Pose, Radius};
use crate::rng::Rng;
use crate::scene::Tile;

/// The allowed sizes of a problem's maps, and the shape of its piece.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub(crate) sides: RangeInclusive<usize>,
    pub(crate) is_square: bool,
    /// The ways in which the piece can lie. The first fits a corridor one row high.
    pub(crate) radii: &'static [Radius],
    /// The width of a corridor in which the piece can make every move.
    pub(crate) corridor_width: usize,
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
        Pose::new(row, column, self.radii[rng.below(self.radii.len())])
    }

    /// The piece anywhere on the grid, whatever stands there.
    pub(crate) fn random_pose(&self, grid: &Grid, rng: &mut Rng) -> Pose {
        let radius = self.pose(0, 0, rng).radius;
        let mut along = |radius, side: usize| rng.within(radius..=side.saturating_sub(radius + 1));
        let row = along(radius.rows, grid.rows);
        Pose::new(row, along(radius.columns, grid.columns), radius)
    }
}
