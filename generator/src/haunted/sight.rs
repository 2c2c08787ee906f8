//! What the ghosts see, according to a program with one flaw or none.

use std::ops::BitOr;

use countercase_solver::haunted::PHASES;
use countercase_solver::{Cell, Direction};

use crate::maps::grid::{Endpoint, Grid};
use crate::scene::Tile;

/// One way to get sight wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SightFlaw {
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
    StopsAt(Endpoint),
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
pub(super) struct PhaseSet(u8);

impl PhaseSet {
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

impl BitOr for PhaseSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// For each cell in reading order, when it is seen.
pub(super) fn watched(grid: &Grid, flaw: Option<SightFlaw>) -> Vec<PhaseSet> {
    let mut watched = vec![PhaseSet::NONE; grid.tiles.len()];
    let ghosts = grid.cells().filter_map(|cell| match grid[cell] {
        Tile::Ghost(facing) => Some((cell, facing.direction())),
        _ => None,
    });
    let most = match flaw {
        Some(SightFlaw::MostGhosts(most)) => most,
        _ => usize::MAX,
    };
    for (ghost, digit) in ghosts.take(most) {
        for time in 0..PHASES {
            if let Some(direction) = facing(digit, time, flaw) {
                SightLine { grid, ghost, direction, time, flaw }.mark(&mut watched);
            }
        }
    }
    watched
}

fn facing(digit: Direction, time: usize, flaw: Option<SightFlaw>) -> Option<Direction> {
    let correct = digit.turned(time);
    match flaw {
        Some(SightFlaw::Spin(quarters)) => Some(digit.turned(time * quarters)),
        Some(SightFlaw::Ahead(seconds)) => Some(correct.turned(seconds)),
        Some(SightFlaw::DigitsAnticlockwise) => Some(correct.turned(2 * digit as usize)),
        Some(SightFlaw::Blind(direction)) if direction == correct => None,
        Some(SightFlaw::ZeroIsHarmless) if digit == Direction::Right => None,
        _ => Some(correct),
    }
}

/// One ghost looking one way.
struct SightLine<'a> {
    grid: &'a Grid,
    ghost: Cell,
    direction: Direction,
    time: usize,
    flaw: Option<SightFlaw>,
}

impl SightLine<'_> {
    fn mark(&self, watched: &mut [PhaseSet]) {
        let range = match self.flaw {
            Some(SightFlaw::Range(range)) => range,
            Some(SightFlaw::RangeOfShorterSide) => self.grid.rows.min(self.grid.columns),
            _ => usize::MAX,
        };
        let mut cell = self.ghost;
        for _ in 0..range {
            cell = self.next_cell(cell);
            let Some(tile) = self.grid.tile(cell) else {
                return;
            };
            let phases = &mut watched[self.grid.offset(cell)];
            if self.stops_at(cell, tile, *phases) {
                return;
            }
            let now = PhaseSet::only(self.time);
            phases.0 = match self.flaw {
                Some(SightFlaw::OnePhaseACell) => now.0,
                Some(SightFlaw::Toggles) => phases.0 ^ now.0,
                _ => phases.0 | now.0,
            };
        }
    }

    fn next_cell(&self, cell: Cell) -> Cell {
        let next = cell.step(self.direction);
        if self.flaw != Some(SightFlaw::WrapsAroundRows) {
            return next;
        }
        match next.column {
            usize::MAX => Cell::new(next.row.wrapping_sub(1), self.grid.columns - 1),
            column if column == self.grid.columns => Cell::new(next.row + 1, 0),
            _ => next,
        }
    }

    fn stops_at(&self, cell: Cell, tile: Tile, phases: PhaseSet) -> bool {
        let Some(flaw) = self.flaw else {
            return tile != Tile::Empty;
        };
        let beyond = || self.grid.tile(cell.step(self.direction));
        match (tile, flaw) {
            (Tile::Obstacle, _) => flaw != SightFlaw::ThroughWalls,
            (Tile::Ghost(_), SightFlaw::ThroughLaterGhosts) => cell < self.ghost,
            (Tile::Ghost(_), _) => flaw != SightFlaw::ThroughGhosts,
            (_, SightFlaw::StopsAt(end)) => cell == self.grid.end(end).centre,
            (_, SightFlaw::StopsAtWatchedCell) => phases.has(self.time),
            (_, SightFlaw::StopsAtEverWatchedCell) => phases != PhaseSet::NONE,
            (_, SightFlaw::MissesEdge(direction)) => {
                direction == self.direction && beyond().is_none()
            }
            (_, SightFlaw::MissesCellBeforeObstacle) => {
                beyond().is_some_and(|tile| tile != Tile::Empty)
            }
            _ => false,
        }
    }
}
