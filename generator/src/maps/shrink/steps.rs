//! The simpler maps that a shrinker tries. They need not be valid, nor even have a legal size.

use std::iter::successors;
use std::ops::Range;

use countercase_solver::Direction;

use crate::maps::geometry::Geometry;
use crate::maps::problem::Stage;
use crate::maps::sketch::{Area, Sketch};
use crate::rng::Rng;
use crate::scene::Tile;

/// The most bands of one width that are tried, when there are many or they can be paired at will.
const MOST_BANDS: usize = 64;

/// `length`, then half of it, and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    successors(Some(length), |&length| (length > 1).then(|| length.div_ceil(2)))
        .filter(|&length| length > 0)
}

/// The map with a stretch of its route as the whole task. Ghosts face as they did at its start.
fn stretch(sketch: &Sketch, route: &[Stage], first: usize, last: usize) -> Sketch {
    let mut part = Sketch { start: route[first].pose, goal: route[last].pose, ..sketch.clone() };
    part.advance(first);
    part
}

fn cropped(sketch: &Sketch, area: &Area) -> Sketch {
    let lines =
        |range: &Range<usize>, side: usize| Vec::from_iter(range.start..range.end.min(side));
    sketch.keeping(&lines(&area.rows, sketch.rows), &lines(&area.columns, sketch.columns))
}

/// The surroundings of the route and of stretches of it, the smallest first: one success there
/// saves many cuts.
pub(super) fn windows<'a>(
    sketch: &'a Sketch,
    route: &'a [Stage],
) -> impl Iterator<Item = Sketch> + 'a {
    let moves = route.len() - 1;
    let mut lengths: Vec<_> = halvings(moves).filter(|&length| length >= 3.min(moves)).collect();
    lengths.reverse();
    let stretches = lengths.into_iter().flat_map(move |length| {
        let spare = moves - length;
        [spare, 0, spare / 2].map(|first| first..first + length)
    });
    stretches.filter_map(move |Range { start, end }| {
        let area =
            route[start..=end].iter().map(|stage| stage.pose.surroundings(1)).reduce(Area::hull)?;
        Some(cropped(&stretch(sketch, route, start, end), &area))
    })
}

fn without(sketch: &Sketch, band: &Area) -> Sketch {
    let others =
        |gone: &Range<usize>, side| Vec::from_iter((0..side).filter(|line| !gone.contains(line)));
    sketch.keeping(&others(&band.rows, sketch.rows), &others(&band.columns, sketch.columns))
}

/// The bands of this width whose removal leaves a map of a legal size.
fn bands_of_width(sketch: &Sketch, geometry: &Geometry, width: usize) -> Vec<Area> {
    let along = |side: usize| -> Vec<Range<usize>> {
        if side < geometry.smallest() + width {
            return Vec::new();
        }
        let firsts = (0..side - width).step_by(width.div_ceil(2)).chain([side - width]);
        firsts.map(|first| first..first + width).collect()
    };
    let (rows, columns) = (along(sketch.rows), along(sketch.columns));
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
    sketch: &'a Sketch,
    geometry: &Geometry,
    rng: &mut Rng,
) -> impl Iterator<Item = Sketch> + use<'a> {
    let longest = sketch.rows.max(sketch.columns);
    let mut all = Vec::new();
    // Powers of two keep the time at which the walker passes a ghost, which repeats after four.
    for width in halvings(1 << (longest / 2).ilog2()) {
        let mut bands = bands_of_width(sketch, geometry, width);
        rng.shuffle(&mut bands);
        // An outer band is the likeliest not to matter.
        let is_inner = |band: &Range<usize>, side| band.start > 0 && band.end < side;
        bands.sort_by_key(|band| {
            is_inner(&band.rows, sketch.rows) || is_inner(&band.columns, sketch.columns)
        });
        all.extend(bands.into_iter().take((MOST_BANDS / width).max(12)));
    }
    all.into_iter().map(|band| without(sketch, &band))
}

/// The map without a random row, column or both, and perhaps with its ghosts turned.
pub(super) fn any_cut(sketch: &Sketch, geometry: &Geometry, rng: &mut Rng) -> Sketch {
    let mut line = |side: usize| {
        let first = rng.below(side);
        first..first + 1
    };
    let mut band = Area::new(line(sketch.rows), line(sketch.columns));
    if !geometry.is_square {
        let keeps_rows = sketch.rows == geometry.smallest()
            || sketch.columns > geometry.smallest() && rng.one_in(2);
        if keeps_rows {
            band.rows = 0..0;
        } else {
            band.columns = 0..0;
        }
    }
    let mut cut = without(sketch, &band);
    if rng.one_in(3) {
        cut.advance(rng.within(1..=3));
    }
    cut
}

/// The map with an end moved along the route, or by one cell.
pub(super) fn closer_ends<'a>(
    sketch: &'a Sketch,
    route: &'a [Stage],
) -> impl Iterator<Item = Sketch> + 'a {
    let moves = route.len() - 1;
    let along_route = halvings(moves / 2).flat_map(move |skipped| {
        [stretch(sketch, route, skipped, moves), stretch(sketch, route, 0, moves - skipped)]
    });
    let by_one_cell = Direction::ALL.into_iter().flat_map(|way| {
        let (mut early, mut late) = (sketch.clone(), sketch.clone());
        early.start.centre = sketch.start.centre.step(way);
        late.goal.centre = sketch.goal.centre.step(way);
        [early, late]
    });
    along_route.chain(by_one_cell)
}

/// Squares that tile the map, from one for the whole of it down to single cells.
pub(super) fn blocks(sketch: &Sketch) -> impl Iterator<Item = Area> + use<> {
    let (rows, columns) = (sketch.rows, sketch.columns);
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
    sketch: &'a Sketch,
    blocks: &'a [Area],
    simpler: Tile,
) -> impl Iterator<Item = Sketch> + 'a {
    blocks.iter().filter_map(move |block| {
        let mut changing = block
            .clone()
            .cells()
            .filter(|&cell| ![Tile::Empty, simpler].contains(&sketch[cell]))
            .peekable();
        changing.peek()?;
        let mut cleared = sketch.clone();
        changing.for_each(|cell| cleared[cell] = simpler);
        Some(cleared)
    })
}
