//! The clauses of `haunted`, topic by topic.

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::piece::walker;
use super::rules::HauntedRules;
use crate::maps::clauses::{
    ClauseKey, ClauseSet, MoveLegality, Nth, border_zone, deciding_clauses, relative_position,
};
use crate::maps::grid::Grid;
use crate::scene::Tile;

type Phase = Nth<PHASES>;

impl ClauseKey for Move {
    const COUNT: usize = 5;

    fn index(self) -> usize {
        match self {
            Self::Step(direction) => direction.index(),
            Self::Wait => 4,
        }
    }
}

/// The nearest wall, ghost or edge behind a cell, where a line of sight through that cell in one
/// direction would start.
#[derive(Clone, Copy)]
struct SightSource {
    cell: Cell,
    /// `None` beyond the edge.
    tile: Option<Tile>,
    direction: Direction,
}

impl SightSource {
    fn behind(grid: &Grid, cell: Cell, direction: Direction) -> Self {
        let cell = grid.beyond_clear_line(cell, direction.opposite());
        Self { cell, tile: grid.tile(cell), direction }
    }

    /// Whether it is a ghost that looks along the line at this time.
    fn looks(&self, time: usize) -> bool {
        self.first_facing().is_some_and(|first_facing| first_facing.turned(time) == self.direction)
    }

    fn first_facing(&self) -> Option<Direction> {
        first_facing(self.tile)
    }
}

fn first_facing(tile: Option<Tile>) -> Option<Direction> {
    match tile? {
        Tile::Ghost(facing) => Some(facing.direction()),
        _ => None,
    }
}

/// One move, legal or not.
struct WalkerMove<'a> {
    grid: &'a Grid,
    /// For each cell, its source for each direction.
    sources: &'a [[SightSource; 4]],
    from: Cell,
    to: Cell,
    action: Move,
    /// When it ends, modulo the period.
    time: usize,
}

impl WalkerMove<'_> {
    fn phase(&self) -> Phase {
        Nth(self.time)
    }

    fn sources_of(&self, cell: Cell) -> impl Iterator<Item = SightSource> + Clone {
        let on_map = self.grid.contains(cell).then(|| &self.sources[self.grid.offset(cell)]);
        on_map.into_iter().flatten().copied()
    }

    fn watchers_of(&self, cell: Cell, time: usize) -> impl Iterator<Item = SightSource> + Clone {
        self.sources_of(cell).filter(move |source| source.looks(time))
    }

    fn is_watched(&self, cell: Cell, time: usize) -> bool {
        self.watchers_of(cell, time).next().is_some()
    }

    /// The one ghost that alone stops the move.
    fn only_watcher(&self) -> Option<SightSource> {
        let mut watchers = self.watchers_of(self.to, self.time);
        let first = watchers.next()?;
        (watchers.next().is_none() && self.grid[self.to] == Tile::Empty).then_some(first)
    }

    fn edges_at(&self, cell: Cell) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(move |&direction| self.grid.tile(cell.step(direction)).is_none())
    }

    /// The cells between a source and the target.
    fn passed_by(&self, source: SightSource) -> impl Iterator<Item = Cell> {
        self.grid.clear_line(source.cell, source.direction).take_while(|&cell| cell != self.to)
    }
}

fn evaluate_topic(
    grid: &Grid,
    wanted: ClauseSet,
    declare: impl Fn(&WalkerMove<'_>, &mut MoveLegality),
) -> ClauseSet {
    let Some(rules) = HauntedRules::new(grid, None) else {
        return 0;
    };
    let sources_of =
        |cell| Direction::ALL.map(|direction| SightSource::behind(grid, cell, direction));
    let sources = &grid.cells().map(sources_of).collect::<Vec<_>>();
    deciding_clauses(&rules, wanted, |state| {
        let from = rules.cell(state);
        Move::ALL.map(|action| {
            let (next, to) = (rules.after(state, action), action.apply(from));
            let mut legality = MoveLegality::new(rules.allows(next));
            if grid.contains(to) {
                let time = next.phase.into();
                declare(&WalkerMove { grid, sources, from, to, action, time }, &mut legality);
            }
            (next, legality)
        })
    })
}

/// One ghost alone forbids a move: for each way that it looks, with each move, at each time and
/// distance, and where its line ends at the cell or runs along an edge.
pub(super) fn sight(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        let Some(ghost) = candidate.only_watcher() else {
            return;
        };
        let direction = ghost.direction;
        legality.allowed_by([(direction, candidate.action)]);
        legality.allowed_by([(direction, candidate.phase())]);
        legality.allowed_by([(candidate.action, candidate.phase())]);
        legality.allowed_by([(direction, Nth::<4>(candidate.passed_by(ghost).take(3).count()))]);
        let line_end = match grid.tile(candidate.to.step(direction)) {
            None => Some(Nth::<3>(0)),
            Some(Tile::Obstacle) => Some(Nth(1)),
            Some(Tile::Ghost(_)) => Some(Nth(2)),
            Some(Tile::Empty) => None,
        };
        legality.allowed_by(line_end.map(|end| (direction, end)));
        legality.allowed_by(candidate.edges_at(candidate.to).map(|edge| (direction, edge)));
        legality.allowed_by(candidate.edges_at(ghost.cell).map(|edge| (direction, edge)));
    })
}

/// A move is safe only because a wall or a ghost is in the way, or a ghost looks at another time.
pub(super) fn cover(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        let sources = candidate.sources_of(candidate.to);
        let shields = sources.clone().filter(|shield| {
            let behind = candidate.sources_of(shield.cell).nth(shield.direction.index());
            behind.is_some_and(|ghost| ghost.looks(candidate.time))
        });
        let is_adjacent = |shield: &SightSource| {
            Nth::<2>(usize::from(
                grid.tile(shield.cell.step(shield.direction.opposite())) != Some(Tile::Empty),
            ))
        };
        let (walls, ghosts) = (
            shields.clone().filter(|shield| shield.first_facing().is_none()),
            shields.filter_map(|shield| Some((shield, shield.first_facing()?))),
        );
        legality.refused_by(walls.clone().map(|wall| (wall.direction, is_adjacent(&wall))));
        legality.refused_by(walls.map(|wall| (wall.direction, candidate.phase())));
        legality
            .refused_by(ghosts.clone().map(|(ghost, _)| (ghost.direction, is_adjacent(&ghost))));
        legality.refused_by(ghosts.map(|(ghost, first_facing)| (ghost.direction, first_facing)));
        legality.refused_by(sources.filter_map(|ghost| {
            Some(((ghost.direction, ghost.first_facing()?), candidate.phase()))
        }));
    })
}

/// Lines of sight meet: two ghosts see one cell, at once or in turn, or a line matters beyond the
/// cell where another crosses it.
pub(super) fn crossings(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        if grid[candidate.to] != Tile::Empty {
            return;
        }
        let mut watchers =
            candidate.watchers_of(candidate.to, candidate.time).map(|ghost| ghost.direction);
        legality.allowed_by(watchers.next().zip(watchers.next()));
        let Some(ghost) = candidate.only_watcher() else {
            return;
        };
        let is_another = |other: &SightSource| {
            other.first_facing().is_some() && other.direction != ghost.direction
        };
        legality.allowed_by(
            candidate
                .sources_of(candidate.to)
                .filter(is_another)
                .map(|other| (ghost.direction, other.direction)),
        );
        let crossing = || {
            candidate
                .passed_by(ghost)
                .flat_map(|cell| candidate.sources_of(cell))
                .filter(is_another)
        };
        legality.allowed_by(crossing().map(|other| {
            ((ghost.direction, other.direction), Nth::<2>(other.looks(candidate.time).into()))
        }));
    })
}

/// Each move at each time and along each edge, and each step that a wall or a ghost stops.
pub(super) fn steps(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    evaluate_topic(grid, wanted, |candidate, legality| {
        let WalkerMove { action, to, time, .. } = *candidate;
        legality.refused_by([(action, candidate.phase())]);
        legality.refused_by(candidate.edges_at(to).map(|edge| (action, edge)));
        legality.refused_by([border_zone(grid, walker(to))]);
        // The cell is left as a ghost turns to it, or entered as one turns away.
        legality.refused_if(candidate.is_watched(candidate.from, time), [action]);
        legality.refused_if(candidate.is_watched(to, time + PHASES - 1), [action]);
        legality.allowed_if(grid[to] == Tile::Obstacle, [action]);
        legality.allowed_by(first_facing(grid.tile(to)).map(|first_facing| (action, first_facing)));
    })
}

/// Sight on and across the entrance and the exit, and the moves that leave and reach them.
pub(super) fn ends(grid: &Grid, wanted: ClauseSet) -> ClauseSet {
    let (entrance, exit) = (grid.start.centre, grid.goal.centre);
    evaluate_topic(grid, wanted, |candidate, legality| {
        let WalkerMove { action, from, to, .. } = *candidate;
        let ghost = candidate.only_watcher();
        for end in [entrance, exit] {
            let is_seen_on_end = to == end && ghost.is_some();
            legality.allowed_if(is_seen_on_end, ghost.map(|ghost| ghost.direction));
            legality.allowed_if(is_seen_on_end, [candidate.phase()]);
            legality.allowed_if(is_seen_on_end, [action]);
            legality.allowed_by(
                ghost
                    .filter(|&ghost| candidate.passed_by(ghost).any(|cell| cell == end))
                    .map(|ghost| ghost.direction),
            );
            legality.refused_if(to == end, [action]);
            legality.refused_if(to == end, [candidate.phase()]);
            legality.refused_by((from == entrance).then(|| border_zone(grid, walker(end))));
        }
        let is_first = from == entrance && candidate.time == 1;
        legality.refused_if(is_first, [action]);
        legality.allowed_if(is_first && ghost.is_some(), [action]);
        legality.refused_by((from == entrance).then(|| relative_position(entrance, exit)));
        legality
            .refused_if(to == exit, candidate.watchers_of(exit, 0).map(|ghost| ghost.direction));
    })
}
