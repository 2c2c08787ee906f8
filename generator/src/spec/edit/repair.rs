//! Copies an edited document in reading order, and makes each part fit the values before it.

use std::ops::Range;

use super::habits::Habits;
use super::resize::{CutMode, Fill, Growth, Resize, ResizeMode, Selection, position_after_removal};
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::bag_use::BagUse;
use crate::spec::document::{Document, Source};
use crate::spec::env::Env;
use crate::spec::expr::Expr;
use crate::spec::guard_solver::GuardSolver;
use crate::spec::model::{Count, MAX_VALUES, Model, RangeExpr, Role, Scalar, SizeMetric, Step};
use crate::spec::read;
use crate::spec::var::VarId;

/// A valid input.
pub(in crate::spec) struct Edited {
    pub document: Document,
    pub text: String,
    pub size: Int,
}

/// How to make an edited document valid.
pub(in crate::spec) struct Repair<'a> {
    pub model: &'a Model,
    pub habits: &'a Habits,
    pub resize: Option<Resize>,
    pub size_cap: Int,
    pub seed: Seed,
}

impl<'a> Repair<'a> {
    pub(in crate::spec) fn new(model: &'a Model, habits: &'a Habits) -> Self {
        Self { model, habits, resize: None, size_cap: Int::MAX, seed: Seed::default() }
    }

    /// `None` if the document is beyond repair.
    pub(in crate::spec) fn apply(&self, document: &Document) -> Option<Edited> {
        let (model, variables) = (self.model, self.model.variables.len());
        let mut repairer = Repairer {
            model,
            repair: self,
            env: model.env(),
            rng: Rng::for_specs(self.seed),
            out: Document::default(),
            written_at: vec![None; variables],
            carried: vec![0; variables],
            dimensions_passed: 0,
            resized: None,
            copy: 0,
            size: 0,
            values: 0,
            effort: 0,
            lacks_item: false,
        };
        repairer.block(&model.steps, &mut document.source_at(0))?;
        let (document, size) = repairer.finish();
        let text = document.render(model);
        read::validate(model, text.as_bytes()).ok()?;
        Some(Edited { document, text, size })
    }
}

/// The count that was resized, while the walk is inside its block.
pub(super) struct ResizedCount<'a> {
    pub var: VarId,
    /// The positions that were removed or copied.
    pub slice: Range<usize>,
    /// How far the count moved.
    pub amount: usize,
    pub mode: &'a ResizeMode,
}

pub(super) struct Repairer<'a> {
    pub model: &'a Model,
    pub repair: &'a Repair<'a>,
    pub env: Env,
    pub rng: Rng,
    pub out: Document,
    /// Where in `out` each scalar of the blocks under way stands.
    pub written_at: Vec<Option<usize>>,
    /// For each variable, what a merge has still to add to its values.
    pub carried: Vec<Int>,
    dimensions_passed: usize,
    pub resized: Option<ResizedCount<'a>>,
    /// Which copy of a round is being written; 0 for the round itself.
    pub copy: usize,
    size: Int,
    values: usize,
    pub effort: usize,
    /// The round being repaired names an item, and its bag is empty.
    pub lacks_item: bool,
}

impl<'a> Repairer<'a> {
    /// Frees all else before the text is made.
    fn finish(self) -> (Document, Int) {
        (self.out, self.size)
    }

    pub(super) fn block(&mut self, steps: &[Step], source: &mut Source) -> Option<()> {
        let (was_resized, start) = (self.resized.is_some(), self.out.end());
        for step in steps {
            match step {
                Step::Scalar(scalar) => self.scalar(scalar, source.value())?,
                Step::Table(table) => self.table(table, source)?,
                Step::Repeat(repeat) => self.repeat(repeat, source, start)?,
                Step::OneOf(kinds) => {
                    let kind = source.length();
                    self.out.push(kind as Int);
                    self.block(&kinds[kind].steps, source)?;
                }
                Step::ClearBag(bag) => self.env.bags.clear(*bag),
                Step::UseBag(bag_use) => self.use_bag(bag_use, start),
                Step::AddToSum { total, term } => {
                    self.env[*total] = self.env[*total].saturating_add(term.eval(&self.env)?);
                }
                Step::Literal(_) | Step::Part(_) | Step::EndLine | Step::Check(_) => {}
            }
        }
        if !was_resized {
            self.resized = None;
        }
        Some(())
    }

    fn scalar(&mut self, scalar: &Scalar, old: Int) -> Option<()> {
        let (var, variable) = (scalar.var, &self.model[scalar.var]);
        if variable.role == Role::Value {
            let wanted = self.filled(var, self.renumbered(&scalar.limits, old), self.copy);
            let value = self.set_nearest(scalar, wanted + self.carried[var.0])?;
            if self.carried[var.0] != 0 {
                self.carried[var.0] += wanted - value;
            }
        } else {
            self.dimension(scalar, old)?;
        }
        if self.model.size_metric == SizeMetric::Distance && variable.is_single_integer() {
            self.record_size(scalar.limits.eval(&self.env)?.size_of(self.env[var]))?;
        }
        self.write(var, self.env[var]);
        Some(())
    }

    pub(super) fn write(&mut self, var: VarId, value: Int) {
        (self.env[var], self.written_at[var.0]) = (value, Some(self.out.end()));
        self.out.push(value);
    }

    /// Changes a scalar that was written since `start`.
    pub(super) fn rewrite(&mut self, var: VarId, value: Int, start: usize) -> Option<()> {
        let (at, old_end) = (self.written_at[var.0].filter(|&at| at >= start)?, self.out.end());
        self.out.replace(at, value);
        self.env[var] = value;
        for later in self.written_at.iter_mut().flatten().filter(|later| **later > at) {
            *later = *later + self.out.end() - old_end;
        }
        Some(())
    }

    /// A line that names an item which is no longer there names the newest one instead.
    fn use_bag(&mut self, bag_use: &BagUse, start: usize) {
        self.env.bags.forget_changes();
        if bag_use.apply(&mut self.env) || !bag_use.action.needs_item() {
            return;
        }
        let Some(item) = self.env.bags.choose(bag_use.bag, |length| length - 1) else {
            self.lacks_item = true;
            return;
        };
        for (&var, value) in bag_use.key.iter().zip(item) {
            if self.model[var].range.contains(value) {
                self.rewrite(var, value, start);
            }
        }
        bag_use.apply(&mut self.env);
    }

    /// Puts the allowed value nearest to `preferred` in the environment.
    fn set_nearest(&mut self, &Scalar { var, ref limits }: &Scalar, preferred: Int) -> Option<Int> {
        let range = limits.eval(&self.env).filter(|range| !range.is_empty())?;
        let mut solver =
            GuardSolver::for_variable(self.model, &mut self.env, var, range, &mut self.effort);
        solver.nearest(range.clamp(preferred)).ok()
    }

    /// Puts a count in the environment, resized if it is the one to be.
    fn dimension(&mut self, scalar: &Scalar, old: Int) -> Option<()> {
        let number = self.dimensions_passed;
        self.dimensions_passed += 1;
        let Some(Resize { slice, mode, .. }) =
            self.repair.resize.as_ref().filter(|resize| resize.dimension == number)
        else {
            return self.set_nearest(scalar, self.renumbered(&scalar.limits, old)).map(drop);
        };
        let change = match mode {
            ResizeMode::Cut(_) => old - self.set_nearest(scalar, old - slice.len() as Int)?,
            ResizeMode::Grow(growth) => self.set_nearest(scalar, old + growth.amount as Int)? - old,
        };
        let amount = usize::try_from(change).ok().filter(|&amount| amount > 0)?;
        let start = slice.end.saturating_sub(amount);
        let slice =
            if let ResizeMode::Cut(_) = mode { start..start + amount } else { slice.clone() };
        self.resized = Some(ResizedCount { var: scalar.var, slice, amount, mode });
        Some(())
    }

    pub(super) fn cut_mode(&self) -> Option<CutMode> {
        match self.resized.as_ref()?.mode {
            ResizeMode::Cut(mode) => Some(*mode),
            ResizeMode::Grow(_) => None,
        }
    }

    pub(super) fn growth(&self) -> Option<&'a Growth> {
        match self.resized.as_ref()?.mode {
            ResizeMode::Grow(growth) => Some(growth),
            ResizeMode::Cut(_) => None,
        }
    }

    /// What a value becomes in a copy.
    #[inline]
    pub(super) fn filled(&mut self, var: VarId, value: Int, copy: usize) -> Int {
        match self.growth().map(|growth| growth.fills[var.0]) {
            Some(Fill::Shifted(stride)) => value + stride * copy as Int,
            Some(Fill::Drawn(range)) if copy > 0 => self.rng.int_in(range),
            _ => value,
        }
    }

    /// A value whose upper bound is the lowered count is taken for a position.
    #[inline]
    pub(super) fn renumbered(&self, limits: &RangeExpr, value: Int) -> Int {
        match (&self.resized, self.cut_mode()) {
            (Some(ResizedCount { var, slice, .. }), Some(CutMode::Renumber | CutMode::Merge))
                if limits.high.shifted_variable() == Some(*var) =>
            {
                let first = Int::from(limits.high == Expr::Variable(*var));
                let position = usize::try_from(value - first);
                position.map_or(value, |it| position_after_removal(it, slice) as Int + first)
            }
            _ => value,
        }
    }

    fn record_size(&mut self, size: Int) -> Option<()> {
        self.size = self.size.max(size);
        (size <= self.repair.size_cap).then_some(())
    }

    pub(super) fn count_values(&mut self, values: usize) -> Option<()> {
        self.values = self.values.saturating_add(values);
        (self.values <= MAX_VALUES).then_some(())
    }

    /// Evaluates a count, which adds to the size unless it is a constant.
    pub(super) fn eval_count(&mut self, count: &Expr) -> Option<usize> {
        let amount = count.eval(&self.env)?;
        if count.constant().is_none() {
            self.record_size(amount)?;
        }
        usize::try_from(amount).ok().filter(|&amount| amount <= MAX_VALUES)
    }

    /// How many items a list that has `length` is to have.
    pub(super) fn wanted(&mut self, count: &Count, length: usize) -> Option<usize> {
        if let Count::Free(scalar) = count {
            self.dimension(scalar, length as Int)?;
        }
        self.eval_count(&count.expr())
    }

    /// Takes or copies the resized slice, if there is one. The list lacks its first `skipped` positions.
    pub(super) fn select(&self, length: usize, wanted: usize, skipped: usize) -> Option<Selection> {
        let near = self.resized.as_ref().map(|ResizedCount { slice, amount, .. }| {
            // Under `a[2*n]` each position of the count stands for two cells.
            let stride = (length.abs_diff(wanted) / amount).max(1);
            let place = |position: usize| position.saturating_mul(stride).saturating_sub(skipped);
            place(slice.start)..place(slice.end)
        });
        Selection::new(length, wanted, near)
    }

    /// Adds as much of what is `carried` to `value` as `range` has room for.
    #[inline]
    pub(super) fn with_share(value: Int, carried: &mut Int, range: Interval) -> Int {
        let sum = range.clamp(value + *carried);
        *carried += range.clamp(value) - sum;
        sum
    }
}
