//! The passes of the shrinker, and their order.

use std::collections::BTreeMap;

use super::candidate::{Draft, Slot};
use super::cut::{Cut, Way, dimensions};
use crate::descent::Descent;
use crate::inputs::Judge;
use crate::interval::Int;
use crate::spec::expr::VarId;
use crate::spec::model::Model;
use crate::spec::read;

/// Pairs of values are moved together only in an input with no more values than this.
const MOST_FOR_PAIRS: usize = 8;

pub(in crate::spec) fn shrink(model: &Model, input: &str, judge: &mut dyn Judge) -> String {
    let Ok(record) = read::values(model, input.as_bytes()) else {
        return input.to_owned();
    };
    let mut descent = Descent::new(Draft::new(model, record, input.to_owned()), judge);
    descent.refine(|descent, pieces| {
        cut_everywhere(descent, pieces, &[Way::Renumber]);
        cut_everywhere(descent, pieces, &[Way::Merge, Way::Delete]);
        simplify_in_bulk(descent, pieces);
        simplify_each(descent, pieces);
    });
    descent.best.text
}

fn cut_everywhere(descent: &mut Descent<Draft>, pieces: usize, ways: &[Way]) {
    let extents = |draft: &Draft| dimensions(draft.model, &draft.record);
    let mut first = 0;
    // Thousands of tests have thousands of counts, so those wait for the finer rounds.
    let next_from = |draft: &Draft, first| {
        let extents = extents(draft);
        (first..extents.len().min(pieces)).find(|&dimension| extents[dimension] > 0)
    };
    while !descent.is_over()
        && let Some(dimension) = next_from(&descent.best, first)
    {
        descent.sweep_modes(
            pieces,
            ways,
            |draft| extents(draft).get(dimension).copied().unwrap_or(0),
            |draft, slice, way| {
                let cut = Cut { dimension, slice, way };
                draft.repaired(draft.record.clone(), Some(cut))
            },
        );
        first = dimension + 1;
    }
}

/// Edits that change many values of one variable at once.
fn simplify_in_bulk(descent: &mut Descent<Draft>, pieces: usize) {
    let model = descent.best.model;
    for var in (0..model.variables.len()).map(VarId) {
        let places = descent.best.places(|slot| slot.var == var);
        if places.len() < 2 || descent.is_over() {
            continue;
        }
        let simplest = model[var].range.simplest();
        if !descent.try_edit(|draft| draft.with(&places, simplest)) {
            // Ranks keep every comparison, and most bugs depend on nothing else.
            descent.try_edit(|draft| ranked(draft, var));
            descent.sweep(
                pieces,
                |_| places.len(),
                |draft, slice| draft.with(&places[slice], simplest),
            );
        }
    }
}

/// Replaces the values of `var` by the smallest that have the same order and signs.
fn ranked<'a>(draft: &Draft<'a>, var: VarId) -> Option<Draft<'a>> {
    let variable = &draft.model[var];
    let (centre, unit) = (variable.range.simplest(), variable.format.unit());
    let own = draft.slots.iter().filter(|slot| slot.var == var);
    let mut values: Vec<_> = own.map(|slot| slot.value).collect();
    if variable.range.low < centre {
        values.push(centre);
    }
    values.sort_unstable();
    values.dedup();
    let rank = |value| values.partition_point(|&other| other < value) as Int;
    draft.mapped(|_, slot| {
        if slot.var == var { centre + (rank(slot.value) - rank(centre)) * unit } else { slot.value }
    })
}

/// Moves values towards the simplest: equal ones together, then each alone, then pairs.
fn simplify_each(descent: &mut Descent<Draft>, pieces: usize) {
    let unsettled = |draft: &Draft| draft.places(|slot| slot.value != draft.simplest(slot));
    let places = unsettled(&descent.best);
    if places.len() > pieces {
        return;
    }
    let mut equal = BTreeMap::<Int, Vec<usize>>::new();
    for &place in &places {
        equal.entry(descent.best.slots[place].value).or_default().push(place);
    }
    let groups = equal.into_values().filter(|group| group.len() > 1);
    for group in groups.chain(places.iter().map(|&place| vec![place])) {
        simplify_together(descent, &group);
    }
    let places = unsettled(&descent.best);
    if places.len() > MOST_FOR_PAIRS {
        return;
    }
    for (index, &first) in places.iter().enumerate() {
        for &second in &places[index + 1..] {
            shift_pair(descent, [first, second]);
        }
    }
}

/// Moves the equal values at `places` towards the simplest, and then tries them without a minus.
fn simplify_together(descent: &mut Descent<Draft>, places: &[usize]) {
    let Some(&slot) = descent.best.slots.get(places[0]) else {
        return;
    };
    let unit = descent.best.model[slot.var].format.unit();
    let simplest = descent.best.simplest(slot);
    descent.approach(slot.value, simplest, unit, |draft, value| draft.with(places, value));
    if let Some(&Slot { value, .. }) = descent.best.slots.get(places[0])
        && value < 0
    {
        descent.try_edit(|draft| draft.with(places, -value));
    }
}

/// Moves two values by the same amount, for a failure that depends on their difference or sum.
fn shift_pair(descent: &mut Descent<Draft>, places: [usize; 2]) {
    let [Some(&first), Some(&second)] = places.map(|place| descent.best.slots.get(place)) else {
        return;
    };
    let distances = [first, second].map(|slot| slot.value - descent.best.simplest(slot));
    let room = distances[0].abs().min(distances[1].abs());
    descent.approach(room, 0, 1, |draft, left| {
        let shifted = |slot: Slot, distance: Int| slot.value - distance.signum() * (room - left);
        draft.mapped(|place, slot| match places.iter().position(|&own| own == place) {
            Some(which) => shifted([first, second][which], distances[which]),
            None => slot.value,
        })
    });
}
