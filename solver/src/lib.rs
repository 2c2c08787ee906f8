//! Reference solvers for countercase's built-in problems.

mod error;
pub mod text;

pub use error::{InputError, Place};
