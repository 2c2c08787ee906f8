//! Makes sure that one vertex of a graph can be reached from another.

use super::edges::GraphParams;
use crate::graph::Edge;
use crate::rng::Rng;
use crate::spec::paths::Adjacency;

/// Renames vertices so that a path, often a longest one, joins the two ends of `route`. Renaming
/// keeps the graph's shape and all its traits. A graph with no path at all stays as it is.
pub(super) fn relabel_for_route(
    params: &GraphParams,
    edges: &mut [Edge],
    route: Edge,
    rng: &mut Rng,
) {
    let mut is_entered = vec![false; params.vertices];
    edges.iter().for_each(|edge| is_entered[edge.to] = true);
    let proper = edges.iter().filter(|edge| !edge.is_loop());
    let (Some(first), false) = (proper.min_by_key(|edge| is_entered[edge.from]), route.is_loop())
    else {
        return;
    };
    let start = first.from;
    let tree = Adjacency::new(params.vertices, edges, params.properties.directed).search(start);
    let last = tree.order.len() - 1;
    let goal = tree.order[if rng.one_in(2) { last } else { rng.within(1..=last) }];
    let mut labels: Vec<_> = (0..params.vertices).collect();
    for (vertex, label) in [(start, route.from), (goal, route.to)] {
        let holder = labels.iter().position(|&own| own == label).unwrap_or(vertex);
        labels.swap(vertex, holder);
    }
    // A condition such as `u < v` turns edges round, which must not happen to those of the path.
    if params.has_conditions {
        let ancestors = std::iter::successors(tree.parents[goal], |&vertex| tree.parents[vertex]);
        let inner: Vec<_> = ancestors.take_while(|&vertex| vertex != start).collect();
        let mut own: Vec<_> = inner.iter().map(|&vertex| labels[vertex]).collect();
        own.sort_unstable_by_key(|label| label.abs_diff(route.to));
        inner.iter().zip(own).for_each(|(&vertex, label)| labels[vertex] = label);
    }
    for edge in edges {
        *edge = Edge::new(labels[edge.from], labels[edge.to]);
    }
}
