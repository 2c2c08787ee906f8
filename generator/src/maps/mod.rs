//! What the built-in problems share. Each is a piece that crosses a grid, so drawing, editing,
//! searching and shrinking work on one [`Sketch`] type, and a [`Problem`] adds the rules.

mod anneal;
pub(crate) mod clauses;
mod dice;
mod directed;
mod edit;
pub(crate) mod explore;
pub(crate) mod family;
pub(crate) mod layouts;
pub(crate) mod model;
mod names;
pub(crate) mod plan;
mod problem;
mod registered;
pub(crate) mod search;
mod shrink;
mod sketch;
mod stress;

pub(crate) use anneal::Heat;
pub(crate) use dice::{Dice, Share};
pub(crate) use names::Compass;
pub(crate) use problem::{Geometry, Problem, Stage, package_files};
pub(crate) use registered::Registered;
pub(crate) use sketch::{Area, End, Pose, Reach, Sketch};
