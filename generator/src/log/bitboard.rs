//! A map as a bitboard, read through 5×5 masks so that any variant of a rule is one mask.

use std::ops::{BitAnd, BitOr, Sub};

use countercase_solver::log::{Move, Orientation, Position, SIZES};
use countercase_solver::{Cell, Direction};

use crate::maps::grid::{Grid, Pose};
use crate::scene::Tile;

/// The padding on every side of the map. A flawed log gets at most one cell out, tries a move one
/// cell further, and reads the 5×5 cells around that.
pub(super) const MARGIN: usize = 4;

const PADDED_SIDE: usize = *SIZES.end() + 2 * MARGIN;

/// Some of the 5×5 cells around a centre, a bit for each in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LocalMask(u32);

impl LocalMask {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self((1 << 25) - 1);
    pub(super) const CENTRE: Self = Self(1 << 12);
    pub(super) const SQUARE: Self = Self(0b01110_01110_01110 << 5);
    pub(super) const CORNERS: Self = Self(0b01010_00000_01010 << 5);

    /// The cells of a log.
    pub(super) fn log(orientation: Orientation) -> Self {
        match orientation {
            Orientation::Horizontal => Self(0b01110 << 10),
            Orientation::Vertical => Self(0b00100_00100_00100 << 5),
        }
    }

    /// The cells that a move needs, around the place where it ends.
    pub(super) fn needed(action: Move, target: Position) -> Self {
        match action {
            Move::Shift(_) => Self::log(target.orientation),
            Move::Turn => Self::SQUARE,
        }
    }

    /// The cells one step away. None may leave the 5×5 square.
    pub(super) fn shifted(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Right => self.0 << 1,
            Direction::Down => self.0 << 5,
            Direction::Left => self.0 >> 1,
            Direction::Up => self.0 >> 5,
        })
    }

    /// These cells and all eight around each. None may leave the 5×5 square.
    pub(super) fn grown(self) -> Self {
        let wide = self | self.shifted(Direction::Left) | self.shifted(Direction::Right);
        wide | wide.shifted(Direction::Up) | wide.shifted(Direction::Down)
    }

    pub(super) fn intersects(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub(super) fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// For each of these cells that is in `group`, how many cells of the group come before it.
    pub(super) fn ranks_in(self, group: Self) -> impl Iterator<Item = usize> {
        let mut rest = self.0 & group.0;
        std::iter::from_fn(move || {
            let lowest = rest & rest.wrapping_neg();
            rest ^= lowest;
            (lowest != 0).then(|| (group.0 & (lowest - 1)).count_ones() as usize)
        })
    }
}

impl BitOr for LocalMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for LocalMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for LocalMask {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Some cells of the map and its margin.
#[derive(Clone)]
pub(super) struct Bitboard([u64; PADDED_SIDE]);

impl Bitboard {
    /// The given cells of the map.
    pub(super) fn of(cells: impl Iterator<Item = Cell>) -> Self {
        let mut layer = Self([0; PADDED_SIDE]);
        cells.for_each(|cell| layer.add(cell));
        layer
    }

    pub(super) fn trees(grid: &Grid) -> Self {
        let mut layer = Self([0; PADDED_SIDE]);
        for (bits, row) in layer.0[MARGIN..].iter_mut().zip(grid.tiles.chunks(grid.columns)) {
            let trees = row.iter().rev().map(|&tile| u64::from(tile != Tile::Empty));
            *bits = trees.fold(0, |bits, tree| bits << 1 | tree) << MARGIN;
        }
        layer
    }

    /// The margin of a map of this side.
    pub(super) fn outside(side: usize) -> Self {
        let mut rows = [u64::MAX; PADDED_SIDE];
        rows[MARGIN..MARGIN + side].fill(!(((1 << side) - 1) << MARGIN));
        Self(rows)
    }

    pub(super) fn add(&mut self, cell: Cell) {
        let Cell { row, column } = padded(cell);
        self.0[row] |= 1 << column;
    }

    pub(super) fn add_piece(&mut self, pose: Pose) {
        pose.cells().for_each(|cell| self.add(cell));
    }

    #[inline]
    pub(super) fn around(&self, centre: Cell) -> LocalMask {
        let Cell { row, column } = padded(centre);
        let rows = self.0[row - 2..row + 3].iter().rev();
        LocalMask(rows.fold(0, |patch, bits| patch << 5 | (bits >> (column - 2)) as u32 & 0b11111))
    }
}

/// The cell counted from the corner of the margin. Cells above or left of the map have wrapped.
#[inline]
pub(super) fn padded(cell: Cell) -> Cell {
    Cell::new(cell.row.wrapping_add(MARGIN), cell.column.wrapping_add(MARGIN))
}
