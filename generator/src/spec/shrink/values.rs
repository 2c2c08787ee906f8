//! The passes that simplify values.

use std::collections::BTreeMap;

use super::candidate::Candidate;
use crate::interval::{Int, Interval};
use crate::shrinker::Shrinker;
use crate::spec::document::Entry;
use crate::spec::var::VarId;

/// Pairs of values are moved together only in an input with no more values than this.
const MAX_FOR_PAIRS: usize = 8;
/// Ranking takes a sorted copy of the values.
const MAX_FOR_RANKS: usize = 1 << 14;
/// What the largest value is scaled to, in turn. A ratio that fails at one scale may pass at the next.
const SCALES: [Int; 12] = [3, 4, 6, 9, 15, 30, 60, 99, 999, 9_999, 999_999, 999_999_999];

/// The free values of one variable.
#[derive(Clone, Copy, Default)]
struct Column {
    count: usize,
    span: Option<Interval>,
}

fn columns(candidate: &Candidate) -> Vec<Column> {
    let mut columns = vec![Column::default(); candidate.model.variables.len()];
    candidate.document.for_each_entry(candidate.model, |entry| {
        if candidate.is_free(entry) {
            let Column { count, span } = &mut columns[entry.var.0];
            let Interval { low, high } = span.unwrap_or(Interval::new(entry.value, entry.value));
            *count = entry.index + 1;
            *span = Some(Interval::new(low.min(entry.value), high.max(entry.value)));
        }
    });
    columns
}

/// Edits that change many values of one variable at once.
pub(super) fn simplify_in_bulk(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    let model = shrinker.best.model;
    for (var, column) in (0..).map(VarId).zip(columns(&shrinker.best)) {
        if column.count < 2 || shrinker.is_finished() {
            continue;
        }
        let simplest = model[var].range.simplest();
        let all_simplest = |it: Entry| if it.var == var { simplest } else { it.value };
        if shrinker.try_edit(|candidate| candidate.mapped(all_simplest)) {
            continue;
        }
        // Ranks keep every comparison, and most bugs depend on nothing else.
        if column.count <= MAX_FOR_RANKS {
            shrinker.try_edit(|candidate| ranked(candidate, var));
        }
        shrinker.sweep(
            granularity,
            |_| column.count,
            |candidate, slice| {
                candidate.mapped(|it| {
                    if slice.contains(&it.index) { all_simplest(it) } else { it.value }
                })
            },
        );
    }
}

/// Replaces the values of `var` by the smallest that have the same order and signs.
fn ranked<'a>(candidate: &Candidate<'a>, var: VarId) -> Option<Candidate<'a>> {
    let variable = &candidate.model[var];
    let (centre, unit) = (variable.range.simplest(), variable.format.unit());
    let own = candidate.entries(MAX_FOR_RANKS, |entry| entry.var == var);
    let mut values: Vec<_> = own.into_iter().map(|entry| entry.value).collect();
    if variable.range.low < centre {
        values.push(centre);
    }
    values.sort_unstable();
    values.dedup();
    let rank = |value| values.partition_point(|&other| other < value) as Int;
    candidate.mapped(|entry| match entry.var == var {
        true => centre + (rank(entry.value) - rank(centre)) * unit,
        false => entry.value,
    })
}

/// Moves and scales the numbers of all variables together, and then of each alone. That keeps the
/// sums and differences between them in proportion, which moving one at a time cannot.
pub(super) fn scale_down(shrinker: &mut Shrinker<Candidate>) {
    let model = shrinker.best.model;
    let is_large = |var: VarId, column: &Column| {
        let format = &model[var].format;
        format.is_number() && column.span.is_some_and(|span| span.magnitude() > 9 * format.unit())
    };
    let large =
        (0..).map(VarId).zip(columns(&shrinker.best)).filter(|(var, it)| is_large(*var, it));
    let (all, counts): (Vec<_>, Vec<_>) = large.map(|(var, it)| (var, it.count)).unzip();
    if counts.iter().sum::<usize>() > 1 {
        scale_together(shrinker, &all);
    }
    for (&var, count) in all.iter().zip(counts) {
        if count > 1 && all.len() > 1 {
            scale_together(shrinker, &[var]);
        }
    }
}

fn scale_together(shrinker: &mut Shrinker<Candidate>, variables: &[VarId]) {
    let model = shrinker.best.model;
    let span_in = |candidate: &Candidate| {
        let columns = columns(candidate);
        Interval::around(variables.iter().flat_map(|var| {
            let (span, unit) = (columns[var.0].span, model[*var].format.unit());
            span.into_iter().flat_map(move |span| [span.low / unit, span.high / unit])
        }))
    };
    let Some(span) = span_in(&shrinker.best) else { return };
    let offset = span.simplest() - span.simplest().signum();
    shrinker.try_edit(|candidate| {
        candidate.mapped(|Entry { var, value, .. }| match variables.contains(&var) {
            true => value - offset * model[var].format.unit(),
            false => value,
        })
    });
    let Some(largest) = span_in(&shrinker.best).map(Interval::magnitude) else { return };
    let scales = SCALES.into_iter().filter(|&scale| scale * 2 <= largest);
    shrinker.first_failing_edit(scales, |candidate, scale| {
        candidate.mapped(|Entry { var, value, .. }| match variables.contains(&var) {
            true => (2 * value * scale + largest * value.signum()) / (2 * largest),
            false => value,
        })
    });
}

/// Moves values towards the simplest: equal ones together, then each alone, then pairs.
pub(super) fn simplify_each(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    let not_simplest = |candidate: &Candidate, most: usize| {
        let entries = candidate.entries(most + 1, |entry| entry.value != candidate.simplest(entry));
        if entries.len() > most { Vec::new() } else { entries }
    };
    let entries = not_simplest(&shrinker.best, granularity);
    let mut equal = BTreeMap::<Int, Vec<usize>>::new();
    for entry in &entries {
        equal.entry(entry.value).or_default().push(entry.place);
    }
    let groups = equal.into_values().filter(|group| group.len() > 1);
    for group in groups.chain(entries.iter().map(|entry| vec![entry.place])) {
        simplify_together(shrinker, &group);
    }
    let entries = not_simplest(&shrinker.best, MAX_FOR_PAIRS);
    for (index, first) in entries.iter().enumerate() {
        for second in &entries[index + 1..] {
            shift_pair(shrinker, [first.place, second.place]);
        }
    }
}

/// Moves the equal values at `places` towards the simplest, and then tries them without a minus.
fn simplify_together(shrinker: &mut Shrinker<Candidate>, places: &[usize]) {
    if shrinker.is_finished() {
        return;
    }
    let Some(entry) = shrinker.best.entry(places[0]) else { return };
    let unit = shrinker.best.model[entry.var].format.unit();
    let simplest = shrinker.best.simplest(entry);
    shrinker.approach(entry.value, simplest, unit, |candidate, value| {
        candidate.with_values(places, value)
    });
    if let Some(Entry { value: value @ ..0, .. }) = shrinker.best.entry(places[0]) {
        shrinker.try_edit(|candidate| candidate.with_values(places, -value));
    }
}

/// Moves two values by the same amount, for a failure that depends on their difference or sum.
fn shift_pair(shrinker: &mut Shrinker<Candidate>, places: [usize; 2]) {
    let [Some(first), Some(second)] = places.map(|place| shrinker.best.entry(place)) else {
        return;
    };
    let distances = [first, second].map(|entry| entry.value - shrinker.best.simplest(entry));
    let room = distances[0].abs().min(distances[1].abs());
    shrinker.approach(room, 0, 1, |candidate, left| {
        candidate.mapped(|entry| match places.iter().position(|&own| own == entry.place) {
            Some(which) => [first, second][which].value - distances[which].signum() * (room - left),
            None => entry.value,
        })
    });
}
