//! Finds the keys that `distinct` still allows, where drawing at random would mostly hit taken ones.

use num_integer::Integer;

use super::attempt::Preset;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::spec::history::History;
use crate::spec::model::{Model, Repeat, Step};
use crate::spec::rounds::RoundRuleKind;

/// Goes through all keys once, in a scattered order, so that a whole repeat takes linear time.
pub(super) struct FreeKeys {
    /// Which of the histories it serves.
    history: usize,
    count: Int,
    stride: Int,
    next: Int,
    left: Int,
}

impl FreeKeys {
    /// `None` unless the repeat's `rounds` take up a large share of some rule's keys.
    pub(super) fn new(
        repeat: &Repeat,
        rounds: usize,
        histories: &[History],
        rng: &mut Rng,
    ) -> Option<Self> {
        let has_fixed_range = |var| {
            repeat.body.iter().any(|step| {
                matches!(step, Step::Scalar(it) if it.var == var
                    && it.limits.low.constant().and(it.limits.high.constant()).is_some())
            })
        };
        let history = histories.iter().position(|history| {
            history.rule.kind == RoundRuleKind::Distinct
                && history.key_count.is_some_and(|count| count <= 2 * rounds as Int)
                && history.rule.key.iter().all(|&var| has_fixed_range(var))
        })?;
        let count = histories[history].key_count.filter(|_| repeat.graph.is_none())?;
        let next = rng.int_in(Interval::new(0, count - 1));
        let stride = (count * 5 / 8 + next % 8..).find(|stride| stride.gcd(&count) == 1)?;
        Some(Self { history, count, stride, next, left: count })
    }

    /// The values of the next key that is not taken.
    pub(super) fn next(&mut self, model: &Model, histories: &[History]) -> Option<Vec<Preset>> {
        let history = &histories[self.history];
        let mut number = loop {
            self.left = Some(self.left - 1).filter(|&left| left >= 0)?;
            self.next = (self.next + self.stride) % self.count;
            if !history.has_seen(self.next) {
                break self.next;
            }
        };
        let presets = history.rule.key.iter().rev().map(|&var| {
            let range = model[var].range;
            let value = range.low + number % range.width();
            number /= range.width();
            Preset { var, value }
        });
        Some(presets.collect())
    }
}
