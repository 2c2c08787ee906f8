//! Seeded random choices. No `usize` and no float is drawn, so every machine makes the same ones.

use std::ops::RangeInclusive;

use countercase_solver::Direction;
use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::interval::{Int, Interval};
use crate::seed::Seed;

/// A probability, held as an integer so that no rounding can differ between machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probability(u32);

impl Probability {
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

/// How [`Rng::below`] and [`Rng::shuffle`] consume the stream. Maps and specs were released with
/// different ways, and a seed must give the same bytes in every release, so both stay.
#[derive(Clone, Copy)]
enum Sampling {
    /// 32 bits for each index, and one index for each swap of a shuffle.
    Maps,
    /// 64 bits for each index, and `rand`'s own shuffle.
    Specs,
}

/// The random number generator behind every input.
pub(crate) struct Rng {
    stream: ChaCha8Rng,
    sampling: Sampling,
}

impl Rng {
    pub(crate) fn for_maps(seed: Seed) -> Self {
        Self::new(seed, Sampling::Maps)
    }

    pub(crate) fn for_specs(seed: Seed) -> Self {
        Self::new(seed, Sampling::Specs)
    }

    fn new(seed: Seed, sampling: Sampling) -> Self {
        let stream = ChaCha8Rng::from_seed(blake3::hash(&seed.0.to_le_bytes()).into());
        Self { stream, sampling }
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.stream.next_u64()
    }

    /// A number below `count`, or 0 if there is none.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        let count = count.max(1);
        match self.sampling {
            Sampling::Maps => self.stream.random_range(0..count as u32) as usize,
            Sampling::Specs => self.stream.random_range(0..count as u64) as usize,
        }
    }

    /// A number in `range`, or its start if it is empty.
    pub(crate) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below((range.end() + 1).saturating_sub(*range.start()))
    }

    /// A uniform integer in `range`, which must not be empty.
    #[inline]
    pub(crate) fn int_in(&mut self, range: Interval) -> Int {
        match u64::try_from(range.high - range.low) {
            Ok(distance) => range.low + Int::from(self.stream.random_range(0..=distance)),
            Err(_) => self.stream.random_range(range.low..=range.high),
        }
    }

    /// An integer in `range`. Each bit length of its distance from `range.low` is equally likely.
    pub(crate) fn log_uniform(&mut self, range: Interval) -> Int {
        let distance = range.high - range.low;
        let bits = self.below((Int::BITS - distance.leading_zeros()) as usize + 1);
        range.low + self.int_in(Interval::new((1 << bits) / 2, distance.min((1 << bits) - 1)))
    }

    /// About `-log2` of a uniform number, in 256ths: an exponential variate without libm.
    pub(crate) fn exponential(&mut self) -> u64 {
        let bits: u32 = self.stream.random();
        u64::from((bits >> 8).trailing_zeros().min(24) * 256 + (bits & 0xFF))
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn chance(&mut self, probability: Probability) -> bool {
        self.stream.random_range(0..Probability::WHOLE) < probability.0
    }

    /// A whole percentage in this range.
    pub(crate) fn percent_in(&mut self, percent: RangeInclusive<usize>) -> Probability {
        Probability::percent(self.within(percent))
    }

    /// One of `items`, which must not be empty.
    pub(crate) fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of `items`; `None` if there are none.
    pub(crate) fn try_choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub(crate) fn direction(&mut self) -> Direction {
        self.choose(&Direction::ALL)
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        match self.sampling {
            Sampling::Maps => {
                for last in (1..items.len()).rev() {
                    items.swap(last, self.below(last + 1));
                }
            }
            Sampling::Specs => items.shuffle(&mut self.stream),
        }
    }
}
