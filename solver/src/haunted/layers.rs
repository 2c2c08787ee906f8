//! A map's tiles as bits, which the map keeps up to date so that no search has to convert them.

use super::tile::{PHASES, Tile};
use crate::grid::{Cell, Direction};
use crate::wave::{Block, LANES, Patch};

const WORD_BITS: usize = u64::BITS as usize;

/// The bits before column 0. They keep the left border, a common path, off the edge of a word.
const MARGIN: usize = 1;

/// Up to 64 cells of one row, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Stretch {
    pub(super) empty: u64,
    /// For each phase, the ghosts that face right then.
    pub(super) facing_right: Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layers {
    stretches_per_row: usize,
    stretches: Vec<Stretch>,
}

impl Layers {
    pub(super) fn walled(rows: usize, columns: usize) -> Self {
        let stretches_per_row = (MARGIN + columns).div_ceil(WORD_BITS);
        Self { stretches_per_row, stretches: vec![Stretch::default(); rows * stretches_per_row] }
    }

    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, old: Tile, new: Tile) {
        let Patch { word, bits } = patch_of(cell);
        let stretch = &mut self.stretches[cell.row * self.stretches_per_row + word % LANES];
        for tile in [old, new] {
            let layer = match tile {
                Tile::Wall => continue,
                Tile::Empty => &mut stretch.empty,
                Tile::Ghost(facing) => &mut stretch.facing_right[first_faces_right(facing)],
            };
            *layer ^= bits;
        }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, Stretch> {
        self.stretches.chunks_exact(self.stretches_per_row)
    }
}

fn first_faces_right(at_first: Direction) -> usize {
    (PHASES - at_first as usize) % PHASES
}

/// Where a cell lies in a plane, whose first block stays empty.
#[inline]
pub(super) fn patch_of(cell: Cell) -> Patch {
    let bit = MARGIN + cell.column;
    Patch { word: (cell.row + 1) * LANES + bit / WORD_BITS, bits: 1 << (bit % WORD_BITS) }
}
