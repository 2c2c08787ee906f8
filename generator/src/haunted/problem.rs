//! Connects the solver of `haunted` to the code that the built-in problems share.

use std::cell::RefCell;
use std::time::Duration;

use countercase_solver::haunted::{self, Map, PHASES, Sight, Solver};
use countercase_solver::{Cell, InputError, Survey};

use super::piece::{GHOSTS, WALKER, walker};
use super::{planted_route, rules};
use crate::builtin::{Facts, PackageFile};
use crate::maps::geometry::Geometry;
use crate::maps::grid::Grid;
use crate::maps::package::package_files;
use crate::maps::problem::{Problem, RouteStep};
use crate::rng::{Probability, Rng};
use crate::scene::{Piece, Tile};

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

pub(crate) struct Haunted;

impl Problem for Haunted {
    type Map = Map;
    type RuleFlaw = rules::HauntedFlaw;
    type Rules = rules::HauntedRules;

    const FACTS: &'static Facts = &Facts {
        name: "haunted",
        alias: "30894",
        title: "Escaping the haunted house",
        time_limit: Duration::from_secs(2),
        memory_mib: 512,
    };
    const PIECE: Piece = Piece::Walker;
    const GEOMETRY: Geometry = Geometry {
        sides: haunted::SIDES,
        is_square: false,
        radii: &[WALKER],
        corridor_width: 1,
        hazards: &GHOSTS,
    };
    const PACKAGE: &'static [PackageFile] = package_files!("haunted");

    fn parse_strict(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_strict(input)
    }

    fn parse_lenient(input: &[u8]) -> Result<Map, InputError> {
        Map::parse_lenient(input)
    }

    fn build(grid: &Grid) -> Option<Map> {
        let tile = |cell| match grid[cell] {
            Tile::Empty => haunted::Tile::Empty,
            Tile::Obstacle => haunted::Tile::Wall,
            Tile::Ghost(facing) => haunted::Tile::Ghost(facing.direction()),
        };
        Map::new(grid.rows, grid.columns, grid.start.centre, grid.goal.centre, tile).ok()
    }

    fn grid(map: &Map) -> Grid {
        let tile = |tile: &haunted::Tile| match *tile {
            haunted::Tile::Empty => Tile::Empty,
            haunted::Tile::Wall => Tile::Obstacle,
            haunted::Tile::Ghost(direction) => Tile::Ghost(direction.into()),
        };
        Grid {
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

    fn add_hazards(grid: &mut Grid, share: Probability, rng: &mut Rng) {
        let route = Self::build(grid).map_or_else(Vec::new, |map| Self::route(&map));
        planted_route::add_ghosts(grid, &route, share, rng);
    }

    fn answer(map: &Map) -> Option<u32> {
        SOLVER.with_borrow_mut(|solver| solver.solve(map))
    }

    fn survey(map: &Map) -> Survey {
        SOLVER.with_borrow_mut(|solver| solver.survey(map))
    }

    fn route(map: &Map) -> Vec<RouteStep> {
        let moves = SOLVER.with_borrow_mut(|solver| solver.route(map)).unwrap_or_default();
        let cells = haunted::replay(map, &moves).unwrap_or_else(|_| vec![map.entrance()]);
        RouteStep::along(cells.into_iter().map(walker), moves.iter().map(|action| action.letter()))
    }

    fn watched(map: &Map) -> Vec<Vec<bool>> {
        let sight = Sight::of(map);
        let at = |time| {
            Cell::all(map.rows(), map.columns()).map(|cell| sight.is_seen(cell, time)).collect()
        };
        (0..PHASES).map(at).collect()
    }

    fn output(answer: Option<u32>) -> String {
        haunted::output(answer)
    }

    fn rules(grid: &Grid, flaw: Option<Self::RuleFlaw>) -> Option<Self::Rules> {
        rules::HauntedRules::new(grid, flaw)
    }
}
