//! The jury's own submissions, and the results that each is expected to get.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::pattern::Pattern;
use super::program::Invocation;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub(crate) struct JurySubmission {
    /// Its `name` is relative to `submissions/`.
    pub(crate) program: Invocation,
    pub(crate) path: PathBuf,
    /// All must hold.
    pub(crate) expected: Vec<ExpectedVerdict>,
    pub(crate) expected_score: ExpectedScore,
    /// The jury prefers it as the reference.
    pub(crate) is_model_solution: bool,
    /// The time limit must leave it headroom, and is derived from it if none is stated.
    pub(crate) sets_time_limit: bool,
    pub(crate) time_bound: Option<TimeBound>,
}

/// Which side of the time limit a submission is meant to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeBound {
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExpectedScore {
    Full,
    Partial,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct ExpectedVerdict {
    /// The cases that it is about; all of them by default.
    pub(crate) cases: Option<Pattern>,
    /// It is about the one verdict that the groups add up to, and not about each case.
    pub(crate) is_overall: bool,
    /// Every case gets one of these.
    pub(crate) permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub(crate) required: Vec<Verdict>,
    pub(crate) score: Option<RangeInclusive<f64>>,
    /// Some judge message contains this.
    pub(crate) message: Option<String>,
}

impl JurySubmission {
    pub(crate) fn must_pass(&self) -> bool {
        self.expected.iter().any(|rule| rule.cases.is_none() && rule.permitted == [Verdict::Ac])
    }

    /// Whether some case must fail it.
    pub(crate) fn must_fail(&self) -> bool {
        self.expected_score == ExpectedScore::Partial
            || self.expected.iter().any(|rule| !rule.required.contains(&Verdict::Ac))
    }
}
