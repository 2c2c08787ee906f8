//! A valid input with its tree of values, and the edits that give another.

use super::cut::Cut;
use super::repair;
use crate::descent::Specimen;
use crate::interval::Int;
use crate::spec::document::{Record, for_each_value, render};
use crate::spec::expr::VarId;
use crate::spec::model::{Model, Role};
use crate::spec::read;

/// A valid input with its values.
pub(super) struct Draft<'a> {
    pub model: &'a Model,
    pub record: Record,
    pub text: String,
    /// Every value, in reading order.
    pub slots: Vec<Slot>,
    /// Larger values weigh more, and a negative one more than its opposite.
    magnitude: Int,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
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

impl Specimen for Draft<'_> {
    type Weight = InputComplexity;

    fn text(&self) -> &str {
        &self.text
    }

    fn weight(&self) -> Self::Weight {
        InputComplexity {
            values: self.slots.len(),
            bytes: self.text.len(),
            magnitude: self.magnitude,
        }
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(model: &'a Model, mut record: Record, text: String) -> Self {
        let mut slots = Vec::new();
        for_each_value(&mut record, &mut |var, &mut value| slots.push(Slot { var, value }));
        let weights = slots.iter().map(|slot| 2 * slot.value.abs() + Int::from(slot.value < 0));
        Self { model, record, text, magnitude: weights.sum(), slots }
    }

    pub(super) fn repaired(&self, mut record: Record, cut: Option<Cut>) -> Option<Self> {
        repair::repair(self.model, &mut record, cut)?;
        let text = render(self.model, &record);
        read::validate(self.model, text.as_bytes()).ok()?;
        Some(Self::new(self.model, record, text))
    }

    /// `change` gets each slot with its place in reading order, and gives its new value.
    pub(super) fn mapped(&self, mut change: impl FnMut(usize, Slot) -> Int) -> Option<Self> {
        let (mut record, mut place) = (self.record.clone(), 0);
        for_each_value(&mut record, &mut |var, value| {
            let wish = change(place, Slot { var, value: *value });
            *value = self.model[var].range.clamp(wish);
            place += 1;
        });
        self.repaired(record, None)
    }

    /// Sets the slots at the ascending `places`.
    pub(super) fn with(&self, places: &[usize], value: Int) -> Option<Self> {
        self.mapped(
            |place, slot| if places.binary_search(&place).is_ok() { value } else { slot.value },
        )
    }

    /// The places of the values that `wanted` accepts, without the counts that cutting lowers. A
    /// count above the number of values, as in `a[min(n, 9)]`, is not one of those.
    pub(super) fn places(&self, wanted: impl Fn(Slot) -> bool) -> Vec<usize> {
        let lengths = 0..=self.slots.len() as Int;
        let is_length =
            |slot: Slot| self.model[slot.var].role != Role::Value && lengths.contains(&slot.value);
        let is_wanted = |slot: Slot| !is_length(slot) && wanted(slot);
        (0..self.slots.len()).filter(|&place| is_wanted(self.slots[place])).collect()
    }

    pub(super) fn simplest(&self, slot: Slot) -> Int {
        self.model[slot.var].range.simplest()
    }
}
