//! A submission's verdict and score, from the results of its cases.

use super::jury_program::JuryProgram;
use super::scorer::{GroupResult, Scorer};
use crate::model::{CaseReport, Group, SubmissionReport, Verdict};
use crate::util::{Result, refuse, text};

/// Sets the verdict, and the scores if the groups have any. `grader` is the problem's own.
pub(crate) fn score_submission(
    report: &mut SubmissionReport,
    groups: Option<&Group>,
    grader: Option<&JuryProgram>,
) -> Result<()> {
    if report.cases.iter().any(|case| case.verdict == Verdict::Je) {
        report.verdict = Verdict::Je;
        return Ok(());
    }
    let first_failure = report.failures().next().map(|case| case.verdict);
    report.verdict = first_failure.unwrap_or(Verdict::Ac);
    let Some(root) = groups else { return Ok(()) };
    let custom = |flags: &[String], results: &[GroupResult]| run_grader(grader, flags, results);
    let mut groups = Scorer::score(root, &report.cases, &custom)?.groups;
    let Some(whole) = groups.pop() else { return Ok(()) };
    if root.decides_verdict() {
        report.verdict = whole.verdict;
    }
    if root.scored {
        report.score = Some(whole.score);
        report.groups = groups;
    }
    Ok(())
}

/// The cases that can no longer change the score, whatever a custom grader would make of it.
pub(crate) fn skippable_cases(root: &Group, cases: &[CaseReport]) -> Vec<String> {
    let undecided =
        |_: &[String], _: &[GroupResult]| Ok(GroupResult { verdict: Verdict::Ac, score: 0.0 });
    match Scorer::score(root, cases, &undecided) {
        Ok(scorer) => scorer.skippable.into_iter().map(String::from).collect(),
        Err(_) => Vec::new(),
    }
}

fn run_grader(
    grader: Option<&JuryProgram>,
    flags: &[String],
    results: &[GroupResult],
) -> Result<GroupResult> {
    let Some(grader) = grader else {
        refuse!("a group has `grading: custom`, and no program from graders/ is at hand")
    };
    let line = |result: &GroupResult| match result.verdict {
        Verdict::Re => format!("RTE {}\n", result.score),
        verdict => format!("{verdict} {}\n", result.score),
    };
    let output = grader.output(flags, results.iter().map(line).collect::<String>().as_bytes())?;
    parse_result(&output).ok_or_else(|| {
        grader.fault(&format!(
            "printed `{}`, not a verdict and a score",
            text::line(&text::head(&output, 60))
        ))
    })
}

fn parse_result(output: &[u8]) -> Option<GroupResult> {
    let (verdict, score) =
        std::str::from_utf8(output).ok()?.trim().split_once(char::is_whitespace)?;
    let result = GroupResult {
        verdict: serde_json::from_value(verdict.into()).ok()?,
        score: score.trim().parse().ok()?,
    };
    (result.verdict < Verdict::Ce && result.score.is_finite()).then_some(result)
}
