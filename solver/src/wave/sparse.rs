//! The thin frontier: a queue of words, which costs nothing for the empty space between them.

use std::ops::{ControlFlow, Range};

use super::{LANES, Moves, Observer, Patch, Progress, Wave, break_even};

/// The most patches that one patch spreads to.
pub(super) const MAX_FAN_OUT: usize = 5;

/// A power of two with room for the longest level that is followed, and for the next.
const CAPACITY: usize = 1024;
const _: () = assert!(break_even(256) * (1 + MAX_FAN_OUT) < CAPACITY);

/// The levels between two looks at how far apart the patches lie.
const LEVELS_PER_LOOK: usize = 64;

/// One level of patches, in a ring.
#[derive(Clone, Debug)]
pub(super) struct List {
    ring: [Patch; CAPACITY],
    level: Range<usize>,
}

impl List {
    pub(super) const EMPTY: Self = Self {
        ring: [Patch { word: 0, bits: 0 }; CAPACITY],
        level: 0..0,
    };

    #[inline(always)]
    pub(super) fn refill(&mut self, patches: impl Iterator<Item = Patch>) {
        self.level = 0..0;
        for patch in patches {
            self.ring[self.level.end % CAPACITY] = patch;
            self.level.end += 1;
        }
    }

    #[inline(always)]
    pub(super) fn patches(&self) -> impl Iterator<Item = Patch> {
        self.level.clone().map(|slot| self.ring[slot % CAPACITY])
    }

    /// The shortest range of blocks that holds every patch.
    #[inline(always)]
    pub(super) fn blocks(&self) -> Range<usize> {
        let (mut first, mut last) = (usize::MAX, 0);
        for Patch { word, .. } in self.patches() {
            (first, last) = (first.min(word), last.max(word));
        }
        first / LANES..last / LANES + 1
    }
}

impl<M: Moves, O: Observer, const PHASES: usize> Wave<'_, M, O, PHASES> {
    /// Advances the list until it holds the goal, runs out, or is too long to beat a sweep.
    #[inline(never)]
    pub(super) fn follow(&mut self, list: &mut List, mut time: usize) -> Progress {
        let goal = self.goal;
        loop {
            let longest = break_even(list.blocks().len());
            if list.level.len() > longest {
                return ControlFlow::Continue(time);
            }
            let (mut head, mut tail) = (list.level.start, list.level.end);
            for _ in 0..LEVELS_PER_LOOK {
                if head == tail {
                    return ControlFlow::Break(None);
                }
                let end = tail;
                self.observer
                    .level((head..end).map(|slot| list.ring[slot % CAPACITY]));
                let open = &mut self.open[(time + 1) % PHASES];
                while head != end {
                    let patch = list.ring[head % CAPACITY];
                    head += 1;
                    if patch.overlaps(goal) {
                        return ControlFlow::Break(Some(time as u32));
                    }
                    self.moves.spread_patch(patch, |Patch { word, bits }| {
                        let open = open.word_mut(word);
                        let bits = bits & *open;
                        if bits != 0 {
                            *open ^= bits;
                            list.ring[tail % CAPACITY] = Patch { word, bits };
                            tail += 1;
                        }
                    });
                }
                time += 1;
                if tail - head > longest {
                    break;
                }
            }
            list.level = head..tail;
        }
    }
}
