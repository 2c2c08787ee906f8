//! The rules of `haunted` with one flaw, or none.

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::piece::walker;
use super::sight::{self, Phases};
use crate::maps::explore::Rules;
use crate::maps::sketch::{End, Pose, Sketch};
use crate::scene::{Facing, Tile};

/// One way to get the rules wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Sight(sight::Flaw),
    LargestSide(usize),
    Transposed(End),
    ReadFromZero,
    AssumesSquare,
    EdgeUnusable(Direction),
    WrapsAroundRows,
    WalksOnGhosts,
    WalksOnZeros,
    AlwaysSafe(End),
    SafeWhileWaiting,
    TargetMustBeSafeNow,
    SourceMustStaySafe,
    ShunsWatchedCells,
    ExitSeenAtFirstIsLost,
    MostWaitsInARow(u8),
    NoWaitOnEntrance,
    NeverReturnsToEntrance,
    NeverReturns,
    VisitedPeriod(u32),
}

/// Kept small, as a search on the largest map stores 160,000 of them.
#[derive(Clone, Copy)]
pub(crate) struct State {
    place: Place,
    pub(super) phase: u8,
    /// The waits since the last step, if the flaw counts them.
    waits: u8,
}

/// A cell's offset in the map with a barred margin around it, which spares every bounds check.
type Place = u32;

pub(crate) struct HauntedRules {
    flaw: Option<Flaw>,
    /// The length of a row with its margins.
    stride: Place,
    /// Where the program thinks that the ends are.
    entrance: Place,
    exit: Place,
    /// For each place, when the walker may not be there.
    barred: Vec<Phases>,
    /// The slots of the visited set for each place.
    slots_per_place: usize,
}

impl HauntedRules {
    pub(super) fn new(sketch: &Sketch, flaw: Option<Flaw>) -> Option<Self> {
        if let Some(Flaw::LargestSide(largest)) = flaw
            && sketch.rows.max(sketch.columns) > largest
        {
            return None;
        }
        let stride = sketch.columns + 2;
        let place = |cell: Cell| (cell.row + 1) * stride + cell.column + 1;
        let read = |end| {
            let right = sketch.end(end).centre;
            let cell = match flaw {
                Some(Flaw::Transposed(only)) if only == end => Cell::new(right.column, right.row),
                Some(Flaw::ReadFromZero) => Cell::new(right.row + 1, right.column + 1),
                _ => right,
            };
            sketch.contains(cell).then(|| place(cell) as Place)
        };
        let mut with_margin = vec![Phases::ALL; (sketch.rows + 2) * stride];
        for (row, phases) in barred(sketch, flaw).chunks(sketch.columns).enumerate() {
            with_margin[place(Cell::new(row, 0))..][..phases.len()].copy_from_slice(phases);
        }
        Some(Self {
            flaw,
            stride: stride as Place,
            entrance: read(End::Start)?,
            // An exit that is misread as off the map is merely never reached.
            exit: read(End::Goal).unwrap_or(0),
            barred: with_margin,
            slots_per_place: match flaw {
                Some(Flaw::MostWaitsInARow(most)) => PHASES * (usize::from(most) + 1),
                _ => PHASES,
            },
        })
    }

    pub(super) fn cell(&self, state: State) -> Cell {
        let (row, column) = (state.place / self.stride, state.place % self.stride);
        Cell::new((row as usize).wrapping_sub(1), (column as usize).wrapping_sub(1))
    }

    /// Where a move from a cell of the map leads, whether or not it is legal.
    #[inline]
    pub(super) fn after(&self, State { place, phase, .. }: State, action: Move) -> State {
        let place = match action {
            Move::Wait => place,
            Move::Step(Direction::Right) => place + 1,
            Move::Step(Direction::Down) => place + self.stride,
            Move::Step(Direction::Left) => place - 1,
            Move::Step(Direction::Up) => place - self.stride,
        };
        State { place, phase: (phase + 1) % PHASES as u8, waits: 0 }
    }

    /// Whether the walker may be there then.
    #[inline]
    pub(super) fn admits(&self, state: State) -> bool {
        !self.barred[state.place as usize].has(state.phase.into())
    }

    /// The state after a move; `None` if the program refuses the move.
    #[inline(always)]
    fn make(&self, from: State, action: Move) -> Option<State> {
        let mut to = self.after(from, action);
        let is_wait = action == Move::Wait;
        let is_allowed = match self.flaw {
            Some(Flaw::SafeWhileWaiting) if is_wait => return Some(to),
            Some(Flaw::WrapsAroundRows) => {
                // A step into a margin goes on over the other margin, which lies next to it.
                match to.place % self.stride {
                    0 => to.place -= 2,
                    column if column == self.stride - 1 => to.place += 2,
                    _ => {}
                }
                true
            }
            Some(Flaw::MostWaitsInARow(most)) if is_wait => {
                to.waits = from.waits + 1;
                to.waits <= most
            }
            Some(Flaw::NeverReturns) if is_wait => {
                to.waits = from.waits + 1;
                usize::from(to.waits) < PHASES
            }
            Some(Flaw::TargetMustBeSafeNow) => self.admits(State { phase: from.phase, ..to }),
            Some(Flaw::SourceMustStaySafe) => self.admits(State { phase: to.phase, ..from }),
            Some(Flaw::NoWaitOnEntrance) => !is_wait || to.place != self.entrance,
            Some(Flaw::NeverReturnsToEntrance) => is_wait || to.place != self.entrance,
            _ => true,
        };
        (is_allowed && self.admits(to)).then_some(to)
    }
}

/// For each cell in reading order, when the walker may not be there.
fn barred(sketch: &Sketch, flaw: Option<Flaw>) -> Vec<Phases> {
    let mut barred = sight::watched(
        sketch,
        match flaw {
            Some(Flaw::Sight(flaw)) => Some(flaw),
            _ => None,
        },
    );
    for (cell, phases) in sketch.cells().zip(&mut barred) {
        *phases = match (sketch[cell], flaw) {
            (Tile::Ghost(_), Some(Flaw::WalksOnGhosts)) => Phases::NONE,
            (Tile::Ghost(Facing::Right), Some(Flaw::WalksOnZeros)) => Phases::NONE,
            (Tile::Ghost(_) | Tile::Obstacle, _) => Phases::ALL,
            (_, Some(Flaw::AlwaysSafe(end))) if cell == sketch.end(end).centre => Phases::NONE,
            (_, Some(Flaw::AssumesSquare)) if cell.column >= sketch.rows => Phases::ALL,
            (_, Some(Flaw::EdgeUnusable(way))) if sketch.tile(cell.step(way)).is_none() => {
                Phases::ALL
            }
            (_, Some(Flaw::ShunsWatchedCells)) if *phases != Phases::NONE => Phases::ALL,
            (_, Some(Flaw::ExitSeenAtFirstIsLost))
                if cell == sketch.goal.centre && phases.has(0) =>
            {
                Phases::ALL
            }
            _ => *phases,
        };
    }
    barred
}

impl Rules for HauntedRules {
    type State = State;

    fn start(&self) -> State {
        State { place: self.entrance, phase: 0, waits: 0 }
    }

    fn is_goal(&self, state: State) -> bool {
        state.place == self.exit
    }

    fn slots(&self) -> usize {
        self.barred.len() * self.slots_per_place
    }

    #[inline]
    fn slot(&self, state: State, depth: u32) -> usize {
        let within_place = match self.flaw {
            Some(Flaw::VisitedPeriod(period)) => (depth % period) as usize,
            Some(Flaw::NeverReturns) => state.waits.into(),
            _ => usize::from(state.waits) * PHASES + usize::from(state.phase),
        };
        state.place as usize * self.slots_per_place + within_place
    }

    #[inline(always)]
    fn successors(&self, state: State, mut visit: impl FnMut(State)) {
        for action in Move::ALL {
            if let Some(next) = self.make(state, action) {
                visit(next);
            }
        }
    }

    fn is_pause(&self, from: State, to: State) -> bool {
        from.place == to.place
    }

    fn pose(&self, state: State) -> Pose {
        walker(self.cell(state))
    }
}
