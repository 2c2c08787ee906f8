//! The memory of the thin frontier: a list of words for one level, and room for the next.

use std::ops::Range;

use super::moves::MAX_FAN_OUT;
use super::plane::{LANES, WORDS, WordMask};
use super::state::break_even;

/// Room for all that the longest list followed can spread to. As a power of two, it lets a mask
/// stand in for a bounds check.
pub(super) const CAPACITY: usize = (break_even(WORDS / LANES) * MAX_FAN_OUT).next_power_of_two();

pub(super) type Buffer = [WordMask; CAPACITY];

/// One level of masks, and room to build the next.
#[derive(Clone, Debug)]
pub(super) struct MaskList {
    pub buffers: [Buffer; 2],
    pub is_in_second: bool,
    pub length: usize,
}

impl MaskList {
    pub(super) const EMPTY: Self = Self {
        buffers: [[WordMask { word: 0, bits: 0 }; CAPACITY]; 2],
        is_in_second: false,
        length: 0,
    };

    #[inline(always)]
    pub(super) fn refill(&mut self, masks: impl Iterator<Item = WordMask>) {
        (self.is_in_second, self.length) = (false, 0);
        for mask in masks {
            self.buffers[0][self.length] = mask;
            self.length += 1;
        }
    }

    #[inline(always)]
    pub(super) fn masks(&self) -> &[WordMask] {
        &self.buffers[usize::from(self.is_in_second)][..self.length]
    }

    /// The shortest range of blocks that holds every mask.
    #[inline(always)]
    pub(super) fn blocks(&self) -> Range<usize> {
        let (mut first, mut last) = (usize::MAX, 0);
        for &WordMask { word, .. } in self.masks() {
            (first, last) = (first.min(word), last.max(word));
        }
        first / LANES..last / LANES + 1
    }
}
