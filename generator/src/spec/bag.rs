//! Items that queries insert and remove.

use std::collections::{BTreeMap, HashMap};

use crate::interval::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BagId(pub usize);

type Item = Vec<Int>;

#[derive(Default)]
struct Bag {
    copies: HashMap<Item, usize>,
    /// Holds every item, the newest last. One that was removed stays until it is next chosen.
    listed: Vec<Item>,
}

impl Bag {
    fn holds(&self, item: &Item) -> bool {
        self.copies.contains_key(item)
    }

    fn change(&mut self, item: &Item, inserts: bool) {
        if inserts {
            *self.copies.entry(item.clone()).or_default() += 1;
            self.listed.push(item.clone());
        } else if let Some(copies @ 2..) = self.copies.get_mut(item) {
            *copies -= 1;
        } else {
            self.copies.remove(item);
        }
    }
}

pub(super) struct Change {
    pub bag: BagId,
    pub item: Item,
    pub inserts: bool,
}

/// Every bag of a spec.
#[derive(Default)]
pub(super) struct Bags {
    bags: BTreeMap<BagId, Bag>,
    journal: Vec<Change>,
}

impl Bags {
    pub(super) fn clear(&mut self, bag: BagId) {
        self.bags.remove(&bag);
    }

    pub(super) fn is_empty(&self, bag: BagId) -> bool {
        self.bags.get(&bag).is_none_or(|bag| bag.copies.is_empty())
    }

    pub(super) fn holds(&self, bag: BagId, item: &Item) -> bool {
        self.bags.get(&bag).is_some_and(|bag| bag.holds(item))
    }

    pub(super) fn change(&mut self, change: Change) {
        self.bags.entry(change.bag).or_default().change(&change.item, change.inserts);
        self.journal.push(change);
    }

    /// A point to which [`Self::undo_to`] can go back.
    pub(super) fn checkpoint(&self) -> usize {
        self.journal.len()
    }

    /// For a walk that never goes back.
    pub(super) fn forget_changes(&mut self) {
        self.journal.clear();
    }

    pub(super) fn undo_to(&mut self, checkpoint: usize) {
        for Change { bag, item, inserts } in self.journal.drain(checkpoint..).rev() {
            self.bags.entry(bag).or_default().change(&item, !inserts);
        }
    }

    /// An item that is present. Given a length, `place` says which to try; the last is the newest.
    pub(super) fn choose(
        &mut self,
        bag: BagId,
        mut place: impl FnMut(usize) -> usize,
    ) -> Option<Item> {
        let bag = self.bags.get_mut(&bag)?;
        while !bag.listed.is_empty() {
            let place = place(bag.listed.len());
            if bag.holds(&bag.listed[place]) {
                return Some(bag.listed[place].clone());
            }
            bag.listed.swap_remove(place);
        }
        None
    }
}
