//! The ways to get `haunted` wrong, by name.

use super::problem::Haunted;
use super::rules::Flaw;
use super::sight::Flaw as Sight;
use crate::maps::direction_names::Compass;
use crate::maps::model::{HasMistakes, Model, SearchFlaw};
use crate::maps::sketch::End;

const ENDS: [(End, &str); 2] = [(End::Start, "entrance"), (End::Goal, "exit")];

impl HasMistakes for Haunted {
    fn models() -> Vec<Model<Flaw>> {
        let sized = [
            SearchFlaw::FailureWord("gg"),
            SearchFlaw::BoundedByCells,
            SearchFlaw::Signed { bits: 16 },
            SearchFlaw::Infinity(10_000),
            SearchFlaw::Infinity(50_000),
            SearchFlaw::QueueArray(40_000),
            SearchFlaw::QueueArray(150_000),
            SearchFlaw::QueueRing(1024),
            SearchFlaw::QueueRing(4096),
        ];
        let search = SearchFlaw::COMMON.into_iter().chain(sized).map(|flaw| flaw.model("wait"));
        let rules = [reading(), spin(), lines_of_sight(), steps(), safety(), history()];
        rules.into_iter().flatten().chain(search).collect()
    }
}

fn sight(flaw: Sight, name: impl Into<String>, about: impl Into<String>) -> Model<Flaw> {
    Model::rule(Flaw::Sight(flaw), name, about)
}

fn reading() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::ReadFromZero,
            "coordinates-from-zero",
            "the entrance and the exit are read as counted from 0",
        ),
        Model::rule(
            Flaw::AssumesSquare,
            "assumes-square",
            "columns are bounded by the number of rows",
        ),
        Model::rule(
            Flaw::LargestSide(199),
            "array-one-short",
            "the arrays are one short for the largest map",
        ),
        Model::rule(
            Flaw::LargestSide(128),
            "coordinates-i8",
            "coordinates are signed 8-bit integers",
        ),
        sight(Sight::DigitsAnticlockwise, "digits-anticlockwise", "1 is read as up and 3 as down"),
        sight(
            Sight::ZeroIsHarmless,
            "zero-is-a-wall",
            "a ghost with the digit 0 is taken for a wall",
        ),
        sight(Sight::MostGhosts(1), "first-ghost-only", "only the first ghost sees anything"),
        sight(
            Sight::MostGhosts(10_000),
            "ghost-list-10000",
            "only the first 10000 ghosts see anything",
        ),
    ];
    models.extend(ENDS.map(|(end, name)| {
        Model::rule(
            Flaw::Transposed(end),
            format!("{name}-column-first"),
            format!("the {name} is read column first"),
        )
    }));
    models
}

fn spin() -> Vec<Model<Flaw>> {
    vec![
        sight(Sight::Spin(0), "ghosts-stand-still", "ghosts never turn"),
        sight(Sight::Spin(3), "spin-anticlockwise", "ghosts turn anticlockwise"),
        sight(
            Sight::Ahead(1),
            "sight-a-second-ahead",
            "a cell is checked against the next second's sight",
        ),
        sight(
            Sight::Ahead(3),
            "sight-a-second-behind",
            "a cell is checked against the previous second's sight",
        ),
        sight(Sight::Ahead(2), "ghosts-face-backwards", "ghosts look the opposite way"),
    ]
}

fn lines_of_sight() -> Vec<Model<Flaw>> {
    let mut models = vec![
        sight(Sight::ThroughWalls, "sight-through-walls", "walls do not block sight"),
        sight(Sight::ThroughGhosts, "sight-through-ghosts", "ghosts do not block sight"),
        sight(
            Sight::ThroughLaterGhosts,
            "sight-through-unread-ghosts",
            "a ghost sees through the ghosts that come later in the input",
        ),
        sight(
            Sight::StopsAtWatchedCell,
            "sight-stops-at-crossing",
            "a line of sight ends where another crosses it at the same time",
        ),
        sight(
            Sight::StopsAtEverWatchedCell,
            "sight-stops-at-marked-cell",
            "a line of sight ends at a cell that is marked for any time",
        ),
        sight(
            Sight::MissesCellBeforeObstacle,
            "sight-stops-short",
            "the last cell before a wall or a ghost is not seen",
        ),
        sight(
            Sight::WrapsAroundRows,
            "sight-wraps-around",
            "a line of sight runs on into the next or previous row",
        ),
        sight(
            Sight::OnePhaseACell,
            "one-time-per-cell",
            "a cell remembers only one time at which it is seen",
        ),
        sight(
            Sight::Toggles,
            "two-ghosts-cancel",
            "a cell that two ghosts see at once counts as unseen",
        ),
        sight(
            Sight::RangeOfShorterSide,
            "sight-range-shorter-side",
            "ghosts see no further than the map's shorter side",
        ),
        sight(Sight::Range(1), "sight-range-1", "ghosts see only the next cell"),
    ];
    models.extend([100, 198].map(|range| {
        sight(
            Sight::Range(range),
            format!("sight-range-{range}"),
            format!("ghosts see no further than {range} cells"),
        )
    }));
    models.extend(ENDS.map(|(end, name)| {
        sight(
            Sight::StopsAt(end),
            format!("{name}-blocks-sight"),
            format!("a line of sight ends before the {name}"),
        )
    }));
    for side in Compass::all() {
        let Compass { direction, way, edge } = side;
        models.extend([
            sight(
                Sight::Blind(direction),
                format!("blind-{way}"),
                format!("a ghost that faces {way} sees nothing"),
            ),
            sight(
                Sight::MissesEdge(direction),
                format!("sight-misses-{edge}"),
                format!("a line of sight ends before the {}", side.edge_words()),
            ),
        ]);
    }
    models
}

fn steps() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::WalksOnGhosts,
            "walks-through-ghosts",
            "the walker can step onto a ghost",
        ),
        Model::rule(
            Flaw::WalksOnZeros,
            "walks-through-zeros",
            "the walker can step onto a ghost with the digit 0",
        ),
        Model::rule(
            Flaw::WrapsAroundRows,
            "steps-wrap-around",
            "a step off the side leads into the next or previous row",
        ),
    ];
    models.extend(Compass::all().map(|side| side.unusable_edge(Flaw::EdgeUnusable)));
    models
}

fn safety() -> Vec<Model<Flaw>> {
    let mut models = vec![
        Model::rule(
            Flaw::SafeWhileWaiting,
            "unseen-while-waiting",
            "sight is not checked while waiting",
        ),
        Model::rule(
            Flaw::TargetMustBeSafeNow,
            "target-checked-twice",
            "a cell must also be unseen in the second before it is entered",
        ),
        Model::rule(
            Flaw::SourceMustStaySafe,
            "source-checked-twice",
            "a cell must also be unseen in the second after it is left",
        ),
        Model::rule(
            Flaw::ShunsWatchedCells,
            "shuns-watched-cells",
            "a cell that is ever seen is never entered",
        ),
        Model::rule(
            Flaw::ExitSeenAtFirstIsLost,
            "exit-seen-at-first",
            "an exit that is seen at time 0 is given up",
        ),
    ];
    models.extend(ENDS.map(|(end, name)| {
        Model::rule(
            Flaw::AlwaysSafe(end),
            format!("{name}-always-safe"),
            format!("sight is not checked on the {name}"),
        )
    }));
    models
}

fn history() -> Vec<Model<Flaw>> {
    vec![
        Model::rule(Flaw::MostWaitsInARow(0), "never-waits", "the walker never waits"),
        Model::rule(
            Flaw::MostWaitsInARow(1),
            "never-waits-twice",
            "the walker never waits two seconds in a row",
        ),
        Model::rule(
            Flaw::NoWaitOnEntrance,
            "no-wait-on-entrance",
            "the walker cannot wait on the entrance",
        ),
        Model::rule(
            Flaw::NeverReturnsToEntrance,
            "never-returns-to-entrance",
            "the walker cannot step back onto the entrance",
        ),
        Model::rule(
            Flaw::NeverReturns,
            "never-returns",
            "the walker may wait, but each cell is entered only once",
        ),
        Model::rule(
            Flaw::VisitedPeriod(1),
            "visited-ignores-time",
            "the visited set holds cells without the time",
        ),
        Model::rule(
            Flaw::VisitedPeriod(2),
            "visited-time-mod-2",
            "the visited set holds the time modulo 2",
        ),
        Model::rule(
            Flaw::VisitedPeriod(3),
            "visited-time-mod-3",
            "the visited set holds the time modulo 3",
        ),
    ]
}
