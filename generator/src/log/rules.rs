//! The rules of `log` with one flaw, or none.

use countercase_solver::log::{Move, Orientation, Position};
use countercase_solver::{Cell, Direction};

use super::bitboard::{Bitboard, LocalMask, MARGIN, padded};
use super::piece::{pose, position};
use crate::maps::explore::StateSpace;
use crate::maps::grid::{Endpoint, Grid, Pose};
use crate::scene::Tile;

/// One way to get the rules wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogFlaw {
    LargestSide(usize),
    RowZeroIsUnset,
    ColumnZeroIsUnset,
    MisreadWhenTouching(Endpoint),
    FixedOrientation(Endpoint, Orientation),
    FirstCellIsCentre(Endpoint),
    Transposed(Endpoint),
    SolidToShifts(Endpoint),
    SolidToTurns(Endpoint),
    EdgeUnusable(Direction),
    HangsOverEdges,
    MasksOf32Bits,
    SidewaysSkips(LogPart),
    SidewaysSkipsAnEnd(Direction),
    LengthwiseStopsShort(Direction),
    ShiftNeedsSquare,
    TurnSkips(LocalMask),
    TurnNeedsClearEdges,
    TurnOverEdges,
    TurnsOnlyFrom(Orientation),
    MostTurns(u8),
    TurnCostsTwo,
    GoalByCentre,
    GoalByOverlap(u32),
    GoalOnlyAfterShift,
    VisitedByCentre,
    VisitedByFirstCell,
    VisitedByLastCell,
    VisitedKeyBase(usize),
}

/// Some cells of a log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogPart {
    Centre,
    Ends,
}

#[derive(Clone, Copy)]
pub(crate) struct LogState {
    pub(super) position: Position,
    /// What the flaw has to remember of the route: a number of turns, or a turn just made.
    history: u8,
}

impl LogState {
    pub(super) fn at(position: Position) -> Self {
        Self { position, history: 0 }
    }
}

pub(crate) struct LogRules {
    flaw: Option<LogFlaw>,
    /// The side of the map with its margins.
    padded_side: usize,
    /// The values that [`LogState::history`] can have.
    history_values: usize,
    start: Position,
    goal: Position,
    goal_cells: Bitboard,
    outside: Bitboard,
    stops_shifts: Bitboard,
    stops_turns: Bitboard,
}

/// The layers of [`LogRules`] around one cell.
struct Surroundings {
    outside: LocalMask,
    stops_shifts: LocalMask,
    stops_turns: LocalMask,
}

impl LogRules {
    pub(super) fn new(grid: &Grid, flaw: Option<LogFlaw>) -> Option<Self> {
        let side = grid.rows;
        let trees = Bitboard::trees(grid);
        let mut rules = Self {
            flaw,
            padded_side: side + 2 * MARGIN,
            history_values: 1,
            start: read_end(grid, Endpoint::Start, flaw),
            goal: read_end(grid, Endpoint::Goal, flaw),
            goal_cells: Bitboard::of(grid.goal.cells()),
            outside: Bitboard::outside(side),
            stops_shifts: trees.clone(),
            stops_turns: trees,
        };
        match flaw {
            Some(LogFlaw::LargestSide(largest)) if side > largest => return None,
            Some(LogFlaw::SolidToShifts(end)) => rules.stops_shifts.add_piece(grid.end(end)),
            Some(LogFlaw::SolidToTurns(end)) => rules.stops_turns.add_piece(grid.end(end)),
            Some(LogFlaw::EdgeUnusable(direction)) => {
                grid.edge(direction).cells().for_each(|cell| rules.outside.add(cell))
            }
            Some(LogFlaw::MasksOf32Bits) => {
                let aliased = |cell: &Cell| {
                    let twin = grid.tile(Cell::new(cell.row, cell.column ^ 32));
                    [Some(grid[*cell]), twin].contains(&Some(Tile::Obstacle))
                };
                rules.stops_shifts = Bitboard::of(grid.cells().filter(aliased));
                rules.stops_turns = rules.stops_shifts.clone();
            }
            Some(LogFlaw::MostTurns(most)) => rules.history_values = usize::from(most) + 1,
            Some(LogFlaw::TurnCostsTwo | LogFlaw::VisitedByCentre) => rules.history_values = 2,
            _ => {}
        }
        Some(rules)
    }

    /// Its masks are centred where the move starts, so one look at the map serves all five moves.
    #[inline(always)]
    fn allows(&self, action: Move, target: Position, near: &Surroundings) -> bool {
        let needed = LocalMask::needed(action, target);
        let on_map = self.kept_on_map(action, needed);
        match action {
            Move::Shift(direction) => {
                let checked = self.checked_by_shift(direction, needed);
                !near.stops_shifts.intersects(checked.shifted(direction))
                    && !near.outside.intersects(on_map.shifted(direction))
            }
            Move::Turn => {
                !near.stops_turns.intersects(self.checked_by_turn(target, needed))
                    && !near.outside.intersects(on_map)
            }
        }
    }

    /// The cells that a move requires to be on the map.
    fn kept_on_map(&self, action: Move, needed: LocalMask) -> LocalMask {
        match (action, self.flaw) {
            (Move::Shift(_), Some(LogFlaw::HangsOverEdges)) => LocalMask::CENTRE,
            (Move::Turn, Some(LogFlaw::TurnOverEdges)) => LocalMask::CENTRE,
            (Move::Turn, Some(LogFlaw::TurnNeedsClearEdges)) => LocalMask::ALL,
            _ => needed,
        }
    }

    /// The cells in which a turn looks for trees, of the `square` around its target.
    fn checked_by_turn(&self, target: Position, square: LocalMask) -> LocalMask {
        match self.flaw {
            Some(LogFlaw::TurnSkips(skipped)) => square - skipped,
            // The log stands on its own cells, so a program need not look at them.
            Some(LogFlaw::SolidToTurns(_)) => square - LocalMask::log(target.orientation.turned()),
            _ => square,
        }
    }

    /// The cells in which a shift looks for trees, of the `log` at its target.
    fn checked_by_shift(&self, direction: Direction, log: LocalMask) -> LocalMask {
        let Some(flaw) = self.flaw else { return log };
        let ahead = LocalMask::CENTRE.shifted(direction);
        let is_sideways = !log.intersects(ahead);
        match flaw {
            LogFlaw::SidewaysSkips(LogPart::Centre) if is_sideways => log - LocalMask::CENTRE,
            LogFlaw::SidewaysSkips(LogPart::Ends) if is_sideways => LocalMask::CENTRE,
            LogFlaw::SidewaysSkipsAnEnd(only) if only == direction => {
                log - LocalMask::CENTRE.shifted(direction.turned(1))
            }
            LogFlaw::LengthwiseStopsShort(only) if only == direction => log - ahead,
            LogFlaw::ShiftNeedsSquare => LocalMask::SQUARE,
            LogFlaw::SolidToShifts(_) => log - log.shifted(direction.opposite()),
            _ => log,
        }
    }

    /// The state's history after a move; `None` if the flaw forbids the move.
    fn history_after(&self, state: LogState, action: Move) -> Option<u8> {
        let turns = u8::from(action == Move::Turn);
        match self.flaw {
            Some(LogFlaw::MostTurns(most)) => {
                let made = state.history + turns;
                (made <= most).then_some(made)
            }
            Some(LogFlaw::TurnsOnlyFrom(only))
                if turns == 1 && state.position.orientation != only =>
            {
                None
            }
            Some(
                LogFlaw::TurnCostsTwo | LogFlaw::GoalOnlyAfterShift | LogFlaw::VisitedByCentre,
            ) => Some(turns),
            _ => Some(0),
        }
    }

    fn is_in_mid_turn(&self, state: LogState) -> bool {
        state.history == 1 && self.flaw == Some(LogFlaw::TurnCostsTwo)
    }
}

impl StateSpace for LogRules {
    type State = LogState;

    fn start(&self) -> LogState {
        LogState::at(self.start)
    }

    fn is_goal(&self, state: LogState) -> bool {
        let Position { centre, orientation } = state.position;
        match self.flaw {
            Some(LogFlaw::GoalByCentre) => centre == self.goal.centre,
            Some(LogFlaw::GoalByOverlap(cells)) => {
                (self.goal_cells.around(centre) & LocalMask::log(orientation)).count() >= cells
            }
            Some(LogFlaw::GoalOnlyAfterShift | LogFlaw::TurnCostsTwo) if state.history == 1 => {
                false
            }
            _ => state.position == self.goal,
        }
    }

    fn slots(&self) -> usize {
        self.padded_side * self.padded_side * 2 * self.history_values
    }

    fn slot(&self, LogState { position, history }: LogState, _depth: u32) -> usize {
        let orientation = position.orientation as usize;
        let (cell, base, orientation) = match self.flaw {
            // The history tells a turn from a shift here, or the log could never turn.
            Some(LogFlaw::VisitedByCentre) => (position.centre, self.padded_side, 0),
            Some(LogFlaw::VisitedByFirstCell) => (position.cells()[0], self.padded_side, 0),
            Some(LogFlaw::VisitedByLastCell) => (position.cells()[2], self.padded_side, 0),
            Some(LogFlaw::VisitedKeyBase(base)) => {
                (position.centre, base.min(self.padded_side), orientation)
            }
            _ => (position.centre, self.padded_side, orientation),
        };
        let Cell { row, column } = padded(cell);
        ((row * base + column) * 2 + orientation) * self.history_values
            + usize::from(history).min(self.history_values - 1)
    }

    fn successors(&self, state: LogState, mut visit: impl FnMut(LogState)) {
        if self.is_in_mid_turn(state) {
            return visit(LogState::at(state.position));
        }
        let centre = state.position.centre;
        let near = Surroundings {
            outside: self.outside.around(centre),
            stops_shifts: self.stops_shifts.around(centre),
            stops_turns: self.stops_turns.around(centre),
        };
        for action in Move::ALL {
            let position = state.position.after(action);
            if let Some(history) = self.history_after(state, action)
                && self.allows(action, position, &near)
            {
                visit(LogState { position, history });
            }
        }
    }

    fn is_pause(&self, from: LogState, to: LogState) -> bool {
        from.position.centre == to.position.centre
    }

    fn pose(&self, state: LogState) -> Pose {
        pose(state.position)
    }
}

/// Where a program with the flaw thinks that the log or the goal lies.
fn read_end(grid: &Grid, end: Endpoint, flaw: Option<LogFlaw>) -> Position {
    let correct = position(grid.end(end));
    let cells = correct.cells();
    // Takes the first cell that it does not mistake for "none yet", then looks to its right.
    let from_first_cell = |is_unset: fn(&Cell) -> bool| {
        let first = cells.into_iter().find(|cell| !is_unset(cell)).unwrap_or(cells[2]);
        match first.step(Direction::Right) {
            beside if cells.contains(&beside) => Position::new(beside, Orientation::Horizontal),
            _ => Position::new(first.step(Direction::Down), Orientation::Vertical),
        }
    };
    match flaw {
        Some(LogFlaw::RowZeroIsUnset) => from_first_cell(|cell| cell.row == 0),
        Some(LogFlaw::ColumnZeroIsUnset) => from_first_cell(|cell| cell.column == 0),
        Some(LogFlaw::FixedOrientation(only, orientation)) if only == end => {
            Position { orientation, ..correct }
        }
        Some(LogFlaw::FirstCellIsCentre(only)) if only == end => {
            Position { centre: cells[0], ..correct }
        }
        Some(LogFlaw::Transposed(only)) if only == end => {
            Position { centre: Cell::new(correct.centre.column, correct.centre.row), ..correct }
        }
        Some(LogFlaw::MisreadWhenTouching(only))
            if only == end && correct.orientation == Orientation::Vertical =>
        {
            let other = position(grid.end(end.other())).cells();
            let is_beside_other = |cell: &Cell| {
                [Direction::Left, Direction::Right]
                    .iter()
                    .any(|&direction| other.contains(&cell.step(direction)))
            };
            let touching = cells.into_iter().find(is_beside_other);
            touching.map_or(correct, |centre| Position::new(centre, Orientation::Horizontal))
        }
        _ => correct,
    }
}
