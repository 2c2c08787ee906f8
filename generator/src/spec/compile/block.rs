//! Repeats, kinds of line and graphs.

use super::compiler::{CompileResult, Compiler, Scope, ScopeKind};
use crate::interval::Interval;
use crate::spec::constraint::Constraint;
use crate::spec::error::OffsetError;
use crate::spec::expr::{Expr, Operator};
use crate::spec::format::Format;
use crate::spec::graph::GraphProperties;
use crate::spec::model::{Count, Graph, LineKind, Repeat, RepeatEnd, Role, Step};
use crate::spec::syntax::ast::{Edges, Extent, Field, Line, Rounds, Statement, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn statements(&mut self, statements: &[Statement<'a>]) -> CompileResult<()> {
        for (index, &Statement { at, ref kind }) in statements.iter().enumerate() {
            match kind {
                StatementKind::Line(line) => self.line(line, self.scope.names.len())?,
                StatementKind::Where(condition) => self.conditions(condition)?,
                StatementKind::OneOf(kinds) => self.one_of(kinds)?,
                StatementKind::Edges(edges) => self.edges(at, edges)?,
                StatementKind::Repeat(rounds, body) => {
                    self.repeat(at, rounds, body, &statements[index + 1..])?;
                }
            }
        }
        Ok(())
    }

    /// `later` is what follows it in its block.
    fn repeat(
        &mut self,
        at: usize,
        rounds: &Rounds<'a>,
        body: &[Statement<'a>],
        later: &[Statement<'a>],
    ) -> CompileResult<()> {
        let end = match rounds.count {
            Extent::Between(_) => self.repeat_end(at, later)?,
            Extent::Exactly(_) => RepeatEnd::File,
        };
        let count = self.count(&rounds.count, "the number of repeats".to_owned(), None)?;
        let most = self.bound(&count.expr()).map_or(1, |range| range.high.max(1));
        let (scope, ()) = self.nested(ScopeKind::Repeat, |compiler| {
            if let Some(name) = rounds.counter {
                let counter = compiler.declare(name, Format::Integer, Interval::new(1, most))?;
                compiler.scope.counter = Some(counter);
            }
            compiler.statements(body)
        })?;
        self.close_repeat(at, count, scope, end, None)
    }

    /// Where a repeat with a range of rounds ends.
    fn repeat_end(&mut self, at: usize, later: &[Statement]) -> CompileResult<RepeatEnd> {
        let mut later = later.iter().map(|statement| &statement.kind);
        match later.find(|kind| !matches!(kind, StatementKind::Where(_))) {
            None if self.outer.is_empty() => Ok(RepeatEnd::File),
            Some(StatementKind::Line(Line { fields, .. }))
                if let Some(marker) = fields.iter().map(|it| it.literal().cloned()).collect() =>
            {
                self.recheck = Some(Constraint { at, rule: "no round looks like the marker" });
                Ok(RepeatEnd::MarkerLine(marker))
            }
            _ => Err(OffsetError::new(at, "nothing tells where these repeats end").hint(
                "a range of repeats must come last in the file, or before a line of constants \
                 such as `0, 0`",
            )),
        }
    }

    pub(super) fn close_repeat(
        &mut self,
        at: usize,
        count: Count,
        scope: Scope<'a>,
        end: RepeatEnd,
        graph: Option<Graph>,
    ) -> CompileResult<()> {
        let rounds = count.expr();
        for sum_limit in &scope.sum_limits {
            self.require_sum_fits(&rounds, sum_limit);
        }
        self.require_rounds_fit(at, &rounds, &scope)?;
        (self.last_repeat.start, self.last_repeat.names) = (scope.start, scope.names);
        self.scope.steps.push(Step::Repeat(Box::new(Repeat {
            count,
            body: scope.steps,
            sum_limits: scope.sum_limits,
            round_rules: scope.round_rules,
            counter: scope.counter,
            remembered: scope.remembered,
            end,
            graph,
            at,
        })));
        Ok(())
    }

    fn one_of(&mut self, lines: &[Statement<'a>]) -> CompileResult<()> {
        let mut kinds: Vec<LineKind> = Vec::new();
        for statement in lines {
            let is_new = |tag: &String| kinds.iter().all(|kind| kind.tag != *tag);
            let (line, tag) = match &statement.kind {
                StatementKind::Line(line @ Line { fields, .. })
                    if let Some(Field::Literal(tag)) = fields.first()
                        && is_new(tag) =>
                {
                    (line, tag.clone())
                }
                _ => {
                    let cause = "each kind is one line that starts with a constant of its own";
                    return Err(OffsetError::new(statement.at, cause)
                        .hint(r#"write `1, x in 1..n` or `"ask", x in 1..n`"#));
                }
            };
            let (Scope { steps, .. }, ()) =
                self.nested(ScopeKind::Line, |compiler| compiler.line(line, 0))?;
            kinds.push(LineKind { tag, steps });
        }
        self.scope.steps.push(Step::OneOf(kinds));
        Ok(())
    }

    /// Keeps the numbers of vertices and edges to those that a graph with `properties` can have.
    fn require_graph_exists(
        &mut self,
        at: usize,
        properties: GraphProperties,
        vertices: &Expr,
        edges: &Expr,
    ) {
        let spanning = vertices.combine(Operator::Subtract, 1);
        self.require_at_most(
            &1.into(),
            vertices,
            Constraint { at, rule: "this graph has a vertex" },
        );
        if properties.connected {
            let rule = "there are enough edges to connect this graph";
            self.require_at_most(&spanning, edges, Constraint { at, rule });
        }
        if properties.simple {
            let both_ways = properties.directed && !properties.acyclic;
            let pairs = vertices.combine(Operator::Multiply, &spanning);
            let pairs = pairs.combine(Operator::Divide, if both_ways { 1 } else { 2 });
            let rule = "this many edges fit in a simple graph";
            self.require_at_most(edges, &pairs, Constraint { at, rule });
        }
        if properties.is_forest() {
            let rule = "this many edges make no cycle";
            self.require_at_most(edges, &spanning, Constraint { at, rule });
        }
    }

    fn edges(&mut self, at: usize, edges: &Edges<'a>) -> CompileResult<()> {
        let (first, last) = (&edges.vertices.low, &edges.vertices.high);
        let Some(first_vertex @ (0 | 1)) = self.integer(first)?.constant() else {
            return Err(OffsetError::new(first.source.at, "vertices are numbered from 0 or 1")
                .hint("write `on 1..n` or `on 0..n-1`"));
        };
        let vertices = self.integer(last)?.combine(Operator::Add, 1 - first_vertex);
        let vertices = self.register_count(vertices, last.source)?;
        let count = match &edges.count {
            Some(count) => self.register_count(self.integer(count)?, count.source)?,
            None => vertices.combine(Operator::Subtract, 1),
        };
        let properties = edges.properties;
        self.require_graph_exists(at, properties, &vertices, &count);
        if !properties.is_forest() {
            self.raise_role(&vertices, Role::Vertices);
        }
        let (scope, ends) = self.nested(ScopeKind::Repeat, |compiler| {
            compiler.scope.is_graph = true;
            let mut end = |name| {
                let ends = compiler.ends([first, last], &Format::Integer)?;
                compiler.scalar(name, Format::Integer, ends)
            };
            let ends = [end(edges.ends[0])?, end(edges.ends[1])?];
            // A suite need not reach the bounds of each end of an edge separately.
            for label in compiler.labels.iter_mut().rev().take(2) {
                (label.low, label.high) = (None, None);
            }
            compiler.line(&edges.rest, 0).map(|()| ends)
        })?;
        let graph =
            Graph { first_vertex, vertices, ends, properties, keeps_paths: false, route: None };
        self.close_repeat(at, Count::Exact(count), scope, RepeatEnd::File, Some(graph))?;
        for part in edges.rest.condition.iter().flat_map(|condition| condition.conjuncts()) {
            if let Some(ends) = part.arguments_of("reaches") {
                self.route(part, ends)?;
            }
        }
        Ok(())
    }
}
