//! Moving the log (BOJ 1938).

mod clauses;
mod families;
mod forest;
mod mistakes;
mod plan;
mod rules;

use std::cell::RefCell;
use std::time::Duration;

use countercase_solver::log::{self, Map, Orientation, Position, Solver};
use countercase_solver::{Cell, Survey};

use crate::maps::family::Shape;
use crate::maps::model::Model;
use crate::maps::plan::Batch;
use crate::maps::search::Measure;
use crate::maps::{Geometry, Pose, Problem, Reach, Sketch, Stage, package_files};
use crate::{Facts, InputError, PackageFile, Tile};

const FLAT: Reach = Reach { rows: 0, columns: 1 };
const UPRIGHT: Reach = Reach { rows: 1, columns: 0 };

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

pub(crate) struct Log;

impl Problem for Log {
    type Map = Map;
    type Flaw = rules::Flaw;
    type Rules = rules::LogRules;

    const FACTS: &'static Facts = &Facts {
        name: "log",
        alias: "1938",
        title: "Moving the log",
        time_limit: Duration::from_secs(2),
        memory_mib: 128,
    };
    const GEOMETRY: Geometry = Geometry {
        sides: log::SIZES,
        is_square: true,
        reaches: &[FLAT, UPRIGHT],
        gauge: 3,
        hazards: &[],
    };
    const FAMILIES: &'static [Shape] = families::ALL;
    const OBJECTIVES: &'static [Measure<Self>] = &[
        Measure::LONGEST,
        Measure::STATES,
        Measure::FRONTIER,
        Measure::pauses("turns", "the most turns that every best route needs"),
    ];
    const SAMPLES: &'static [&'static str] =
        &["5\nB0011\nB0000\nB0000\n11000\nEEE00\n", "4\nB000\nB01E\nB00E\n000E\n"];
    const PLAN: &'static [Batch] = plan::PLAN;
    const PACKAGE: &'static [PackageFile] = package_files!("log");

    fn parse_strict(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_strict(input)
    }

    fn parse_lenient(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_lenient(input)
    }

    fn build(sketch: &Sketch) -> Option<Map> {
        if sketch.rows != sketch.columns {
            return None;
        }
        let is_tree = |cell: Cell| sketch[cell] != Tile::Empty;
        Map::new(sketch.rows, position(sketch.start), position(sketch.goal), is_tree).ok()
    }

    fn sketch(map: &Map) -> Sketch {
        let tile = |cell| {
            if map.is_tree(cell) { Tile::Obstacle } else { Tile::Empty }
        };
        Sketch {
            rows: map.size(),
            columns: map.size(),
            tiles: Cell::all(map.size(), map.size()).map(tile).collect(),
            start: pose(map.start()),
            goal: pose(map.goal()),
        }
    }

    fn symmetry(map: Map, index: usize) -> Map {
        // Mirroring every other one gives even a batch of two cases both hands.
        let map = if (index + index / 4) % 2 == 1 { map.mirrored() } else { map };
        (0..index % 4).fold(map, |map, _| map.rotated())
    }

    fn answer(map: &Map) -> Option<u32> {
        SOLVER.with_borrow_mut(|solver| solver.solve(map))
    }

    fn survey(map: &Map) -> Survey {
        SOLVER.with_borrow_mut(|solver| solver.survey(map))
    }

    fn route(map: &Map) -> Vec<Stage> {
        let moves = SOLVER.with_borrow_mut(|solver| solver.route(map)).unwrap_or_default();
        let positions = log::replay(map, &moves).unwrap_or_else(|_| vec![map.start()]);
        Stage::along(positions.into_iter().map(pose), moves.iter().map(|action| action.letter()))
    }

    fn output(answer: Option<u32>) -> String {
        log::output(answer)
    }

    fn models() -> Vec<Model<Self::Flaw>> {
        mistakes::all()
    }

    fn rules(sketch: &Sketch, flaw: Option<Self::Flaw>) -> Option<Self::Rules> {
        rules::LogRules::new(sketch, flaw)
    }
}

fn position(pose: Pose) -> Position {
    let orientation =
        if pose.reach == FLAT { Orientation::Horizontal } else { Orientation::Vertical };
    Position::new(pose.centre, orientation)
}

fn pose(Position { centre, orientation }: Position) -> Pose {
    let reach = match orientation {
        Orientation::Horizontal => FLAT,
        Orientation::Vertical => UPRIGHT,
    };
    Pose { centre, reach }
}
