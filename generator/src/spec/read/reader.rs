//! Walks the steps of a spec over an input, checking every rule.

use countercase_solver::InputError;

use super::cursor::Cursor;
use crate::graph::Edge;
use crate::interval::{Int, Interval};
use crate::spec::bag_use::BagUse;
use crate::spec::bounds::BoundsReached;
use crate::spec::check::Check;
use crate::spec::document::Document;
use crate::spec::env::Env;
use crate::spec::error::quoted;
use crate::spec::expr::Expr;
use crate::spec::format::Strictness;
use crate::spec::geometry::MAX_NONCOLLINEAR;
use crate::spec::graph::GraphViolation;
use crate::spec::history::History;
use crate::spec::model::{
    Count, Graph, LineKind, MAX_VALUES, Model, RangeExpr, Repeat, RepeatEnd, Step,
};
use crate::spec::rounds::RoundRuleKind;
use crate::spec::var::VarId;

pub(super) type ReadResult<T> = Result<T, InputError>;

/// Only with `KEEP` does it fill its document.
pub(super) struct Reader<'a, const KEEP: bool> {
    pub model: &'a Model,
    pub cursor: Cursor<'a>,
    pub env: Env,
    pub reached: BoundsReached,
    pub values: usize,
    pub document: Document,
}

impl<'a, const KEEP: bool> Reader<'a, KEEP> {
    pub(super) fn new(model: &'a Model, input: &'a [u8], strictness: Strictness) -> Self {
        Self {
            model,
            cursor: Cursor::new(input, strictness),
            env: model.env(),
            reached: BoundsReached::none(model),
            values: 0,
            document: Document::default(),
        }
    }

    pub(super) fn file(&mut self) -> ReadResult<()> {
        self.block(&self.model.steps)?;
        self.cursor.end_file()
    }

    fn block(&mut self, steps: &[Step]) -> ReadResult<()> {
        for step in steps {
            match step {
                Step::Scalar(scalar) => {
                    self.count_values(1)?;
                    let range = self.range(&scalar.limits)?;
                    let value = self.value(scalar.var, range, String::new)?;
                    (self.reached).note(scalar.limits.id, range, Interval::new(value, value));
                    self.env[scalar.var] = value;
                    self.keep(value);
                }
                Step::Table(table) => self.table(table)?,
                Step::Repeat(repeat) => self.repeat(repeat)?,
                Step::OneOf(kinds) => self.one_of(kinds)?,
                Step::EndLine => self.cursor.end_line()?,
                Step::Literal(text) => self.literal(text)?,
                Step::Check(check) => self.check(check)?,
                Step::Part(end) => {
                    let token = self.cursor.peek().unwrap_or_default();
                    self.cursor.part_length = Some(end.length(token, &self.env));
                }
                Step::ClearBag(bag) => self.env.bags.clear(*bag),
                Step::UseBag(bag_use) => self.use_bag(bag_use)?,
                Step::AddToSum { total, term } => {
                    self.env[*total] = self.env[*total].saturating_add(self.eval(term)?);
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn keep(&mut self, value: Int) {
        if KEEP {
            self.document.push(value);
        }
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
            let fault = match expr.terms().into_iter().filter_map(Expr::cell).next() {
                Some(_) => "names a cell that does not exist, or its arithmetic is undefined",
                None => "divides by zero or raises to a negative power",
            };
            self.cursor.error(format!("with these values the spec {fault}"))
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

    fn use_bag(&mut self, bag_use: &BagUse) -> ReadResult<()> {
        if bag_use.apply(&mut self.env) {
            self.env.bags.forget_changes();
            return Ok(());
        }
        let state = if bag_use.action.needs_item() { "not" } else { "already" };
        let item = self.show_values(&bag_use.key);
        Err(self.cursor.error(format!("{item} is {state} in {}", bag_use.name)))
    }

    fn check(&mut self, check: &Check) -> ReadResult<()> {
        if check.holds(&mut self.env) {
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
            match variable.sum {
                Some(_) => format!("this {}", variable.name),
                None => format!("{} = {}", variable.name, variable.format.show(self.env[var])),
            }
        });
        values.collect::<Vec<_>>().join(", ")
    }

    fn one_of(&mut self, kinds: &[LineKind]) -> ReadResult<()> {
        let tag = self.cursor.peek();
        let Some(kind) = (kinds.iter()).position(|kind| Some(kind.tag.as_bytes()) == tag) else {
            self.cursor.skip_to_token();
            let tags: Vec<_> = kinds.iter().map(|kind| &*kind.tag).collect();
            return Err((self.cursor).expected(&format!("one of {}", quoted(tags.join(", ")))));
        };
        self.keep(kind as Int);
        self.block(&kinds[kind].steps)
    }

    fn repeat(&mut self, repeat: &Repeat) -> ReadResult<()> {
        let exact_count = match &repeat.count {
            Count::Exact(count) => Some(self.count(count)?),
            Count::Free(_) => None,
        };
        for sum_limit in &repeat.sum_limits {
            self.env[sum_limit.total] = 0;
        }
        let start = self.cursor.offset();
        let (kept_from, mut edges, mut done) = (self.document.end(), Vec::new(), 0);
        let mut histories: Vec<_> =
            repeat.round_rules.iter().map(|rule| History::new(self.model, rule)).collect();
        while exact_count.map_or_else(|| !self.is_at_end(repeat, done), |count| done < count) {
            self.count_values(1)?;
            repeat.enter_round(done, &mut self.env);
            self.block(&repeat.body)?;
            done += 1;
            histories.iter_mut().try_for_each(|history| self.check_round(history))?;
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
        if let Some(cause) = histories.iter().find_map(History::final_complaint) {
            return Err(self.cursor.error(cause));
        }
        if let Some(graph) = &repeat.graph {
            self.graph(graph, &edges, start)?;
        }
        if KEEP {
            self.document.insert_lengths(kept_from, &[done]);
        }
        Ok(())
    }

    /// Whether a repeat with a range of rounds ends after `done` of them.
    fn is_at_end(&mut self, repeat: &Repeat, done: usize) -> bool {
        let Count::Free(count) = &repeat.count else { return true };
        let allowed = count.limits.eval(&self.env).unwrap_or(Interval::new(0, 0));
        match &repeat.end {
            RepeatEnd::File => self.cursor.at_file_end(),
            // Leniently, a group that cannot be empty may start on a later line.
            RepeatEnd::Line => (done > 0 || allowed.low <= 0) && self.cursor.at_line_end(),
            RepeatEnd::MarkerLine(tokens) => {
                self.cursor.is_before_line(tokens) || self.cursor.at_file_end()
            }
            RepeatEnd::MarkerToken(marker) => {
                self.cursor.peek().is_none_or(|token| token == marker.as_bytes())
            }
        }
    }

    /// Checks the round just read against those before it.
    fn check_round(&self, history: &mut History) -> ReadResult<()> {
        let rule = history.rule;
        if rule.kind == RoundRuleKind::Noncollinear && history.cost() as Int >= MAX_NONCOLLINEAR {
            return Err(self
                .cursor
                .error(format!("there are more than {MAX_NONCOLLINEAR} points")));
        }
        if !history.admits(&self.env) {
            let cause = format!("{} {}", self.show_values(&rule.key), rule.kind.complaint());
            return Err(self.cursor.error(cause));
        }
        history.record(&self.env);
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
            None => {
                graph.publish(vertices, edges, &mut self.env);
                return Ok(());
            }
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
