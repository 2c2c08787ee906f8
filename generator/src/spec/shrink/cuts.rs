//! The passes that lower counts.

use super::candidate::Candidate;
use crate::interval::Int;
use crate::shrinker::Shrinker;
use crate::spec::edit::{CutMode, dimensions};

/// Two items are cut at once only from a list of at most this many.
const MAX_FOR_PAIRS: usize = 12;

fn extent(candidate: &Candidate, dimension: usize) -> usize {
    let extents = dimensions(candidate.model, &candidate.document, dimension + 1);
    extents.get(dimension).copied().unwrap_or(0)
}

/// A file with thousands of tests has thousands of counts, so most wait for a finer granularity.
fn for_dimensions(
    shrinker: &mut Shrinker<Candidate>,
    granularity: usize,
    pass: impl Fn(&mut Shrinker<Candidate>, usize),
) {
    let next_from = |candidate: &Candidate, first| {
        let extents = dimensions(candidate.model, &candidate.document, granularity);
        (first..extents.len()).find(|&dimension| extents[dimension] > 0)
    };
    let mut first = 0;
    while !shrinker.is_finished()
        && let Some(dimension) = next_from(&shrinker.best, first)
    {
        pass(shrinker, dimension);
        first = dimension + 1;
    }
}

pub(super) fn cut_slices(
    shrinker: &mut Shrinker<Candidate>,
    granularity: usize,
    modes: &[CutMode],
) {
    for_dimensions(shrinker, granularity, |shrinker, dimension| {
        shrinker.sweep_modes(
            granularity,
            modes,
            |candidate| extent(candidate, dimension),
            |candidate, slice, mode| candidate.cut(dimension, slice, mode),
        );
    });
}

/// Bisects for the shortest start of each long list, which finds the limit of a failure by size.
pub(super) fn cut_ends(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    for_dimensions(shrinker, granularity, |shrinker, dimension| {
        let length = extent(&shrinker.best, dimension);
        if length > granularity {
            shrinker.approach(length as Int, 0, 1, |candidate, kept| {
                let slice = kept as usize..extent(candidate, dimension);
                if slice.is_empty() {
                    None
                } else {
                    candidate.cut(dimension, slice, CutMode::Renumber)
                }
            });
        }
    });
}

/// For a validator under which one item needs another, as an opening bracket needs its partner.
pub(super) fn cut_pairs(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    for_dimensions(shrinker, granularity, |shrinker, dimension| {
        while let length @ 3..=MAX_FOR_PAIRS = extent(&shrinker.best, dimension) {
            let pairs =
                (1..length).flat_map(|second| (0..second).map(move |first| [second, first]));
            let done = shrinker.first_failing_edit(pairs, |candidate, places| {
                let [second, first] = places.map(|place| place..place + 1);
                let shorter = candidate.cut(dimension, second, CutMode::Renumber)?;
                shorter.cut(dimension, first, CutMode::Renumber)
            });
            if done.is_none() {
                return;
            }
        }
    });
}
