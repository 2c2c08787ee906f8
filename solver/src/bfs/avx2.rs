//! The AVX2 vector: all of the crate's `unsafe` code.
//!
//! [`Avx2`] is private, and only `run_with_avx2` names it. Its methods therefore run only below
//! that function, which takes a [`Avx2Token`] to reach.

#![expect(unsafe_code, reason = "vector instructions chosen at run time")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::plane::Block;
use super::vector::{Vector, VectorJob};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2Token(());

impl Avx2Token {
    pub(super) fn new() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    pub(super) fn run<J: VectorJob>(self, job: J) -> J::Output {
        // SAFETY: `self` exists only if the processor has the features that the callee enables.
        unsafe { run_with_avx2(job) }
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn run_with_avx2<J: VectorJob>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Vector for Avx2 {
    const IS_NATIVE: bool = true;

    #[inline(always)]
    fn load(block: &Block) -> Self {
        // SAFETY: both types are 32 bytes of plain integers, for which any bits are valid.
        Self(unsafe { transmute::<Block, __m256i>(*block) })
    }

    #[inline(always)]
    fn to_block(self) -> Block {
        // SAFETY: as in `load`.
        unsafe { transmute::<__m256i, Block>(self.0) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_set1_epi64x(word.cast_signed()) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_up<const BITS: i32>(self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_slli_epi64::<BITS>(self.0) })
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_srli_epi64::<BITS>(self.0) })
    }

    #[inline(always)]
    fn rotate_up(self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_permute4x64_epi64::<0b10_01_00_11>(self.0) })
    }

    #[inline(always)]
    fn rotate_down(self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0) })
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        // SAFETY: this type is used only after AVX2 was detected.
        Self(unsafe { _mm256_permute2x128_si256::<0x21>(self.0, next.0) })
    }
}
