//! Operations on four words at once, and their portable implementation.

use std::array::from_fn;

use super::plane::{Block, LANES};

/// Four 64-bit lanes. Shifts and sums stay within each lane.
pub(crate) trait Vector: Copy {
    /// Whether this is one of the processor's registers, not an array.
    const IS_NATIVE: bool;

    fn load(block: &Block) -> Self;
    fn to_block(self) -> Block;
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn shift_up<const BITS: i32>(self) -> Self;
    fn shift_down<const BITS: i32>(self) -> Self;
    /// Moves every lane up by one, and the last to the first.
    fn rotate_up(self) -> Self;
    /// Moves every lane down by one, and the first to the last.
    fn rotate_down(self) -> Self;
    /// Swaps lane 0 with 1, and 2 with 3.
    fn swap_pairs(self) -> Self;
    /// The upper two lanes of `self`, then the lower two of `next`.
    fn straddle(self, next: Self) -> Self;
}

/// Work that is compiled once for each kind of vector.
///
/// Mark `run`, and all that it calls with vectors, `#[inline(always)]`: only code inlined into the
/// AVX2 entry point is compiled with those instructions.
pub(crate) trait VectorJob {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

impl Vector for Block {
    const IS_NATIVE: bool = false;

    #[inline(always)]
    fn load(block: &Block) -> Self {
        *block
    }

    #[inline(always)]
    fn to_block(self) -> Block {
        self
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        [word; LANES]
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & other[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        from_fn(|lane| self[lane] | other[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        from_fn(|lane| self[lane] ^ other[lane])
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        from_fn(|lane| self[lane].wrapping_add(other[lane]))
    }

    #[inline(always)]
    fn shift_up<const BITS: i32>(self) -> Self {
        from_fn(|lane| self[lane] << BITS)
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self) -> Self {
        from_fn(|lane| self[lane] >> BITS)
    }

    #[inline(always)]
    fn rotate_up(self) -> Self {
        [self[3], self[0], self[1], self[2]]
    }

    #[inline(always)]
    fn rotate_down(self) -> Self {
        [self[1], self[2], self[3], self[0]]
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        [self[1], self[0], self[3], self[2]]
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        [self[2], self[3], next[0], next[1]]
    }
}
