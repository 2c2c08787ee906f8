//! Chooses single values.

use super::attempt::{Attempt, AttemptResult, require};
use super::edges::GraphShape;
use super::family::FamilyKind;
use super::pattern::{Position, ValueShape};
use super::plan::CountMode;
use crate::interval::{Int, Interval};
use crate::spec::bag_use::BagField;
use crate::spec::bounds::Side;
use crate::spec::constraint::Constraint;
use crate::spec::format::Format;
use crate::spec::guard_solver::GuardSolver;
use crate::spec::model::{RangeExpr, Role, Scalar, SizeMetric};
use crate::spec::order::{SortOrder, Trend};
use crate::spec::var::VarId;

impl Attempt<'_> {
    #[inline]
    pub(super) fn range(&self, limits: &RangeExpr) -> AttemptResult<Interval> {
        let (at, rule) = (limits.at, "this range holds a value");
        let range = Interval::new(self.eval(&limits.low, at)?, self.eval(&limits.high, at)?);
        require(!range.is_empty(), Constraint { at, rule }).map(|()| range)
    }

    /// The end of `range` that the plan wants `limits` to reach.
    pub(super) fn target_end(&self, limits: &RangeExpr, range: Interval) -> Option<Int> {
        let target_bound = self.plan.target_bound?;
        if target_bound.range != limits.id || self.retries > 0 {
            return None;
        }
        Some(match target_bound.side {
            Side::Lower => range.low,
            Side::Upper => range.high,
        })
    }

    /// The part of `range` that the plan's largest value leaves, with room for `count` values. It
    /// grows again while a round cannot be filled.
    pub(super) fn capped(&self, var: VarId, range: Interval, count: usize) -> Interval {
        let format = &self.model[var].format;
        let (Some(most), Format::Integer | Format::Decimal(_)) = (self.plan.max_value, format)
        else {
            return range;
        };
        let reach =
            most.saturating_mul(format.unit()).saturating_mul(1 << (self.retries / 32).min(64));
        let capped = Interval::new(range.clamp(-reach), range.clamp(reach));
        if capped.width() >= count as Int { capped } else { range.near_simplest(count as Int - 1) }
    }

    pub(super) fn pick(
        &mut self,
        &Scalar { var, ref limits }: &Scalar,
        wanted: Option<usize>,
    ) -> AttemptResult<Int> {
        let variable = &self.model[var];
        let whole = self.range(limits)?;
        if let Some(value) = self.forced_value(var) {
            let (at, rule) = (limits.at, "this range holds the value that a rule asks for");
            return require(whole.contains(value), Constraint { at, rule }).map(|()| value);
        }
        let is_sized =
            self.model.size_metric == SizeMetric::Distance && variable.is_single_integer();
        let near = |reach| {
            if is_sized { whole.up_to_size(reach) } else { whole }
        };
        let range = self.capped(var, near(self.plan.target_size), 1);
        let target_end = self.target_end(limits, whole);
        let order = self.drawing_order(var);
        let mut value = match (target_end, variable.role) {
            (Some(end), Role::Value) => self.capped(var, near(self.plan.cap), 1).clamp(end),
            (Some(end), _) => near(self.plan.cap).clamp(end),
            (None, Role::Value) if let Some(order) = order => {
                whole.clamp(self.value_in_order(var, order))
            }
            (None, Role::Value) => self.preferred_value(var, range, limits),
            (None, _) if let (Some(wanted), 0) = (wanted, self.retries) => {
                whole.clamp(self.plan.cap.min(wanted as Int))
            }
            (None, _) => self.preferred_count(var, whole),
        };
        if !variable.guards.is_empty() {
            let (model, allowed) = (self.model, near(self.plan.cap));
            let mut solver =
                GuardSolver::for_variable(model, &mut self.env, var, allowed, &mut self.effort);
            let preferred = value;
            value = solver.nearest(preferred)?;
            let is_drawn =
                !matches!(self.patterns[var.0].shape, ValueShape::Lowest | ValueShape::Highest);
            if value != preferred
                && is_drawn
                && order.is_none()
                && target_end.is_none()
                && variable.role == Role::Value
            {
                value = solver.beyond(preferred, value, range, &mut self.rng);
            }
        }
        if is_sized {
            self.record_size(whole.size_of(value), limits.at)?;
        }
        Ok(value)
    }

    /// The order in which to draw a variable's values, if its rules ask for one.
    #[inline]
    pub(super) fn drawing_order(&self, var: VarId) -> Option<SortOrder> {
        match self.model[var].trend? {
            Trend::Known(order) => Some(order),
            Trend::Unknown => {
                self.plan.prefer_simple.then(|| self.patterns[VarId::SIZE_CAP.0].any_order())
            }
        }
    }

    /// Each round draws from its own slice of the range, which is narrow if the family's values are.
    fn value_in_order(&mut self, var: VarId, order: SortOrder) -> Int {
        let (pattern, rounds) = (self.patterns[VarId::SIZE_CAP.0], self.position.of);
        let mut all = self.capped(var, self.model[var].range, 4 * rounds);
        if matches!(pattern.shape, ValueShape::Narrow | ValueShape::Modest | ValueShape::Lowest)
            && !self.plan.prefer_simple
        {
            all = all.near_simplest(4 * rounds as Int * self.model[var].format.unit());
        }
        pattern.in_order(order).value(all, self.position, &mut self.rng)
    }

    /// The value that a polygon or a bag decides.
    #[inline]
    fn forced_value(&mut self, var: VarId) -> Option<Int> {
        let Some(BagField { bag, field, chooses }) = self.model[var].taken_from else {
            return self.presets.iter().find(|preset| preset.var == var).map(|preset| preset.value);
        };
        if chooses {
            let as_stack = self.retries == 0
                && matches!(
                    self.patterns[var.0].shape,
                    ValueShape::Descending | ValueShape::Highest
                );
            let place = |length: usize| if as_stack { length - 1 } else { self.rng.below(length) };
            self.item = self.env.bags.choose(bag, place).unwrap_or_default();
        }
        self.item.get(field).copied()
    }

    #[inline]
    fn preferred_value(&mut self, var: VarId, range: Interval, limits: &RangeExpr) -> Int {
        let pattern = &self.patterns[var.0];
        // A small input should stay as its styles have it, even if a rule turns a few draws down.
        if self.variety.is_on() && self.retries <= self.rng.below(4) {
            return self.styled_value(var, range, limits.high.constant().is_none(), self.position);
        }
        if (self.plan.prefer_simple || self.retries > 2) && self.rng.one_in(3) {
            let reach = self.plan.target_size.saturating_mul(self.model[var].format.unit());
            self.rng.int_in(range.near_simplest(reach))
        } else if self.retries > 0 {
            self.rng.int_in(range)
        } else if let (FamilyKind::Attack(attack), Position { index, of: of @ 2.. }) =
            (self.plan.family.kind, self.position)
        {
            let values = &mut self.attack_values[var.0];
            if values.len() != of {
                *values = attack.values(range, of, false);
            }
            range.clamp(values[index])
        } else {
            pattern.value(range, self.position, &mut self.rng)
        }
    }

    fn preferred_count(&mut self, var: VarId, whole: Interval) -> Int {
        let (role, count_mode) = (self.model[var].role, self.plan.count_mode);
        let is_long = matches!(count_mode, CountMode::Lopsided { long, .. } if long == var);
        let target_size = if is_long {
            self.plan.target_size
        } else {
            count_mode.usual_size(self.plan.target_size)
        };
        // Zero is a count worth having, but in a tiny input it would be half of all counts.
        let low = whole.clamp(Int::from(target_size > 0 && !self.rng.one_in(4)));
        let range = Interval::new(low.min(whole.clamp(target_size)), whole.clamp(target_size));
        let is_dense = self.plan.family.kind == FamilyKind::Edges(GraphShape::Dense);
        if self.retries > 0 {
            return self.rng.log_uniform(range);
        }
        let is_lattice = self.plan.family.kind == FamilyKind::Edges(GraphShape::Lattice);
        match (role, count_mode) {
            _ if is_long => range.high,
            (Role::Vertices, _) if is_lattice => range.clamp(target_size / 3),
            (Role::Vertices, _) if is_dense => range.clamp((2 * target_size).isqrt() + 1),
            (Role::Rounds, CountMode::OneLargeTest) => range.clamp(1),
            (Role::Rounds | Role::Factor, CountMode::OneLargeTest | CountMode::Balanced) => {
                range.clamp(self.model.largest_size.isqrt())
            }
            (Role::Term, CountMode::OneLargeTest | CountMode::Balanced) => {
                range.clamp(self.model.largest_size / 2)
            }
            (Role::Rounds, CountMode::Own | CountMode::Lopsided { .. }) => {
                self.rng.log_uniform(range)
            }
            (_, CountMode::Own | CountMode::Lopsided { .. }) => match self.rng.below(8) {
                0 => self.rng.log_uniform(range),
                1..4 => self.rng.int_in(range),
                _ => range.high,
            },
            (Role::Rounds | Role::Factor, CountMode::Random) => self.rng.log_uniform(range),
            (_, CountMode::Random) if self.rng.one_in(2) => self.rng.int_in(range),
            _ => range.high,
        }
    }
}
