//! Shows one failure: its input, the diff, the end of stderr, and how to run it again.

use anstyle::AnsiColor;

use crate::model::{Change, Diagnosis, FailureDetails, ProblemName, Verdict, find_builtin};
use crate::render::picture::draw_for_report;
use crate::render::style::{BOLD, DIM, RED, paint};
use crate::util::text;

const WIDTH: usize = 100;
/// A map up to this side is drawn.
const DRAWN_SIDE: usize = 24;

/// A labelled block of lines that are already safe to print.
pub(super) fn section(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("  {} {line}\n", paint(DIM, format!("{label:<8}"))))
        .collect()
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
    if details.diff.is_empty() {
        for (label, content) in [("expected", &details.expected), ("actual", &details.actual)]
            .into_iter()
            .filter(|(_, content)| !content.is_empty())
        {
            shown += &section(label, excerpt(content, 4));
        }
    }
    let mut previous = None;
    for line in &details.diff {
        let (label, style) = match line.change {
            Change::Same => ("", DIM),
            Change::Expected => ("expected", AnsiColor::Green.on_default()),
            Change::Actual => ("actual", AnsiColor::Red.on_default()),
        };
        let label = if previous.replace(line.change) == Some(line.change) { "" } else { label };
        shown +=
            &section(label, [paint(style, format!("{} {}", line.change.sign(), line.visible()))]);
    }
    let stderr: Vec<_> = details.stderr.trim_end().lines().collect();
    if !stderr.is_empty() {
        shown += &section(
            "stderr",
            excerpt(&stderr[stderr.len().saturating_sub(8)..].join("\n").replace('\t', "    "), 8),
        );
    }
    shown + &section("rerun", [text::line(&details.rerun)])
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
