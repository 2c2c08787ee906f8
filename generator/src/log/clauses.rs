//! The clauses of `log`, topic by topic.

use countercase_solver::Direction;
use countercase_solver::log::{Move, Orientation, Position};

use super::forest::{Layer, Patch};
use super::piece::{pose, position};
use super::rules::{LogRules, State};
use crate::maps::clauses::{Clauses, Key, Nth, Ruling, bearing, decisive, zone};
use crate::maps::sketch::Sketch;

impl Key for Orientation {
    const COUNT: usize = 2;

    fn index(self) -> usize {
        self as usize
    }
}

impl Key for Move {
    const COUNT: usize = 5;

    fn index(self) -> usize {
        match self {
            Self::Shift(way) => way.index(),
            Self::Turn => 4,
        }
    }
}

/// One move, legal or not. Its patches lie around the place where it ends.
struct Attempt {
    from: Position,
    to: Position,
    action: Move,
    needed: Patch,
    trees: Patch,
    outside: Patch,
    is_first: bool,
    is_last: bool,
}

impl Attempt {
    fn kind(&self) -> (Orientation, Move) {
        (self.from.orientation, self.action)
    }

    /// The one tree that alone stops the move, numbered among the needed cells.
    fn only_tree<const N: usize>(&self) -> impl Iterator<Item = Nth<N>> {
        let is_alone = (self.trees & self.needed).count() == 1 && !self.outside.meets(self.needed);
        let tree = if is_alone { self.trees } else { Patch::NONE };
        tree.ranks_in(self.needed).map(Nth)
    }

    /// The trees beside the needed cells, numbered among the cells beside them.
    fn nearby_trees<const N: usize>(&self) -> impl Iterator<Item = Nth<N>> {
        self.trees.ranks_in(self.needed.grown() - self.needed).map(Nth)
    }

    /// The edges at which `cells` end.
    fn edges_beside(&self, cells: Patch) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(move |&way| self.outside.meets(cells.shifted(way) - cells))
    }
}

fn decided(sketch: &Sketch, wanted: Clauses, declare: impl Fn(&Attempt, &mut Ruling)) -> Clauses {
    let Some(rules) = LogRules::new(sketch, None) else {
        return 0;
    };
    let (trees, outside) = (Layer::trees(sketch), Layer::outside(sketch.rows));
    let (start, goal) = (position(sketch.start), position(sketch.goal));
    decisive(&rules, wanted, |State { position: from, .. }| {
        Move::ALL.map(|action| {
            let to = from.after(action);
            let attempt = Attempt {
                from,
                to,
                action,
                needed: Patch::needed(action, to),
                trees: trees.around(to.centre),
                outside: outside.around(to.centre),
                is_first: from == start,
                is_last: to == goal,
            };
            let mut ruling = Ruling::new(!(attempt.trees | attempt.outside).meets(attempt.needed));
            declare(&attempt, &mut ruling);
            (State::at(to), ruling)
        })
    })
}

/// For each orientation and direction: each cell that a shift needs, and each beside them that it
/// does not.
pub(super) fn shifts(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        if let (lie, Move::Shift(way)) = attempt.kind() {
            ruling.allowed_by(attempt.only_tree::<3>().map(|cell| ((lie, way), cell)));
            ruling.refused_by(attempt.nearby_trees::<12>().map(|cell| ((lie, way), cell)));
        }
    })
}

/// For each orientation: each cell that a turn needs, also as the first and as the last move, and
/// each beside them that it does not.
pub(super) fn turns(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        if let (lie, Move::Turn) = attempt.kind() {
            for applies in [true, attempt.is_first, attempt.is_last] {
                ruling.allowed_if(applies, attempt.only_tree::<9>().map(|cell| (lie, cell)));
            }
            ruling.refused_by(attempt.nearby_trees::<16>().map(|cell| (lie, cell)));
        }
    })
}

/// For each edge: each move that ends against it, each corner, and each way of sticking out.
pub(super) fn edges(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        let Attempt { to, needed, trees, outside, .. } = *attempt;
        ruling.refused_by(attempt.edges_beside(needed).map(|edge| (attempt.kind(), edge)));
        let is_on_map = !outside.meets(needed);
        ruling.refused_by(is_on_map.then(|| (to.orientation, zone(sketch, pose(to)))));
        // Out by one cell at this edge alone: one step back from it, the move would fit.
        let overhangs = Direction::ALL
            .into_iter()
            .filter(|edge| !trees.meets(needed) && !outside.meets(needed.shifted(edge.opposite())));
        ruling.allowed_by(overhangs.clone());
        let keeps_centre = !outside.meets(Patch::CENTRE);
        ruling.allowed_if(keeps_centre, overhangs.clone());
        ruling.allowed_if(attempt.action == Move::Turn, overhangs);
    })
}

/// Each move as the first and as the last, and each needed cell as a `B` and as an `E`.
pub(super) fn ends(sketch: &Sketch, wanted: Clauses) -> Clauses {
    let letters = [sketch.start, sketch.goal].map(|end| Layer::of(end.cells()));
    decided(sketch, wanted, |attempt, ruling| {
        ruling.refused_if(attempt.is_first, [attempt.kind()]);
        ruling.refused_if(attempt.is_last, [attempt.kind()]);
        let (lie, action) = attempt.kind();
        let left_behind = match action {
            Move::Shift(way) => Patch::log(lie).shifted(way.opposite()),
            Move::Turn => Patch::log(lie),
        };
        for layer in &letters {
            let entered = layer.around(attempt.to.centre) & (attempt.needed - left_behind);
            let cells = || entered.ranks_in(attempt.needed);
            let way = Direction::ALL.into_iter().find(|&way| action == Move::Shift(way));
            ruling.refused_by(cells().filter_map(|cell| Some(((lie, way?), Nth::<3>(cell)))));
            ruling.refused_if(action == Move::Turn, cells().map(|cell| (lie, Nth::<9>(cell))));
        }
    })
}

/// Each orientation of each end in each corner and at each edge, and where the goal lies from the
/// start: a program that misreads such a map cannot make its first move.
pub(super) fn placements(sketch: &Sketch, wanted: Clauses) -> Clauses {
    let (start, goal) = (position(sketch.start), position(sketch.goal));
    decided(sketch, wanted, |attempt, ruling| {
        for end in [start, goal] {
            ruling.refused_by(attempt.is_first.then(|| (end.orientation, zone(sketch, pose(end)))));
        }
        let lies = (start.orientation, goal.orientation);
        ruling.refused_by(attempt.is_first.then(|| (lies, bearing(start.centre, goal.centre))));
    })
}

/// Each cell of the log touching the goal on each side, and the reverse, in all orientations.
pub(super) fn contacts(sketch: &Sketch, wanted: Clauses) -> Clauses {
    let (start, goal) = (position(sketch.start), position(sketch.goal));
    let touching = |one: Position, other: Position| {
        let sides = one.cells().into_iter().enumerate().flat_map(move |(index, cell)| {
            let ways = Direction::ALL
                .into_iter()
                .filter(move |&way| other.cells().contains(&cell.step(way)));
            ways.map(move |way| (Nth::<3>(index), way))
        });
        sides.map(move |side| ((one.orientation, other.orientation), side))
    };
    decided(sketch, wanted, |attempt, ruling| {
        if attempt.is_first {
            ruling.refused_by(touching(start, goal));
            ruling.refused_by(touching(goal, start));
        }
    })
}
