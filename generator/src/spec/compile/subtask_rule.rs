//! The conditions of a subtask, while they wait for their names to be read.

use crate::spec::model::ArrayRules;
use crate::spec::syntax::RULES;
use crate::spec::syntax::ast::{Formula, Subtask};

/// One of the conditions that `and` joins in a subtask.
pub(super) struct SubtaskRule<'a> {
    pub formula: &'a Formula<'a>,
    pub is_applied: bool,
}

impl<'a> SubtaskRule<'a> {
    pub(super) fn all_of(subtask: &'a Subtask<'a>) -> Vec<Self> {
        let parts = subtask.condition.conjuncts().into_iter();
        parts.map(|formula| Self { formula, is_applied: false }).collect()
    }

    /// What it says of the array `name`, as `sorted(a)` does.
    pub(super) fn array_rules(&self, name: &str) -> Option<ArrayRules> {
        RULES.iter().find_map(|&(word, rules)| {
            matches!(self.formula.arguments_of(word)?, [only] if only.is_name(name))
                .then_some(rules)
        })
    }
}
