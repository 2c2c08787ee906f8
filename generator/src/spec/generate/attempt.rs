//! One attempt at an input: a walk over the steps of the spec that writes as it goes.

use super::edges::Layout;
use super::family::{Recipe, Theme};
use super::pattern::{Pattern, Position, Shape};
use super::plan::Plan;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::document::Pen;
use crate::spec::expr::{Env, Expr, VarId};
use crate::spec::model::{Count, Demand, Kind, MOST_VALUES, Model, Step};

/// A valid input.
#[derive(Clone, Debug)]
pub(in crate::spec) struct Made {
    pub text: String,
    pub size: Int,
    pub recipe: &'static Recipe,
}

/// On failure, the rule that could not be met.
pub(super) type Outcome<T> = Result<T, Demand>;

/// An attempt gives up when its effort passes this, plus so much for each value that it has kept.
const BASE_EFFORT: usize = 30_000;
const EFFORT_PER_VALUE: usize = 200;
const MOST_EFFORT: usize = 150_000_000;

pub(super) struct Attempt<'a> {
    pub model: &'a Model,
    pub plan: Plan,
    pub rng: Rng,
    pub env: Env,
    pub pen: Pen,
    /// One for each variable.
    pub patterns: Vec<Pattern>,
    /// The round of the innermost repeat.
    pub position: Position,
    /// How often the current round has failed.
    pub strain: usize,
    pub size: Int,
    pub values: usize,
    /// Comparisons tried and values thrown away.
    pub effort: usize,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(model: &'a Model, plan: Plan, seed: Seed) -> Self {
        let mut attempt = Self {
            model,
            plan,
            rng: Rng::for_specs(seed),
            env: model.env(),
            pen: Pen::default(),
            patterns: Vec::new(),
            position: Position { index: 0, of: 1 },
            strain: 0,
            size: 0,
            values: 0,
            effort: 0,
        };
        attempt.env[VarId::SIZE_CAP] = plan.cap;
        let variables = (0..model.variables.len()).map(VarId);
        attempt.patterns = variables.map(|var| attempt.pattern(var)).collect();
        attempt
    }

    pub(super) fn run(&mut self) -> Outcome<Made> {
        self.block(&self.model.steps)?;
        Ok(Made {
            text: std::mem::take(&mut self.pen.text),
            size: self.size,
            recipe: self.plan.recipe,
        })
    }

    pub(super) fn pattern(&mut self, var: VarId) -> Pattern {
        let shape = match self.plan.recipe.theme {
            Theme::Values(shape) if self.strain == 0 => shape,
            _ => Shape::any(&mut self.rng),
        };
        Pattern::new(shape, self.model[var].format.unit(), &mut self.rng)
    }

    pub(super) fn layout(&mut self) -> Layout {
        match self.plan.recipe.theme {
            Theme::Edges(layout) => layout,
            Theme::Values(Shape::Uniform) => Layout::Random,
            _ => Layout::any(&mut self.rng),
        }
    }

    pub(super) fn block(&mut self, steps: &[Step]) -> Outcome<()> {
        for step in steps {
            match step {
                Step::Literal(text) => {
                    self.values += 1;
                    self.pen.literal(text);
                }
                Step::Scalar(scalar) => {
                    let value = self.pick(scalar)?;
                    self.write(scalar.var, value);
                }
                Step::Table(table) => self.table(table)?,
                Step::EndLine => self.pen.end_line(),
                Step::Check(check) if check.condition.holds(&self.env) => self.effort += 1,
                Step::Check(check) => return Err(check.demand),
                Step::Spend { total, cost } => {
                    self.env[*total] = self.env[*total].saturating_add(self.eval(cost, 0)?);
                }
                Step::Repeat(repeat) => self.repeat(repeat)?,
                Step::OneOf(kinds) => self.one_of(kinds)?,
            }
        }
        self.tally(0, 0)
    }

    #[inline]
    pub(super) fn write(&mut self, var: VarId, value: Int) {
        self.values += 1;
        self.env[var] = value;
        self.pen.value(&self.model[var].format, value);
    }

    pub(super) fn tally(&mut self, values: usize, at: usize) -> Outcome<()> {
        self.values = self.values.saturating_add(values);
        let rule = "the number of values is within the limit";
        require(self.values <= MOST_VALUES, Demand { at, rule })
    }

    pub(super) fn is_spent(&self) -> bool {
        let earned = self.values.saturating_mul(EFFORT_PER_VALUE);
        self.effort > BASE_EFFORT + earned.min(MOST_EFFORT)
    }

    #[inline]
    pub(super) fn eval(&self, expr: &Expr, at: usize) -> Outcome<Int> {
        let rule = "the arithmetic is defined";
        expr.eval(&self.env).ok_or(Demand { at, rule })
    }

    /// Evaluates a count, which adds to the size unless it is a constant.
    pub(super) fn amount(&mut self, count: &Expr, at: usize) -> Outcome<usize> {
        let amount = self.eval(count, at)?;
        let rule = "this count is 0 or more, and within the limit";
        require((0..=MOST_VALUES as Int).contains(&amount), Demand { at, rule })?;
        if count.constant().is_none() {
            self.grow(amount, at)?;
        }
        Ok(amount as usize)
    }

    pub(super) fn grow(&mut self, size: Int, at: usize) -> Outcome<()> {
        let rule = "this is within the size";
        require(size <= self.plan.cap, Demand { at, rule })?;
        self.size = self.size.max(size);
        Ok(())
    }

    pub(super) fn count(&mut self, count: &Count, at: usize) -> Outcome<usize> {
        if let Count::Free(scalar) = count {
            self.env[scalar.var] = self.pick(scalar)?;
        }
        self.amount(&count.expr(), at)
    }

    /// Kinds come evenly, or in the runs that the family's shape gives.
    fn one_of(&mut self, kinds: &[Kind]) -> Outcome<()> {
        let all = Interval::new(0, kinds.len() as Int - 1);
        let pattern = self.patterns[VarId::SIZE_CAP.0];
        let in_runs =
            matches!(pattern.shape, Shape::Ascending | Shape::Descending | Shape::Periodic);
        let kind = if in_runs && self.strain == 0 {
            pattern.value(all, self.position, &mut self.rng)
        } else {
            self.rng.int_in(all)
        };
        self.block(&kinds[kind as usize].steps)
    }
}

#[inline]
pub(super) fn require(holds: bool, demand: Demand) -> Outcome<()> {
    if holds { Ok(()) } else { Err(demand) }
}
