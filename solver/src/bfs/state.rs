//! The state of a running search, which every form of the frontier advances.

use std::ops::{ControlFlow, Range};

use super::plane::{Plane, WordMask};

/// A search in progress.
pub(crate) struct Bfs<'a, M, O, const PHASES: usize> {
    pub(crate) moves: M,
    /// For each time modulo `PHASES`, the states that may be entered and have not been reached.
    /// The blocks just outside `blocks` are empty.
    pub(crate) open: &'a mut [Plane; PHASES],
    /// The blocks that the map covers. They start at 1 or later.
    pub(crate) blocks: Range<usize>,
    pub(crate) goal: WordMask,
    pub(crate) observer: &'a mut O,
}

/// Breaks with the answer, or continues with the time of the frontier.
pub(super) type Progress = ControlFlow<Option<u32>, usize>;

/// The longest list that is followed faster than a band of this many blocks is swept.
pub(super) const fn break_even(blocks: usize) -> usize {
    const BLOCKS_PER_MASK: usize = 3;
    const MASKS_PER_SWEEP: usize = 5;
    MASKS_PER_SWEEP + blocks / BLOCKS_PER_MASK
}
