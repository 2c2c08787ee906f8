//! Shrinks an input by cutting and simplifying its values. Every candidate is repaired and valid.

mod candidate;
mod cuts;
mod passes;
mod values;

pub(super) use passes::shrink;
