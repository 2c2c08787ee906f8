//! The two matrices as data. A script lays out one page of them at a time, because a browser takes
//! seconds over a table of thousands of rows.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::failures::Failure;
use super::gauge::Gauge;
use crate::model::{CaseReport, MistakeResult, StrengthReport, SubmissionReport, Verdict};
use crate::util::text;

const MESSAGE_BYTES: usize = 120;

#[derive(Serialize)]
struct VerdictMatrix {
    cases: Vec<String>,
    submissions: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    /// One for each case; none where it was not run.
    cells: Vec<Option<MatrixCell>>,
}

#[derive(Serialize)]
struct MatrixCell {
    verdict: Verdict,
    time: Gauge,
    memory: Gauge,
    /// The failure on the page that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<usize>,
    /// In place of a failure for which the page has no room; or the points of a pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

/// Submissions × cases, given each submission with its failures on the page.
pub(super) fn verdicts<'a>(
    runs: impl Iterator<Item = (&'a SubmissionReport, &'a [Failure<'a>])> + Clone,
) -> String {
    let named = runs.clone().flat_map(|(run, _)| {
        run.cases
            .iter()
            .map(|case| case.name.as_str())
            .chain(run.not_run.iter().map(String::as_str))
    });
    let mut seen = HashSet::new();
    let names: Vec<_> = named.filter(|&name| seen.insert(name)).collect();
    let column = |(run, failures): (&SubmissionReport, &[Failure<'_>])| {
        let cases: HashMap<_, _> = run.cases.iter().map(|case| (&*case.name, case)).collect();
        let ids: HashMap<_, _> =
            failures.iter().map(|shown| (&*shown.case.name, shown.id)).collect();
        let cell = |name| Some(MatrixCell::of(cases.get(name)?, run, ids.get(name).copied()));
        Column { name: text::line(&run.name), cells: names.iter().map(cell).collect() }
    };
    embedded(&VerdictMatrix {
        cases: names.iter().map(|name| text::line(name)).collect(),
        submissions: runs.map(column).collect(),
    })
}

impl MatrixCell {
    fn of(case: &CaseReport, run: &SubmissionReport, failure: Option<usize>) -> Self {
        let is_unexplained = failure.is_none() && case.verdict != Verdict::Ac;
        Self {
            verdict: case.verdict,
            time: Gauge::time(case.cpu, &run.limits),
            memory: Gauge::memory(case.memory_kib, &run.limits),
            failure,
            message: if is_unexplained {
                case.message.as_deref().map(brief)
            } else {
                case.points.map(|points| points.to_string())
            },
        }
    }
}

/// The start of a message's first line.
pub(super) fn brief(message: &str) -> String {
    text::line(&text::head(message.lines().next().unwrap_or_default().as_bytes(), MESSAGE_BYTES))
}

#[derive(Serialize)]
struct MistakeMatrix {
    cases: Vec<String>,
    mistakes: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    about: String,
    count: usize,
    /// For each case, `1` if it catches the mistake and `0` if not.
    caught: String,
}

/// Mistakes × cases, the least often caught first. Survivors, which the page lists apart, come last.
pub(super) fn catches(report: &StrengthReport) -> String {
    let row = |mistake: &MistakeResult| {
        let caught_by: HashSet<_> = mistake.caught_by.iter().collect();
        let digit = |case| if caught_by.contains(case) { '1' } else { '0' };
        Row {
            name: text::line(&mistake.name),
            about: text::line(&mistake.about),
            count: caught_by.len(),
            caught: report.cases.iter().map(digit).collect(),
        }
    };
    let mut mistakes: Vec<_> = report.mistakes.iter().map(row).collect();
    mistakes.sort_by_key(|mistake| (mistake.count == 0, mistake.count));
    embedded(&MistakeMatrix {
        cases: report.cases.iter().map(|name| text::line(name)).collect(),
        mistakes,
    })
}

/// JSON for a script element, which `</script>` would end and `<!--` would keep from ending.
fn embedded(data: &impl Serialize) -> String {
    // Serialising fails only on maps with odd keys, and there are none.
    serde_json::to_string(data).unwrap_or_default().replace('<', "\\u003c")
}
