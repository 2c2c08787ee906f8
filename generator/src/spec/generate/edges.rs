//! Trees and graphs with a shape.

use std::collections::HashSet;
use std::ops::Range;

use crate::graph::Edge;
use crate::rng::Rng;
use crate::spec::graph::GraphProperties;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GraphShape {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// Random, with the vertex count kept low.
    Dense,
    /// A path from the first vertex to the last.
    Deep,
    Broom,
    /// Columns of [`LATTICE_ROWS`] vertices. Its labels stay in order.
    Lattice,
    /// Complete graphs with no edge between them, as far as the numbers allow.
    Cliques,
    Cycles,
    Bipartite,
}

const LATTICE_ROWS: usize = 10;

impl GraphShape {
    /// Whether an edge of this shape is to have the least weight.
    pub(super) fn is_light(self, edge: Edge) -> bool {
        self == Self::Lattice && edge.from / LATTICE_ROWS == edge.to / LATTICE_ROWS
    }

    pub(super) fn any(rng: &mut Rng) -> Self {
        use GraphShape::*;
        rng.choose(&[Random, Random, Random, Path, Star, Caterpillar, Binary])
    }

    pub(super) fn any_of_all(rng: &mut Rng) -> Self {
        use GraphShape::*;
        let others = [Path, Star, Caterpillar, Binary, Deep, Broom, Cliques, Cycles, Bipartite];
        if rng.one_in(2) { Random } else { rng.choose(&others) }
    }

    /// Whether it is built around a spanning tree even if the graph need not be connected.
    fn is_tree_like(self) -> bool {
        !matches!(self, Self::Random | Self::Cliques | Self::Cycles | Self::Bipartite)
    }

    /// The parent of each vertex from 1 on; it always has a lower number.
    pub(super) fn parents(self, vertices: usize, rng: &mut Rng) -> Vec<usize> {
        // Choosing each parent among the last few vertices makes a tree deep, which a uniform
        // choice does not.
        let reach = rng.choose(&[vertices, vertices, 3, vertices.isqrt() + 1]);
        let spine = vertices.div_ceil(2);
        let parent = |child: usize| match self {
            Self::Random | Self::Dense | Self::Cliques => child - 1 - rng.below(child.min(reach)),
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Caterpillar if child >= spine => rng.below(spine),
            Self::Broom if child >= spine => spine - 1,
            Self::Lattice if child.is_multiple_of(LATTICE_ROWS) => child - LATTICE_ROWS,
            Self::Path
            | Self::Caterpillar
            | Self::Deep
            | Self::Broom
            | Self::Lattice
            | Self::Cycles
            | Self::Bipartite => child - 1,
        };
        (1..vertices).map(parent).collect()
    }
}

pub(super) struct GraphParams {
    pub vertices: usize,
    pub edges: usize,
    pub properties: GraphProperties,
    pub graph_shape: GraphShape,
    /// The spec has conditions on the ends, such as `u < v`, so loops and opposite edges are
    /// better left out.
    pub has_conditions: bool,
}

impl GraphParams {
    /// `None` if no such graph exists.
    pub(super) fn build(&self, rng: &mut Rng) -> Option<Vec<Edge>> {
        let (properties, spanning) = (self.properties, self.vertices.checked_sub(1)?);
        if (properties.connected && self.edges < spanning)
            || (properties.is_forest() && self.edges > spanning)
        {
            return None;
        }
        let mut edges = Vec::with_capacity(self.edges);
        if properties.connected || properties.is_forest() || self.graph_shape.is_tree_like() {
            let parents = self.graph_shape.parents(self.vertices, rng);
            edges.extend((1..).zip(parents).map(|(child, parent)| Edge::new(parent, child)));
            if self.graph_shape == GraphShape::Random && self.edges < spanning {
                rng.shuffle(&mut edges);
            }
            edges.truncate(self.edges);
        }
        if edges.len() < self.edges {
            self.add_extra_edges(&mut edges, rng)?;
        }
        // Labels are sometimes left in order, since a path from the first vertex to the last gives
        // the deepest recursion.
        if self.graph_shape == GraphShape::Lattice {
            rng.shuffle(&mut edges);
        } else if self.graph_shape == GraphShape::Random || !rng.one_in(3) {
            self.shuffle_labels(&mut edges, rng);
        }
        Some(edges)
    }

    fn add_extra_edges(&self, edges: &mut Vec<Edge>, rng: &mut Rng) -> Option<()> {
        let (properties, vertices) = (self.properties, self.vertices);
        let pairs = vertices as u64 * (vertices as u64 - 1) / 2;
        let one_way = !properties.directed
            || properties.acyclic
            || (self.has_conditions && self.edges as u64 <= pairs);
        let room = if one_way { pairs } else { 2 * pairs };
        let no_loops =
            properties.simple || properties.acyclic || (self.has_conditions && vertices > 1);
        if (no_loops && room == 0) || (properties.simple && room < self.edges as u64) {
            return None;
        }
        let mut taken = HashSet::new();
        if properties.simple {
            taken.extend(edges.iter().copied());
        }
        let mut offer = |edges: &mut Vec<Edge>, edge: Edge| {
            let edge = edge.identity(!one_way);
            if !(no_loops && edge.is_loop()) && (!properties.simple || taken.insert(edge)) {
                edges.push(edge);
            }
            edges.len() < self.edges
        };
        let mut needs_more = self.preferred_edges(rng).all(|edge| offer(edges, edge));
        if needs_more && properties.simple && room < 2 * self.edges as u64 {
            let mut rest: Vec<_> = all_pairs(vertices).collect();
            if !one_way {
                rest.extend(all_pairs(vertices).map(Edge::reversed));
            }
            rng.shuffle(&mut rest);
            needs_more = rest.into_iter().all(|edge| offer(edges, edge));
        }
        while needs_more {
            needs_more = offer(edges, Edge::new(rng.below(vertices), rng.below(vertices)));
        }
        Some(())
    }

    /// The extra edges to try first. Short hops keep a path long, and a few hubs keep a star a
    /// star.
    fn preferred_edges(&self, rng: &mut Rng) -> Box<dyn Iterator<Item = Edge>> {
        let vertices = self.vertices;
        let hops = move |lengths: Range<usize>| {
            lengths.flat_map(move |hop| (hop..vertices).map(move |to| Edge::new(to - hop, to)))
        };
        match self.graph_shape {
            GraphShape::Path | GraphShape::Caterpillar | GraphShape::Deep => {
                Box::new(hops(2..vertices))
            }
            GraphShape::Lattice => {
                let goes_back = self.properties.directed && !self.properties.acyclic;
                let is_rung = move |edge: &Edge| goes_back && GraphShape::Lattice.is_light(*edge);
                let rungs = hops(1..2).filter(is_rung).map(Edge::reversed);
                let along = hops(LATTICE_ROWS..vertices);
                Box::new(rungs.chain(along.filter(|edge| !edge.to.is_multiple_of(LATTICE_ROWS))))
            }
            GraphShape::Star => Box::new(all_pairs(vertices).skip(vertices - 1)),
            GraphShape::Cliques => {
                let clique = |Range { start, end }| {
                    all_pairs(end - start).map(move |it| Edge::new(start + it.from, start + it.to))
                };
                Box::new(self.parts(|size| size * (size - 1) / 2, rng).into_iter().flat_map(clique))
            }
            GraphShape::Cycles => {
                let cycle = |part: Range<usize>| {
                    part.clone().map(move |from| {
                        Edge::new(from, if from + 1 == part.end { part.start } else { from + 1 })
                    })
                };
                Box::new(self.parts(|size| size, rng).into_iter().flat_map(cycle))
            }
            GraphShape::Bipartite => {
                // Even vertices are on one side, and odd ones on the other.
                let across = |_| {
                    Edge::new(
                        2 * rng.below(vertices.div_ceil(2)),
                        (2 * rng.below(vertices / 2) + 1).min(vertices - 1),
                    )
                };
                Box::new((0..2 * self.edges).map(across).collect::<Vec<_>>().into_iter())
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Runs of vertices that between them take up the edges, when a run of some size takes `edges_of` it.
    fn parts(&self, edges_of: fn(usize) -> usize, rng: &mut Rng) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut left) = (Vec::new(), 0, self.edges);
        while let Some(most) =
            (2..=self.vertices - start).take_while(|&size| edges_of(size) <= left).last()
        {
            // Small parts use up the vertices, so they are only for a graph that has some to spare.
            let size = if left < self.vertices - start && parts.len() < 64 {
                rng.within(2..=most)
            } else {
                most
            };
            parts.push(start..start + size);
            (start, left) = (start + size, left - edges_of(size));
        }
        parts
    }

    /// Shuffles labels, edges and ends. The first vertex often stays, as many problems start there.
    fn shuffle_labels(&self, edges: &mut [Edge], rng: &mut Rng) {
        let mut labels: Vec<_> = (0..self.vertices).collect();
        let shuffled = match self.graph_shape {
            GraphShape::Deep | GraphShape::Broom => 1..(self.vertices - 1).max(1),
            _ => rng.below(2)..self.vertices,
        };
        rng.shuffle(&mut labels[shuffled]);
        rng.shuffle(edges);
        for edge in edges {
            *edge = Edge::new(labels[edge.from], labels[edge.to]);
            if !self.properties.directed && rng.one_in(2) {
                *edge = edge.reversed();
            }
        }
    }
}

fn all_pairs(vertices: usize) -> impl Iterator<Item = Edge> {
    (0..vertices).flat_map(move |from| (from + 1..vertices).map(move |to| Edge::new(from, to)))
}
