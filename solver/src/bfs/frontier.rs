//! The frontier in both of its forms, and the loop that switches between them.

use std::ops::ControlFlow;

use super::dense::Band;
use super::list::MaskList;
use super::moves::Moves;
use super::observer::Observer;
use super::plane::WordMask;
use super::state::{Bfs, Progress};
use super::vector::Vector;

/// The memory of a search's frontier, reused from map to map.
#[derive(Clone, Debug)]
pub(crate) struct Frontier {
    list: MaskList,
    /// Room for the next level, for a sweep that cannot overwrite the band as it goes.
    spare: Band,
    band: Band,
}

impl Frontier {
    pub(super) const EMPTY: Self =
        Self { list: MaskList::EMPTY, band: Band::EMPTY, spare: Band::EMPTY };
}

impl<M: Moves, O: Observer, const PHASES: usize> Bfs<'_, M, O, PHASES> {
    /// The fewest moves from `start` to the goal.
    #[inline(always)]
    pub(crate) fn run<V: Vector>(
        mut self,
        frontier: &mut Frontier,
        start: WordMask,
    ) -> Option<u32> {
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
        let Frontier { list, band, spare } = frontier;
        let time = self.follow(list, time)?;
        band.fill(list.blocks(), list.masks());
        let progress = self.sweep::<V>(band, spare, time);
        if progress.is_continue() {
            list.refill(band.masks().filter(|mask| mask.bits != 0));
        }
        band.clear();
        progress
    }
}
