//! Convex polygons with integer corners.
//!
//! Steps in different directions, sorted by angle and then walked once more backwards, close a
//! convex polygon. Any of its corners make another, which need not be symmetric.

use std::collections::HashSet;

use super::pattern::ValueShape;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::spec::geometry::{AXES, Point, shortest_steps};

/// The corners, anticlockwise; `None` if that many were not found within the `ranges` of x and y.
pub(super) fn convex_polygon(
    count: usize,
    ranges: [Interval; 2],
    shape: ValueShape,
    rng: &mut Rng,
) -> Option<Vec<Point>> {
    if count < 3 {
        return None;
    }
    let room = Point { x: ranges[0].width() - 1, y: ranges[1].width() - 1 };
    let is_small = matches!(shape, ValueShape::Narrow | ValueShape::Modest | ValueShape::Lowest);
    let fills_room =
        matches!(shape, ValueShape::Highest | ValueShape::Extremes | ValueShape::Overflow);
    let fewest = count.div_ceil(2);
    let wanted = if fills_room { fewest } else { fewest + rng.below(count) };
    let drawn_from = if is_small {
        let reach = (4 * wanted * (wanted.isqrt() + 1)) as Int;
        Point { x: room.x.min(reach), y: room.y.min(reach) }
    } else {
        room
    };
    let fits = |steps: &Vec<Point>| span(steps).x <= room.x && span(steps).y <= room.y;
    let mut steps = (random_steps(wanted, drawn_from, rng).filter(fits))
        .or_else(|| Some(shortest_steps().take(wanted).collect()).filter(fits))
        .or_else(|| Some(shortest_steps().take(fewest).collect()).filter(fits))?;
    if fills_room {
        // The first two steps run along the axes.
        let spare = room - span(&steps);
        steps[0].x += spare.x;
        steps[1].y += spare.y;
    }
    let mut corners = walk(steps);
    let mut kept: Vec<_> = (0..corners.len()).map(|index| index < count).collect();
    rng.shuffle(&mut kept);
    let mut kept = kept.into_iter();
    corners.retain(|_| kept.next() == Some(true));
    corners.rotate_left(rng.below(count));
    let mut shift = |range: Interval, coordinate: fn(&Point) -> Int| {
        let own = Interval::around(corners.iter().map(coordinate))?;
        let shifts = Interval::new(range.low - own.low, range.high - own.high);
        Some(match shape {
            ValueShape::Lowest => shifts.low,
            _ if is_small => shifts.clamp(-own.low.midpoint(own.high)),
            _ => rng.int_in(shifts),
        })
    };
    let shift = Point { x: shift(ranges[0], |it| it.x)?, y: shift(ranges[1], |it| it.y)? };
    Some(corners.into_iter().map(|corner| corner + shift).collect())
}

/// The width and the height of the polygon that `steps` make.
fn span(steps: &[Point]) -> Point {
    let lengths = steps.iter().map(|step| Point { x: step.x.abs(), y: step.y });
    lengths.fold(Point::default(), |sum, length| sum + length)
}

/// `count` upward steps in different directions, which together span about `room`.
fn random_steps(count: usize, room: Point, rng: &mut Rng) -> Option<Vec<Point>> {
    let [across, up] = [room.x, room.y].map(|room| (room * 3 / 2 / count as Int).max(1));
    let mut steps = AXES
        .map(|axis| Point {
            x: axis.x * rng.log_uniform(Interval::new(1, across)),
            y: axis.y * rng.log_uniform(Interval::new(1, up)),
        })
        .to_vec();
    let mut directions = HashSet::from(AXES);
    for _ in 0..4 * count {
        let step = Point {
            x: rng.int_in(Interval::new(-across, across)),
            y: rng.int_in(Interval::new(1, up)),
        };
        if steps.len() < count && directions.insert(step.direction()?) {
            steps.push(step);
        }
    }
    (steps.len() == count).then_some(steps)
}

fn walk(mut steps: Vec<Point>) -> Vec<Point> {
    steps.sort_unstable_by(|first, second| 0.cmp(&first.cross(*second)));
    let back = steps.iter().map(|&step| Point::default() - step);
    let corners = steps.iter().copied().chain(back).scan(Point::default(), |at, step| {
        *at = *at + step;
        Some(*at)
    });
    corners.collect()
}
