//! A request to change an input that is known to be good. Specs and plain text both meet it.

use crate::constants::Constants;
use crate::interval::{Int, Interval};
use crate::related::related;
use crate::rng::Rng;
use crate::seed::Seed;

/// It serves the grader, and is not part of the promised interface.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// The valid input to start from.
    pub parent: &'a str,
    /// Another, to splice parts of into it.
    pub donor: &'a str,
    /// Whether to make it much larger, and not only a little different.
    pub grows: bool,
    /// What a program compared when it ran on the parent.
    pub comparisons: &'a [Operands],
    /// Numbers and words to try.
    pub constants: &'a Constants,
    /// The largest size of the result.
    pub size_cap: u64,
    /// How far from zero its numbers may be, counts aside.
    pub max_value: Option<u64>,
    /// Decides all else.
    pub seed: Seed,
}

/// The two sides of a comparison. It serves the grader, and is not promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operands(pub [i64; 2]);

impl<'a> Change<'a> {
    pub(crate) fn of(parent: &'a str, seed: Seed) -> Self {
        Self {
            parent,
            donor: parent,
            grows: false,
            comparisons: &[],
            constants: Constants::NONE,
            size_cap: u64::MAX,
            max_value: None,
            seed,
        }
    }

    /// A value to take the place of `old`, which may lie outside `range`. `others` are from the same input.
    pub(crate) fn new_value(
        &self,
        old: Int,
        range: Interval,
        unit: Int,
        others: [Int; 2],
        rng: &mut Rng,
    ) -> Int {
        let near = |reach: Int| Interval::new(range.clamp(old - reach), range.clamp(old + reach));
        match rng.below(16) {
            0..3 => old + rng.choose(&[-1, 1, -unit, unit]),
            3 => old + rng.int_in(Interval::new(-5, 5)) * unit,
            4 | 5 => rng.int_in(near(old.abs().max(others[0].abs()).max(2 * unit))),
            6 => rng.choose(&[range.low, range.high, range.high - 1]),
            7 => rng.choose(&[0, unit, -old, old * 2, old / 2, old * 10]),
            8 => rng.int_in(range),
            9 => {
                range.simplest() + rng.log_uniform(Interval::new(0, range.high - range.simplest()))
            }
            10 | 11 if let Some(number) = self.constants.number(range, unit, rng) => number,
            12 => related(old, others[0], rng),
            _ => related(others[0], others[1], rng),
        }
    }
}
