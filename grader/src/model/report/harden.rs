//! What `harden` reports.

use serde::{Deserialize, Serialize};

use super::strength::StrengthReport;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HardenReport {
    /// With the added cases.
    #[serde(flatten)]
    pub(crate) strength: StrengthReport,
    pub(crate) before: Catches,
    pub(crate) after: Catches,
    pub(crate) added: Vec<AddedCase>,
    /// The stored cases that could all go, and no measured mistake would get through.
    pub(crate) redundant: Vec<String>,
    pub(crate) dry_run: bool,
    pub(crate) interrupted: bool,
}

/// Mutants, wrong programs and models together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Catches {
    pub(crate) cases: usize,
    pub(crate) caught: usize,
    /// Those that are known to be wrong. A mutant is, once some input has shown it.
    pub(crate) wrong: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AddedCase {
    pub(crate) name: String,
    /// Its input, as it would be opened from the folder in which the command ran.
    pub(crate) file: String,
    pub(crate) bytes: usize,
    /// What no earlier one of the added cases is for, the main purpose first.
    pub(crate) purposes: Vec<String>,
}
