//! Shrinks an input by editing its tree of values. After each edit, [`repair`] adjusts the values
//! that depend on it, and the result is validated, so an edit need only be right most of the time.

mod candidate;
mod cut;
mod neighbour;
mod passes;
mod repair;

pub(super) use neighbour::neighbour;
pub(super) use passes::shrink;
