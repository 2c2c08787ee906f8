//! The simpler maps that a shrinker tries. They need not be valid, nor even have a legal size.

use std::iter::successors;
use std::ops::Range;

use countercase_solver::Direction;

use crate::maps::geometry::Geometry;
use crate::maps::grid::{Area, Grid};
use crate::maps::problem::RouteStep;
use crate::rng::Rng;
use crate::scene::Tile;

/// The most bands of one width that are tried, when there are many or they can be paired at will.
const MAX_BANDS: usize = 64;

/// `length`, then half of it, and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    successors(Some(length), |&length| (length > 1).then(|| length.div_ceil(2)))
        .filter(|&length| length > 0)
}

/// The map with its ends moved to steps `first` and `last` of the route. Ghosts are turned to where
/// they faced at step `first`.
fn with_subroute(grid: &Grid, route: &[RouteStep], first: usize, last: usize) -> Grid {
    let mut part = Grid { start: route[first].pose, goal: route[last].pose, ..grid.clone() };
    part.advance(first);
    part
}

fn cropped(grid: &Grid, area: &Area) -> Grid {
    let lines =
        |range: &Range<usize>, side: usize| Vec::from_iter(range.start..range.end.min(side));
    grid.select_lines(&lines(&area.rows, grid.rows), &lines(&area.columns, grid.columns))
}

/// The map cropped to the route or to a part of it, smallest first, since one success saves many
/// cuts.
pub(super) fn route_crops<'a>(
    grid: &'a Grid,
    route: &'a [RouteStep],
) -> impl Iterator<Item = Grid> + 'a {
    let moves = route.len() - 1;
    let mut lengths: Vec<_> = halvings(moves).filter(|&length| length >= 3.min(moves)).collect();
    lengths.reverse();
    let subroutes = lengths.into_iter().flat_map(move |length| {
        let spare = moves - length;
        [spare, 0, spare / 2].map(|first| first..first + length)
    });
    subroutes.filter_map(move |Range { start, end }| {
        let area = route[start..=end]
            .iter()
            .map(|step| step.pose.area_with_margin(1))
            .reduce(Area::hull)?;
        Some(cropped(&with_subroute(grid, route, start, end), &area))
    })
}

fn without(grid: &Grid, band: &Area) -> Grid {
    let others =
        |gone: &Range<usize>, side| Vec::from_iter((0..side).filter(|line| !gone.contains(line)));
    grid.select_lines(&others(&band.rows, grid.rows), &others(&band.columns, grid.columns))
}

/// The bands of this width whose removal leaves a map of a legal size.
fn bands_of_width(grid: &Grid, geometry: &Geometry, width: usize) -> Vec<Area> {
    let along = |side: usize| -> Vec<Range<usize>> {
        if side < geometry.smallest() + width {
            return Vec::new();
        }
        let firsts = (0..side - width).step_by(width.div_ceil(2)).chain([side - width]);
        firsts.map(|first| first..first + width).collect()
    };
    let (rows, columns) = (along(grid.rows), along(grid.columns));
    if geometry.is_square {
        let paired = |rows: Range<usize>| {
            columns.iter().map(move |columns| Area::new(rows.clone(), columns.clone()))
        };
        rows.into_iter().flat_map(paired).collect()
    } else {
        let rows = rows.into_iter().map(|rows| Area::new(rows, 0..0));
        rows.chain(columns.into_iter().map(|columns| Area::new(0..0, columns))).collect()
    }
}

/// The map without a band of rows or of columns, or one of each if it must stay square; the widest
/// first.
pub(super) fn bands<'a>(
    grid: &'a Grid,
    geometry: &Geometry,
    rng: &mut Rng,
) -> impl Iterator<Item = Grid> + use<'a> {
    let longest = grid.rows.max(grid.columns);
    let mut all = Vec::new();
    // Powers of two keep the time at which the walker passes a ghost, which repeats after four.
    for width in halvings(1 << (longest / 2).ilog2()) {
        let mut bands = bands_of_width(grid, geometry, width);
        rng.shuffle(&mut bands);
        // An outer band is the likeliest not to matter.
        let is_inner = |band: &Range<usize>, side| band.start > 0 && band.end < side;
        bands.sort_by_key(|band| {
            is_inner(&band.rows, grid.rows) || is_inner(&band.columns, grid.columns)
        });
        all.extend(bands.into_iter().take((MAX_BANDS / width).max(12)));
    }
    all.into_iter().map(|band| without(grid, &band))
}

/// The map without a random row, column or both, and perhaps with its ghosts turned.
pub(super) fn random_cut(grid: &Grid, geometry: &Geometry, rng: &mut Rng) -> Grid {
    let mut line = |side: usize| {
        let first = rng.below(side);
        first..first + 1
    };
    let mut band = Area::new(line(grid.rows), line(grid.columns));
    if !geometry.is_square {
        let keeps_rows =
            grid.rows == geometry.smallest() || grid.columns > geometry.smallest() && rng.one_in(2);
        if keeps_rows {
            band.rows = 0..0;
        } else {
            band.columns = 0..0;
        }
    }
    let mut cut = without(grid, &band);
    if rng.one_in(3) {
        cut.advance(rng.within(1..=3));
    }
    cut
}

/// The map with an end moved along the route, or by one cell.
pub(super) fn with_closer_ends<'a>(
    grid: &'a Grid,
    route: &'a [RouteStep],
) -> impl Iterator<Item = Grid> + 'a {
    let moves = route.len() - 1;
    let along_route = halvings(moves / 2).flat_map(move |skipped| {
        [with_subroute(grid, route, skipped, moves), with_subroute(grid, route, 0, moves - skipped)]
    });
    let by_one_cell = Direction::ALL.into_iter().flat_map(|direction| {
        let (mut early, mut late) = (grid.clone(), grid.clone());
        early.start.centre = grid.start.centre.step(direction);
        late.goal.centre = grid.goal.centre.step(direction);
        [early, late]
    });
    along_route.chain(by_one_cell)
}

/// Squares that tile the map, from one for the whole of it down to single cells.
pub(super) fn blocks(grid: &Grid) -> impl Iterator<Item = Area> + use<> {
    let (rows, columns) = (grid.rows, grid.columns);
    halvings(rows.max(columns)).flat_map(move |side| {
        let spans = move |length: usize| {
            (0..length).step_by(side).map(move |first| first..length.min(first + side))
        };
        spans(rows).flat_map(move |rows| {
            spans(columns).map(move |columns| Area::new(rows.clone(), columns))
        })
    })
}

/// For each block where that changes anything, the map with `simpler` for all that stands there.
pub(super) fn cleared<'a>(
    grid: &'a Grid,
    blocks: &'a [Area],
    simpler: Tile,
) -> impl Iterator<Item = Grid> + 'a {
    blocks.iter().filter_map(move |block| {
        let mut changing = block
            .clone()
            .cells()
            .filter(|&cell| ![Tile::Empty, simpler].contains(&grid[cell]))
            .peekable();
        changing.peek()?;
        let mut cleared = grid.clone();
        changing.for_each(|cell| cleared[cell] = simpler);
        Some(cleared)
    })
}
