//! Input specs: a few lines that describe an input, and give its generator, validator and
//! shrinker. `docs/input-specs.md` describes the language.
//!
//! [`syntax`] parses the text and [`compile`] turns it into a [`model`], a list of steps. [`read`],
//! [`generate`] and [`shrink`] each walk those steps.

mod bag;
mod bounds;
mod cell_solver;
mod check;
mod compile;
mod condition;
mod document;
mod env;
mod error;
mod expr;
mod format;
mod generate;
mod geometry;
mod graph;
mod grid_route;
mod guard_solver;
mod infer;
mod inputs;
mod model;
mod part;
mod paths;
mod read;
mod rounds;
mod sequence;
mod shrink;
mod syntax;

pub use bounds::{BoundsReached, UnreachedBound};
pub use error::SpecError;
pub use infer::{Example, InferError, Inferred, infer};
pub use inputs::Spec;
