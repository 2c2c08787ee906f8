//! A valid map, and the edits that keep it valid.

use std::fmt;
use std::ops::RangeInclusive;

use super::tile::Tile;
use super::tile_bits::TileBits;
use crate::grid::{Cell, Direction};

/// The numbers of rows, and of columns, that a map may have.
pub const SIDES: RangeInclusive<usize> = 2..=MAX_SIDE;

const MAX_SIDE: usize = 200;

/// A house with an entrance and an exit. It always keeps the problem's guarantees, and displays as
/// the exact input text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    rows: usize,
    columns: usize,
    entrance: Cell,
    exit: Cell,
    tiles: Vec<Tile>,
    tile_bits: TileBits,
}

/// Why a map cannot be built or edited that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// The number of rows or columns is not in [`SIDES`].
    #[error("a side must be from {least} to {MAX_SIDE}, but is {0}", least = SIDES.start())]
    Side(usize),
    /// A cell lies beyond the edge.
    #[error("{0} is off the map")]
    OffMap(Cell),
    /// A wall or a ghost stands on the entrance.
    #[error("the entrance at {0} must be empty")]
    EntranceBlocked(Cell),
    /// A wall or a ghost stands on the exit.
    #[error("the exit at {0} must be empty")]
    ExitBlocked(Cell),
    /// The entrance is the exit.
    #[error("the entrance and the exit must differ, but both are at {0}")]
    SameEnds(Cell),
    /// The ghost on this cell sees the entrance at time 0.
    #[error("the ghost at {0} sees the entrance at time 0")]
    EntranceSeen(Cell),
}

impl Map {
    /// A map of this size. `tile` is asked about every cell once, in reading order.
    pub fn new(
        rows: usize,
        columns: usize,
        entrance: Cell,
        exit: Cell,
        mut tile: impl FnMut(Cell) -> Tile,
    ) -> Result<Self, MapError> {
        if let Some(&side) = [rows, columns].iter().find(|side| !SIDES.contains(side)) {
            return Err(MapError::Side(side));
        }
        let mut map = Self::walled(rows, columns, entrance, exit);
        Cell::all(rows, columns).for_each(|cell| map.put(cell, tile(cell)));
        map.check_ends(entrance, exit)?;
        Ok(map)
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Where the walker is at time 0.
    #[inline]
    pub fn entrance(&self) -> Cell {
        self.entrance
    }

    /// Where the walker has to go.
    #[inline]
    pub fn exit(&self) -> Cell {
        self.exit
    }

    /// Every tile, in reading order.
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Whether the cell is on the map.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// What stands on the cell; `None` off the map.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        self.contains(cell).then(|| self.tiles[cell.row * self.columns + cell.column])
    }

    /// Whether the cell is on the map and nothing stands on it.
    #[inline]
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.tile(cell) == Some(Tile::Empty)
    }

    /// A ghost that has the cell in its line of sight at `time`. This walks four lines; for many
    /// cells, use [`Sight`](super::Sight).
    pub fn watcher(&self, cell: Cell, time: usize) -> Option<Cell> {
        Direction::ALL.into_iter().find_map(|outwards| {
            let mut other = cell.step(outwards);
            while self.is_empty(other) {
                other = other.step(outwards);
            }
            let Tile::Ghost(facing) = self.tile(other)? else {
                return None;
            };
            (facing.turned(time) == outwards.opposite()).then_some(other)
        })
    }

    /// Replaces a tile and gives the old one. After an error the map is unchanged.
    pub fn set_tile(&mut self, cell: Cell, tile: Tile) -> Result<Tile, MapError> {
        let old = self.tile(cell).ok_or(MapError::OffMap(cell))?;
        self.put(cell, tile);
        let is_in_line = cell.row == self.entrance.row || cell.column == self.entrance.column;
        if is_in_line || cell == self.exit {
            let check = self.check_ends(self.entrance, self.exit);
            check.inspect_err(|_| self.put(cell, old))?;
        }
        Ok(old)
    }

    /// Moves the entrance and the exit. After an error the map is unchanged.
    pub fn set_ends(&mut self, entrance: Cell, exit: Cell) -> Result<(), MapError> {
        self.check_ends(entrance, exit)?;
        (self.entrance, self.exit) = (entrance, exit);
        Ok(())
    }

    /// The map after a quarter turn clockwise, ghosts included. It has the same answer, which a
    /// mirror image would not: that reverses the ghosts' spin.
    #[must_use]
    pub fn rotated(&self) -> Self {
        let to = |cell: Cell| cell.rotated(self.rows);
        let mut map = Self::walled(self.columns, self.rows, to(self.entrance), to(self.exit));
        for (cell, &tile) in Cell::all(self.rows, self.columns).zip(&self.tiles) {
            match tile {
                Tile::Ghost(facing) => map.put(to(cell), Tile::Ghost(facing.turned(1))),
                _ => map.put(to(cell), tile),
            }
        }
        map
    }

    pub(super) fn tile_bits(&self) -> &TileBits {
        &self.tile_bits
    }

    /// A map of walls alone, which is not valid until it is filled in.
    fn walled(rows: usize, columns: usize, entrance: Cell, exit: Cell) -> Self {
        Self {
            rows,
            columns,
            entrance,
            exit,
            tiles: vec![Tile::Wall; rows * columns],
            tile_bits: TileBits::walled(rows, columns),
        }
    }

    #[inline]
    fn put(&mut self, cell: Cell, tile: Tile) {
        let old = std::mem::replace(&mut self.tiles[cell.row * self.columns + cell.column], tile);
        self.tile_bits.replace(cell, old, tile);
    }

    fn check_ends(&self, entrance: Cell, exit: Cell) -> Result<(), MapError> {
        if let Some(&cell) = [entrance, exit].iter().find(|&&end| !self.contains(end)) {
            Err(MapError::OffMap(cell))
        } else if entrance == exit {
            Err(MapError::SameEnds(exit))
        } else if !self.is_empty(entrance) {
            Err(MapError::EntranceBlocked(entrance))
        } else if !self.is_empty(exit) {
            Err(MapError::ExitBlocked(exit))
        } else if let Some(ghost) = self.watcher(entrance, 0) {
            Err(MapError::EntranceSeen(ghost))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [entrance, exit] =
            [self.entrance, self.exit].map(|end| format!("{} {}", end.row + 1, end.column + 1));
        writeln!(f, "{} {}\n{entrance} {exit}", self.rows, self.columns)?;
        let mut line = String::with_capacity(self.columns);
        for row in self.tiles.chunks(self.columns) {
            line.clear();
            line.extend(row.iter().map(|tile| tile.symbol()));
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}
