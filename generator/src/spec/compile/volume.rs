//! How large the inputs of a spec can get.

use crate::interval::{Int, Interval};
use crate::spec::error::Fault;
use crate::spec::expr::{Condition, Expr, Operator, Relation};
use crate::spec::model::{Budget, MOST_VALUES, Model, Repeat, Step};

/// Refuses a spec whose inputs can be too large, and otherwise gives its largest count.
pub(super) fn check(
    steps: &[Step],
    bound: &dyn Fn(&Expr) -> Option<Interval>,
) -> Result<Int, Fault> {
    let mut survey = Survey { bound, ceilings: Vec::new(), largest_count: 0 };
    let lots = survey.block(steps, 0);
    let mut total: Int = 0;
    for lot in lots {
        total = total.saturating_add(survey.most(&lot));
        if total > MOST_VALUES as Int {
            let cause = format!("an input could hold more than {MOST_VALUES} values");
            return Err(Fault::new(lot.at, cause).hint(
                "lower the counts, or bound them together with `where n*m <= 1e6` or, after a \
                 `repeat`, `where sum(n) <= 2e5`",
            ));
        }
    }
    Ok(survey.largest_count)
}

/// No valid input is longer, even as UTF-16 with as many stray spaces as other characters.
pub(in crate::spec) fn byte_limit(model: &Model) -> u64 {
    let tokens = model.variables.iter();
    let widest = tokens.map(|variable| variable.format.widest(variable.range));
    let widest = widest.max().unwrap_or(0).max(widest_literal(&model.steps));
    let values = plain_volume(model, &model.steps).min(MOST_VALUES as Int) as u64;
    4096 + 4 * values * (widest as u64 + 2)
}

fn widest_literal(steps: &[Step]) -> usize {
    let widths = steps.iter().map(|step| match step {
        Step::Literal(text) => text.len(),
        _ => step.blocks().map(widest_literal).max().unwrap_or(0),
    });
    widths.max().unwrap_or(0)
}

/// A bound on the number of values that ignores conditions, and so is never too low.
fn plain_volume(model: &Model, steps: &[Step]) -> Int {
    let all = Interval::new(0, MOST_VALUES as Int);
    let most = |count: &Expr| {
        let range = count.bound(&|var| model[var].operand_range());
        all.clamp(range.unwrap_or(all).high)
    };
    let volumes = steps.iter().map(|step| match step {
        Step::Table(table) => {
            table.rows.as_ref().map_or(1, most) * (most(&table.columns.expr()) + 1)
        }
        Step::Repeat(repeat) => most(&repeat.count.expr()) * plain_volume(model, &repeat.body),
        Step::OneOf(_) => (step.blocks().map(|kind| plain_volume(model, kind)).max()).unwrap_or(0),
        _ => 1,
    });
    all.clamp(volumes.sum())
}

/// Some values of an input: as many as the product of `factors`.
struct Lot {
    factors: Vec<Expr>,
    at: usize,
}

/// A product that a condition keeps at or below `most`.
struct Ceiling {
    factors: Vec<Expr>,
    most: Int,
}

/// An estimate that heeds the usual ways to bound counts together. Reading and generating
/// enforce the limit themselves, so it need not be exact.
struct Survey<'a> {
    bound: &'a dyn Fn(&Expr) -> Option<Interval>,
    ceilings: Vec<Ceiling>,
    largest_count: Int,
}

fn factors(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Apply(Operator::Multiply, operands) => operands.iter().flat_map(factors).collect(),
        _ => vec![expr.clone()],
    }
}

impl Survey<'_> {
    fn high(&self, expr: &Expr) -> Int {
        (self.bound)(expr).map_or(Int::MAX, |range| range.high.max(0))
    }

    fn most(&self, lot: &Lot) -> Int {
        let product = |first: Int, factors: &[Expr]| {
            (factors.iter()).fold(first, |product, factor| {
                let magnitude = (self.bound)(factor).map_or(Int::MAX, Interval::magnitude);
                product.saturating_mul(magnitude)
            })
        };
        let capped = self.ceilings.iter().filter_map(|ceiling| {
            let mut rest = lot.factors.clone();
            for factor in &ceiling.factors {
                rest.swap_remove(rest.iter().position(|other| other == factor)?);
            }
            Some(product(ceiling.most, &rest))
        });
        capped.fold(product(1, &lot.factors), Int::min)
    }

    fn learn(&mut self, condition: &Condition) {
        match condition {
            Condition::All(parts) => parts.iter().for_each(|part| self.learn(part)),
            Condition::Compare(link) => match link.relation {
                Relation::Less | Relation::AtMost | Relation::Equal => {
                    self.cap(&link.left, &link.right);
                }
                Relation::Greater | Relation::AtLeast => self.cap(&link.right, &link.left),
                Relation::Unequal => {}
            },
            Condition::Any(_) => {}
        }
    }

    fn cap(&mut self, product: &Expr, limit: &Expr) {
        self.ceilings.push(Ceiling { factors: factors(product), most: self.high(limit) });
    }

    fn count(&mut self, count: &Expr, at: usize) -> Lot {
        let lot = Lot { factors: factors(count), at };
        if count.constant().is_none() {
            let most = self.most(&lot).min(self.high(count));
            self.largest_count = self.largest_count.max(most);
        }
        lot
    }

    fn block(&mut self, steps: &[Step], at: usize) -> Vec<Lot> {
        for step in steps {
            if let Step::Check(check) = step {
                self.learn(&check.condition);
            }
        }
        let mut lots = Vec::new();
        let single = |at| Lot { factors: Vec::new(), at };
        for step in steps {
            match step {
                Step::Literal(_) => lots.push(single(at)),
                Step::Scalar(scalar) => lots.push(single(scalar.span.at)),
                Step::Table(table) => {
                    let mut lot = self.count(&table.columns.expr(), table.span.at);
                    let rows = self.count(table.rows.as_ref().unwrap_or(&1.into()), lot.at);
                    lot.factors.extend(rows.factors.clone());
                    lots.extend([lot, rows]);
                }
                Step::Repeat(repeat) => lots.extend(self.repeat(repeat)),
                Step::OneOf(kinds) => {
                    let kinds: Vec<_> =
                        kinds.iter().map(|kind| self.block(&kind.steps, at)).collect();
                    let total = |lots: &Vec<Lot>| {
                        (lots.iter().map(|lot| self.most(lot))).fold(0, Int::saturating_add)
                    };
                    lots.extend(kinds.into_iter().max_by_key(total).unwrap_or_default());
                }
                _ => {}
            }
        }
        lots
    }

    fn repeat(&mut self, repeat: &Repeat) -> Vec<Lot> {
        for budget in &repeat.budgets {
            self.cap(&budget.cost, &budget.limit.high);
        }
        let rounds = self.count(&repeat.count.expr(), repeat.at);
        let mut lots = self.block(&repeat.body, repeat.at);
        for lot in &mut lots {
            let totals = repeat.budgets.iter();
            match totals.filter_map(|budget| self.within(lot, budget)).min() {
                Some(total) => lot.factors = vec![total.into()],
                None => lot.factors.extend(rounds.factors.clone()),
            }
        }
        if let Some(graph) = &repeat.graph {
            lots.push(self.count(&graph.vertices, repeat.at));
        }
        lots.insert(0, rounds);
        lots
    }

    /// The values of `lot` over all rounds, if `budget` limits them: as many of the largest
    /// rounds as it pays for.
    fn within(&self, lot: &Lot, budget: &Budget) -> Option<Int> {
        let paid_for = budget.cost.variables();
        let mut variables = lot.factors.iter().flat_map(Expr::variables);
        variables.any(|var| paid_for.contains(&var)).then(|| {
            let limit = self.high(&budget.limit.high);
            let dearest = self.high(&budget.cost).min(limit).max(1);
            self.most(lot).saturating_mul(limit) / dearest
        })
    }
}
