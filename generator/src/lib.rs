//! Test inputs for countercase: random and adversarial maps for the [`builtins`], models of the
//! mistakes that they should catch, and shrinking. The crate starts no process and prints nothing.
//!
//! ```
//! use countercase_generator::{Seed, builtins};
//!
//! let log = builtins()[0];
//! let mistakes = log.mistakes();
//! let mistake = mistakes.iter().position(|mistake| mistake.name == "turn-ignores-corners");
//! let mistake = mistake.ok_or("no such mistake")?;
//!
//! // Count the standard cases that catch a program with this mistake.
//! let mut catches = 0;
//! for case in log.suite(Seed::default())? {
//!     let input = case.text.as_bytes();
//!     if log.solve_mistaken(mistake, input)? != Some(log.solve(input)?) {
//!         catches += 1;
//!     }
//! }
//! assert!(catches >= 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod builtin;
mod change;
mod constants;
mod graph;
mod haunted;
mod inputs;
mod interval;
mod log;
mod maps;
mod mutate;
mod registry;
mod related;
mod rng;
mod scene;
mod seed;
mod shrinker;
mod spec;
mod suggest;
mod text;

pub use builtin::{Builtin, Facts, Found, Mistake, Objective, PackageFile, SearchRequest};
#[doc(hidden)]
pub use change::{Change, Operands};
#[doc(hidden)]
pub use constants::Constants;
pub use countercase_solver::{InputError, Place};
pub use inputs::{Family, Inputs, Judge, NamedInput, Probe, Request, RequestError, Sampled};
#[doc(hidden)]
pub use mutate::{
    ChangedLines, Grammar, MAX_MUTATED_BYTES, Mutant, MutantKind, REACH_FILE, Reach,
    SELECTION_FILE, Schema, mutants_of, reach_in,
};
pub use registry::builtins;
pub use scene::{Facing, Frame, Piece, Scene, Spot, Tile};
pub use seed::Seed;
#[doc(hidden)]
pub use spec::{Aim, Draw, Example, InferError, Inferred, Likeness, Purpose, infer};
pub use spec::{BoundsReached, Spec, SpecError, UnreachedBound};
#[doc(hidden)]
pub use suggest::did_you_mean;
#[doc(hidden)]
pub use text::change_text;
pub use text::shrink_text;
