//! What `grade` reports: submissions, their cases, and the details of a failure.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::dialogue::DialogueLine;
use super::diff::DiffLine;
use super::problem_name::ProblemName;
use crate::model::group::Group;
use crate::model::limits::CaseLimits;
use crate::model::verdict::{Points, Verdict};
use crate::util::{Error, Exit};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GradeReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) submissions: Vec<SubmissionReport>,
    /// Kept in a shard's report, so that `merge` can add up the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group_rules: Option<Group>,
    /// In a shard's report, the names of all the job's cases, unless `group_rules` has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) case_order: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SubmissionReport {
    pub(crate) name: String,
    pub(crate) language: Option<String>,
    pub(crate) verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<f64>,
    /// It has no score, since that depends on cases that were not judged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) score_incomplete: bool,
    pub(crate) limits: CaseLimits,
    /// The compiler's message for CE; the judge's own failure for JE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    pub(crate) cases: Vec<CaseReport>,
    #[serde(default)]
    pub(crate) not_run: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<StopReason>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupReport>,
    /// The one modelled mistake that it behaves like.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) diagnosis: Option<Diagnosis>,
}

impl SubmissionReport {
    /// Before any case has been judged.
    pub(crate) fn empty(name: &str, limits: CaseLimits) -> Self {
        Self {
            name: name.into(),
            language: None,
            verdict: Verdict::Ac,
            score: None,
            score_incomplete: false,
            limits,
            message: None,
            cases: Vec::new(),
            not_run: Vec::new(),
            stopped: None,
            groups: Vec::new(),
            diagnosis: None,
        }
    }

    /// For a submission that could not be built: CE, or JE if its compiler is missing.
    pub(crate) fn unbuilt(
        name: &str,
        limits: CaseLimits,
        verdict: Verdict,
        message: String,
    ) -> Self {
        Self { verdict, message: Some(message), ..Self::empty(name, limits) }
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Ac)
    }

    pub(crate) fn slowest(&self) -> Option<&CaseReport> {
        self.cases.iter().max_by_key(|case| case.cpu)
    }

    pub(crate) fn largest(&self) -> Option<&CaseReport> {
        self.cases.iter().max_by_key(|case| case.memory_kib)
    }

    pub(crate) fn exit(&self) -> Exit {
        match self.verdict {
            Verdict::Je => Exit::JudgeFailed,
            verdict => Exit::finding_if(verdict != Verdict::Ac || self.failures().next().is_some()),
        }
    }
}

/// Why some cases were not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StopReason {
    FailFast,
    Timeouts,
    GroupFailed,
    JudgeFailed,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FailFast => "stopped at the first failure",
            Self::Timeouts => "stopped after repeated timeouts; --all runs every case",
            Self::GroupFailed => "their group had already failed",
            Self::JudgeFailed => "the judge failed",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseReport {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "crate::model::milliseconds")]
    pub(crate) cpu: Duration,
    #[serde(rename = "wall_ms", with = "crate::model::milliseconds")]
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
    /// The figures are from a second run, with nothing else running.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rerun_alone: bool,
    /// What the checker awarded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    /// Absent on a pass, and once a submission's failures have filled their share of the report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failure: Option<Box<FailureDetails>>,
}

impl CaseReport {
    pub(crate) fn of_judge_error(name: &str, error: &Error) -> Self {
        Self {
            name: name.into(),
            verdict: Verdict::Je,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory_kib: 0,
            rerun_alone: false,
            points: None,
            message: Some(error.to_string()),
            failure: None,
        }
    }

    /// Its CPU time; but its wall time if it was stopped for waiting.
    pub(crate) fn time_against(&self, limits: &CaseLimits) -> Duration {
        if self.verdict == Verdict::Tle && self.cpu <= limits.time { self.wall } else { self.cpu }
    }
}

/// What a person needs to understand a failure. A long text is cut and then ends in `…`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FailureDetails {
    pub(crate) input: String,
    pub(crate) expected: String,
    pub(crate) actual: String,
    pub(crate) diff: Vec<DiffLine>,
    /// For an interactive problem; `None` for any other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) dialogue: Option<Vec<DialogueLine>>,
    /// The end of standard error, or the telling lines of a sanitizer's report.
    pub(crate) stderr: String,
    /// The command that runs just this input again.
    pub(crate) rerun: String,
}

impl FailureDetails {
    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let texts = [&self.input, &self.expected, &self.actual, &self.stderr, &self.rerun]
            .into_iter()
            .chain(self.diff.iter().map(|line| &line.text))
            .chain(self.dialogue.iter().flatten().map(|line| &line.text));
        texts.map(|text| text.len() + 64).sum()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupReport {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
    /// A group that must pass for this one to score, and did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blocked_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Diagnosis {
    pub(crate) mistake: String,
    pub(crate) behaves_like: String,
}
