//! Escaping the haunted house (BOJ 30894).

mod clauses;
mod families;
mod mistakes;
mod plan;
mod planted;
mod rules;
mod sight;

use std::cell::RefCell;
use std::time::Duration;

use countercase_solver::haunted::{self, Map, PHASES, Sight, Solver};
use countercase_solver::{Cell, Survey};

use crate::maps::family::Shape;
use crate::maps::model::{self, Model, Slip};
use crate::maps::plan::Batch;
use crate::maps::search::Measure;
use crate::maps::{
    Dice, Geometry, Heat, Pose, Problem, Reach, Share, Sketch, Stage, package_files,
};
use crate::{Facing, Facts, InputError, PackageFile, Tile};

const WALKER: Reach = Reach {
    rows: 0,
    columns: 0,
};

/// In the order of their digits.
const GHOSTS: [Tile; 4] = [
    Tile::Ghost(Facing::Right),
    Tile::Ghost(Facing::Down),
    Tile::Ghost(Facing::Left),
    Tile::Ghost(Facing::Up),
];

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

pub(crate) struct Haunted;

impl Problem for Haunted {
    type Map = Map;
    type Flaw = rules::Flaw;
    type Rules = rules::HauntedRules;

    const FACTS: &'static Facts = &Facts {
        name: "haunted",
        alias: "30894",
        title: "Escaping the haunted house",
        time_limit: Duration::from_secs(2),
        memory_mib: 512,
    };
    const GEOMETRY: Geometry = Geometry {
        sides: haunted::SIDES,
        is_square: false,
        reaches: &[WALKER],
        gauge: 1,
        hazards: &GHOSTS,
    };
    const FAMILIES: &'static [Shape] = families::ALL;
    const OBJECTIVES: &'static [Measure<Self>] = &[
        Measure::LONGEST,
        Measure::STATES,
        Measure::FRONTIER,
        Measure::pauses("waits", "the most waits that every best route needs"),
        Measure {
            name: "sight",
            about: "the longest line of sight that matters to the answer",
            score: sight_that_matters,
            cost: 64,
            heat: Heat(100),
        },
    ];
    const SAMPLES: &'static [&'static str] = &[
        "3 5\n3 3 1 1\n.....\n0##0.\n.....\n",
        "8 4\n8 1 2 4\n#31#\n#...\n#..#\n#..#\n#..#\n#..#\n#..#\n...#\n",
        "8 4\n8 1 2 4\n#11#\n#...\n#..#\n#..#\n#..#\n#..#\n#..#\n...#\n",
    ];
    const PLAN: &'static [Batch] = plan::PLAN;
    const PACKAGE: &'static [PackageFile] = package_files!("haunted");

    fn parse_strict(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_strict(input)
    }

    fn parse_lenient(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_lenient(input)
    }

    fn build(sketch: &Sketch) -> Option<Map> {
        let tile = |cell| match sketch[cell] {
            Tile::Empty => haunted::Tile::Empty,
            Tile::Obstacle => haunted::Tile::Wall,
            Tile::Ghost(facing) => haunted::Tile::Ghost(facing.direction()),
        };
        Map::new(
            sketch.rows,
            sketch.columns,
            sketch.start.centre,
            sketch.goal.centre,
            tile,
        )
        .ok()
    }

    fn sketch(map: &Map) -> Sketch {
        let tile = |tile: &haunted::Tile| match *tile {
            haunted::Tile::Empty => Tile::Empty,
            haunted::Tile::Wall => Tile::Obstacle,
            haunted::Tile::Ghost(direction) => Tile::Ghost(direction.into()),
        };
        Sketch {
            rows: map.rows(),
            columns: map.columns(),
            tiles: map.tiles().iter().map(tile).collect(),
            start: walker(map.entrance()),
            goal: walker(map.exit()),
        }
    }

    /// A mirror would reverse the ghosts' spin, so there are only the rotations.
    fn symmetry(map: Map, index: usize) -> Map {
        (0..index % 4).fold(map, |map, _| map.rotated())
    }

    fn add_hazards(sketch: &mut Sketch, share: Share, dice: &mut Dice) {
        planted::add_ghosts(sketch, share, dice);
    }

    fn answer(map: &Map) -> Option<u32> {
        SOLVER.with_borrow_mut(|solver| solver.solve(map))
    }

    fn survey(map: &Map) -> Survey {
        SOLVER.with_borrow_mut(|solver| solver.survey(map))
    }

    fn route(map: &Map) -> Vec<Stage> {
        let moves = SOLVER
            .with_borrow_mut(|solver| solver.route(map))
            .unwrap_or_default();
        let cells = haunted::replay(map, &moves).unwrap_or_else(|_| vec![map.entrance()]);
        Stage::along(
            cells.into_iter().map(walker),
            moves.iter().map(|action| action.letter()),
        )
    }

    fn watched(map: &Map) -> Vec<Vec<bool>> {
        let sight = Sight::of(map);
        let at = |time| {
            Cell::all(map.rows(), map.columns())
                .map(|cell| sight.is_seen(cell, time))
                .collect()
        };
        (0..PHASES).map(at).collect()
    }

    fn output(answer: Option<u32>) -> String {
        haunted::output(answer)
    }

    fn models() -> Vec<Model<Self::Flaw>> {
        mistakes::all()
    }

    fn rules(sketch: &Sketch, flaw: Option<Self::Flaw>) -> Option<Self::Rules> {
        rules::HauntedRules::new(sketch, flaw)
    }
}

fn walker(centre: Cell) -> Pose {
    Pose {
        centre,
        reach: WALKER,
    }
}

/// The least distance that ghosts must be able to see for the answer to be right. Longer sight
/// never shortens a route, so bisection finds it.
fn sight_that_matters(sketch: &Sketch, map: &Map) -> u32 {
    let answer = Haunted::answer(map);
    let ranges = Vec::from_iter(0..sketch.rows.max(sketch.columns));
    let is_too_short = |&range: &usize| {
        let flaw = rules::Flaw::Sight(sight::Flaw::Range(range));
        model::fails::<Haunted>(Slip::Rule(flaw), sketch, answer)
    };
    ranges.partition_point(is_too_short) as u32
}
