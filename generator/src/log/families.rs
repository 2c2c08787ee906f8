//! The families of `log` maps.

use super::clauses;
use super::piece::{FLAT, UPRIGHT};
use super::problem::Log;
use crate::maps::common_families::Shared;
use crate::maps::explore::{Order, Visit};
use crate::maps::family::{HasFamilies, Method, Shape};
use crate::maps::layouts;
use crate::maps::params::Brief;
use crate::maps::problem::Problem;
use crate::maps::routes::first_arrivals;
use crate::maps::sketch::{Area, Pose, Sketch};
use crate::rng::{Rng, Share};
use crate::scene::Tile;

impl HasFamilies for Log {
    const FAMILIES: &'static [Shape] = FAMILIES;
}

const FAMILIES: &[Shape] = &[
    Shared::<Log>::UNIFORM,
    Shared::<Log>::FAR,
    Shared::<Log>::OPEN,
    Shared::<Log>::SEALED,
    Shared::<Log>::MAZE,
    Shared::<Log>::SNAKE,
    Shared::<Log>::ROOMS,
    Shared::<Log>::BORDERS,
    Shared::<Log>::WINDING,
    Shape::new("turning", "many turns for the size, found by a short search", Method::Pausing),
    Shape::drawn("smallest", "`uniform` at the smallest size", layouts::uniform::<Log>)
        .densities(0..=25)
        .sides(4..=4),
    Shared::<Log>::LARGEST,
    Shape::drawn(
        "lattice",
        "a snake along the rows, then one along the columns across it",
        lattice,
    )
    .sides(9..=50),
    Shape::drawn("zigzag", "a maze of 3×3 rooms, with a turn at every bend", zigzag),
    Shape::drawn(
        "rivals",
        "a route with more turns but no more shifts competes with the best",
        rivals,
    )
    .densities(8..=20)
    .sides(7..=50),
    Shape::directed("shift", "one cell in or beside the way of a shift decides", clauses::shifts),
    Shape::directed("turn", "one cell in or beside the square of a turn decides", clauses::turns),
    Shape::directed("edge", "a move at an edge or in a corner decides", clauses::edges),
    Shape::directed(
        "ends",
        "the first move, the last, or one over a B or an E decides",
        clauses::ends,
    ),
    Shape::directed(
        "placement",
        "the ends lie in corners, at edges and in line",
        clauses::placements,
    ),
    Shape::directed("touch", "the log touches the goal", clauses::contacts),
];

/// A flat log cannot enter a corridor along a column, so the two snakes cross without a short cut,
/// and the route passes over their crossings twice. They meet in the top left corner.
fn lattice(brief: &Brief, _: &mut Rng) -> Sketch {
    let side = brief.rows;
    let mut sketch = Sketch::filled(side, side, Tile::Obstacle);
    let mut clear_both_ways = |area: Area| {
        sketch.paint(Area::new(area.columns.clone(), area.rows.clone()), Tile::Empty);
        sketch.paint(area, Tile::Empty);
    };
    clear_both_ways(Area::new(0..4, 0..3));
    // Three cells at each edge are for changing lanes, and a fourth keeps the snakes apart.
    let lanes = (side - 7) / 2;
    let far_end = |lane: usize| if lane.is_multiple_of(2) { side - 2 } else { 1 };
    let line = |lane: usize| 4 + 2 * lane;
    for lane in 0..lanes {
        clear_both_ways(Area::new(line(lane)..line(lane) + 1, 0..side));
        if lane + 1 < lanes {
            clear_both_ways(Pose::new(line(lane) + 1, far_end(lane), FLAT).surroundings(0));
        }
    }
    sketch.start = Pose::new(line(lanes - 1), far_end(lanes - 1), FLAT);
    sketch.goal = Pose::new(far_end(lanes - 1), line(lanes - 1), UPRIGHT);
    sketch
}

fn zigzag(brief: &Brief, rng: &mut Rng) -> Sketch {
    layouts::rooms_of::<Log>(Log::GEOMETRY.gauge, Share::percent(100), brief, rng)
}

/// Few small maps have a goal that suits, so many are drawn. An error of two moves may come of a
/// tie and so of the order of the moves, which is why the largest error is kept.
fn rivals(brief: &Brief, rng: &mut Rng) -> Sketch {
    let cells = (brief.rows * brief.columns).max(64) as u64;
    let mut draw = || with_misjudged_goal(layouts::uniform::<Log>(brief, rng));
    let first = draw();
    let others = (0..32 * brief.effort.max(64) / cells).map(|_| draw());
    others.fold(first, |best, other| if other.error > best.error { other } else { best }).sketch
}

/// A map, and the moves too many that a search which favours turns makes on it.
struct Misjudged {
    sketch: Sketch,
    error: u32,
}

fn with_misjudged_goal(mut sketch: Sketch) -> Misjudged {
    sketch.settle();
    let slot = |pose: Pose| 2 * sketch.offset(pose.centre) + usize::from(pose.reach == FLAT);
    let mut fewest_moves = vec![0; 2 * sketch.tiles.len()];
    for Visit { state, depth } in first_arrivals::<Log>(&sketch, Order::Queue) {
        fewest_moves[slot(state)] = depth;
    }
    let error = |visit: &Visit<Pose>| visit.depth - fewest_moves[slot(visit.state)];
    let visits = first_arrivals::<Log>(&sketch, Order::PausesFirst).into_iter();
    let worst = visits.max_by_key(error);
    let error = worst.as_ref().map_or(0, error);
    sketch.goal = worst.map_or(sketch.goal, |visit| visit.state);
    Misjudged { sketch, error }
}
