//! What `strength` reports.

use serde::{Deserialize, Serialize};

use super::mutation::MutationReport;
use super::problem_name::ProblemName;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StrengthReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) cases: Vec<String>,
    pub(crate) mistakes: Vec<MistakeResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mutation: Option<MutationReport>,
}

impl StrengthReport {
    pub(crate) fn has_findings(&self) -> bool {
        self.survivors().next().is_some()
            || self.mutation.iter().any(|it| it.findings().next().is_some())
    }

    pub(crate) fn survivors(&self) -> impl Iterator<Item = &MistakeResult> {
        self.mistakes.iter().filter(|mistake| mistake.caught_by.is_empty())
    }
}

/// A modelled mistake or a wrong program, and the cases that catch it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MistakeResult {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) kind: MistakeKind,
    pub(crate) caught_by: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MistakeKind {
    Model,
    Program,
}
