//! The clauses of `haunted`, topic by topic.

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::piece::walker;
use super::rules::HauntedRules;
use crate::maps::clauses::{Clauses, Key, Nth, Ruling, bearing, decisive, zone};
use crate::maps::sketch::Sketch;
use crate::scene::Tile;

type Phase = Nth<PHASES>;

impl Key for Move {
    const COUNT: usize = 5;

    fn index(self) -> usize {
        match self {
            Self::Step(way) => way.index(),
            Self::Wait => 4,
        }
    }
}

/// The nearest thing behind a cell, for a line of sight that would run through it one way.
#[derive(Clone, Copy)]
struct Source {
    cell: Cell,
    /// `None` beyond the edge.
    tile: Option<Tile>,
    way: Direction,
}

impl Source {
    fn behind(sketch: &Sketch, cell: Cell, way: Direction) -> Self {
        let cell = sketch.beyond_clear_line(cell, way.opposite());
        Self { cell, tile: sketch.tile(cell), way }
    }

    /// Whether it is a ghost that looks along the line at this time.
    fn looks(&self, time: usize) -> bool {
        self.digit().is_some_and(|digit| digit.turned(time) == self.way)
    }

    fn digit(&self) -> Option<Direction> {
        digit(self.tile)
    }
}

fn digit(tile: Option<Tile>) -> Option<Direction> {
    match tile? {
        Tile::Ghost(facing) => Some(facing.direction()),
        _ => None,
    }
}

/// One move, legal or not.
struct Attempt<'a> {
    sketch: &'a Sketch,
    /// For each cell, its source for each direction.
    sources: &'a [[Source; 4]],
    from: Cell,
    to: Cell,
    action: Move,
    /// When it ends, modulo the period.
    time: usize,
}

impl Attempt<'_> {
    fn phase(&self) -> Phase {
        Nth(self.time)
    }

    fn sources_of(&self, cell: Cell) -> impl Iterator<Item = Source> + Clone {
        let on_map = self.sketch.contains(cell).then(|| &self.sources[self.sketch.offset(cell)]);
        on_map.into_iter().flatten().copied()
    }

    fn watchers_of(&self, cell: Cell, time: usize) -> impl Iterator<Item = Source> + Clone {
        self.sources_of(cell).filter(move |source| source.looks(time))
    }

    fn is_watched(&self, cell: Cell, time: usize) -> bool {
        self.watchers_of(cell, time).next().is_some()
    }

    /// The one ghost that alone stops the move.
    fn only_watcher(&self) -> Option<Source> {
        let mut watchers = self.watchers_of(self.to, self.time);
        let first = watchers.next()?;
        (watchers.next().is_none() && self.sketch[self.to] == Tile::Empty).then_some(first)
    }

    fn edges_at(&self, cell: Cell) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&way| self.sketch.tile(cell.step(way)).is_none())
    }

    /// The cells between a source and the target.
    fn passed_by(&self, source: Source) -> impl Iterator<Item = Cell> {
        self.sketch.clear_line(source.cell, source.way).take_while(|&cell| cell != self.to)
    }
}

fn decided(
    sketch: &Sketch,
    wanted: Clauses,
    declare: impl Fn(&Attempt<'_>, &mut Ruling),
) -> Clauses {
    let Some(rules) = HauntedRules::new(sketch, None) else {
        return 0;
    };
    let sources_of = |cell| Direction::ALL.map(|way| Source::behind(sketch, cell, way));
    let sources = &sketch.cells().map(sources_of).collect::<Vec<_>>();
    decisive(&rules, wanted, |state| {
        let from = rules.cell(state);
        Move::ALL.map(|action| {
            let (next, to) = (rules.after(state, action), action.apply(from));
            let mut ruling = Ruling::new(rules.admits(next));
            if sketch.contains(to) {
                let time = next.phase.into();
                declare(&Attempt { sketch, sources, from, to, action, time }, &mut ruling);
            }
            (next, ruling)
        })
    })
}

/// One ghost alone forbids a move: for each way that it looks, with each move, at each time and
/// distance, and where its line ends at the cell or runs along an edge.
pub(super) fn sight(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        let Some(ghost) = attempt.only_watcher() else {
            return;
        };
        let way = ghost.way;
        ruling.allowed_by([(way, attempt.action)]);
        ruling.allowed_by([(way, attempt.phase())]);
        ruling.allowed_by([(attempt.action, attempt.phase())]);
        ruling.allowed_by([(way, Nth::<4>(attempt.passed_by(ghost).take(3).count()))]);
        let line_end = match sketch.tile(attempt.to.step(way)) {
            None => Some(Nth::<3>(0)),
            Some(Tile::Obstacle) => Some(Nth(1)),
            Some(Tile::Ghost(_)) => Some(Nth(2)),
            Some(Tile::Empty) => None,
        };
        ruling.allowed_by(line_end.map(|end| (way, end)));
        ruling.allowed_by(attempt.edges_at(attempt.to).map(|edge| (way, edge)));
        ruling.allowed_by(attempt.edges_at(ghost.cell).map(|edge| (way, edge)));
    })
}

/// A move is safe only because a wall or a ghost is in the way, or a ghost looks at another time.
pub(super) fn cover(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        let sources = attempt.sources_of(attempt.to);
        let shields = sources.clone().filter(|shield| {
            let behind = attempt.sources_of(shield.cell).nth(shield.way.index());
            behind.is_some_and(|ghost| ghost.looks(attempt.time))
        });
        let is_adjacent = |shield: &Source| {
            Nth::<2>(usize::from(
                sketch.tile(shield.cell.step(shield.way.opposite())) != Some(Tile::Empty),
            ))
        };
        let (walls, ghosts) = (
            shields.clone().filter(|shield| shield.digit().is_none()),
            shields.filter_map(|shield| Some((shield, shield.digit()?))),
        );
        ruling.refused_by(walls.clone().map(|wall| (wall.way, is_adjacent(&wall))));
        ruling.refused_by(walls.map(|wall| (wall.way, attempt.phase())));
        ruling.refused_by(ghosts.clone().map(|(ghost, _)| (ghost.way, is_adjacent(&ghost))));
        ruling.refused_by(ghosts.map(|(ghost, digit)| (ghost.way, digit)));
        ruling.refused_by(
            sources.filter_map(|ghost| Some(((ghost.way, ghost.digit()?), attempt.phase()))),
        );
    })
}

/// Lines of sight meet: two ghosts see one cell, at once or in turn, or a line matters beyond the
/// cell where another crosses it.
pub(super) fn crossings(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        if sketch[attempt.to] != Tile::Empty {
            return;
        }
        let mut watchers = attempt.watchers_of(attempt.to, attempt.time).map(|ghost| ghost.way);
        ruling.allowed_by(watchers.next().zip(watchers.next()));
        let Some(ghost) = attempt.only_watcher() else {
            return;
        };
        let is_another = |other: &Source| other.digit().is_some() && other.way != ghost.way;
        ruling.allowed_by(
            attempt.sources_of(attempt.to).filter(is_another).map(|other| (ghost.way, other.way)),
        );
        let crossing = || {
            attempt.passed_by(ghost).flat_map(|cell| attempt.sources_of(cell)).filter(is_another)
        };
        ruling.allowed_by(
            crossing()
                .map(|other| ((ghost.way, other.way), Nth::<2>(other.looks(attempt.time).into()))),
        );
    })
}

/// Each move at each time and along each edge, and each step that a wall or a ghost stops.
pub(super) fn steps(sketch: &Sketch, wanted: Clauses) -> Clauses {
    decided(sketch, wanted, |attempt, ruling| {
        let Attempt { action, to, time, .. } = *attempt;
        ruling.refused_by([(action, attempt.phase())]);
        ruling.refused_by(attempt.edges_at(to).map(|edge| (action, edge)));
        ruling.refused_by([zone(sketch, walker(to))]);
        // The cell is left as a ghost turns to it, or entered as one turns away.
        ruling.refused_if(attempt.is_watched(attempt.from, time), [action]);
        ruling.refused_if(attempt.is_watched(to, time + PHASES - 1), [action]);
        ruling.allowed_if(sketch[to] == Tile::Obstacle, [action]);
        ruling.allowed_by(digit(sketch.tile(to)).map(|digit| (action, digit)));
    })
}

/// Sight on and across the entrance and the exit, and the moves that leave and reach them.
pub(super) fn ends(sketch: &Sketch, wanted: Clauses) -> Clauses {
    let (entrance, exit) = (sketch.start.centre, sketch.goal.centre);
    decided(sketch, wanted, |attempt, ruling| {
        let Attempt { action, from, to, .. } = *attempt;
        let ghost = attempt.only_watcher();
        for end in [entrance, exit] {
            let is_seen_on_end = to == end && ghost.is_some();
            ruling.allowed_if(is_seen_on_end, ghost.map(|ghost| ghost.way));
            ruling.allowed_if(is_seen_on_end, [attempt.phase()]);
            ruling.allowed_if(is_seen_on_end, [action]);
            ruling.allowed_by(
                ghost
                    .filter(|&ghost| attempt.passed_by(ghost).any(|cell| cell == end))
                    .map(|ghost| ghost.way),
            );
            ruling.refused_if(to == end, [action]);
            ruling.refused_if(to == end, [attempt.phase()]);
            ruling.refused_by((from == entrance).then(|| zone(sketch, walker(end))));
        }
        let is_first = from == entrance && attempt.time == 1;
        ruling.refused_if(is_first, [action]);
        ruling.allowed_if(is_first && ghost.is_some(), [action]);
        ruling.refused_by((from == entrance).then(|| bearing(entrance, exit)));
        ruling.refused_if(to == exit, attempt.watchers_of(exit, 0).map(|ghost| ghost.way));
    })
}
