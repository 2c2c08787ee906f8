//! The rules of `log` with one flaw, or none.

use countercase_solver::log::{Move, Orientation, Position};
use countercase_solver::{Cell, Direction};

use super::forest::{Layer, MARGIN, Patch, padded};
use super::piece::{pose, position};
use crate::maps::explore::Rules;
use crate::maps::sketch::{End, Pose, Sketch};
use crate::scene::Tile;

/// One way to get the rules wrong. [`super::mistakes`] says what each means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    LargestSide(usize),
    RowZeroIsUnset,
    ColumnZeroIsUnset,
    MisreadWhenTouching(End),
    AlwaysLies(End, Orientation),
    FirstCellIsCentre(End),
    Transposed(End),
    SolidToShifts(End),
    SolidToTurns(End),
    EdgeUnusable(Direction),
    HangsOverEdges,
    MasksOf32Bits,
    SidewaysSkips(Part),
    SidewaysSkipsAnEnd(Direction),
    LengthwiseStopsShort(Direction),
    ShiftNeedsSquare,
    TurnSkips(Patch),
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
pub(crate) enum Part {
    Centre,
    Ends,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub(super) position: Position,
    /// What the flaw has to remember of the route: a number of turns, or a turn just made.
    memory: u8,
}

impl State {
    pub(super) fn at(position: Position) -> Self {
        Self { position, memory: 0 }
    }
}

pub(crate) struct LogRules {
    flaw: Option<Flaw>,
    /// The side of the map with its margins.
    span: usize,
    /// The values that [`State::memory`] can have.
    memories: usize,
    start: Position,
    goal: Position,
    goal_cells: Layer,
    outside: Layer,
    stops_shifts: Layer,
    stops_turns: Layer,
}

impl LogRules {
    pub(super) fn new(sketch: &Sketch, flaw: Option<Flaw>) -> Option<Self> {
        let side = sketch.rows;
        let trees = Layer::trees(sketch);
        let mut rules = Self {
            flaw,
            span: side + 2 * MARGIN,
            memories: 1,
            start: read_end(sketch, End::Start, flaw),
            goal: read_end(sketch, End::Goal, flaw),
            goal_cells: Layer::of(sketch.goal.cells()),
            outside: Layer::outside(side),
            stops_shifts: trees.clone(),
            stops_turns: trees,
        };
        match flaw {
            Some(Flaw::LargestSide(largest)) if side > largest => return None,
            Some(Flaw::SolidToShifts(end)) => rules.stops_shifts.add_piece(sketch.end(end)),
            Some(Flaw::SolidToTurns(end)) => rules.stops_turns.add_piece(sketch.end(end)),
            Some(Flaw::EdgeUnusable(way)) => {
                sketch.edge(way).cells().for_each(|cell| rules.outside.add(cell))
            }
            Some(Flaw::MasksOf32Bits) => {
                let aliased = |cell: &Cell| {
                    let twin = sketch.tile(Cell::new(cell.row, cell.column ^ 32));
                    [Some(sketch[*cell]), twin].contains(&Some(Tile::Obstacle))
                };
                rules.stops_shifts = Layer::of(sketch.cells().filter(aliased));
                rules.stops_turns = rules.stops_shifts.clone();
            }
            Some(Flaw::MostTurns(most)) => rules.memories = usize::from(most) + 1,
            Some(Flaw::TurnCostsTwo | Flaw::VisitedByCentre) => rules.memories = 2,
            _ => {}
        }
        Some(rules)
    }

    fn allows(&self, action: Move, target: Position) -> bool {
        let needed = Patch::needed(action, target);
        let (checked, trees) = match action {
            Move::Shift(way) => (self.checked_by_shift(way, needed), &self.stops_shifts),
            Move::Turn => (self.checked_by_turn(target, needed), &self.stops_turns),
        };
        !trees.around(target.centre).meets(checked)
            && !self.outside.around(target.centre).meets(self.kept_on_map(action, needed))
    }

    /// The cells that a move requires to be on the map.
    fn kept_on_map(&self, action: Move, needed: Patch) -> Patch {
        match (action, self.flaw) {
            (Move::Shift(_), Some(Flaw::HangsOverEdges)) => Patch::CENTRE,
            (Move::Turn, Some(Flaw::TurnOverEdges)) => Patch::CENTRE,
            (Move::Turn, Some(Flaw::TurnNeedsClearEdges)) => Patch::ALL,
            _ => needed,
        }
    }

    /// The cells in which a turn looks for trees, of the `square` around its target.
    fn checked_by_turn(&self, target: Position, square: Patch) -> Patch {
        match self.flaw {
            Some(Flaw::TurnSkips(skipped)) => square - skipped,
            // The log stands on its own cells, so a program need not look at them.
            Some(Flaw::SolidToTurns(_)) => square - Patch::log(target.orientation.turned()),
            _ => square,
        }
    }

    /// The cells in which a shift looks for trees, of the `log` at its target.
    fn checked_by_shift(&self, way: Direction, log: Patch) -> Patch {
        let Some(flaw) = self.flaw else { return log };
        let ahead = Patch::CENTRE.shifted(way);
        let is_sideways = !log.meets(ahead);
        match flaw {
            Flaw::SidewaysSkips(Part::Centre) if is_sideways => log - Patch::CENTRE,
            Flaw::SidewaysSkips(Part::Ends) if is_sideways => Patch::CENTRE,
            Flaw::SidewaysSkipsAnEnd(only) if only == way => {
                log - Patch::CENTRE.shifted(way.turned(1))
            }
            Flaw::LengthwiseStopsShort(only) if only == way => log - ahead,
            Flaw::ShiftNeedsSquare => Patch::SQUARE,
            Flaw::SolidToShifts(_) => log - log.shifted(way.opposite()),
            _ => log,
        }
    }

    /// The memory after a move; `None` if the flaw rules the move out.
    fn remember(&self, state: State, action: Move) -> Option<u8> {
        let turns = u8::from(action == Move::Turn);
        match self.flaw {
            Some(Flaw::MostTurns(most)) => {
                let made = state.memory + turns;
                (made <= most).then_some(made)
            }
            Some(Flaw::TurnsOnlyFrom(only)) if turns == 1 && state.position.orientation != only => {
                None
            }
            Some(Flaw::TurnCostsTwo | Flaw::GoalOnlyAfterShift | Flaw::VisitedByCentre) => {
                Some(turns)
            }
            _ => Some(0),
        }
    }

    fn is_in_mid_turn(&self, state: State) -> bool {
        state.memory == 1 && self.flaw == Some(Flaw::TurnCostsTwo)
    }
}

impl Rules for LogRules {
    type State = State;

    fn start(&self) -> State {
        State::at(self.start)
    }

    fn is_goal(&self, state: State) -> bool {
        let Position { centre, orientation } = state.position;
        match self.flaw {
            Some(Flaw::GoalByCentre) => centre == self.goal.centre,
            Some(Flaw::GoalByOverlap(cells)) => {
                (self.goal_cells.around(centre) & Patch::log(orientation)).count() >= cells
            }
            Some(Flaw::GoalOnlyAfterShift | Flaw::TurnCostsTwo) if state.memory == 1 => false,
            _ => state.position == self.goal,
        }
    }

    fn slots(&self) -> usize {
        self.span * self.span * 2 * self.memories
    }

    fn slot(&self, State { position, memory }: State, _depth: u32) -> usize {
        let lie = position.orientation as usize;
        let (cell, base, lie) = match self.flaw {
            // Turns are marked apart, by the memory, or the log could never make one.
            Some(Flaw::VisitedByCentre) => (position.centre, self.span, 0),
            Some(Flaw::VisitedByFirstCell) => (position.cells()[0], self.span, 0),
            Some(Flaw::VisitedByLastCell) => (position.cells()[2], self.span, 0),
            Some(Flaw::VisitedKeyBase(base)) => (position.centre, base.min(self.span), lie),
            _ => (position.centre, self.span, lie),
        };
        let Cell { row, column } = padded(cell);
        ((row * base + column) * 2 + lie) * self.memories
            + usize::from(memory).min(self.memories - 1)
    }

    fn successors(&self, state: State, mut visit: impl FnMut(State)) {
        if self.is_in_mid_turn(state) {
            return visit(State::at(state.position));
        }
        for action in Move::ALL {
            let position = state.position.after(action);
            if let Some(memory) = self.remember(state, action)
                && self.allows(action, position)
            {
                visit(State { position, memory });
            }
        }
    }

    fn is_pause(&self, from: State, to: State) -> bool {
        from.position.centre == to.position.centre
    }

    fn pose(&self, state: State) -> Pose {
        pose(state.position)
    }
}

/// Where a program with the flaw thinks that the log or the goal lies.
fn read_end(sketch: &Sketch, end: End, flaw: Option<Flaw>) -> Position {
    let right = position(sketch.end(end));
    let cells = right.cells();
    // Takes the first cell that it does not mistake for "none yet", then looks to its right.
    let from_first_cell = |is_unset: fn(&Cell) -> bool| {
        let first = cells.into_iter().find(|cell| !is_unset(cell)).unwrap_or(cells[2]);
        match first.step(Direction::Right) {
            beside if cells.contains(&beside) => Position::new(beside, Orientation::Horizontal),
            _ => Position::new(first.step(Direction::Down), Orientation::Vertical),
        }
    };
    match flaw {
        Some(Flaw::RowZeroIsUnset) => from_first_cell(|cell| cell.row == 0),
        Some(Flaw::ColumnZeroIsUnset) => from_first_cell(|cell| cell.column == 0),
        Some(Flaw::AlwaysLies(only, orientation)) if only == end => {
            Position { orientation, ..right }
        }
        Some(Flaw::FirstCellIsCentre(only)) if only == end => {
            Position { centre: cells[0], ..right }
        }
        Some(Flaw::Transposed(only)) if only == end => {
            Position { centre: Cell::new(right.centre.column, right.centre.row), ..right }
        }
        Some(Flaw::MisreadWhenTouching(only))
            if only == end && right.orientation == Orientation::Vertical =>
        {
            let other = position(sketch.end(end.other())).cells();
            let is_beside_other = |cell: &Cell| {
                [Direction::Left, Direction::Right]
                    .iter()
                    .any(|&way| other.contains(&cell.step(way)))
            };
            let touching = cells.into_iter().find(is_beside_other);
            touching.map_or(right, |centre| Position::new(centre, Orientation::Horizontal))
        }
        _ => right,
    }
}
