//! Checks each round of a repeat against those before it.

use std::collections::HashMap;

use super::env::Env;
use super::geometry::{Point, first_dent, has_collinear_pair};
use super::model::Model;
use super::rounds::{RoundRule, RoundRuleKind};
use crate::interval::Int;

/// A key is numbered below this. One that has too many possible values is hashed.
const KEY_NUMBERS: Int = 1 << 70;

/// What one rule needs to know of the rounds so far.
pub(super) struct History<'a> {
    pub rule: &'a RoundRule,
    model: &'a Model,
    /// How many keys there are, if they can be numbered.
    pub key_count: Option<Int>,
    /// One bit for each key, 64 to an entry, so that a crowded range stays in the cache.
    seen: HashMap<u64, u64>,
    last: Option<Vec<Int>>,
    points: Vec<Point>,
}

impl<'a> History<'a> {
    pub(super) fn new(model: &'a Model, rule: &'a RoundRule) -> Self {
        let key_count = rule.key.iter().try_fold(1, |count: Int, &var| match model[var].sum {
            Some(_) => None,
            None => count.checked_mul(model[var].range.width()).filter(|&it| it <= KEY_NUMBERS),
        });
        Self { rule, model, key_count, seen: HashMap::new(), last: None, points: Vec::new() }
    }

    fn key_number(&self, env: &Env) -> Int {
        if self.key_count.is_some() {
            return self.rule.key.iter().fold(0, |number, &var| {
                let range = self.model[var].range;
                number * range.width() + env[var] - range.low
            });
        }
        let mut hasher = blake3::Hasher::new();
        for value in env.values_of(&self.rule.key) {
            hasher.update(&value.to_le_bytes());
        }
        let mut bytes = [0; 16];
        hasher.finalize_xof().fill(&mut bytes);
        Int::from_le_bytes(bytes).rem_euclid(KEY_NUMBERS)
    }

    pub(super) fn has_seen(&self, key_number: Int) -> bool {
        let bits = self.seen.get(&((key_number >> 6) as u64));
        bits.is_some_and(|bits| bits >> (key_number & 63) & 1 == 1)
    }

    fn point(&self, env: &Env) -> Point {
        Point { x: env[self.rule.key[0]], y: env[self.rule.key[1]] }
    }

    /// Whether the round in `env` may come next.
    pub(super) fn admits(&self, env: &Env) -> bool {
        match self.rule.kind {
            RoundRuleKind::Distinct => !self.has_seen(self.key_number(env)),
            RoundRuleKind::Ordered(order) => (self.last.as_ref())
                .is_none_or(|last| order.compare(last, &env.values_of(&self.rule.key)).is_le()),
            RoundRuleKind::Convex => true,
            RoundRuleKind::Noncollinear => !has_collinear_pair(&self.points, self.point(env)),
        }
    }

    pub(super) fn record(&mut self, env: &Env) {
        match self.rule.kind {
            RoundRuleKind::Distinct => {
                let number = self.key_number(env);
                *self.seen.entry((number >> 6) as u64).or_default() |= 1 << (number & 63);
            }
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
