//! The text of a stress test's result.

use super::failure::{compile_error_text, diagnosis_line, failure_text, message_text, section};
use crate::model::{Counterexample, ProblemName, Shrinking, StressReport};
use crate::render::style::{GREEN, YELLOW, paint, style_of};
use crate::render::summary::coverage_lines;
use crate::util::text;

pub(super) fn stress_start_line(seed: u64, stored: u64) -> String {
    match stored {
        0 => format!("seed {seed}\n"),
        _ => format!("seed {seed}; {} first\n", text::count(stored as usize, "stored input")),
    }
}

pub(super) fn stress_text(report: &StressReport) -> String {
    if let Some(message) = &report.compile_error {
        return compile_error_text(message);
    }
    let rate = report.runs as f64 / report.elapsed.as_secs_f64().max(1e-6);
    let effort = format!(
        "{} in {} ({rate:.0} a second), seed {}",
        text::count(report.runs as usize, "run"),
        text::time(report.elapsed),
        report.seed
    );
    if let Some(found) = &report.counterexample {
        return format!("{}{}", counterexample(found, &report.name), section("hunt", [effort]));
    }
    let label = if report.warning.is_some() { paint(YELLOW, "WEAK") } else { paint(GREEN, "OK") };
    let (possible, failure) = match &report.possible_counterexample {
        Some(found) => (counterexample(found, &report.name) + "\n", "certain failure"),
        None => (String::new(), "failure"),
    };
    let mut shown = format!("{possible}{label} no {failure} in {effort}\n")
        + &section("covered", coverage_lines(report))
        + &section("warning", report.warning.as_deref().map(text::line));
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
    let message = message_text(found.message.as_deref().unwrap_or_default());
    let sizes = format!(
        "{} to {} bytes in {}, {}",
        found.original_bytes,
        found.details.input.len(),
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
            YELLOW,
            format!("it failed {} of {} runs on this same input", flaky.failed, flaky.runs),
        )
    });
    [
        format!("\n{} {message}\n", paint(style_of(found.verdict), found.verdict)),
        failure_text(&found.details, problem, 30),
        saved_or_whole(found),
        section("from", [text::line(&found.origin)]),
        section("shrunk", shrunk),
        section("flaky", flaky),
        section("warning", found.caveat().map(|caveat| paint(YELLOW, caveat))),
        diagnosis_line(found.diagnosis.as_ref()),
    ]
    .concat()
}

/// An input that is saved nowhere must not be lost to a cut.
fn saved_or_whole(found: &Counterexample) -> String {
    if !found.saved.is_empty() {
        return section("saved", found.saved.iter().map(|path| text::line(path)));
    }
    let lines = found.details.input.lines().map(|line| format!("| {}", text::line(line)));
    section("saved", ["nowhere; the whole input is:".into()].into_iter().chain(lines))
}
