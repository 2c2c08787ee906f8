//! Conditions on a whole repeat: distinct or ordered rounds, and points in the plane.

use super::compiler::{CompileResult, Compiler, Scope, ScopeKind};
use crate::interval::Int;
use crate::spec::constraint::Constraint;
use crate::spec::error::OffsetError;
use crate::spec::expr::{Expr, Operator};
use crate::spec::format::Format;
use crate::spec::geometry::{MAX_COORDINATE, MAX_NONCOLLINEAR, Point, most_corners};
use crate::spec::model::{MAX_VALUES, Step};
use crate::spec::order::Trend;
use crate::spec::rounds::{RoundRule, RoundRuleKind};
use crate::spec::syntax::RULES;
use crate::spec::syntax::ast::{Formula, Snippet};
use crate::spec::var::VarId;

/// What a function says of the rounds; nothing if it is no rule on rounds.
pub(super) fn round_rule_kinds(function: &str) -> Vec<RoundRuleKind> {
    match (function, RULES.iter().find(|(word, _)| *word == function)) {
        ("convex", _) => vec![RoundRuleKind::Convex],
        ("noncollinear", _) => vec![RoundRuleKind::Noncollinear],
        (_, Some((_, rules))) => (rules.order.map(RoundRuleKind::Ordered).into_iter())
            .chain(rules.distinct.then_some(RoundRuleKind::Distinct))
            .collect(),
        (_, None) => Vec::new(),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn round_rule(
        &mut self,
        function: Snippet,
        kind: RoundRuleKind,
        names: &[Formula],
    ) -> CompileResult<()> {
        let Snippet { at, text } = function;
        let refuse = |what| {
            OffsetError::new(at, format!("`{text}` takes {what} of the `repeat` that it stands in"))
                .hint(format!("write `repeat n: x in 1..9, y in 1..9 where {text}(x, y)`"))
        };
        let mut key = Vec::new();
        for name in names {
            match self.binding_of(name)? {
                Some(binding)
                    if self.scope.kind == ScopeKind::Repeat
                        && binding.var.0 >= self.scope.start =>
                {
                    self.kept_tables
                        .borrow_mut()
                        .extend(binding.length.as_ref().map(|_| binding.var));
                    key.push(binding.var);
                }
                _ => return Err(refuse("values")),
            }
        }
        if matches!(kind, RoundRuleKind::Convex | RoundRuleKind::Noncollinear)
            && !matches!(key[..], [x, y] if x != y && self.is_coordinate(x) && self.is_coordinate(y))
        {
            return Err(refuse("two numbers with fixed ranges within 2^61,"));
        }
        if kind != RoundRuleKind::Distinct {
            self.recheck = Some(Constraint { at, rule: "this condition holds" });
        }
        self.scope.round_rules.push(RoundRule { kind, key });
        Ok(())
    }

    fn is_coordinate(&self, var: VarId) -> bool {
        let variable = &self.variables[var.0];
        let is_fixed = |end: &Expr| end.variables().iter().all(|var| var.0 < self.scope.start);
        let mut own = self.scalars.iter().filter(|scalar| scalar.var == var);
        own.any(|scalar| is_fixed(&scalar.limits.low) && is_fixed(&scalar.limits.high))
            && matches!(variable.format, Format::Integer | Format::Decimal(_))
            && variable.range.magnitude() <= MAX_COORDINATE
    }

    /// Keeps the number of `rounds` of the repeat at offset `at` to what its rules allow.
    pub(super) fn require_rounds_fit(
        &mut self,
        at: usize,
        rounds: &Expr,
        scope: &Scope,
    ) -> CompileResult<()> {
        let orders = scope.round_rules.iter().filter_map(|rule| match rule.kind {
            RoundRuleKind::Ordered(order) => Some((rule.key[0], order)),
            _ => None,
        });
        // Sorting the rounds afterwards gives one order, but not several.
        if orders.clone().count() > 1 {
            orders.for_each(|(var, order)| self.set_trend(var, Trend::Known(order)));
        }
        for RoundRule { kind, key } in &scope.round_rules {
            match kind {
                RoundRuleKind::Distinct => {
                    let rule = "there are enough distinct values for these repeats";
                    if let Some(combinations) = self.combinations(key, scope) {
                        self.require_at_most(rounds, &combinations, Constraint { at, rule });
                    }
                }
                RoundRuleKind::Convex => {
                    let rule = "this polygon has three corners";
                    self.require_at_most(&3.into(), rounds, Constraint { at, rule });
                    let [x, y] = [key[0], key[1]].map(|var| self.range_of(var).width() - 1);
                    let wanted = self
                        .bound(rounds)
                        .map_or(0, |range| range.high.clamp(0, MAX_VALUES as Int));
                    let most = most_corners(Point { x, y }, wanted as usize) as Int;
                    let rule = "this polygon fits in its ranges";
                    self.require_at_most(rounds, &most.into(), Constraint { at, rule });
                }
                RoundRuleKind::Noncollinear
                    if self.bound(rounds).is_none_or(|range| range.high > MAX_NONCOLLINEAR) =>
                {
                    let cause = format!("`noncollinear` checks at most {MAX_NONCOLLINEAR} points");
                    return Err(OffsetError::new(at, cause).hint(
                        "lower the count, or use `convex`, whose points are never in a line",
                    ));
                }
                RoundRuleKind::Noncollinear | RoundRuleKind::Ordered(_) => {}
            }
        }
        Ok(())
    }

    /// No more rounds than this can differ in `key`, if that holds only single values.
    fn combinations(&self, key: &[VarId], scope: &Scope) -> Option<Expr> {
        if key.iter().any(|&var| self.variables[var.0].sum.is_some() || scope.counter == Some(var))
        {
            return None;
        }
        let widths = scope.steps.iter().filter_map(|step| match step {
            Step::Scalar(scalar) if key.contains(&scalar.var) => {
                let width = scalar.limits.high.combine(Operator::Subtract, &scalar.limits.low);
                let known_before = width.variables().iter().all(|var| var.0 < scope.start);
                Some(if known_before {
                    width.combine(Operator::Add, 1)
                } else {
                    self.range_of(scalar.var).width().into()
                })
            }
            _ => None,
        });
        Some(widths.fold(1.into(), |product, width| {
            (product.combine(Operator::Multiply, width)).combine(Operator::Min, MAX_VALUES as Int)
        }))
    }
}
