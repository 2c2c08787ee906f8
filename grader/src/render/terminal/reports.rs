//! The text of each finished report.

use super::failure::{compile_error_text, diagnosis_line, failure_text, message_text, section};
use super::mutants::{findings_text, harden_total, mutation_total, purposes_text, remark_lines};
use super::stress::stress_text;
use crate::model::{
    CaseReport, GradeReport, MistakeResult, Points, ProblemName, ProblemReport, Report, ReportBody,
    Severity, StrengthReport, SubmissionReport, Verdict, VerifyReport,
};
use crate::render::mutants::mutant_counts;
use crate::render::style::{BOLD, DIM, GREEN, RED, YELLOW, paint, style_of};
use crate::render::summary::{mistakes_table, passed_count, submissions_table, summary_table};
use crate::util::{Exit, text};

const FAILURES_SHOWN: usize = 3;
const FINDINGS_SHOWN: usize = 30;

pub(super) fn report_text(report: &Report, verbose: bool) -> String {
    let table = || summary_table(report).render();
    match &report.body {
        ReportBody::Grade(GradeReport { submissions, name, .. }) if submissions.len() == 1 => {
            failures(&submissions[0], name, if verbose { usize::MAX } else { FAILURES_SHOWN })
                + &submission(&submissions[0])
        }
        ReportBody::Grade(grade) => {
            let is_notable =
                |run: &&SubmissionReport| run.verdict != Verdict::Ac || points_range(run).is_some();
            let failed = grade.submissions.iter().filter(is_notable);
            let details = |run: &SubmissionReport| {
                let mut shown = failures(run, &grade.name, 1);
                if shown.is_empty() {
                    shown.push('\n');
                }
                format!("{}{shown}{}", paint(BOLD, text::line(&run.name)), remarks(run))
            };
            failed.map(|run| details(run) + "\n").collect::<String>() + &table()
        }
        ReportBody::Stress(stress) => stress_text(stress),
        ReportBody::Strength(strength) => match &strength.mutation {
            None => mistakes_text(strength),
            Some(mutation) => {
                let mistakes = if strength.mistakes.is_empty() {
                    String::new()
                } else {
                    mistakes_text(strength) + "\n"
                };
                mistakes
                    + &findings_text(mutation, &strength.name, verbose)
                    + &table()
                    + &mutation_total(mutation, verbose)
            }
        },
        ReportBody::Harden(harden) => {
            let added = match verbose {
                _ if harden.added.is_empty() => String::new(),
                true => purposes_text(&harden.added) + "\n",
                false => table() + "\n",
            };
            let findings = harden
                .strength
                .mutation
                .iter()
                .map(|it| findings_text(it, &harden.strength.name, verbose));
            findings.collect::<String>()
                + &added
                + &survivor_lines(&harden.strength)
                + &harden_total(harden, verbose)
        }
        ReportBody::Verify(verify) => format!("\n{}{}", table(), verify_total(verify)),
    }
}

pub(super) fn case_line(case: &CaseReport) -> String {
    let verdict = paint(style_of(case.verdict), format!("{:<3}", case.verdict));
    let said = match case.message.as_deref().and_then(|message| message.lines().next()) {
        Some(line) if !matches!(case.verdict, Verdict::Ac | Verdict::Je) => {
            format!("  {}", text::line(&text::head(line.as_bytes(), 120)))
        }
        _ => String::new(),
    };
    let points = case.points.map(|points| format!("  [{points}]")).unwrap_or_default();
    let alone = if case.rerun_alone { "  (rerun alone)" } else { "" };
    format!(
        "{verdict} {:<36} {:>8} {:>10}{points}{said}{alone}\n",
        text::line(&case.name),
        text::time(case.cpu),
        text::memory(case.memory_kib)
    )
}

/// The smallest failures, which are the easiest to understand.
fn failures(run: &SubmissionReport, problem: &ProblemName, most: usize) -> String {
    let mut shown: Vec<_> =
        run.failures().filter_map(|case| Some((case, case.failure.as_deref()?))).collect();
    shown.sort_by_key(|(_, details)| details.input.len());
    let block = |&(case, found): &(&CaseReport, &_)| {
        let message = message_text(case.message.as_deref().unwrap_or_default());
        format!(
            "\n{} {}: {message}\n{}",
            paint(style_of(case.verdict), case.verdict),
            paint(BOLD, text::line(&case.name)),
            failure_text(found, problem, 14)
        )
    };
    let message = run.message.as_deref().map(|message| match run.verdict {
        Verdict::Ce => compile_error_text(message),
        verdict => format!("\n{} {}\n", paint(RED, verdict), text::block(message)),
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
        paint(BOLD, text::line(&run.name))
    );
    let (Some(slowest), Some(largest)) = (run.slowest(), run.largest()) else {
        return shown
            + if run.verdict == Verdict::Ac { ": this shard has no cases\n" } else { "\n" };
    };
    shown += &format!(": {} passed{}{score}\n", passed_count(run), failure_counts(run));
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
    let is_excused =
        largest.verdict != Verdict::Mle && largest.memory_kib > run.limits.memory_mib * 1024;
    let excuse = if is_excused { " and what the runtime itself needs" } else { "" };
    shown += &section(
        "largest",
        [format!(
            "{} on {}, of {} MiB{excuse}",
            text::memory(largest.memory_kib),
            text::line(&largest.name),
            run.limits.memory_mib
        )],
    );
    let groups = run.groups.iter().map(|group| {
        let blocked = group.blocked_by.as_deref().map(text::line);
        format!(
            "{} {:>6}  {}{}",
            paint(style_of(group.verdict), format!("{:<3}", group.verdict)),
            group.score,
            text::line(&group.name),
            blocked.map(|name| format!(", which requires {name} to pass")).unwrap_or_default()
        )
    });
    shown + &section("groups", groups) + &remarks(run)
}

fn remarks(run: &SubmissionReport) -> String {
    let not_run = run.stopped.zip(run.not_run.first()).map(|(why, first)| {
        format!("{}, from {}: {why}", text::count(run.not_run.len(), "case"), text::line(first))
    });
    let no_score =
        run.score_incomplete.then(|| "none, as it depends on cases that were not judged".into());
    section("points", points_range(run))
        + &section("score", no_score)
        + &section("not run", not_run)
        + &diagnosis_line(run.diagnosis.as_ref())
}

/// What the checker awarded, where no score sums it up.
fn points_range(run: &SubmissionReport) -> Option<String> {
    if run.score.is_some() {
        return None;
    }
    let awarded = run.cases.iter().filter_map(|case| Some((case.points?, &case.name)));
    let value = |points| match points {
        Points::Score(value) | Points::Multiplier(value) => value,
    };
    let (least, case) = awarded.clone().min_by(|a, b| value(a.0).total_cmp(&value(b.0)))?;
    let cases = text::count(awarded.count(), "case");
    Some(format!("given on {cases}; the least is {least}, on {}", text::line(case)))
}

fn failure_counts(run: &SubmissionReport) -> String {
    let mut verdicts: Vec<_> = run.failures().map(|case| case.verdict).collect();
    verdicts.sort();
    verdicts.chunk_by(PartialEq::eq).map(|same| format!(", {} {}", same.len(), same[0])).collect()
}

fn survivor_lines(report: &StrengthReport) -> String {
    let line = |mistake: &MistakeResult| {
        format!(
            "{} {}: {}\n",
            paint(RED, "survives"),
            text::line(&mistake.name),
            text::line(&mistake.about)
        )
    };
    report.survivors().map(line).collect()
}

fn mistakes_text(report: &StrengthReport) -> String {
    let (all, surviving) = (report.mistakes.len(), report.survivors().count());
    format!(
        "{}\n{}{} catch {} of {}\n",
        mistakes_table(&report.mistakes).render(),
        survivor_lines(report),
        text::count(report.cases.len(), "case"),
        all - surviving,
        text::count(all, "mistake")
    )
}

/// One problem's findings, as soon as it is done.
pub(super) fn problem_text(report: &ProblemReport, strict: bool, verbose: bool) -> String {
    let label =
        if report.exit(strict) == Exit::Passed { paint(GREEN, "ok  ") } else { paint(RED, "FAIL") };
    let mut shown = format!(
        "{label} {} {}\n",
        paint(BOLD, text::line(&report.name.problem)),
        paint(DIM, format!("({})", text::time(report.elapsed)))
    );
    let findings = report.sorted_findings();
    let most = if verbose { usize::MAX } else { FINDINGS_SHOWN };
    for finding in findings.iter().take(most) {
        let label = if finding.severity == Severity::Warning {
            paint(YELLOW, "warning")
        } else {
            paint(RED, "error")
        };
        let name = finding.kind.map(|name| paint(DIM, format!(" [{name}]"))).unwrap_or_default();
        let words = text::block(&finding.to_string()).replace('\n', "\n  ");
        shown += &format!("  {label}: {words}{name}\n");
    }
    if findings.len() > most {
        shown += &format!("  and {} more; --verbose shows them\n", findings.len() - most);
    }
    if report.allowed > 0 {
        let allowed = format!("{} allowed", text::count(report.allowed, "warning"));
        shown += &format!("  {}\n", paint(DIM, allowed));
    }
    if let Some(mutation) = report.strength.as_ref().and_then(|it| it.mutation.as_ref()) {
        shown += &section(
            "mutants",
            [mutant_counts(mutation)].into_iter().chain(remark_lines(mutation)),
        );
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
        format!("\n{}\n", paint(GREEN, format!("{all} verified")))
    } else {
        format!("\n{}\n", paint(RED, format!("{failed} of {all} failed")))
    }
}
