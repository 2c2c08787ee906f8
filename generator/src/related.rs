//! Values that stand in some relation to others.

use crate::interval::{Int, Interval};
use crate::rng::Rng;

/// A value equal or next to `first`, or made from it and `second` by simple arithmetic.
pub(crate) fn related(first: Int, second: Int, rng: &mut Rng) -> Int {
    let factor = rng.int_in(Interval::new(2, 5));
    let exact = match rng.below(16) {
        0..6 => first,
        6 | 7 => first.saturating_add(second),
        8 | 9 => (first - second).abs(),
        10 => first.saturating_mul(second),
        11 => first.saturating_mul(factor),
        12 => first / factor,
        13 => first.checked_div(second).unwrap_or(0),
        14 => first.saturating_mul(first),
        _ => -first,
    };
    Interval::SIXTY_FOUR_BITS.clamp(exact) + rng.choose(&[-1, 0, 0, 0, 0, 1])
}
