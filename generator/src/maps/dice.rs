//! Random choices that come out the same on every machine: all are drawn as `u32`.

use std::ops::RangeInclusive;

use countercase_solver::Direction;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::seed::Seed;

/// A probability, held as an integer so that no rounding can differ between machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Share(u32);

impl Share {
    const WHOLE: u32 = 1_000_000;

    pub(crate) const fn percent(percent: usize) -> Self {
        Self(percent as u32 * (Self::WHOLE / 100))
    }

    /// `None` unless `fraction` is from 0 to 1.
    pub(crate) fn of_fraction(fraction: f64) -> Option<Self> {
        let parts = fraction * f64::from(Self::WHOLE);
        (0.0..=1.0).contains(&fraction).then_some(Self(parts as u32))
    }
}

/// A seeded source of choices.
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub(crate) fn new(seed: Seed) -> Self {
        Self(seed.rng())
    }

    /// A number below `count`, or 0 if there is none.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count.max(1) as u32) as usize
    }

    /// A number in `range`, or its start if it is empty.
    pub(crate) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below((range.end() + 1).saturating_sub(*range.start()))
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn chance(&mut self, share: Share) -> bool {
        self.0.random_range(0..Share::WHOLE) < share.0
    }

    pub(crate) fn share(&mut self, percent: RangeInclusive<usize>) -> Share {
        Share::percent(self.within(percent))
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub(crate) fn direction(&mut self) -> Direction {
        Direction::ALL[self.below(4)]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// About `-log2` of a uniform number, in 256ths: an exponential variate without libm.
    pub(crate) fn exponential(&mut self) -> u64 {
        let bits: u32 = self.0.random();
        u64::from((bits >> 8).trailing_zeros().min(24) * 256 + (bits & 0xFF))
    }
}
