//! One attempt at an input: a walk over the steps of the spec that writes as it goes.

use super::edges::GraphShape;
use super::family::{Edition, FamilyKind, SpecFamily};
use super::pattern::{Pattern, Position, ValueShape};
use super::plan::{CountMode, InputPlan};
use super::variety::Variety;
use crate::constants::Constants;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::constraint::Constraint;
use crate::spec::env::Env;
use crate::spec::expr::Expr;
use crate::spec::model::{Count, LineKind, MAX_VALUES, Model, Step};
use crate::spec::read::validate;
use crate::spec::var::VarId;
use crate::spec::writer::TokenWriter;

/// A valid input.
#[derive(Clone, Debug)]
pub(in crate::spec) struct Generated {
    pub text: String,
    pub size: Int,
    pub family: &'static SpecFamily,
}

/// On failure, the rule that could not be met.
pub(super) type AttemptResult<T> = Result<T, Constraint>;

/// An attempt gives up when its effort passes this, plus so much for each value that it has kept.
const BASE_EFFORT: usize = 30_000;
const EFFORT_PER_VALUE: usize = 200;
const MAX_EFFORT: usize = 150_000_000;

pub(super) struct Attempt<'a> {
    pub model: &'a Model,
    pub plan: InputPlan,
    pub constants: &'a Constants,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
    pub rng: Rng,
    /// For the choices that two inputs of one style share.
    pub style_rng: Rng,
    pub env: Env,
    pub writer: TokenWriter,
    /// One for each variable.
    pub patterns: Vec<Pattern>,
    pub variety: Variety,
    /// For each variable of a repeat, its values under an attack, once they are made.
    pub attack_values: Vec<Vec<Int>>,
    /// How many tables have been written.
    pub tables: usize,
    /// The round of the innermost repeat.
    pub position: Position,
    /// How often the current round has failed.
    pub retries: usize,
    pub size: Int,
    pub values: usize,
    /// Comparisons tried and values thrown away.
    pub effort: usize,
    /// Values that the current round must have, such as the corner of a polygon.
    pub presets: Vec<Preset>,
    /// The item of a bag that the current line names.
    pub item: Vec<Int>,
    /// The round failed on an item that had to be new, which may take many tries.
    pub drew_taken_item: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Preset {
    pub var: VarId,
    pub value: Int,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        model: &'a Model,
        plan: InputPlan,
        constants: &'a Constants,
        seed: Seed,
    ) -> Self {
        let mut attempt = Self {
            model,
            plan,
            constants,
            is_cancelled: &|| false,
            rng: Rng::for_specs(seed),
            style_rng: Rng::for_specs(plan.style.unwrap_or(seed).named("style")),
            env: model.env(),
            writer: TokenWriter::default(),
            patterns: Vec::new(),
            variety: Variety::default(),
            attack_values: vec![Vec::new(); model.variables.len()],
            tables: 0,
            position: Position { index: 0, of: 1 },
            retries: 0,
            size: 0,
            values: 0,
            effort: 0,
            presets: Vec::new(),
            item: Vec::new(),
            drew_taken_item: false,
        };
        attempt.env[VarId::SIZE_CAP] = plan.cap;
        let variables = (0..model.variables.len()).map(VarId);
        attempt.patterns = variables.map(|var| attempt.pattern(var)).collect();
        if matches!(plan.family.kind, FamilyKind::Varied(_)) {
            attempt.variety.scales = model.scales();
        }
        attempt.choose_styles();
        attempt.variety.changes_with_tests =
            attempt.variety.is_on() && !attempt.style_rng.one_in(3);
        attempt
    }

    pub(super) fn run(&mut self) -> AttemptResult<Generated> {
        self.block(&self.model.steps)?;
        if let Some(constraint) = self.model.recheck {
            require(validate(self.model, self.writer.text.as_bytes()).is_ok(), constraint)?;
        }
        Ok(Generated {
            text: std::mem::take(&mut self.writer.text),
            size: self.size,
            family: self.plan.family,
        })
    }

    pub(super) fn pattern(&mut self, var: VarId) -> Pattern {
        let shape = match self.plan.family.kind {
            FamilyKind::Values(shape) if self.retries == 0 => shape,
            // The shapes of graphs keep their first and last vertex far apart, for a source and a target.
            FamilyKind::Edges(_)
                if self.plan.edition == Edition::Second
                    && self.model[var].is_single_integer()
                    && self.style_rng.below(4) > 0 =>
            {
                ValueShape::Extremes
            }
            // The shape of a graph or a grid comes to nothing if its queries are all alike.
            FamilyKind::Edges(_) | FamilyKind::Grid(_) | FamilyKind::Attack(_)
                if self.plan.edition == Edition::Second
                    && self.plan.count_mode != CountMode::Own =>
            {
                ValueShape::Uniform
            }
            _ => ValueShape::any(&mut self.rng),
        };
        Pattern::new(shape, self.model[var].format.unit(), &mut self.rng)
    }

    pub(super) fn graph_shape(&mut self) -> GraphShape {
        match self.plan.family.kind {
            FamilyKind::Edges(graph_shape) => graph_shape,
            FamilyKind::Values(ValueShape::Uniform) => GraphShape::Random,
            FamilyKind::Varied(_) => GraphShape::any_of_all(&mut self.style_rng),
            _ => GraphShape::any(&mut self.rng),
        }
    }

    pub(super) fn block(&mut self, steps: &[Step]) -> AttemptResult<()> {
        for step in steps {
            match step {
                Step::Literal(text) => {
                    self.values += 1;
                    self.writer.literal(text);
                }
                Step::Scalar(scalar) => {
                    let value = self.pick(scalar, None)?;
                    self.write(scalar.var, value);
                }
                Step::Table(table) => self.table(table)?,
                Step::EndLine => self.writer.end_line(),
                Step::Check(check) if check.holds(&mut self.env) => self.effort += 1,
                Step::Check(check) => return Err(check.constraint),
                Step::Part(_) => self.writer.start_part(),
                Step::ClearBag(bag) => self.env.bags.clear(*bag),
                Step::UseBag(bag_use) if bag_use.apply(&mut self.env) => {}
                Step::UseBag(bag_use) => {
                    self.drew_taken_item = !bag_use.action.needs_item();
                    return Err(bag_use.constraint);
                }
                Step::AddToSum { total, term } => {
                    self.env[*total] = self.env[*total].saturating_add(self.eval(term, 0)?);
                }
                Step::Repeat(repeat) => self.repeat(repeat)?,
                Step::OneOf(kinds) => self.one_of(kinds)?,
            }
        }
        self.count_values(0, 0)
    }

    #[inline]
    pub(super) fn write(&mut self, var: VarId, value: Int) {
        self.values += 1;
        self.env[var] = value;
        if self.variety.is_on() && self.model[var].format.is_number() {
            self.variety.note_number(value);
        }
        self.writer.value(&self.model[var].format, value);
    }

    pub(super) fn count_values(&mut self, values: usize, at: usize) -> AttemptResult<()> {
        self.values = self.values.saturating_add(values);
        let rule = "the number of values is within the limit";
        require(self.values <= self.plan.max_values, Constraint { at, rule })
    }

    pub(super) fn is_out_of_effort(&self) -> bool {
        let earned = self.values.saturating_mul(EFFORT_PER_VALUE);
        self.effort > BASE_EFFORT + earned.min(MAX_EFFORT)
            || self.position.index % 1024 == 1023 && (self.is_cancelled)()
    }

    #[inline]
    pub(super) fn eval(&self, expr: &Expr, at: usize) -> AttemptResult<Int> {
        let rule = "the arithmetic is defined";
        expr.eval(&self.env).ok_or(Constraint { at, rule })
    }

    /// Evaluates a count, which adds to the size unless it is a constant.
    pub(super) fn eval_count(&mut self, count: &Expr, at: usize) -> AttemptResult<usize> {
        let amount = self.eval(count, at)?;
        let rule = "this count is 0 or more, and within the limit";
        require((0..=MAX_VALUES as Int).contains(&amount), Constraint { at, rule })?;
        if count.constant().is_none() {
            self.record_size(amount, at)?;
        }
        Ok(amount as usize)
    }

    pub(super) fn record_size(&mut self, size: Int, at: usize) -> AttemptResult<()> {
        let rule = "this is within the size";
        require(size <= self.plan.cap, Constraint { at, rule })?;
        self.size = self.size.max(size);
        Ok(())
    }

    /// One that is free comes as close to `wanted` as it can.
    pub(super) fn count(
        &mut self,
        count: &Count,
        wanted: Option<usize>,
        at: usize,
    ) -> AttemptResult<usize> {
        if let Count::Free(scalar) = count {
            self.env[scalar.var] = self.pick(scalar, wanted)?;
        }
        self.eval_count(&count.expr(), at)
    }

    /// Chooses the kind of line uniformly, or in runs if the family's values are sorted or
    /// periodic.
    fn one_of(&mut self, kinds: &[LineKind]) -> AttemptResult<()> {
        let all = Interval::new(0, kinds.len() as Int - 1);
        let pattern = self.patterns[VarId::SIZE_CAP.0];
        let in_runs = matches!(
            pattern.shape,
            ValueShape::Ascending | ValueShape::Descending | ValueShape::Periodic
        );
        let kind = if self.variety.is_on() && self.retries == 0 && self.position.of > 1 {
            self.variety.styles[VarId::SIZE_CAP.0].kind_of_line(all, self.position, &mut self.rng)
        } else if in_runs && self.retries == 0 {
            pattern.value(all, self.position, &mut self.rng)
        } else {
            self.rng.int_in(all)
        };
        let needs_missing_item = |step: &Step| matches!(step, Step::UseBag(it) if it.action.needs_item() && self.env.bags.is_empty(it.bag));
        let mut from_chosen = kinds.iter().cycle().skip(kind as usize).take(kinds.len());
        let possible = from_chosen.find(|kind| !kind.steps.iter().any(needs_missing_item));
        self.block(&possible.unwrap_or(&kinds[0]).steps)
    }
}

#[inline]
pub(super) fn require(holds: bool, constraint: Constraint) -> AttemptResult<()> {
    if holds { Ok(()) } else { Err(constraint) }
}
