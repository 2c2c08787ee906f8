//! The families of `log` maps.

use super::clauses;
use super::piece::{HORIZONTAL, VERTICAL};
use super::problem::Log;
use crate::maps::common_families::CommonFamilies;
use crate::maps::explore::{Visit, VisitOrder};
use crate::maps::family::{HasFamilies, MapFamily, Method};
use crate::maps::grid::{Area, Grid, Pose};
use crate::maps::layouts;
use crate::maps::params::MapParams;
use crate::maps::problem::Problem;
use crate::maps::routes::first_arrivals;
use crate::rng::{Probability, Rng};
use crate::scene::Tile;

impl HasFamilies for Log {
    const FAMILIES: &'static [MapFamily] = FAMILIES;
}

const FAMILIES: &[MapFamily] = &[
    CommonFamilies::<Log>::UNIFORM,
    CommonFamilies::<Log>::FAR,
    CommonFamilies::<Log>::OPEN,
    CommonFamilies::<Log>::SEALED,
    CommonFamilies::<Log>::MAZE,
    CommonFamilies::<Log>::SNAKE,
    CommonFamilies::<Log>::ROOMS,
    CommonFamilies::<Log>::BORDERS,
    CommonFamilies::<Log>::WINDING,
    MapFamily::new("turning", "many turns for the size, found by a short search", Method::Pausing),
    MapFamily::constructed("smallest", "`uniform` at the smallest size", layouts::uniform::<Log>)
        .densities(0..=25)
        .sides(4..=4),
    CommonFamilies::<Log>::LARGEST,
    MapFamily::constructed(
        "lattice",
        "a snake along the rows, then one along the columns across it",
        lattice,
    )
    .sides(9..=50),
    MapFamily::constructed("zigzag", "a maze of 3×3 rooms, with a turn at every bend", zigzag),
    MapFamily::constructed(
        "rivals",
        "a route with more turns but no more shifts competes with the best",
        rivals,
    )
    .densities(8..=20)
    .sides(7..=50),
    MapFamily::directed(
        "shift",
        "one cell in or beside the way of a shift decides",
        clauses::shifts,
    ),
    MapFamily::directed(
        "turn",
        "one cell in or beside the square of a turn decides",
        clauses::turns,
    ),
    MapFamily::directed("edge", "a move at an edge or in a corner decides", clauses::edges),
    MapFamily::directed(
        "ends",
        "the first move, the last, or one over a B or an E decides",
        clauses::ends,
    ),
    MapFamily::directed(
        "placement",
        "the ends lie in corners, at edges and in line",
        clauses::placements,
    ),
    MapFamily::directed("touch", "the log touches the goal", clauses::contacts),
];

/// A flat log cannot enter a corridor along a column, so the two snakes cross without a short cut,
/// and the route passes over their crossings twice. They meet in the top left corner.
fn lattice(params: &MapParams, _: &mut Rng) -> Grid {
    let side = params.rows;
    let mut grid = Grid::filled(side, side, Tile::Obstacle);
    let mut clear_both_ways = |area: Area| {
        grid.paint(Area::new(area.columns.clone(), area.rows.clone()), Tile::Empty);
        grid.paint(area, Tile::Empty);
    };
    clear_both_ways(Area::new(0..4, 0..3));
    // Three cells at each edge are for changing lanes, and a fourth keeps the snakes apart.
    let lanes = (side - 7) / 2;
    let far_end = |lane: usize| if lane.is_multiple_of(2) { side - 2 } else { 1 };
    let line = |lane: usize| 4 + 2 * lane;
    for lane in 0..lanes {
        clear_both_ways(Area::new(line(lane)..line(lane) + 1, 0..side));
        if lane + 1 < lanes {
            clear_both_ways(
                Pose::new(line(lane) + 1, far_end(lane), HORIZONTAL).area_with_margin(0),
            );
        }
    }
    grid.start = Pose::new(line(lanes - 1), far_end(lanes - 1), HORIZONTAL);
    grid.goal = Pose::new(far_end(lanes - 1), line(lanes - 1), VERTICAL);
    grid
}

fn zigzag(params: &MapParams, rng: &mut Rng) -> Grid {
    layouts::rooms_of::<Log>(Log::GEOMETRY.corridor_width, Probability::percent(100), params, rng)
}

/// Draws many maps and keeps the one on which a search that favours turns is most wrong, since few
/// small maps mislead it, and an error of two moves can come from move order alone.
fn rivals(params: &MapParams, rng: &mut Rng) -> Grid {
    let cells = (params.rows * params.columns).max(64) as u64;
    let mut draw = || with_worst_goal(layouts::uniform::<Log>(params, rng));
    let first = draw();
    let others = (0..32 * params.effort.max(64) / cells).map(|_| draw());
    others.fold(first, |best, other| if other.error > best.error { other } else { best }).grid
}

/// A map, and by how many moves a search that favours turns overestimates its answer.
struct MapWithError {
    grid: Grid,
    error: u32,
}

fn with_worst_goal(mut grid: Grid) -> MapWithError {
    grid.make_room_for_ends();
    let slot = |pose: Pose| 2 * grid.offset(pose.centre) + usize::from(pose.radius == HORIZONTAL);
    let mut fewest_moves = vec![0; 2 * grid.tiles.len()];
    for Visit { state, depth } in first_arrivals::<Log>(&grid, VisitOrder::Queue) {
        fewest_moves[slot(state)] = depth;
    }
    let error = |visit: &Visit<Pose>| visit.depth - fewest_moves[slot(visit.state)];
    let visits = first_arrivals::<Log>(&grid, VisitOrder::PausesFirst).into_iter();
    let worst = visits.max_by_key(error);
    let error = worst.as_ref().map_or(0, error);
    grid.goal = worst.map_or(grid.goal, |visit| visit.state);
    MapWithError { grid, error }
}
