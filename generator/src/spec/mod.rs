//! Input specs: a few lines that describe an input, and give its generator, validator and
//! shrinker. `docs/input-specs.md` describes the language.
//!
//! [`syntax`] parses the text and [`compile`] turns it into a [`model`], a list of steps. [`read`],
//! [`generate`] and [`shrink`] each walk those steps.

mod compile;
mod document;
mod error;
mod expr;
mod format;
mod generate;
mod graph;
mod inputs;
mod model;
mod reach;
mod read;
mod shrink;
mod solve;
mod syntax;

pub use error::SpecError;
pub use inputs::Spec;
pub use reach::BoundsReached;
