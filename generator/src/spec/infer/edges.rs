//! Whether the next lines of an input look like the edges of a graph.

use super::layout::{Count, Id};
use super::lines::{Lines, integer};
use super::walk::Cursor;
use crate::graph::{DisjointSets, Edge};

/// Fewer edges make a tree by chance, and more take long to check.
const TELLING_EDGES: std::ops::RangeInclusive<usize> = 3..=200;

/// Whether the next few lines begin with two different numbers from 1 to the input's first.
pub(super) fn begins_with_pairs(lines: &Lines, cursor: &Cursor) -> bool {
    let positions = 1..=cursor.values.get(Id(1)).unwrap_or(0);
    (cursor.line..lines.count()).take(3).all(|line| {
        let mut numbers = lines.tokens(line).map(|token| integer(token).filter(|it| positions.contains(it)));
        matches!([numbers.next(), numbers.next()], [Some(Some(first)), Some(Some(second))] if first != second)
    })
}

/// Whether `count` is `n-1`, and that many lines begin with the edges of a tree on `n` vertices.
pub(super) fn makes_tree(lines: &Lines, cursor: &Cursor, count: &Count) -> bool {
    let edges = count.eval(&cursor.values).filter(|edges| TELLING_EDGES.contains(edges));
    let (Count::Field { factor: 1, offset: -1, .. }, Some(edges)) = (count, edges) else {
        return false;
    };
    let mut sets = DisjointSets::new(edges + 2);
    let vertex = |token| usize::try_from(integer(token)?).ok().filter(|&it| it <= edges + 1);
    (cursor.line..cursor.line + edges).all(|line| {
        let mut ends = lines.tokens(line).map(vertex);
        matches!([ends.next(), ends.next()], [Some(Some(from)), Some(Some(to))] if sets.union(Edge::new(from, to)))
    })
}
