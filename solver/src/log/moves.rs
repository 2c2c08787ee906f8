//! The moves of the log.

use crate::grid::Direction;

/// One move of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// One cell in a direction.
    Shift(Direction),
    /// A quarter turn about the centre.
    Turn,
}

impl Move {
    /// All five.
    pub const ALL: [Self; 5] = [
        Self::Shift(Direction::Right),
        Self::Shift(Direction::Down),
        Self::Shift(Direction::Left),
        Self::Shift(Direction::Up),
        Self::Turn,
    ];

    /// One of `UDLRT`.
    pub const fn letter(self) -> char {
        match self {
            Self::Shift(direction) => direction.letter(),
            Self::Turn => 'T',
        }
    }

    pub(super) const fn inverse(self) -> Self {
        match self {
            Self::Shift(direction) => Self::Shift(direction.opposite()),
            Self::Turn => self,
        }
    }
}
