//! The text of each finished report.

use super::failure::{evidence, section};
use super::{BAD, Cell, DOUBTFUL, FAINT, GOOD, STRONG, Table, paint, style_of};
use crate::error::Exit;
use crate::report::{
    Body, CaseReport, Counterexample, Diagnosis, GradeReport, Margin, ProblemName, ProblemReport,
    Report, Severity, Shrinking, StrengthReport, StressReport, SubmissionReport, Verdict,
    VerifyReport,
};
use crate::text;

const FAILURES_SHOWN: usize = 3;
const FINDINGS_SHOWN: usize = 30;

pub(super) fn finished(report: &Report, verbose: bool) -> String {
    let table = || summary_table(report).render();
    match &report.body {
        Body::Grade(GradeReport { submissions, name, .. }) if submissions.len() == 1 => {
            failures(&submissions[0], name, if verbose { usize::MAX } else { FAILURES_SHOWN })
                + &submission(&submissions[0])
        }
        Body::Grade(grade) => {
            let failed = grade.submissions.iter().filter(|run| run.verdict != Verdict::Ac);
            let details = |run: &SubmissionReport| {
                format!(
                    "{}{}{}",
                    paint(STRONG, text::line(&run.name)),
                    failures(run, &grade.name, 1),
                    remarks(run)
                )
            };
            failed.map(|run| details(run) + "\n").collect::<String>() + &table()
        }
        Body::Stress(stress) => hunt(stress),
        Body::Strength(strength) => table() + &strength_total(strength),
        Body::Verify(verify) => format!("\n{}{}", table(), verify_total(verify)),
    }
}

pub(super) fn case_line(case: &CaseReport) -> String {
    let verdict = paint(style_of(case.verdict), format!("{:<3}", case.verdict));
    let said = case
        .message
        .as_deref()
        .filter(|_| !matches!(case.verdict, Verdict::Ac | Verdict::Je))
        .and_then(|message| message.lines().next());
    let said = said
        .map(|message| format!("  {}", text::line(&text::head(message.as_bytes(), 120))))
        .unwrap_or_default();
    let alone = if case.rerun_alone { "  (rerun alone)" } else { "" };
    format!(
        "{verdict} {:<36} {:>8} {:>10}{said}{alone}\n",
        text::line(&case.name),
        text::time(case.cpu),
        text::memory(case.memory_kib)
    )
}

/// The smallest failures, which are the easiest to understand.
fn failures(run: &SubmissionReport, problem: &ProblemName, most: usize) -> String {
    let mut shown: Vec<_> =
        run.failures().filter_map(|case| Some((case, case.failure.as_deref()?))).collect();
    shown.sort_by_key(|(_, evidence)| evidence.input.len());
    let block = |&(case, found): &(&CaseReport, &_)| {
        let message =
            text::block(case.message.as_deref().unwrap_or_default()).replace('\n', "\n  | ");
        format!(
            "\n{} {}: {message}\n{}",
            paint(style_of(case.verdict), case.verdict),
            paint(STRONG, text::line(&case.name)),
            evidence(found, problem, 14)
        )
    };
    let message = run.message.as_deref().map(|message| match run.verdict {
        Verdict::Ce => compile_error(message),
        verdict => format!("\n{} {}\n", paint(BAD, verdict), text::block(message)),
    });
    shown.iter().take(most).map(block).chain(message).collect()
}

fn submission(run: &SubmissionReport) -> String {
    let language = run
        .language
        .as_ref()
        .map(|language| format!(" ({})", text::line(language)))
        .unwrap_or_default();
    let score = run.score.map(|score| format!(", score {score}")).unwrap_or_default();
    let mut shown = format!(
        "\n{} {}{language}",
        paint(style_of(run.verdict), run.verdict),
        paint(STRONG, text::line(&run.name))
    );
    let (Some(slowest), Some(largest)) = (run.slowest(), run.largest()) else {
        return shown + "\n";
    };
    shown += &format!(": {} passed{}{score}\n", passed(run), tally(run));
    let share = slowest.cpu.div_duration_f64(run.limits.time) * 100.0;
    shown += &section(
        "slowest",
        [format!(
            "{} on {}, {share:.0}% of {}",
            text::time(slowest.cpu),
            text::line(&slowest.name),
            text::time(run.limits.time)
        )],
    );
    shown += &section(
        "largest",
        [format!(
            "{} on {}, of {} MiB",
            text::memory(largest.memory_kib),
            text::line(&largest.name),
            run.limits.memory_mib
        )],
    );
    let groups = run.groups.iter().map(|group| {
        format!(
            "{} {:>6}  {}",
            paint(style_of(group.verdict), format!("{:<3}", group.verdict)),
            group.score,
            text::line(&group.name)
        )
    });
    shown + &section("groups", groups) + &remarks(run)
}

fn remarks(run: &SubmissionReport) -> String {
    let not_run = run.stopped.zip(run.not_run.first()).map(|(why, first)| {
        format!("{}, from {}: {why}", text::count(run.not_run.len(), "case"), text::line(first))
    });
    section("not run", not_run) + &diagnosis(run.diagnosis.as_ref())
}

fn diagnosis(found: Option<&Diagnosis>) -> String {
    found
        .map(|found| {
            format!("  {} {}\n", paint(STRONG, "behaves like:"), text::line(&found.behaves_like))
        })
        .unwrap_or_default()
}

fn passed(run: &SubmissionReport) -> String {
    format!(
        "{} of {}",
        run.cases.len() - run.failures().count(),
        run.cases.len() + run.not_run.len()
    )
}

fn tally(run: &SubmissionReport) -> String {
    let mut verdicts: Vec<_> = run.failures().map(|case| case.verdict).collect();
    verdicts.sort();
    verdicts.chunk_by(PartialEq::eq).map(|same| format!(", {} {}", same.len(), same[0])).collect()
}

fn compile_error(message: &str) -> String {
    format!(
        "\n{} it does not compile:{}\n",
        paint(BAD, Verdict::Ce),
        text::block(&text::quoted_below(message))
    )
}

fn hunt(report: &StressReport) -> String {
    if let Some(message) = &report.compile_error {
        return compile_error(message);
    }
    let rate = report.runs as f64 / report.elapsed.as_secs_f64().max(1e-6);
    let capped = report.size_cap.map(|cap| format!(", up to size {cap}")).unwrap_or_default();
    let effort = format!(
        "{} in {} ({rate:.0} a second{capped}), seed {}",
        text::count(report.runs as usize, "run"),
        text::time(report.elapsed),
        report.seed
    );
    if let Some(found) = &report.counterexample {
        return format!("{}{}", counterexample(found, &report.name), section("hunt", [effort]));
    }
    let mut shown = format!("{} no failure in {effort}\n", paint(GOOD, "OK"));
    if let Some(slowest) = &report.slowest {
        let figures = format!(
            "{} of {}, {}, on {} bytes from {}",
            text::time(slowest.cpu),
            text::time(report.limits.time),
            text::memory(slowest.memory_kib),
            slowest.bytes,
            text::line(&slowest.origin)
        );
        shown += &(section("slowest", [figures])
            + &section("saved", slowest.saved.iter().map(|path| text::line(path)))
            + &section("rerun", [text::line(&slowest.rerun)]));
    }
    shown
}

fn counterexample(found: &Counterexample, problem: &ProblemName) -> String {
    let message = text::block(found.message.as_deref().unwrap_or_default()).replace('\n', "\n  | ");
    let sizes = format!(
        "{} to {} bytes in {}, {}",
        found.original_bytes,
        found.evidence.input.len(),
        text::time(found.shrink_time),
        text::count(found.shrink_runs as usize, "run")
    );
    let shrunk = match found.shrinking {
        Shrinking::Finished => Some(sizes),
        Shrinking::OutOfTime => {
            Some(format!("{sizes}; the best so far, and --shrink-for allows longer"))
        }
        Shrinking::Unavailable => {
            Some("not at all; that takes --spec, --validator or --generator".into())
        }
        Shrinking::Skipped => None,
    };
    let flaky = found.flaky.map(|flaky| {
        paint(
            DOUBTFUL,
            format!("it failed {} of {} runs on this same input", flaky.failed, flaky.runs),
        )
    });
    [
        format!("\n{} {message}\n", paint(style_of(found.verdict), found.verdict)),
        evidence(&found.evidence, problem, 30),
        section("saved", found.saved.iter().map(|path| text::line(path))),
        section("from", [text::line(&found.origin)]),
        section("shrunk", shrunk),
        section("flaky", flaky),
        diagnosis(found.diagnosis.as_ref()),
    ]
    .concat()
}

fn strength_total(report: &StrengthReport) -> String {
    let (all, surviving) = (report.mistakes.len(), report.survivors().count());
    let survivors = report.survivors().map(|mistake| {
        format!(
            "{} {}: {}\n",
            paint(BAD, "survives"),
            text::line(&mistake.name),
            text::line(&mistake.about)
        )
    });
    format!(
        "\n{}{} catch {} of {}\n",
        survivors.collect::<String>(),
        text::count(report.cases.len(), "case"),
        all - surviving,
        text::count(all, "mistake")
    )
}

fn outcome(report: &ProblemReport, strict: bool) -> Cell {
    match report.exit(strict) {
        Exit::Passed => Cell::styled(GOOD, "ok"),
        Exit::JudgeFailed => Cell::styled(BAD, "JE"),
        _ => Cell::styled(BAD, "FAIL"),
    }
}

/// One problem's findings, as soon as it is done.
pub(super) fn problem(report: &ProblemReport, strict: bool, verbose: bool) -> String {
    let label =
        if report.exit(strict) == Exit::Passed { paint(GOOD, "ok  ") } else { paint(BAD, "FAIL") };
    let mut shown = format!(
        "{label} {} {}\n",
        paint(STRONG, text::line(&report.name.problem)),
        paint(FAINT, format!("({})", text::time(report.elapsed)))
    );
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let most = if verbose { usize::MAX } else { FINDINGS_SHOWN };
    for finding in findings.iter().take(most) {
        let label = if finding.severity == Severity::Warning {
            paint(DOUBTFUL, "warning")
        } else {
            paint(BAD, "error")
        };
        shown +=
            &format!("  {label}: {}\n", text::block(&finding.to_string()).replace('\n', "\n  "));
    }
    if findings.len() > most {
        shown += &format!("  and {} more; --verbose shows them\n", findings.len() - most);
    }
    if verbose && !report.submissions.is_empty() {
        shown.extend(
            submissions_table(&report.submissions)
                .render()
                .lines()
                .map(|line| format!("  {line}\n")),
        );
    }
    shown
}

fn verify_total(report: &VerifyReport) -> String {
    let failed = report
        .problems
        .iter()
        .filter(|problem| problem.exit(report.strict) != Exit::Passed)
        .count();
    let all = text::count(report.problems.len(), "problem");
    if failed == 0 {
        format!("\n{}\n", paint(GOOD, format!("{all} verified")))
    } else {
        format!("\n{}\n", paint(BAD, format!("{failed} of {all} failed")))
    }
}

fn submissions_table(runs: &[SubmissionReport]) -> Table {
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
