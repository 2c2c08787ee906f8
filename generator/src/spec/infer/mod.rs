//! Learns a spec from a problem's inputs. `docs/infer.md` describes what it finds.
//!
//! [`search`] finds the simplest [`layout`] that fits every input, and [`schema`] gives its fields
//! their types. [`facts`] tests the [`candidates`] for rules, and [`guess`] makes a [`draft`] of those
//! that hold. With a validator, [`probe`] widens the draft. [`print`] writes it as a spec.

mod candidates;
mod condition;
mod draft;
mod edges;
mod facts;
mod field;
mod graphs;
mod guess;
mod inference;
mod layout;
mod lines;
mod literal;
mod misfit;
mod moves;
mod names;
mod partial;
mod phrase;
mod print;
mod probe;
mod probe_limits;
mod probe_totals;
mod queries;
mod relations;
mod rule;
mod schema;
mod search;
mod spelling;
mod trial;
mod walk;
mod widen;

pub use inference::{Example, InferError, Inferred, Purpose, infer};
