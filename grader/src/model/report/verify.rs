//! What `verify` reports.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::grade::SubmissionReport;
use super::problem_name::ProblemName;
use super::strength::StrengthReport;
use crate::model::finding::{Check, Finding, Severity};
use crate::model::limits::CaseLimits;
use crate::model::warning::WarningKind;
use crate::util::Exit;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VerifyReport {
    pub(crate) strict: bool,
    pub(crate) problems: Vec<ProblemReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) cases: usize,
    pub(crate) limits: Option<CaseLimits>,
    pub(crate) margins: Margins,
    /// The checks that applied to it.
    pub(crate) checks: Vec<Check>,
    pub(crate) findings: Vec<Finding>,
    /// How many warnings the configuration allows. They are not among the findings.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) allowed: usize,
    pub(crate) submissions: Vec<SubmissionReport>,
    pub(crate) strength: Option<StrengthReport>,
    #[serde(rename = "elapsed_ms", with = "crate::model::milliseconds")]
    pub(crate) elapsed: Duration,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ProblemReport {
    /// Before any check has run.
    pub(crate) fn empty(name: ProblemName) -> Self {
        Self {
            name,
            cases: 0,
            limits: None,
            margins: Margins::default(),
            checks: Vec::new(),
            findings: Vec::new(),
            allowed: 0,
            submissions: Vec::new(),
            strength: None,
            elapsed: Duration::ZERO,
        }
    }

    /// Takes the warnings of these names out of the findings.
    pub(crate) fn allow(&mut self, names: &[WarningKind]) {
        self.allowed += self.findings.extract_if(.., |finding| finding.is_among(names)).count();
    }

    /// The gravest first.
    pub(crate) fn sorted_findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        findings
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn exit(&self, strict: bool) -> Exit {
        if self.count(Severity::JudgeError) > 0 {
            return Exit::JudgeFailed;
        }
        Exit::finding_if(self.findings.iter().any(|finding| finding.fails(strict)))
    }
}

/// How far the time limit lies from the submissions on either side of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Margins {
    /// The slowest of those that must pass.
    pub(crate) below: Option<Margin>,
    /// The fastest of those that must time out. It is stopped once it is slow enough.
    pub(crate) above: Option<Margin>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Margin {
    pub(crate) submission: String,
    pub(crate) case: String,
    #[serde(rename = "time_ms", with = "crate::model::milliseconds")]
    pub(crate) time: Duration,
    /// Its time divided by its limit.
    pub(crate) share: f64,
}
