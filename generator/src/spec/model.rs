//! A spec with its names resolved: the steps that reading, generating and shrinking all follow.

use std::ops::Index;

use super::bag::BagId;
use super::bag_use::{BagField, BagUse};
use super::check::Check;
use super::condition::{Condition, Route};
use super::constraint::Constraint;
use super::env::Env;
use super::expr::Expr;
use super::format::Format;
use super::graph::GraphProperties;
use super::grid_route::GridRoute;
use super::order::{SortOrder, Trend};
use super::part::PartEnd;
use super::paths::Paths;
use super::rounds::RoundRule;
use super::var::VarId;
use crate::graph::Edge;
use crate::interval::{Int, Interval};

/// No input holds more values than this. Each letter, row and repeat counts as one.
pub(super) const MAX_VALUES: usize = 20_000_000;

#[derive(Debug)]
pub(super) struct Model {
    pub steps: Vec<Step>,
    pub variables: Vec<Variable>,
    /// Indexed by [`RangeId`].
    pub labels: Vec<RangeLabel>,
    pub size_metric: SizeMetric,
    pub largest_size: Int,
    /// Set if the generator meets some rule by a change that can spoil another, and so must read
    /// what it wrote.
    pub recheck: Option<Constraint>,
}

impl Model {
    pub(super) fn env(&self) -> Env {
        Env::new(self.variables.len())
    }

    pub(super) fn has_counts(&self) -> bool {
        self.size_metric == SizeMetric::Counts
    }

    /// Whether it is an end of a graph's edges.
    pub(super) fn is_vertex(&self, var: VarId) -> bool {
        let has_end = |graph: &Graph| graph.ends.contains(&var);
        self.has_step(
            |step| matches!(step, Step::Repeat(it) if it.graph.as_ref().is_some_and(has_end)),
        )
    }

    /// The values that are no counts, but the upper bound of a list's values, as the side of a board is.
    pub(super) fn scales(&self) -> Vec<VarId> {
        let bounds_a_list = |var: VarId| {
            self.has_step(|step| match step {
                Step::Scalar(scalar) => {
                    self[scalar.var].is_nested && scalar.limits.high.variables().contains(&var)
                }
                Step::Table(table) => table.limits.high.variables().contains(&var),
                _ => false,
            })
        };
        let is_scale = |&var: &VarId| {
            self[var].role == Role::Value && self[var].is_single_integer() && bounds_a_list(var)
        };
        (1..self.variables.len()).map(VarId).filter(is_scale).collect()
    }

    /// Whether `test` accepts a step at any depth.
    pub(super) fn has_step(&self, test: impl Fn(&Step) -> bool) -> bool {
        let mut pending: Vec<_> = self.steps.iter().collect();
        while let Some(step) = pending.pop() {
            if test(step) {
                return true;
            }
            pending.extend(step.blocks().flatten());
        }
        false
    }
}

impl Index<VarId> for Model {
    type Output = Variable;

    fn index(&self, var: VarId) -> &Variable {
        &self.variables[var.0]
    }
}

/// What the size of an input measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeMetric {
    /// The largest count that is not a constant.
    Counts,
    /// With no such count: the largest [`Interval::size_of`] an integer outside arrays and blocks.
    Distance,
}

#[derive(Debug)]
pub(super) struct Variable {
    /// Safe to print.
    pub name: String,
    pub format: Format,
    /// Holds every value that it can take; for a table, every cell.
    pub range: Interval,
    /// For a table, the range of its sum, which is what expressions see of it.
    pub sum: Option<Interval>,
    /// Whether it is declared inside a block.
    pub is_nested: bool,
    pub role: Role,
    /// Conditions from later steps that depend on it, so that a valid value can be chosen at once.
    /// Reading does not use these: each step checks its own rules.
    pub guards: Vec<Guard>,
    /// For a table, whether a later step looks at its cells.
    pub keeps_cells: bool,
    /// For a table, whether one of its cells says how many of something there are.
    pub holds_counts: bool,
    /// For a table, the conditions that its cells are chosen to meet.
    pub cell_rules: Vec<Check>,
    /// For a table, the conditions on how often a value occurs in it.
    pub tally_rules: Vec<Guard>,
    /// Set if a rule ties it to its value in the round or the cell before.
    pub trend: Option<Trend>,
    pub taken_from: Option<BagField>,
}

impl Variable {
    /// Holds what it can stand for in an expression.
    pub(super) fn operand_range(&self) -> Interval {
        self.sum.unwrap_or(self.range)
    }

    /// Whether it counts towards [`SizeMetric::Distance`].
    pub(super) fn is_single_integer(&self) -> bool {
        !self.is_nested && self.sum.is_none() && matches!(self.format, Format::Integer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Value,
    /// It decides how many of something there are.
    Count,
    /// A count of the vertices of a graph that may be dense.
    Vertices,
    /// A count whose sum with later ones is bounded.
    Term,
    /// A count whose product with later ones is bounded.
    Factor,
    /// A count of repeats that share a [`SumLimit`].
    Rounds,
}

#[derive(Debug)]
pub(super) struct Guard {
    pub condition: Condition,
    pub constraint: Constraint,
}

#[derive(Debug)]
pub(super) enum Step {
    Literal(String),
    Scalar(Scalar),
    Table(Box<Table>),
    /// The next step is a part of a token, and the one after it follows with no space.
    Part(PartEnd),
    EndLine,
    Check(Check),
    /// Adds to the running total of an enclosing [`SumLimit`].
    AddToSum {
        total: VarId,
        term: Expr,
    },
    ClearBag(BagId),
    UseBag(BagUse),
    Repeat(Box<Repeat>),
    OneOf(Vec<LineKind>),
}

impl Step {
    /// The blocks directly inside it.
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[Step]> {
        let (body, kinds) = match self {
            Self::Repeat(repeat) => (Some(&repeat.body[..]), &[][..]),
            Self::OneOf(kinds) => (None, &kinds[..]),
            _ => (None, &[][..]),
        };
        (body.into_iter()).chain(kinds.iter().map(|kind| &kind.steps[..]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RangeId(pub usize);

/// A range whose ends may depend on earlier values.
#[derive(Clone, Debug)]
pub(super) struct RangeExpr {
    pub id: RangeId,
    pub low: Expr,
    pub high: Expr,
    /// Its offset in the source.
    pub at: usize,
}

impl RangeExpr {
    #[inline]
    pub(super) fn eval(&self, env: &Env) -> Option<Interval> {
        Some(Interval::new(self.low.eval(env)?, self.high.eval(env)?))
    }
}

/// How messages describe a range. An end that no case has to reach has no text.
#[derive(Debug)]
pub(super) struct RangeLabel {
    pub line: usize,
    pub subject: String,
    pub low: Option<String>,
    pub high: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Scalar {
    pub var: VarId,
    pub limits: RangeExpr,
}

#[derive(Debug)]
pub(super) enum Count {
    Exact(Expr),
    /// The input does not state it: a string's own length, or lines up to the end of the file.
    Free(Scalar),
}

impl Count {
    pub(super) fn expr(&self) -> Expr {
        match self {
            Self::Exact(expr) => expr.clone(),
            Self::Free(scalar) => scalar.var.into(),
        }
    }
}

/// An array, a string, a matrix or a grid. Its variable holds the sum of its cells.
#[derive(Debug)]
pub(super) struct Table {
    pub var: VarId,
    /// With rows, it takes whole lines and ends them itself.
    pub rows: Option<Expr>,
    pub columns: Count,
    /// The range of a cell that is not a counted letter.
    pub limits: RangeExpr,
    pub rules: ArrayRules,
    pub counted_letters: Vec<CountedLetter>,
    /// The constant after an array whose length is not stated.
    pub marker: Option<String>,
    /// Paths through a grid whose ends are known once its cells are.
    pub routes: Vec<GridRoute>,
}

impl Table {
    pub(super) const EVEN_RULE: &str = "these brackets have an even length";
    pub(super) const COVERING_RULE: &str = "there is a cell for each value of this range";
}

/// How the cells of an array relate to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ArrayRules {
    pub distinct: bool,
    pub order: Option<SortOrder>,
    /// Cell `i`, counted from 1, is at most `i`: the parent of vertex `i + 1`.
    pub parents: bool,
    /// The letters are pairs of brackets, which match.
    pub balanced: bool,
    /// Every value of the range occurs.
    pub covering: bool,
    /// The values that occur are the lowest of the range, with none left out.
    pub gapless: bool,
}

impl ArrayRules {
    /// Brackets are checked and balanced in far less room than their values would take.
    pub(super) fn need_all_cells(self) -> bool {
        Self { balanced: false, ..self } != Self::default()
    }
}

/// A letter that a table holds a bounded number of times.
#[derive(Debug)]
pub(super) struct CountedLetter {
    pub value: Int,
    pub count: RangeExpr,
}

#[derive(Debug)]
pub(super) struct Repeat {
    pub count: Count,
    pub body: Vec<Step>,
    pub sum_limits: Vec<SumLimit>,
    pub round_rules: Vec<RoundRule>,
    /// Holds the number of the round, from 1.
    pub counter: Option<VarId>,
    /// The values that the next round looks back at.
    pub remembered: Vec<VarId>,
    /// Where it ends, if its count is free.
    pub end: RepeatEnd,
    /// If present, each round is an edge, and the first two steps are its ends.
    pub graph: Option<Graph>,
    /// Its offset in the source.
    pub at: usize,
}

#[derive(Debug)]
pub(super) enum RepeatEnd {
    File,
    /// All its rounds stand on one line.
    Line,
    /// Before a line of just these tokens.
    MarkerLine(Vec<String>),
    /// Before this token, on the line of its rounds.
    MarkerToken(String),
}

impl Repeat {
    /// Prepares for round `index`, counted from 0, while `env` holds the round before it.
    #[inline]
    pub(super) fn enter_round(&self, index: usize, env: &mut Env) {
        if let Some(counter) = self.counter {
            env[counter] = index as Int;
        }
        for &var in &self.remembered {
            if index == 0 { env.forget(var) } else { env.remember(var) }
        }
        if let Some(counter) = self.counter {
            env[counter] += 1;
        }
    }

    pub(super) fn has_checks(&self) -> bool {
        (self.body.iter()).any(|step| matches!(step, Step::Check(_)))
    }
}

/// A bound on a sum over the rounds of a [`Repeat`].
#[derive(Debug)]
pub(super) struct SumLimit {
    pub total: VarId,
    /// Holds the most that the round being generated may add.
    pub allowance: VarId,
    pub term: Expr,
    /// No round adds less.
    pub least_term: Int,
    /// Only its upper end is used.
    pub limit: RangeExpr,
}

impl SumLimit {
    pub(super) const RULE: &str = "this sum stays within its bound";

    pub(super) fn constraint(&self) -> Constraint {
        Constraint { at: self.limit.at, rule: Self::RULE }
    }
}

#[derive(Debug)]
pub(super) struct Graph {
    pub first_vertex: Int,
    pub vertices: Expr,
    pub ends: [VarId; 2],
    pub properties: GraphProperties,
    /// Whether a condition asks for a path in it.
    pub keeps_paths: bool,
    /// A path whose ends are known before the edges are.
    pub route: Option<Route>,
}

impl Graph {
    /// The edge between two vertices as an input numbers them.
    pub(super) fn edge(&self, labels: [Int; 2]) -> Edge {
        let [from, to] = labels.map(|label| (label - self.first_vertex) as usize);
        Edge::new(from, to)
    }

    /// Lets later conditions look for paths.
    pub(super) fn publish(&self, vertices: usize, edges: &[Edge], env: &mut Env) {
        if self.keeps_paths {
            let paths = Paths::new(self.first_vertex, vertices, edges, self.properties.directed);
            env.set_graph(self.ends[0], paths);
        }
    }

    pub(super) fn label(&self, vertex: usize) -> Int {
        vertex as Int + self.first_vertex
    }
}

/// One kind of query line. Its first step is the literal `tag`.
#[derive(Debug)]
pub(super) struct LineKind {
    pub tag: String,
    pub steps: Vec<Step>,
}
