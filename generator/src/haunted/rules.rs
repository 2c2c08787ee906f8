//! The rules of `haunted` with one flaw, or none.

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::piece::walker;
use super::sight::{self, PhaseSet, SightFlaw};
use crate::maps::explore::StateSpace;
use crate::maps::grid::{Endpoint, Grid, Pose};
use crate::scene::{Facing, Tile};

/// One way to get the rules wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HauntedFlaw {
    Sight(SightFlaw),
    LargestSide(usize),
    Transposed(Endpoint),
    ReadFromZero,
    AssumesSquare,
    EdgeUnusable(Direction),
    WrapsAroundRows,
    WalksOnGhosts,
    WalksOnZeros,
    AlwaysSafe(Endpoint),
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
pub(crate) struct WalkerState {
    place: PaddedIndex,
    pub(super) phase: u8,
    /// The waits since the last step, if the flaw counts them.
    waits: u8,
}

/// A cell's index in the map padded with a forbidden border, so that no move needs a bounds check.
type PaddedIndex = u32;

pub(crate) struct HauntedRules {
    flaw: Option<HauntedFlaw>,
    /// The length of a row with its margins.
    stride: PaddedIndex,
    /// Where the program thinks that the ends are.
    entrance: PaddedIndex,
    exit: PaddedIndex,
    /// For each place, when the walker may not be there.
    forbidden: Vec<PhaseSet>,
    /// The slots of the visited set for each place.
    slots_per_place: usize,
}

impl HauntedRules {
    pub(super) fn new(grid: &Grid, flaw: Option<HauntedFlaw>) -> Option<Self> {
        if let Some(HauntedFlaw::LargestSide(largest)) = flaw
            && grid.rows.max(grid.columns) > largest
        {
            return None;
        }
        let stride = grid.columns + 2;
        let place = |cell: Cell| (cell.row + 1) * stride + cell.column + 1;
        let read = |end| {
            let correct = grid.end(end).centre;
            let cell = match flaw {
                Some(HauntedFlaw::Transposed(only)) if only == end => {
                    Cell::new(correct.column, correct.row)
                }
                Some(HauntedFlaw::ReadFromZero) => Cell::new(correct.row + 1, correct.column + 1),
                _ => correct,
            };
            grid.contains(cell).then(|| place(cell) as PaddedIndex)
        };
        let mut with_margin = vec![PhaseSet::ALL; (grid.rows + 2) * stride];
        for (row, phases) in forbidden(grid, flaw).chunks(grid.columns).enumerate() {
            with_margin[place(Cell::new(row, 0))..][..phases.len()].copy_from_slice(phases);
        }
        Some(Self {
            flaw,
            stride: stride as PaddedIndex,
            entrance: read(Endpoint::Start)?,
            // An exit that is misread as off the map is merely never reached.
            exit: read(Endpoint::Goal).unwrap_or(0),
            forbidden: with_margin,
            slots_per_place: match flaw {
                Some(HauntedFlaw::MostWaitsInARow(most)) => PHASES * (usize::from(most) + 1),
                _ => PHASES,
            },
        })
    }

    pub(super) fn cell(&self, state: WalkerState) -> Cell {
        let (row, column) = (state.place / self.stride, state.place % self.stride);
        Cell::new((row as usize).wrapping_sub(1), (column as usize).wrapping_sub(1))
    }

    /// Where a move from a cell of the map leads, whether or not it is legal.
    #[inline]
    pub(super) fn after(
        &self,
        WalkerState { place, phase, .. }: WalkerState,
        action: Move,
    ) -> WalkerState {
        let place = match action {
            Move::Wait => place,
            Move::Step(Direction::Right) => place + 1,
            Move::Step(Direction::Down) => place + self.stride,
            Move::Step(Direction::Left) => place - 1,
            Move::Step(Direction::Up) => place - self.stride,
        };
        WalkerState { place, phase: (phase + 1) % PHASES as u8, waits: 0 }
    }

    /// Whether the walker may be there then.
    #[inline]
    pub(super) fn allows(&self, state: WalkerState) -> bool {
        !self.forbidden[state.place as usize].has(state.phase.into())
    }

    /// The state after a move; `None` if the program refuses the move.
    #[inline(always)]
    fn try_move(&self, from: WalkerState, action: Move) -> Option<WalkerState> {
        let mut to = self.after(from, action);
        let is_wait = action == Move::Wait;
        let is_allowed = match self.flaw {
            Some(HauntedFlaw::SafeWhileWaiting) if is_wait => return Some(to),
            Some(HauntedFlaw::WrapsAroundRows) => {
                // A step into a margin goes on over the other margin, which lies next to it.
                match to.place % self.stride {
                    0 => to.place -= 2,
                    column if column == self.stride - 1 => to.place += 2,
                    _ => {}
                }
                true
            }
            Some(HauntedFlaw::MostWaitsInARow(most)) if is_wait => {
                to.waits = from.waits + 1;
                to.waits <= most
            }
            Some(HauntedFlaw::NeverReturns) if is_wait => {
                to.waits = from.waits + 1;
                usize::from(to.waits) < PHASES
            }
            Some(HauntedFlaw::TargetMustBeSafeNow) => {
                self.allows(WalkerState { phase: from.phase, ..to })
            }
            Some(HauntedFlaw::SourceMustStaySafe) => {
                self.allows(WalkerState { phase: to.phase, ..from })
            }
            Some(HauntedFlaw::NoWaitOnEntrance) => !is_wait || to.place != self.entrance,
            Some(HauntedFlaw::NeverReturnsToEntrance) => is_wait || to.place != self.entrance,
            _ => true,
        };
        (is_allowed && self.allows(to)).then_some(to)
    }
}

/// For each cell in reading order, when the walker may not be there.
fn forbidden(grid: &Grid, flaw: Option<HauntedFlaw>) -> Vec<PhaseSet> {
    let mut forbidden = sight::watched(
        grid,
        match flaw {
            Some(HauntedFlaw::Sight(flaw)) => Some(flaw),
            _ => None,
        },
    );
    for (cell, phases) in grid.cells().zip(&mut forbidden) {
        *phases = match (grid[cell], flaw) {
            (Tile::Ghost(_), Some(HauntedFlaw::WalksOnGhosts)) => PhaseSet::NONE,
            (Tile::Ghost(Facing::Right), Some(HauntedFlaw::WalksOnZeros)) => PhaseSet::NONE,
            (Tile::Ghost(_) | Tile::Obstacle, _) => PhaseSet::ALL,
            (_, Some(HauntedFlaw::AlwaysSafe(end))) if cell == grid.end(end).centre => {
                PhaseSet::NONE
            }
            (_, Some(HauntedFlaw::AssumesSquare)) if cell.column >= grid.rows => PhaseSet::ALL,
            (_, Some(HauntedFlaw::EdgeUnusable(direction)))
                if grid.tile(cell.step(direction)).is_none() =>
            {
                PhaseSet::ALL
            }
            (_, Some(HauntedFlaw::ShunsWatchedCells)) if *phases != PhaseSet::NONE => PhaseSet::ALL,
            (_, Some(HauntedFlaw::ExitSeenAtFirstIsLost))
                if cell == grid.goal.centre && phases.has(0) =>
            {
                PhaseSet::ALL
            }
            _ => *phases,
        };
    }
    forbidden
}

impl StateSpace for HauntedRules {
    type State = WalkerState;

    fn start(&self) -> WalkerState {
        WalkerState { place: self.entrance, phase: 0, waits: 0 }
    }

    fn is_goal(&self, state: WalkerState) -> bool {
        state.place == self.exit
    }

    fn slots(&self) -> usize {
        self.forbidden.len() * self.slots_per_place
    }

    #[inline]
    fn slot(&self, state: WalkerState, depth: u32) -> usize {
        let within_place = match self.flaw {
            Some(HauntedFlaw::VisitedPeriod(period)) => (depth % period) as usize,
            Some(HauntedFlaw::NeverReturns) => state.waits.into(),
            _ => usize::from(state.waits) * PHASES + usize::from(state.phase),
        };
        state.place as usize * self.slots_per_place + within_place
    }

    #[inline(always)]
    fn successors(&self, state: WalkerState, mut visit: impl FnMut(WalkerState)) {
        for action in Move::ALL {
            if let Some(next) = self.try_move(state, action) {
                visit(next);
            }
        }
    }

    fn is_pause(&self, from: WalkerState, to: WalkerState) -> bool {
        from.place == to.place
    }

    fn pose(&self, state: WalkerState) -> Pose {
        walker(self.cell(state))
    }
}
