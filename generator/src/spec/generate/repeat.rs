//! Repeated lines and blocks, and the edges of graphs.

use std::ops::Range;

use super::attempt::{Attempt, AttemptResult, Preset, require};
use super::edges::GraphParams;
use super::family::{Edition, FamilyKind};
use super::free_keys::FreeKeys;
use super::pattern::Position;
use super::plan::CountMode;
use super::polygon::convex_polygon;
use super::route::relabel_for_route;
use crate::graph::Edge;
use crate::interval::Int;
use crate::spec::constraint::Constraint;
use crate::spec::geometry::Point;
use crate::spec::history::History;
use crate::spec::model::{Graph, Repeat, RepeatEnd, Step, SumLimit};
use crate::spec::order::SortOrder;
use crate::spec::rounds::{RoundRule, RoundRuleKind};

/// Tries of one round before its failure goes to the block around it.
const ROUND_TRIES: usize = 8;

/// The state of an attempt before a round, to go back to if the round fails.
struct Checkpoint {
    text_len: usize,
    values: usize,
    size: Int,
    /// The running total of each bounded sum.
    totals: Vec<Int>,
    bags: usize,
}

/// Where a round stands in the text, and what it is sorted by.
struct WrittenRound {
    text: Range<usize>,
    key: Vec<Int>,
}

impl Attempt<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> AttemptResult<()> {
        let words = self.start_phrase(repeat);
        let rounds = self.count(&repeat.count, words, repeat.at)?;
        self.count_values(rounds, repeat.at)?;
        let mut edges = match &repeat.graph {
            Some(graph) => self.edges(repeat, graph, rounds)?,
            None => Vec::new(),
        };
        for sum_limit in &repeat.sum_limits {
            self.env[sum_limit.total] = 0;
        }
        let (outer_position, outer_retries) = (self.position, self.retries);
        let polygon = repeat.round_rules.iter().find(|rule| rule.kind == RoundRuleKind::Convex);
        let corners = polygon.map(|rule| self.corners(repeat, rule, rounds)).transpose()?;
        let ordered = repeat.round_rules.iter().find_map(|rule| match rule.kind {
            RoundRuleKind::Ordered(order) => Some((order, &rule.key)),
            _ => None,
        });
        // Rounds are put in order once all are written.
        let unordered = (repeat.round_rules.iter())
            .filter(|rule| !matches!(rule.kind, RoundRuleKind::Ordered(_) | RoundRuleKind::Convex));
        let mut histories: Vec<_> = unordered.map(|rule| History::new(self.model, rule)).collect();
        let (outer_presets, mut written) = (self.presets.len(), Vec::new());
        let mut free_keys = match self.plan.edition {
            Edition::First => None,
            Edition::Second => FreeKeys::new(repeat, rounds, &histories, &mut self.rng),
        };
        let restyles = self.variety.changes_with_tests && holds_tests(repeat);
        let outcome = (0..rounds).try_for_each(|index| {
            self.position = Position { index, of: rounds };
            self.retries = outer_retries;
            repeat.enter_round(index, &mut self.env);
            if let (Some(rule), Some(corners)) = (polygon, &corners) {
                let Point { x, y } = corners[index];
                let presets =
                    rule.key.iter().zip([x, y]).map(|(&var, value)| Preset { var, value });
                self.presets.splice(outer_presets.., presets);
            }
            if restyles {
                self.choose_styles();
            }
            let (start, own_presets) = (self.writer.text.len(), self.presets.len());
            if let Some(&edge) = edges.get(index) {
                self.preset_light_weight(repeat, edge)?;
            }
            self.round(repeat, edges.get_mut(index), &mut histories, free_keys.as_mut())?;
            self.presets.truncate(own_presets);
            if let Some((_, key)) = ordered {
                let text = start..self.writer.text.len();
                written.push(WrittenRound { text, key: self.env.values_of(key) });
            }
            Ok(())
        });
        self.presets.truncate(outer_presets);
        (self.position, self.retries) = (outer_position, outer_retries);
        outcome?;
        if let Some((order, _)) = ordered {
            self.sort_rounds(written, order);
        }
        for sum_limit in &repeat.sum_limits {
            let limit = self.eval(&sum_limit.limit.high, sum_limit.limit.at)?;
            require(self.env[sum_limit.total] <= limit, sum_limit.constraint())?;
        }
        let Some(graph) = &repeat.graph else { return Ok(()) };
        let vertices = self.eval_count(&graph.vertices, repeat.at)?;
        graph.publish(vertices, &edges, &mut self.env);
        // Turning edges round to meet a condition can spoil a directed graph.
        let is_spoiled = graph.properties.directed
            && repeat.has_checks()
            && graph.properties.first_violation(vertices, &edges).is_some();
        require(!is_spoiled, no_such_graph(repeat))
    }

    fn sort_rounds(&mut self, mut rounds: Vec<WrittenRound>, order: SortOrder) {
        let Some(start) = rounds.first().map(|round| round.text.start) else { return };
        let text = self.writer.text.split_off(start);
        rounds.sort_by(|first, second| order.compare(&first.key, &second.key));
        for WrittenRound { text: range, .. } in rounds {
            self.writer
                .literal(text[range.start - start..range.end - start].trim_start_matches(' '));
        }
    }

    fn corners(
        &mut self,
        repeat: &Repeat,
        rule: &RoundRule,
        count: usize,
    ) -> AttemptResult<Vec<Point>> {
        let no_room = Constraint { at: repeat.at, rule: "this polygon fits in its ranges" };
        let range = |var| {
            let mut scalars = repeat.body.iter().filter_map(|step| match step {
                Step::Scalar(scalar) if scalar.var == var => Some(scalar),
                _ => None,
            });
            let range = self.range(&scalars.next().ok_or(no_room)?.limits)?;
            Ok(self.capped(var, range, count * count.isqrt()))
        };
        let ranges = [range(rule.key[0])?, range(rule.key[1])?];
        self.effort += count;
        convex_polygon(count, ranges, self.patterns[rule.key[0].0].shape, &mut self.rng)
            .ok_or(no_room)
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
        let mut edges = params.build(&mut self.rng).ok_or(no_such_graph(repeat))?;
        if let Some(route) = &graph.route {
            let labels = [self.eval(&route.from, repeat.at)?, self.eval(&route.to, repeat.at)?];
            let is_vertex = |label| (graph.label(0)..graph.label(vertices)).contains(label);
            if labels.iter().all(is_vertex) {
                relabel_for_route(&params, &mut edges, graph.edge(labels), &mut self.rng);
            }
        }
        Ok(edges)
    }

    fn preset_light_weight(&mut self, repeat: &Repeat, edge: Edge) -> AttemptResult<()> {
        if let (FamilyKind::Edges(shape), Some(Step::Scalar(weight))) =
            (self.plan.family.kind, repeat.body.get(2))
            && shape.is_light(edge)
        {
            let value = self.range(&weight.limits)?.clamp(1);
            self.presets.push(Preset { var: weight.var, value });
        }
        Ok(())
    }

    /// Writes one round. After a failure it retries with more random values, up to a limit.
    fn round(
        &mut self,
        repeat: &Repeat,
        mut edge: Option<&mut Edge>,
        histories: &mut [History],
        mut free_keys: Option<&mut FreeKeys>,
    ) -> AttemptResult<()> {
        let (checkpoint, presets) = (self.checkpoint(repeat), self.presets.len());
        let mut tries = 0;
        loop {
            for sum_limit in &repeat.sum_limits {
                self.env[sum_limit.allowance] = self.allowance(sum_limit)?;
            }
            let outcome = self.write_round(repeat, edge.as_deref());
            let is_new = outcome.is_ok()
                && !is_marker(&repeat.end, &self.writer.text[checkpoint.text_len..])
                && self.record_if_admitted(histories);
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
            if let Some(free_keys) = &mut free_keys {
                self.presets
                    .splice(presets.., free_keys.next(self.model, histories).unwrap_or_default());
            }
            // The last free key is found about once in as many draws as there are keys taken.
            let is_crowded = self.retries > 200 + 16 * self.position.index;
            tries += usize::from(!std::mem::take(&mut self.drew_taken_item) && outcome.is_err());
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
            bags: self.env.bags.checkpoint(),
        }
    }

    /// Undoes a failed round, whose values count as effort.
    fn roll_back(&mut self, repeat: &Repeat, checkpoint: &Checkpoint) {
        self.effort += 1 + self.values - checkpoint.values;
        self.writer.truncate(checkpoint.text_len);
        self.env.bags.undo_to(checkpoint.bags);
        (self.values, self.size) = (checkpoint.values, checkpoint.size);
        for (sum_limit, &total) in repeat.sum_limits.iter().zip(&checkpoint.totals) {
            self.env[sum_limit.total] = total;
        }
    }

    /// Records the round, if the rules on rounds allow it.
    fn record_if_admitted(&mut self, histories: &mut [History]) -> bool {
        let is_admitted = histories.iter().all(|history| history.admits(&self.env));
        if is_admitted {
            histories.iter_mut().for_each(|history| history.record(&self.env));
        } else {
            self.effort += histories.iter().map(History::cost).sum::<usize>() / 16;
        }
        is_admitted
    }

    /// How much this round may add to a bounded sum: an even share of what is left, or at times all
    /// that the later rounds can spare.
    fn allowance(&mut self, sum_limit: &SumLimit) -> AttemptResult<Int> {
        let limit = self.eval(&sum_limit.limit.high, sum_limit.limit.at)?;
        let left = limit.saturating_sub(self.env[sum_limit.total]);
        let rounds = (self.position.of - self.position.index) as Int;
        let spare = left.saturating_sub(sum_limit.least_term.saturating_mul(rounds - 1));
        let is_aimed_at = self.plan.edition == Edition::Second
            && self.plan.target_bound.is_some_and(|bound| bound.range == sum_limit.limit.id);
        let takes_all = is_aimed_at
            || self.plan.count_mode == CountMode::Random && self.rng.one_in(self.position.of);
        Ok(if takes_all || self.retries > ROUND_TRIES / 2 { spare } else { left / rounds })
    }
}

/// Whether each round seems to be a test of its own: it has several lines, or a list of them.
fn holds_tests(repeat: &Repeat) -> bool {
    let ends_lines = |step: &&Step| match step {
        Step::Table(table) => table.rows.is_some(),
        step => matches!(step, Step::EndLine | Step::Repeat(_)),
    };
    repeat.body.iter().filter(ends_lines).count() > 1
}

fn no_such_graph(repeat: &Repeat) -> Constraint {
    Constraint { at: repeat.at, rule: "this graph can be built" }
}

/// Whether a reader would take the text of a round for the end of the list.
fn is_marker(end: &RepeatEnd, round: &str) -> bool {
    match end {
        RepeatEnd::File | RepeatEnd::Line => false,
        RepeatEnd::MarkerLine(tokens) => {
            round.lines().next().is_some_and(|line| line.split(' ').eq(tokens))
        }
        RepeatEnd::MarkerToken(marker) => round.split_ascii_whitespace().next() == Some(marker),
    }
}
