//! Input specs: a few lines that describe an input, and give its generator, validator and
//! shrinker. `docs/input-specs.md` describes the language.
//!
//! [`syntax`] parses the text and [`compile`] turns it into a [`model`], a list of steps. [`read`],
//! [`generate`] and [`shrink`] each walk those steps.

mod bounds;
mod compile;
mod document;
mod error;
mod expr;
mod format;
mod generate;
mod graph;
mod guard_solver;
mod inputs;
mod model;
mod read;
mod shrink;
mod syntax;

pub use bounds::{BoundsReached, UnreachedBound};
pub use error::SpecError;
pub use inputs::Spec;
