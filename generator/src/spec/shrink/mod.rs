//! Shrinks an input by editing its tree of values. After each edit, [`repair`] makes the rest
//! follow, and the validator has the last word, so an edit need only be right most of the time.

mod candidate;
mod cut;
mod neighbour;
mod passes;
mod repair;

pub(super) use neighbour::neighbour;
pub(super) use passes::shrink;
