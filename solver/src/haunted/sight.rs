//! What the ghosts see, for 64 cells and all four phases at a time.
//!
//! Here the lanes of a vector are the phases. A ghost that faces right in one phase faces down in
//! the next, so rotating the lanes turns every ghost.

use super::map::Map;
use super::tile::PHASES;
use super::tile_bits::{TileBits, mask_of};
use crate::bfs::{Block, LANES, Plane, Vector};
use crate::grid::Cell;

/// The cells that the ghosts of a map see, at every time.
#[derive(Clone, Debug)]
pub struct Sight {
    rows: usize,
    columns: usize,
    seen: Box<[Plane; PHASES]>,
}

impl Sight {
    /// Traces every line of sight, in time linear in the map.
    pub fn of(map: &Map) -> Self {
        let mut seen = Box::new([Plane::EMPTY; PHASES]);
        mark_unseen::<Block>(map.tile_bits(), &mut seen);
        for plane in &mut *seen {
            for (block, row) in plane.blocks_mut()[1..].iter_mut().zip(map.tile_bits().rows()) {
                block.iter_mut().zip(row).for_each(|(word, segment)| *word ^= segment.empty);
            }
        }
        Self { rows: map.rows(), columns: map.columns(), seen }
    }

    /// Whether the cell is empty and a ghost sees it at `time`.
    #[inline]
    pub fn is_seen(&self, cell: Cell, time: usize) -> bool {
        let is_on_map = cell.row < self.rows && cell.column < self.columns;
        is_on_map && self.seen[time % PHASES].contains_any(mask_of(cell))
    }
}

/// Sets each phase's plane to the empty cells that no ghost sees then, and clears the block after
/// the last row.
#[inline(always)]
pub(super) fn mark_unseen<V: Vector>(tile_bits: &TileBits, planes: &mut [Plane; PHASES]) {
    trace_right_and_down::<V>(tile_bits, planes);
    trace_left_and_up::<V>(tile_bits, planes);
}

/// Sets each plane to the empty cells that no ghost sees by looking right or down.
#[inline(always)]
fn trace_right_and_down<V: Vector>(tile_bits: &TileBits, planes: &mut [Plane; PHASES]) {
    let none = V::splat(0);
    let mut downwards = [none; LANES];
    for (row, segments) in tile_bits.rows().enumerate() {
        clear_block(planes, row + 1);
        let mut carry = none;
        for (lane, (segment, from_above)) in segments.iter().zip(&mut downwards).enumerate() {
            let (empty, ghosts) = (V::splat(segment.empty), V::load(&segment.facing_right));
            let from_left = run_up(ghosts.shift_up::<1>().or(carry), empty);
            carry = from_left.or(ghosts).shift_down::<63>();
            let seen = from_above.and(empty);
            *from_above = seen.or(ghosts.rotate_up());
            let unseen = empty.xor(seen.or(from_left)).to_block();
            for (plane, bits) in planes.iter_mut().zip(unseen) {
                *plane.word_mut((row + 1) * LANES + lane) = bits;
            }
        }
    }
    clear_block(planes, tile_bits.rows().len() + 1);
}

/// Removes from each plane the cells that a ghost sees by looking left or up.
#[inline(always)]
fn trace_left_and_up<V: Vector>(tile_bits: &TileBits, planes: &mut [Plane; PHASES]) {
    let none = V::splat(0);
    let mut upwards = [none; LANES];
    for (row, segments) in tile_bits.rows().enumerate().rev() {
        let mut carry = none;
        for (lane, (segment, from_below)) in segments.iter().zip(&mut upwards).enumerate().rev() {
            let (empty, ghosts) = (V::splat(segment.empty), V::load(&segment.facing_right));
            let facing_left = ghosts.straddle(ghosts);
            let mut from_right = facing_left.or(carry.and(empty));
            // On arrays the doubling costs more than a branch that skips it.
            if V::IS_NATIVE
                || from_right.to_block().into_iter().fold(0, |any, bits| any | bits) != 0
            {
                from_right = run_down(from_right, segment.empty);
            }
            carry = from_right.shift_up::<63>();
            let seen = from_below.and(empty);
            *from_below = seen.or(ghosts.rotate_down());
            for (plane, bits) in planes.iter_mut().zip(seen.or(from_right).to_block()) {
                *plane.word_mut((row + 1) * LANES + lane) &= !bits;
            }
        }
    }
}

#[inline(always)]
fn clear_block(planes: &mut [Plane; PHASES], index: usize) {
    for plane in planes {
        plane.blocks_mut()[index] = [0; LANES];
    }
}

/// The runs of `empty` bits whose lowest bit is in `starts`. Adding that bit carries through the
/// whole run and clears it.
#[inline(always)]
fn run_up<V: Vector>(starts: V, empty: V) -> V {
    starts.and(empty).wrapping_add(empty).xor(empty).and(empty)
}

/// `sources`, and the runs of `empty` bits just below them. No carry runs that way, so the reach
/// doubles six times instead.
#[inline(always)]
fn run_down<V: Vector>(mut sources: V, mut empty: u64) -> V {
    #[inline(always)]
    fn double<V: Vector, const REACH: i32>(sources: &mut V, empty: &mut u64) {
        *sources = sources.or(sources.shift_down::<REACH>().and(V::splat(*empty)));
        *empty &= *empty >> REACH;
    }
    double::<V, 1>(&mut sources, &mut empty);
    double::<V, 2>(&mut sources, &mut empty);
    double::<V, 4>(&mut sources, &mut empty);
    double::<V, 8>(&mut sources, &mut empty);
    double::<V, 16>(&mut sources, &mut empty);
    double::<V, 32>(&mut sources, &mut empty);
    sources
}
