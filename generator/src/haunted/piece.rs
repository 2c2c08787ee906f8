//! The walker and the ghosts, as a piece and as tiles.

use countercase_solver::Cell;

use crate::maps::grid::{Pose, Radius};
use crate::scene::{Facing, Tile};

pub(super) const WALKER: Radius = Radius { rows: 0, columns: 0 };

/// In the order of their digits.
pub(super) const GHOSTS: [Tile; 4] = [
    Tile::Ghost(Facing::Right),
    Tile::Ghost(Facing::Down),
    Tile::Ghost(Facing::Left),
    Tile::Ghost(Facing::Up),
];

pub(super) fn walker(centre: Cell) -> Pose {
    Pose { centre, radius: WALKER }
}
