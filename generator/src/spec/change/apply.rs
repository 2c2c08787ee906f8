//! Chooses the changes, and tries again until one gives a valid input.

use super::changer::Changer;
use crate::change::Change;
use crate::interval::Int;
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::document::{Document, Entry};
use crate::spec::edit::{Edited, Habits, Repair};
use crate::spec::model::Model;
use crate::spec::read;

const MAX_TRIES: usize = 16;
/// No further try starts once the tries have gone through this many bytes.
const MAX_WORK: usize = 8 << 20;
/// A change that is not meant to grow an input stays within this size, or twice the parent's length.
const MODEST_SIZE: usize = 2000;

/// `None` if the parent is not valid, or no change of it was.
pub(in crate::spec) fn changed(model: &Model, change: &Change) -> Option<Edited> {
    let parent = read::values(model, change.parent.as_bytes()).ok()?;
    let donor = read::values(model, change.donor.as_bytes()).ok();
    let rng = &mut Rng::for_specs(change.seed);
    let habits = if rng.one_in(3) { Habits::of(model, &parent) } else { Habits::default() };
    let mut size_cap = model.largest_size.min(change.size_cap.into());
    if !change.grows && model.has_counts() {
        size_cap = size_cap.min(MODEST_SIZE.max(2 * change.parent.len()) as Int);
    }
    let mut goal = size_cap;
    let tries = (MAX_WORK / change.parent.len().max(1)).clamp(2, MAX_TRIES);
    (0..tries).find_map(|_| {
        let repaired = |changer: Changer| {
            let allowed = changer.all_allowed();
            let repair = Repair {
                resize: changer.resize,
                size_cap,
                seed: Seed(changer.rng.bits()),
                ..Repair::new(model, &habits)
            };
            let new = repair.apply(&changer.document)?;
            // A repair may have moved values apart, or a copy have shifted them.
            let is_beyond = |it: Entry| !allowed[it.var.0].contains(it.value);
            (change.max_value.is_none() || new.document.entries(model, 1, is_beyond).is_empty())
                .then_some(new)
        };
        let mut changer = Changer { model, change, rng, document: parent.clone(), resize: None };
        changer.map(|entry, _| entry.value);
        if !change.grows {
            vary(&mut changer, donor.as_ref().unwrap_or(&parent));
            return repaired(changer).filter(|new| new.text != change.parent);
        }
        if changer.rng.one_in(3) {
            changer.stretch();
        }
        changer.grow(goal)?;
        let Some(grown) = repaired(changer) else {
            goal = (goal / 4).max(2 * change.parent.len() as Int).min(size_cap);
            return None;
        };
        // A second count, such as that of the queries, is of little use if it stays small.
        let mut changer =
            Changer { model, change, rng, document: grown.document.clone(), resize: None };
        if changer.rng.one_in(2) && changer.grow(grown.size).is_some() {
            return repaired(changer).or(Some(grown));
        }
        Some(grown)
    })
}

/// One change, and often a few more.
fn vary(changer: &mut Changer, donor: &Document) {
    let mut wanted = changer.rng.choose(&[1, 1, 1, 2, 2, 3, 5]);
    for _ in 0..8 * wanted {
        let applied = match changer.rng.below(28) {
            0..6 => changer.set_one(),
            6 | 7 => changer.set_run(),
            8 => changer.rename(),
            9 => changer.stretch(),
            10 => changer.write_word(),
            11 | 12 => changer.reorder(),
            13 | 14 => changer.splice(donor),
            15 | 23 => changer.splice(&changer.document.clone()),
            16 | 17 => changer.lengthen(),
            18 => changer.cut(),
            19..23 => changer.echo_query(),
            _ => changer.meet_comparison(),
        };
        wanted -= usize::from(applied.is_some());
        // A resize names its count by a place, which another change could move.
        if wanted == 0 || changer.resize.is_some() {
            return;
        }
    }
}

/// Changes one value, and keeps every count.
pub(in crate::spec) fn neighbour(model: &Model, input: &str, seed: Seed) -> Option<String> {
    let parent = read::values(model, input.as_bytes()).ok()?;
    let (change, rng) = (&Change::of(input, seed), &mut Rng::for_specs(seed));
    (0..MAX_TRIES).find_map(|_| {
        let mut changer = Changer { model, change, rng, document: parent.clone(), resize: None };
        changer.set_one()?;
        let new = Repair::new(model, &Habits::default()).apply(&changer.document)?;
        (new.text != input).then_some(new.text)
    })
}
