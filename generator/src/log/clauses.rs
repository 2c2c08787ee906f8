//! The clauses of `log`, topic by topic.

use countercase_solver::Direction;
use countercase_solver::log::{Move, Orientation, Position};

use super::bitboard::{Bitboard, LocalMask};
use super::piece::{pose, position};
use super::rules::{LogRules, LogState};
use crate::maps::clauses::{
    ClauseKey, ClauseSet, MoveLegality, Nth, border_zone, deciding_clauses, relative_position,
};
use crate::maps::grid::Grid;

impl ClauseKey for Orientation {
    const COUNT: usize = 2;

    fn index(self) -> usize {
        self as usize
    }
}

impl ClauseKey for Move {
    const COUNT: usize = 5;

    fn index(self) -> usize {
        match self {
            Self::Shift(direction) => direction.index(),
            Self::Turn => 4,
        }
    }
}

/// One move, legal or not. Its masks are centred where it ends.
struct LogMove {
    from: Position,
    to: Position,
    action: Move,
    needed: LocalMask,
    trees: LocalMask,
    outside: LocalMask,
    is_first: bool,
    is_last: bool,
}

impl LogMove {
    fn kind(&self) -> (Orientation, Move) {
        (self.from.orientation, self.action)
    }

    /// The one tree that alone stops the move, numbered among the needed cells.
    fn only_tree<const N: usize>(&self) -> impl Iterator<Item = Nth<N>> {
        let is_alone =
            (self.trees & self.needed).count() == 1 && !self.outside.intersects(self.needed);
        let tree = if is_alone { self.trees } else { LocalMask::NONE };
        tree.ranks_in(self.needed).map(Nth)
    }

    /// The trees beside the needed cells, numbered among the cells beside them.
    fn nearby_trees<const N: usize>(&self) -> impl Iterator<Item = Nth<N>> {
        self.trees.ranks_in(self.needed.grown() - self.needed).map(Nth)
    }

    /// The edges at which `cells` end.
    fn edges_beside(&self, cells: LocalMask) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(move |&direction| self.outside.intersects(cells.shifted(direction) - cells))
    }
}

fn evaluate_topic(
    grid: &Grid,
    wanted: ClauseSet,
    declare: impl Fn(&LogMove, &mut MoveLegality),
) -> ClauseSet {
    let Some(rules) = LogRules::new(grid, None) else {
        return 0;
    };
    let (trees, outside) = (Bitboard::trees(grid), Bitboard::outside(grid.rows));
    let (start, goal) = (position(grid.start), position(grid.goal));
    deciding_clauses(&rules, wanted, |LogState { position: from, .. }| {
        Move::ALL.map(|action| {
            let to = from.after(action);
            let candidate = LogMove {
                from,
                to,
                action,
                needed: LocalMask::needed(action, to),
                trees: trees.around(to.centre),
                outside: outside.around(to.centre),
                is_first: from == start,
                is_last: to == goal,
            };
            let mut legality = MoveLegality::new(
                !(candidate.trees | candidate.outside).intersects(candidate.needed),
            );
            declare(&candidate, &mut legality);
            (LogState::at(to), legality)
        })
    })
}

/// For each orientation and direction: each cell that a shift needs, and each beside them that it
/// does not.
pub(super) fn shifts(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        if let (orientation, Move::Shift(direction)) = candidate.kind() {
            legality.allowed_by(
                candidate.only_tree::<3>().map(|cell| ((orientation, direction), cell)),
            );
            legality.refused_by(
                candidate.nearby_trees::<12>().map(|cell| ((orientation, direction), cell)),
            );
        }
    })
}

/// For each orientation: each cell that a turn needs, also as the first and as the last move, and
/// each beside them that it does not.
pub(super) fn turns(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        if let (orientation, Move::Turn) = candidate.kind() {
            for applies in [true, candidate.is_first, candidate.is_last] {
                legality.allowed_if(
                    applies,
                    candidate.only_tree::<9>().map(|cell| (orientation, cell)),
                );
            }
            legality.refused_by(candidate.nearby_trees::<16>().map(|cell| (orientation, cell)));
        }
    })
}

/// For each edge: each move that ends against it, each corner, and each way of sticking out.
pub(super) fn edges(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        let LogMove { to, needed, trees, outside, .. } = *candidate;
        legality.refused_by(candidate.edges_beside(needed).map(|edge| (candidate.kind(), edge)));
        let is_on_map = !outside.intersects(needed);
        legality.refused_by(is_on_map.then(|| (to.orientation, border_zone(grid, pose(to)))));
        // Out by one cell at this edge alone: one step back from it, the move would fit.
        let overhangs = Direction::ALL.into_iter().filter(|edge| {
            !trees.intersects(needed) && !outside.intersects(needed.shifted(edge.opposite()))
        });
        legality.allowed_by(overhangs.clone());
        let keeps_centre = !outside.intersects(LocalMask::CENTRE);
        legality.allowed_if(keeps_centre, overhangs.clone());
        legality.allowed_if(candidate.action == Move::Turn, overhangs);
    })
}

/// Each move as the first and as the last, and each needed cell as a `B` and as an `E`.
pub(super) fn ends(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    let letters = [grid.start, grid.goal].map(|end| Bitboard::of(end.cells()));
    evaluate_topic(grid, wanted, |candidate, legality| {
        legality.refused_if(candidate.is_first, [candidate.kind()]);
        legality.refused_if(candidate.is_last, [candidate.kind()]);
        let (orientation, action) = candidate.kind();
        let left_behind = match action {
            Move::Shift(direction) => LocalMask::log(orientation).shifted(direction.opposite()),
            Move::Turn => LocalMask::log(orientation),
        };
        for layer in &letters {
            let entered = layer.around(candidate.to.centre) & (candidate.needed - left_behind);
            let cells = || entered.ranks_in(candidate.needed);
            let direction =
                Direction::ALL.into_iter().find(|&direction| action == Move::Shift(direction));
            legality.refused_by(
                cells().filter_map(|cell| Some(((orientation, direction?), Nth::<3>(cell)))),
            );
            legality.refused_if(
                action == Move::Turn,
                cells().map(|cell| (orientation, Nth::<9>(cell))),
            );
        }
    })
}

/// Each orientation of each end in each corner and at each edge, and where the goal lies from the
/// start: a program that misreads such a map cannot make its first move.
pub(super) fn placements(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    let (start, goal) = (position(grid.start), position(grid.goal));
    evaluate_topic(grid, wanted, |candidate, legality| {
        for end in [start, goal] {
            legality.refused_by(
                candidate.is_first.then(|| (end.orientation, border_zone(grid, pose(end)))),
            );
        }
        let orientations = (start.orientation, goal.orientation);
        legality.refused_by(
            candidate
                .is_first
                .then(|| (orientations, relative_position(start.centre, goal.centre))),
        );
    })
}

/// Each cell of the log touching the goal on each side, and the reverse, in all orientations.
pub(super) fn contacts(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    let (start, goal) = (position(grid.start), position(grid.goal));
    let touching = |one: Position, other: Position| {
        let sides = one.cells().into_iter().enumerate().flat_map(move |(index, cell)| {
            let directions = Direction::ALL
                .into_iter()
                .filter(move |&direction| other.cells().contains(&cell.step(direction)));
            directions.map(move |direction| (Nth::<3>(index), direction))
        });
        sides.map(move |side| ((one.orientation, other.orientation), side))
    };
    evaluate_topic(grid, wanted, |candidate, legality| {
        if candidate.is_first {
            legality.refused_by(touching(start, goal));
            legality.refused_by(touching(goal, start));
        }
    })
}
