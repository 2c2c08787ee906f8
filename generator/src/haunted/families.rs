//! The families of `haunted` maps.

use countercase_solver::haunted::SIDES;
use countercase_solver::{Cell, Direction};

use super::clauses;
use super::piece::{GHOSTS, walker};
use super::problem::Haunted;
use crate::maps::common_families::Shared;
use crate::maps::family::{HasFamilies, Method, Shape};
use crate::maps::layouts;
use crate::maps::params::Brief;
use crate::maps::problem::Problem;
use crate::maps::sketch::{Area, Sketch};
use crate::rng::{Rng, Share};
use crate::scene::Tile;

impl HasFamilies for Haunted {
    const FAMILIES: &'static [Shape] = FAMILIES;
}

const FAMILIES: &[Shape] = &[
    Shared::<Haunted>::UNIFORM,
    Shared::<Haunted>::FAR,
    Shared::<Haunted>::OPEN,
    Shared::<Haunted>::SEALED,
    Shared::<Haunted>::MAZE,
    Shared::<Haunted>::SNAKE,
    Shared::<Haunted>::ROOMS,
    Shared::<Haunted>::BORDERS,
    Shared::<Haunted>::WINDING,
    Shape::new("waiting", "many waits for the size, found by a short search", Method::Pausing),
    Shape::drawn("thin", "two rows or two columns", thin).densities(10..=60).sides(SIDES),
    Shared::<Haunted>::LARGEST,
    Shape::drawn("ghosts", "nearly every obstacle is a ghost, around a planted route", ghosts)
        .densities(10..=42),
    Shape::drawn("crowd", "ghosts fill the map but for a winding path", crowd),
    Shape::drawn("closet", "a few empty cells among ghosts that force every wait", closet)
        .sides(3..=8),
    Shape::drawn("fan", "corridors that fork and fork again, for the widest frontier", fan)
        .sides(11..=*SIDES.end()),
    Shape::drawn("gallery", "half of the map is ghosts, and half an open hall", gallery),
    Shape::drawn("watched", "four ghosts take turns to watch the exit", watched)
        .densities(0..=3)
        .sides(4..=*SIDES.end()),
    Shape::drawn("sightline", "a ghost at the far edge delays the last step", sightline)
        .densities(0..=10),
    Shape::drawn(
        "gauntlet",
        "a diagonal snake whose ghosts force a wait at nearly every step",
        gauntlet,
    ),
    Shape::directed("sight", "one ghost that sees one cell decides", clauses::sight),
    Shape::directed(
        "cover",
        "a wall, a ghost or the time shields a move that decides",
        clauses::cover,
    ),
    Shape::directed("crossing", "lines of sight that meet decide", clauses::crossings),
    Shape::directed("step", "one step or wait decides", clauses::steps),
    Shape::directed("ends", "sight or a move at the entrance or the exit decides", clauses::ends),
];

/// The sketch with every wall a ghost that can be one and still leave a route.
fn crowded(mut sketch: Sketch, rng: &mut Rng) -> Sketch {
    Haunted::add_hazards(&mut sketch, Share::percent(100), rng);
    sketch
}

fn walls(brief: &Brief, rng: &mut Rng) -> Sketch {
    layouts::cluttered(brief.filled(Tile::Empty), brief.density, rng)
}

fn thin(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = walls(&Brief { rows: 2, ..*brief }, rng);
    for cell in sketch.edge(Direction::Up).cells() {
        // A wall below this one or diagonally below would close the way.
        if sketch[cell] != Tile::Empty {
            sketch.paint(Area::new(1..2, walker(cell).surroundings(1).columns), Tile::Empty);
        }
    }
    crowded(layouts::in_opposite_corners::<Haunted>(sketch, rng), rng)
}

fn ghosts(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = walls(brief, rng);
    sketch.start = Haunted::GEOMETRY.any_pose(&sketch, rng);
    crowded(layouts::with_far_goal::<Haunted>(sketch, rng), rng)
}

fn crowd(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = brief.filled(Tile::Obstacle);
    let mut path = Some(Cell::new(0, 0));
    while let Some(cell) = path {
        sketch[cell] = Tile::Empty;
        let mut onward = [Direction::Right, Direction::Down].map(|way| cell.step(way));
        rng.shuffle(&mut onward);
        path = onward.into_iter().find(|&next| sketch.contains(next));
    }
    crowded(layouts::in_opposite_corners::<Haunted>(sketch, rng), rng)
}

/// The exit lies away from the edges, where ghosts can stand on both sides of the way into it.
fn closet(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = brief.filled(Tile::Obstacle);
    sketch.goal = walker(inner_cell(brief, rng));
    let mut cell = sketch.goal.centre;
    for _ in 0..1 << rng.below(4) {
        cell = sketch.nearest_fit(walker(cell.step(rng.direction()))).centre;
        sketch[cell] = Tile::Empty;
    }
    sketch.start = walker(cell);
    sketch.settle();
    crowded(sketch, rng)
}

fn inner_cell(brief: &Brief, rng: &mut Rng) -> Cell {
    Cell::new(rng.within(1..=brief.rows - 2), rng.within(1..=brief.columns - 2))
}

/// An H-tree. All of its chambers are equally far from the entrance and the exit lies in one, so a
/// queue that drops states is likely to lose the only way.
fn fan(brief: &Brief, rng: &mut Rng) -> Sketch {
    const CHAMBER: usize = 5;
    let mut sketch = brief.filled(Tile::Obstacle);
    // Each half has a line between it and the other, so a side is one less than a doubled pitch.
    let pitch = (CHAMBER + 1) << ((brief.rows.min(brief.columns) + 1) / (CHAMBER + 1)).ilog2();
    sketch.start = walker(Cell::new(pitch / 2 - 1, pitch / 2 - 1));
    let mut forks = vec![sketch.start.centre];
    let mut arm = pitch / 4;
    while arm > CHAMBER / 2 {
        for ways in [[Direction::Left, Direction::Right], [Direction::Up, Direction::Down]] {
            let mut dig = |fork: Cell, way| {
                (0..arm).fold(fork, |cell, _| {
                    sketch[cell] = Tile::Empty;
                    cell.step(way)
                })
            };
            forks = forks.iter().flat_map(|&fork| ways.map(|way| dig(fork, way))).collect();
        }
        arm /= 2;
    }
    for &fork in &forks {
        sketch.paint(walker(fork).surroundings(1), Tile::Empty);
    }
    let chamber = rng.try_choose(&forks).unwrap_or(sketch.start.centre);
    sketch.goal = walker(chamber.step(Direction::Right).step(Direction::Down));
    sketch
}

/// Many ghosts times many states: the worst case for a program that asks every ghost at every step.
fn gallery(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = brief.filled(Tile::Empty);
    let first_free = brief.rows / 2;
    sketch.paint(Area::new(0..first_free, 0..brief.columns), Tile::Obstacle);
    sketch.start = walker(Cell::new(first_free, 0));
    sketch.goal = walker(Cell::new(brief.rows - 1, brief.columns - 1));
    crowded(sketch, rng)
}

/// The exit can be reached but is never safe, so a search must end by running out of states.
fn watched(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = layouts::scattered::<Haunted>(brief, rng);
    let exit = inner_cell(brief, rng);
    // Ghosts that face alike look at the cell between them one after the other.
    let ghost = Tile::Ghost(rng.direction().into());
    for way in Direction::ALL {
        let post = sketch.clear_line(exit, way).take(2).last();
        sketch.put(post.unwrap_or(exit.step(way)), ghost);
    }
    (sketch.start, sketch.goal) = (walker(Cell::new(0, 0)), walker(exit));
    sketch
}

/// The exit ends a clear row that a ghost begins, and the ghost faces it when the walker comes.
fn sightline(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = walls(brief, rng);
    let (row, last) = (rng.below(brief.rows / 2), brief.columns - 1);
    let ghost = Cell::new(row, 0);
    sketch.paint(Area::new(row..row + 1, 0..brief.columns), Tile::Empty);
    sketch.paint(Area::new(0..brief.rows, last..last + 1), Tile::Empty);
    (sketch.start, sketch.goal) =
        (walker(Cell::new(brief.rows - 1, last)), walker(Cell::new(row, last)));
    sketch[ghost] = Tile::Obstacle;
    sketch.settle();
    let unwatched = Haunted::build(&sketch).and_then(|map| Haunted::answer(&map));
    sketch[ghost] = GHOSTS[0].after(3 * unwatched.unwrap_or(0) as usize);
    sketch
}

/// A wall on every third diagonal leaves two thirds of the cells to the path, where a snake along
/// the rows has half. The ghosts in the walls repeat every four walls and three rows, in the
/// pattern that took the longest to pass when such patterns were annealed.
fn gauntlet(brief: &Brief, rng: &mut Rng) -> Sketch {
    const WALL: Tile = Tile::Obstacle;
    const PATTERN: [[Tile; 3]; 4] = [
        [WALL, WALL, GHOSTS[3]],
        [GHOSTS[2], WALL, WALL],
        [WALL, GHOSTS[3], WALL],
        [GHOSTS[0], WALL, WALL],
    ];
    let mut sketch = brief.filled(Tile::Empty);
    for cell @ Cell { row, column } in sketch.cells() {
        let wall = (row + column) / 3;
        let is_door = match wall % 2 {
            0 => column == 0 || row == brief.rows - 1,
            _ => row == 0 || column == brief.columns - 1,
        };
        if (row + column) % 3 == 2 && !is_door {
            sketch[cell] = PATTERN[wall % 4][row % 3];
        }
    }
    let mut sketch = layouts::in_opposite_corners::<Haunted>(sketch, rng);
    remove_ghosts_until_solvable(&mut sketch);
    sketch
}

/// Turns ghosts into walls, ring by ring from the edge, until the map has a route. At some sizes
/// the pattern of [`gauntlet`] meets an edge badly.
fn remove_ghosts_until_solvable(sketch: &mut Sketch) {
    for margin in 1..=sketch.rows {
        if Haunted::build(sketch).is_some_and(|map| Haunted::answer(&map).is_some()) {
            return;
        }
        for cell @ Cell { row, column } in sketch.cells() {
            let depth = row.min(column).min(sketch.rows - 1 - row).min(sketch.columns - 1 - column);
            if depth < margin && sketch[cell] != Tile::Empty {
                sketch[cell] = Tile::Obstacle;
            }
        }
    }
}
