//! What a line of queries does with a bag.

use super::bag::{BagId, Change};
use super::constraint::Constraint;
use super::env::Env;
use super::var::VarId;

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
        let is_present = env.bags.holds(self.bag, &item);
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
