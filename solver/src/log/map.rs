//! A valid map, and the edits that keep it valid.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use super::position::Position;
use crate::grid::Cell;

/// The sides that a map may have.
pub const SIZES: RangeInclusive<usize> = 4..=MAX_SIZE;

const MAX_SIZE: usize = 50;

/// One word a row, with bit `column` set where the map has a cell without a tree. Row 0 is the
/// second word: the empty ones around the map spare the search its edge cases.
type FramedRows = [u64; MAX_SIZE + 2];

/// A square of ground with trees, a log and a goal. It always keeps the problem's guarantees, and
/// displays as the exact input text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    size: usize,
    start: Position,
    goal: Position,
    free: FramedRows,
}

/// Why a map cannot be built or edited that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The side is not in [`SIZES`].
    #[error("the side must be from {least} to {MAX_SIZE}, but is {0}", least = SIZES.start())]
    Size(usize),
    /// A cell lies beyond the edge.
    #[error("{0} is off the map")]
    OffMap(Cell),
    /// The log or the goal shares a cell with a tree.
    #[error("a tree at {0} would stand on the log or the goal")]
    TreeOnEnd(Cell),
    /// The log and the goal share a cell.
    #[error("the log and the goal overlap at {0}")]
    EndsOverlap(Cell),
}

impl Map {
    /// A map of side `size`. `is_tree` is asked about every cell once, in reading order.
    pub fn new(
        size: usize,
        start: Position,
        goal: Position,
        mut is_tree: impl FnMut(Cell) -> bool,
    ) -> Result<Self, MapError> {
        if !SIZES.contains(&size) {
            return Err(MapError::Size(size));
        }
        let free = pack(Cell::all(size, size).filter(|&cell| !is_tree(cell)));
        let map = Self { size, start, goal, free };
        map.check_ends(start, goal)?;
        Ok(map)
    }

    /// The number of rows, and of columns.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Where the log lies at first.
    #[inline]
    pub fn start(&self) -> Position {
        self.start
    }

    /// Where it has to go.
    #[inline]
    pub fn goal(&self) -> Position {
        self.goal
    }

    /// Whether the cell is on the map.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.size && cell.column < self.size
    }

    /// Whether the cell is on the map and holds no tree.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.free[cell.row + 1] >> cell.column & 1 == 1
    }

    /// Whether the cell is on the map and holds a tree.
    #[inline]
    pub fn is_tree(&self, cell: Cell) -> bool {
        self.contains(cell) && !self.is_free(cell)
    }

    /// Plants or fells a tree. After an error the map is unchanged.
    pub fn set_tree(&mut self, cell: Cell, is_tree: bool) -> Result<(), MapError> {
        if !self.contains(cell) {
            return Err(MapError::OffMap(cell));
        }
        if !is_tree {
            self.free[cell.row + 1] |= 1 << cell.column;
        } else if self.start.cells().contains(&cell) || self.goal.cells().contains(&cell) {
            return Err(MapError::TreeOnEnd(cell));
        } else {
            self.free[cell.row + 1] &= !(1 << cell.column);
        }
        Ok(())
    }

    /// Moves the log and the goal. After an error the map is unchanged.
    pub fn set_ends(&mut self, start: Position, goal: Position) -> Result<(), MapError> {
        self.check_ends(start, goal)?;
        (self.start, self.goal) = (start, goal);
        Ok(())
    }

    /// The map after a quarter turn clockwise. It has the same answer.
    #[must_use]
    pub fn rotated(&self) -> Self {
        let mut map = self.moved(|cell| cell.rotated(self.size));
        for end in [&mut map.start, &mut map.goal] {
            end.orientation = end.orientation.turned();
        }
        map
    }

    /// The map with left and right swapped. It has the same answer.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        self.moved(|cell| Cell::new(cell.row, self.size - 1 - cell.column))
    }

    pub(super) fn framed_rows(&self) -> &FramedRows {
        &self.free
    }

    fn moved(&self, to: impl Fn(Cell) -> Cell) -> Self {
        let free = Cell::all(self.size, self.size).filter(|&cell| self.is_free(cell));
        let move_end = |end: Position| Position::new(to(end.centre), end.orientation);
        Self {
            size: self.size,
            start: move_end(self.start),
            goal: move_end(self.goal),
            free: pack(free.map(&to)),
        }
    }

    fn check_ends(&self, start: Position, goal: Position) -> Result<(), MapError> {
        for cell in start.cells().into_iter().chain(goal.cells()) {
            if !self.contains(cell) {
                return Err(MapError::OffMap(cell));
            }
            if self.is_tree(cell) {
                return Err(MapError::TreeOnEnd(cell));
            }
        }
        let shared = start.cells().into_iter().find(|cell| goal.cells().contains(cell));
        shared.map_or(Ok(()), |cell| Err(MapError::EndsOverlap(cell)))
    }
}

fn pack(free: impl Iterator<Item = Cell>) -> FramedRows {
    let mut rows = [0; _];
    free.for_each(|cell| rows[cell.row + 1] |= 1 << cell.column);
    rows
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.size)?;
        let (start, goal) = (self.start.cells(), self.goal.cells());
        for row in 0..self.size {
            for column in 0..self.size {
                f.write_char(match Cell::new(row, column) {
                    cell if self.is_tree(cell) => '1',
                    cell if start.contains(&cell) => 'B',
                    cell if goal.contains(&cell) => 'E',
                    _ => '0',
                })?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}
