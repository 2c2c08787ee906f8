//! Random choices that come out the same on every machine: no `usize` is drawn, and no float.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

use crate::interval::{Int, Interval};
use crate::seed::Seed;

pub(in crate::spec) struct Dice(ChaCha8Rng);

impl Dice {
    pub(in crate::spec) fn new(seed: Seed) -> Self {
        Self(seed.rng())
    }

    pub(super) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// `range` must not be empty.
    #[inline]
    pub(in crate::spec) fn within(&mut self, range: Interval) -> Int {
        match u64::try_from(range.high - range.low) {
            Ok(reach) => range.low + Int::from(self.0.random_range(0..=reach)),
            Err(_) => self.0.random_range(range.low..=range.high),
        }
    }

    pub(in crate::spec) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u64) as usize
    }

    pub(in crate::spec) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(in crate::spec) fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Each number of binary digits in the distance from `range.low` is as likely as any other.
    pub(super) fn skewed_low(&mut self, range: Interval) -> Int {
        let reach = range.high - range.low;
        let digits = self.below((Int::BITS - reach.leading_zeros()) as usize + 1);
        range.low + self.within(Interval::new((1 << digits) / 2, reach.min((1 << digits) - 1)))
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
