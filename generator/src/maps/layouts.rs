//! Random constructions of maps that suit any problem: mazes, rooms, snakes and so on.

use std::ops::RangeInclusive;

use countercase_solver::{Cell, Direction};

use super::explore::VisitOrder;
use super::grid::{Area, Grid, Pose};
use super::params::{MapParams, SMALL_SIDE};
use super::problem::Problem;
use super::routes::first_arrivals;
use crate::rng::{Probability, Rng};
use crate::scene::Tile;

/// From nearly open to where routes die out, in percent. A wide piece is stopped sooner.
pub(crate) const fn usual_densities<P: Problem>() -> RangeInclusive<usize> {
    if P::GEOMETRY.corridor_width == 1 { 5..=36 } else { 4..=24 }
}

/// Plain obstacles at random.
pub(crate) fn cluttered(mut grid: Grid, density: Probability, rng: &mut Rng) -> Grid {
    for tile in &mut grid.tiles {
        if rng.chance(density) {
            *tile = Tile::Obstacle;
        }
    }
    grid
}

/// Obstacles at random, of which a random share are hazards.
pub(crate) fn scattered<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = cluttered(params.filled(Tile::Empty), params.density, rng);
    // Among more hazards than this, no route gets far on a large map.
    let most = if params.columns > 2 * SMALL_SIDE { 50 } else { 90 };
    let hazardous = rng.percent_in(10..=most);
    for tile in &mut grid.tiles {
        if *tile == Tile::Obstacle && rng.chance(hazardous) {
            *tile = rng.try_choose(P::GEOMETRY.hazards).unwrap_or(Tile::Obstacle);
        }
    }
    grid
}

pub(crate) fn uniform<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = scattered::<P>(params, rng);
    grid.start = P::GEOMETRY.random_pose(&grid, rng);
    grid.goal = P::GEOMETRY.random_pose(&grid, rng);
    grid
}

pub(crate) fn far<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    with_far_goal::<P>(uniform::<P>(params, rng), rng)
}

/// Moves the goal to the place farthest from the start, and makes room for both ends. On a large
/// map, a start that turns out to be shut in is moved too.
pub(crate) fn with_far_goal<P: Problem>(mut grid: Grid, rng: &mut Rng) -> Grid {
    let side = grid.rows.max(grid.columns);
    let mut goal = grid.goal;
    for spare_starts in (0..=(side / 8).min(4)).rev() {
        // Making room for the old goal would leave a needless gap in the obstacles.
        grid.goal = grid.start;
        grid.make_room_for_ends();
        let found = first_arrivals::<P>(&grid, VisitOrder::Queue).pop();
        goal = found.map_or(goal, |found| found.state);
        if spare_starts == 0 || found.is_some_and(|found| found.depth as usize >= side / 2) {
            break;
        }
        grid.start = P::GEOMETRY.random_pose(&grid, rng);
    }
    grid.goal = goal;
    grid.make_room_for_ends();
    grid
}

pub(super) fn open<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    in_opposite_corners::<P>(scattered::<P>(params, rng), rng)
}

pub(crate) fn in_opposite_corners<P: Problem>(mut grid: Grid, rng: &mut Rng) -> Grid {
    grid.start = P::GEOMETRY.pose(0, 0, rng);
    grid.goal = P::GEOMETRY.pose(grid.rows, grid.columns, rng);
    grid.make_room_for_ends();
    grid
}

pub(super) fn sealed<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = open::<P>(params, rng);
    if rng.one_in(2) {
        grid.start = P::GEOMETRY.pose(params.rows / 2, params.columns / 2, rng);
    }
    grid.paint(grid.goal.area_with_margin(1), Tile::Obstacle);
    grid
}

pub(super) fn maze<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let grid = chambers(params, P::GEOMETRY.corridor_width, params.density, rng, |wall, _| wall);
    with_ends_and_hazards::<P>(grid, rng)
}

pub(super) fn rooms<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let width = P::GEOMETRY.corridor_width + rng.within(1..=2 + params.columns / 16);
    rooms_of::<P>(width, Probability::percent(70), params, rng)
}

/// Rooms of this width, with doors one cell wide in all but the share `wall_density` of spare
/// walls.
pub(crate) fn rooms_of<P: Problem>(
    width: usize,
    wall_density: Probability,
    params: &MapParams,
    rng: &mut Rng,
) -> Grid {
    let grid = chambers(params, width, wall_density, rng, |wall, rng| {
        let door = rng.try_choose(&wall.cells().collect::<Vec<_>>());
        door.map_or(Area::new(0..0, 0..0), |Cell { row, column }| {
            Area::new(row..row + 1, column..column + 1)
        })
    });
    with_ends_and_hazards::<P>(cluttered(grid, params.density, rng), rng)
}

/// Square chambers of side `width`, joined into a tree by a random depth-first walk. Of the other
/// walls, the share `wall_density` stays. `opening` gives the part of a wall to take out.
fn chambers(
    params: &MapParams,
    width: usize,
    wall_density: Probability,
    rng: &mut Rng,
    opening: impl Fn(Area, &mut Rng) -> Area,
) -> Grid {
    let pitch = width + 1;
    let mut grid = params.filled(Tile::Obstacle);
    let mut unvisited =
        Grid::filled(params.rows.div_ceil(pitch), params.columns.div_ceil(pitch), Tile::Obstacle);
    let span = |index: usize, side: usize| index * pitch..(index * pitch + width).min(side);
    let between = |one: usize, two: usize, side| {
        let after = one.max(two) * pitch;
        if one == two { span(one, side) } else { after - 1..after }
    };
    let wall = |one: Cell, two: Cell| {
        Area::new(
            between(one.row, two.row, params.rows),
            between(one.column, two.column, params.columns),
        )
    };
    let mut path = vec![Cell::new(0, 0)];
    while let Some(&here) = path.last() {
        unvisited[here] = Tile::Empty;
        grid.paint(wall(here, here), Tile::Empty);
        let mut onward = Direction::ALL.map(|direction| here.step(direction));
        rng.shuffle(&mut onward);
        match onward.into_iter().find(|&next| unvisited.tile(next) == Some(Tile::Obstacle)) {
            Some(next) => {
                grid.paint(opening(wall(here, next), rng), Tile::Empty);
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
    for here in unvisited.cells() {
        for next in [here.step(Direction::Right), here.step(Direction::Down)] {
            if unvisited.contains(next) && !rng.chance(wall_density) {
                grid.paint(opening(wall(here, next), rng), Tile::Empty);
            }
        }
    }
    grid
}

pub(super) fn snake<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let mut grid = params.filled(Tile::Empty);
    let length = params.columns - P::GEOMETRY.corridor_width;
    for (index, row) in (1..params.rows).step_by(2).enumerate() {
        let first = index % 2 * P::GEOMETRY.corridor_width;
        grid.paint(Area::new(row..row + 1, first..first + length), Tile::Obstacle);
    }
    with_ends_and_hazards::<P>(grid, rng)
}

/// A ring-shaped corridor round a solid middle, blocked once beside the start. The corners are wide
/// enough to turn in, and random notches in the middle add spare room.
pub(super) fn borders<P: Problem>(params: &MapParams, rng: &mut Rng) -> Grid {
    let (rows, columns, corridor_width) = (params.rows, params.columns, P::GEOMETRY.corridor_width);
    let mut grid = Grid::filled(rows, columns, Tile::Empty);
    let lane = rng.within(1..=corridor_width);
    let inner = |side: usize, margin| margin..side.saturating_sub(margin);
    for cell in Area::new(inner(rows, lane), inner(columns, lane)).cells() {
        let is_rim = !inner(rows, lane + 1).contains(&cell.row)
            || !inner(columns, lane + 1).contains(&cell.column);
        let is_corner = !inner(rows, corridor_width).contains(&cell.row)
            && !inner(columns, corridor_width).contains(&cell.column);
        if !is_corner
            && (!is_rim
                || rng.chance(params.density)
                || cell.row == corridor_width
                || rng.one_in(2))
        {
            grid[cell] = Tile::Obstacle;
        }
    }
    grid.paint(Area::new(corridor_width..corridor_width + 1, 0..lane + 1), Tile::Obstacle);
    with_ends_and_hazards::<P>(grid, rng)
}

/// Gives a layout of plain obstacles its start at the top left, its farthest goal and its hazards.
fn with_ends_and_hazards<P: Problem>(mut grid: Grid, rng: &mut Rng) -> Grid {
    grid.start = Pose::new(0, 0, P::GEOMETRY.radii[0]);
    grid.goal = P::GEOMETRY.random_pose(&grid, rng);
    let mut grid = with_far_goal::<P>(grid, rng);
    P::add_hazards(&mut grid, rng.percent_in(40..=100), rng);
    grid
}
