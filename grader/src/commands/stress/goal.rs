//! What a search looks for, when that is no failure of its own submission.

use crate::judge::{GeneratedInput, TestInput};
use crate::model::Verdict;
use crate::util::Result;

/// An input that serves a goal.
pub(crate) struct Sighting {
    pub(crate) input: GeneratedInput,
    pub(crate) answer: Vec<u8>,
    /// Which of the goal's places it may be stored in.
    pub(crate) place: usize,
    pub(crate) hits: Vec<Hit>,
}

/// One of a goal's targets has failed.
pub(crate) struct Hit {
    pub(crate) target: usize,
    pub(crate) verdict: Verdict,
}

pub(crate) trait Goal: Sync {
    /// Runs in parallel, for each new valid input that the submission has passed.
    fn observe(
        &self,
        input: &GeneratedInput,
        test: &TestInput<'_>,
        is_over: &dyn Fn() -> bool,
    ) -> Result<Option<Sighting>>;

    /// Gets the sightings in the order of their inputs.
    fn take(&self, sighting: Sighting) -> Result<()>;

    fn is_met(&self) -> bool;
}
