//! Makes inputs. An [`Attempt`] walks the spec once and writes as it goes; where it gets stuck it
//! redoes the current repeat, and [`schedule`] redoes the whole input with a humbler plan.

mod dice;
mod edges;
mod family;
mod pattern;
mod pick;
mod repeat;
pub(super) mod schedule;
pub(super) mod suite;
mod table;
mod terrain;

pub(super) use self::dice::Dice;
use self::edges::Layout;
pub(super) use self::family::Recipe;
use self::family::Theme;
use self::pattern::{Pattern, Position, Shape};
use super::document::Pen;
use super::expr::{Env, Expr, VarId};
use super::interval::{Int, Interval};
use super::model::{Count, Demand, Kind, MOST_VALUES, Model, Step};
use super::reach::Bound;
use crate::Seed;

/// What to make.
#[derive(Clone, Copy, Debug)]
struct Plan {
    recipe: &'static Recipe,
    /// The size to make for.
    aim: Int,
    /// The size never to pass.
    cap: Int,
    fill: Fill,
    /// A bound to reach wherever it can be reached.
    pin: Option<Bound>,
    /// Earlier attempts failed, so single values often keep close to the simplest.
    tame: bool,
}

/// How counts relate to the aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fill {
    /// Anywhere up to it.
    Loose,
    /// At it. Counts that share a bound split the room, but a file has only one test.
    Deep,
    /// At it. Of counts that share a bound, the earlier get the room.
    Wide,
    /// At it. Counts that share a bound split the room, the number of tests too.
    Even,
}

/// A valid input.
#[derive(Clone, Debug)]
pub(super) struct Made {
    pub text: String,
    pub size: Int,
    pub recipe: &'static Recipe,
}

/// On failure, the rule that could not be met.
type Outcome<T> = Result<T, Demand>;

/// An attempt gives up when its effort passes this, plus so much for each value that it has kept.
const BASE_EFFORT: usize = 30_000;
const EFFORT_PER_VALUE: usize = 200;
const MOST_EFFORT: usize = 150_000_000;

struct Attempt<'a> {
    model: &'a Model,
    plan: Plan,
    dice: Dice,
    env: Env,
    pen: Pen,
    /// One for each variable.
    patterns: Vec<Pattern>,
    /// The round of the innermost repeat.
    position: Position,
    /// How often the current round has failed.
    strain: usize,
    size: Int,
    values: usize,
    /// Comparisons tried and values thrown away.
    effort: usize,
}

impl<'a> Attempt<'a> {
    fn new(model: &'a Model, plan: Plan, seed: Seed) -> Self {
        let mut attempt = Self {
            model,
            plan,
            dice: Dice::new(seed),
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

    fn run(&mut self) -> Outcome<Made> {
        self.block(&self.model.steps)?;
        Ok(Made {
            text: std::mem::take(&mut self.pen.text),
            size: self.size,
            recipe: self.plan.recipe,
        })
    }

    fn pattern(&mut self, var: VarId) -> Pattern {
        let shape = match self.plan.recipe.theme {
            Theme::Values(shape) if self.strain == 0 => shape,
            _ => Shape::any(&mut self.dice),
        };
        Pattern::new(shape, self.model[var].format.unit(), &mut self.dice)
    }

    fn layout(&mut self) -> Layout {
        match self.plan.recipe.theme {
            Theme::Edges(layout) => layout,
            Theme::Values(Shape::Uniform) => Layout::Random,
            _ => Layout::any(&mut self.dice),
        }
    }

    fn block(&mut self, steps: &[Step]) -> Outcome<()> {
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
    fn write(&mut self, var: VarId, value: Int) {
        self.values += 1;
        self.env[var] = value;
        self.pen.value(&self.model[var].format, value);
    }

    fn tally(&mut self, values: usize, at: usize) -> Outcome<()> {
        self.values = self.values.saturating_add(values);
        let rule = "the number of values is within the limit";
        require(self.values <= MOST_VALUES, Demand { at, rule })
    }

    fn is_spent(&self) -> bool {
        let earned = self.values.saturating_mul(EFFORT_PER_VALUE);
        self.effort > BASE_EFFORT + earned.min(MOST_EFFORT)
    }

    #[inline]
    fn eval(&self, expr: &Expr, at: usize) -> Outcome<Int> {
        let rule = "the arithmetic is defined";
        expr.eval(&self.env).ok_or(Demand { at, rule })
    }

    /// Evaluates a count, which adds to the size unless it is a constant.
    fn amount(&mut self, count: &Expr, at: usize) -> Outcome<usize> {
        let amount = self.eval(count, at)?;
        let rule = "this count is 0 or more, and within the limit";
        require(
            (0..=MOST_VALUES as Int).contains(&amount),
            Demand { at, rule },
        )?;
        if count.constant().is_none() {
            self.grow(amount, at)?;
        }
        Ok(amount as usize)
    }

    fn grow(&mut self, size: Int, at: usize) -> Outcome<()> {
        let rule = "this is within the size";
        require(size <= self.plan.cap, Demand { at, rule })?;
        self.size = self.size.max(size);
        Ok(())
    }

    fn count(&mut self, count: &Count, at: usize) -> Outcome<usize> {
        if let Count::Free(scalar) = count {
            self.env[scalar.var] = self.pick(scalar)?;
        }
        self.amount(&count.expr(), at)
    }

    /// Kinds come evenly, or in the runs that the family's shape gives.
    fn one_of(&mut self, kinds: &[Kind]) -> Outcome<()> {
        let all = Interval::new(0, kinds.len() as Int - 1);
        let pattern = self.patterns[VarId::SIZE_CAP.0];
        let in_runs = matches!(
            pattern.shape,
            Shape::Ascending | Shape::Descending | Shape::Periodic
        );
        let kind = match in_runs && self.strain == 0 {
            true => pattern.value(all, self.position, &mut self.dice),
            false => self.dice.within(all),
        };
        self.block(&kinds[kind as usize].steps)
    }
}

#[inline]
fn require(holds: bool, demand: Demand) -> Outcome<()> {
    if holds { Ok(()) } else { Err(demand) }
}
