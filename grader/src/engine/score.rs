//! Adds up a submission's cases to its verdict and score.

use crate::error::{Error, Result};
use crate::problem::{Group, Mark, Part, Rule, Tally};
use crate::report::{CaseReport, SubmissionReport, Verdict};
use crate::text;

/// Sets the verdict, and the scores if the groups have any. `grader` is the package's own.
pub(super) fn settle(
    report: &mut SubmissionReport,
    groups: Option<&Group>,
    grader: Option<&Part>,
) -> Result<()> {
    if report.cases.iter().any(|case| case.verdict == Verdict::Je) {
        report.verdict = Verdict::Je;
        return Ok(());
    }
    let first_failure = report.failures().next().map(|case| case.verdict);
    report.verdict = first_failure.unwrap_or(Verdict::Ac);
    let Some(root) = groups else { return Ok(()) };
    let custom = |flags: &[String], marks: &[Mark]| by_grader(grader, flags, marks);
    let mut groups = Tally::of(root, &report.cases, &custom)?.groups;
    let Some(whole) = groups.pop() else { return Ok(()) };
    if matches!(root.rule, Rule::Legacy(_)) {
        report.verdict = whole.verdict;
    }
    if root.scored {
        (report.score, report.groups) = (Some(whole.score), groups);
    }
    Ok(())
}

/// The cases that can no longer change the score, whatever a custom grader would make of it.
pub(super) fn moot_cases(root: &Group, cases: &[CaseReport]) -> Vec<String> {
    let undecided = |_: &[String], _: &[Mark]| Ok(Mark { verdict: Verdict::Ac, score: 0.0 });
    Tally::of(root, cases, &undecided)
        .map(|tally| tally.moot.into_iter().map(String::from).collect())
        .unwrap_or_default()
}

fn by_grader(grader: Option<&Part>, flags: &[String], marks: &[Mark]) -> Result<Mark> {
    let grader = grader.ok_or_else(|| {
        Error::Usage(
            "a group has `grading: custom`, and no program from graders/ is at hand".into(),
        )
    })?;
    let name =
        |verdict: Verdict| if verdict == Verdict::Re { "RTE".into() } else { verdict.to_string() };
    let input: String =
        marks.iter().map(|mark| format!("{} {}\n", name(mark.verdict), mark.score)).collect();
    let output = grader.output(flags, input.as_bytes())?;
    let read = || {
        let (verdict, score) =
            std::str::from_utf8(&output).ok()?.trim().split_once(char::is_whitespace)?;
        let verdict =
            serde_json::from_value(verdict.into()).ok().filter(|&verdict| verdict < Verdict::Ce)?;
        Some(Mark {
            verdict,
            score: score.trim().parse().ok().filter(|score: &f64| score.is_finite())?,
        })
    };
    read().ok_or_else(|| {
        grader.fault(&format!(
            "printed `{}`, not a verdict and a score",
            text::line(&text::head(&output, 60))
        ))
    })
}
