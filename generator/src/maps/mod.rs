//! What the built-in problems share. Each is a piece that crosses a grid, so generating, editing,
//! searching and shrinking all work on one [`grid::Grid`] type.
//!
//! A problem states its rules by implementing [`problem::Problem`], and lists what is built on them
//! through [`family::HasFamilies`], [`mistake::HasMistakes`], [`search::HasObjectives`] and
//! [`plan::HasSuite`]. [`adapter`] then gives it the crate's public traits.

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
