//! Finds the value nearest to a preferred one that meets a variable's guards.

use super::condition::{Comparison, Condition, Relation};
use super::constraint::Constraint;
use super::env::Env;
use super::expr::{Expr, Operator};
use super::model::{Guard, Model};
use super::var::VarId;
use crate::interval::{Int, Interval};
use crate::rng::Rng;

/// Fixing one guard may break another, so this many rounds are tried.
const MAX_FIXES: usize = 5;
/// Failing that, the values this close to the last one are tried in turn. A value outside any
/// block is chosen only once, and so is worth a longer search.
const SCAN_DISTANCE: Int = 12;
const LONG_SCAN_DISTANCE: Int = 1_000;
/// Wider than any gap between two primes of 64 bits.
const PRIME_GAP: Int = 1_600;

/// What a solver may change.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    Variable(VarId),
    /// A table, and a place among its cells.
    Cell(VarId, usize),
    /// How often a table holds a value.
    Tally(VarId, Int),
}

pub(super) struct GuardSolver<'a> {
    pub env: &'a mut Env,
    pub unknown: Unknown,
    pub guards: &'a [Guard],
    pub range: Interval,
    /// How far to try one value after another, when no guard can be fixed directly.
    pub scan: Int,
    /// Grows by one for each comparison tried.
    pub effort: &'a mut usize,
}

impl<'a> GuardSolver<'a> {
    pub(super) fn for_variable(
        model: &'a Model,
        env: &'a mut Env,
        var: VarId,
        range: Interval,
        effort: &'a mut usize,
    ) -> Self {
        let scan = if model[var].is_nested { SCAN_DISTANCE } else { LONG_SCAN_DISTANCE };
        Self {
            env,
            unknown: Unknown::Variable(var),
            guards: &model[var].guards,
            range,
            scan,
            effort,
        }
    }

    /// Stores the value found in the environment. On failure, gives the constraint that was not
    /// met.
    pub(super) fn nearest(&mut self, preferred: Int) -> Result<Int, Constraint> {
        let mut value = preferred;
        let Some(mut broken) = self.first_broken(value) else {
            return Ok(value);
        };
        for _ in 0..MAX_FIXES {
            let Some(fixed) = self.fix(&broken.condition, value) else {
                break;
            };
            value = fixed;
            match self.first_broken(value) {
                Some(guard) => broken = guard,
                None => return Ok(value),
            }
        }
        (nearby(value, self.scan, self.range))
            .find(|&value| self.first_broken(value).is_none())
            .ok_or(broken.constraint)
    }

    /// Taking the `nearest` allowed value piles values up on the boundary of a condition: half of
    /// all pairs under `l <= r` would have `l == r`. This draws again from the allowed side of
    /// `range`.
    pub(super) fn beyond(
        &mut self,
        preferred: Int,
        nearest: Int,
        range: Interval,
        rng: &mut Rng,
    ) -> Int {
        let far_end = if nearest > preferred { range.high } else { range.low };
        let beyond = Interval::new(nearest.min(far_end), nearest.max(far_end));
        self.nearest(rng.int_in(beyond)).unwrap_or(nearest)
    }

    #[inline]
    fn set(&mut self, value: Int) {
        match self.unknown {
            Unknown::Variable(var) => self.env[var] = value,
            Unknown::Tally(table, counted) => self.env.assume_tally(table, counted, value),
            Unknown::Cell(table, cell) => self.env.cells_mut(table)[cell] = value,
        }
    }

    fn first_broken(&mut self, value: Int) -> Option<&'a Guard> {
        self.set(value);
        self.guards.iter().find(|guard| {
            *self.effort += 1;
            !guard.condition.holds(self.env)
        })
    }

    fn fix(&mut self, condition: &Condition, value: Int) -> Option<Int> {
        match condition {
            Condition::Compare(comparison) => self.fix_comparison(comparison, value),
            Condition::All(parts) => {
                self.set(value);
                let broken = parts.iter().find(|part| !part.holds(self.env))?;
                self.fix(broken, value)
            }
            Condition::Any(parts) => (parts.iter())
                .filter_map(|part| self.fix(part, value))
                .min_by_key(|fixed| fixed.abs_diff(value)),
            Condition::Prime(_) => nearby(value, PRIME_GAP, self.range).find(|&value| {
                self.set(value);
                condition.holds(self.env)
            }),
            Condition::Reaches(_) | Condition::CrossesGrid(_) | Condition::FirstRound(_) => None,
        }
    }

    fn gap(&mut self, comparison: &Comparison, value: Int) -> Option<Int> {
        *self.effort += 1;
        self.set(value);
        comparison.gap(self.env)
    }

    fn admits(&mut self, comparison: &Comparison, value: Int) -> bool {
        self.range.contains(value)
            && (self.gap(comparison, value))
                .is_some_and(|gap| comparison.relation.admits(gap.cmp(&0)))
    }

    fn fix_comparison(&mut self, comparison: &Comparison, value: Int) -> Option<Int> {
        let width = self.range.width();
        let gap = self.gap(comparison, value)?;
        let step = gap.clamp(-width, width);
        let modulus = match &comparison.left {
            Expr::Apply(Operator::Remainder, operands) => operands[1].eval(self.env)?,
            _ => 0,
        };
        // Most conditions have slope 1 or -1, and then the gap says how far to go.
        for guess in [-step, step, modulus.clamp(0, width) - step].map(|step| value + step) {
            for guess in [guess, guess - 1, guess + 1] {
                let closer = guess + (value - guess).signum();
                if self.admits(comparison, guess) && !self.admits(comparison, closer) {
                    return Some(guess);
                }
            }
        }
        if comparison.relation == Relation::Unequal {
            return None;
        }
        [self.range.low, self.range.high].into_iter().find_map(|end| {
            let crossing = self.crossing(comparison, gap.signum(), value, end)?;
            let beyond = crossing + (end - value).signum();
            ([crossing, beyond].into_iter()).find(|&value| self.admits(comparison, value))
        })
    }

    /// Bisects for the first value from `near` to `far` at which the gap loses its `sign`.
    fn crossing(
        &mut self,
        comparison: &Comparison,
        sign: Int,
        mut near: Int,
        mut far: Int,
    ) -> Option<Int> {
        let mut crossed = |value| self.gap(comparison, value).map(Int::signum) != Some(sign);
        if !crossed(far) {
            return None;
        }
        while near.abs_diff(far) > 1 {
            let middle = near.midpoint(far);
            if crossed(middle) {
                far = middle;
            } else {
                near = middle;
            }
        }
        Some(far)
    }
}

/// The other values of `range` within `distance` of `value`, nearest first.
fn nearby(value: Int, distance: Int, range: Interval) -> impl Iterator<Item = Int> {
    let values =
        (1..=distance.min(range.width())).flat_map(move |step| [value - step, value + step]);
    values.filter(move |&value| range.contains(value))
}
