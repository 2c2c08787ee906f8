//! Learns a spec from a problem's inputs. `docs/infer.md` describes what it finds.
//!
//! [`search`] finds the simplest [`layout`] that fits every input, and [`schema`] gives its fields
//! their types. [`facts`] tests the [`candidates`] for rules, and [`guess`] makes a [`draft`] of those
//! that hold. With a validator, [`probe`] widens the draft. [`print`] writes it as a spec.

mod candidates;
mod draft;
mod facts;
mod field;
mod guess;
mod inference;
mod layout;
mod lines;
mod literal;
mod moves;
mod names;
mod print;
mod probe;
mod queries;
mod rule;
mod schema;
mod search;
mod spelling;
mod trial;
mod walk;
mod widen;

pub use inference::{Example, InferError, Inferred, infer};
