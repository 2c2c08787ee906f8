//! Repeats, kinds of line and graphs.

use super::compiler::{CompileResult, Compiler, Scope, ScopeKind};
use crate::interval::Int;
use crate::spec::error::OffsetError;
use crate::spec::expr::{Expr, Operator, VarId};
use crate::spec::format::Format;
use crate::spec::graph::GraphProperties;
use crate::spec::model::{Constraint, Count, Graph, LineKind, MAX_VALUES, Repeat, Role, Step};
use crate::spec::syntax::ast::{Edges, Extent, Field, Line, Statement, StatementKind};

impl<'a> Compiler<'a> {
    pub(super) fn statements(&mut self, statements: &[Statement<'a>]) -> CompileResult<()> {
        for (index, &Statement { at, ref kind }) in statements.iter().enumerate() {
            match kind {
                StatementKind::Line(line) => self.line(line)?,
                StatementKind::Where(condition) => self.conditions(condition)?,
                StatementKind::OneOf(kinds) => self.one_of(kinds)?,
                StatementKind::Edges(edges) => self.edges(at, edges)?,
                StatementKind::Repeat(count, body) => {
                    let mut later = statements[index + 1..].iter();
                    let is_last = later.all(|later| matches!(later.kind, StatementKind::Where(_)));
                    self.repeat(at, count, body, is_last)?;
                }
            }
        }
        Ok(())
    }

    /// `is_last` says whether only conditions follow it in its block.
    fn repeat(
        &mut self,
        at: usize,
        count: &Extent<'a>,
        body: &[Statement<'a>],
        is_last: bool,
    ) -> CompileResult<()> {
        let ends_file = is_last && self.outer.is_empty();
        if matches!(count, Extent::Between(_)) && !ends_file {
            return Err(OffsetError::new(at, "nothing tells where these repeats end")
                .hint("a range of repeats runs to the end of the file, so it must come last"));
        }
        let count = self.count(count, "the number of repeats".to_owned())?;
        let (scope, ()) = self.nested(ScopeKind::Repeat, |compiler| compiler.statements(body))?;
        self.close_repeat(at, count, scope, None);
        Ok(())
    }

    fn close_repeat(&mut self, at: usize, count: Count, scope: Scope<'a>, graph: Option<Graph>) {
        let rounds = count.expr();
        for sum_limit in &scope.sum_limits {
            self.require_sum_fits(&rounds, sum_limit);
        }
        for key in &scope.distinct_keys {
            let rule = "there are enough distinct values for these repeats";
            let combinations = self.combinations(key, &scope);
            self.require_at_most(&rounds, &combinations, Constraint { at, rule });
        }
        (self.last_repeat.start, self.last_repeat.names) = (scope.start, scope.names);
        self.scope.steps.push(Step::Repeat(Box::new(Repeat {
            count,
            body: scope.steps,
            sum_limits: scope.sum_limits,
            distinct_keys: scope.distinct_keys,
            graph,
            at,
        })));
    }

    /// No more rounds than this can differ in `key`.
    fn combinations(&self, key: &[VarId], scope: &Scope) -> Expr {
        let widths = scope.steps.iter().filter_map(|step| match step {
            Step::Scalar(scalar) if key.contains(&scalar.var) => {
                let width = scalar.limits.high.combine(Operator::Subtract, &scalar.limits.low);
                let known_before = width.variables().iter().all(|var| var.0 < scope.start);
                Some(if known_before {
                    width.combine(Operator::Add, 1)
                } else {
                    self.range_of(scalar.var).width().into()
                })
            }
            _ => None,
        });
        widths.fold(1.into(), |product, width| {
            (product.combine(Operator::Multiply, width)).combine(Operator::Min, MAX_VALUES as Int)
        })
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
                self.nested(ScopeKind::Line, |compiler| compiler.line(line))?;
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
            let mut end = |name| {
                let ends = compiler.ends([first, last], &Format::Integer)?;
                compiler.scalar(name, Format::Integer, ends)
            };
            let ends = [end(edges.ends[0])?, end(edges.ends[1])?];
            // A suite need not reach the bounds of each end of an edge separately.
            for label in compiler.labels.iter_mut().rev().take(2) {
                (label.low, label.high) = (None, None);
            }
            compiler.line(&edges.rest).map(|()| ends)
        })?;
        let graph = Graph { first_vertex, vertices, ends, properties };
        self.close_repeat(at, Count::Exact(count), scope, Some(graph));
        Ok(())
    }
}
