//! What the ghosts see.

use super::{Map, PHASES, Tile};
use crate::Cell;

/// The cells that the ghosts of a map see, at every time.
#[derive(Clone, Debug)]
pub struct Sight {
    columns: usize,
    seen: Vec<[bool; PHASES]>,
}

impl Sight {
    /// Traces every line of sight, in time linear in the map.
    pub fn of(map: &Map) -> Self {
        let columns = map.columns();
        let mut seen = vec![[false; PHASES]; map.tiles().len()];
        for (ghost, tile) in Cell::all(map.rows(), columns).zip(map.tiles()) {
            let Tile::Ghost(facing) = tile else { continue };
            for time in [0, 1, 2, 3] {
                let mut cell = ghost.step(facing.turned(time));
                while map.is_empty(cell) {
                    seen[cell.row * columns + cell.column][time] = true;
                    cell = cell.step(facing.turned(time));
                }
            }
        }
        Self { columns, seen }
    }

    /// Whether the cell is empty and a ghost sees it at `time`.
    #[inline]
    pub fn is_seen(&self, cell: Cell, time: usize) -> bool {
        cell.column < self.columns
            && cell.row < self.seen.len() / self.columns
            && self.seen[cell.row * self.columns + cell.column][time % PHASES]
    }
}
