//! The size and density of a map to generate.

use std::ops::RangeInclusive;

use super::grid::Grid;
use super::problem::Problem;
use crate::inputs::RequestError;
use crate::rng::{Probability, Rng};
use crate::scene::Tile;

/// Most mistakes show on a map of this side, and such a map is read at a glance.
pub(crate) const SMALL_SIDE: usize = 8;

/// The settings for one map.
#[derive(Clone, Copy)]
pub(crate) struct MapParams {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) density: Probability,
    /// The maps that a climb may try.
    pub(crate) effort: u64,
}

impl MapParams {
    /// A grid of its size with one tile everywhere.
    pub(crate) fn filled(&self, tile: Tile) -> Grid {
        Grid::filled(self.rows, self.columns, tile)
    }

    /// The same with fewer rows at times, if the problem's maps need not be square.
    pub(crate) fn with_random_rows<P: Problem>(mut self, rng: &mut Rng) -> Self {
        if !P::GEOMETRY.is_square {
            self.rows = rng.within(P::GEOMETRY.smallest()..=self.rows);
        }
        self
    }
}

/// Checks a side that a user asked `owner` for.
pub(crate) fn checked_side(
    size: u64,
    sides: &RangeInclusive<usize>,
    owner: &str,
) -> Result<usize, RequestError> {
    let side = usize::try_from(size).ok().filter(|side| sides.contains(side));
    side.ok_or_else(|| {
        let allowed = match (sides.start(), sides.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("from {least} to {most}"),
        };
        RequestError(format!("the size for {owner} must be {allowed}, but is {size}"))
    })
}
