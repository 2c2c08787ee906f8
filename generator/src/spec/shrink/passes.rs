//! The order of the shrinker's passes.

use std::rc::Rc;

use super::candidate::Candidate;
use super::cuts::{cut_ends, cut_pairs, cut_slices};
use super::values::{scale_down, simplify_each, simplify_in_bulk};
use crate::inputs::Judge;
use crate::shrinker::Shrinker;
use crate::spec::edit::{CutMode, Habits};
use crate::spec::model::Model;
use crate::spec::read;

pub(in crate::spec) fn shrink(model: &Model, input: &str, judge: &mut dyn Judge) -> String {
    let Ok(document) = read::values(model, input.as_bytes()) else {
        return input.to_owned();
    };
    let mut shrinker = Shrinker::new(Candidate::new(model, document, input.to_owned()), judge);
    shrinker.run_passes(|shrinker, granularity| {
        cut_slices(shrinker, granularity, &[CutMode::Renumber]);
        keeping_habits(shrinker, |shrinker| {
            cut_slices(shrinker, granularity, &[CutMode::Renumber, CutMode::Dependents]);
        });
        cut_slices(shrinker, granularity, &[CutMode::Merge, CutMode::Delete]);
        cut_ends(shrinker, granularity);
        simplify(shrinker, granularity);
        keeping_habits(shrinker, |shrinker| simplify(shrinker, granularity));
        if shrinker.has_met_refusals() {
            cut_pairs(shrinker, granularity);
        }
    });
    shrinker.best.text
}

fn simplify(shrinker: &mut Shrinker<Candidate>, granularity: usize) {
    simplify_in_bulk(shrinker, granularity);
    scale_down(shrinker);
    simplify_each(shrinker, granularity);
}

/// Once a validator has refused a candidate, `pass` runs with the input's own habits as rules.
fn keeping_habits(shrinker: &mut Shrinker<Candidate>, pass: impl Fn(&mut Shrinker<Candidate>)) {
    if shrinker.has_met_refusals() && !shrinker.is_finished() {
        shrinker.best.habits = Rc::new(Habits::of(shrinker.best.model, &shrinker.best.document));
        pass(shrinker);
        shrinker.best.habits = Rc::default();
    }
}
