//! What the built-in problems share. Each is a piece that crosses a grid, so drawing, editing,
//! searching and shrinking work on one [`Grid`] type, and a [`Problem`] adds the rules.

pub(crate) mod adapter;
pub(crate) mod anneal;
pub(crate) mod clauses;
pub(crate) mod common_families;
mod directed;
pub(crate) mod direction_names;
mod edit;
pub(crate) mod explore;
pub(crate) mod family;
pub(crate) mod geometry;
pub(crate) mod grid;
pub(crate) mod layouts;
mod lookup;
pub(crate) mod metric;
pub(crate) mod mistake;
pub(crate) mod package;
pub(crate) mod params;
pub(crate) mod plan;
pub(crate) mod problem;
mod retry;
pub(crate) mod routes;
mod sample;
pub(crate) mod search;
mod shrink;
mod stress;
