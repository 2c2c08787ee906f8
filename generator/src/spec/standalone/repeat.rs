//! The loop of a repeat, and the rules that are checked once all its rounds are read.

use super::body::Body;
use super::literal::{order_name, string, strings};
use super::variables::graph_name;
use crate::spec::expr::in_order;
use crate::spec::model::{Count, Graph, Repeat, RepeatEnd};
use crate::spec::rounds::{RoundRule, RoundRuleKind};

impl Body<'_> {
    /// `write_steps` writes what each round reads.
    pub(super) fn repeat(&mut self, repeat: &Repeat, write_steps: impl FnOnce(&mut Self)) {
        for sum_limit in &repeat.sum_limits {
            let total = self.variables.name(sum_limit.total);
            self.line(format!("{total}.set(0);"));
        }
        let histories: Vec<_> = repeat.round_rules.iter().map(|rule| self.history(rule)).collect();
        if let Some(graph) = &repeat.graph {
            let direction = if graph.properties.directed { "DIRECTED" } else { "UNDIRECTED" };
            let name = graph_name(graph.ends[0]);
            self.line(format!("Graph {name}({}, {direction});", graph.first_vertex));
        }
        let done = self.local("done");
        self.open_loop(repeat, &done);
        self.start_round(repeat, &done);
        write_steps(self);
        self.end_round(repeat, &histories);
        self.close();
        if let Count::Free(count) = &repeat.count {
            self.require_within(&done, &count.limits);
        }
        for sum_limit in &repeat.sum_limits {
            let total = self.variables.name(sum_limit.total);
            self.require_within(&total, &sum_limit.limit);
        }
        for (rule, history) in repeat.round_rules.iter().zip(&histories) {
            let call = match rule.kind {
                RoundRuleKind::Distinct => "require_distinct()".to_owned(),
                RoundRuleKind::Ordered(order) => format!("require_order({})", order_name(order)),
                RoundRuleKind::Convex => "require_convex(in)".to_owned(),
                RoundRuleKind::Noncollinear => "require_noncollinear()".to_owned(),
            };
            self.line(format!("{history}.{call};"));
        }
        if let Some(graph) = &repeat.graph {
            self.graph_rules(graph);
        }
    }

    /// Declares what will hold the rule's values, and gives its name.
    fn history(&mut self, rule: &RoundRule) -> String {
        let names: Vec<_> = rule.key.iter().map(|&var| &*self.model[var].name).collect();
        let history = self.local("history");
        self.line(format!("History {history}({});", string(names.join(", "))));
        history
    }

    /// The loop counts its rounds in `done`.
    fn open_loop(&mut self, repeat: &Repeat, done: &str) {
        let count = match &repeat.count {
            Count::Free(count) => count,
            Count::Exact(count) => {
                let count = self.variables.expr(count);
                self.open(&format!("for (Int {done} = 0; {done} < in.count({count}); {done}++)"));
                return;
            }
        };
        let is_at_end = match &repeat.end {
            RepeatEnd::File => "in.at_file_end()".to_owned(),
            RepeatEnd::Line => {
                let fewest = self.variables.expr(&count.limits.low);
                format!("(({done} > 0 || in.defined({fewest}) <= 0) && in.at_line_end())")
            }
            RepeatEnd::MarkerLine(tokens) => format!("in.at_marker_line({})", strings(tokens)),
            RepeatEnd::MarkerToken(marker) => format!("in.at_marker({})", string(marker)),
        };
        self.line(format!("Int {done} = 0;"));
        self.open(&format!("for (; !{is_at_end}; {done}++)"));
    }

    fn start_round(&mut self, repeat: &Repeat, done: &str) {
        self.line("in.count_values(1);");
        for var in in_order(repeat.remembered.iter().copied()) {
            let (previous, latest) = (self.variables.previous(var), self.variables.operand(var));
            self.line(format!("{previous} = {done} == 0 ? Number() : Number({latest});"));
        }
        if let Some(counter) = repeat.counter {
            let counter = self.variables.name(counter);
            self.line(format!("{counter}.set({done} + 1);"));
        }
    }

    fn end_round(&mut self, repeat: &Repeat, histories: &[String]) {
        for (rule, history) in repeat.round_rules.iter().zip(histories) {
            let adds = rule.key.iter().map(|&var| format!(".add({})", self.variables.name(var)));
            let adds: String = adds.collect();
            self.line(format!("{history}{adds}.end_round(in);"));
        }
        if let Some(graph) = &repeat.graph {
            let [from, to] = graph.ends.map(|end| self.variables.name(end));
            self.line(format!("{}.add_edge(in, {from}, {to});", graph_name(graph.ends[0])));
        }
    }

    fn graph_rules(&mut self, graph: &Graph) {
        let (name, vertices) = (graph_name(graph.ends[0]), self.variables.expr(&graph.vertices));
        self.line(format!("{name}.set_vertices(in, {vertices});"));
        for (applies, call) in [
            (graph.properties.simple, "require_simple()"),
            (graph.properties.acyclic, "require_acyclic()"),
            (graph.properties.connected, "require_connected(in)"),
        ] {
            if applies {
                self.line(format!("{name}.{call};"));
            }
        }
    }
}
