//! A subtask is the spec compiled once more, with its conditions added where their names are read.

use super::cell::INDEX_NAMES;
use super::compiler::{CompileResult, Compiler};
use super::formula::RangeEnd;
use super::subtask_rule::SubtaskRule;
use crate::interval::Int;
use crate::spec::condition::Relation;
use crate::spec::error::{OffsetError, quoted};
use crate::spec::expr::Operator;
use crate::spec::model::ArrayRules;
use crate::spec::syntax::ast::{Formula, Snippet, Term};
use crate::spec::syntax::both_rules;

/// What a range bounds.
#[derive(Clone, Copy)]
pub(super) enum Bounded<'a> {
    Value(&'a str),
    Cells(&'a str),
    Length(&'a str),
}

impl Bounded<'_> {
    fn is(self, formula: &Formula) -> bool {
        match (self, &formula.term) {
            (Self::Value(name), _) => formula.is_name(name),
            (Self::Cells(name), Term::Cell(own, subscripts)) => {
                let mut indices = subscripts.iter().zip(INDEX_NAMES);
                own.text == name && indices.all(|(subscript, index)| subscript.is_name(index))
            }
            (Self::Cells(_), _) => false,
            (Self::Length(name), _) => {
                matches!(formula.arguments_of("len"), Some([only]) if only.is_name(name))
            }
        }
    }
}

impl<'a> Compiler<'a> {
    /// Narrows a range by the subtask's comparisons with constants, so that sizes, families and
    /// the suite aim for the subtask's bounds.
    pub(super) fn tighten(&self, bounded: Bounded, scale: u32, ends: &mut [RangeEnd<'a>; 2]) {
        if matches!(bounded, Bounded::Cells(_)) && INDEX_NAMES.iter().any(|it| self.is_visible(it))
        {
            return;
        }
        for rule in &self.subtask {
            let Term::Chain(operands, relations) = &rule.formula.term else { continue };
            for (pair, relation) in operands.windows(2).zip(relations) {
                match pair {
                    [own, limit] if bounded.is(own) => self.narrow(*relation, limit, scale, ends),
                    [limit, own] if bounded.is(own) => {
                        self.narrow(relation.mirrored(), limit, scale, ends);
                    }
                    _ => {}
                }
            }
        }
    }

    fn narrow(
        &self,
        relation: Relation,
        limit: &Formula<'a>,
        scale: u32,
        [low, high]: &mut [RangeEnd<'a>; 2],
    ) {
        let Ok(number) = self.number(limit) else { return };
        let rounded = number.floor_at(scale).constant().zip(number.ceiling_at(scale).constant());
        let Some((floor, ceiling)) = rounded else { return };
        let (least, most) = match relation {
            Relation::Less => (Int::MIN, ceiling.saturating_sub(1)),
            Relation::AtMost => (Int::MIN, floor),
            Relation::Equal => (ceiling, floor),
            Relation::AtLeast => (ceiling, Int::MAX),
            Relation::Greater => (floor.saturating_add(1), Int::MAX),
            Relation::Unequal => return,
        };
        if self.bound(&low.expr).is_some_and(|range| range.low < least) {
            *low = RangeEnd { expr: low.expr.combine(Operator::Max, least), source: limit.source };
        }
        if self.bound(&high.expr).is_some_and(|range| range.high > most) {
            *high = RangeEnd { expr: high.expr.combine(Operator::Min, most), source: limit.source };
        }
    }

    /// Adds what the subtask says of the array `name` to its own `rules`.
    pub(super) fn with_subtask_rules(
        &mut self,
        name: Snippet,
        mut rules: ArrayRules,
    ) -> CompileResult<ArrayRules> {
        for rule in &mut self.subtask {
            if let Some(more) = rule.array_rules(name.text) {
                rules = both_rules(rules, more, rule.formula.source.at)?;
                rule.is_applied = true;
            }
        }
        Ok(rules)
    }

    /// Adds the conditions whose last name was read on this line: one of the scope's from `first` on.
    pub(super) fn apply_subtask(&mut self, first: usize) -> CompileResult<()> {
        for index in 0..self.subtask.len() {
            let (rule, new) = (&self.subtask[index], &self.scope.names[first..]);
            let (formula, names) = (rule.formula, rule.formula.names());
            let is_known =
                |name: &Snippet| INDEX_NAMES.contains(&name.text) || self.is_visible(name.text);
            let is_array_rule = new.iter().any(|it| {
                it.length.is_some() && !it.has_rows && rule.array_rules(it.name).is_some()
            });
            if !is_array_rule
                && names.iter().all(is_known)
                && names.iter().any(|name| new.iter().any(|binding| binding.name == name.text))
            {
                self.conditions(formula)?;
                self.subtask[index].is_applied = true;
            }
        }
        Ok(())
    }

    pub(super) fn check_subtask_applied(&self) -> CompileResult<()> {
        let Some(SubtaskRule { formula, .. }) = self.subtask.iter().find(|rule| !rule.is_applied)
        else {
            return Ok(());
        };
        let is_declared = |name: &&Snippet| {
            INDEX_NAMES.contains(&name.text) || self.variables.iter().any(|it| it.name == name.text)
        };
        if let Some(unknown) = formula.names().iter().find(|name| !is_declared(name)) {
            self.look_up(*unknown)?;
        }
        let cause = format!("no line of the input knows all of {}", quoted(formula.source.text));
        Err(OffsetError::new(formula.source.at, cause)
            .hint("a condition needs a name, and all its names from one block or those around it"))
    }
}
