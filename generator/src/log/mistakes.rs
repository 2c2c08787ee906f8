//! The ways to get `log` wrong, by name.

use countercase_solver::Direction;
use countercase_solver::log::Orientation::{Horizontal, Vertical};

use super::forest::Patch;
use super::problem::Log;
use super::rules::{Flaw, Part};
use crate::maps::direction_names::Compass;
use crate::maps::model::{HasMistakes, Model, SearchFlaw};
use crate::maps::sketch::End;

impl HasMistakes for Log {
    fn models() -> Vec<Model<Flaw>> {
        let sized = [
            SearchFlaw::QueueArray(2500),
            SearchFlaw::QueueArray(4096),
            SearchFlaw::QueueRing(128),
            SearchFlaw::QueueRing(256),
            SearchFlaw::Infinity(1000),
            SearchFlaw::Infinity(2000),
        ];
        let search = SearchFlaw::COMMON.into_iter().chain(sized).map(|flaw| flaw.model("turn"));
        let rules = [reading(), shifts(), turns(), edges(), goal_test(), visited_set()];
        rules.into_iter().flatten().chain(search).collect()
    }
}

fn reading() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::RowZeroIsUnset,
            "row-zero-is-unset",
            "row 0 doubles as \"not found yet\" while the ends are read",
        ),
        Model::rule(
            Flaw::ColumnZeroIsUnset,
            "column-zero-is-unset",
            "column 0 doubles as \"not found yet\" while the ends are read",
        ),
        Model::rule(Flaw::LargestSide(9), "one-digit-size", "only one digit of the size is read"),
        Model::rule(
            Flaw::LargestSide(49),
            "array-one-short",
            "the arrays are one short for the largest map",
        ),
        Model::rule(Flaw::MasksOf32Bits, "rows-of-32-bits", "a row of trees is kept in 32 bits"),
    ];
    for (end, name, letter) in [(End::Start, "start", 'B'), (End::Goal, "goal", 'E')] {
        models.extend([
            Model::rule(
                Flaw::MisreadWhenTouching(end),
                format!("{name}-misread-when-touching"),
                format!("an upright {name} is read as flat where B touches E"),
            ),
            Model::rule(
                Flaw::AlwaysLies(end, Horizontal),
                format!("{name}-always-flat"),
                format!("the {name} is taken to lie along a row"),
            ),
            Model::rule(
                Flaw::AlwaysLies(end, Vertical),
                format!("{name}-always-upright"),
                format!("the {name} is taken to lie along a column"),
            ),
            Model::rule(
                Flaw::FirstCellIsCentre(end),
                format!("{name}-centred-on-first-cell"),
                format!("the first {letter} is taken for the centre"),
            ),
            Model::rule(
                Flaw::Transposed(end),
                format!("{name}-transposed"),
                format!("the {name} has its row and column swapped"),
            ),
            Model::rule(
                Flaw::SolidToShifts(end),
                format!("{name}-blocks-shifts"),
                format!("a shift does not count {letter} cells as empty"),
            ),
            Model::rule(
                Flaw::SolidToTurns(end),
                format!("{name}-blocks-turns"),
                format!("a turn does not count {letter} cells as empty"),
            ),
        ]);
    }
    models
}

fn shifts() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::SidewaysSkips(Part::Ends),
            "sideways-ignores-ends",
            "a sideways shift checks only the middle cell",
        ),
        Model::rule(
            Flaw::SidewaysSkips(Part::Centre),
            "sideways-ignores-centre",
            "a sideways shift does not check the middle cell",
        ),
        Model::rule(
            Flaw::ShiftNeedsSquare,
            "shift-needs-square",
            "a shift needs a 3×3 square without trees, as a turn does",
        ),
    ];
    for Compass { direction, way, .. } in Compass::all() {
        models.extend([
            Model::rule(
                Flaw::LengthwiseStopsShort(direction),
                format!("lengthwise-{way}-checks-wrong-cell"),
                format!("a lengthwise shift {way} checks the cell before the one it enters"),
            ),
            Model::rule(
                Flaw::SidewaysSkipsAnEnd(direction),
                format!("sideways-{way}-ignores-an-end"),
                format!("a sideways shift {way} does not check one end of the log"),
            ),
        ]);
    }
    models
}

fn turns() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::TurnSkips(Patch::CORNERS),
            "turn-ignores-corners",
            "a turn does not check the corners",
        ),
        Model::rule(
            Flaw::TurnSkips(Patch::SQUARE - Patch::CORNERS),
            "turn-checks-only-corners",
            "a turn checks nothing but the corners",
        ),
        Model::rule(
            Flaw::TurnSkips(Patch::SQUARE),
            "turn-ignores-trees",
            "a turn does not look for trees",
        ),
        Model::rule(Flaw::MostTurns(0), "never-turns", "the log never turns"),
        Model::rule(Flaw::MostTurns(1), "never-turns-twice", "the log turns at most once"),
        Model::rule(Flaw::MostTurns(2), "never-turns-thrice", "the log turns at most twice"),
        Model::rule(Flaw::MostTurns(15), "turns-in-four-bits", "the log turns at most 15 times"),
        Model::rule(
            Flaw::TurnsOnlyFrom(Horizontal),
            "only-flat-turns",
            "an upright log never turns",
        ),
        Model::rule(Flaw::TurnsOnlyFrom(Vertical), "only-upright-turns", "a flat log never turns"),
        Model::rule(Flaw::TurnCostsTwo, "turn-costs-two", "a turn counts as two moves"),
    ];
    for (vertical, row) in [(Direction::Up, "top"), (Direction::Down, "bottom")] {
        for (horizontal, column) in [(Direction::Left, "left"), (Direction::Right, "right")] {
            let corner = Patch::CENTRE.shifted(vertical).shifted(horizontal);
            models.push(Model::rule(
                Flaw::TurnSkips(corner),
                format!("turn-ignores-{row}-{column}"),
                format!("a turn does not check the {row} {column} corner"),
            ));
        }
    }
    models
}

fn edges() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::HangsOverEdges,
            "shift-over-edge",
            "a shift keeps only the centre on the map",
        ),
        Model::rule(
            Flaw::TurnOverEdges,
            "turn-over-edge",
            "a turn counts cells off the map as empty",
        ),
        Model::rule(
            Flaw::TurnNeedsClearEdges,
            "turn-shuns-edges",
            "a turn is refused when its square touches an edge",
        ),
    ];
    models.extend(Compass::all().map(|side| side.unusable_edge(Flaw::EdgeUnusable)));
    models
}

fn goal_test() -> Vec<Model<Flaw>> {
    vec![
        Model::rule(
            Flaw::GoalByCentre,
            "goal-ignores-orientation",
            "the goal test ignores the orientation",
        ),
        Model::rule(
            Flaw::GoalByOverlap(1),
            "goal-on-one-cell",
            "one cell on the goal counts as arrival",
        ),
        Model::rule(
            Flaw::GoalByOverlap(2),
            "goal-on-two-cells",
            "two cells on the goal count as arrival",
        ),
        Model::rule(
            Flaw::GoalOnlyAfterShift,
            "goal-untested-after-turn",
            "the goal is tested only after a shift",
        ),
    ]
}

fn visited_set() -> Vec<Model<Flaw>> {
    vec![
        Model::rule(
            Flaw::VisitedByLastCell,
            "visited-ignores-orientation",
            "the visited set holds the last cell of the log without its orientation",
        ),
        Model::rule(
            Flaw::VisitedByCentre,
            "visited-by-centre",
            "the visited set holds centres without their orientation",
        ),
        Model::rule(
            Flaw::VisitedByFirstCell,
            "visited-by-first-cell",
            "the visited set holds first cells without their orientation",
        ),
        Model::rule(
            Flaw::VisitedKeyBase(10),
            "visited-key-base-10",
            "the visited set's key is 10 × row + column",
        ),
        Model::rule(
            Flaw::VisitedKeyBase(32),
            "visited-key-base-32",
            "the visited set's key has five bits for the column",
        ),
    ]
}
