//! Makes a new input from one that is known to be good: other values, parts spliced in from
//! another, more or fewer items. It keeps what a validator or a deep branch needed of the parent,
//! which a fresh draw seldom has.

mod apply;
mod changer;
mod counts;
mod lists;
mod values;

pub(super) use apply::{changed, neighbour};
