//! The results of the commands that write no report.

use std::path::PathBuf;

use countercase_generator::{Builtin, Family};

use super::finding::Finding;
use super::limits::CaseLimits;
use super::report::CaseReport;

#[derive(Debug, Default)]
pub(crate) struct GenerateSummary {
    pub(crate) folder: PathBuf,
    pub(crate) cases: usize,
    /// The planned cases that a validator has filtered out.
    pub(crate) left_out: usize,
    /// The files that came with the problem and count as they are, though the plan could make them.
    pub(crate) shipped: usize,
    pub(crate) written: usize,
    pub(crate) removed: usize,
    /// Errors are differences that remain; warnings are remarks.
    pub(crate) findings: Vec<Finding>,
}

impl GenerateSummary {
    /// The files that are out of line with the plan.
    pub(crate) fn differences(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.fails(false))
    }
}

/// One problem, as `list` shows it.
pub(crate) struct ProblemListing {
    pub(crate) maps: Option<&'static dyn Builtin>,
    pub(crate) families: Vec<Family>,
    /// Whether its objectives and mistakes are listed too.
    pub(crate) is_detailed: bool,
}

/// What `doctor` found on this machine.
pub(crate) struct MachineSummary {
    pub(crate) languages: Vec<LanguageStatus>,
    pub(crate) protections: Vec<Protection>,
    pub(crate) cache: PathBuf,
}

pub(crate) struct LanguageStatus {
    pub(crate) name: String,
    pub(crate) extensions: Vec<String>,
    pub(crate) is_installed: bool,
    /// Its compiler's version and path, or how to get one.
    pub(crate) compiler: String,
}

/// One promise of confinement, and whether this system keeps it.
#[derive(Clone, Debug)]
pub(crate) struct Protection {
    /// What is kept from a submission.
    pub(crate) guards: &'static str,
    pub(crate) needs: &'static str,
    pub(crate) available: bool,
}

/// How the one run of `run` went.
pub(crate) struct RunSummary {
    pub(crate) case: CaseReport,
    pub(crate) limits: CaseLimits,
    pub(crate) stderr: String,
    /// Its output has no final newline.
    pub(crate) ends_mid_line: bool,
}
