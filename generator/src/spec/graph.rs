//! The properties that a spec can require of a graph, and the check of a list of edges against
//! them.

use crate::graph::{DisjointSets, Edge};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GraphProperties {
    pub directed: bool,
    /// No loop and no repeated edge.
    pub simple: bool,
    /// Connected when directions are ignored.
    pub connected: bool,
    pub acyclic: bool,
}

/// The first rule that a graph breaks. Edges are named by their place in the list.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum GraphViolation {
    Loop { edge: usize },
    Repeated { edge: usize },
    Cycle { edge: usize },
    Disconnected { vertex: usize },
}

impl GraphProperties {
    pub(super) const TREE: Self =
        Self { directed: false, simple: false, connected: true, acyclic: true };

    pub(super) fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    pub(super) fn first_violation(self, vertices: usize, edges: &[Edge]) -> Option<GraphViolation> {
        if self.simple || self.acyclic {
            if let Some(edge) = edges.iter().position(|edge| edge.is_loop()) {
                return Some(GraphViolation::Loop { edge });
            }
            let identities = edges.iter().map(|edge| edge.identity(self.directed));
            if self.simple
                && let Some(edge) = first_repeat(identities)
            {
                return Some(GraphViolation::Repeated { edge });
            }
        }
        if self.connected || self.is_forest() {
            let mut sets = DisjointSets::new(vertices);
            for (edge, &ends) in edges.iter().enumerate() {
                if !sets.union(ends) && self.is_forest() {
                    return Some(GraphViolation::Cycle { edge });
                }
            }
            let disconnected = |&vertex: &usize| sets.find(vertex) != sets.find(0);
            if self.connected
                && let Some(vertex) = (1..vertices).find(disconnected)
            {
                return Some(GraphViolation::Disconnected { vertex });
            }
        }
        if self.acyclic && self.directed {
            return edge_on_cycle(vertices, edges).map(|edge| GraphViolation::Cycle { edge });
        }
        None
    }
}

/// The place of the first item that equals an earlier one.
pub(super) fn first_repeat<T: Ord>(items: impl Iterator<Item = T>) -> Option<usize> {
    let mut sorted: Vec<_> = items.zip(0..).collect();
    sorted.sort_unstable();
    let repeats = sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    repeats.map(|pair| pair[1].1).min()
}

/// A depth-first search with its own stack, since a path may be a million edges long.
fn edge_on_cycle(vertices: usize, edges: &[Edge]) -> Option<usize> {
    let mut unused_edge = vec![None; vertices];
    let next_edge: Vec<_> = (edges.iter().enumerate())
        .map(|(index, edge)| unused_edge[edge.from].replace(index))
        .collect();
    let mut on_path = vec![false; vertices];
    let mut path = Vec::new();
    for root in 0..vertices {
        path.push(root);
        while let Some(&vertex) = path.last() {
            let edge = unused_edge[vertex];
            on_path[vertex] = edge.is_some();
            match edge {
                Some(edge) if on_path[edges[edge].to] => return Some(edge),
                Some(edge) => {
                    unused_edge[vertex] = next_edge[edge];
                    path.push(edges[edge].to);
                }
                None => drop(path.pop()),
            }
        }
    }
    None
}
