//! What the page says about each kind of report.

use askama::Template;

use super::failures::{Failure, FailureView, MapGallery};
use super::gauge::Gauge;
use super::matrix;
use super::mutants::Mutants;
use crate::model::{
    Finding, HardenReport, ProblemName, ProblemReport, Report, Severity, Shrinking, StrengthReport,
    StressReport, SubmissionReport, Verdict, VerifyReport,
};
use crate::render::summary::summary_table;
use crate::render::table::Table;
use crate::util::{Exit, text};

/// A submission's further failures come in bundles, which the browser parses only when unfolded.
const FAILURES_LISTED: usize = 5;
const BUNDLE_LENGTH: usize = 100;
const FINDINGS_LISTED: usize = 500;
const MESSAGE_BYTES: usize = 16 << 10;

/// A compiler's or the judge's words.
fn long_message(message: &str) -> String {
    text::block(&text::head(message.trim_end().as_bytes(), MESSAGE_BYTES))
}

/// A table of submissions, their verdict matrix and their failures.
#[derive(Template)]
#[template(path = "render/html/templates/submissions.html")]
pub(super) struct Submissions<'a> {
    runs: Vec<SubmissionRow<'a>>,
}

struct SubmissionRow<'a> {
    report: &'a SubmissionReport,
    shown: Vec<Failure<'a>>,
    failed: usize,
}

impl<'a> SubmissionRow<'a> {
    fn bundles(&self) -> Vec<&[Failure<'a>]> {
        self.shown.get(FAILURES_LISTED..).unwrap_or_default().chunks(BUNDLE_LENGTH).collect()
    }
}

impl<'a> Submissions<'a> {
    pub(super) fn new(
        reports: &'a [SubmissionReport],
        problem: &'a ProblemName,
        gallery: &mut MapGallery<'a>,
    ) -> Self {
        let run = |report| SubmissionRow {
            report,
            shown: gallery.failures(report, problem),
            failed: report.failures().count(),
        };
        Self { runs: reports.iter().map(run).collect() }
    }

    fn matrix(&self) -> Option<String> {
        let has_cases = self.runs.iter().any(|run| !run.report.cases.is_empty());
        has_cases.then(|| matrix::verdicts(self.runs.iter().map(|run| (run.report, &*run.shown))))
    }

    fn has_scores(&self) -> bool {
        self.runs.iter().any(|run| run.report.score.is_some())
    }

    fn troubled(&self) -> Vec<&SubmissionRow<'a>> {
        self.runs.iter().filter(|run| run.failed > 0 || run.report.verdict != Verdict::Ac).collect()
    }
}

/// The outcome of `stress` or `shrink`.
#[derive(Template)]
#[template(path = "render/html/templates/stress.html")]
pub(super) struct StressSection<'a> {
    report: &'a StressReport,
    view: Option<FailureView<'a>>,
}

impl<'a> StressSection<'a> {
    pub(super) fn new(report: &'a StressReport, gallery: &mut MapGallery<'a>) -> Self {
        let view = report.counterexample.as_ref().map(|found| {
            gallery.counterexample(&found.details, found.message.as_deref(), &report.name)
        });
        Self { report, view }
    }
}

/// The mistakes that survive, and the matrix of mistakes and cases.
#[derive(Template)]
#[template(path = "render/html/templates/strength.html")]
pub(super) struct Strength<'a> {
    report: &'a StrengthReport,
    surviving: usize,
    mutants: Option<Mutants<'a>>,
}

impl<'a> Strength<'a> {
    pub(super) fn new(report: &'a StrengthReport) -> Self {
        Self {
            report,
            surviving: report.survivors().count(),
            mutants: report.mutation.as_ref().map(Mutants::new),
        }
    }
}

/// The outcome of `harden`.
#[derive(Template)]
#[template(path = "render/html/templates/harden.html")]
pub(super) struct Hardened<'a> {
    report: &'a HardenReport,
    strength: Strength<'a>,
}

impl<'a> Hardened<'a> {
    pub(super) fn new(report: &'a HardenReport) -> Self {
        Self { report, strength: Strength::new(&report.strength) }
    }
}

/// The outcome of `verify`.
#[derive(Template)]
#[template(path = "render/html/templates/problems.html")]
pub(super) struct Problems<'a> {
    summary: Table,
    problems: Vec<ProblemSection<'a>>,
}

struct ProblemSection<'a> {
    report: &'a ProblemReport,
    exit: Exit,
    /// The gravest first.
    findings: Vec<&'a Finding>,
    submissions: Submissions<'a>,
    strength: Option<Strength<'a>>,
}

impl<'a> Problems<'a> {
    pub(super) fn new(
        whole: &Report,
        verify: &'a VerifyReport,
        gallery: &mut MapGallery<'a>,
    ) -> Self {
        let verified = |report: &'a ProblemReport| ProblemSection {
            report,
            exit: report.exit(verify.strict),
            findings: report.sorted_findings(),
            submissions: Submissions::new(&report.submissions, &report.name, gallery),
            strength: report.strength.as_ref().map(Strength::new),
        };
        Self {
            summary: summary_table(whole),
            problems: verify.problems.iter().map(verified).collect(),
        }
    }

    /// The problems that the page's outcome speaks of.
    pub(super) fn headline(&self) -> String {
        let all = text::count(self.problems.len(), "problem");
        match self.problems.iter().filter(|problem| problem.exit != Exit::Passed).count() {
            0 => all,
            failed => format!("{failed} of {all}"),
        }
    }
}
