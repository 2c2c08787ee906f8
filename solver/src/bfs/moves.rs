//! How a problem states its moves to the search.

use super::plane::WordMask;
use super::vector::Vector;

/// The most masks that one mask spreads to.
pub(super) const MAX_FAN_OUT: usize = 5;

/// Gives the states of a word that are one move from those in five words: the one a block before
/// it, the one before it, itself, the one after it and the one a block after it.
pub(crate) type SpreadWord = fn([u64; 5]) -> u64;

/// A problem's moves, stated once for each form of the frontier. Both may name states that are
/// closed or off the map: the search drops those.
pub(crate) trait Moves {
    /// The bits from which a move can lead anywhere but to the same word, or to the same bit of the
    /// blocks beside it.
    const WORD_EXITS: u64;

    /// [`Moves::spread_block`] a word at a time, for moves that carry bits from one word of a block
    /// to the next. The compiler cannot vectorise those carries on arrays, but can in a plain loop.
    const SPREAD_WORD: Option<SpreadWord> = None;

    /// The states of block `index` that are one move from those in it and in the blocks beside it.
    fn spread_block<V: Vector>(&self, index: usize, before: V, here: V, after: V) -> V;

    /// Offers the states one move from `mask`, in at most [`MAX_FAN_OUT`] masks.
    fn spread_mask(&self, mask: WordMask, sink: &mut impl Sink);

    /// The states of a word that are one move from `bits` of the same word.
    fn spread_in_word(bits: u64) -> u64;
}

/// Takes the states that a mask spreads to.
pub(crate) trait Sink {
    /// Offers masks that lie in different words.
    fn offer<const N: usize>(&mut self, masks: [WordMask; N]);
}
