//! Breadth-first search on bit sets, for any problem that can state its moves as shifts.
//!
//! The frontier takes one of two forms, and changes between them as it grows and shrinks. While it
//! is thin, it is a list of words ([`sparse`]); while it is wide, it is a band of a bit plane that
//! is swept a vector at a time ([`dense`]). A list of a few words in one column moves through
//! registers instead ([`window`]).

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dense;
mod engine;
mod observer;
mod plane;
mod sparse;
mod vector;
mod window;

use std::ops::{ControlFlow, Range};

pub(crate) use engine::{Board, Engine};
pub(crate) use observer::Observer;
pub use observer::Survey;
pub(crate) use plane::{Block, LANES, Patch, Plane};
pub(crate) use sparse::Sink;
pub(crate) use vector::{Backend, Vector};

/// A problem's moves, stated once for each form of the frontier. Both may name states that are
/// closed or off the map: the search drops those.
pub(crate) trait Moves {
    /// The bits from which a move can lead anywhere but to the same word, or to the same bit of the
    /// blocks beside it.
    const WORD_EXITS: u64;

    /// The states of block `index` that are one move from those in it and in the blocks beside it.
    fn spread_block<V: Vector>(&self, index: usize, before: V, here: V, after: V) -> V;

    /// Offers the states one move from `patch`, in at most [`sparse::MAX_FAN_OUT`] patches.
    fn spread_patch(&self, patch: Patch, sink: &mut impl Sink);

    /// The states of a word that are one move from `bits` of the same word.
    fn spread_in_word(bits: u64) -> u64;
}

/// The memory of a search's frontier, reused from map to map.
#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    list: sparse::List,
    band: dense::Band,
}

impl Frontier {
    const EMPTY: Self = Self { list: sparse::List::EMPTY, band: dense::Band::EMPTY };
}

/// A search in progress.
pub(crate) struct Wave<'a, M, O, const PHASES: usize> {
    pub(crate) moves: M,
    /// For each time modulo `PHASES`, the states that may be entered and have not been reached.
    /// The blocks just outside `blocks` are empty.
    pub(crate) open: &'a mut [Plane; PHASES],
    /// The blocks that the map covers. They start at 1 or later.
    pub(crate) blocks: Range<usize>,
    pub(crate) goal: Patch,
    pub(crate) observer: &'a mut O,
}

/// Breaks with the answer, or continues with the time of the frontier.
type Progress = ControlFlow<Option<u32>, usize>;

impl<M: Moves, O: Observer, const PHASES: usize> Wave<'_, M, O, PHASES> {
    /// The fewest moves from `start` to the goal.
    #[inline(always)]
    pub(crate) fn run<V: Vector>(mut self, frontier: &mut Frontier, start: Patch) -> Option<u32> {
        *self.open[0].word_mut(start.word) &= !start.bits;
        frontier.list.refill([start].into_iter());
        let mut time = 0;
        loop {
            match self.advance::<V>(frontier, time) {
                ControlFlow::Continue(later) => time = later,
                ControlFlow::Break(answer) => return answer,
            }
        }
    }

    /// Follows the list until it is too long, then sweeps until a list would do again.
    #[inline(always)]
    fn advance<V: Vector>(&mut self, frontier: &mut Frontier, time: usize) -> Progress {
        let Frontier { list, band } = frontier;
        let time = self.follow(list, time)?;
        band.fill(list.blocks(), list.patches());
        let progress = self.sweep::<V>(band, time);
        if progress.is_continue() {
            list.refill(band.patches().filter(|patch| patch.bits != 0));
        }
        band.clear();
        progress
    }
}

/// The longest list that is followed faster than a band of this many blocks is swept.
const fn break_even(blocks: usize) -> usize {
    const BLOCKS_PER_PATCH: usize = 3;
    const PATCHES_PER_SWEEP: usize = 5;
    PATCHES_PER_SWEEP + blocks / BLOCKS_PER_PATCH
}
