//! The state of a compilation: scopes, variables and their guards.

use std::cell::RefCell;

use super::subtask_rule::SubtaskRule;
use super::volume::{self, Oversize};
use crate::interval::{Int, Interval};
use crate::spec::bag::BagId;
use crate::spec::check::Check;
use crate::spec::condition::Condition;
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, excerpt, quoted};
use crate::spec::expr::{Expr, Operator};
use crate::spec::format::Format;
use crate::spec::model::{
    Guard, MAX_VALUES, Model, RangeLabel, Role, Scalar, SizeMetric, Step, SumLimit, Variable,
};
use crate::spec::rounds::RoundRule;
use crate::spec::syntax::ast::{Snippet, Subtask};
use crate::spec::var::VarId;
use crate::suggest::did_you_mean;

pub(super) type CompileResult<T> = Result<T, OffsetError>;

pub(super) struct Compiler<'a> {
    pub source: &'a str,
    pub variables: Vec<Variable>,
    pub labels: Vec<RangeLabel>,
    pub scope: Scope<'a>,
    /// The enclosing scopes, outermost first.
    pub outer: Vec<Scope<'a>>,
    /// The repeat that ended last, whose names a bound on a sum may still use.
    pub last_repeat: Scope<'a>,
    /// Whether some count is not a constant.
    pub has_counts: bool,
    /// Each scalar with its range.
    pub scalars: Vec<Scalar>,
    pub shared_bounds: Vec<SharedBound>,
    /// The conditions of the subtask that is being compiled.
    pub subtask: Vec<SubtaskRule<'a>>,
    /// Whether a condition is being compiled, which alone may look at the previous round.
    pub is_in_condition: bool,
    /// The tables whose cells a later step looks at.
    pub kept_tables: RefCell<Vec<VarId>>,
    pub bags: Vec<BagState<'a>>,
    pub recheck: Option<Constraint>,
}

/// A value that shares a bound with `later` ones. If they turn out to be counts, it takes `role`.
pub(super) struct SharedBound {
    pub var: VarId,
    pub role: Role,
    pub later: Vec<VarId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ScopeKind {
    #[default]
    File,
    Repeat,
    /// One line of a `one of`.
    Line,
}

/// A block while it is being compiled.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The number of its first variable.
    pub start: usize,
    pub kind: ScopeKind,
    pub names: Vec<Binding<'a>>,
    pub steps: Vec<Step>,
    pub sum_limits: Vec<SumLimit>,
    pub round_rules: Vec<RoundRule>,
    pub counter: Option<VarId>,
    pub remembered: Vec<VarId>,
    pub bags: Vec<BagBinding<'a>>,
    /// From ranges that depend on the cell. They wait until their line has been read.
    pub range_checks: Vec<Check>,
    /// Whether each round is an edge.
    pub is_graph: bool,
}

/// A bag, where it was first named.
pub(super) struct BagState<'a> {
    pub name: Snippet<'a>,
    pub is_filled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct BagBinding<'a> {
    pub name: &'a str,
    pub bag: BagId,
    /// How many values make up an item.
    pub fields: usize,
}

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub var: VarId,
    /// The number of cells, if it is a table.
    pub length: Option<Expr>,
    /// Whether it is a grid or a matrix.
    pub has_rows: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(source: &'a str, subtask: Option<&'a Subtask<'a>>) -> Self {
        let mut compiler = Self {
            source,
            variables: Vec::new(),
            labels: Vec::new(),
            scope: Scope::default(),
            outer: Vec::new(),
            last_repeat: Scope::default(),
            has_counts: false,
            scalars: Vec::new(),
            shared_bounds: Vec::new(),
            subtask: subtask.map(SubtaskRule::all_of).unwrap_or_default(),
            is_in_condition: false,
            kept_tables: RefCell::default(),
            bags: Vec::new(),
            recheck: None,
        };
        compiler.hidden_variable("the size");
        compiler
    }

    pub(super) fn variable(&mut self, name: String, format: Format, range: Interval) -> VarId {
        self.variables.push(Variable {
            name,
            format,
            range,
            sum: None,
            is_nested: !self.outer.is_empty(),
            role: Role::Value,
            guards: Vec::new(),
            keeps_cells: false,
            holds_counts: false,
            cell_rules: Vec::new(),
            tally_rules: Vec::new(),
            trend: None,
            taken_from: None,
        });
        VarId(self.variables.len() - 1)
    }

    /// A variable for internal use, which no expression of the spec can name.
    pub(super) fn hidden_variable(&mut self, name: &str) -> VarId {
        self.variable(name.to_owned(), Format::Integer, Interval::new(0, 0))
    }

    pub(super) fn declare(
        &mut self,
        name: Snippet<'a>,
        format: Format,
        range: Interval,
    ) -> CompileResult<VarId> {
        if self.is_visible(name.text) {
            let cause = format!("{} is already defined", quoted(name.text));
            return Err(OffsetError::new(name.at, cause).hint("give this value another name"));
        }
        let var = self.variable(excerpt(name.text), format, range);
        self.scope.names.push(Binding { name: name.text, var, length: None, has_rows: false });
        Ok(var)
    }

    pub(super) fn is_visible(&self, name: &str) -> bool {
        self.visible().any(|binding| binding.name == name)
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = &Binding<'a>> {
        let scopes = self.outer.iter().chain([&self.scope]);
        scopes.flat_map(|scope| &scope.names)
    }

    pub(super) fn look_up(&self, name: Snippet) -> CompileResult<&Binding<'a>> {
        let found = self.visible().find(|binding| binding.name == name.text);
        found.ok_or_else(|| {
            let hint = match self.similar_name(name.text) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None if self.last_repeat.names.iter().any(|it| it.name == name.text) => {
"it is known only inside its `repeat` or its parentheses, so put the condition there".into()
}
None => {
"a name is known after its value is read, up to the end of its block".into()
}
            };
            OffsetError::new(name.at, format!("{} is unknown here", quoted(name.text))).hint(hint)
        })
    }

    /// The visible name that `typed` may be a typo of; of several, the first in the alphabet.
    fn similar_name(&self, typed: &str) -> Option<String> {
        let mut names: Vec<_> = self.visible().map(|binding| binding.name).collect();
        names.sort_unstable();
        // Any two names as short as `n` and `k` are one edit apart, so only their case may differ.
        if typed.len() < 3 {
            names.retain(|name| name.to_lowercase() == typed.to_lowercase());
        }
        did_you_mean(typed, names)
    }

    /// Compiles a nested block.
    pub(super) fn nested<T>(
        &mut self,
        kind: ScopeKind,
        body: impl FnOnce(&mut Self) -> CompileResult<T>,
    ) -> CompileResult<(Scope<'a>, T)> {
        let inner = Scope { start: self.variables.len(), kind, ..Scope::default() };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        let result = body(self)?;
        let enclosing = self.outer.pop().unwrap_or_default();
        Ok((std::mem::replace(&mut self.scope, enclosing), result))
    }

    pub(super) fn range_of(&self, var: VarId) -> Interval {
        self.variables[var.0].operand_range()
    }

    pub(super) fn bound(&self, expr: &Expr) -> Option<Interval> {
        expr.bound(&|var| self.range_of(var))
    }

    /// Makes `condition` a guard of its last variable. One from an outer block is left alone,
    /// since this block may never run, and so is a table, whose guards are about its sum.
    pub(super) fn add_guard(&mut self, condition: Condition, constraint: Constraint) {
        if let Some(last) = condition.variables().pop()
            && last.0 >= self.scope.start
            && !condition.terms().into_iter().any(|term| term.table() == Some(last))
        {
            let guards = &mut self.variables[last.0].guards;
            guards.push(Guard { condition, constraint });
        }
    }

    pub(super) fn require_at_most(&mut self, left: &Expr, right: &Expr, constraint: Constraint) {
        let bounds = self.bound(left).zip(self.bound(right));
        if bounds.is_none_or(|(left, right)| left.high > right.low) {
            self.add_guard(Condition::at_most(left, right), constraint);
        }
    }

    /// Keeps `amount` within what `cap` holds. Each of its variables from number `start` on must
    /// leave room for the least that the later ones can be.
    pub(super) fn keep_below_cap(
        &mut self,
        amount: &Expr,
        cap: VarId,
        start: usize,
        constraint: Constraint,
    ) {
        if amount.terms().into_iter().any(|term| term.table().is_some()) {
            return;
        }
        for var in amount.variables().into_iter().filter(|var| var.0 >= start) {
            let least = amount.substitute(&|later| (later > var).then(|| self.range_of(later).low));
            if self.is_monotonic(amount) || least == *amount {
                let condition = Condition::at_most(least, cap);
                let guards = &mut self.variables[var.0].guards;
                guards.push(Guard { condition, constraint });
            }
        }
    }

    /// Whether `expr` is sure not to fall as any of its variables rises.
    fn is_monotonic(&self, expr: &Expr) -> bool {
        let Expr::Apply(operator, operands) = expr else {
            return true;
        };
        let natural = |operand| self.bound(operand).is_some_and(|range| range.low >= 0);
        operands.iter().all(|operand| self.is_monotonic(operand))
            && match operator {
                Operator::Add | Operator::Min | Operator::Max => true,
                Operator::Multiply | Operator::Power => operands.iter().all(natural),
                Operator::Subtract | Operator::Divide => operands[1].constant().is_some(),
                Operator::Remainder => false,
            }
    }

    pub(super) fn raise_role(&mut self, expr: &Expr, role: Role) {
        let cells: Vec<_> = expr.terms().into_iter().filter_map(Expr::cell).collect();
        cells.iter().for_each(|cell| self.variables[cell.table.0].holds_counts = true);
        let subscripts = cells.iter().flat_map(|cell| [&cell.row, &cell.column]);
        let positions: Vec<_> = subscripts.flat_map(Expr::variables).collect();
        for var in expr.variables().into_iter().filter(|var| !positions.contains(var)) {
            let variable = &mut self.variables[var.0];
            if variable.sum.is_none() {
                variable.role = variable.role.max(role);
            }
        }
    }

    pub(super) fn finish(mut self, oversize: Oversize) -> CompileResult<Model> {
        self.raise_lower_bound_roles();
        self.assign_shared_roles();
        for table in self.kept_tables.take() {
            self.variables[table.0].keeps_cells = true;
        }
        let steps = std::mem::take(&mut self.scope.steps);
        let largest_count = match volume::check(&steps, &|expr| self.bound(expr)) {
            Err(_) if oversize == Oversize::Allow => MAX_VALUES as Int,
            checked => checked?,
        };
        let (size_metric, largest_size) = if self.has_counts {
            (SizeMetric::Counts, largest_count)
        } else {
            (SizeMetric::Distance, self.largest_distance())
        };
        Ok(Model {
            steps,
            variables: self.variables,
            labels: self.labels,
            size_metric,
            largest_size: largest_size.clamp(1, u64::MAX.into()),
            recheck: self.recheck,
        })
    }

    /// A value that a count must exceed has to stay small for the count to be small.
    fn raise_lower_bound_roles(&mut self) {
        for Scalar { var, limits } in self.scalars.clone().iter().rev() {
            if self.variables[var.0].role != Role::Value {
                self.raise_role(&limits.low, Role::Count);
            }
        }
    }

    /// Tells each count that shares a bound with later counts to leave them room.
    fn assign_shared_roles(&mut self) {
        for SharedBound { var, role, later } in &self.shared_bounds {
            let is_count = |var: &VarId| self.variables[var.0].role != Role::Value;
            // Keeping `n` small under `k in 0..n` would leave `k` no room at all.
            let mut counts = self.scalars.iter().filter(|scalar| is_count(&scalar.var));
            let bounds_a_count = counts.any(|count| count.limits.high.variables().contains(var));
            if is_count(var) && later.iter().any(is_count) && !bounds_a_count {
                self.variables[var.0].role = *role;
            }
        }
    }

    fn largest_distance(&self) -> Int {
        let integers = (self.variables.iter()).filter(|variable| variable.is_single_integer());
        let distances = integers
            .map(|Variable { range, .. }| range.size_of(range.low).max(range.size_of(range.high)));
        distances.max().unwrap_or(0)
    }
}
