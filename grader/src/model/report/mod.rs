//! The reports. Their JSON is a stored format: a field may be added, but never renamed or removed.
//!
//! Strings hold foreign text as it came. Each reporter escapes it for its own medium.

mod coverage;
mod dialogue;
mod diff;
mod document;
mod grade;
mod harden;
mod mutation;
mod problem_name;
mod strength;
mod stress;
mod verify;

pub(crate) use self::coverage::{Coverage, OutputCheck};
pub(crate) use self::dialogue::{DialogueLine, Speaker, with_gaps};
pub(crate) use self::diff::{Change, DiffLine};
pub(crate) use self::document::{REPORT_FORMAT, Report, ReportBody};
pub(crate) use self::grade::{
    CaseReport, Diagnosis, FailureDetails, GradeReport, GroupReport, StopReason, SubmissionReport,
};
pub(crate) use self::harden::{AddedCase, Catches, HardenReport};
pub(crate) use self::mutation::{
    Disagreement, MutantClass, MutantResult, MutatedSource, MutationReport, Witness,
};
pub(crate) use self::problem_name::ProblemName;
pub(crate) use self::strength::{MistakeKind, MistakeResult, StrengthReport};
pub(crate) use self::stress::{
    Counterexample, Flakiness, GUESSED_INPUT, Shrinking, Slowest, StressReport,
};
pub(crate) use self::verify::{Margin, ProblemReport, VerifyReport};
