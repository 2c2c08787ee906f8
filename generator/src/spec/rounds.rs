//! Rules that relate the rounds of a repeat to each other.

use std::collections::HashSet;

use super::env::Env;
use super::geometry::{Point, first_dent, has_collinear_pair};
use super::order::SortOrder;
use super::var::VarId;
use crate::interval::Int;

#[derive(Debug)]
pub(super) struct RoundRule {
    pub kind: RoundRuleKind,
    /// The values of each round that it is about.
    pub key: Vec<VarId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RoundRuleKind {
    Distinct,
    Ordered(SortOrder),
    /// The rounds are the corners of a strictly convex polygon, anticlockwise.
    Convex,
    Noncollinear,
}

impl RoundRuleKind {
    /// Completes a sentence about the values of the round that breaks it.
    pub(super) fn complaint(self) -> &'static str {
        match self {
            Self::Distinct => "came before, but must be new",
            Self::Ordered(_) => "is out of order",
            Self::Convex => "is not the corner of a convex polygon",
            Self::Noncollinear => "is in a line with two earlier points, or repeats one",
        }
    }
}

/// What one rule needs to know of the rounds so far.
pub(super) struct History<'a> {
    pub rule: &'a RoundRule,
    seen: HashSet<Vec<Int>>,
    last: Option<Vec<Int>>,
    points: Vec<Point>,
}

impl<'a> History<'a> {
    pub(super) fn new(rule: &'a RoundRule) -> Self {
        Self { rule, seen: HashSet::new(), last: None, points: Vec::new() }
    }

    fn point(&self, env: &Env) -> Point {
        Point { x: env[self.rule.key[0]], y: env[self.rule.key[1]] }
    }

    /// Whether the round in `env` may come next.
    pub(super) fn admits(&self, env: &Env) -> bool {
        match self.rule.kind {
            RoundRuleKind::Distinct => !self.seen.contains(&env.values_of(&self.rule.key)),
            RoundRuleKind::Ordered(order) => (self.last.as_ref())
                .is_none_or(|last| order.compare(last, &env.values_of(&self.rule.key)).is_le()),
            RoundRuleKind::Convex => true,
            RoundRuleKind::Noncollinear => !has_collinear_pair(&self.points, self.point(env)),
        }
    }

    pub(super) fn record(&mut self, env: &Env) {
        match self.rule.kind {
            RoundRuleKind::Distinct => drop(self.seen.insert(env.values_of(&self.rule.key))),
            RoundRuleKind::Ordered(_) => self.last = Some(env.values_of(&self.rule.key)),
            RoundRuleKind::Convex | RoundRuleKind::Noncollinear => {
                self.points.push(self.point(env));
            }
        }
    }

    /// The work that [`Self::admits`] takes, beyond a constant.
    pub(super) fn cost(&self) -> usize {
        self.points.len()
    }

    /// What is wrong with the rounds as a whole, once all are recorded.
    pub(super) fn final_complaint(&self) -> Option<String> {
        if self.rule.kind != RoundRuleKind::Convex {
            return None;
        }
        if self.points.len() < 3 {
            return Some("a polygon needs three corners".to_owned());
        }
        let corner = first_dent(&self.points)? + 1;
        Some(format!("the polygon is not strictly convex and anticlockwise at corner {corner}"))
    }
}
