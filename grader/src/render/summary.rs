//! The table that sums up a report, for the terminal and for CI.

use super::style::{GREEN, RED, YELLOW, style_of};
use super::table::{Cell, Table};
use crate::model::{
    AddedCase, Catches, Coverage, Margin, MistakeResult, MutantClass, MutatedSource,
    MutationReport, OutputCheck, ProblemReport, Report, ReportBody, Severity, StressReport,
    SubmissionReport, VerifyReport,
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

fn mutants_table(report: &MutationReport) -> Table {
    let mut table = Table::new(&[
        "program",
        "mutants",
        "caught",
        "slip through",
        "may slip through",
        "no difference found",
    ]);
    let has_guesses = report.count(MutantClass::MaySlipThrough) > 0;
    for program in &report.programs {
        let slips = program.count(MutantClass::SlipsThrough);
        table.row([
            program.file.as_str().into(),
            program.mutants.len().into(),
            program.count(MutantClass::Caught).into(),
            Cell::styled(if slips == 0 { GREEN } else { RED }, slips),
            if has_guesses {
                Cell::styled(YELLOW, program.count(MutantClass::MaySlipThrough))
            } else {
                "".into()
            },
            program.count(MutantClass::NoDifference).into(),
        ]);
    }
    table
}

pub(super) fn mutant_counts(report: &MutationReport) -> String {
    let [caught, slips, guessed, same] = [
        MutantClass::Caught,
        MutantClass::SlipsThrough,
        MutantClass::MaySlipThrough,
        MutantClass::NoDifference,
    ]
    .map(|it| report.count(it));
    let guessed = if guessed > 0 { format!(", {guessed} may slip through") } else { String::new() };
    let verb = if slips == 1 { "slips" } else { "slip" };
    format!("{caught} caught, {slips} {verb} through{guessed}, {same} with no difference found")
}

/// What the counts of the mutants rest on, and what they leave out.
pub(super) fn mutation_remarks(report: &MutationReport) -> Vec<String> {
    let mut remarks = Vec::new();
    if report.runs > 0 {
        let spec = if report.inferred_spec.is_some() {
            ", made from the spec that `infer` gives"
        } else {
            ""
        };
        remarks.push(format!(
            "the search tried {}{spec}; seed {}",
            text::count(report.runs as usize, "input"),
            report.seed
        ));
    }
    let sum = |count: fn(&MutatedSource) -> usize| report.programs.iter().map(count).sum::<usize>();
    let unlisted = [
        (sum(|it| it.never_run), "in code that never ran"),
        (sum(|it| it.not_compiling), "that did not compile"),
        (sum(|it| it.left_out), "beyond the limits on their number"),
    ];
    let unlisted: Vec<_> = unlisted
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, why)| format!("{count} {why}"))
        .collect();
    if !unlisted.is_empty() {
        remarks.push(format!("mutants not counted: {}", unlisted.join(", ")));
    }
    let unfinished = report.mutants().filter(|mutant| mutant.untried_cases > 0).count();
    if unfinished > 0 {
        remarks.push(format!(
            "the time was up before {} had been tried on every case; --for allows longer",
            text::count(unfinished, "mutant")
        ));
    }
    remarks.extend(report.notes.iter().cloned());
    remarks
}

fn added_table(added: &[AddedCase]) -> Table {
    let mut table = Table::new(&["case", "bytes", "purpose"]);
    for AddedCase { name, bytes, purposes, .. } in added {
        let more = if purposes.len() > 1 {
            format!(", and {} more", purposes.len() - 1)
        } else {
            String::new()
        };
        table.row([
            name.into(),
            bytes.into(),
            (purposes.first().cloned().unwrap_or_default() + &more).into(),
        ]);
    }
    table
}

pub(super) fn catches_line(Catches { cases, caught, wrong }: Catches) -> String {
    let verb = if cases == 1 { "catches" } else { "catch" };
    format!(
        "{} {verb} {caught} of {}",
        text::count(cases, "case"),
        text::count(wrong, "known mistake")
    )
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
