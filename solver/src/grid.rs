//! Cells and directions, common to both problems.

use std::fmt;

/// A cell, counted from 0 at the top left. Messages count from 1, as the statements do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Its row.
    pub row: usize,
    /// Its column.
    pub column: usize,
}

impl Cell {
    /// The cell at `row` and `column`.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Every cell of a map of this size, in reading order.
    pub fn all(rows: usize, columns: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| Self::new(row, column)))
    }

    /// The side neighbour. Past the top or left edge it wraps to a cell that no map contains.
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        match direction {
            Direction::Right => Self::new(self.row, self.column.wrapping_add(1)),
            Direction::Down => Self::new(self.row.wrapping_add(1), self.column),
            Direction::Left => Self::new(self.row, self.column.wrapping_sub(1)),
            Direction::Up => Self::new(self.row.wrapping_sub(1), self.column),
        }
    }

    /// Where the cell lands when a map of `rows` rows makes a quarter turn clockwise.
    pub(crate) const fn rotated(self, rows: usize) -> Self {
        Self::new(self.column, rows - 1 - self.row)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, column) = (self.row.wrapping_add(1), self.column.wrapping_add(1));
        write!(f, "row {row}, column {column}")
    }
}

/// A direction on the map. As a number, it is the digit of a ghost that faces that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards higher columns.
    Right,
    /// Towards higher rows.
    Down,
    /// Towards lower columns.
    Left,
    /// Towards lower rows.
    Up,
}

impl Direction {
    /// All four, clockwise from [`Direction::Right`].
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    /// The direction after `quarters` quarter turns clockwise.
    #[inline]
    #[must_use]
    pub const fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters % 4) % 4]
    }

    /// The direction after a half turn.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// One of `RDLU`.
    pub const fn letter(self) -> char {
        b"RDLU"[self as usize] as char
    }
}
