//! Items that queries insert and remove.

use std::collections::{BTreeMap, HashMap};

use super::env::Env;
use super::expr::VarId;
use super::model::Constraint;
use crate::interval::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BagId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BagAction {
    Insert,
    Remove,
    Present,
    Absent,
}

impl BagAction {
    pub(super) const NAMED: [(&str, Self); 4] = [
        ("insert", Self::Insert),
        ("remove", Self::Remove),
        ("present", Self::Present),
        ("absent", Self::Absent),
    ];

    pub(super) fn needs_item(self) -> bool {
        matches!(self, Self::Remove | Self::Present)
    }
}

/// One `insert`, `remove`, `present` or `absent` of a spec.
#[derive(Debug)]
pub(super) struct BagUse {
    pub bag: BagId,
    /// Safe to print.
    pub name: String,
    pub action: BagAction,
    /// The values that make up the item.
    pub key: Vec<VarId>,
    pub constraint: Constraint,
}

impl BagUse {
    /// False if the bag does not allow it.
    pub(super) fn apply(&self, env: &mut Env) -> bool {
        let item = env.values_of(&self.key);
        let is_present = env.bags.bags.get(&self.bag).is_some_and(|bag| bag.holds(&item));
        match self.action {
            BagAction::Insert => env.bags.change(Change { bag: self.bag, item, inserts: true }),
            BagAction::Remove if is_present => {
                env.bags.change(Change { bag: self.bag, item, inserts: false });
            }
            BagAction::Absent => return !is_present,
            BagAction::Remove | BagAction::Present => return is_present,
        }
        true
    }
}

/// Says that a value is taken from an item of a bag.
#[derive(Clone, Copy, Debug)]
pub(super) struct BagField {
    pub bag: BagId,
    /// Its place in the item.
    pub field: usize,
    /// The earliest of an item's fields chooses the item.
    pub chooses: bool,
}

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

struct Change {
    bag: BagId,
    item: Item,
    inserts: bool,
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

    fn change(&mut self, change: Change) {
        self.bags.entry(change.bag).or_default().change(&change.item, change.inserts);
        self.journal.push(change);
    }

    /// A point to which [`Self::undo_to`] can go back.
    pub(super) fn checkpoint(&self) -> usize {
        self.journal.len()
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
