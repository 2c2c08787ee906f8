//! The rules that inference can learn, and the test of each on one list or repeat of an input.

use super::layout::{Id, Values};
use crate::graph::{DisjointSets, Edge};
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;
use crate::spec::geometry::{MAX_COORDINATE, Point, first_dent};
use crate::spec::graph::{GraphProperties, first_repeat};
use crate::spec::order::SortOrder;
use crate::spec::paths::Adjacency;
use crate::spec::sequence::{first_missing, first_unmatched};

/// How unlikely it is that a rule held by chance: about one point for each time that it was put to
/// a fair test.
pub(super) type Support = f64;

/// A rule with this much support is kept even if the validator does not check it.
pub(super) const STRONG: Support = 30.0;

pub(super) const BRACKETS: &[u8] = b"()[]{}<>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Relation(Relation),
    /// Two values of a line differ.
    Differ(Id, Id),
    /// No two rounds of their block agree on all of these.
    Distinct(Vec<Id>),
    Sorted(Vec<Id>, SortOrder),
    Covers(Cover),
    /// The value in round `i` is at most `i`.
    Parent(Id),
    /// The value in round `i` is not `i`.
    NoFixedPoint(Id),
    /// The list in round `i` of a repeat does not hold `i`.
    NotOwnRow {
        cells: Id,
        list: Id,
    },
    /// Each cell of one array is at most that of the other.
    CellsAtMost(Id, Id),
    Parity {
        field: Id,
        remainder: Int,
    },
    Prime(Id),
    Convex(Id, Id),
    Graph(Edges, GraphRule),
    Text(Id, TextRule),
    Matrix(Id, MatrixRule),
}

/// An end of a range that is an earlier value plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Relation {
    pub of: Id,
    pub side: Side,
    pub by: Id,
    pub offset: Int,
    /// Whether some input reaches it.
    pub is_tight: bool,
}

/// An array holds every value from `first` on, and as many different ones as `top` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cover {
    pub cells: Id,
    pub first: Int,
    pub top: Id,
}

/// Lines that begin with two vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edges {
    pub ends: [Id; 2],
    /// The number of vertices.
    pub vertices: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GraphRule {
    Simple,
    /// Simple, where `u v` and `v u` are different edges.
    SimpleDirected,
    Connected,
    Forest,
    Dag,
    /// The last vertex can be reached from the first, along the edges' directions.
    ReachesLast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextRule {
    /// It is one of the tokens seen.
    Word,
    DistinctLetters,
    Balanced,
    /// It uses the first few letters of the alphabet.
    Gapless,
    NoLeadingZero,
    /// The letter occurs once in each string.
    Once(u8),
    OnceInGrid(u8),
    /// A string, or a grid as a whole, has the letter this often.
    AtLeast {
        letter: u8,
        times: usize,
        is_grid: bool,
    },
    Border(u8),
    /// The first and the last cell of a grid.
    Corners(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MatrixRule {
    Symmetric,
    ZeroDiagonal,
}

/// What an input holds in the latest instance of each list and repeat, by field.
#[derive(Clone)]
pub(super) struct Columns<'a> {
    /// For text, its lengths; for a block, its counts.
    pub numbers: Vec<Vec<Int>>,
    pub tokens: Vec<Vec<&'a [u8]>>,
    /// All rows of a square matrix.
    pub matrices: Vec<Vec<Int>>,
}

impl Columns<'_> {
    pub(super) fn of(&self, field: Id) -> &[Int] {
        &self.numbers[field.0]
    }

    fn pairs(&self, first: Id, second: Id) -> impl Iterator<Item = (&Int, &Int)> {
        self.of(first).iter().zip(self.of(second))
    }

    fn width(&self, field: Id) -> Support {
        Interval::around(self.of(field).iter().copied()).map_or(1.0, |it| it.width() as Support)
    }
}

impl Rule {
    /// The support that the latest instance of its block gives; `None` if it does not hold there.
    pub(super) fn test(&self, columns: &Columns, values: &Values) -> Option<Support> {
        let size = |field| columns.of(field).len() as Support;
        let each = |field, holds: &dyn Fn(Int, Int) -> bool, weight: Support| {
            let mut rounds = (1..).zip(columns.of(field));
            rounds.all(|(round, &value)| holds(round, value)).then(|| weight * size(field))
        };
        match *self {
            Self::Relation(_) => Some(0.0),
            Self::Differ(first, second) => (columns.pairs(first, second).all(|(a, b)| a != b))
                .then(|| {
                    6.0 * size(first) / columns.width(first).max(columns.width(second)).max(2.0)
                }),
            Self::Distinct(ref key) => distinct(key, columns),
            Self::Sorted(ref key, order) => sorted(key, order, columns),
            Self::Covers(Cover { cells, first, top }) => {
                let range = Interval::new(first, values.get(top)? + first - 1);
                let is_inside = columns.of(cells).iter().all(|&value| range.contains(value));
                (is_inside && first_missing(columns.of(cells), range).is_none())
                    .then(|| (range.width() as Support).powi(2) / size(cells).max(1.0) - 1.0)
            }
            Self::Parent(field) => {
                let is_varied = columns.width(field) > 2.0;
                each(
                    field,
                    &|round, value| (1..=round).contains(&value),
                    if is_varied { 3.0 } else { 0.0 },
                )
            }
            Self::NoFixedPoint(field) => {
                each(field, &|round, value| value != round, 4.0 / columns.width(field).max(4.0))
            }
            Self::NotOwnRow { cells, list } => {
                let row = columns.of(list).len() as Int + 1;
                each(cells, &|_, value| value != row, 4.0 / (row as Support + 4.0))
            }
            Self::CellsAtMost(low, high) => {
                columns.pairs(low, high).all(|(a, b)| a <= b).then(|| size(low))
            }
            Self::Parity { field, remainder } => {
                each(field, &|_, value| value.rem_euclid(2) == remainder, 0.0)?;
                // People write round numbers.
                Some(
                    2.0 * columns.of(field).iter().filter(|&&value| value % 5 != 0).count()
                        as Support,
                )
            }
            Self::Prime(field) => {
                each(field, &|_, value| value.try_into().is_ok_and(primal_check::miller_rabin), 2.0)
            }
            Self::Convex(x, y) => {
                let corners: Vec<_> = columns.pairs(x, y).map(|(&x, &y)| Point { x, y }).collect();
                let fits = corners.iter().all(|it| it.x.abs().max(it.y.abs()) <= MAX_COORDINATE);
                (fits && corners.len() >= 3 && first_dent(&corners).is_none())
                    .then(|| 4.0 * (size(x) - 3.0))
            }
            Self::Graph(edges, rule) => rule.test(edges, columns, values),
            Self::Text(field, rule) => rule.test(&columns.tokens[field.0]),
            Self::Matrix(field, rule) => rule.test(&columns.matrices[field.0]),
        }
    }
}

/// The support is about six times the number of repeats that chance would have given.
fn distinct(key: &[Id], columns: &Columns) -> Option<Support> {
    let rounds = columns.of(key[0]).len();
    let tokens = &columns.tokens[key[0].0];
    if !tokens.is_empty() {
        return first_repeat(tokens.iter())
            .is_none()
            .then(|| (rounds as Support - 1.0).min(0.5) + (rounds as Support / 10.0).powi(2));
    }
    // Keys that differ get different numbers, unless they span more than 128 bits.
    let number = |round: usize| {
        key.iter().fold(0, |number: Int, &field| {
            number.wrapping_mul((1 << 42) + 15).wrapping_add(columns.of(field)[round])
        })
    };
    // Most lists that repeat a value do so early, which saves sorting all of them.
    let has_repeat = [rounds.min(2_000), rounds]
        .iter()
        .any(|&first| first_repeat((0..first).map(number)).is_some());
    let combinations: Support = key.iter().map(|&field| columns.width(field)).product();
    (!has_repeat).then(|| 3.0 * rounds as Support * (rounds as Support - 1.0) / combinations)
}

fn sorted(key: &[Id], order: SortOrder, columns: &Columns) -> Option<Support> {
    let mut steps = 0.0;
    for round in 1..columns.of(key[0]).len() {
        let mut orders =
            key.iter().map(|&it| order.compare(&columns.of(it)[round - 1], &columns.of(it)[round]));
        match orders.find(|ordering| ordering.is_ne()) {
            Some(ordering) if ordering.is_gt() => return None,
            Some(_) => steps += 1.0,
            None => {}
        }
    }
    Some(steps)
}

impl GraphRule {
    fn test(
        self,
        Edges { ends, vertices }: Edges,
        columns: &Columns,
        values: &Values,
    ) -> Option<Support> {
        let stated = usize::try_from(values.get(vertices)?).ok()?;
        let vertex = |&label: &Int| usize::try_from(label).ok().filter(|&label| label <= stated);
        let edges =
            columns.pairs(ends[0], ends[1]).map(|(u, v)| Some(Edge::new(vertex(u)?, vertex(v)?)));
        let mut edges = edges.collect::<Option<Vec<_>>>()?;
        let (size, density) =
            (edges.len() as Support, edges.len() as Support / stated.max(1) as Support);
        let mut route = [0, 1, stated.saturating_sub(1), stated];
        let used = compact(&mut edges, &mut route, stated + 1);
        let holds =
            |properties: GraphProperties| properties.first_violation(used, &edges).is_none();
        let none = GraphProperties::default();
        let (holds, support) = match self {
            Self::Simple | Self::SimpleDirected => {
                let directed = self == Self::SimpleDirected;
                (
                    holds(GraphProperties { simple: true, directed, ..none }),
                    3.0 * density * (density + 1.0),
                )
            }
            Self::Forest => {
                (holds(GraphProperties { acyclic: true, ..none }), size * density.powi(2))
            }
            Self::Dag => (
                holds(GraphProperties { acyclic: true, directed: true, ..none }),
                // Each edge beyond a tree's closes a cycle, which could have run one way round.
                (size + 1.0 - stated as Support).min(4.0 + size / 50.0),
            ),
            Self::Connected => {
                let mut sets = DisjointSets::new(used);
                let joined = edges.iter().filter(|&&edge| sets.union(edge)).count();
                (joined + 1 == stated, if density < 1.0 { 4.0 * size } else { 1.0 })
            }
            Self::ReachesLast => {
                let first = usize::from(!edges.iter().any(|it| it.from.min(it.to) == route[0]));
                let tree = Adjacency::new(used, &edges, true).search(route[first]);
                (tree.parents[route[2 + first]].is_some(), 0.5)
            }
        };
        holds.then_some(support)
    }
}

/// Renumbers the vertices of `edges` and the `others` if most labels are unused, so that the work
/// does not grow with a count that an input merely states. Gives the number of labels.
fn compact(edges: &mut [Edge], others: &mut [usize], labels: usize) -> usize {
    if labels <= 64 + 8 * edges.len() {
        return labels.max(2);
    }
    let mut used: Vec<_> =
        edges.iter().flat_map(|edge| [edge.from, edge.to]).chain(others.iter().copied()).collect();
    used.sort_unstable();
    used.dedup();
    for label in edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]).chain(others) {
        *label = used.partition_point(|other| other < label);
    }
    used.len()
}

impl TextRule {
    fn test(self, tokens: &[&[u8]]) -> Option<Support> {
        let each = |holds: &dyn Fn(&[u8]) -> bool, weight: fn(Support) -> Support| {
            tokens.iter().map(|token| holds(token).then(|| weight(token.len() as Support))).sum()
        };
        let times = |letter, token: &[u8]| memchr::memchr_iter(letter, token).count();
        let (first, last) = (
            tokens.first().copied().unwrap_or_default(),
            tokens.last().copied().unwrap_or_default(),
        );
        match self {
            Self::Word => Some(0.0),
            Self::DistinctLetters => {
                each(&|token| token.len() < 128 && first_repeat(token.iter()).is_none(), |length| {
                    length * (length - 1.0) / 16.0
                })
            }
            Self::Balanced => each(
                &|token| {
                    let places =
                        token.iter().map(|&it| memchr::memchr(it, BRACKETS).map(|it| it as u8));
                    places
                        .collect::<Option<Vec<_>>>()
                        .is_some_and(|it| first_unmatched(&it).is_none())
                },
                |length| length.min(4.0),
            ),
            Self::Gapless => each(
                &|token| {
                    let used = token.iter().fold(0u32, |used, letter| used | 1 << (letter - b'a'));
                    (used + 1).is_power_of_two()
                },
                |length| if length < 30.0 { 1.0 } else { 0.2 },
            ),
            Self::NoLeadingZero => each(&|token| token[0] != b'0', |_| 0.5),
            Self::Once(letter) => {
                each(
                    &|token| times(letter, token) == 1,
                    |length| if length > 3.0 { 3.0 } else { 0.0 },
                )
            }
            Self::OnceInGrid(letter) => {
                (tokens.iter().map(|row| times(letter, row)).sum::<usize>() == 1).then_some(5.0)
            }
            Self::AtLeast { letter, times: least, is_grid: true } => {
                (tokens.iter().map(|row| times(letter, row)).sum::<usize>() >= least).then_some(0.0)
            }
            Self::AtLeast { letter, times: least, .. } => {
                each(&|token| times(letter, token) >= least, |_| 0.0)
            }
            Self::Border(letter) => {
                let has_sides =
                    tokens.iter().all(|row| row[0] == letter && row[row.len() - 1] == letter);
                (has_sides && first.iter().chain(last).all(|&own| own == letter))
                    .then_some(tokens.len() as Support)
            }
            Self::Corners(letter) => {
                (first.first() == Some(&letter) && last.last() == Some(&letter)).then_some(1.0)
            }
        }
    }
}

impl MatrixRule {
    fn test(self, cells: &[Int]) -> Option<Support> {
        let side = cells.len().isqrt();
        match self {
            Self::Symmetric => (0..cells.len())
                .all(|at| cells[at] == cells[at % side * side + at / side])
                .then_some((cells.len() - side) as Support / 2.0),
            Self::ZeroDiagonal => {
                cells.iter().step_by(side + 1).all(|&cell| cell == 0).then_some(side as Support)
            }
        }
    }
}
