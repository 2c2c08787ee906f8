//! Sequences of values with a shape.

use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::spec::order::SortOrder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueShape {
    Uniform,
    Lowest,
    Highest,
    Extremes,
    Narrow,
    Modest,
    Equal,
    Ascending,
    Descending,
    FewValues,
    Overflow,
    Powers,
    Periodic,
    Palindrome,
    OddOneOut,
}

impl ValueShape {
    /// Plain and small values find the most bugs, so they come up most often.
    pub(super) fn any(rng: &mut Rng) -> Self {
        use ValueShape::*;
        match rng.below(6) {
            0 => Uniform,
            1 => Narrow,
            2 => Modest,
            _ => rng.choose(&[
                Lowest, Highest, Extremes, Equal, Ascending, Descending, FewValues, Overflow,
                Powers, Periodic, Palindrome, OddOneOut,
            ]),
        }
    }
}

/// Which value of how many.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub index: usize,
    pub of: usize,
}

/// A shape with its free choices made. It keeps no values, since the range may change from one
/// position to the next, as with `r in l..n`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    pub shape: ValueShape,
    /// The value that stands for 1.
    unit: Int,
    salt: u64,
    /// How many values, or how long a period: from 2 to 5.
    variety: usize,
}

impl Pattern {
    pub(super) fn new(shape: ValueShape, unit: Int, rng: &mut Rng) -> Self {
        Self { shape, unit, salt: rng.bits(), variety: 2 + rng.below(4) }
    }

    pub(super) fn in_order(self, order: SortOrder) -> Self {
        let rises = order == SortOrder::Ascending;
        Self { shape: if rises { ValueShape::Ascending } else { ValueShape::Descending }, ..self }
    }

    /// An order that is the same for as long as this pattern is.
    pub(super) fn any_order(self) -> SortOrder {
        if self.salt.is_multiple_of(2) { SortOrder::Descending } else { SortOrder::Ascending }
    }

    /// `range` must not be empty.
    #[inline]
    pub(super) fn value(&self, range: Interval, position: Position, rng: &mut Rng) -> Int {
        match self.shape {
            ValueShape::Uniform => rng.int_in(range),
            _ => self.shaped(range, position, rng),
        }
    }

    fn shaped(&self, range: Interval, Position { index, of }: Position, rng: &mut Rng) -> Int {
        let Interval { low, high } = range;
        let slice = |index: usize, rng: &mut Rng| {
            let edge = |index| low + range.width() * index as Int / of as Int;
            rng.int_in(Interval::new(edge(index), edge(index).max(edge(index + 1) - 1)))
        };
        range.clamp(match self.shape {
            ValueShape::Uniform => rng.int_in(range),
            ValueShape::Lowest => low,
            ValueShape::Highest => high,
            ValueShape::Extremes => rng.choose(&[low, low, low + 1, 0, high - 1, high, high]),
            ValueShape::Narrow => {
                let reach = self.variety as Int - 1;
                let units = Interval::new(low.div_euclid(self.unit), high / self.unit);
                rng.int_in(units.near_simplest(reach)) * self.unit
            }
            ValueShape::Modest => {
                let reach = [10, 10, 30, 100, 1000, 100_000][(self.salt % 6) as usize];
                rng.int_in(range.near_simplest(reach * self.unit))
            }
            ValueShape::Equal => self.fixed_value(range, 0),
            ValueShape::Ascending => slice(index, rng),
            ValueShape::Descending => slice(of - 1 - index, rng),
            ValueShape::FewValues => self.fixed_value(range, rng.below(self.variety.min(3))),
            ValueShape::Overflow => {
                let downward = -low > high || (-low == high && self.salt.is_multiple_of(4));
                let slack = rng.int_in(Interval::new(0, range.width() / 16));
                if downward { low + slack } else { high - slack }
            }
            ValueShape::Powers => {
                let power = 1 << rng.below(range.magnitude().max(1).ilog2() as usize + 1);
                let negative = low < 0 && (high <= 0 || rng.one_in(2));
                (power + rng.choose(&[-1, 0, 0, 1])) * if negative { -1 } else { 1 }
            }
            ValueShape::Periodic => self.fixed_value(range, index % self.variety),
            ValueShape::Palindrome => self.fixed_value(range, index.min(of - 1 - index)),
            ValueShape::OddOneOut => {
                let odd_one = [0, of - 1, (self.salt % of as u64) as usize][self.variety % 3];
                self.fixed_value(range, usize::from(index == odd_one))
            }
        })
    }

    /// In a narrow range each value has a weight from 1 to 16. In a wide one, one value is common.
    pub(super) fn skewed(&self, range: Interval, rng: &mut Rng) -> Int {
        if range.width() > 100 {
            return if rng.one_in(self.variety) {
                rng.int_in(range)
            } else {
                self.fixed_value(range, 0)
            };
        }
        loop {
            let value = rng.int_in(range);
            if rng.one_in(1 << (self.hash(value as u64) % 5)) {
                return value;
            }
        }
    }

    /// 60 bits, by SplitMix64's finaliser: they need random access, which a stream cannot give.
    fn hash(&self, which: u64) -> Int {
        let mut bits = (self.salt).wrapping_add(which.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Int::from((bits ^ (bits >> 31)) >> 4)
    }

    /// The `which`th of an endless list of fixed values. The first two always differ.
    pub(super) fn fixed_value(&self, range: Interval, which: usize) -> Int {
        let offset = |which: usize| (self.hash(which as u64) * range.width()) >> 60;
        match offset(which) {
            same if which == 1 && same == offset(0) => range.low + (same + 1) % range.width(),
            offset => range.low + offset,
        }
    }
}
