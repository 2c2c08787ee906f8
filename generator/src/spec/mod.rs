//! Input specs: a few lines that describe an input, and give its generator, validator and
//! shrinker. `docs/input-specs.md` describes the language.
//!
//! [`syntax`] parses the text and [`compile`] turns it into a [`model`], a list of steps. [`read`],
//! [`generate`] and [`edit`] each walk those steps, and [`shrink`] and [`change`] choose the edits.

mod bag;
mod bag_use;
mod bounds;
mod cell_solver;
mod cells;
mod change;
mod check;
mod compile;
mod condition;
mod constraint;
mod document;
mod edit;
mod env;
mod error;
mod expr;
mod format;
mod generate;
mod geometry;
mod graph;
mod grid_route;
mod guard_solver;
mod history;
mod infer;
mod inputs;
mod model;
mod order;
mod part;
mod paths;
mod read;
mod rounds;
mod sequence;
mod shrink;
mod standalone;
mod syntax;
mod var;
mod writer;

pub use bounds::{BoundsReached, UnreachedBound};
pub use error::SpecError;
pub use generate::draw::{Aim, Likeness};
pub use infer::{Example, InferError, Inferred, Purpose, infer};
pub use inputs::{Draw, Spec};
