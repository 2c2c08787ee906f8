//! Shows one failure: its input, the diff or the dialogue, the end of stderr, and how to run it again.

use anstyle::AnsiColor;

use crate::model::{
    Change, Diagnosis, DialogueLine, DiffLine, FailureDetails, ProblemName, Verdict, find_builtin,
    with_gaps,
};
use crate::render::picture::draw_for_report;
use crate::render::style::{BOLD, DIM, RED, paint};
use crate::util::text;

const WIDTH: usize = 100;
/// A map up to this side is drawn.
const DRAWN_SIDE: usize = 24;
/// How many lines are shown from each end of a dialogue.
const DIALOGUE_START: usize = 6;
const DIALOGUE_END: usize = 14;

/// A labelled block of lines that are already safe to print.
pub(super) fn section(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("  {} {line}\n", paint(DIM, format!("{label:<8}"))))
        .collect()
}

/// A verdict's message, whose later lines are a program's own.
pub(super) fn message_text(message: &str) -> String {
    text::block(message).replace('\n', "\n  | ")
}

/// The first lines of a program's text, each behind a bar so that none can pass for the judge's.
fn excerpt(content: &str, most: usize) -> Vec<String> {
    let lines: Vec<_> = content.split_terminator('\n').collect();
    let shown = lines.iter().take(most).map(|line| {
        format!("{} {}", paint(DIM, '|'), text::line(&text::head(line.as_bytes(), WIDTH)))
    });
    let remark = match lines.len() {
        0 => Some("(nothing)"),
        length => (length > most).then_some("…"),
    };
    shown.chain(remark.map(|remark| paint(DIM, remark))).collect()
}

pub(super) fn failure_text(
    details: &FailureDetails,
    problem: &ProblemName,
    input_lines: usize,
) -> String {
    let mut shown = section("input", excerpt(&details.input, input_lines));
    let scene = problem
        .builtin
        .as_deref()
        .and_then(find_builtin)
        .and_then(|builtin| builtin.scene(details.input.as_bytes()).ok());
    if let Some(scene) =
        scene.filter(|scene| scene.rows.max(scene.columns) <= DRAWN_SIDE.min(input_lines))
    {
        shown += &section("route", draw_for_report(&scene).lines().map(String::from));
    }
    shown += &match &details.dialogue {
        Some(dialogue) => section("dialogue", dialogue_lines(dialogue)),
        None if details.diff.is_empty() => outputs(details),
        None => {
            [Change::Expected, Change::Actual].map(|side| diff_side(&details.diff, side)).concat()
        }
    };
    let stderr: Vec<_> = details.stderr.trim_end().lines().collect();
    if !stderr.is_empty() {
        shown += &section(
            "stderr",
            excerpt(&stderr[stderr.len().saturating_sub(8)..].join("\n").replace('\t', "    "), 8),
        );
    }
    // A mutant is in no file, so there is no command for it.
    shown + &section("rerun", (!details.rerun.is_empty()).then(|| text::line(&details.rerun)))
}

fn outputs(details: &FailureDetails) -> String {
    let both = [("expected", &details.expected), ("actual", &details.actual)];
    let shown = both.into_iter().filter(|(_, content)| !content.is_empty());
    shown.map(|(label, content)| section(label, excerpt(content, 4))).collect()
}

/// The lines of one output around the first difference. Those that the other lacks have a sign.
fn diff_side(diff: &[DiffLine], side: Change) -> String {
    let (label, colour) = match side {
        Change::Expected => ("expected", AnsiColor::Green),
        _ => ("actual", AnsiColor::Red),
    };
    let own: Vec<_> =
        diff.iter().filter(|line| [side, Change::Same].contains(&line.change)).collect();
    let remark = match own.first() {
        None => Some("(nothing)".into()),
        Some(first) => (first.line > 1).then(|| format!("(from line {})", first.line)),
    };
    let lines = own.iter().map(|line| match line.change {
        Change::Same => format!("{} {}", paint(DIM, '|'), line.visible()),
        _ => paint(colour.on_default(), format!("{} {}", side.sign(), line.visible())),
    });
    section(label, remark.map(|remark| paint(DIM, remark)).into_iter().chain(lines))
}

/// Its start, and its end, where the failure is.
fn dialogue_lines(dialogue: &[DialogueLine]) -> Vec<String> {
    if dialogue.is_empty() {
        return vec![paint(DIM, "(nothing was said)")];
    }
    let (first, rest) = dialogue.split_at(dialogue.len().min(DIALOGUE_START));
    let is_long = rest.len() > DIALOGUE_END + DIALOGUE_START;
    let last = if is_long { &rest[rest.len() - DIALOGUE_END..] } else { rest };
    let mut lines = Vec::new();
    for (gap, said) in with_gaps(first.iter().chain(last)) {
        if gap > 0 {
            lines.push(paint(DIM, format!("({} left out)", text::count(gap, "line"))));
        }
        let words = text::line(&text::head(said.text.as_bytes(), WIDTH));
        lines.push(format!("{} {words}", paint(DIM, format!("{} |", said.from))));
    }
    lines
}

pub(super) fn diagnosis_line(found: Option<&Diagnosis>) -> String {
    found
        .map(|found| {
            format!("  {} {}\n", paint(BOLD, "behaves like:"), text::line(&found.behaves_like))
        })
        .unwrap_or_default()
}

pub(super) fn compile_error_text(message: &str) -> String {
    format!(
        "\n{} it does not compile:{}\n",
        paint(RED, Verdict::Ce),
        text::block(&text::quoted_below(message))
    )
}
