//! The text of each finished report.

use super::failure::{evidence, section};
use super::hunt::hunt;
use super::summary::{submissions_table, summary_table};
use super::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, paint, style_of};
use crate::error::Exit;
use crate::report::{
    Body, CaseReport, Diagnosis, GradeReport, ProblemName, ProblemReport, Report, Severity,
    StrengthReport, SubmissionReport, Verdict, VerifyReport,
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
        return shown
            + if run.verdict == Verdict::Ac { ": this shard has no cases\n" } else { "\n" };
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

pub(super) fn diagnosis(found: Option<&Diagnosis>) -> String {
    found
        .map(|found| {
            format!("  {} {}\n", paint(STRONG, "behaves like:"), text::line(&found.behaves_like))
        })
        .unwrap_or_default()
}

pub(super) fn passed(run: &SubmissionReport) -> String {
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

pub(super) fn compile_error(message: &str) -> String {
    format!(
        "\n{} it does not compile:{}\n",
        paint(BAD, Verdict::Ce),
        text::block(&text::quoted_below(message))
    )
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
