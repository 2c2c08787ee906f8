//! The stream of maps for a stress test.

use super::family::{Method, Shape, checked_side, first_valid};
use super::{Dice, Problem};
use crate::{RequestError, Sampled, Seed};

/// One input in this many is as large as the cap allows.
const FULL_SIZE_EVERY: u64 = 40;

/// Most mistakes show on a map of this side, and such a map is read at a glance.
pub(crate) const SMALL_SIDE: usize = 8;

/// Input `index` of the stream.
pub(crate) fn input<P: Problem>(
    seed: Seed,
    index: u64,
    size_cap: u64,
) -> Result<Sampled, RequestError> {
    let geometry = P::GEOMETRY;
    let cap = checked_side(
        size_cap.min(geometry.largest() as u64),
        &geometry.sides,
        P::FACTS.name,
    )?;
    let dice = &mut Dice::new(seed.nth(index));
    let is_full_size = index % FULL_SIZE_EVERY == FULL_SIZE_EVERY - 1;
    let side = match dice.below(64) {
        _ if is_full_size => cap,
        0 => dice.within(geometry.smallest()..=cap),
        1..=8 => dice.within(SMALL_SIDE..=2 * SMALL_SIDE).min(cap),
        // The larger of two draws, as the very smallest maps are few and soon all seen.
        _ => {
            let mut small = || dice.within(geometry.smallest()..=cap.min(SMALL_SIDE));
            small().max(small())
        }
    };
    any_map::<P>(side, is_full_size, dice)
}

/// A cheap map of any family whose longer side is `side`.
pub(crate) fn any_map<P: Problem>(
    side: usize,
    is_square: bool,
    dice: &mut Dice,
) -> Result<Sampled, RequestError> {
    // A climb pays on small maps only, where a step is cheap and changes much.
    let is_cheap =
        |shape: &&Shape| side <= 2 * SMALL_SIDE || matches!(shape.method, Method::Drawn(_));
    let shapes: Vec<_> = Shape::all_for::<P>(side).filter(is_cheap).collect();
    let shape = first_valid(|| dice.pick(&shapes))?;
    let effort = match shape.method {
        Method::Winding => 120,
        Method::Pausing => 80,
        _ => 12,
    };
    let mut brief = shape.brief(side, effort, dice);
    if !is_square && shape.sides.is_none() {
        brief = brief.oblong::<P>(dice);
    }
    shape.sample::<P>(&brief, dice)
}
