//! The wide frontier: a band of a bit plane, moved a whole vector at a time.

use std::ops::{ControlFlow, Range};

use super::moves::Moves;
use super::observer::Observer;
use super::plane::{LANES, Plane, WordMask};
use super::state::{Bfs, Progress, break_even};
use super::vector::Vector;

/// The levels between two checks of the frontier's width, each of which costs about a sweep.
const LEVELS_PER_CHECK: usize = 8;

/// A plane that is empty outside a range of blocks.
#[derive(Clone, Debug)]
pub(super) struct Band {
    plane: Plane,
    blocks: Range<usize>,
}

impl Band {
    pub(super) const EMPTY: Self = Self { plane: Plane::EMPTY, blocks: 0..0 };

    /// Puts `masks`, which lie in `blocks`, into an empty band.
    #[inline(always)]
    pub(super) fn fill(&mut self, blocks: Range<usize>, masks: &[WordMask]) {
        self.blocks = blocks;
        for mask in masks {
            *self.plane.word_mut(mask.word) |= mask.bits;
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.plane.blocks_mut()[self.blocks.clone()].fill([0; LANES]);
    }

    /// Every word of the band, empty or not.
    #[inline(always)]
    pub(super) fn masks(&self) -> impl Iterator<Item = WordMask> {
        let first = self.blocks.start * LANES;
        let words = self.plane.blocks()[self.blocks.clone()].as_flattened();
        let mask = move |(offset, &bits)| WordMask { word: first + offset, bits };
        words.iter().enumerate().map(mask)
    }

    /// Drops the empty blocks at both ends.
    #[inline(always)]
    fn trim(&mut self) {
        let is_empty = |index: usize| self.plane.blocks()[index] == [0; LANES];
        while !self.blocks.is_empty() && is_empty(self.blocks.start) {
            self.blocks.start += 1;
        }
        while !self.blocks.is_empty() && is_empty(self.blocks.end - 1) {
            self.blocks.end -= 1;
        }
    }

    /// Whether a list would be clearly faster. The margin avoids switching back and forth.
    #[inline(always)]
    fn is_thin(&self) -> bool {
        let most = break_even(self.blocks.len()) / 2;
        let mut masks = 0;
        self.plane.blocks()[self.blocks.clone()].chunks(8).all(|blocks| {
            masks += blocks.as_flattened().iter().filter(|&&bits| bits != 0).count();
            masks <= most
        })
    }
}

impl<M: Moves, O: Observer, const PHASES: usize> Bfs<'_, M, O, PHASES> {
    /// Advances the band until it holds the goal or has grown thin. `spare` starts and ends empty.
    #[inline(always)]
    pub(super) fn sweep<V: Vector>(
        &mut self,
        band: &mut Band,
        spare: &mut Band,
        mut time: usize,
    ) -> Progress {
        loop {
            if V::IS_NATIVE || M::SPREAD_WORD.is_none() {
                for _ in 0..LEVELS_PER_CHECK {
                    self.visit(band, time)?;
                    time += 1;
                    self.sweep_blocks::<V>(band, time);
                }
            } else {
                let progress = self.alternate(band, spare, time);
                spare.clear();
                time = progress?;
            }
            band.trim();
            if band.is_thin() {
                return ControlFlow::Continue(time);
            }
        }
    }

    /// Shows a level to the observer, and breaks with the answer if it holds the goal.
    #[inline(always)]
    fn visit(&mut self, band: &Band, time: usize) -> ControlFlow<Option<u32>> {
        self.observer.level(band.masks());
        if band.plane.contains_any(self.goal) {
            return ControlFlow::Break(Some(time as u32));
        }
        ControlFlow::Continue(())
    }

    /// Sweeps words from each band into the other until the next check. The bands only grow, so
    /// each level overwrites all of the one two before it.
    #[inline(always)]
    fn alternate<'b>(
        &mut self,
        mut band: &'b mut Band,
        mut spare: &'b mut Band,
        mut time: usize,
    ) -> Progress {
        const { assert!(LEVELS_PER_CHECK.is_multiple_of(2), "the last level must land in `band`") };
        for _ in 0..LEVELS_PER_CHECK {
            self.visit(band, time)?;
            time += 1;
            spare.blocks = self.reach(band);
            sweep_words::<M>(&band.plane, spare, &mut self.open[time % PHASES]);
            (band, spare) = (spare, band);
        }
        ControlFlow::Continue(time)
    }

    /// The blocks of the map that are at most one move from `band`.
    #[inline(always)]
    fn reach(&self, band: &Band) -> Range<usize> {
        self.blocks.start.max(band.blocks.start - 1)..self.blocks.end.min(band.blocks.end + 1)
    }

    /// Replaces the band with the states first reached at `time`. Registers carry the old value of
    /// the block just overwritten, so one plane serves for both levels.
    #[inline(always)]
    fn sweep_blocks<V: Vector>(&mut self, band: &mut Band, time: usize) {
        let Range { start, end } = self.reach(band);
        band.blocks = start..end;
        let frontier = &mut band.plane.blocks_mut()[..=end];
        let open = &mut self.open[time % PHASES].blocks_mut()[..end];
        let (mut before, mut here) = (V::splat(0), V::load(&frontier[start]));
        for index in start..end {
            let after = V::load(&frontier[index + 1]);
            let was_open = V::load(&open[index]);
            let reached = self.moves.spread_block(index, before, here, after).and(was_open);
            open[index] = was_open.xor(reached).to_block();
            frontier[index] = reached.to_block();
            (before, here) = (here, after);
        }
    }
}

/// Fills the blocks of `next` with the open states one move from `frontier`, and closes them.
///
/// The loop is vectorised because it has no bounds checks, and because the arguments of a function
/// that is not inlined are known not to overlap.
#[inline(never)]
fn sweep_words<M: Moves>(frontier: &Plane, next: &mut Band, open: &mut Plane) {
    let spread = M::SPREAD_WORD.expect("only moves for single words are swept this way");
    let Range { start, end } = next.blocks;
    let around = frontier.blocks()[start - 1..end + 1].as_flattened();
    let open = open.blocks_mut()[start..end].as_flattened_mut();
    let next = next.plane.blocks_mut()[start..end].as_flattened_mut();
    for ((next, open), around) in next.iter_mut().zip(open).zip(around.windows(2 * LANES + 1)) {
        let words = [0, LANES - 1, LANES, LANES + 1, 2 * LANES].map(|index| around[index]);
        *next = spread(words) & *open;
        *open ^= *next;
    }
}
