//! Sets of states, one bit each.

/// The words in a [`Block`].
pub(crate) const LANES: usize = 4;

/// As many bits as one vector holds.
pub(crate) type Block = [u64; LANES];

/// The words in a [`Plane`]. Rounding this up to a power of two slows the search: the same word of
/// two planes then looks like one address to the processor's store buffer.
pub(super) const WORDS: usize = 202 * LANES;

/// Some states that share a word of a [`Plane`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WordMask {
    pub(crate) word: usize,
    pub(crate) bits: u64,
}

impl WordMask {
    /// The mask of `bits` that lies `words` further on in the plane.
    #[inline(always)]
    pub(crate) fn beside(self, words: isize, bits: u64) -> Self {
        let word = self.word.wrapping_add_signed(words);
        Self { word, bits }
    }

    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.word == other.word && self.bits & other.bits != 0
    }
}

/// A set of states, large enough for any map and an empty block before and after it.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Plane([u64; WORDS]);

impl Plane {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub(crate) fn word(&self, word: usize) -> u64 {
        self.0[word]
    }

    #[inline(always)]
    pub(crate) fn word_mut(&mut self, word: usize) -> &mut u64 {
        &mut self.0[word]
    }

    #[inline(always)]
    pub(crate) fn contains_any(&self, mask: WordMask) -> bool {
        self.word(mask.word) & mask.bits != 0
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[Block] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn blocks_mut(&mut self) -> &mut [Block] {
        self.0.as_chunks_mut().0
    }
}
