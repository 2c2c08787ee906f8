//! What the page says about each kind of report.

use std::cmp::Reverse;
use std::time::Duration;

use askama::Template;
use serde::Serialize;

use super::exhibits::{Exhibit, Failure, Gallery};
use super::matrix;
use crate::error::Exit;
use crate::report::terminal::{Table, summary_table};
use crate::report::{
    CaseLimits, Finding, Margin, ProblemName, ProblemReport, Report, Severity, Shrinking,
    StrengthReport, StressReport, SubmissionReport, Verdict, VerifyReport,
};
use crate::text;

/// A submission's further failures come in bundles, which the browser parses only when unfolded.
const FAILURES_LISTED: usize = 5;
const BUNDLE_LENGTH: usize = 100;
const FINDINGS_LISTED: usize = 500;
const MESSAGE_BYTES: usize = 16 << 10;

/// A figure against its limit.
#[derive(Serialize, Template)]
#[template(path = "report/html/templates/gauge.html")]
pub(super) struct Gauge {
    text: String,
    percent: f64,
}

impl Gauge {
    pub(super) fn time(used: Duration, limits: &CaseLimits) -> Self {
        Self::new(text::time(used), used.div_duration_f64(limits.time))
    }

    pub(super) fn memory(kib: u64, limits: &CaseLimits) -> Self {
        Self::new(text::memory(kib), kib as f64 / 1024.0 / limits.memory_mib as f64)
    }

    fn of_margin(margin: &Margin) -> Self {
        Self::new(text::time(margin.time), margin.share)
    }

    /// Fine enough that cases can be sorted by it.
    fn new(text: String, share: f64) -> Self {
        Self { text, percent: if share.is_finite() { (share * 1e5).round() / 1e3 } else { 0.0 } }
    }
}

/// A compiler's or the judge's words.
fn long_message(message: &str) -> String {
    text::block(&text::head(message.trim_end().as_bytes(), MESSAGE_BYTES))
}

/// A table of submissions, their verdict matrix and their failures.
#[derive(Template)]
#[template(path = "report/html/templates/submissions.html")]
pub(super) struct Submissions<'a> {
    runs: Vec<Run<'a>>,
}

struct Run<'a> {
    report: &'a SubmissionReport,
    shown: Vec<Failure<'a>>,
    failed: usize,
}

impl<'a> Run<'a> {
    fn bundles(&self) -> Vec<&[Failure<'a>]> {
        self.shown.get(FAILURES_LISTED..).unwrap_or_default().chunks(BUNDLE_LENGTH).collect()
    }
}

impl<'a> Submissions<'a> {
    pub(super) fn new(
        reports: &'a [SubmissionReport],
        problem: &'a ProblemName,
        gallery: &mut Gallery<'a>,
    ) -> Self {
        let run = |report| Run {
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

    fn troubled(&self) -> Vec<&Run<'a>> {
        self.runs.iter().filter(|run| run.failed > 0 || run.report.verdict != Verdict::Ac).collect()
    }
}

/// The outcome of `stress` or `shrink`.
#[derive(Template)]
#[template(path = "report/html/templates/hunt.html")]
pub(super) struct Hunt<'a> {
    report: &'a StressReport,
    exhibit: Option<Exhibit<'a>>,
}

impl<'a> Hunt<'a> {
    pub(super) fn new(report: &'a StressReport, gallery: &mut Gallery<'a>) -> Self {
        let exhibit = report.counterexample.as_ref().map(|found| {
            gallery.counterexample(&found.evidence, found.message.as_deref(), &report.name)
        });
        Self { report, exhibit }
    }
}

/// The mistakes that survive, and the matrix of mistakes and cases.
#[derive(Template)]
#[template(path = "report/html/templates/strength.html")]
pub(super) struct Strength<'a> {
    report: &'a StrengthReport,
    surviving: usize,
}

impl<'a> Strength<'a> {
    pub(super) fn new(report: &'a StrengthReport) -> Self {
        Self { report, surviving: report.survivors().count() }
    }
}

/// The outcome of `verify`.
#[derive(Template)]
#[template(path = "report/html/templates/problems.html")]
pub(super) struct Problems<'a> {
    summary: Table,
    problems: Vec<Verified<'a>>,
}

struct Verified<'a> {
    report: &'a ProblemReport,
    exit: Exit,
    /// The gravest first.
    findings: Vec<&'a Finding>,
    submissions: Submissions<'a>,
    strength: Option<Strength<'a>>,
}

impl<'a> Problems<'a> {
    pub(super) fn new(whole: &Report, verify: &'a VerifyReport, gallery: &mut Gallery<'a>) -> Self {
        let verified = |report: &'a ProblemReport| {
            let mut findings: Vec<_> = report.findings.iter().collect();
            findings.sort_by_key(|finding| Reverse(finding.severity));
            Verified {
                report,
                exit: report.exit(verify.strict),
                findings,
                submissions: Submissions::new(&report.submissions, &report.name, gallery),
                strength: report.strength.as_ref().map(Strength::new),
            }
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
