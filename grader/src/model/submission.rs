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
    pub(crate) time_rules: Vec<TimeRule>,
}

/// A submission's slowest run on some cases bounds the time limit, with a margin.
#[derive(Clone, Debug)]
pub(crate) struct TimeRule {
    pub(crate) bound: TimeBound,
    /// All of them by default.
    pub(crate) cases: Option<Pattern>,
    pub(crate) exempt: Vec<Pattern>,
}

impl TimeRule {
    pub(crate) fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(case))
            && !self.exempt.iter().any(|pattern| pattern.matches(case))
    }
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
    /// If the groups add up to an expected verdict, a case that breaks the rule is only a warning.
    pub(crate) overall_suffices: bool,
    /// Every case gets one of these.
    pub(crate) permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub(crate) required: Vec<Verdict>,
    pub(crate) score: Option<RangeInclusive<f64>>,
    /// Some judge message contains this.
    pub(crate) message: Option<String>,
}

impl ExpectedVerdict {
    pub(crate) fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(case))
    }

    pub(crate) fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.contains(&verdict.coarse())
    }

    pub(crate) fn is_met_by(&self, verdict: Verdict) -> bool {
        self.required.contains(&verdict.coarse())
    }
}

impl JurySubmission {
    pub(crate) fn rules_for(&self, bound: TimeBound) -> impl Iterator<Item = &TimeRule> {
        self.time_rules.iter().filter(move |rule| rule.bound == bound)
    }

    /// Whether the time limit must leave it headroom, and is derived from it if none is stated.
    pub(crate) fn sets_time_limit(&self) -> bool {
        self.rules_for(TimeBound::Lower).next().is_some()
    }

    pub(crate) fn sets_time_limit_on(&self, case: &str) -> bool {
        self.rules_for(TimeBound::Lower).any(|rule| rule.covers(case))
    }

    pub(crate) fn permits(&self, case: &str, verdict: Verdict) -> bool {
        self.expected.iter().all(|rule| !rule.covers(case) || rule.permits(verdict))
    }

    pub(crate) fn must_pass(&self) -> bool {
        self.expected.iter().any(|rule| rule.cases.is_none() && rule.permitted == [Verdict::Ac])
    }

    /// Whether some case must fail it.
    pub(crate) fn must_fail(&self) -> bool {
        self.expected_score == ExpectedScore::Partial
            || self.expected.iter().any(|rule| !rule.required.contains(&Verdict::Ac))
    }
}
