//! Edges and connected components, for specs and for the text shrinker.

/// Vertices are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
}

impl Edge {
    pub(crate) fn new(from: usize, to: usize) -> Self {
        Self { from, to }
    }

    pub(crate) fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    pub(crate) fn is_loop(self) -> bool {
        self.from == self.to
    }

    /// Equal for two edges exactly when one repeats the other.
    pub(crate) fn identity(self, directed: bool) -> Self {
        if directed { self } else { self.min(self.reversed()) }
    }
}

/// A union-find structure, which tracks the connected components as edges are added.
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub(crate) fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub(crate) fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Joins the components of the two ends under the root of `edge.from`. False if they were
    /// already joined.
    pub(crate) fn union(&mut self, edge: Edge) -> bool {
        let (kept, absorbed) = (self.find(edge.from), self.find(edge.to));
        self.0[absorbed] = kept;
        kept != absorbed
    }
}
