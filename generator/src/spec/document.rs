//! The values of an input, packed into less room than its text takes.
//!
//! They follow the steps of the spec. A scalar is its value; a table is its rows, its columns and
//! its cells; a repeat is its number of rounds and those rounds; a `one of` is the kind of line and
//! that line. Each number takes as few bytes as it needs.

use std::ops::Range;

use super::model::{Model, Repeat, Step, Table};
use super::var::VarId;
use super::writer::TokenWriter;
use crate::interval::Int;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Document(Vec<u8>);

/// A place in a document to read on from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

/// What a walk over a document meets.
#[derive(Clone, Copy)]
pub(super) enum Item<'m> {
    Scalar(VarId, Int),
    Cell(VarId, Int),
    Table { table: &'m Table, rows: usize, columns: usize },
    Repeat { repeat: &'m Repeat, rounds: usize },
    Kind(usize),
}

/// A scalar or a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub var: VarId,
    pub value: Int,
    /// Among all values, in reading order.
    pub place: usize,
    /// Among those of its variable.
    pub index: usize,
}

impl Document {
    #[inline]
    pub(super) fn push(&mut self, value: Int) {
        // The sign goes last, so that small negative numbers are short too.
        let mut bits = ((value << 1) ^ (value >> (Int::BITS - 1))) as u128;
        while bits >= 0x80 {
            self.0.push(bits as u8 | 0x80);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    pub(super) fn end(&self) -> usize {
        self.0.len()
    }

    pub(super) fn truncate(&mut self, end: usize) {
        self.0.truncate(end);
    }

    pub(super) fn split_off(&mut self, at: usize) -> Self {
        Self(self.0.split_off(at))
    }

    /// Puts the lengths of a table or a repeat before its contents, which start `at`.
    pub(super) fn insert_lengths(&mut self, at: usize, lengths: &[usize]) {
        let end = self.end();
        lengths.iter().for_each(|&length| self.push(length as Int));
        let added = self.end() - end;
        self.0[at..].rotate_right(added);
    }

    /// Replaces the number that starts `at`.
    pub(super) fn replace(&mut self, at: usize, value: Int) {
        let (mut source, mut new) = (self.source_at(at), Self::default());
        source.value();
        new.push(value);
        let old = at..source.at;
        self.splice(old, &new.0);
    }

    pub(super) fn bytes(&self, range: Range<usize>) -> &[u8] {
        &self.0[range]
    }

    pub(super) fn splice(&mut self, range: Range<usize>, bytes: &[u8]) {
        self.0.splice(range, bytes.iter().copied());
    }

    pub(super) fn source_at(&self, at: usize) -> Source<'_> {
        Source { bytes: &self.0, at }
    }

    /// Visits every item, with the place that follows its own numbers.
    pub(super) fn walk<'m>(&self, model: &'m Model, mut visit: impl FnMut(Item<'m>, usize)) {
        self.source_at(0).walk(&model.steps, &mut visit);
    }

    pub(super) fn for_each_entry(&self, model: &Model, mut visit: impl FnMut(Entry)) {
        let mut counter = EntryCounter::new(model);
        self.walk(model, |item, _| {
            if let Item::Scalar(var, value) | Item::Cell(var, value) = item {
                visit(counter.next(var, value));
            }
        });
    }

    /// The first `most` entries that are `wanted`.
    pub(super) fn entries(
        &self,
        model: &Model,
        most: usize,
        wanted: impl Fn(Entry) -> bool,
    ) -> Vec<Entry> {
        let mut found = Vec::new();
        self.for_each_entry(model, |entry| {
            if found.len() < most && wanted(entry) {
                found.push(entry);
            }
        });
        found
    }

    /// With other values, each moved into its variable's range. Lengths stay as they are.
    pub(super) fn mapped(&self, model: &Model, mut change: impl FnMut(Entry) -> Int) -> Self {
        let (mut new, mut counter) =
            (Self(Vec::with_capacity(self.end())), EntryCounter::new(model));
        self.walk(model, |item, _| match item {
            Item::Scalar(var, value) | Item::Cell(var, value) => {
                new.push(model[var].range.clamp(change(counter.next(var, value))));
            }
            Item::Table { rows, columns, .. } => new.insert_lengths(new.end(), &[rows, columns]),
            Item::Repeat { rounds: number, .. } | Item::Kind(number) => new.push(number as Int),
        });
        new
    }

    pub(super) fn render(&self, model: &Model) -> String {
        let mut writer = TokenWriter::default();
        self.source_at(0).render(model, &model.steps, &mut writer);
        writer.text.shrink_to_fit();
        writer.text
    }
}

struct EntryCounter {
    all: usize,
    of_variable: Vec<usize>,
}

impl EntryCounter {
    fn new(model: &Model) -> Self {
        Self { all: 0, of_variable: vec![0; model.variables.len()] }
    }

    #[inline]
    fn next(&mut self, var: VarId, value: Int) -> Entry {
        let entry = Entry { var, value, place: self.all, index: self.of_variable[var.0] };
        self.all += 1;
        self.of_variable[var.0] += 1;
        entry
    }
}

impl Source<'_> {
    #[inline]
    pub(super) fn value(&mut self) -> Int {
        let (mut bits, mut shift) = (0_u128, 0);
        loop {
            let byte = self.bytes[self.at];
            self.at += 1;
            bits |= u128::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return (bits >> 1) as Int ^ -((bits & 1) as Int);
            }
            shift += 7;
        }
    }

    pub(super) fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub(super) fn length(&mut self) -> usize {
        self.value() as usize
    }

    pub(super) fn skip_values(&mut self, count: usize) {
        for _ in 0..count {
            self.value();
        }
    }

    pub(super) fn skip(&mut self, steps: &[Step]) {
        self.walk(steps, &mut |_, _| {});
    }

    pub(super) fn walk<'m>(&mut self, steps: &'m [Step], visit: &mut impl FnMut(Item<'m>, usize)) {
        for step in steps {
            match step {
                Step::Scalar(scalar) => visit(Item::Scalar(scalar.var, self.value()), self.at),
                Step::Table(table) => {
                    let (rows, columns) = (self.length(), self.length());
                    visit(Item::Table { table, rows, columns }, self.at);
                    for _ in 0..rows * columns {
                        visit(Item::Cell(table.var, self.value()), self.at);
                    }
                }
                Step::Repeat(repeat) => {
                    let rounds = self.length();
                    visit(Item::Repeat { repeat, rounds }, self.at);
                    (0..rounds).for_each(|_| self.walk(&repeat.body, visit));
                }
                Step::OneOf(kinds) => {
                    let kind = self.length();
                    visit(Item::Kind(kind), self.at);
                    self.walk(&kinds[kind].steps, visit);
                }
                _ => {}
            }
        }
    }

    fn render(&mut self, model: &Model, steps: &[Step], writer: &mut TokenWriter) {
        for step in steps {
            match step {
                Step::Literal(text) => writer.literal(text),
                Step::Part(_) => writer.start_part(),
                Step::EndLine => writer.end_line(),
                Step::Scalar(scalar) => writer.value(&model[scalar.var].format, self.value()),
                Step::Table(table) => {
                    let lengths = [self.length(), self.length()];
                    let cells = std::iter::repeat_with(|| self.value());
                    writer.table(table, &model[table.var].format, lengths, cells);
                }
                Step::Repeat(repeat) => {
                    (0..self.length()).for_each(|_| self.render(model, &repeat.body, writer));
                }
                Step::OneOf(kinds) => {
                    let kind = self.length();
                    self.render(model, &kinds[kind].steps, writer);
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_and_a_replaced_one_moves_no_other() {
        let values = [0, -1, 63, 64, -65, i64::MIN.into(), u64::MAX.into()];
        let mut document = Document::default();
        values.into_iter().for_each(|value| document.push(value));
        document.insert_lengths(0, &[300]);
        document.replace(0, 7);
        let mut source = document.source_at(0);
        assert_eq!((source.length(), values.map(|_| source.value())), (7, values));
        assert_eq!(source.at, document.end());
    }
}
