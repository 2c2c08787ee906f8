//! Connects the solver of `log` to the code that the built-in problems share.

use std::cell::RefCell;
use std::time::Duration;

use countercase_solver::log::{self, Map, Solver};
use countercase_solver::{Cell, InputError, Survey};

use super::piece::{HORIZONTAL, VERTICAL, pose, position};
use super::rules;
use crate::builtin::{Facts, PackageFile};
use crate::maps::geometry::Geometry;
use crate::maps::grid::Grid;
use crate::maps::package::package_files;
use crate::maps::problem::{Problem, RouteStep};
use crate::scene::{Piece, Tile};

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

pub(crate) struct Log;

impl Problem for Log {
    type Map = Map;
    type RuleFlaw = rules::LogFlaw;
    type Rules = rules::LogRules;

    const FACTS: &'static Facts = &Facts {
        name: "log",
        alias: "1938",
        title: "Moving the log",
        time_limit: Duration::from_secs(2),
        memory_mib: 128,
    };
    const PIECE: Piece = Piece::Log;
    const GEOMETRY: Geometry = Geometry {
        sides: log::SIZES,
        is_square: true,
        radii: &[HORIZONTAL, VERTICAL],
        corridor_width: 3,
        hazards: &[],
    };
    const PACKAGE: &'static [PackageFile] = package_files!("log");

    fn parse_strict(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_strict(input)
    }

    fn parse_lenient(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_lenient(input)
    }

    fn build(grid: &Grid) -> Option<Map> {
        if grid.rows != grid.columns {
            return None;
        }
        let is_tree = |cell: Cell| grid[cell] != Tile::Empty;
        Map::new(grid.rows, position(grid.start), position(grid.goal), is_tree).ok()
    }

    fn grid(map: &Map) -> Grid {
        let tile = |cell| {
            if map.is_tree(cell) { Tile::Obstacle } else { Tile::Empty }
        };
        Grid {
            rows: map.size(),
            columns: map.size(),
            tiles: Cell::all(map.size(), map.size()).map(tile).collect(),
            start: pose(map.start()),
            goal: pose(map.goal()),
        }
    }

    fn symmetry(map: Map, index: usize) -> Map {
        // Every other map is mirrored, so even a batch of two has a mirror image.
        let map = if (index + index / 4) % 2 == 1 { map.mirrored() } else { map };
        (0..index % 4).fold(map, |map, _| map.rotated())
    }

    fn answer(map: &Map) -> Option<u32> {
        SOLVER.with_borrow_mut(|solver| solver.solve(map))
    }

    fn survey(map: &Map) -> Survey {
        SOLVER.with_borrow_mut(|solver| solver.survey(map))
    }

    fn route(map: &Map) -> Vec<RouteStep> {
        let moves = SOLVER.with_borrow_mut(|solver| solver.route(map)).unwrap_or_default();
        let positions = log::replay(map, &moves).unwrap_or_else(|_| vec![map.start()]);
        RouteStep::along(
            positions.into_iter().map(pose),
            moves.iter().map(|action| action.letter()),
        )
    }

    fn output(answer: Option<u32>) -> String {
        log::output(answer)
    }

    fn rules(grid: &Grid, flaw: Option<Self::RuleFlaw>) -> Option<Self::Rules> {
        rules::LogRules::new(grid, flaw)
    }
}
