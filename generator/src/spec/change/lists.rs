//! Rearranges the cells of a table or the rounds of a repeat. Each gives `None` if it does not apply.

use std::ops::Range;

use super::changer::Changer;
use crate::interval::Int;
use crate::spec::document::{Document, Item, Source};
use crate::spec::model::{Model, Repeat, Step};
use crate::spec::var::VarId;

/// Of an input with more lists, only these first ones are chosen from.
const MAX_LISTS: usize = 4096;

/// What a list holds.
#[derive(Clone, Copy)]
enum Items<'m> {
    Cells(VarId),
    Rounds(&'m Repeat),
}

/// A table or a repeat that is not empty.
#[derive(Clone, Copy)]
struct List<'m> {
    items: Items<'m>,
    length: usize,
    /// Where its lengths stand, and its first item.
    header_at: usize,
    at: usize,
}

fn lists<'m>(model: &'m Model, document: &Document) -> Vec<List<'m>> {
    let (mut found, mut last_end) = (Vec::new(), 0);
    document.walk(model, |item, at| {
        let header_at = std::mem::replace(&mut last_end, at);
        let (items, length) = match item {
            Item::Table { table, rows, columns } => (Items::Cells(table.var), rows * columns),
            Item::Repeat { repeat, rounds } => (Items::Rounds(repeat), rounds),
            _ => return,
        };
        if length > 0 && found.len() < MAX_LISTS {
            found.push(List { items, length, header_at, at });
        }
    });
    found
}

impl List<'_> {
    /// Whether the items of one can stand in the other.
    fn is_like(&self, other: &Self, model: &Model) -> bool {
        let are_alike = |own: VarId, other: VarId| {
            let [own, other] = [own, other].map(|var| &model[var].format);
            std::mem::discriminant(own) == std::mem::discriminant(other)
        };
        let are_alike_steps = |pair: (&Step, &Step)| match pair {
            (Step::Table(own), Step::Table(other)) => are_alike(own.var, other.var),
            (Step::Scalar(own), Step::Scalar(other)) => are_alike(own.var, other.var),
            pair => matches!(pair, (Step::EndLine, Step::EndLine)),
        };
        match (self.items, other.items) {
            (Items::Cells(own), Items::Cells(other)) => are_alike(own, other),
            (Items::Rounds(own), Items::Rounds(other)) => {
                std::ptr::eq(own, other)
                    || own.body.len() == other.body.len()
                        && own.body.iter().zip(&other.body).all(are_alike_steps)
            }
            _ => false,
        }
    }

    /// Where each item of `run` starts, and where the last ends.
    fn boundaries(&self, document: &Document, run: Range<usize>) -> Vec<usize> {
        let skip = |source: &mut Source| match self.items {
            Items::Cells(_) => source.skip_values(1),
            Items::Rounds(repeat) => source.skip(&repeat.body),
        };
        let mut source = document.source_at(self.at);
        let starts = std::iter::repeat_with(|| {
            let start = source.at;
            (start, skip(&mut source), source.at)
        });
        let mut boundaries = Vec::with_capacity(run.len() + 1);
        for (start, (), end) in starts.take(run.end).skip(run.start) {
            boundaries.pop();
            boundaries.extend([start, end]);
        }
        boundaries
    }

    fn span(&self, document: &Document, run: Range<usize>) -> Range<usize> {
        let boundaries = self.boundaries(document, run);
        boundaries[0]..boundaries[boundaries.len() - 1]
    }
}

impl Changer<'_> {
    pub(super) fn reorder(&mut self) -> Option<()> {
        let list =
            self.rng.try_choose(&lists(self.model, &self.document)).filter(|it| it.length > 1)?;
        let run = if self.rng.one_in(4) { 0..list.length } else { self.any_run(list.length - 1) };
        let run = run.start..(run.end + 1).min(list.length);
        let (boundaries, last) = (list.boundaries(&self.document, run.clone()), run.len() - 1);
        let mut order: Vec<_> = (0..run.len()).collect();
        let first_value = |&item: &usize| {
            (boundaries[item] < boundaries[item + 1])
                .then(|| self.document.source_at(boundaries[item]).value())
        };
        match self.rng.below(7) {
            0 => order.reverse(),
            1 => order.rotate_left(self.rng.within(1..=last)),
            2 => self.rng.shuffle(&mut order),
            3 => order.sort_by_cached_key(first_value),
            4 => order.sort_by_cached_key(|item| std::cmp::Reverse(first_value(item))),
            _ => order.swap(0, last),
        }
        let items = order
            .into_iter()
            .map(|item| self.document.bytes(boundaries[item]..boundaries[item + 1]));
        let bytes: Vec<_> = items.flatten().copied().collect();
        self.document.splice(boundaries[0]..boundaries[last + 1], &bytes);
        Some(())
    }

    /// Gives a query the values of another, and any kind. So one query comes to undo or to ask about another.
    pub(super) fn echo_query(&mut self) -> Option<()> {
        let list = self.rng.try_choose(&lists(self.model, &self.document))?;
        let Items::Rounds(Repeat { body, .. }) = list.items else { return None };
        let [Step::OneOf(kinds)] = &body[..] else { return None };
        let [from, to] = [(); 2].map(|()| self.rng.below(list.length));
        let (mut values, kind) = (Vec::new(), self.rng.below(kinds.len()));
        let start = list.span(&self.document, from..from + 1).start;
        self.document.source_at(start).walk(body, &mut |item, _| {
            if let Item::Scalar(_, value) = item {
                values.push(value);
            }
        });
        let (mut round, mut values) = (Document::default(), values.into_iter().cycle());
        round.push(kind as Int);
        for step in &kinds[kind].steps {
            match step {
                Step::Scalar(scalar) => {
                    round.push(self.allowed(scalar.var).clamp(values.next().unwrap_or(0)))
                }
                Step::Table(_) | Step::Repeat(_) | Step::OneOf(_) => return None,
                _ => {}
            }
        }
        let replaced = list.span(&self.document, to..to + 1);
        self.document.splice(replaced, round.bytes(0..round.end()));
        Some(())
    }

    /// Writes a list of the `donor`, or a run of it, over one of the same kind.
    pub(super) fn splice(&mut self, donor: &Document) -> Option<()> {
        self.copy_from(donor)?;
        // The values may have been another variable's.
        self.map(|entry, _| entry.value);
        Some(())
    }

    fn copy_from(&mut self, donor: &Document) -> Option<()> {
        let own = self.rng.try_choose(&lists(self.model, &self.document))?;
        let mut theirs = lists(self.model, donor);
        theirs.retain(|list| list.is_like(&own, self.model));
        let theirs = self.rng.try_choose(&theirs)?;
        if self.rng.one_in(3) {
            let whole = |list: List, document| {
                list.header_at..list.span(document, list.length - 1..list.length).end
            };
            let replaced = whole(own, &self.document);
            self.document.splice(replaced, donor.bytes(whole(theirs, donor)));
            return Some(());
        }
        let run = self.any_run(own.length.min(theirs.length));
        let mut anywhere_in = |list: List| match self.rng.one_in(3) {
            true => run.clone(),
            false => {
                let start = self.rng.below(list.length - run.len() + 1);
                start..start + run.len()
            }
        };
        let (from, to) = (anywhere_in(theirs), anywhere_in(own));
        let replaced = own.span(&self.document, to);
        self.document.splice(replaced, donor.bytes(theirs.span(donor, from)));
        Some(())
    }
}
