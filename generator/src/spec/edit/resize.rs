//! Removing or copying a slice of everything that one count governs.

use std::ops::Range;

use crate::interval::{Int, Interval};
use crate::spec::document::{Document, Item};
use crate::spec::model::{Count, Model, Role};

#[derive(Clone, Debug)]
pub(in crate::spec) struct Resize {
    /// A place in the list that [`dimensions`] gives.
    pub dimension: usize,
    pub slice: Range<usize>,
    pub mode: ResizeMode,
}

#[derive(Clone, Debug)]
pub(in crate::spec) enum ResizeMode {
    Cut(CutMode),
    Grow(Growth),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spec) enum CutMode {
    /// Values that point at positions follow them, and a vertex fuses with a neighbour.
    Renumber,
    /// As `Renumber`, and the numbers removed are added to those that stay, which keeps sums.
    Merge,
    /// Other values stay as they are, and a vertex takes its edges with it.
    Delete,
    /// As `Delete`, and so do the later rounds that name a value which only the removed ones had.
    Dependents,
}

/// Copies of the slice follow it, until they hold `amount` items.
#[derive(Clone, Debug)]
pub(in crate::spec) struct Growth {
    pub amount: usize,
    /// One for each variable.
    pub fills: Vec<Fill>,
    pub attachment: Attachment,
}

/// What a variable holds in the copies.
#[derive(Clone, Copy, Debug)]
pub(in crate::spec) enum Fill {
    Same,
    /// This much more with each copy, which keeps times rising and names apart.
    Shifted(Int),
    Drawn(Interval),
}

/// Where a new vertex hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::spec) enum Attachment {
    Chain,
    Fan,
    Anywhere,
}

/// The values of the first `most` counts of an input, written or not, in reading order.
pub(in crate::spec) fn dimensions(model: &Model, document: &Document, most: usize) -> Vec<usize> {
    let mut found = Vec::new();
    document.walk(model, |item, _| match item {
        _ if found.len() == most => {}
        Item::Scalar(var, value) if model[var].role != Role::Value => {
            found.push(value.clamp(0, i32::MAX.into()) as usize);
        }
        Item::Table { table, columns, .. } if matches!(table.columns, Count::Free(_)) => {
            found.push(columns);
        }
        Item::Repeat { repeat, rounds } if matches!(repeat.count, Count::Free(_)) => {
            found.push(rounds);
        }
        _ => {}
    });
    found
}

/// Where `position` is once `removed` is removed. One that was inside goes to what followed.
pub(super) fn position_after_removal(position: usize, removed: &Range<usize>) -> usize {
    position - (position.clamp(removed.start, removed.end) - removed.start)
}

/// Which of its items a list is to have: those before `slice`, then `count` that go round the slice,
/// then those after it.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    pub slice: Range<usize>,
    pub count: usize,
    pub length: usize,
}

/// An item of a [`Selection`].
#[derive(Clone, Copy)]
pub(super) struct Selected {
    pub index: usize,
    /// 0 for the item itself.
    pub copy: usize,
}

impl Selection {
    /// Turns `length` items into `wanted`, at `near` if it is given and else at the end. `None` if
    /// there is nothing to copy.
    pub(super) fn new(length: usize, wanted: usize, near: Option<Range<usize>>) -> Option<Self> {
        if let Some(excess) = length.checked_sub(wanted) {
            let start = near.map_or(wanted, |near| near.start.min(wanted));
            return Some(Self { slice: start..start + excess, count: 0, length });
        }
        let near = near.unwrap_or(0..length);
        let start = near.start.min(length.checked_sub(1)?);
        let slice = start..near.end.clamp(start + 1, length);
        Some(Self { count: slice.len() + wanted - length, slice, length })
    }

    pub(super) fn removed(&self) -> Range<usize> {
        if self.count == 0 { self.slice.clone() } else { 0..0 }
    }

    /// The first item that takes a share of what is removed.
    pub(super) fn first_heir(&self) -> usize {
        self.slice.start.saturating_sub(self.slice.len())
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Selected> + use<> {
        let (Range { start, end }, width) = (self.slice.clone(), self.slice.len());
        let own = |index| Selected { index, copy: 0 };
        let copies = (0..self.count)
            .map(move |turn| Selected { index: start + turn % width, copy: turn / width });
        (0..start).map(own).chain(copies).chain((end..self.length).map(own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selection_cuts_or_copies_where_it_is_asked_to() {
        let indices = |length, wanted, near| -> Option<Vec<_>> {
            Some(Selection::new(length, wanted, near)?.items().map(|it| it.index).collect())
        };
        assert_eq!(indices(5, 3, Some(1..3)), Some(vec![0, 3, 4]));
        assert_eq!(indices(5, 3, None), Some(vec![0, 1, 2]));
        assert_eq!(indices(4, 7, Some(1..3)), Some(vec![0, 1, 2, 1, 2, 1, 3]));
        assert_eq!(indices(2, 3, Some(8..9)), Some(vec![0, 1, 1]));
        assert_eq!(indices(0, 1, None), None);
    }
}
