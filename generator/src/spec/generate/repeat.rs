//! Repeated lines and blocks, and the edges of graphs.

use std::collections::HashSet;

use super::attempt::{Attempt, Outcome, require};
use super::edges::Blueprint;
use super::pattern::Position;
use super::plan::Fill;
use crate::graph::Edge;
use crate::interval::Int;
use crate::spec::model::{Budget, Demand, Graph, Repeat};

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
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Outcome<()> {
        let rounds = self.count(&repeat.count, repeat.at)?;
        self.tally(rounds, repeat.at)?;
        let mut edges = match &repeat.graph {
            Some(graph) => self.edges(repeat, graph, rounds)?,
            None => Vec::new(),
        };
        for budget in &repeat.budgets {
            self.env[budget.total] = 0;
        }
        let (outer_position, outer_strain) = (self.position, self.strain);
        let mut seen = vec![HashSet::new(); repeat.keys.len()];
        let outcome = (0..rounds).try_for_each(|index| {
            self.position = Position { index, of: rounds };
            self.strain = outer_strain;
            self.round(repeat, edges.get_mut(index), &mut seen)
        });
        (self.position, self.strain) = (outer_position, outer_strain);
        outcome?;
        for budget in &repeat.budgets {
            let limit = self.eval(&budget.limit.high, budget.limit.at)?;
            require(self.env[budget.total] <= limit, budget.demand())?;
        }
        match &repeat.graph {
            // Turning edges round to meet a condition can spoil a directed graph.
            Some(graph) if graph.traits.directed && repeat.has_checks() => {
                let flaw = graph.traits.flaw(self.amount(&graph.vertices, repeat.at)?, &edges);
                require(flaw.is_none(), no_such_graph(repeat))
            }
            _ => Ok(()),
        }
    }

    fn edges(&mut self, repeat: &Repeat, graph: &Graph, edges: usize) -> Outcome<Vec<Edge>> {
        let vertices = self.amount(&graph.vertices, repeat.at)?;
        self.tally(vertices, repeat.at)?;
        let blueprint = Blueprint {
            vertices,
            edges,
            traits: graph.traits,
            layout: self.layout(),
            plain: repeat.has_checks(),
        };
        blueprint.build(&mut self.rng).ok_or(no_such_graph(repeat))
    }

    /// Writes one round, trying again with looser shapes as long as that seems worthwhile.
    fn round(
        &mut self,
        repeat: &Repeat,
        mut edge: Option<&mut Edge>,
        seen: &mut [HashSet<Vec<Int>>],
    ) -> Outcome<()> {
        let checkpoint = self.checkpoint(repeat);
        let mut tries = 0;
        loop {
            for budget in &repeat.budgets {
                self.env[budget.allowance] = self.allowance(budget)?;
            }
            let outcome = self.write_round(repeat, edge.as_deref());
            let is_new = outcome.is_ok() && self.claim_keys(repeat, seen);
            if is_new && !self.is_spent() {
                return Ok(());
            }
            self.roll_back(repeat, &checkpoint);
            let is_directed = (repeat.graph.as_ref()).is_some_and(|graph| graph.traits.directed);
            if let Some(edge) = &mut edge
                && (!is_directed || repeat.has_checks())
            {
                **edge = edge.reversed();
            }
            self.strain += 1;
            // The last free key is found about once in as many draws as there are keys taken.
            let is_crowded = self.strain > 200 + 16 * self.position.index;
            tries += usize::from(outcome.is_err());
            if tries == ROUND_TRIES || is_crowded || self.is_spent() {
                let rule = "these repeats can all be filled";
                return outcome.and(Err(Demand { at: repeat.at, rule }));
            }
        }
    }

    fn write_round(&mut self, repeat: &Repeat, edge: Option<&Edge>) -> Outcome<()> {
        let (Some(graph), Some(edge)) = (&repeat.graph, edge) else {
            return self.block(&repeat.body);
        };
        self.write(graph.ends[0], graph.label(edge.from));
        self.write(graph.ends[1], graph.label(edge.to));
        self.block(&repeat.body[2..])
    }

    fn checkpoint(&self, repeat: &Repeat) -> Checkpoint {
        Checkpoint {
            text_len: self.pen.text.len(),
            values: self.values,
            size: self.size,
            totals: repeat.budgets.iter().map(|budget| self.env[budget.total]).collect(),
        }
    }

    /// Undoes a failed round, whose values count as effort.
    fn roll_back(&mut self, repeat: &Repeat, checkpoint: &Checkpoint) {
        self.effort += 1 + self.values - checkpoint.values;
        self.pen.text.truncate(checkpoint.text_len);
        (self.values, self.size) = (checkpoint.values, checkpoint.size);
        for (budget, &total) in repeat.budgets.iter().zip(&checkpoint.totals) {
            self.env[budget.total] = total;
        }
    }

    /// Records the round's keys, unless one was seen before.
    fn claim_keys(&self, repeat: &Repeat, seen: &mut [HashSet<Vec<Int>>]) -> bool {
        let keys = || repeat.keys.iter().map(|key| self.env.values_of(key));
        keys().zip(&*seen).all(|(key, seen)| !seen.contains(&key))
            && keys().zip(seen).all(|(key, seen)| seen.insert(key))
    }

    /// An even share of what is left, or at times all that the later rounds can spare.
    fn allowance(&mut self, budget: &Budget) -> Outcome<Int> {
        let limit = self.eval(&budget.limit.high, budget.limit.at)?;
        let left = limit.saturating_sub(self.env[budget.total]);
        let rounds = (self.position.of - self.position.index) as Int;
        let spare = left.saturating_sub(budget.least_cost.saturating_mul(rounds - 1));
        let lopsided = self.plan.fill == Fill::Loose && self.rng.one_in(self.position.of);
        Ok(if lopsided || self.strain > ROUND_TRIES / 2 { spare } else { left / rounds })
    }
}

fn no_such_graph(repeat: &Repeat) -> Demand {
    Demand { at: repeat.at, rule: "this graph can be built" }
}
