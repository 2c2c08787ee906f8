//! Advances the thin frontier: a list of words, which costs nothing for the empty space between
//! them.

use std::ops::ControlFlow;

use super::list::{Buffer, CAPACITY, MaskList};
use super::moves::{Moves, Sink};
use super::observer::Observer;
use super::plane::{LANES, Plane, WORDS, WordMask};
use super::state::{Bfs, Progress, break_even};
use super::window::Window;

/// The levels between two checks of how far apart the masks lie.
const LEVELS_PER_CHECK: usize = 32;

/// Collects the open states of what it is offered, and closes them.
struct Collector<'a, const BRANCH_FREE: bool> {
    open: &'a mut Plane,
    buffer: &'a mut Buffer,
    length: usize,
    /// Unless `BRANCH_FREE`, the last mask collected.
    last: WordMask,
}

impl<'a, const BRANCH_FREE: bool> Collector<'a, BRANCH_FREE> {
    #[inline(always)]
    fn new(open: &'a mut Plane, buffer: &'a mut Buffer) -> Self {
        Self { open, buffer, length: 0, last: WordMask::default() }
    }

    #[inline(always)]
    fn spread(&mut self, moves: &impl Moves, mask: WordMask) {
        // This one check lets the compiler drop those for all the neighbouring words.
        assert!((LANES..WORDS - LANES).contains(&mask.word));
        moves.spread_mask(mask, self);
    }
}

impl<const BRANCH_FREE: bool> Sink for Collector<'_, BRANCH_FREE> {
    #[inline(always)]
    fn offer<const N: usize>(&mut self, masks: [WordMask; N]) {
        // Every load comes before the first store, whose address it might otherwise wait for.
        let mut words = [0; N];
        for (open, mask) in words.iter_mut().zip(masks) {
            *open = self.open.word(mask.word);
        }
        for (WordMask { word, bits }, open) in masks.into_iter().zip(words) {
            let bits = bits & open;
            if BRANCH_FREE || bits != 0 {
                *self.open.word_mut(word) = open ^ bits;
                self.last = WordMask { word, bits };
                self.buffer[self.length % CAPACITY] = self.last;
                self.length += usize::from(bits != 0);
            }
        }
    }
}

impl<M: Moves, O: Observer, const PHASES: usize> Bfs<'_, M, O, PHASES> {
    /// The masks of a corridor: one for each phase, or one for each way along it. Up to this many,
    /// branches on cells are mostly predicted; beyond it, it is faster to have none.
    const MAX_BRANCHING_LENGTH: usize = if PHASES > 2 { PHASES } else { 2 };

    /// Advances the list until it holds the goal, runs out, or is too long to beat a sweep.
    #[inline(always)]
    pub(super) fn follow(&mut self, list: &mut MaskList, mut time: usize) -> Progress {
        loop {
            time = match list.length {
                0 => return ControlFlow::Break(None),
                1 => self.follow_one(list, time)?,
                length if length <= Self::MAX_BRANCHING_LENGTH => {
                    match Window::around::<M>(list.masks()) {
                        Some(window) => self.slide(window, list, time)?,
                        None => {
                            self.follow_many::<false>(list, time, Self::MAX_BRANCHING_LENGTH)?
                        }
                    }
                }
                length => {
                    let longest = break_even(list.blocks().len());
                    if length > longest {
                        return ControlFlow::Continue(time);
                    }
                    self.follow_many::<true>(list, time, longest)?
                }
            };
        }
    }

    /// Follows a lone mask in registers, for as long as it stays alone.
    #[inline(never)]
    fn follow_one(&mut self, list: &mut MaskList, mut time: usize) -> Progress {
        let (mut mask, goal) = (list.masks()[0], self.goal);
        loop {
            self.observer.level([mask].into_iter());
            if mask.overlaps(goal) {
                return ControlFlow::Break(Some(time as u32));
            }
            time += 1;
            let mut next =
                Collector::<false>::new(&mut self.open[time % PHASES], &mut list.buffers[0]);
            next.spread(&self.moves, mask);
            if next.length != 1 {
                (list.is_in_second, list.length) = (false, next.length);
                return ControlFlow::Continue(time);
            }
            mask = next.last;
        }
    }

    /// Follows the list for a while, or until another method suits its length better.
    #[inline(never)]
    fn follow_many<const BRANCH_FREE: bool>(
        &mut self,
        list: &mut MaskList,
        start: usize,
        longest: usize,
    ) -> Progress {
        let [first, second] = &mut list.buffers;
        let (mut level, mut spare) =
            if list.is_in_second { (second, first) } else { (first, second) };
        let (mut time, mut length, goal) = (start, list.length, self.goal);
        let lengths = if BRANCH_FREE {
            Self::MAX_BRANCHING_LENGTH + 1..longest + 1
        } else {
            2..Self::MAX_BRANCHING_LENGTH + 1
        };
        while lengths.contains(&length) && time != start + LEVELS_PER_CHECK {
            self.observer.level(level[..length].iter().copied());
            let mut next =
                Collector::<BRANCH_FREE>::new(&mut self.open[(time + 1) % PHASES], spare);
            for &mask in &level[..length] {
                if mask.overlaps(goal) {
                    return ControlFlow::Break(Some(time as u32));
                }
                next.spread(&self.moves, mask);
            }
            length = next.length;
            (level, spare) = (spare, level);
            time += 1;
        }
        list.is_in_second ^= (time - start) % 2 == 1;
        list.length = length;
        ControlFlow::Continue(time)
    }
}
