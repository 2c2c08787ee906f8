//! Repairs the edges of a graph that has lost or gained vertices or edges.

use std::collections::HashSet;
use std::ops::Range;

use super::repair::Repairer;
use super::resize::{Attachment, CutMode, position_after_removal};
use crate::graph::{DisjointSets, Edge};
use crate::interval::Interval;
use crate::spec::document::Source;
use crate::spec::graph::GraphProperties;
use crate::spec::model::{Graph, Repeat};
use crate::spec::var::VarId;

/// A new edge of a simple graph is drawn up to this many times.
const EDGE_TRIES: usize = 32;

/// One round of a graph.
#[derive(Clone, Copy)]
struct EdgeLine {
    edge: Edge,
    /// Where the rest of the line stands in the document.
    rest: u32,
    is_new: bool,
}

struct EdgeList {
    lines: Vec<EdgeLine>,
    properties: GraphProperties,
    /// The `rest` of each line that was removed.
    removed: Vec<u32>,
}

impl Repairer<'_> {
    /// Gives how many were written, which may differ from how many are `wanted`.
    pub(super) fn edges(
        &mut self,
        repeat: &Repeat,
        graph: &Graph,
        source: &mut Source,
        length: usize,
        wanted: usize,
    ) -> Option<usize> {
        let vertices = self.eval_count(&graph.vertices).filter(|&vertices| vertices > 0)?;
        self.count_values(vertices)?;
        let resized =
            self.resized.as_ref().filter(|it| graph.vertices.variables().contains(&it.var));
        let resized = resized.map(|it| (it.slice.start, it.amount));
        let old_vertices = match (resized, self.cut_mode()) {
            (Some((_, amount)), Some(_)) => vertices + amount,
            (Some((_, amount)), None) => vertices.checked_sub(amount).filter(|&it| it > 0)?,
            (None, _) => vertices,
        };
        let (steps, labels) =
            (&repeat.body[2..], Interval::new(graph.label(0), graph.label(old_vertices - 1)));
        let lines = (0..length).map(|_| {
            let edge = graph.edge([source.value(), source.value()].map(|end| labels.clamp(end)));
            let rest = source.at as u32;
            source.skip(steps);
            EdgeLine { edge, rest, is_new: false }
        });
        let mut list =
            EdgeList { lines: lines.collect(), properties: graph.properties, removed: Vec::new() };
        match (resized, self.cut_mode()) {
            (Some((start, amount)), Some(mode)) => {
                let start = start.min(vertices);
                list.remove_vertices(start..start + amount, old_vertices, mode);
            }
            (None, _) if wanted > length => self.add_edges(&mut list, vertices, wanted)?,
            (Some(_), None) => self.add_vertices(&mut list, old_vertices..vertices, wanted)?,
            (None, _) => {}
        }
        if wanted < length && wanted < list.lines.len() {
            list.remove_edges(self.select(list.lines.len(), wanted, 0)?.removed(), vertices);
        }
        let rest_of = |rest: u32| source.moved_to(rest as usize);
        if self.cut_mode() == Some(CutMode::Merge) {
            let mut sums = vec![0; self.carried.len()];
            (list.removed.iter())
                .for_each(|&rest| self.add_numbers(steps, &mut rest_of(rest), &mut sums));
            self.carried = sums;
        }
        let (mut written, mut edges, outer_copy) = (0, Vec::new(), self.copy);
        for line in list.lines {
            repeat.enter_round(written, &mut self.env);
            self.copy = outer_copy.max(line.is_new.into());
            let (start, edge) = (self.out.end(), self.oriented(graph, line.edge));
            self.write(graph.ends[0], graph.label(edge.from));
            self.write(graph.ends[1], graph.label(edge.to));
            if self.round(repeat, steps, &mut rest_of(line.rest), start)? {
                written += 1;
                edges.extend(graph.keeps_paths.then_some(edge));
            }
        }
        self.carried.fill(0);
        graph.publish(vertices, &edges, &mut self.env);
        Some(written)
    }

    /// An edge may need turning round for `u < v`.
    fn oriented(&mut self, graph: &Graph, edge: Edge) -> Edge {
        let [from, to]: [VarId; 2] = graph.ends;
        (self.env[from], self.env[to]) = (graph.label(edge.from), graph.label(edge.to));
        let fits = self.model[to].guards.iter().all(|guard| guard.condition.holds(&self.env));
        if fits { edge } else { edge.reversed() }
    }

    /// The earlier vertex on which a new one hangs, when those from `first_new` on are new.
    pub(super) fn anchor(&mut self, vertex: usize, first_new: usize) -> usize {
        let root = self.resized.as_ref().map_or(0, |it| it.slice.start).min(first_new - 1);
        match self.growth().map_or(Attachment::Anywhere, |growth| growth.attachment) {
            Attachment::Chain if vertex > first_new => vertex - 1,
            Attachment::Chain | Attachment::Fan => root,
            Attachment::Anywhere => self.rng.below(vertex),
        }
    }

    /// Each gets an edge, unless the graph may do without and has no room.
    fn add_vertices(
        &mut self,
        list: &mut EdgeList,
        new: Range<usize>,
        wanted: usize,
    ) -> Option<()> {
        let old_lines = list.lines.len();
        if list.properties.connected || wanted > old_lines || self.rng.one_in(2) {
            for vertex in new.clone() {
                let rest = list.lines.get(vertex.checked_rem(old_lines)?)?.rest;
                let edge = Edge::new(self.anchor(vertex, new.start), vertex);
                list.lines.push(EdgeLine { edge, rest, is_new: true });
            }
        }
        self.add_edges(list, new.end, wanted)
    }

    fn add_edges(&mut self, list: &mut EdgeList, vertices: usize, wanted: usize) -> Option<()> {
        let (properties, old_lines) = (list.properties, list.lines.len());
        let mut taken = HashSet::new();
        if properties.simple && wanted > old_lines {
            taken.extend(list.lines.iter().map(|line| line.edge.identity(properties.directed)));
        }
        for turn in old_lines..wanted {
            let rest = list.lines[turn.checked_rem(old_lines)?].rest;
            let draws = std::iter::repeat_with(|| {
                let edge = Edge::new(self.rng.below(vertices), self.rng.below(vertices));
                edge.identity(!properties.acyclic)
            });
            let edge = draws.take(EDGE_TRIES).find(|edge| {
                !edge.is_loop()
                    && (!properties.simple || taken.insert(edge.identity(properties.directed)))
            })?;
            list.lines.push(EdgeLine { edge, rest, is_new: true });
        }
        Some(())
    }
}

impl EdgeList {
    /// `change` gets each edge with its place, and gives what becomes of it.
    fn rewrite(&mut self, mut change: impl FnMut(usize, Edge) -> Option<Edge>) {
        let mut place = 0;
        self.lines.retain_mut(|line| {
            let new = change(place, line.edge);
            place += 1;
            match new {
                Some(edge) => line.edge = edge,
                None => self.removed.push(line.rest),
            }
            new.is_some()
        });
    }

    fn remove_vertices(&mut self, removed: Range<usize>, vertices: usize, mode: CutMode) {
        // A vertex that stays is always the root of its set, and no set holds two such vertices.
        let mut sets = DisjointSets::new(vertices);
        if matches!(mode, CutMode::Renumber | CutMode::Merge) {
            self.rewrite(|_, edge| {
                let contracts =
                    match [edge.from, edge.to].map(|end| removed.contains(&sets.find(end))) {
                        [_, true] => sets.union(edge),
                        [true, false] => sets.union(edge.reversed()),
                        [false, false] => false,
                    };
                (!contracts).then_some(edge)
            });
        }
        let (properties, mut seen) = (self.properties, HashSet::new());
        self.rewrite(|_, old| {
            let ends = [old.from, old.to].map(|end| sets.find(end));
            let [from, to] = ends.map(|end| position_after_removal(end, &removed));
            let (new, key) =
                (Edge::new(from, to), Edge::new(from, to).identity(properties.directed));
            let is_dropped = ends.iter().any(|end| removed.contains(end))
                || (new.is_loop() && !old.is_loop())
                || (properties.simple && !seen.insert([key.from as u32, key.to as u32]));
            (!is_dropped).then_some(new)
        });
    }

    /// In a connected graph, edges that hold it together stay.
    fn remove_edges(&mut self, removed: Range<usize>, vertices: usize) {
        let (stays_connected, mut sets) = (self.properties.connected, DisjointSets::new(vertices));
        if stays_connected {
            for line in self.lines[..removed.start].iter().chain(&self.lines[removed.end..]) {
                sets.union(line.edge);
            }
        }
        self.rewrite(|place, edge| {
            (!removed.contains(&place) || (stays_connected && sets.union(edge))).then_some(edge)
        });
    }
}
