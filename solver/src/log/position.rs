//! Where the log lies.

use super::moves::Move;
use crate::grid::{Cell, Direction};

/// Which way the log lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Orientation {
    /// Along a row.
    Horizontal,
    /// Along a column.
    Vertical,
}

impl Orientation {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Horizontal, Self::Vertical];

    /// The other one.
    #[inline]
    #[must_use]
    pub const fn turned(self) -> Self {
        match self {
            Self::Horizontal => Self::Vertical,
            Self::Vertical => Self::Horizontal,
        }
    }
}

/// A place for the log, on a map or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The middle one of its three cells.
    pub centre: Cell,
    /// Which way it lies.
    pub orientation: Orientation,
}

impl Position {
    /// The position with this centre and orientation.
    #[inline]
    pub const fn new(centre: Cell, orientation: Orientation) -> Self {
        Self { centre, orientation }
    }

    /// Its three cells, in reading order.
    #[inline]
    pub const fn cells(self) -> [Cell; 3] {
        let forward = match self.orientation {
            Orientation::Horizontal => Direction::Right,
            Orientation::Vertical => Direction::Down,
        };
        let centre = self.centre;
        [centre.step(forward.opposite()), centre, centre.step(forward)]
    }

    /// Where a move leads, whether or not a map allows it.
    #[inline]
    #[must_use]
    pub const fn after(self, action: Move) -> Self {
        match action {
            Move::Shift(direction) => Self::new(self.centre.step(direction), self.orientation),
            Move::Turn => Self::new(self.centre, self.orientation.turned()),
        }
    }
}
