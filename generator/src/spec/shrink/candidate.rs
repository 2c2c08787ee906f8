//! A valid input with its values, and the edits that give another.

use std::ops::Range;
use std::rc::Rc;

use crate::interval::Int;
use crate::shrinker::Shrinkable;
use crate::spec::document::{Document, Entry};
use crate::spec::edit::{CutMode, Edited, Habits, Repair, Resize, ResizeMode};
use crate::spec::model::{Model, Role};

pub(super) struct Candidate<'a> {
    pub model: &'a Model,
    pub document: Document,
    pub text: String,
    /// What its edits keep to, besides the spec.
    pub habits: Rc<Habits>,
    values: usize,
    /// Larger values weigh more, and a negative one more than its opposite.
    magnitude: Int,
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

    fn text_mut(&mut self) -> &mut String {
        &mut self.text
    }

    fn complexity(&self) -> Self::Complexity {
        InputComplexity { values: self.values, bytes: self.text.len(), magnitude: self.magnitude }
    }
}

impl<'a> Candidate<'a> {
    pub(super) fn new(model: &'a Model, document: Document, text: String) -> Self {
        let (mut values, mut magnitude) = (0, 0);
        document.for_each_entry(model, |Entry { value, .. }| {
            values += 1;
            magnitude += 2 * value.abs() + Int::from(value < 0);
        });
        Self { model, document, text, habits: Rc::default(), values, magnitude }
    }

    fn repaired(&self, document: &Document, resize: Option<Resize>) -> Option<Self> {
        let repair = Repair { resize, ..Repair::new(self.model, &self.habits) };
        let Edited { document, text, .. } = repair.apply(document)?;
        Some(Self { habits: Rc::clone(&self.habits), ..Self::new(self.model, document, text) })
    }

    pub(super) fn cut(&self, dimension: usize, slice: Range<usize>, mode: CutMode) -> Option<Self> {
        self.repaired(
            &self.document,
            Some(Resize { dimension, slice, mode: ResizeMode::Cut(mode) }),
        )
    }

    /// `change` gives the new value of each entry that is free.
    pub(super) fn mapped(&self, mut change: impl FnMut(Entry) -> Int) -> Option<Self> {
        let new = |entry| if self.is_free(entry) { change(entry) } else { entry.value };
        let document = self.document.mapped(self.model, new);
        if document == self.document { None } else { self.repaired(&document, None) }
    }

    /// Sets the values at the ascending `places`.
    pub(super) fn with_values(&self, places: &[usize], value: Int) -> Option<Self> {
        self.mapped(|it| if places.binary_search(&it.place).is_ok() { value } else { it.value })
    }

    /// Whether it is no count that cutting lowers. A count above the number of values, as in
    /// `a[min(n, 9)]`, is not one of those.
    pub(super) fn is_free(&self, entry: Entry) -> bool {
        self.model[entry.var].role == Role::Value
            || !(0..=self.values as Int).contains(&entry.value)
    }

    /// The first `most` free entries that are `wanted`.
    pub(super) fn entries(&self, most: usize, wanted: impl Fn(Entry) -> bool) -> Vec<Entry> {
        self.document.entries(self.model, most, |entry| self.is_free(entry) && wanted(entry))
    }

    pub(super) fn entry(&self, place: usize) -> Option<Entry> {
        self.entries(1, |entry| entry.place == place).pop()
    }

    pub(super) fn simplest(&self, entry: Entry) -> Int {
        self.model[entry.var].range.simplest()
    }
}
