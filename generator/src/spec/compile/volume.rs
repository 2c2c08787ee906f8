//! How large the inputs of a spec can get.

use crate::interval::{Int, Interval};
use crate::spec::condition::{Condition, Relation};
use crate::spec::error::OffsetError;
use crate::spec::expr::{Expr, Operator};
use crate::spec::model::{MAX_VALUES, Model, Repeat, Step, SumLimit};

/// What to do about a spec whose inputs could hold too many values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::spec) enum Oversize {
    Refuse,
    /// For a caller that makes only small inputs of it.
    Allow,
}

/// Refuses a spec whose inputs can be too large, and otherwise gives its largest count.
pub(super) fn check(
    steps: &[Step],
    bound: &dyn Fn(&Expr) -> Option<Interval>,
) -> Result<Int, OffsetError> {
    let mut estimator = VolumeEstimator { bound, product_bounds: Vec::new(), largest_count: 0 };
    let counts = estimator.block(steps, 0);
    let mut total: Int = 0;
    for values in counts {
        total = total.saturating_add(estimator.most(&values));
        if total > MAX_VALUES as Int {
            let cause = format!("an input could hold more than {MAX_VALUES} values");
            return Err(OffsetError::new(values.at, cause).hint(
                "lower the counts, or bound them together with `where n*m <= 1e6` or, after a \
                 `repeat`, `where sum(n) <= 2e5`",
            ));
        }
    }
    Ok(estimator.largest_count)
}

/// No valid input is longer, even as UTF-16 with as many stray spaces as other characters.
pub(in crate::spec) fn byte_limit(model: &Model) -> u64 {
    let tokens = model.variables.iter();
    let widest = tokens.map(|variable| variable.format.widest(variable.range));
    let widest = widest.max().unwrap_or(0).max(widest_literal(&model.steps));
    let values = volume_without_conditions(model, &model.steps).min(MAX_VALUES as Int) as u64;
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
fn volume_without_conditions(model: &Model, steps: &[Step]) -> Int {
    let all = Interval::new(0, MAX_VALUES as Int);
    let most = |count: &Expr| {
        let range = count.bound(&|var| model[var].operand_range());
        all.clamp(range.unwrap_or(all).high)
    };
    let volumes = steps.iter().map(|step| match step {
        Step::Table(table) => {
            table.rows.as_ref().map_or(1, most) * (most(&table.columns.expr()) + 1)
        }
        Step::Repeat(repeat) => {
            most(&repeat.count.expr()) * volume_without_conditions(model, &repeat.body)
        }
        Step::OneOf(_) => {
            (step.blocks().map(|kind| volume_without_conditions(model, kind)).max()).unwrap_or(0)
        }
        _ => 1,
    });
    all.clamp(volumes.sum())
}

/// A number of values in an input, as the product of `factors`.
struct ValueCount {
    factors: Vec<Expr>,
    at: usize,
}

/// A product that a condition keeps at or below `most`.
struct ProductBound {
    factors: Vec<Expr>,
    most: Int,
}

/// An estimate that heeds the usual ways to bound counts together. Reading and generating
/// enforce the limit themselves, so it need not be exact.
struct VolumeEstimator<'a> {
    bound: &'a dyn Fn(&Expr) -> Option<Interval>,
    product_bounds: Vec<ProductBound>,
    largest_count: Int,
}

fn factors(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Apply(Operator::Multiply, operands) => operands.iter().flat_map(factors).collect(),
        _ => vec![expr.clone()],
    }
}

impl VolumeEstimator<'_> {
    fn high(&self, expr: &Expr) -> Int {
        (self.bound)(expr).map_or(Int::MAX, |range| range.high.max(0))
    }

    fn most(&self, values: &ValueCount) -> Int {
        let product = |first: Int, factors: &[Expr]| {
            (factors.iter()).fold(first, |product, factor| {
                let magnitude = (self.bound)(factor).map_or(Int::MAX, Interval::magnitude);
                product.saturating_mul(magnitude)
            })
        };
        let capped = self.product_bounds.iter().filter_map(|product_bound| {
            let mut rest = values.factors.clone();
            for factor in &product_bound.factors {
                rest.swap_remove(rest.iter().position(|other| other == factor)?);
            }
            Some(product(product_bound.most, &rest))
        });
        capped.fold(product(1, &values.factors), Int::min)
    }

    fn add_condition(&mut self, condition: &Condition) {
        match condition {
            Condition::All(parts) => parts.iter().for_each(|part| self.add_condition(part)),
            Condition::Compare(link) => match link.relation {
                Relation::Less | Relation::AtMost | Relation::Equal => {
                    self.add_product_bound(&link.left, &link.right);
                }
                Relation::Greater | Relation::AtLeast => {
                    self.add_product_bound(&link.right, &link.left)
                }
                Relation::Unequal => {}
            },
            _ => {}
        }
    }

    fn add_product_bound(&mut self, product: &Expr, limit: &Expr) {
        self.product_bounds
            .push(ProductBound { factors: factors(product), most: self.high(limit) });
    }

    fn count(&mut self, count: &Expr, at: usize) -> ValueCount {
        let values = ValueCount { factors: factors(count), at };
        if count.constant().is_none() {
            let most = self.most(&values).min(self.high(count));
            self.largest_count = self.largest_count.max(most);
        }
        values
    }

    fn block(&mut self, steps: &[Step], at: usize) -> Vec<ValueCount> {
        for step in steps {
            if let Step::Check(check) = step {
                self.add_condition(&check.condition);
            }
        }
        let mut counts = Vec::new();
        let single = |at| ValueCount { factors: Vec::new(), at };
        for step in steps {
            match step {
                Step::Literal(_) => counts.push(single(at)),
                Step::Scalar(scalar) => counts.push(single(scalar.limits.at)),
                Step::Table(table) => {
                    let mut values = self.count(&table.columns.expr(), table.limits.at);
                    let rows = self.count(table.rows.as_ref().unwrap_or(&1.into()), values.at);
                    values.factors.extend(rows.factors.clone());
                    counts.extend([values, rows]);
                }
                Step::Repeat(repeat) => counts.extend(self.repeat(repeat)),
                Step::OneOf(kinds) => {
                    let kinds: Vec<_> =
                        kinds.iter().map(|kind| self.block(&kind.steps, at)).collect();
                    let total = |counts: &Vec<ValueCount>| {
                        (counts.iter().map(|values| self.most(values))).fold(0, Int::saturating_add)
                    };
                    counts.extend(kinds.into_iter().max_by_key(total).unwrap_or_default());
                }
                _ => {}
            }
        }
        counts
    }

    fn repeat(&mut self, repeat: &Repeat) -> Vec<ValueCount> {
        for sum_limit in &repeat.sum_limits {
            self.add_product_bound(&sum_limit.term, &sum_limit.limit.high);
        }
        let rounds = self.count(&repeat.count.expr(), repeat.at);
        let mut counts = self.block(&repeat.body, repeat.at);
        for values in &mut counts {
            let totals = repeat.sum_limits.iter();
            match totals.filter_map(|sum_limit| self.total_under(values, sum_limit)).min() {
                Some(total) => values.factors = vec![total.into()],
                None => values.factors.extend(rounds.factors.clone()),
            }
        }
        if let Some(graph) = &repeat.graph {
            counts.push(self.count(&graph.vertices, repeat.at));
        }
        counts.insert(0, rounds);
        counts
    }

    /// The most `values` over all rounds, if `sum_limit` bounds them: as many of the largest rounds
    /// as fit within the limit.
    fn total_under(&self, values: &ValueCount, sum_limit: &SumLimit) -> Option<Int> {
        let summed = sum_limit.term.variables();
        let mut variables = values.factors.iter().flat_map(Expr::variables);
        variables.any(|var| summed.contains(&var)).then(|| {
            let limit = self.high(&sum_limit.limit.high);
            let largest_term = self.high(&sum_limit.term).min(limit).max(1);
            self.most(values).saturating_mul(limit) / largest_term
        })
    }
}
