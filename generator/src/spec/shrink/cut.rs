//! Removing a slice from everything that one count governs.

use std::collections::HashSet;
use std::ops::Range;

use crate::graph::{DisjointSets, Edge};
use crate::interval::{Int, Interval};
use crate::spec::cells::Cells;
use crate::spec::document::{Node, Record};
use crate::spec::model::{Count, Graph, Model, Role, Scalar, Step};

#[derive(Clone, Debug)]
pub(super) struct Cut {
    /// A place in the list that [`dimensions`] gives.
    pub dimension: usize,
    pub slice: Range<usize>,
    pub mode: CutMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CutMode {
    /// Values that point at positions follow them, and a vertex fuses with a neighbour.
    Renumber,
    /// As `Renumber`, and the numbers removed are added to those that stay, which keeps sums.
    Merge,
    /// Other values stay as they are, and a vertex takes its edges with it.
    Delete,
}

/// A count of an input, with its value there.
#[derive(Clone, Copy)]
pub(super) struct Dimension<'s> {
    pub scalar: &'s Scalar,
    pub value: Int,
}

/// The count that a step holds, written or not, with its value.
pub(super) fn dimension<'s>(model: &Model, step: &'s Step, node: &Node) -> Option<Dimension<'s>> {
    let (count, length) = match (step, node) {
        (Step::Scalar(scalar), Node::Value(var, value)) if model[*var].role != Role::Value => {
            return Some(Dimension { scalar, value: *value });
        }
        (Step::Table(table), Node::Cells(_, cells)) => (&table.columns, cells.columns),
        (Step::Repeat(repeat), Node::Rounds(rounds)) => (&repeat.count, rounds.len()),
        _ => return None,
    };
    match count {
        Count::Free(scalar) => Some(Dimension { scalar, value: length as Int }),
        Count::Exact(_) => None,
    }
}

/// The value of every count in an input, in reading order.
pub(super) fn dimensions(model: &Model, record: &[Node]) -> Vec<usize> {
    fn collect(model: &Model, steps: &[Step], record: &[Node], found: &mut Vec<usize>) {
        for (step, node) in steps.iter().zip(record) {
            if let Some(Dimension { value, .. }) = dimension(model, step, node) {
                found.push(value.clamp(0, i32::MAX.into()) as usize);
            }
            match (step, node) {
                (Step::Repeat(repeat), Node::Rounds(rounds)) => {
                    (rounds.iter()).for_each(|round| collect(model, &repeat.body, round, found));
                }
                (Step::OneOf(kinds), Node::Kind(kind, record)) => {
                    collect(model, &kinds[*kind].steps, record, found);
                }
                _ => {}
            }
        }
    }
    let mut found = Vec::new();
    collect(model, &model.steps, record, &mut found);
    found
}

/// Where `position` is once `removed_range` is removed. One that was inside goes to what followed.
pub(super) fn position_after_removal(position: usize, removed_range: &Range<usize>) -> usize {
    position - (position.clamp(removed_range.start, removed_range.end) - removed_range.start)
}

/// Adds each of `removed` to one of `kept`, beginning at `first`. What a value has no room for
/// goes to the next.
pub(super) fn distribute(removed: &[Int], kept: &mut [&mut Int], first: usize, range: Interval) {
    if kept.is_empty() {
        return;
    }
    let mut carried = 0;
    for turn in 0..removed.len() + kept.len() {
        let value = &mut *kept[(first + turn) % kept.len()];
        let sum = *value + carried + removed.get(turn).unwrap_or(&0);
        *value = range.clamp(sum);
        carried = sum - *value;
    }
}

/// With a `merge_within`, the cells removed from a row are added to its others.
pub(super) fn remove_columns(
    cells: &mut Cells,
    removed_range: &Range<usize>,
    merge_within: Option<Interval>,
) {
    let mut values = Vec::with_capacity(cells.values.len());
    for row in (0..cells.rows).map(|row| cells.row(row)) {
        let start = values.len();
        values.extend(&row[..removed_range.start]);
        values.extend(&row[removed_range.end..]);
        if let Some(range) = merge_within {
            let mut kept: Vec<_> = values[start..].iter_mut().collect();
            distribute(
                &row[removed_range.clone()],
                &mut kept,
                removed_range.start.saturating_sub(removed_range.len()),
                range,
            );
        }
    }
    (cells.values, cells.columns) = (values, cells.columns - removed_range.len());
}

/// Removes cells of a parent array. A vertex that loses its parent gets its nearest ancestor.
pub(super) fn remove_children(parents: &mut Vec<Int>, removed_range: &Range<usize>) {
    // Cell `i` belongs to vertex `i + 1`, counting vertices from 0.
    let vertices = removed_range.start + 1..removed_range.end + 1;
    for cell in 0..parents.len() {
        let parent = parents[cell] as usize - 1;
        if vertices.contains(&parent) {
            parents[cell] = parents[parent - 1];
        }
    }
    parents.drain(removed_range.clone());
    for parent in parents {
        *parent = position_after_removal(*parent as usize - 1, &vertices) as Int + 1;
    }
}

/// Adds the numbers of the `removed` rounds to the same fields of those `kept`.
pub(super) fn merge_rounds(
    model: &Model,
    steps: Range<usize>,
    removed: &[Record],
    kept: &mut [Record],
    first: usize,
) {
    for step in steps {
        let Some(&Node::Value(var, _)) = removed.first().map(|round| &round[step]) else {
            continue;
        };
        let variable = &model[var];
        if variable.role == Role::Value && variable.format.is_number() {
            let amounts: Vec<_> = removed.iter().filter_map(|round| round[step].value()).collect();
            let kept = kept.iter_mut().filter_map(|round| round[step].value_mut());
            distribute(&amounts, &mut kept.collect::<Vec<_>>(), first, variable.range);
        }
    }
}

/// The edge lines of a graph whose vertices are counted from 0.
pub(super) struct EdgeList<'a> {
    pub graph: &'a Graph,
    pub rounds: &'a mut Vec<Record>,
}

impl EdgeList<'_> {
    pub(super) fn edges(&self) -> Vec<Edge> {
        let labels = |round: &Record| [0, 1].map(|end| round[end].value().unwrap_or(0));
        (self.rounds.iter()).map(|round| self.graph.edge(labels(round))).collect()
    }

    /// Replaces each edge, and gives back the lines of those that become `None`.
    fn rewrite(&mut self, edges: impl Iterator<Item = Option<Edge>>) -> Vec<Record> {
        let mut removed = Vec::new();
        for (mut round, edge) in std::mem::take(self.rounds).into_iter().zip(edges) {
            let Some(edge) = edge else {
                removed.push(round);
                continue;
            };
            for (end, vertex) in [edge.from, edge.to].into_iter().enumerate() {
                round[end] = Node::Value(self.graph.ends[end], self.graph.label(vertex));
            }
            self.rounds.push(round);
        }
        removed
    }

    pub(super) fn remove_vertices(
        &mut self,
        removed_range: &Range<usize>,
        mode: CutMode,
    ) -> Vec<Record> {
        let (edges, properties) = (self.edges(), self.graph.properties);

        // A vertex that stays is always the root of its set, and no set holds two such vertices.
        let mut sets = DisjointSets::for_edges(&edges);
        let mut contracts = |edge: &Edge| {
            if mode == CutMode::Delete {
                return false;
            }
            let is_removed =
                [edge.from, edge.to].map(|end| removed_range.contains(&sets.find(end)));
            match is_removed {
                [_, true] => sets.union(*edge),
                [true, false] => sets.union(edge.reversed()),
                [false, false] => false,
            }
        };
        let contracted: Vec<_> = edges.iter().map(&mut contracts).collect();
        let mut seen = HashSet::new();
        self.rewrite(edges.iter().zip(contracted).map(|(old, contracted)| {
            let ends = [old.from, old.to].map(|end| sets.find(end));
            let new = Edge::new(
                position_after_removal(ends[0], removed_range),
                position_after_removal(ends[1], removed_range),
            );
            let is_dropped = contracted
                || ends.iter().any(|end| removed_range.contains(end))
                || (new.is_loop() && !old.is_loop())
                || (properties.simple && !seen.insert(new.identity(properties.directed)));
            (!is_dropped).then_some(new)
        }))
    }

    /// In a connected graph, edges that hold it together stay.
    pub(super) fn remove_edges(&mut self, removed_range: &Range<usize>) -> Vec<Record> {
        let edges = self.edges();
        let stays_connected = self.graph.properties.connected;
        let mut sets = DisjointSets::for_edges(&edges);
        if stays_connected {
            for &edge in edges[..removed_range.start].iter().chain(&edges[removed_range.end..]) {
                sets.union(edge);
            }
        }
        self.rewrite(edges.iter().enumerate().map(|(index, &edge)| {
            (!removed_range.contains(&index) || (stays_connected && sets.union(edge)))
                .then_some(edge)
        }))
    }
}
