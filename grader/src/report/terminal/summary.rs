//! The table that sums up a report, for the terminal and for CI.

use super::reports::passed;
use super::{BAD, Cell, DOUBTFUL, GOOD, Table, style_of};
use crate::error::Exit;
use crate::report::{Body, Margin, ProblemReport, Report, Severity, SubmissionReport};
use crate::text;

fn outcome(report: &ProblemReport, strict: bool) -> Cell {
    match report.exit(strict) {
        Exit::Passed => Cell::styled(GOOD, "ok"),
        Exit::JudgeFailed => Cell::styled(BAD, "JE"),
        _ => Cell::styled(BAD, "FAIL"),
    }
}

pub(super) fn submissions_table(runs: &[SubmissionReport]) -> Table {
    let mut table = Table::new(&[
        "verdict",
        "submission",
        "language",
        "score",
        "passed",
        "slowest",
        "memory",
        "first failure",
    ]);
    for run in runs {
        table.row([
            Cell::styled(style_of(run.verdict), run.verdict),
            run.name.as_str().into(),
            run.language.as_deref().unwrap_or_default().into(),
            run.score.map(|score| score.to_string()).unwrap_or_default().into(),
            passed(run).into(),
            run.slowest().map(|case| text::time(case.cpu)).unwrap_or_default().into(),
            run.largest().map(|case| text::memory(case.memory_kib)).unwrap_or_default().into(),
            run.failures().next().map_or("", |case| &case.name).into(),
        ]);
    }
    table
}

/// One row for each submission, mistake or problem of a report.
pub(crate) fn summary_table(report: &Report) -> Table {
    match &report.body {
        Body::Grade(grade) => submissions_table(&grade.submissions),
        Body::Stress(stress) => {
            let mut table = Table::new(&["submission", "seed", "runs", "result"]);
            table.row([
                stress.submission.as_str().into(),
                stress.seed.into(),
                stress.runs.into(),
                stress.verdict().into(),
            ]);
            table
        }
        Body::Strength(strength) => {
            let mut table = Table::new(&["cases", "mistake", "caught by"]);
            for mistake in &strength.mistakes {
                let caught = &mistake.caught_by;
                let some = caught
                    .iter()
                    .take(2)
                    .map(String::as_str)
                    .chain((caught.len() > 2).then_some("…"))
                    .collect::<Vec<_>>()
                    .join(", ");
                let style = [BAD, DOUBTFUL].get(caught.len()).copied().unwrap_or(GOOD);
                table.row([
                    Cell::styled(style, caught.len()),
                    mistake.name.as_str().into(),
                    some.into(),
                ]);
            }
            table
        }
        Body::Verify(verify) => {
            let mut table = Table::new(&[
                "result",
                "problem",
                "cases",
                "submissions",
                "limit",
                "slowest pass",
                "fastest timeout",
                "errors",
                "warnings",
            ]);
            let margin = |margin: &Option<Margin>, prefix: &str| {
                margin.as_ref().map(|margin| {
                    format!("{prefix}{} ({:.2}×)", text::time(margin.time), margin.share)
                })
            };
            for problem in &verify.problems {
                table.row([
                    outcome(problem, verify.strict),
                    problem.name.problem.as_str().into(),
                    problem.cases.into(),
                    problem.submissions.len().into(),
                    problem.limits.map(|limits| text::time(limits.time)).unwrap_or_default().into(),
                    margin(&problem.margins.below, "").unwrap_or_default().into(),
                    margin(&problem.margins.above, "≥ ").unwrap_or_default().into(),
                    (problem.findings.len() - problem.count(Severity::Warning)).into(),
                    problem.count(Severity::Warning).into(),
                ]);
            }
            table
        }
    }
}
