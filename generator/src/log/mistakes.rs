//! The ways to get `log` wrong, by name.

use countercase_solver::Direction;
use countercase_solver::log::Orientation::{Horizontal, Vertical};

use super::bitboard::LocalMask;
use super::problem::Log;
use super::rules::{LogFlaw, LogPart};
use crate::maps::direction_names::DirectionNames;
use crate::maps::grid::Endpoint;
use crate::maps::mistake::{HasMistakes, MistakeModel, SearchFlaw};

impl HasMistakes for Log {
    fn models() -> Vec<MistakeModel<LogFlaw>> {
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

fn reading() -> Vec<MistakeModel<LogFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            LogFlaw::RowZeroIsUnset,
            "row-zero-is-unset",
            "row 0 doubles as \"not found yet\" while the ends are read",
        ),
        MistakeModel::rule(
            LogFlaw::ColumnZeroIsUnset,
            "column-zero-is-unset",
            "column 0 doubles as \"not found yet\" while the ends are read",
        ),
        MistakeModel::rule(
            LogFlaw::LargestSide(9),
            "one-digit-size",
            "only one digit of the size is read",
        ),
        MistakeModel::rule(
            LogFlaw::LargestSide(49),
            "array-one-short",
            "the arrays are one short for the largest map",
        ),
        MistakeModel::rule(
            LogFlaw::MasksOf32Bits,
            "rows-of-32-bits",
            "a row of trees is kept in 32 bits",
        ),
    ];
    for (end, name, letter) in [(Endpoint::Start, "start", 'B'), (Endpoint::Goal, "goal", 'E')] {
        models.extend([
            MistakeModel::rule(
                LogFlaw::MisreadWhenTouching(end),
                format!("{name}-misread-when-touching"),
                format!("an upright {name} is read as flat where B touches E"),
            ),
            MistakeModel::rule(
                LogFlaw::FixedOrientation(end, Horizontal),
                format!("{name}-always-flat"),
                format!("the {name} is taken to lie along a row"),
            ),
            MistakeModel::rule(
                LogFlaw::FixedOrientation(end, Vertical),
                format!("{name}-always-upright"),
                format!("the {name} is taken to lie along a column"),
            ),
            MistakeModel::rule(
                LogFlaw::FirstCellIsCentre(end),
                format!("{name}-centred-on-first-cell"),
                format!("the first {letter} is taken for the centre"),
            ),
            MistakeModel::rule(
                LogFlaw::Transposed(end),
                format!("{name}-transposed"),
                format!("the {name} has its row and column swapped"),
            ),
            MistakeModel::rule(
                LogFlaw::SolidToShifts(end),
                format!("{name}-blocks-shifts"),
                format!("a shift does not count {letter} cells as empty"),
            ),
            MistakeModel::rule(
                LogFlaw::SolidToTurns(end),
                format!("{name}-blocks-turns"),
                format!("a turn does not count {letter} cells as empty"),
            ),
        ]);
    }
    models
}

fn shifts() -> Vec<MistakeModel<LogFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            LogFlaw::SidewaysSkips(LogPart::Ends),
            "sideways-ignores-ends",
            "a sideways shift checks only the middle cell",
        ),
        MistakeModel::rule(
            LogFlaw::SidewaysSkips(LogPart::Centre),
            "sideways-ignores-centre",
            "a sideways shift does not check the middle cell",
        ),
        MistakeModel::rule(
            LogFlaw::ShiftNeedsSquare,
            "shift-needs-square",
            "a shift needs a 3×3 square without trees, as a turn does",
        ),
    ];
    for DirectionNames { direction, word, .. } in DirectionNames::all() {
        models.extend([
            MistakeModel::rule(
                LogFlaw::LengthwiseStopsShort(direction),
                format!("lengthwise-{word}-checks-wrong-cell"),
                format!("a lengthwise shift {word} checks the cell before the one it enters"),
            ),
            MistakeModel::rule(
                LogFlaw::SidewaysSkipsAnEnd(direction),
                format!("sideways-{word}-ignores-an-end"),
                format!("a sideways shift {word} does not check one end of the log"),
            ),
        ]);
    }
    models
}

fn turns() -> Vec<MistakeModel<LogFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            LogFlaw::TurnSkips(LocalMask::CORNERS),
            "turn-ignores-corners",
            "a turn does not check the corners",
        ),
        MistakeModel::rule(
            LogFlaw::TurnSkips(LocalMask::SQUARE - LocalMask::CORNERS),
            "turn-checks-only-corners",
            "a turn checks nothing but the corners",
        ),
        MistakeModel::rule(
            LogFlaw::TurnSkips(LocalMask::SQUARE),
            "turn-ignores-trees",
            "a turn does not look for trees",
        ),
        MistakeModel::rule(LogFlaw::MostTurns(0), "never-turns", "the log never turns"),
        MistakeModel::rule(
            LogFlaw::MostTurns(1),
            "never-turns-twice",
            "the log turns at most once",
        ),
        MistakeModel::rule(
            LogFlaw::MostTurns(2),
            "never-turns-thrice",
            "the log turns at most twice",
        ),
        MistakeModel::rule(
            LogFlaw::MostTurns(15),
            "turns-in-four-bits",
            "the log turns at most 15 times",
        ),
        MistakeModel::rule(
            LogFlaw::TurnsOnlyFrom(Horizontal),
            "only-flat-turns",
            "an upright log never turns",
        ),
        MistakeModel::rule(
            LogFlaw::TurnsOnlyFrom(Vertical),
            "only-upright-turns",
            "a flat log never turns",
        ),
        MistakeModel::rule(LogFlaw::TurnCostsTwo, "turn-costs-two", "a turn counts as two moves"),
    ];
    for (vertical, row) in [(Direction::Up, "top"), (Direction::Down, "bottom")] {
        for (horizontal, column) in [(Direction::Left, "left"), (Direction::Right, "right")] {
            let corner = LocalMask::CENTRE.shifted(vertical).shifted(horizontal);
            models.push(MistakeModel::rule(
                LogFlaw::TurnSkips(corner),
                format!("turn-ignores-{row}-{column}"),
                format!("a turn does not check the {row} {column} corner"),
            ));
        }
    }
    models
}

fn edges() -> Vec<MistakeModel<LogFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            LogFlaw::HangsOverEdges,
            "shift-over-edge",
            "a shift keeps only the centre on the map",
        ),
        MistakeModel::rule(
            LogFlaw::TurnOverEdges,
            "turn-over-edge",
            "a turn counts cells off the map as empty",
        ),
        MistakeModel::rule(
            LogFlaw::TurnNeedsClearEdges,
            "turn-shuns-edges",
            "a turn is refused when its square touches an edge",
        ),
    ];
    models.extend(DirectionNames::all().map(|side| side.unusable_edge(LogFlaw::EdgeUnusable)));
    models
}

fn goal_test() -> Vec<MistakeModel<LogFlaw>> {
    vec![
        MistakeModel::rule(
            LogFlaw::GoalByCentre,
            "goal-ignores-orientation",
            "the goal test ignores the orientation",
        ),
        MistakeModel::rule(
            LogFlaw::GoalByOverlap(1),
            "goal-on-one-cell",
            "one cell on the goal counts as arrival",
        ),
        MistakeModel::rule(
            LogFlaw::GoalByOverlap(2),
            "goal-on-two-cells",
            "two cells on the goal count as arrival",
        ),
        MistakeModel::rule(
            LogFlaw::GoalOnlyAfterShift,
            "goal-untested-after-turn",
            "the goal is tested only after a shift",
        ),
    ]
}

fn visited_set() -> Vec<MistakeModel<LogFlaw>> {
    vec![
        MistakeModel::rule(
            LogFlaw::VisitedByLastCell,
            "visited-ignores-orientation",
            "the visited set holds the last cell of the log without its orientation",
        ),
        MistakeModel::rule(
            LogFlaw::VisitedByCentre,
            "visited-by-centre",
            "the visited set holds centres without their orientation",
        ),
        MistakeModel::rule(
            LogFlaw::VisitedByFirstCell,
            "visited-by-first-cell",
            "the visited set holds first cells without their orientation",
        ),
        MistakeModel::rule(
            LogFlaw::VisitedKeyBase(10),
            "visited-key-base-10",
            "the visited set's key is 10 × row + column",
        ),
        MistakeModel::rule(
            LogFlaw::VisitedKeyBase(32),
            "visited-key-base-32",
            "the visited set's key has five bits for the column",
        ),
    ]
}
