//! The frontier of a corridor down a column: four words, one above the other, kept in registers.
//!
//! In such a corridor the frontier has one state for each phase, each in a different word, so a
//! list of words would pay for bit sets and gain nothing from them.

use std::ops::ControlFlow;

use super::list::MaskList;
use super::moves::Moves;
use super::observer::Observer;
use super::plane::{LANES, WORDS, WordMask};
use super::state::{Bfs, Progress};

const HEIGHT: usize = 4;

/// The same word of [`HEIGHT`] blocks in a row.
pub(super) struct Window {
    top: usize,
    words: [u64; HEIGHT],
}

impl Window {
    /// The window that holds all of `masks`, if one does, no state can leave its column, and
    /// they are enough to fill it: fewer are followed faster as a list.
    #[inline(always)]
    pub(super) fn around<M: Moves>(masks: &[WordMask]) -> Option<Self> {
        let can_leave = masks.iter().any(|mask| mask.bits & M::WORD_EXITS != 0);
        if masks.len() < HEIGHT || can_leave {
            return None;
        }
        let first = masks.iter().map(|mask| mask.word).min()?;
        // The block below the window has to be in the plane too.
        let top = first.min(WORDS - (HEIGHT + 1) * LANES + first % LANES);
        let mut words = [0; HEIGHT];
        for mask in masks {
            let offset = mask.word - top;
            if !offset.is_multiple_of(LANES) {
                return None;
            }
            *words.get_mut(offset / LANES)? |= mask.bits;
        }
        Some(Self { top, words })
    }
}

#[inline(always)]
fn column<const N: usize>(top: usize, words: [u64; N]) -> impl Iterator<Item = WordMask> {
    (0..N).map(move |index| WordMask { word: top + index * LANES, bits: words[index] })
}

impl<M: Moves, O: Observer, const PHASES: usize> Bfs<'_, M, O, PHASES> {
    /// Slides the window along with the frontier, and refills `list` once it no longer fits.
    #[inline(never)]
    pub(super) fn slide(
        &mut self,
        window: Window,
        list: &mut MaskList,
        mut time: usize,
    ) -> Progress {
        let (Window { mut top, mut words }, goal) = (window, self.goal);
        loop {
            self.observer.level(column(top, words));
            let is_goal_near = goal.word.wrapping_sub(top) < HEIGHT * LANES;
            if is_goal_near && column(top, words).any(|mask| mask.overlaps(goal)) {
                return ControlFlow::Break(Some(time as u32));
            }
            time += 1;
            let above = top - LANES;
            let reached = self.spread_column(above, words, time);
            let any = reached.iter().fold(0, |any, bits| any | bits);
            let stays = any != 0 && any & M::WORD_EXITS == 0;
            (top, words) = match reached {
                [0, words @ .., 0] if stays => (top, words),
                [0, 0, words @ ..] if stays => (top + LANES, words),
                [words @ .., 0, 0] if stays => (above, words),
                _ => {
                    list.refill(column(above, reached).filter(|mask| mask.bits != 0));
                    return ControlFlow::Continue(time);
                }
            };
        }
    }

    /// Closes and gives the states first reached at `time`, from the word `above` the window to the
    /// one below it.
    #[inline(always)]
    fn spread_column(
        &mut self,
        above: usize,
        words: [u64; HEIGHT],
        time: usize,
    ) -> [u64; HEIGHT + 2] {
        // This one check lets the compiler drop those in the loop.
        assert!(above < WORDS - (HEIGHT + 1) * LANES);
        let mut reached = [0; HEIGHT + 2];
        for (index, bits) in words.into_iter().enumerate() {
            reached[index] |= bits;
            reached[index + 1] |= M::spread_in_word(bits);
            reached[index + 2] |= bits;
        }
        for (index, bits) in reached.iter_mut().enumerate() {
            let open = self.open[time % PHASES].word_mut(above + index * LANES);
            *bits &= *open;
            *open ^= *bits;
        }
        reached
    }
}
