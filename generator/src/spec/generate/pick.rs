//! Chooses single values.

use super::attempt::{Attempt, Outcome, require};
use super::edges::Layout;
use super::family::Theme;
use super::pattern::Shape;
use super::plan::Fill;
use crate::interval::{Int, Interval};
use crate::spec::expr::VarId;
use crate::spec::model::{Demand, Gauge, Role, Scalar, Span};
use crate::spec::reach::Side;
use crate::spec::solve::Solver;

impl Attempt<'_> {
    #[inline]
    pub(super) fn range(&self, span: &Span) -> Outcome<Interval> {
        let (at, rule) = (span.at, "this range holds a value");
        let range = Interval::new(self.eval(&span.low, at)?, self.eval(&span.high, at)?);
        require(!range.is_empty(), Demand { at, rule }).map(|()| range)
    }

    /// The end of `range` that the plan wants `span` to reach.
    pub(super) fn pinned(&self, span: &Span, range: Interval) -> Option<Int> {
        let pin = self.plan.pin?;
        if pin.span != span.id || self.strain > 0 {
            return None;
        }
        Some(match pin.side {
            Side::Lower => range.low,
            Side::Upper => range.high,
        })
    }

    pub(super) fn pick(&mut self, &Scalar { var, ref span }: &Scalar) -> Outcome<Int> {
        let variable = &self.model[var];
        let whole = self.range(span)?;
        let is_sized = self.model.gauge == Gauge::Distance && variable.is_single_integer();
        let near = |reach| {
            if is_sized { whole.up_to_size(reach) } else { whole }
        };
        let pinned = self.pinned(span, whole);
        let mut value = match (pinned, variable.role) {
            (Some(end), _) => near(self.plan.cap).clamp(end),
            (None, Role::Value) => self.wished_value(var, near(self.plan.aim)),
            (None, role) => self.wished_count(role, whole),
        };
        if !variable.guards.is_empty() {
            let mut solver = Solver {
                model: self.model,
                env: &mut self.env,
                var,
                range: near(self.plan.cap),
                effort: &mut self.effort,
            };
            let wish = value;
            value = solver.nearest(wish)?;
            let is_drawn = !matches!(self.patterns[var.0].shape, Shape::Lowest | Shape::Highest);
            // Moving alone piles values up on the edge of a condition: half of all pairs under
            // `l <= r` would have `l == r`. So a moved value is drawn again from beyond that edge.
            if value != wish && is_drawn && pinned.is_none() && variable.role == Role::Value {
                let range = near(self.plan.aim);
                let far_end = if value > wish { range.high } else { range.low };
                let beyond = Interval::new(value.min(far_end), value.max(far_end));
                value = solver.nearest(self.rng.int_in(beyond)).unwrap_or(value);
            }
        }
        if is_sized {
            self.grow(whole.size_of(value), span.at)?;
        }
        Ok(value)
    }

    #[inline]
    fn wished_value(&mut self, var: VarId, range: Interval) -> Int {
        let pattern = &self.patterns[var.0];
        if (self.plan.tame || self.strain > 2) && self.rng.one_in(3) {
            let reach = self.plan.aim.saturating_mul(self.model[var].format.unit());
            self.rng.int_in(range.near_simplest(reach))
        } else if self.strain > 0 {
            self.rng.int_in(range)
        } else {
            pattern.value(range, self.position, &mut self.rng)
        }
    }

    fn wished_count(&mut self, role: Role, whole: Interval) -> Int {
        let aim = self.plan.aim;
        // Zero is a count worth having, but in a tiny input it would be half of all counts.
        let low = whole.clamp(Int::from(aim > 0 && !self.rng.one_in(4)));
        let range = Interval::new(low.min(whole.clamp(aim)), whole.clamp(aim));
        let is_dense = self.plan.recipe.theme == Theme::Edges(Layout::Dense);
        if self.strain > 0 {
            return self.rng.log_uniform(range);
        }
        match (role, self.plan.fill) {
            (Role::Vertices, _) if is_dense => range.clamp((2 * aim).isqrt() + 1),
            (Role::Rounds, Fill::Deep) => range.clamp(1),
            (Role::Rounds | Role::Factor, Fill::Deep | Fill::Even) => {
                range.clamp(self.model.largest_size.isqrt())
            }
            (Role::Term, Fill::Deep | Fill::Even) => range.clamp(self.model.largest_size / 2),
            (Role::Rounds | Role::Factor, Fill::Loose) => self.rng.log_uniform(range),
            (_, Fill::Loose) if self.rng.one_in(2) => self.rng.int_in(range),
            _ => range.high,
        }
    }
}
