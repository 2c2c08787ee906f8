//! What stands on a cell, and the period with which the ghosts turn.

use crate::grid::Direction;

/// The seconds after which every ghost faces as it did before.
pub const PHASES: usize = 4;

/// What stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    /// Nothing.
    Empty,
    /// A wall.
    Wall,
    /// A ghost, as it faces at time 0.
    Ghost(Direction),
}

impl Tile {
    /// Its character in an input.
    #[inline]
    pub const fn symbol(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Wall => '#',
            Self::Ghost(facing) => (b'0' + facing as u8) as char,
        }
    }
}
