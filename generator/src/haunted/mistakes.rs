//! The ways to get `haunted` wrong, by name.

use super::problem::Haunted;
use super::rules::HauntedFlaw;
use super::sight::SightFlaw;
use crate::maps::direction_names::DirectionNames;
use crate::maps::grid::Endpoint;
use crate::maps::mistake::{HasMistakes, MistakeModel, SearchFlaw};

const ENDS: [(Endpoint, &str); 2] = [(Endpoint::Start, "entrance"), (Endpoint::Goal, "exit")];

impl HasMistakes for Haunted {
    fn models() -> Vec<MistakeModel<HauntedFlaw>> {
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

fn sight(
    flaw: SightFlaw,
    name: impl Into<String>,
    about: impl Into<String>,
) -> MistakeModel<HauntedFlaw> {
    MistakeModel::rule(HauntedFlaw::Sight(flaw), name, about)
}

fn reading() -> Vec<MistakeModel<HauntedFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            HauntedFlaw::ReadFromZero,
            "coordinates-from-zero",
            "the entrance and the exit are read as counted from 0",
        ),
        MistakeModel::rule(
            HauntedFlaw::AssumesSquare,
            "assumes-square",
            "columns are bounded by the number of rows",
        ),
        MistakeModel::rule(
            HauntedFlaw::LargestSide(199),
            "array-one-short",
            "the arrays are one short for the largest map",
        ),
        MistakeModel::rule(
            HauntedFlaw::LargestSide(128),
            "coordinates-i8",
            "coordinates are signed 8-bit integers",
        ),
        sight(
            SightFlaw::DigitsAnticlockwise,
            "digits-anticlockwise",
            "1 is read as up and 3 as down",
        ),
        sight(
            SightFlaw::ZeroIsHarmless,
            "zero-is-a-wall",
            "a ghost with the digit 0 is taken for a wall",
        ),
        sight(SightFlaw::MostGhosts(1), "first-ghost-only", "only the first ghost sees anything"),
        sight(
            SightFlaw::MostGhosts(10_000),
            "ghost-list-10000",
            "only the first 10000 ghosts see anything",
        ),
    ];
    models.extend(ENDS.map(|(end, name)| {
        MistakeModel::rule(
            HauntedFlaw::Transposed(end),
            format!("{name}-column-first"),
            format!("the {name} is read column first"),
        )
    }));
    models
}

fn spin() -> Vec<MistakeModel<HauntedFlaw>> {
    vec![
        sight(SightFlaw::Spin(0), "ghosts-stand-still", "ghosts never turn"),
        sight(SightFlaw::Spin(3), "spin-anticlockwise", "ghosts turn anticlockwise"),
        sight(
            SightFlaw::Ahead(1),
            "sight-a-second-ahead",
            "a cell is checked against the next second's sight",
        ),
        sight(
            SightFlaw::Ahead(3),
            "sight-a-second-behind",
            "a cell is checked against the previous second's sight",
        ),
        sight(SightFlaw::Ahead(2), "ghosts-face-backwards", "ghosts look the opposite way"),
    ]
}

fn lines_of_sight() -> Vec<MistakeModel<HauntedFlaw>> {
    let mut models = vec![
        sight(SightFlaw::ThroughWalls, "sight-through-walls", "walls do not block sight"),
        sight(SightFlaw::ThroughGhosts, "sight-through-ghosts", "ghosts do not block sight"),
        sight(
            SightFlaw::ThroughLaterGhosts,
            "sight-through-unread-ghosts",
            "a ghost sees through the ghosts that come later in the input",
        ),
        sight(
            SightFlaw::StopsAtWatchedCell,
            "sight-stops-at-crossing",
            "a line of sight ends where another crosses it at the same time",
        ),
        sight(
            SightFlaw::StopsAtEverWatchedCell,
            "sight-stops-at-marked-cell",
            "a line of sight ends at a cell that is marked for any time",
        ),
        sight(
            SightFlaw::MissesCellBeforeObstacle,
            "sight-stops-short",
            "the last cell before a wall or a ghost is not seen",
        ),
        sight(
            SightFlaw::WrapsAroundRows,
            "sight-wraps-around",
            "a line of sight runs on into the next or previous row",
        ),
        sight(
            SightFlaw::OnePhaseACell,
            "one-time-per-cell",
            "a cell remembers only one time at which it is seen",
        ),
        sight(
            SightFlaw::Toggles,
            "two-ghosts-cancel",
            "a cell that two ghosts see at once counts as unseen",
        ),
        sight(
            SightFlaw::RangeOfShorterSide,
            "sight-range-shorter-side",
            "ghosts see no further than the map's shorter side",
        ),
        sight(SightFlaw::Range(1), "sight-range-1", "ghosts see only the next cell"),
    ];
    models.extend([100, 198].map(|range| {
        sight(
            SightFlaw::Range(range),
            format!("sight-range-{range}"),
            format!("ghosts see no further than {range} cells"),
        )
    }));
    models.extend(ENDS.map(|(end, name)| {
        sight(
            SightFlaw::StopsAt(end),
            format!("{name}-blocks-sight"),
            format!("a line of sight ends before the {name}"),
        )
    }));
    for side in DirectionNames::all() {
        let DirectionNames { direction, word, edge } = side;
        models.extend([
            sight(
                SightFlaw::Blind(direction),
                format!("blind-{word}"),
                format!("a ghost that faces {word} sees nothing"),
            ),
            sight(
                SightFlaw::MissesEdge(direction),
                format!("sight-misses-{edge}"),
                format!("a line of sight ends before the {}", side.edge_words()),
            ),
        ]);
    }
    models
}

fn steps() -> Vec<MistakeModel<HauntedFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            HauntedFlaw::WalksOnGhosts,
            "walks-through-ghosts",
            "the walker can step onto a ghost",
        ),
        MistakeModel::rule(
            HauntedFlaw::WalksOnZeros,
            "walks-through-zeros",
            "the walker can step onto a ghost with the digit 0",
        ),
        MistakeModel::rule(
            HauntedFlaw::WrapsAroundRows,
            "steps-wrap-around",
            "a step off the side leads into the next or previous row",
        ),
    ];
    models.extend(DirectionNames::all().map(|side| side.unusable_edge(HauntedFlaw::EdgeUnusable)));
    models
}

fn safety() -> Vec<MistakeModel<HauntedFlaw>> {
    let mut models = vec![
        MistakeModel::rule(
            HauntedFlaw::SafeWhileWaiting,
            "unseen-while-waiting",
            "sight is not checked while waiting",
        ),
        MistakeModel::rule(
            HauntedFlaw::TargetMustBeSafeNow,
            "target-checked-twice",
            "a cell must also be unseen in the second before it is entered",
        ),
        MistakeModel::rule(
            HauntedFlaw::SourceMustStaySafe,
            "source-checked-twice",
            "a cell must also be unseen in the second after it is left",
        ),
        MistakeModel::rule(
            HauntedFlaw::ShunsWatchedCells,
            "shuns-watched-cells",
            "a cell that is ever seen is never entered",
        ),
        MistakeModel::rule(
            HauntedFlaw::ExitSeenAtFirstIsLost,
            "exit-seen-at-first",
            "an exit that is seen at time 0 is given up",
        ),
    ];
    models.extend(ENDS.map(|(end, name)| {
        MistakeModel::rule(
            HauntedFlaw::AlwaysSafe(end),
            format!("{name}-always-safe"),
            format!("sight is not checked on the {name}"),
        )
    }));
    models
}

fn history() -> Vec<MistakeModel<HauntedFlaw>> {
    vec![
        MistakeModel::rule(
            HauntedFlaw::MostWaitsInARow(0),
            "never-waits",
            "the walker never waits",
        ),
        MistakeModel::rule(
            HauntedFlaw::MostWaitsInARow(1),
            "never-waits-twice",
            "the walker never waits two seconds in a row",
        ),
        MistakeModel::rule(
            HauntedFlaw::NoWaitOnEntrance,
            "no-wait-on-entrance",
            "the walker cannot wait on the entrance",
        ),
        MistakeModel::rule(
            HauntedFlaw::NeverReturnsToEntrance,
            "never-returns-to-entrance",
            "the walker cannot step back onto the entrance",
        ),
        MistakeModel::rule(
            HauntedFlaw::NeverReturns,
            "never-returns",
            "the walker may wait, but each cell is entered only once",
        ),
        MistakeModel::rule(
            HauntedFlaw::VisitedPeriod(1),
            "visited-ignores-time",
            "the visited set holds cells without the time",
        ),
        MistakeModel::rule(
            HauntedFlaw::VisitedPeriod(2),
            "visited-time-mod-2",
            "the visited set holds the time modulo 2",
        ),
        MistakeModel::rule(
            HauntedFlaw::VisitedPeriod(3),
            "visited-time-mod-3",
            "the visited set holds the time modulo 3",
        ),
    ]
}
