//! Repeated lines and blocks, and the edges of graphs.

use std::collections::HashSet;

use super::attempt::{Attempt, AttemptResult, require};
use super::edges::GraphParams;
use super::pattern::Position;
use super::plan::CountMode;
use crate::graph::Edge;
use crate::interval::Int;
use crate::spec::model::{Constraint, Graph, Repeat, SumLimit};

/// Tries of one round before its failure goes to the block around it.
const ROUND_TRIES: usize = 8;

/// The state of an attempt before a round, to go back to if the round fails.
struct Checkpoint {
    text_len: usize,
    values: usize,
    size: Int,
    /// The running total of each bounded sum.
    totals: Vec<Int>,
}

impl Attempt<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> AttemptResult<()> {
        let rounds = self.count(&repeat.count, repeat.at)?;
        self.count_values(rounds, repeat.at)?;
        let mut edges = match &repeat.graph {
            Some(graph) => self.edges(repeat, graph, rounds)?,
            None => Vec::new(),
        };
        for sum_limit in &repeat.sum_limits {
            self.env[sum_limit.total] = 0;
        }
        let (outer_position, outer_retries) = (self.position, self.retries);
        let mut seen = vec![HashSet::new(); repeat.distinct_keys.len()];
        let outcome = (0..rounds).try_for_each(|index| {
            self.position = Position { index, of: rounds };
            self.retries = outer_retries;
            self.round(repeat, edges.get_mut(index), &mut seen)
        });
        (self.position, self.retries) = (outer_position, outer_retries);
        outcome?;
        for sum_limit in &repeat.sum_limits {
            let limit = self.eval(&sum_limit.limit.high, sum_limit.limit.at)?;
            require(self.env[sum_limit.total] <= limit, sum_limit.constraint())?;
        }
        match &repeat.graph {
            // Turning edges round to meet a condition can spoil a directed graph.
            Some(graph) if graph.properties.directed && repeat.has_checks() => {
                let violation = graph
                    .properties
                    .first_violation(self.eval_count(&graph.vertices, repeat.at)?, &edges);
                require(violation.is_none(), no_such_graph(repeat))
            }
            _ => Ok(()),
        }
    }

    fn edges(&mut self, repeat: &Repeat, graph: &Graph, edges: usize) -> AttemptResult<Vec<Edge>> {
        let vertices = self.eval_count(&graph.vertices, repeat.at)?;
        self.count_values(vertices, repeat.at)?;
        let params = GraphParams {
            vertices,
            edges,
            properties: graph.properties,
            graph_shape: self.graph_shape(),
            has_conditions: repeat.has_checks(),
        };
        params.build(&mut self.rng).ok_or(no_such_graph(repeat))
    }

    /// Writes one round. After a failure it retries with more random values, up to a limit.
    fn round(
        &mut self,
        repeat: &Repeat,
        mut edge: Option<&mut Edge>,
        seen: &mut [HashSet<Vec<Int>>],
    ) -> AttemptResult<()> {
        let checkpoint = self.checkpoint(repeat);
        let mut tries = 0;
        loop {
            for sum_limit in &repeat.sum_limits {
                self.env[sum_limit.allowance] = self.allowance(sum_limit)?;
            }
            let outcome = self.write_round(repeat, edge.as_deref());
            let is_new = outcome.is_ok() && self.insert_keys(repeat, seen);
            if is_new && !self.is_out_of_effort() {
                return Ok(());
            }
            self.roll_back(repeat, &checkpoint);
            let is_directed =
                (repeat.graph.as_ref()).is_some_and(|graph| graph.properties.directed);
            if let Some(edge) = &mut edge
                && (!is_directed || repeat.has_checks())
            {
                **edge = edge.reversed();
            }
            self.retries += 1;
            // The last free key is found about once in as many draws as there are keys taken.
            let is_crowded = self.retries > 200 + 16 * self.position.index;
            tries += usize::from(outcome.is_err());
            if tries == ROUND_TRIES || is_crowded || self.is_out_of_effort() {
                let rule = "these repeats can all be filled";
                return outcome.and(Err(Constraint { at: repeat.at, rule }));
            }
        }
    }

    fn write_round(&mut self, repeat: &Repeat, edge: Option<&Edge>) -> AttemptResult<()> {
        let (Some(graph), Some(edge)) = (&repeat.graph, edge) else {
            return self.block(&repeat.body);
        };
        self.write(graph.ends[0], graph.label(edge.from));
        self.write(graph.ends[1], graph.label(edge.to));
        self.block(&repeat.body[2..])
    }

    fn checkpoint(&self, repeat: &Repeat) -> Checkpoint {
        Checkpoint {
            text_len: self.writer.text.len(),
            values: self.values,
            size: self.size,
            totals: repeat.sum_limits.iter().map(|sum_limit| self.env[sum_limit.total]).collect(),
        }
    }

    /// Undoes a failed round, whose values count as effort.
    fn roll_back(&mut self, repeat: &Repeat, checkpoint: &Checkpoint) {
        self.effort += 1 + self.values - checkpoint.values;
        self.writer.text.truncate(checkpoint.text_len);
        (self.values, self.size) = (checkpoint.values, checkpoint.size);
        for (sum_limit, &total) in repeat.sum_limits.iter().zip(&checkpoint.totals) {
            self.env[sum_limit.total] = total;
        }
    }

    /// Records the round's keys, unless one was seen before.
    fn insert_keys(&self, repeat: &Repeat, seen: &mut [HashSet<Vec<Int>>]) -> bool {
        let distinct_keys = || repeat.distinct_keys.iter().map(|key| self.env.values_of(key));
        distinct_keys().zip(&*seen).all(|(key, seen)| !seen.contains(&key))
            && distinct_keys().zip(seen).all(|(key, seen)| seen.insert(key))
    }

    /// How much this round may add to a bounded sum: an even share of what is left, or at times all
    /// that the later rounds can spare.
    fn allowance(&mut self, sum_limit: &SumLimit) -> AttemptResult<Int> {
        let limit = self.eval(&sum_limit.limit.high, sum_limit.limit.at)?;
        let left = limit.saturating_sub(self.env[sum_limit.total]);
        let rounds = (self.position.of - self.position.index) as Int;
        let spare = left.saturating_sub(sum_limit.least_term.saturating_mul(rounds - 1));
        let takes_all =
            self.plan.count_mode == CountMode::Random && self.rng.one_in(self.position.of);
        Ok(if takes_all || self.retries > ROUND_TRIES / 2 { spare } else { left / rounds })
    }
}

fn no_such_graph(repeat: &Repeat) -> Constraint {
    Constraint { at: repeat.at, rule: "this graph can be built" }
}
