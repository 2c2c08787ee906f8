//! The passes of the shrinker, and their order.

use std::collections::BTreeMap;

use super::candidate::{Candidate, VarValue};
use super::cut::{Cut, CutMode, dimensions};
use crate::inputs::Judge;
use crate::interval::Int;
use crate::shrinker::Shrinker;
use crate::spec::model::Model;
use crate::spec::read;
use crate::spec::var::VarId;

/// Pairs of values are moved together only in an input with no more values than this.
const MAX_FOR_PAIRS: usize = 8;

pub(in crate::spec) fn shrink(model: &Model, input: &str, judge: &mut dyn Judge) -> String {
    let Ok(record) = read::values(model, input.as_bytes()) else {
        return input.to_owned();
    };
    let mut shrinker = Shrinker::new(Candidate::new(model, record, input.to_owned()), judge);
    shrinker.run_passes(|shrinker, granularity| {
        cut_everywhere(shrinker, granularity, &[CutMode::Renumber]);
        cut_everywhere(shrinker, granularity, &[CutMode::Merge, CutMode::Delete]);
        simplify_in_bulk(shrinker, granularity);
        simplify_each(shrinker, granularity);
    });
    shrinker.best.text
}

fn cut_everywhere(shrinker: &mut Shrinker<Candidate>, granularity: usize, modes: &[CutMode]) {
    let extents = |candidate: &Candidate| dimensions(candidate.model, &candidate.record);
    let mut first = 0;
    // A file with thousands of tests has thousands of counts, so most wait for a finer granularity.
    let next_from = |candidate: &Candidate, first| {
        let extents = extents(candidate);
        (first..extents.len().min(granularity)).find(|&dimension| extents[dimension] > 0)
    };
    while !shrinker.is_finished()
        && let Some(dimension) = next_from(&shrinker.best, first)
    {
        shrinker.sweep_modes(
            granularity,
            modes,
            |candidate| extents(candidate).get(dimension).copied().unwrap_or(0),
            |candidate, slice, mode| {
                let cut = Cut { dimension, slice, mode };
                candidate.repaired(candidate.record.clone(), Some(cut))
            },
        );
        first = dimension + 1;
    }
}

/// Edits that change many values of one variable at once.
fn simplify_in_bulk(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    let model = shrinker.best.model;
    for var in (0..model.variables.len()).map(VarId) {
        let places = shrinker.best.places(|entry| entry.var == var);
        if places.len() < 2 || shrinker.is_finished() {
            continue;
        }
        let simplest = model[var].range.simplest();
        if !shrinker.try_edit(|candidate| candidate.with_values(&places, simplest)) {
            // Ranks keep every comparison, and most bugs depend on nothing else.
            shrinker.try_edit(|candidate| ranked(candidate, var));
            shrinker.sweep(
                granularity,
                |_| places.len(),
                |candidate, slice| candidate.with_values(&places[slice], simplest),
            );
        }
    }
}

/// Replaces the values of `var` by the smallest that have the same order and signs.
fn ranked<'a>(candidate: &Candidate<'a>, var: VarId) -> Option<Candidate<'a>> {
    let variable = &candidate.model[var];
    let (centre, unit) = (variable.range.simplest(), variable.format.unit());
    let own = candidate.entries.iter().filter(|entry| entry.var == var);
    let mut values: Vec<_> = own.map(|entry| entry.value).collect();
    if variable.range.low < centre {
        values.push(centre);
    }
    values.sort_unstable();
    values.dedup();
    let rank = |value| values.partition_point(|&other| other < value) as Int;
    candidate.mapped(|_, entry| {
        if entry.var == var {
            centre + (rank(entry.value) - rank(centre)) * unit
        } else {
            entry.value
        }
    })
}

/// Moves values towards the simplest: equal ones together, then each alone, then pairs.
fn simplify_each(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    let not_simplest =
        |candidate: &Candidate| candidate.places(|entry| entry.value != candidate.simplest(entry));
    let places = not_simplest(&shrinker.best);
    if places.len() > granularity {
        return;
    }
    let mut equal = BTreeMap::<Int, Vec<usize>>::new();
    for &place in &places {
        equal.entry(shrinker.best.entries[place].value).or_default().push(place);
    }
    let groups = equal.into_values().filter(|group| group.len() > 1);
    for group in groups.chain(places.iter().map(|&place| vec![place])) {
        simplify_together(shrinker, &group);
    }
    let places = not_simplest(&shrinker.best);
    if places.len() > MAX_FOR_PAIRS {
        return;
    }
    for (index, &first) in places.iter().enumerate() {
        for &second in &places[index + 1..] {
            shift_pair(shrinker, [first, second]);
        }
    }
}

/// Moves the equal values at `places` towards the simplest, and then tries them without a minus.
fn simplify_together(shrinker: &mut Shrinker<Candidate>, places: &[usize]) {
    let Some(&entry) = shrinker.best.entries.get(places[0]) else {
        return;
    };
    let unit = shrinker.best.model[entry.var].format.unit();
    let simplest = shrinker.best.simplest(entry);
    shrinker.approach(entry.value, simplest, unit, |candidate, value| {
        candidate.with_values(places, value)
    });
    if let Some(&VarValue { value, .. }) = shrinker.best.entries.get(places[0])
        && value < 0
    {
        shrinker.try_edit(|candidate| candidate.with_values(places, -value));
    }
}

/// Moves two values by the same amount, for a failure that depends on their difference or sum.
fn shift_pair(shrinker: &mut Shrinker<Candidate>, places: [usize; 2]) {
    let [Some(&first), Some(&second)] = places.map(|place| shrinker.best.entries.get(place)) else {
        return;
    };
    let distances = [first, second].map(|entry| entry.value - shrinker.best.simplest(entry));
    let room = distances[0].abs().min(distances[1].abs());
    shrinker.approach(room, 0, 1, |candidate, left| {
        let shifted =
            |entry: VarValue, distance: Int| entry.value - distance.signum() * (room - left);
        candidate.mapped(|place, entry| match places.iter().position(|&own| own == place) {
            Some(which) => shifted([first, second][which], distances[which]),
            None => entry.value,
        })
    });
}
