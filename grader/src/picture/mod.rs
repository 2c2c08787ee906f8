//! Pictures of a map and its route.

pub(crate) mod terminal;
