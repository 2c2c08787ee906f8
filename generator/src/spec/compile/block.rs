//! Repeats, kinds of line and graphs.

use super::compiler::{Compiled, Compiler, Scope, ScopeKind};
use crate::interval::Int;
use crate::spec::error::Fault;
use crate::spec::expr::{Expr, Operator, VarId};
use crate::spec::format::Format;
use crate::spec::graph::Traits;
use crate::spec::model::{Count, Demand, Graph, Kind, MOST_VALUES, Repeat, Role, Step};
use crate::spec::syntax::ast::{Edges, Extent, Field, Form, Line, Statement};

impl<'a> Compiler<'a> {
    pub(super) fn statements(&mut self, statements: &[Statement<'a>]) -> Compiled<()> {
        for (index, &Statement { at, ref form }) in statements.iter().enumerate() {
            match form {
                Form::Line(line) => self.line(line)?,
                Form::Where(condition) => self.conditions(condition)?,
                Form::OneOf(kinds) => self.one_of(kinds)?,
                Form::Edges(edges) => self.edges(at, edges)?,
                Form::Repeat(count, body) => {
                    let mut later = statements[index + 1..].iter();
                    let is_last = later.all(|later| matches!(later.form, Form::Where(_)));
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
    ) -> Compiled<()> {
        let ends_file = is_last && self.outer.is_empty();
        if matches!(count, Extent::Between(_)) && !ends_file {
            return Err(Fault::new(at, "nothing tells where these repeats end")
                .hint("a range of repeats runs to the end of the file, so it must come last"));
        }
        let count = self.count(count, "the number of repeats".to_owned())?;
        let (scope, ()) = self.nested(ScopeKind::Repeat, |compiler| compiler.statements(body))?;
        self.close_repeat(at, count, scope, None);
        Ok(())
    }

    fn close_repeat(&mut self, at: usize, count: Count, scope: Scope<'a>, graph: Option<Graph>) {
        let rounds = count.expr();
        for budget in &scope.budgets {
            self.demand_affordable(&rounds, budget);
        }
        for key in &scope.keys {
            let rule = "there are enough distinct values for these repeats";
            let combinations = self.combinations(key, &scope);
            self.demand_at_most(&rounds, &combinations, Demand { at, rule });
        }
        (self.just_closed.start, self.just_closed.names) = (scope.start, scope.names);
        self.scope.steps.push(Step::Repeat(Box::new(Repeat {
            count,
            body: scope.steps,
            budgets: scope.budgets,
            keys: scope.keys,
            graph,
            at,
        })));
    }

    /// No more rounds than this can differ in `key`.
    fn combinations(&self, key: &[VarId], scope: &Scope) -> Expr {
        let widths = scope.steps.iter().filter_map(|step| match step {
            Step::Scalar(scalar) if key.contains(&scalar.var) => {
                let width = scalar.span.high.then(Operator::Subtract, &scalar.span.low);
                let known_before = width.variables().iter().all(|var| var.0 < scope.start);
                Some(if known_before {
                    width.then(Operator::Add, 1)
                } else {
                    self.range_of(scalar.var).width().into()
                })
            }
            _ => None,
        });
        widths.fold(1.into(), |product, width| {
            (product.then(Operator::Multiply, width)).then(Operator::Min, MOST_VALUES as Int)
        })
    }

    fn one_of(&mut self, lines: &[Statement<'a>]) -> Compiled<()> {
        let mut kinds: Vec<Kind> = Vec::new();
        for statement in lines {
            let is_new = |tag: &String| kinds.iter().all(|kind| kind.tag != *tag);
            let (line, tag) = match &statement.form {
                Form::Line(line @ Line { fields, .. })
                    if let Some(Field::Literal(tag)) = fields.first()
                        && is_new(tag) =>
                {
                    (line, tag.clone())
                }
                _ => {
                    let cause = "each kind is one line that starts with a constant of its own";
                    return Err(Fault::new(statement.at, cause)
                        .hint(r#"write `1, x in 1..n` or `"ask", x in 1..n`"#));
                }
            };
            let (Scope { steps, .. }, ()) =
                self.nested(ScopeKind::Line, |compiler| compiler.line(line))?;
            kinds.push(Kind { tag, steps });
        }
        self.scope.steps.push(Step::OneOf(kinds));
        Ok(())
    }

    /// Keeps the numbers of vertices and edges to those that a graph with `traits` can have.
    fn require_graph_exists(&mut self, at: usize, traits: Traits, vertices: &Expr, edges: &Expr) {
        let spanning = vertices.then(Operator::Subtract, 1);
        self.demand_at_most(&1.into(), vertices, Demand { at, rule: "this graph has a vertex" });
        if traits.connected {
            let rule = "there are enough edges to connect this graph";
            self.demand_at_most(&spanning, edges, Demand { at, rule });
        }
        if traits.simple {
            let both_ways = traits.directed && !traits.acyclic;
            let pairs = vertices.then(Operator::Multiply, &spanning);
            let pairs = pairs.then(Operator::Divide, if both_ways { 1 } else { 2 });
            let rule = "this many edges fit in a simple graph";
            self.demand_at_most(edges, &pairs, Demand { at, rule });
        }
        if traits.is_forest() {
            let rule = "this many edges make no cycle";
            self.demand_at_most(edges, &spanning, Demand { at, rule });
        }
    }

    fn edges(&mut self, at: usize, edges: &Edges<'a>) -> Compiled<()> {
        let (first, last) = (&edges.vertices.low, &edges.vertices.high);
        let Some(first_vertex @ (0 | 1)) = self.integer(first)?.constant() else {
            return Err(Fault::new(first.source.at, "vertices are numbered from 0 or 1")
                .hint("write `on 1..n` or `on 0..n-1`"));
        };
        let vertices = self.integer(last)?.then(Operator::Add, 1 - first_vertex);
        let vertices = self.counted(vertices, last.source)?;
        let count = match &edges.count {
            Some(count) => self.counted(self.integer(count)?, count.source)?,
            None => vertices.then(Operator::Subtract, 1),
        };
        let traits = edges.traits;
        self.require_graph_exists(at, traits, &vertices, &count);
        if !traits.is_forest() {
            self.promote(&vertices, Role::Vertices);
        }
        let (scope, ends) = self.nested(ScopeKind::Repeat, |compiler| {
            let mut end = |name| {
                let ends = compiler.ends([first, last], &Format::Integer)?;
                compiler.scalar(name, Format::Integer, ends)
            };
            let ends = [end(edges.ends[0])?, end(edges.ends[1])?];
            // Which end of an edge bears which number says nothing about a suite.
            for label in compiler.labels.iter_mut().rev().take(2) {
                (label.low, label.high) = (None, None);
            }
            compiler.line(&edges.rest).map(|()| ends)
        })?;
        let graph = Graph { first_vertex, vertices, ends, traits };
        self.close_repeat(at, Count::Exact(count), scope, Some(graph));
        Ok(())
    }
}
