//! What the commands that make mutants are asked to do.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use countercase_generator::Seed;

#[derive(Clone, Debug)]
pub(crate) struct MutationOptions {
    /// For trying the mutants on the cases, and for the search. Compiling and proving take their own.
    /// With none, the mutants are tried on all the cases, and there is no search.
    pub(crate) time: Duration,
    pub(crate) seed: Seed,
    /// The programs to mutate. With none, a few of the right ones are chosen.
    pub(crate) programs: Vec<PathBuf>,
}

impl MutationOptions {
    pub(super) fn searches(&self) -> bool {
        !self.time.is_zero()
    }

    /// For a step that gets `share` of the time.
    pub(crate) fn deadline_after(&self, share: Duration) -> Option<Instant> {
        if self.searches() { Instant::now().checked_add(share) } else { None }
    }
}
