//! A map's tiles as bits, which the map keeps up to date so that no search has to convert them.

use super::tile::{PHASES, Tile};
use crate::bfs::{Block, LANES, WordMask};
use crate::grid::{Cell, Direction};

const WORD_BITS: usize = u64::BITS as usize;

/// The bits before column 0. They keep the left border, a common path, off the edge of a word.
const MARGIN: usize = 1;

/// Up to 64 cells of one row, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RowSegment {
    pub(super) empty: u64,
    /// For each phase, the ghosts that face right then.
    pub(super) facing_right: Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TileBits {
    segments_per_row: usize,
    segments: Vec<RowSegment>,
}

impl TileBits {
    pub(super) fn walled(rows: usize, columns: usize) -> Self {
        let segments_per_row = (MARGIN + columns).div_ceil(WORD_BITS);
        Self { segments_per_row, segments: vec![RowSegment::default(); rows * segments_per_row] }
    }

    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, old: Tile, new: Tile) {
        let WordMask { word, bits } = mask_of(cell);
        let segment = &mut self.segments[cell.row * self.segments_per_row + word % LANES];
        for tile in [old, new] {
            let layer = match tile {
                Tile::Wall => continue,
                Tile::Empty => &mut segment.empty,
                Tile::Ghost(facing) => &mut segment.facing_right[first_faces_right(facing)],
            };
            *layer ^= bits;
        }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, RowSegment> {
        self.segments.chunks_exact(self.segments_per_row)
    }
}

fn first_faces_right(at_first: Direction) -> usize {
    (PHASES - at_first as usize) % PHASES
}

/// Where a cell lies in a plane, whose first block stays empty.
#[inline]
pub(super) fn mask_of(cell: Cell) -> WordMask {
    let bit = MARGIN + cell.column;
    WordMask { word: (cell.row + 1) * LANES + bit / WORD_BITS, bits: 1 << (bit % WORD_BITS) }
}
