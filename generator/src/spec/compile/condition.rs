//! What follows `where`: plain conditions, distinct rounds and bounds on sums.

use super::compiler::{Compiled, Compiler, Rivalry, Scope, ScopeKind};
use crate::interval::Int;
use crate::spec::error::{Fault, excerpt, quoted};
use crate::spec::expr::{Condition, Expr, Operator, Relation, VarId};
use crate::spec::model::{Budget, Check, Demand, Role, Span, Step};
use crate::spec::syntax::ast::{Formula, Term};

impl<'a> Compiler<'a> {
    pub(super) fn conditions(&mut self, formula: &Formula<'a>) -> Compiled<()> {
        match &formula.term {
            Term::And(parts) => parts.iter().try_for_each(|part| self.conditions(part)),
            Term::Call(function, names) if function.text == "distinct" => self.key(formula, names),
            Term::Chain(operands, relations)
                if let ([sum, limit], [Relation::AtMost]) = (&operands[..], &relations[..])
                    && let Term::Call(function, arguments) = &sum.term
                    && let ("sum", [cost]) = (function.text, &arguments[..])
                    && self.number(sum).is_err() =>
            {
                self.total(sum, cost, limit)
            }
            _ => self.check(formula),
        }
    }

    fn check(&mut self, formula: &Formula) -> Compiled<()> {
        let condition = self.condition(formula)?;
        let demand = Demand { at: formula.source.at, rule: "this condition holds" };
        self.demand(condition.clone(), demand);
        if let Condition::All(links) = &condition
            && let [Condition::Compare(link)] = &links[..]
            && link.right.constant().is_some()
            && matches!(link.relation, Relation::AtMost | Relation::Less)
        {
            self.share_bound(&link.left);
        }
        let mut shown = condition.variables();
        shown.retain(|var| self.variables[var.0].sum.is_none());
        self.scope.steps.push(Step::Check(Check {
            condition,
            text: quoted(formula.source.text),
            shown,
            demand,
        }));
        Ok(())
    }

    /// Under `n*m <= 1e6` the largest `n` is only one of the shapes worth having.
    fn share_bound(&mut self, bounded: &Expr) {
        let role = match bounded {
            Expr::Apply(Operator::Multiply, _) => Role::Factor,
            Expr::Apply(Operator::Add, _) => Role::Term,
            _ => return,
        };
        let variables = bounded.variables();
        for (index, &var) in variables.iter().enumerate() {
            let later = variables[index + 1..].to_vec();
            self.rivals.push(Rivalry { var, role, later });
        }
    }

    fn key(&mut self, call: &Formula, names: &[Formula]) -> Compiled<()> {
        let key = names.iter().map(|name| {
            let binding = self.binding_of(name)?;
            let is_own =
                |var: VarId| self.scope.kind == ScopeKind::Repeat && var.0 >= self.scope.start;
            let scalar = binding.filter(|found| found.length.is_none() && is_own(found.var));
            scalar.map(|binding| binding.var).ok_or_else(|| {
                let cause = "`distinct` takes single values of the `repeat` that it stands in";
                Fault::new(call.source.at, cause)
                    .hint("write `repeat n: x in 1..9, y in 1..9 where distinct(x, y)`")
            })
        });
        let key = key.collect::<Compiled<_>>()?;
        self.scope.keys.push(key);
        Ok(())
    }

    /// A bound on a sum belongs to the repeat just before it if it needs that block's names, and
    /// otherwise to the one around it.
    fn total(&mut self, sum: &Formula, cost: &Formula, limit: &Formula) -> Compiled<()> {
        let is_check = |step: &Step| matches!(step, Step::Check(_));
        if self.number(cost).is_err()
            && let Some(last) = self.scope.steps.iter().rposition(|step| !is_check(step))
            && let Step::Repeat(repeat) = &self.scope.steps[last]
        {
            let (rounds, own_names) = (repeat.count.expr(), self.scope.names.len());
            self.scope.names.extend(self.just_closed.names.clone());
            let budget = self.budget(sum, cost, limit, self.just_closed.start)?;
            self.scope.names.truncate(own_names);
            self.demand_affordable(&rounds, &budget);
            if let Step::Repeat(repeat) = &mut self.scope.steps[last] {
                repeat.body.push(spend(&budget));
                repeat.budgets.push(budget);
            }
            return Ok(());
        }
        let Some(start) = self.innermost_repeat().map(|scope| scope.start) else {
            return self.number(sum).map(drop);
        };
        let mut budget = self.budget(sum, cost, limit, start)?;
        self.scope.steps.push(spend(&budget));
        if self.scope.kind != ScopeKind::Repeat {
            budget.least_cost = 0;
        }
        if let Some(scope) = self.innermost_repeat() {
            scope.budgets.push(budget);
        }
        Ok(())
    }

    fn innermost_repeat(&mut self) -> Option<&mut Scope<'a>> {
        let mut scopes = self.outer.iter_mut().chain([&mut self.scope]);
        scopes.rfind(|scope| scope.kind == ScopeKind::Repeat)
    }

    /// The variables of the repeat have numbers from `start` on.
    fn budget(
        &mut self,
        sum: &Formula,
        cost: &Formula,
        limit: &Formula,
        start: usize,
    ) -> Compiled<Budget> {
        let at = sum.source.at;
        let (cost, high) = (self.integer(cost)?, self.integer(limit)?);
        if high.variables().iter().any(|var| var.0 >= start) {
            return Err(Fault::new(limit.source.at, "this bound changes from repeat to repeat")
                .hint("bound a sum by a constant, or by values read before the `repeat`"));
        }
        let subject = excerpt(sum.source.text);
        let total = self.hidden_variable(&subject);
        let allowance = self.hidden_variable("the allowance");
        self.share_bound(&cost);
        let rule = Budget::RULE;
        self.ration(&cost, allowance, start, Demand { at, rule });
        let shown = (high.constant()).map_or(excerpt(limit.source.text), |high| high.to_string());
        Ok(Budget {
            total,
            allowance,
            least_cost: self.bound(&cost).map_or(0, |range| range.low.max(0)),
            cost,
            limit: Span {
                id: self.label(at, subject, None, Some(shown)),
                low: Int::MIN.into(),
                high,
                at,
            },
        })
    }

    pub(super) fn demand_affordable(&mut self, rounds: &Expr, budget: &Budget) {
        let least = rounds.then(Operator::Multiply, budget.least_cost);
        self.demand_at_most(&least, &budget.limit.high, budget.demand());
        for var in rounds.variables() {
            let (role, later) = (Role::Rounds, budget.cost.variables());
            self.rivals.push(Rivalry { var, role, later });
        }
    }
}

fn spend(budget: &Budget) -> Step {
    Step::Spend { total: budget.total, cost: budget.cost.clone() }
}
