//! Finds the value nearest to a preferred one that meets a variable's guards.

use super::expr::{Comparison, Condition, Env, Expr, Operator, Relation, VarId};
use super::model::{Constraint, Guard, Model};
use crate::interval::{Int, Interval};

/// Fixing one guard may break another, so this many rounds are tried.
const MAX_FIXES: usize = 5;
/// Failing that, the values this close to the last one are tried in turn. A value outside any
/// block is chosen only once, and so is worth a longer search.
const SCAN_DISTANCE: Int = 12;
const LONG_SCAN_DISTANCE: Int = 1_000;

pub(super) struct GuardSolver<'a> {
    pub model: &'a Model,
    pub env: &'a mut Env,
    pub var: VarId,
    pub range: Interval,
    /// Grows by one for each comparison tried.
    pub effort: &'a mut usize,
}

impl<'a> GuardSolver<'a> {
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
        let range = self.range;
        let scan = if self.model[self.var].is_nested { SCAN_DISTANCE } else { LONG_SCAN_DISTANCE };
        let nearby = (1..=scan.min(range.width())).flat_map(|step| [value - step, value + step]);
        (nearby.filter(|&value| range.contains(value)))
            .find(|&value| self.first_broken(value).is_none())
            .ok_or(broken.constraint)
    }

    fn first_broken(&mut self, value: Int) -> Option<&'a Guard> {
        self.env[self.var] = value;
        self.model[self.var].guards.iter().find(|guard| {
            *self.effort += 1;
            !guard.condition.holds(self.env)
        })
    }

    fn fix(&mut self, condition: &Condition, value: Int) -> Option<Int> {
        match condition {
            Condition::Compare(comparison) => self.fix_comparison(comparison, value),
            Condition::All(parts) => {
                self.env[self.var] = value;
                let broken = parts.iter().find(|part| !part.holds(self.env))?;
                self.fix(broken, value)
            }
            Condition::Any(parts) => (parts.iter())
                .filter_map(|part| self.fix(part, value))
                .min_by_key(|fixed| fixed.abs_diff(value)),
        }
    }

    fn gap(&mut self, comparison: &Comparison, value: Int) -> Option<Int> {
        *self.effort += 1;
        self.env[self.var] = value;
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
