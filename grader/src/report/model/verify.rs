//! What `verify` reports.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{CaseLimits, ProblemName, StrengthReport, SubmissionReport, milliseconds};
use crate::error::Exit;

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
    pub(crate) submissions: Vec<SubmissionReport>,
    pub(crate) strength: Option<StrengthReport>,
    #[serde(rename = "elapsed_ms", with = "milliseconds")]
    pub(crate) elapsed: Duration,
}

impl ProblemReport {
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
    #[serde(rename = "time_ms", with = "milliseconds")]
    pub(crate) time: Duration,
    /// Its time divided by its limit.
    pub(crate) share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Check {
    Configuration,
    Inputs,
    Data,
    Answers,
    Duplicates,
    Submissions,
    Margins,
    Strength,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    Warning,
    Error,
    /// A checker, validator, generator or reference failed.
    JudgeError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) check: Check,
    /// As it would be opened from the folder in which the command ran.
    pub(crate) file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn error(check: Check, file: &std::path::Path, message: impl Into<String>) -> Self {
        let file = Some(crate::files::relative_name(file, ".".as_ref()))
            .filter(|name| !name.is_empty())
            .unwrap_or(".".into());
        Self { severity: Severity::Error, check, file, line: None, message: message.into() }
    }

    pub(crate) fn warning(
        check: Check,
        file: &std::path::Path,
        message: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(check, file, message) }
    }

    pub(crate) fn fails(&self, strict: bool) -> bool {
        strict || self.severity != Severity::Warning
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_unsaid = |_: &usize| !self.message.starts_with("line ");
        let line = self.line.filter(is_unsaid).map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", crate::text::line(&self.file), self.message)
    }
}
