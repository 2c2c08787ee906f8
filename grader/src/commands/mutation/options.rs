//! What the commands that make mutants are asked to do.

use std::path::PathBuf;
use std::time::Duration;

use countercase_generator::Seed;

#[derive(Clone, Debug)]
pub(crate) struct MutationOptions {
    /// For trying the mutants on the cases, and for the search. Compiling and proving take their own.
    pub(crate) time: Duration,
    pub(crate) seed: Seed,
    /// The programs to mutate. With none, a few of the right ones are chosen.
    pub(crate) programs: Vec<PathBuf>,
}
