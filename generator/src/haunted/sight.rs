//! What the ghosts see, according to a program with one flaw or none.

use std::ops::BitOr;

use countercase_solver::haunted::PHASES;
use countercase_solver::{Cell, Direction};

use crate::maps::sketch::{End, Sketch};
use crate::scene::Tile;

/// One way to get sight wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// The quarter turns clockwise that a ghost makes each second.
    Spin(usize),
    /// The seconds by which the ghosts are ahead.
    Ahead(usize),
    DigitsAnticlockwise,
    Blind(Direction),
    ZeroIsHarmless,
    MostGhosts(usize),
    Range(usize),
    RangeOfShorterSide,
    ThroughWalls,
    ThroughGhosts,
    ThroughLaterGhosts,
    StopsAt(End),
    StopsAtWatchedCell,
    StopsAtEverWatchedCell,
    MissesEdge(Direction),
    MissesCellBeforeObstacle,
    WrapsAroundRows,
    OnePhaseACell,
    Toggles,
}

/// Some of the times modulo [`PHASES`], a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Phases(u8);

impl Phases {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self((1 << PHASES) - 1);

    fn only(time: usize) -> Self {
        Self(1 << (time % PHASES))
    }

    pub(super) fn add(&mut self, time: usize) {
        *self = *self | Self::only(time);
    }

    pub(super) fn remove(&mut self, time: usize) {
        self.0 &= !Self::only(time).0;
    }

    #[inline]
    pub(super) fn has(self, time: usize) -> bool {
        self.0 & Self::only(time).0 != 0
    }
}

impl BitOr for Phases {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// For each cell in reading order, when it is seen.
pub(super) fn watched(sketch: &Sketch, flaw: Option<Flaw>) -> Vec<Phases> {
    let mut watched = vec![Phases::NONE; sketch.tiles.len()];
    let ghosts = sketch.cells().filter_map(|cell| match sketch[cell] {
        Tile::Ghost(facing) => Some((cell, facing.direction())),
        _ => None,
    });
    let most = match flaw {
        Some(Flaw::MostGhosts(most)) => most,
        _ => usize::MAX,
    };
    for (ghost, digit) in ghosts.take(most) {
        for time in 0..PHASES {
            if let Some(way) = facing(digit, time, flaw) {
                Glance { sketch, ghost, way, time, flaw }.mark(&mut watched);
            }
        }
    }
    watched
}

fn facing(digit: Direction, time: usize, flaw: Option<Flaw>) -> Option<Direction> {
    let right = digit.turned(time);
    match flaw {
        Some(Flaw::Spin(quarters)) => Some(digit.turned(time * quarters)),
        Some(Flaw::Ahead(seconds)) => Some(right.turned(seconds)),
        Some(Flaw::DigitsAnticlockwise) => Some(right.turned(2 * digit as usize)),
        Some(Flaw::Blind(way)) if way == right => None,
        Some(Flaw::ZeroIsHarmless) if digit == Direction::Right => None,
        _ => Some(right),
    }
}

/// One ghost looking one way.
struct Glance<'a> {
    sketch: &'a Sketch,
    ghost: Cell,
    way: Direction,
    time: usize,
    flaw: Option<Flaw>,
}

impl Glance<'_> {
    fn mark(&self, watched: &mut [Phases]) {
        let range = match self.flaw {
            Some(Flaw::Range(range)) => range,
            Some(Flaw::RangeOfShorterSide) => self.sketch.rows.min(self.sketch.columns),
            _ => usize::MAX,
        };
        let mut cell = self.ghost;
        for _ in 0..range {
            cell = self.next_cell(cell);
            let Some(tile) = self.sketch.tile(cell) else {
                return;
            };
            let phases = &mut watched[self.sketch.offset(cell)];
            if self.stops_at(cell, tile, *phases) {
                return;
            }
            let now = Phases::only(self.time);
            phases.0 = match self.flaw {
                Some(Flaw::OnePhaseACell) => now.0,
                Some(Flaw::Toggles) => phases.0 ^ now.0,
                _ => phases.0 | now.0,
            };
        }
    }

    fn next_cell(&self, cell: Cell) -> Cell {
        let next = cell.step(self.way);
        if self.flaw != Some(Flaw::WrapsAroundRows) {
            return next;
        }
        match next.column {
            usize::MAX => Cell::new(next.row.wrapping_sub(1), self.sketch.columns - 1),
            column if column == self.sketch.columns => Cell::new(next.row + 1, 0),
            _ => next,
        }
    }

    fn stops_at(&self, cell: Cell, tile: Tile, phases: Phases) -> bool {
        let Some(flaw) = self.flaw else {
            return tile != Tile::Empty;
        };
        let beyond = || self.sketch.tile(cell.step(self.way));
        match (tile, flaw) {
            (Tile::Obstacle, _) => flaw != Flaw::ThroughWalls,
            (Tile::Ghost(_), Flaw::ThroughLaterGhosts) => cell < self.ghost,
            (Tile::Ghost(_), _) => flaw != Flaw::ThroughGhosts,
            (_, Flaw::StopsAt(end)) => cell == self.sketch.end(end).centre,
            (_, Flaw::StopsAtWatchedCell) => phases.has(self.time),
            (_, Flaw::StopsAtEverWatchedCell) => phases != Phases::NONE,
            (_, Flaw::MissesEdge(way)) => way == self.way && beyond().is_none(),
            (_, Flaw::MissesCellBeforeObstacle) => beyond().is_some_and(|tile| tile != Tile::Empty),
            _ => false,
        }
    }
}
