//! The families of `haunted` maps.

use countercase_solver::haunted::SIDES;
use countercase_solver::{Cell, Direction};

use super::clauses;
use super::piece::{GHOSTS, walker};
use super::problem::Haunted;
use crate::maps::common_families::CommonFamilies;
use crate::maps::family::{HasFamilies, MapFamily, Method};
use crate::maps::grid::{Area, Grid};
use crate::maps::layouts;
use crate::maps::params::MapParams;
use crate::maps::problem::Problem;
use crate::rng::{Probability, Rng};
use crate::scene::Tile;

impl HasFamilies for Haunted {
    const FAMILIES: &'static [MapFamily] = FAMILIES;
}

const FAMILIES: &[MapFamily] = &[
    CommonFamilies::<Haunted>::UNIFORM,
    CommonFamilies::<Haunted>::FAR,
    CommonFamilies::<Haunted>::OPEN,
    CommonFamilies::<Haunted>::SEALED,
    CommonFamilies::<Haunted>::MAZE,
    CommonFamilies::<Haunted>::SNAKE,
    CommonFamilies::<Haunted>::ROOMS,
    CommonFamilies::<Haunted>::BORDERS,
    CommonFamilies::<Haunted>::WINDING,
    MapFamily::new("waiting", "many waits for the size, found by a short search", Method::Pausing),
    MapFamily::constructed("thin", "two rows or two columns", thin).densities(10..=60).sides(SIDES),
    CommonFamilies::<Haunted>::LARGEST,
    MapFamily::constructed(
        "ghosts",
        "nearly every obstacle is a ghost, around a planted route",
        ghosts,
    )
    .densities(10..=42),
    MapFamily::constructed("crowd", "ghosts fill the map but for a winding path", crowd),
    MapFamily::constructed(
        "closet",
        "a few empty cells among ghosts that force every wait",
        closet,
    )
    .sides(3..=8),
    MapFamily::constructed(
        "fan",
        "corridors that fork and fork again, for the widest frontier",
        fan,
    )
    .sides(11..=*SIDES.end()),
    MapFamily::constructed("gallery", "half of the map is ghosts, and half an open hall", gallery),
    MapFamily::constructed("watched", "four ghosts take turns to watch the exit", watched)
        .densities(0..=3)
        .sides(4..=*SIDES.end()),
    MapFamily::constructed("sightline", "a ghost at the far edge delays the last step", sightline)
        .densities(0..=10),
    MapFamily::constructed(
        "gauntlet",
        "a diagonal snake whose ghosts force a wait at nearly every step",
        gauntlet,
    ),
    MapFamily::directed("sight", "one ghost that sees one cell decides", clauses::sight),
    MapFamily::directed(
        "cover",
        "a wall, a ghost or the time shields a move that decides",
        clauses::cover,
    ),
    MapFamily::directed("crossing", "lines of sight that meet decide", clauses::crossings),
    MapFamily::directed("step", "one step or wait decides", clauses::steps),
    MapFamily::directed(
        "ends",
        "sight or a move at the entrance or the exit decides",
        clauses::ends,
    ),
];

/// Turns as many walls into ghosts as still leaves a route.
fn with_ghosts(mut grid: Grid, rng: &mut Rng) -> Grid {
    Haunted::add_hazards(&mut grid, Probability::percent(100), rng);
    grid
}

fn walls(params: &MapParams, rng: &mut Rng) -> Grid {
    layouts::cluttered(params.filled(Tile::Empty), params.density, rng)
}

fn thin(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = walls(&MapParams { rows: 2, ..*params }, rng);
    for cell in grid.edge(Direction::Up).cells() {
        // A wall below this one or diagonally below would close the way.
        if grid[cell] != Tile::Empty {
            grid.paint(Area::new(1..2, walker(cell).area_with_margin(1).columns), Tile::Empty);
        }
    }
    with_ghosts(layouts::in_opposite_corners::<Haunted>(grid, rng), rng)
}

fn ghosts(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = walls(params, rng);
    grid.start = Haunted::GEOMETRY.random_pose(&grid, rng);
    with_ghosts(layouts::with_far_goal::<Haunted>(grid, rng), rng)
}

fn crowd(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = params.filled(Tile::Obstacle);
    let mut path = Some(Cell::new(0, 0));
    while let Some(cell) = path {
        grid[cell] = Tile::Empty;
        let mut onward = [Direction::Right, Direction::Down].map(|direction| cell.step(direction));
        rng.shuffle(&mut onward);
        path = onward.into_iter().find(|&next| grid.contains(next));
    }
    with_ghosts(layouts::in_opposite_corners::<Haunted>(grid, rng), rng)
}

/// The exit lies away from the edges, where ghosts can stand on both sides of the way into it.
fn closet(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = params.filled(Tile::Obstacle);
    grid.goal = walker(inner_cell(params, rng));
    let mut cell = grid.goal.centre;
    for _ in 0..1 << rng.below(4) {
        cell = grid.nearest_fit(walker(cell.step(rng.direction()))).centre;
        grid[cell] = Tile::Empty;
    }
    grid.start = walker(cell);
    grid.make_room_for_ends();
    with_ghosts(grid, rng)
}

fn inner_cell(params: &MapParams, rng: &mut Rng) -> Cell {
    Cell::new(rng.within(1..=params.rows - 2), rng.within(1..=params.columns - 2))
}

/// An H-tree. All of its chambers are equally far from the entrance and the exit lies in one, so a
/// queue that drops states is likely to lose the only way.
fn fan(params: &MapParams, rng: &mut Rng) -> Grid {
    const CHAMBER: usize = 5;
    let mut grid = params.filled(Tile::Obstacle);
    // Each half has a line between it and the other, so a side is one less than a doubled pitch.
    let pitch = (CHAMBER + 1) << ((params.rows.min(params.columns) + 1) / (CHAMBER + 1)).ilog2();
    grid.start = walker(Cell::new(pitch / 2 - 1, pitch / 2 - 1));
    let mut forks = vec![grid.start.centre];
    let mut arm = pitch / 4;
    while arm > CHAMBER / 2 {
        for directions in [[Direction::Left, Direction::Right], [Direction::Up, Direction::Down]] {
            let mut dig = |fork: Cell, direction| {
                (0..arm).fold(fork, |cell, _| {
                    grid[cell] = Tile::Empty;
                    cell.step(direction)
                })
            };
            forks = forks
                .iter()
                .flat_map(|&fork| directions.map(|direction| dig(fork, direction)))
                .collect();
        }
        arm /= 2;
    }
    for &fork in &forks {
        grid.paint(walker(fork).area_with_margin(1), Tile::Empty);
    }
    let chamber = rng.try_choose(&forks).unwrap_or(grid.start.centre);
    grid.goal = walker(chamber.step(Direction::Right).step(Direction::Down));
    grid
}

/// Many ghosts times many states: the worst case for a program that asks every ghost at every step.
fn gallery(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = params.filled(Tile::Empty);
    let first_free = params.rows / 2;
    grid.paint(Area::new(0..first_free, 0..params.columns), Tile::Obstacle);
    grid.start = walker(Cell::new(first_free, 0));
    grid.goal = walker(Cell::new(params.rows - 1, params.columns - 1));
    with_ghosts(grid, rng)
}

/// The exit can be reached but is never safe, so a search must end by running out of states.
fn watched(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = layouts::scattered::<Haunted>(params, rng);
    let exit = inner_cell(params, rng);
    // Ghosts that face alike look at the cell between them one after the other.
    let ghost = Tile::Ghost(rng.direction().into());
    for direction in Direction::ALL {
        let post = grid.clear_line(exit, direction).take(2).last();
        grid.put(post.unwrap_or(exit.step(direction)), ghost);
    }
    (grid.start, grid.goal) = (walker(Cell::new(0, 0)), walker(exit));
    grid
}

/// The exit ends a clear row that a ghost begins, and the ghost faces it when the walker comes.
fn sightline(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = walls(params, rng);
    let (row, last) = (rng.below(params.rows / 2), params.columns - 1);
    let ghost = Cell::new(row, 0);
    grid.paint(Area::new(row..row + 1, 0..params.columns), Tile::Empty);
    grid.paint(Area::new(0..params.rows, last..last + 1), Tile::Empty);
    (grid.start, grid.goal) =
        (walker(Cell::new(params.rows - 1, last)), walker(Cell::new(row, last)));
    grid[ghost] = Tile::Obstacle;
    grid.make_room_for_ends();
    let unwatched = Haunted::build(&grid).and_then(|map| Haunted::answer(&map));
    grid[ghost] = GHOSTS[0].after(3 * unwatched.unwrap_or(0) as usize);
    grid
}

/// A wall on every third diagonal leaves two thirds of the cells to the path, where a snake along
/// the rows has half. The ghosts in the walls repeat every four walls and three rows, in the
/// pattern that took the longest to pass when such patterns were annealed.
fn gauntlet(params: &MapParams, rng: &mut Rng) -> Grid {
    const WALL: Tile = Tile::Obstacle;
    const PATTERN: [[Tile; 3]; 4] = [
        [WALL, WALL, GHOSTS[3]],
        [GHOSTS[2], WALL, WALL],
        [WALL, GHOSTS[3], WALL],
        [GHOSTS[0], WALL, WALL],
    ];
    let mut grid = params.filled(Tile::Empty);
    for cell @ Cell { row, column } in grid.cells() {
        let wall = (row + column) / 3;
        let is_door = match wall % 2 {
            0 => column == 0 || row == params.rows - 1,
            _ => row == 0 || column == params.columns - 1,
        };
        if (row + column) % 3 == 2 && !is_door {
            grid[cell] = PATTERN[wall % 4][row % 3];
        }
    }
    let mut grid = layouts::in_opposite_corners::<Haunted>(grid, rng);
    remove_ghosts_until_solvable(&mut grid);
    grid
}

/// Turns ghosts into walls, ring by ring from the edge, until the map has a route. At some sizes
/// the pattern of [`gauntlet`] meets an edge badly.
fn remove_ghosts_until_solvable(grid: &mut Grid) {
    for margin in 1..=grid.rows {
        if Haunted::build(grid).is_some_and(|map| Haunted::answer(&map).is_some()) {
            return;
        }
        for cell @ Cell { row, column } in grid.cells() {
            let depth = row.min(column).min(grid.rows - 1 - row).min(grid.columns - 1 - column);
            if depth < margin && grid[cell] != Tile::Empty {
                grid[cell] = Tile::Obstacle;
            }
        }
    }
}
