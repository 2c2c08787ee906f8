//! What follows `where`: plain conditions, and bounds on sums.

use super::compiler::{CompileResult, Compiler, Scope, ScopeKind, SharedBound};
use super::rounds::round_rule_kinds;
use crate::interval::Int;
use crate::spec::bag_use::BagAction;
use crate::spec::check::{Check, FreeIndex};
use crate::spec::condition::{Condition, Relation};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, excerpt, quoted};
use crate::spec::expr::{Expr, Operator};
use crate::spec::model::{RangeExpr, Role, Step, SumLimit};
use crate::spec::order::Trend;
use crate::spec::syntax::ast::{Formula, Term};
use crate::spec::var::VarId;

impl<'a> Compiler<'a> {
    pub(super) fn conditions(&mut self, formula: &Formula<'a>) -> CompileResult<()> {
        match &formula.term {
            Term::And(parts) => parts.iter().try_for_each(|part| self.conditions(part)),
            Term::Call(function, names)
                if let kinds = round_rule_kinds(function.text)
                    && !kinds.is_empty() =>
            {
                kinds.into_iter().try_for_each(|kind| self.round_rule(*function, kind, names))
            }
            Term::Call(function, arguments)
                if let Some(&(_, action)) =
                    BagAction::NAMED.iter().find(|(name, _)| *name == function.text) =>
            {
                self.use_bag(action, function.at, arguments)
            }
            // On the line of the edges, it waits until all of them are read.
            Term::Call(function, _) if function.text == "reaches" && self.scope.is_graph => Ok(()),
            Term::Call(function, ends) if function.text == "reaches" => self.route(formula, ends),
            Term::Chain(operands, relations)
                if let ([sum, limit], [Relation::AtMost]) = (&operands[..], &relations[..])
                    && let Term::Call(function, arguments) = &sum.term
                    && let ("sum", [term]) = (function.text, &arguments[..])
                    && self.number(sum).is_err() =>
            {
                self.sum_condition(sum, term, limit)
            }
            _ => self.check(formula),
        }
    }

    fn check(&mut self, formula: &Formula) -> CompileResult<()> {
        let (condition, indices) = self.indexed_condition(formula)?;
        let condition = self.except_in_first_round(condition);
        let constraint = Constraint { at: formula.source.at, rule: "this condition holds" };
        if indices.is_empty() {
            self.add_guard(condition.clone(), constraint);
        }
        if let Condition::All(links) = &condition
            && let [Condition::Compare(link)] = &links[..]
            && link.right.constant().is_some()
            && matches!(link.relation, Relation::AtMost | Relation::Less)
        {
            self.share_bound(&link.left);
        }
        self.push_check(condition, indices, formula.source.text, constraint);
        Ok(())
    }

    pub(super) fn push_check(
        &mut self,
        condition: Condition,
        indices: Vec<FreeIndex>,
        text: &str,
        constraint: Constraint,
    ) {
        let mut shown = condition.variables();
        shown.retain(|var| self.variables[var.0].sum.is_none());
        let check = Check { condition, indices, text: quoted(text), shown, constraint };
        self.add_cell_rule(&check);
        self.add_tally_rule(&check);
        self.scope.steps.push(Step::Check(check));
    }

    /// Rules that push both ways leave the trend unknown.
    pub(super) fn set_trend(&mut self, var: VarId, trend: Trend) {
        let own = &mut self.variables[var.0].trend;
        *own = Some(if own.is_some_and(|own| own != trend) { Trend::Unknown } else { trend });
    }

    /// A condition that looks at the round before says nothing of the first.
    fn except_in_first_round(&mut self, condition: Condition) -> Condition {
        let previous = condition.terms().into_iter().filter_map(|term| match term {
            Expr::Previous(var) => Some(*var),
            _ => None,
        });
        let previous: Vec<_> = previous.collect();
        let Some(&first) = previous.first() else { return condition };
        let trend = condition.trend(|term| matches!(term, Expr::Previous(_)));
        for var in previous.iter().chain(&condition.variables()) {
            if var.0 >= self.scope.start && self.variables[var.0].sum.is_none() {
                self.set_trend(*var, trend);
            }
        }
        self.scope.remembered.extend(previous);
        Condition::Any(vec![Condition::FirstRound(first), condition])
    }

    /// Records that the variables of a product or a sum share a bound, so that the first does not
    /// always take all of it: under `n*m <= 1e6`, a square is worth testing too.
    fn share_bound(&mut self, bounded: &Expr) {
        let role = match bounded {
            Expr::Apply(Operator::Multiply, _) => Role::Factor,
            Expr::Apply(Operator::Add, _) => Role::Term,
            _ => return,
        };
        let variables = bounded.variables();
        for (index, &var) in variables.iter().enumerate() {
            let later = variables[index + 1..].to_vec();
            self.shared_bounds.push(SharedBound { var, role, later });
        }
    }

    /// A bound on a sum belongs to the repeat just before it if it needs that block's names, and
    /// otherwise to the one around it.
    fn sum_condition(
        &mut self,
        sum: &Formula,
        term: &Formula,
        limit: &Formula,
    ) -> CompileResult<()> {
        let is_check = |step: &Step| matches!(step, Step::Check(_));
        if self.number(term).is_err()
            && let Some(last) = self.scope.steps.iter().rposition(|step| !is_check(step))
            && let Step::Repeat(repeat) = &self.scope.steps[last]
        {
            let (rounds, own_names) = (repeat.count.expr(), self.scope.names.len());
            self.scope.names.extend(self.last_repeat.names.clone());
            let sum_limit = self.sum_limit(sum, term, limit, self.last_repeat.start)?;
            self.scope.names.truncate(own_names);
            self.require_sum_fits(&rounds, &sum_limit);
            if let Step::Repeat(repeat) = &mut self.scope.steps[last] {
                repeat.body.push(add_to_sum(&sum_limit));
                repeat.sum_limits.push(sum_limit);
            }
            return Ok(());
        }
        let Some(start) = self.innermost_repeat().map(|scope| scope.start) else {
            return self.number(sum).map(drop);
        };
        let mut sum_limit = self.sum_limit(sum, term, limit, start)?;
        self.scope.steps.push(add_to_sum(&sum_limit));
        if self.scope.kind != ScopeKind::Repeat {
            sum_limit.least_term = 0;
        }
        if let Some(scope) = self.innermost_repeat() {
            scope.sum_limits.push(sum_limit);
        }
        Ok(())
    }

    fn innermost_repeat(&mut self) -> Option<&mut Scope<'a>> {
        let mut scopes = self.outer.iter_mut().chain([&mut self.scope]);
        scopes.rfind(|scope| scope.kind == ScopeKind::Repeat)
    }

    /// The variables of the repeat have numbers from `start` on.
    fn sum_limit(
        &mut self,
        sum: &Formula,
        term: &Formula,
        limit: &Formula,
        start: usize,
    ) -> CompileResult<SumLimit> {
        let at = sum.source.at;
        let (term, high) = (self.integer(term)?, self.integer(limit)?);
        if high.variables().iter().any(|var| var.0 >= start) {
            return Err(OffsetError::new(
                limit.source.at,
                "this bound changes from repeat to repeat",
            )
            .hint("bound a sum by a constant, or by values read before the `repeat`"));
        }
        let subject = excerpt(sum.source.text);
        let total = self.hidden_variable(&subject);
        let allowance = self.hidden_variable("the allowance");
        self.share_bound(&term);
        let rule = SumLimit::RULE;
        self.keep_below_cap(&term, allowance, start, Constraint { at, rule });
        let shown = (high.constant()).map_or(excerpt(limit.source.text), |high| high.to_string());
        Ok(SumLimit {
            total,
            allowance,
            least_term: self.bound(&term).map_or(0, |range| range.low.max(0)),
            term,
            limit: RangeExpr {
                id: self.label(at, subject, None, Some(shown)),
                low: Int::MIN.into(),
                high,
                at,
            },
        })
    }

    pub(super) fn require_sum_fits(&mut self, rounds: &Expr, sum_limit: &SumLimit) {
        let least = rounds.combine(Operator::Multiply, sum_limit.least_term);
        self.require_at_most(&least, &sum_limit.limit.high, sum_limit.constraint());
        for var in rounds.variables() {
            let (role, later) = (Role::Rounds, sum_limit.term.variables());
            self.shared_bounds.push(SharedBound { var, role, later });
        }
    }
}

fn add_to_sum(sum_limit: &SumLimit) -> Step {
    Step::AddToSum { total: sum_limit.total, term: sum_limit.term.clone() }
}
