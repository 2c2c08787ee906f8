//! Which vertices of a graph can be reached from which.

use std::cell::RefCell;

use crate::graph::Edge;
use crate::interval::Int;

/// A graph's edges, grouped by the vertex that they leave.
pub(super) struct Adjacency {
    /// The neighbours of vertex `v` are `neighbours[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    neighbours: Vec<usize>,
}

/// The result of a breadth-first search.
pub(super) struct SearchTree {
    /// The vertices reached, nearest first.
    pub order: Vec<usize>,
    /// `None` for a vertex that was not reached. The start is its own parent.
    pub parents: Vec<Option<usize>>,
}

impl Adjacency {
    pub(super) fn new(vertices: usize, edges: &[Edge], directed: bool) -> Self {
        let arcs = || {
            let back = edges.iter().take(if directed { 0 } else { edges.len() });
            edges.iter().copied().chain(back.map(|edge| edge.reversed()))
        };
        let mut starts = vec![0; vertices + 1];
        arcs().for_each(|arc| starts[arc.from] += 1);
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut neighbours = vec![0; starts[vertices]];
        for arc in arcs() {
            starts[arc.from] -= 1;
            neighbours[starts[arc.from]] = arc.to;
        }
        Self { starts, neighbours }
    }

    fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn search(&self, start: usize) -> SearchTree {
        let (mut order, mut parents) = (vec![start], vec![None; self.vertices()]);
        parents[start] = Some(start);
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            done += 1;
            for &next in &self.neighbours[self.starts[vertex]..self.starts[vertex + 1]] {
                if parents[next].is_none() {
                    parents[next] = Some(vertex);
                    order.push(next);
                }
            }
        }
        SearchTree { order, parents }
    }
}

/// Answers `reaches` for one graph. Questions in a row that share an end take one search.
pub(super) struct Paths {
    first_vertex: Int,
    /// Along the edges, and against them.
    adjacency: [Adjacency; 2],
    latest: RefCell<[Option<SearchTree>; 2]>,
}

impl Paths {
    pub(super) fn new(first_vertex: Int, vertices: usize, edges: &[Edge], directed: bool) -> Self {
        let reversed: Vec<_> = edges.iter().map(|edge| edge.reversed()).collect();
        let adjacency = [edges, &reversed].map(|edges| Adjacency::new(vertices, edges, directed));
        Self { first_vertex, adjacency, latest: RefCell::default() }
    }

    /// False if either is no vertex.
    pub(super) fn reaches(&self, from: Int, to: Int) -> bool {
        let vertex = |label: Int| {
            let vertex = usize::try_from(label.saturating_sub(self.first_vertex)).ok();
            vertex.filter(|&vertex| vertex < self.adjacency[0].vertices())
        };
        let (Some(from), Some(to)) = (vertex(from), vertex(to)) else { return false };
        let latest = &mut *self.latest.borrow_mut();
        for (tree, [start, goal]) in latest.iter().zip([[from, to], [to, from]]) {
            if let Some(tree) = tree
                && tree.order[0] == start
            {
                return tree.parents[goal].is_some();
            }
        }
        latest[1] = Some(self.adjacency[1].search(to));
        latest[0].insert(self.adjacency[0].search(from)).parents[to].is_some()
    }
}
