//! The table that sums up a report, for the terminal and for CI.

use super::mutants::{added_table, mutants_table};
use super::style::{GREEN, RED, YELLOW, style_of};
use super::table::{Cell, Table};
use crate::model::{
    Coverage, Margin, MistakeResult, OutputCheck, ProblemReport, Report, ReportBody, Severity,
    StressReport, SubmissionReport, VerifyReport,
};
use crate::util::{Exit, text};

fn outcome(report: &ProblemReport, strict: bool) -> Cell {
    match report.exit(strict) {
        Exit::Passed => Cell::styled(GREEN, "ok"),
        Exit::JudgeFailed => Cell::styled(RED, "JE"),
        _ => Cell::styled(RED, "FAIL"),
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
            passed_count(run).into(),
            run.slowest().map(|case| text::time(case.cpu)).unwrap_or_default().into(),
            run.largest().map(|case| text::memory(case.memory_kib)).unwrap_or_default().into(),
            run.failures().next().map_or("", |case| &case.name).into(),
        ]);
    }
    table
}

/// One row for each submission, mistake or problem of a report.
pub(super) fn summary_table(report: &Report) -> Table {
    match &report.body {
        ReportBody::Grade(grade) => submissions_table(&grade.submissions),
        ReportBody::Stress(stress) => stress_table(stress),
        ReportBody::Strength(strength) => match &strength.mutation {
            Some(mutation) => mutants_table(mutation),
            None => mistakes_table(&strength.mistakes),
        },
        ReportBody::Harden(harden) => added_table(&harden.added),
        ReportBody::Verify(verify) => problems_table(verify),
    }
}

/// What a stress test has covered, in words.
pub(super) fn coverage_lines(stress: &StressReport) -> Vec<String> {
    let Some(coverage) = stress.coverage else { return Vec::new() };
    let Coverage { output_check, compared, rejected, largest_size, largest_bytes, .. } = coverage;
    let how = match output_check {
        OutputCheck::Reference => "compared with the reference",
        OutputCheck::Interactor => "judged by the interactor",
        OutputCheck::Checker | OutputCheck::None => "compared with a stored answer",
    };
    let bytes = text::count(largest_bytes as usize, "byte");
    let largest = match largest_size {
        Some(size) => format!("size {size} and {bytes}"),
        None => bytes,
    };
    let mut lines = vec![format!("{compared} {how}, {rejected} rejected; up to {largest}")];
    let others = stress.runs.saturating_sub(compared);
    if others > 0 {
        let checker =
            if output_check == OutputCheck::Checker { ", and by the checker" } else { "" };
        lines.push(format!("{others} checked only for crashes and limits{checker}"));
    }
    let size = stress.size_cap.map(|cap| format!("size {cap}"));
    let caps: Vec<_> =
        size.into_iter().chain(stress.value_cap.map(|cap| format!("values up to {cap}"))).collect();
    if !caps.is_empty() {
        let gap =
            if stress.value_cap.is_some() { ", so an overflow may have gone unseen" } else { "" };
        lines.push(format!("the reference was kept to {}{gap}", caps.join(" and ")));
    }
    if stress.inferred_spec.is_some() {
        lines.push(
            "new inputs kept to the inferred spec, which may be narrower than the problem".into(),
        );
    }
    lines
}

fn stress_table(stress: &StressReport) -> Table {
    let mut table = Table::new(&["submission", "seed", "runs", "result"]);
    table.row([
        stress.submission.as_str().into(),
        stress.seed.into(),
        stress.runs.into(),
        stress.verdict().into(),
    ]);
    table
}

pub(super) fn mistakes_table(mistakes: &[MistakeResult]) -> Table {
    let mut table = Table::new(&["cases", "mistake", "caught by"]);
    for MistakeResult { name, caught_by, .. } in mistakes {
        let (style, cases) = match &caught_by[..] {
            [] => (RED, String::new()),
            [only] => (YELLOW, only.clone()),
            [first, second] => (GREEN, format!("{first}, {second}")),
            [first, second, ..] => (GREEN, format!("{first}, {second}, …")),
        };
        table.row([Cell::styled(style, caught_by.len()), name.into(), cases.into()]);
    }
    table
}

fn problems_table(verify: &VerifyReport) -> Table {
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
    let margin = |margin: &Option<Margin>, prefix: &str| match margin {
        Some(margin) => format!("{prefix}{} ({:.2}×)", text::time(margin.time), margin.share),
        None => String::new(),
    };
    for problem in &verify.problems {
        table.row([
            outcome(problem, verify.strict),
            problem.name.problem.as_str().into(),
            problem.cases.into(),
            problem.submissions.len().into(),
            problem.limits.map(|limits| text::time(limits.time)).unwrap_or_default().into(),
            margin(&problem.margins.below, "").into(),
            margin(&problem.margins.above, "≥ ").into(),
            (problem.findings.len() - problem.count(Severity::Warning)).into(),
            problem.count(Severity::Warning).into(),
        ]);
    }
    table
}

pub(super) fn passed_count(run: &SubmissionReport) -> String {
    format!(
        "{} of {}",
        run.cases.len() - run.failures().count(),
        run.cases.len() + run.not_run.len()
    )
}
