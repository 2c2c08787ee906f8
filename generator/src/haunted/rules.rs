//! The rules of `haunted` with one flaw, or none.

use countercase_solver::haunted::{Move, PHASES};
use countercase_solver::{Cell, Direction};

use super::sight::{self, Phases};
use super::walker;
use crate::Tile;
use crate::maps::explore::Rules;
use crate::maps::{End, Pose, Sketch};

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
    row: i16,
    column: i16,
    pub(super) phase: u8,
    /// The waits since the last step, if the flaw counts them.
    waits: u8,
}

impl State {
    fn new(cell: Cell, phase: u8) -> Self {
        // A cell just above or left of the map has wrapped, and comes back so from -1.
        Self {
            row: cell.row as i16,
            column: cell.column as i16,
            phase,
            waits: 0,
        }
    }

    pub(super) fn cell(self) -> Cell {
        Cell::new(self.row as usize, self.column as usize)
    }

    /// Where a move leads, whether or not it is legal.
    pub(super) fn after(self, action: Move) -> Self {
        Self::new(action.apply(self.cell()), (self.phase + 1) % PHASES as u8)
    }
}

pub(crate) struct HauntedRules {
    flaw: Option<Flaw>,
    /// The map with its ends where the program thinks that they are.
    house: Sketch,
    /// For each cell, when the walker may not be there.
    barred: Vec<Phases>,
    /// The slots of the visited set for each cell.
    slots_per_cell: usize,
}

impl HauntedRules {
    pub(super) fn new(sketch: &Sketch, flaw: Option<Flaw>) -> Option<Self> {
        let mut house = sketch.clone();
        match flaw {
            Some(Flaw::LargestSide(largest)) if sketch.rows.max(sketch.columns) > largest => {
                return None;
            }
            Some(Flaw::Transposed(end)) => {
                let centre = &mut house.end_mut(end).centre;
                *centre = Cell::new(centre.column, centre.row);
            }
            Some(Flaw::ReadFromZero) => {
                for end in [&mut house.start, &mut house.goal] {
                    end.centre = end.centre.step(Direction::Right).step(Direction::Down);
                }
            }
            _ => {}
        }
        house.tile(house.start.centre)?;
        let slots_per_cell = match flaw {
            Some(Flaw::MostWaitsInARow(most)) => PHASES * (usize::from(most) + 1),
            _ => PHASES,
        };
        Some(Self {
            flaw,
            barred: barred(sketch, flaw),
            house,
            slots_per_cell,
        })
    }

    /// Whether the walker may be on the cell at this time.
    pub(super) fn admits(&self, cell: Cell, time: u8) -> bool {
        self.house.tile(cell).is_some() && !self.barred[self.house.offset(cell)].has(time.into())
    }

    /// The state after a move under a flaw; `None` if the program refuses the move.
    fn flawed_move(&self, flaw: Flaw, from: State, action: Move) -> Option<State> {
        let mut to = from.after(action);
        let is_wait = action == Move::Wait;
        let is_allowed = match flaw {
            Flaw::SafeWhileWaiting if is_wait => return Some(to),
            Flaw::WrapsAroundRows => {
                to = State::new(self.house.wrapped(to.cell()), to.phase);
                true
            }
            Flaw::MostWaitsInARow(most) if is_wait => {
                to.waits = from.waits + 1;
                to.waits <= most
            }
            Flaw::NeverReturns if is_wait => {
                to.waits = from.waits + 1;
                usize::from(to.waits) < PHASES
            }
            Flaw::TargetMustBeSafeNow => self.admits(to.cell(), from.phase),
            Flaw::SourceMustStaySafe => self.admits(from.cell(), to.phase),
            Flaw::NoWaitOnEntrance => !is_wait || to.cell() != self.house.start.centre,
            Flaw::NeverReturnsToEntrance => is_wait || to.cell() != self.house.start.centre,
            _ => true,
        };
        (is_allowed && self.admits(to.cell(), to.phase)).then_some(to)
    }
}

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
            (Tile::Ghost(crate::Facing::Right), Some(Flaw::WalksOnZeros)) => Phases::NONE,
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
        State::new(self.house.start.centre, 0)
    }

    fn is_goal(&self, state: State) -> bool {
        state.cell() == self.house.goal.centre
    }

    fn slots(&self) -> usize {
        self.barred.len() * self.slots_per_cell
    }

    fn slot(&self, state: State, depth: u32) -> usize {
        let within_cell = match self.flaw {
            Some(Flaw::VisitedPeriod(period)) => (depth % period) as usize,
            Some(Flaw::NeverReturns) => state.waits.into(),
            _ => usize::from(state.waits) * PHASES + usize::from(state.phase),
        };
        self.house.offset(state.cell()) * self.slots_per_cell + within_cell
    }

    fn successors(&self, state: State, mut visit: impl FnMut(State)) {
        for action in Move::ALL {
            let next = match self.flaw {
                None | Some(Flaw::Sight(_)) => {
                    Some(state.after(action)).filter(|to| self.admits(to.cell(), to.phase))
                }
                Some(flaw) => self.flawed_move(flaw, state, action),
            };
            if let Some(next) = next {
                visit(next);
            }
        }
    }

    fn pose(&self, state: State) -> Pose {
        walker(state.cell())
    }
}
