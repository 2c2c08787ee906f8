//! The stream of maps for a stress test.

use std::iter::repeat_n;

use super::family::{HasFamilies, MapFamily, Method};
use super::params::{SMALL_SIDE, checked_side};
use super::problem::Problem;
use super::retry::first_valid;
use crate::inputs::{RequestError, Sampled};
use crate::rng::Rng;
use crate::seed::Seed;

/// One input in this many is as large as the cap allows.
const FULL_SIZE_EVERY: u64 = 64;

/// Input `index` of the stream.
pub(crate) fn input<P: HasFamilies>(
    seed: Seed,
    index: u64,
    size_cap: u64,
) -> Result<Sampled, RequestError> {
    let geometry = P::GEOMETRY;
    let cap =
        checked_side(size_cap.min(geometry.largest() as u64), &geometry.sides, P::FACTS.name)?;
    let rng = &mut Rng::for_maps(seed.nth(index));
    let is_full_size = index % FULL_SIZE_EVERY == FULL_SIZE_EVERY / 2;
    // Drawn for a full-size map too, since later draws depend on this one.
    let size_class = rng.below(64);
    if is_full_size {
        return random_map::<P>(cap, true, rng);
    }
    let side = match size_class {
        0 => rng.within(geometry.smallest()..=cap),
        1..=8 => rng.within(SMALL_SIDE..=2 * SMALL_SIDE).min(cap),
        _ => small_side::<P>(cap, rng),
    };
    random_map::<P>(side, false, rng)
}

/// The larger of two draws, as the very smallest maps are few and soon all seen.
pub(crate) fn small_side<P: Problem>(cap: usize, rng: &mut Rng) -> usize {
    let mut draw = || rng.within(P::GEOMETRY.smallest()..=cap.min(SMALL_SIDE));
    draw().max(draw())
}

/// A cheap map of any family whose longer side is `side`.
pub(crate) fn random_map<P: HasFamilies>(
    side: usize,
    is_square: bool,
    rng: &mut Rng,
) -> Result<Sampled, RequestError> {
    let weight = |family: &MapFamily| match family.method {
        Method::Constructed(_) => 1,
        // A climb is worthwhile only on a small map, where a step is cheap and changes much.
        _ if side > 2 * SMALL_SIDE => 0,
        // The rarest mistakes show on long routes with many pauses.
        Method::Winding | Method::Pausing if side <= SMALL_SIDE => 3,
        _ => 1,
    };
    let families: Vec<_> =
        MapFamily::all_for::<P>(side).flat_map(|family| repeat_n(family, weight(family))).collect();
    let family = first_valid(|| rng.try_choose(&families))?;
    let effort = match family.method {
        Method::Winding if side <= SMALL_SIDE => 100,
        Method::Pausing if side <= SMALL_SIDE => 60,
        _ => 10,
    };
    let mut params = family.params(side, effort, rng);
    if !is_square && family.sides.is_none() {
        params = params.with_random_rows::<P>(rng);
    }
    family.sample::<P>(&params, rng)
}
