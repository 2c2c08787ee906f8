//! Walks the steps of a spec over an input, checking every rule.

use std::collections::HashSet;

use countercase_solver::InputError;

use super::cursor::Cursor;
use crate::graph::Edge;
use crate::interval::{Int, Interval};
use crate::spec::document::{Node, Record};
use crate::spec::error::quoted;
use crate::spec::expr::{Env, Expr, VarId};
use crate::spec::format::Rigour;
use crate::spec::graph::Flaw;
use crate::spec::model::{Check, Count, Graph, Kind, MOST_VALUES, Model, Repeat, Span, Step};
use crate::spec::reach::BoundsReached;

pub(super) type Read<T> = Result<T, InputError>;

/// With `KEEP` it builds the tree of values; without, every record comes back empty.
pub(super) struct Reader<'a, const KEEP: bool> {
    pub model: &'a Model,
    pub cursor: Cursor<'a>,
    pub env: Env,
    pub reached: BoundsReached,
    pub values: usize,
}

impl<'a, const KEEP: bool> Reader<'a, KEEP> {
    pub(super) fn new(model: &'a Model, input: &'a [u8], rigour: Rigour) -> Self {
        Self {
            model,
            cursor: Cursor::new(input, rigour),
            env: model.env(),
            reached: BoundsReached::none(model),
            values: 0,
        }
    }

    pub(super) fn file(&mut self) -> Read<Record> {
        let record = self.block(&self.model.steps)?;
        self.cursor.end_file().map(|()| record)
    }

    fn block(&mut self, steps: &[Step]) -> Read<Record> {
        let mut record = Vec::with_capacity(if KEEP { steps.len() } else { 0 });
        for step in steps {
            let mut keep = |node| {
                if KEEP {
                    record.push(node);
                }
            };
            match step {
                Step::Scalar(scalar) => {
                    self.tally(1)?;
                    let range = self.range(&scalar.span)?;
                    let value = self.value(scalar.var, range, String::new)?;
                    (self.reached).note(scalar.span.id, range, Interval::new(value, value));
                    self.env[scalar.var] = value;
                    keep(Node::Value(scalar.var, value));
                }
                Step::Table(table) => keep(Node::Cells(table.var, self.table(table)?)),
                Step::Repeat(repeat) => keep(Node::Rounds(self.repeat(repeat)?)),
                Step::OneOf(kinds) => keep(self.one_of(kinds)?),
                Step::EndLine => keep(self.cursor.end_line().map(|()| Node::Blank)?),
                Step::Literal(text) => keep(self.literal(text).map(|()| Node::Blank)?),
                Step::Check(check) => keep(self.check(check).map(|()| Node::Blank)?),
                Step::Spend { total, cost } => {
                    self.env[*total] = self.env[*total].saturating_add(self.eval(cost)?);
                    keep(Node::Blank);
                }
            }
        }
        Ok(record)
    }

    /// Counts values towards the limit, which also bounds the work on empty rows and repeats.
    #[inline]
    pub(super) fn tally(&mut self, values: usize) -> Read<()> {
        self.values = self.values.saturating_add(values);
        if self.values > MOST_VALUES {
            let cause = format!("the input would hold more than {MOST_VALUES} values");
            return Err(self.cursor.error(cause));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn eval(&self, expr: &Expr) -> Read<Int> {
        expr.eval(&self.env).ok_or_else(|| {
            let cause = "with these values the spec divides by zero or raises to a negative power";
            self.cursor.error(cause.to_owned())
        })
    }

    #[inline]
    pub(super) fn range(&self, span: &Span) -> Read<Interval> {
        Ok(Interval::new(self.eval(&span.low)?, self.eval(&span.high)?))
    }

    pub(super) fn count(&self, expr: &Expr) -> Read<usize> {
        match self.eval(expr)? {
            count @ ..0 => {
                Err((self.cursor).error(format!("these values make a count of {count}")))
            }
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    /// Checks a number that the input shows by its shape and does not write.
    pub(super) fn measured(&mut self, span: &Span, amount: Int) -> Read<()> {
        let range = self.range(span)?;
        if !range.contains(amount) {
            let subject = &self.model.labels[span.id.0].subject;
            let allowed = match range {
                Interval { low: Int::MIN, high } => format!("at most {high}"),
                Interval { low, high } if low == high => low.to_string(),
                Interval { low, high } => format!("in {low}..{high}"),
            };
            return Err(
                (self.cursor).error(format!("{subject} is {amount}, but must be {allowed}"))
            );
        }
        (self.reached).note(span.id, range, Interval::new(amount, amount));
        Ok(())
    }

    /// `subscript` completes the name, if something is wrong.
    #[inline]
    pub(super) fn value(
        &mut self,
        var: VarId,
        range: Interval,
        subscript: impl Fn() -> String,
    ) -> Read<Int> {
        let format = &self.model[var].format;
        let token = self.cursor.token();
        match token.and_then(|token| format.read(token, self.cursor.rigour)) {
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
        let allowed = match format.read(token, self.cursor.rigour) {
            Some(_) => format!("in {}..{}", format.show(range.low), format.show(range.high)),
            None => format.describe(),
        };
        (self.cursor).error(format!("{name} is {}, but must be {allowed}", quoted(token)))
    }

    fn literal(&mut self, text: &str) -> Read<()> {
        self.tally(1)?;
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

    fn check(&self, check: &Check) -> Read<()> {
        if check.condition.holds(&self.env) {
            return Ok(());
        }
        let cause = format!("{} does not hold", check.text);
        Err(self.cursor.error(match self.listed(&check.shown) {
            values if values.is_empty() => cause,
            values => format!("{cause} for {values}"),
        }))
    }

    /// As in "l = 5, r = 3".
    fn listed(&self, variables: &[VarId]) -> String {
        let values = variables.iter().take(6).map(|&var| {
            let variable = &self.model[var];
            format!("{} = {}", variable.name, variable.format.show(self.env[var]))
        });
        values.collect::<Vec<_>>().join(", ")
    }

    fn one_of(&mut self, kinds: &[Kind]) -> Read<Node> {
        let tag = self.cursor.peek();
        let Some(kind) = (kinds.iter()).position(|kind| Some(kind.tag.as_bytes()) == tag) else {
            let tags: Vec<_> = kinds.iter().map(|kind| &*kind.tag).collect();
            return Err((self.cursor).expected(&format!("one of {}", quoted(tags.join(", ")))));
        };
        Ok(Node::Kind(kind, self.block(&kinds[kind].steps)?))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Read<Vec<Record>> {
        let stated = match &repeat.count {
            Count::Exact(count) => Some(self.count(count)?),
            Count::Free(_) => None,
        };
        for budget in &repeat.budgets {
            self.env[budget.total] = 0;
        }
        let start = self.cursor.offset();
        let (mut rounds, mut edges, mut done) = (Vec::new(), Vec::new(), 0);
        let mut seen = vec![HashSet::new(); repeat.keys.len()];
        while stated.map_or_else(|| !self.cursor.at_file_end(), |count| done < count) {
            self.tally(1)?;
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
            self.measured(&count.span, done as Int)?;
        }
        for budget in &repeat.budgets {
            self.measured(&budget.limit, self.env[budget.total])?;
        }
        if let Some(graph) = &repeat.graph {
            self.graph(graph, &edges, start)?;
        }
        Ok(rounds)
    }

    /// Checks that the round just read differs from those `seen`, and adds it to them.
    fn check_distinct(&self, repeat: &Repeat, seen: &mut [HashSet<Vec<Int>>]) -> Read<()> {
        for (key, seen) in repeat.keys.iter().zip(seen) {
            if !seen.insert(self.env.values_of(key)) {
                let cause = format!("{} came before, but must be new", self.listed(key));
                return Err(self.cursor.error(cause));
            }
        }
        Ok(())
    }

    /// The edges were read from offset `start` on.
    fn graph(&mut self, graph: &Graph, edges: &[Edge], start: usize) -> Read<()> {
        let vertices = self.count(&graph.vertices)?;
        if vertices == 0 {
            return Err(self.cursor.error("a graph needs a vertex".to_owned()));
        }
        self.tally(vertices)?;
        let label = |vertex| graph.label(vertex);
        let (edge, fault) = match graph.traits.flaw(vertices, edges) {
            None => return Ok(()),
            Some(Flaw::Apart { vertex }) => {
                let (first, apart) = (label(0), label(vertex));
                let cause =
                    format!("the graph is not connected: no path joins {first} and {apart}");
                return Err(self.cursor.error(cause));
            }
            Some(Flaw::Loop { edge }) => (edge, "is a loop"),
            Some(Flaw::Repeated { edge }) => (edge, "repeats an earlier one"),
            Some(Flaw::Cycle { edge }) => (edge, "lies on a cycle"),
        };
        let (from, to) = (label(edges[edge].from), label(edges[edge].to));
        let at = self.cursor.line_below(start, edge);
        Err((self.cursor).error_at(at, format!("the edge {from} {to} {fault}")))
    }
}
