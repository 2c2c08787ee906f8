//! Random constructions of maps that suit any problem: mazes, rooms, snakes and so on.

use std::ops::RangeInclusive;

use countercase_solver::{Cell, Direction};

use super::explore::Order;
use super::params::{Brief, SMALL_SIDE};
use super::problem::Problem;
use super::routes::first_arrivals;
use super::sketch::{Area, Pose, Sketch};
use crate::rng::{Rng, Share};
use crate::scene::Tile;

/// From nearly open to where routes die out, in percent. A wide piece is stopped sooner.
pub(crate) const fn usual_densities<P: Problem>() -> RangeInclusive<usize> {
    if P::GEOMETRY.gauge == 1 { 5..=36 } else { 4..=24 }
}

/// Plain obstacles at random.
pub(crate) fn cluttered(mut sketch: Sketch, density: Share, rng: &mut Rng) -> Sketch {
    for tile in &mut sketch.tiles {
        if rng.chance(density) {
            *tile = Tile::Obstacle;
        }
    }
    sketch
}

/// Obstacles at random, of which a random share are hazards.
pub(crate) fn scattered<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = cluttered(brief.filled(Tile::Empty), brief.density, rng);
    // Among more hazards than this, no route gets far on a large map.
    let most = if brief.columns > 2 * SMALL_SIDE { 50 } else { 90 };
    let hazardous = rng.percent_in(10..=most);
    for tile in &mut sketch.tiles {
        if *tile == Tile::Obstacle && rng.chance(hazardous) {
            *tile = rng.try_choose(P::GEOMETRY.hazards).unwrap_or(Tile::Obstacle);
        }
    }
    sketch
}

pub(crate) fn uniform<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = scattered::<P>(brief, rng);
    sketch.start = P::GEOMETRY.any_pose(&sketch, rng);
    sketch.goal = P::GEOMETRY.any_pose(&sketch, rng);
    sketch
}

pub(crate) fn far<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    with_far_goal::<P>(uniform::<P>(brief, rng), rng)
}

/// Moves the goal to where the longest of the best routes ends, and settles the sketch. On a large
/// map, a start that turns out to be shut in is moved too.
pub(crate) fn with_far_goal<P: Problem>(mut sketch: Sketch, rng: &mut Rng) -> Sketch {
    let side = sketch.rows.max(sketch.columns);
    let mut goal = sketch.goal;
    for spare_starts in (0..=(side / 8).min(4)).rev() {
        // The old goal must not leave a clearing behind.
        sketch.goal = sketch.start;
        sketch.settle();
        let found = first_arrivals::<P>(&sketch, Order::Queue).pop();
        goal = found.map_or(goal, |found| found.state);
        if spare_starts == 0 || found.is_some_and(|found| found.depth as usize >= side / 2) {
            break;
        }
        sketch.start = P::GEOMETRY.any_pose(&sketch, rng);
    }
    sketch.goal = goal;
    sketch.settle();
    sketch
}

pub(super) fn open<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    in_opposite_corners::<P>(scattered::<P>(brief, rng), rng)
}

pub(crate) fn in_opposite_corners<P: Problem>(mut sketch: Sketch, rng: &mut Rng) -> Sketch {
    sketch.start = P::GEOMETRY.pose(0, 0, rng);
    sketch.goal = P::GEOMETRY.pose(sketch.rows, sketch.columns, rng);
    sketch.settle();
    sketch
}

pub(super) fn sealed<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = open::<P>(brief, rng);
    if rng.one_in(2) {
        sketch.start = P::GEOMETRY.pose(brief.rows / 2, brief.columns / 2, rng);
    }
    sketch.paint(sketch.goal.surroundings(1), Tile::Obstacle);
    sketch
}

pub(super) fn maze<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let sketch = chambers(brief, P::GEOMETRY.gauge, brief.density, rng, |wall, _| wall);
    completed::<P>(sketch, rng)
}

pub(super) fn rooms<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let width = P::GEOMETRY.gauge + rng.within(1..=2 + brief.columns / 16);
    rooms_of::<P>(width, Share::percent(70), brief, rng)
}

/// Rooms of this width, with doors one cell wide in all but the share `standing` of spare walls.
pub(crate) fn rooms_of<P: Problem>(
    width: usize,
    standing: Share,
    brief: &Brief,
    rng: &mut Rng,
) -> Sketch {
    let sketch = chambers(brief, width, standing, rng, |wall, rng| {
        let door = rng.try_choose(&wall.cells().collect::<Vec<_>>());
        door.map_or(Area::new(0..0, 0..0), |Cell { row, column }| {
            Area::new(row..row + 1, column..column + 1)
        })
    });
    completed::<P>(cluttered(sketch, brief.density, rng), rng)
}

/// Square chambers of side `width`, joined into a tree by a random depth-first walk. Of the other
/// walls, the share `standing` stays. `opening` gives the part of a wall to take out.
fn chambers(
    brief: &Brief,
    width: usize,
    standing: Share,
    rng: &mut Rng,
    opening: impl Fn(Area, &mut Rng) -> Area,
) -> Sketch {
    let pitch = width + 1;
    let mut sketch = brief.filled(Tile::Obstacle);
    let mut unvisited =
        Sketch::filled(brief.rows.div_ceil(pitch), brief.columns.div_ceil(pitch), Tile::Obstacle);
    let span = |index: usize, side: usize| index * pitch..(index * pitch + width).min(side);
    let between = |one: usize, two: usize, side| {
        let after = one.max(two) * pitch;
        if one == two { span(one, side) } else { after - 1..after }
    };
    let wall = |one: Cell, two: Cell| {
        Area::new(
            between(one.row, two.row, brief.rows),
            between(one.column, two.column, brief.columns),
        )
    };
    let mut path = vec![Cell::new(0, 0)];
    while let Some(&here) = path.last() {
        unvisited[here] = Tile::Empty;
        sketch.paint(wall(here, here), Tile::Empty);
        let mut onward = Direction::ALL.map(|way| here.step(way));
        rng.shuffle(&mut onward);
        match onward.into_iter().find(|&next| unvisited.tile(next) == Some(Tile::Obstacle)) {
            Some(next) => {
                sketch.paint(opening(wall(here, next), rng), Tile::Empty);
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
    for here in unvisited.cells() {
        for next in [here.step(Direction::Right), here.step(Direction::Down)] {
            if unvisited.contains(next) && !rng.chance(standing) {
                sketch.paint(opening(wall(here, next), rng), Tile::Empty);
            }
        }
    }
    sketch
}

pub(super) fn snake<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let mut sketch = brief.filled(Tile::Empty);
    let length = brief.columns - P::GEOMETRY.gauge;
    for (index, row) in (1..brief.rows).step_by(2).enumerate() {
        let first = index % 2 * P::GEOMETRY.gauge;
        sketch.paint(Area::new(row..row + 1, first..first + length), Tile::Obstacle);
    }
    completed::<P>(sketch, rng)
}

/// A ring round a solid middle, cut once beside the start. Notches in the middle give the piece
/// room that it does not need, and the corners the room that it does.
pub(super) fn borders<P: Problem>(brief: &Brief, rng: &mut Rng) -> Sketch {
    let (rows, columns, gauge) = (brief.rows, brief.columns, P::GEOMETRY.gauge);
    let mut sketch = Sketch::filled(rows, columns, Tile::Empty);
    let lane = rng.within(1..=gauge);
    let inner = |side: usize, margin| margin..side.saturating_sub(margin);
    for cell in Area::new(inner(rows, lane), inner(columns, lane)).cells() {
        let is_rim = !inner(rows, lane + 1).contains(&cell.row)
            || !inner(columns, lane + 1).contains(&cell.column);
        let is_corner = !inner(rows, gauge).contains(&cell.row)
            && !inner(columns, gauge).contains(&cell.column);
        if !is_corner
            && (!is_rim || rng.chance(brief.density) || cell.row == gauge || rng.one_in(2))
        {
            sketch[cell] = Tile::Obstacle;
        }
    }
    sketch.paint(Area::new(gauge..gauge + 1, 0..lane + 1), Tile::Obstacle);
    completed::<P>(sketch, rng)
}

/// Gives a layout of plain obstacles its start at the top left, its farthest goal and its hazards.
fn completed<P: Problem>(mut sketch: Sketch, rng: &mut Rng) -> Sketch {
    sketch.start = Pose::new(0, 0, P::GEOMETRY.reaches[0]);
    sketch.goal = P::GEOMETRY.any_pose(&sketch, rng);
    let mut sketch = with_far_goal::<P>(sketch, rng);
    P::add_hazards(&mut sketch, rng.percent_in(40..=100), rng);
    sketch
}
