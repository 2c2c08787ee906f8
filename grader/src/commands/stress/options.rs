//! What `stress` and `shrink` are asked to do.

use std::path::PathBuf;
use std::time::Duration;

use countercase_generator::Seed;

use crate::commands::grade::SubmissionOptions;
use crate::commands::grading::RerunCommand;
use crate::judge::ProblemOptions;
use crate::model::Shard;

/// A part of the search that can be turned off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aid {
    Changes,
    Constants,
    Guidance,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StressOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) submission: SubmissionOptions,
    /// For `shrink`: the input that is known to fail, in place of a search.
    pub(crate) known_input: Option<PathBuf>,
    pub(crate) seed: Seed,
    pub(crate) runs: Option<u64>,
    pub(crate) duration: Option<Duration>,
    pub(crate) shrink_time: Duration,
    pub(crate) max_size: Option<u64>,
    pub(crate) max_value: Option<u64>,
    /// A crash of the reference rejects the input.
    pub(crate) skips_reference_failures: bool,
    /// Leave out earlier counterexamples.
    pub(crate) fresh: bool,
    pub(crate) no_suite: bool,
    pub(crate) slowest: bool,
    pub(crate) without: Vec<Aid>,
    pub(crate) shard: Option<Shard>,
    /// Where counterexamples are kept between runs.
    pub(crate) state_folder: PathBuf,
    pub(crate) save: Option<PathBuf>,
    /// Add the counterexample to the problem's cases.
    pub(crate) add: bool,
    pub(crate) rerun: RerunCommand,
}

impl StressOptions {
    pub(super) fn uses(&self, aid: Aid) -> bool {
        !self.without.contains(&aid)
    }
}
