//! Routes, and a check of a route against the rules that is independent of any search.

use super::map::Map;
use crate::grid::{Cell, Direction};

/// What the walker does in one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Goes to a side neighbour.
    Step(Direction),
    /// Stays.
    Wait,
}

impl Move {
    /// All five.
    pub const ALL: [Self; 5] = [
        Self::Wait,
        Self::Step(Direction::Right),
        Self::Step(Direction::Down),
        Self::Step(Direction::Left),
        Self::Step(Direction::Up),
    ];

    /// One of `UDLRW`.
    pub const fn letter(self) -> char {
        match self {
            Self::Step(direction) => direction.letter(),
            Self::Wait => 'W',
        }
    }

    /// Where it leads from `cell`, whether or not a map allows it.
    #[inline]
    pub const fn apply(self, cell: Cell) -> Cell {
        match self {
            Self::Step(direction) => cell.step(direction),
            Self::Wait => cell,
        }
    }

    pub(super) const fn inverse(self) -> Self {
        match self {
            Self::Step(direction) => Self::Step(direction.opposite()),
            Self::Wait => self,
        }
    }
}

/// Why a route is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A step leaves the map, or meets a wall or a ghost.
    #[error("the step that ends at time {time} does not lead to an empty cell")]
    Blocked {
        /// When the step would end.
        time: usize,
    },
    /// A ghost sees the walker.
    #[error("at time {time} the ghost at {ghost} sees the walker")]
    Seen {
        /// When.
        time: usize,
        /// Where the ghost stands.
        ghost: Cell,
    },
    /// Every move is legal, but the last does not leave the walker on the exit.
    #[error("the route does not end on the exit")]
    Unfinished,
}

/// Checks that `route` is legal and ends on the exit. Gives the walker's cell at each time from 0.
pub fn replay(map: &Map, route: &[Move]) -> Result<Vec<Cell>, RouteError> {
    let mut cell = map.entrance();
    let mut cells = vec![cell];
    for (time, action) in (1..).zip(route) {
        cell = action.apply(cell);
        if !map.is_empty(cell) {
            return Err(RouteError::Blocked { time });
        }
        if let Some(ghost) = map.watcher(cell, time) {
            return Err(RouteError::Seen { time, ghost });
        }
        cells.push(cell);
    }
    if cell == map.exit() { Ok(cells) } else { Err(RouteError::Unfinished) }
}
