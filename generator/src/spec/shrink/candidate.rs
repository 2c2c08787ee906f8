//! A valid input with its tree of values, and the edits that give another.

use super::cut::Cut;
use super::repair;
use crate::interval::Int;
use crate::shrinker::Shrinkable;
use crate::spec::document::{Record, for_each_value, render};
use crate::spec::model::{Model, Role};
use crate::spec::read;
use crate::spec::var::VarId;

/// A valid input with its values.
pub(super) struct Candidate<'a> {
    pub model: &'a Model,
    pub record: Record,
    pub text: String,
    /// Every value, in reading order.
    pub entries: Vec<VarValue>,
    /// Larger values weigh more, and a negative one more than its opposite.
    magnitude: Int,
}

#[derive(Clone, Copy)]
pub(super) struct VarValue {
    pub var: VarId,
    pub value: Int,
}

/// What shrinking an input lowers, most important first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct InputComplexity {
    values: usize,
    bytes: usize,
    magnitude: Int,
}

impl Shrinkable for Candidate<'_> {
    type Complexity = InputComplexity;

    fn text(&self) -> &str {
        &self.text
    }

    fn complexity(&self) -> Self::Complexity {
        InputComplexity {
            values: self.entries.len(),
            bytes: self.text.len(),
            magnitude: self.magnitude,
        }
    }
}

impl<'a> Candidate<'a> {
    pub(super) fn new(model: &'a Model, mut record: Record, text: String) -> Self {
        let mut entries = Vec::new();
        for_each_value(&mut record, &mut |var, &mut value| entries.push(VarValue { var, value }));
        let weights =
            entries.iter().map(|entry| 2 * entry.value.abs() + Int::from(entry.value < 0));
        Self { model, record, text, magnitude: weights.sum(), entries }
    }

    pub(super) fn repaired(&self, mut record: Record, cut: Option<Cut>) -> Option<Self> {
        repair::repair(self.model, &mut record, cut)?;
        let text = render(self.model, &record);
        read::validate(self.model, text.as_bytes()).ok()?;
        Some(Self::new(self.model, record, text))
    }

    /// `change` gets each value with its place in reading order, and gives the new value.
    pub(super) fn mapped(&self, mut change: impl FnMut(usize, VarValue) -> Int) -> Option<Self> {
        let (mut record, mut place) = (self.record.clone(), 0);
        for_each_value(&mut record, &mut |var, value| {
            let preferred = change(place, VarValue { var, value: *value });
            *value = self.model[var].range.clamp(preferred);
            place += 1;
        });
        self.repaired(record, None)
    }

    /// Sets the values at the ascending `places`.
    pub(super) fn with_values(&self, places: &[usize], value: Int) -> Option<Self> {
        self.mapped(
            |place, entry| if places.binary_search(&place).is_ok() { value } else { entry.value },
        )
    }

    /// The places of the values that `wanted` accepts, without the counts that cutting lowers. A
    /// count above the number of values, as in `a[min(n, 9)]`, is not one of those.
    pub(super) fn places(&self, wanted: impl Fn(VarValue) -> bool) -> Vec<usize> {
        let lengths = 0..=self.entries.len() as Int;
        let is_length = |entry: VarValue| {
            self.model[entry.var].role != Role::Value && lengths.contains(&entry.value)
        };
        let is_wanted = |entry: VarValue| !is_length(entry) && wanted(entry);
        (0..self.entries.len()).filter(|&place| is_wanted(self.entries[place])).collect()
    }

    pub(super) fn simplest(&self, entry: VarValue) -> Int {
        self.model[entry.var].range.simplest()
    }
}
