//! Walks the steps of a spec over an input, checking every rule.

use std::collections::HashSet;

use countercase_solver::InputError;

use super::cursor::Cursor;
use crate::graph::Edge;
use crate::interval::{Int, Interval};
use crate::spec::bounds::BoundsReached;
use crate::spec::document::{Node, Record};
use crate::spec::error::quoted;
use crate::spec::expr::{Env, Expr, VarId};
use crate::spec::format::Strictness;
use crate::spec::graph::GraphViolation;
use crate::spec::model::{
    Check, Count, Graph, LineKind, MAX_VALUES, Model, RangeExpr, Repeat, Step,
};

pub(super) type ReadResult<T> = Result<T, InputError>;

/// With `KEEP` it builds the tree of values; without, every record comes back empty.
pub(super) struct Reader<'a, const KEEP: bool> {
    pub model: &'a Model,
    pub cursor: Cursor<'a>,
    pub env: Env,
    pub reached: BoundsReached,
    pub values: usize,
}

impl<'a, const KEEP: bool> Reader<'a, KEEP> {
    pub(super) fn new(model: &'a Model, input: &'a [u8], strictness: Strictness) -> Self {
        Self {
            model,
            cursor: Cursor::new(input, strictness),
            env: model.env(),
            reached: BoundsReached::none(model),
            values: 0,
        }
    }

    pub(super) fn file(&mut self) -> ReadResult<Record> {
        let record = self.block(&self.model.steps)?;
        self.cursor.end_file().map(|()| record)
    }

    fn block(&mut self, steps: &[Step]) -> ReadResult<Record> {
        let mut record = Vec::with_capacity(if KEEP { steps.len() } else { 0 });
        for step in steps {
            let mut keep = |node| {
                if KEEP {
                    record.push(node);
                }
            };
            match step {
                Step::Scalar(scalar) => {
                    self.count_values(1)?;
                    let range = self.range(&scalar.limits)?;
                    let value = self.value(scalar.var, range, String::new)?;
                    (self.reached).note(scalar.limits.id, range, Interval::new(value, value));
                    self.env[scalar.var] = value;
                    keep(Node::Value(scalar.var, value));
                }
                Step::Table(table) => keep(Node::Cells(table.var, self.table(table)?)),
                Step::Repeat(repeat) => keep(Node::Rounds(self.repeat(repeat)?)),
                Step::OneOf(kinds) => keep(self.one_of(kinds)?),
                Step::EndLine => keep(self.cursor.end_line().map(|()| Node::Blank)?),
                Step::Literal(text) => keep(self.literal(text).map(|()| Node::Blank)?),
                Step::Check(check) => keep(self.check(check).map(|()| Node::Blank)?),
                Step::AddToSum { total, term } => {
                    self.env[*total] = self.env[*total].saturating_add(self.eval(term)?);
                    keep(Node::Blank);
                }
            }
        }
        Ok(record)
    }

    /// Counts values towards the limit, which also bounds the work on empty rows and repeats.
    #[inline]
    pub(super) fn count_values(&mut self, values: usize) -> ReadResult<()> {
        self.values = self.values.saturating_add(values);
        if self.values > MAX_VALUES {
            let cause = format!("the input would hold more than {MAX_VALUES} values");
            return Err(self.cursor.error(cause));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn eval(&self, expr: &Expr) -> ReadResult<Int> {
        expr.eval(&self.env).ok_or_else(|| {
            let cause = "with these values the spec divides by zero or raises to a negative power";
            self.cursor.error(cause.to_owned())
        })
    }

    #[inline]
    pub(super) fn range(&self, limits: &RangeExpr) -> ReadResult<Interval> {
        Ok(Interval::new(self.eval(&limits.low)?, self.eval(&limits.high)?))
    }

    pub(super) fn count(&self, expr: &Expr) -> ReadResult<usize> {
        match self.eval(expr)? {
            count @ ..0 => {
                Err((self.cursor).error(format!("these values make a count of {count}")))
            }
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    /// Checks a number that the input implies but does not write, such as the length of a string.
    pub(super) fn check_implicit(&mut self, limits: &RangeExpr, amount: Int) -> ReadResult<()> {
        let range = self.range(limits)?;
        if !range.contains(amount) {
            let subject = &self.model.labels[limits.id.0].subject;
            let allowed = match range {
                Interval { low: Int::MIN, high } => format!("at most {high}"),
                Interval { low, high } if low == high => low.to_string(),
                Interval { low, high } => format!("in {low}..{high}"),
            };
            return Err(
                (self.cursor).error(format!("{subject} is {amount}, but must be {allowed}"))
            );
        }
        (self.reached).note(limits.id, range, Interval::new(amount, amount));
        Ok(())
    }

    /// `subscript` completes the name, if something is wrong.
    #[inline]
    pub(super) fn value(
        &mut self,
        var: VarId,
        range: Interval,
        subscript: impl Fn() -> String,
    ) -> ReadResult<Int> {
        let format = &self.model[var].format;
        let token = self.cursor.token();
        match token.and_then(|token| format.read(token, self.cursor.strictness)) {
            Some(value) if range.contains(value) => Ok(value),
            _ => Err(self.bad_value(var, range, &subscript(), token)),
        }
    }

    #[cold]
    fn bad_value(
        &self,
        var: VarId,
        range: Interval,
        subscript: &str,
        token: Option<&[u8]>,
    ) -> InputError {
        let format = &self.model[var].format;
        let name = format!("{}{subscript}", self.model[var].name);
        let Some(token) = token else {
            return self.cursor.expected(&name);
        };
        let allowed = match format.read(token, self.cursor.strictness) {
            Some(_) => format!("in {}..{}", format.show(range.low), format.show(range.high)),
            None => format.describe(),
        };
        (self.cursor).error(format!("{name} is {}, but must be {allowed}", quoted(token)))
    }

    fn literal(&mut self, text: &str) -> ReadResult<()> {
        self.count_values(1)?;
        match self.cursor.token() {
            Some(token) if token == text.as_bytes() => Ok(()),
            Some(token) => Err((self.cursor).error(format!(
                "expected {}, found {}",
                quoted(text),
                quoted(token)
            ))),
            None => Err(self.cursor.expected(&quoted(text))),
        }
    }

    fn check(&self, check: &Check) -> ReadResult<()> {
        if check.condition.holds(&self.env) {
            return Ok(());
        }
        let cause = format!("{} does not hold", check.text);
        Err(self.cursor.error(match self.show_values(&check.shown) {
            values if values.is_empty() => cause,
            values => format!("{cause} for {values}"),
        }))
    }

    /// As in "l = 5, r = 3".
    fn show_values(&self, variables: &[VarId]) -> String {
        let values = variables.iter().take(6).map(|&var| {
            let variable = &self.model[var];
            format!("{} = {}", variable.name, variable.format.show(self.env[var]))
        });
        values.collect::<Vec<_>>().join(", ")
    }

    fn one_of(&mut self, kinds: &[LineKind]) -> ReadResult<Node> {
        let tag = self.cursor.peek();
        let Some(kind) = (kinds.iter()).position(|kind| Some(kind.tag.as_bytes()) == tag) else {
            let tags: Vec<_> = kinds.iter().map(|kind| &*kind.tag).collect();
            return Err((self.cursor).expected(&format!("one of {}", quoted(tags.join(", ")))));
        };
        Ok(Node::Kind(kind, self.block(&kinds[kind].steps)?))
    }

    fn repeat(&mut self, repeat: &Repeat) -> ReadResult<Vec<Record>> {
        let exact_count = match &repeat.count {
            Count::Exact(count) => Some(self.count(count)?),
            Count::Free(_) => None,
        };
        for sum_limit in &repeat.sum_limits {
            self.env[sum_limit.total] = 0;
        }
        let start = self.cursor.offset();
        let (mut rounds, mut edges, mut done) = (Vec::new(), Vec::new(), 0);
        let mut seen = vec![HashSet::new(); repeat.distinct_keys.len()];
        while exact_count.map_or_else(|| !self.cursor.at_file_end(), |count| done < count) {
            self.count_values(1)?;
            let round = self.block(&repeat.body)?;
            done += 1;
            if KEEP {
                rounds.push(round);
            }
            self.check_distinct(repeat, &mut seen)?;
            if let Some(graph) = &repeat.graph {
                edges.push(graph.edge(graph.ends.map(|end| self.env[end])));
            }
        }
        if let Count::Free(count) = &repeat.count {
            self.check_implicit(&count.limits, done as Int)?;
        }
        for sum_limit in &repeat.sum_limits {
            self.check_implicit(&sum_limit.limit, self.env[sum_limit.total])?;
        }
        if let Some(graph) = &repeat.graph {
            self.graph(graph, &edges, start)?;
        }
        Ok(rounds)
    }

    /// Checks that the round just read differs from those `seen`, and adds it to them.
    fn check_distinct(&self, repeat: &Repeat, seen: &mut [HashSet<Vec<Int>>]) -> ReadResult<()> {
        for (key, seen) in repeat.distinct_keys.iter().zip(seen) {
            if !seen.insert(self.env.values_of(key)) {
                let cause = format!("{} came before, but must be new", self.show_values(key));
                return Err(self.cursor.error(cause));
            }
        }
        Ok(())
    }

    /// The edges were read from offset `start` on.
    fn graph(&mut self, graph: &Graph, edges: &[Edge], start: usize) -> ReadResult<()> {
        let vertices = self.count(&graph.vertices)?;
        if vertices == 0 {
            return Err(self.cursor.error("a graph needs a vertex".to_owned()));
        }
        self.count_values(vertices)?;
        let label = |vertex| graph.label(vertex);
        let (edge, problem) = match graph.properties.first_violation(vertices, edges) {
            None => return Ok(()),
            Some(GraphViolation::Disconnected { vertex }) => {
                let (first, disconnected) = (label(0), label(vertex));
                let cause =
                    format!("the graph is not connected: no path joins {first} and {disconnected}");
                return Err(self.cursor.error(cause));
            }
            Some(GraphViolation::Loop { edge }) => (edge, "is a loop"),
            Some(GraphViolation::Repeated { edge }) => (edge, "repeats an earlier one"),
            Some(GraphViolation::Cycle { edge }) => (edge, "lies on a cycle"),
        };
        let (from, to) = (label(edges[edge].from), label(edges[edge].to));
        let at = self.cursor.line_below(start, edge);
        Err((self.cursor).error_at(at, format!("the edge {from} {to} {problem}")))
    }
}
