//! A whole report, as one command writes it.

use serde::{Deserialize, Serialize};

use super::grade::{GradeReport, SubmissionReport};
use super::harden::HardenReport;
use super::strength::StrengthReport;
use super::stress::StressReport;
use super::verify::VerifyReport;
use crate::model::shard::ShardInfo;
use crate::model::verdict::Verdict;
use crate::util::{Exit, StoredFormat};

pub(crate) const REPORT_FORMAT: StoredFormat =
    StoredFormat { key: "schema", version: 1, remedy: "" };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) schema: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<ShardInfo>,
    #[serde(flatten)]
    pub(crate) body: ReportBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub(crate) enum ReportBody {
    Grade(GradeReport),
    /// `shrink` writes this too.
    Stress(Box<StressReport>),
    Strength(StrengthReport),
    Harden(Box<HardenReport>),
    Verify(VerifyReport),
}

impl Report {
    pub(crate) fn new(body: ReportBody, shard: Option<ShardInfo>) -> Self {
        Self { schema: REPORT_FORMAT.version, shard, body }
    }

    pub(crate) fn exit(&self) -> Exit {
        let worst = |exits: &mut dyn Iterator<Item = Exit>| exits.max().unwrap_or(Exit::Passed);
        match &self.body {
            ReportBody::Grade(grade) => {
                worst(&mut grade.submissions.iter().map(SubmissionReport::exit))
            }
            ReportBody::Stress(stress) => Exit::finding_if(stress.verdict() != Verdict::Ac),
            ReportBody::Strength(strength) => Exit::finding_if(strength.has_findings()),
            ReportBody::Harden(harden) => Exit::finding_if(harden.strength.has_findings()),
            ReportBody::Verify(verify) => {
                worst(&mut verify.problems.iter().map(|problem| problem.exit(verify.strict)))
            }
        }
    }
}
