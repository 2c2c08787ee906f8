//! A submission's verdict and score, from the results of its cases.

use super::jury_program::JuryProgram;
use super::score_rules::GroupResult;
use super::scorer::{ScoreFault, Standing, add_up};
use crate::model::{CaseReport, Group, SubmissionReport, Verdict};
use crate::util::{Result, refuse, text};

/// Sets the verdict, and the scores if the groups have any. `grader` is the problem's own.
pub(crate) fn score_submission(
    report: &mut SubmissionReport,
    groups: Option<&Group>,
    grader: Option<&JuryProgram>,
) -> Result<()> {
    (report.score, report.score_incomplete, report.groups) = (None, false, Vec::new());
    if report.cases.iter().any(|case| case.verdict == Verdict::Je) {
        report.verdict = Verdict::Je;
        return Ok(());
    }
    let first_failure = report.failures().next().map(|case| case.verdict);
    report.verdict = first_failure.unwrap_or(Verdict::Ac);
    let Some(root) = groups else { return Ok(()) };
    let custom = |flags: &[String], results: &[GroupResult]| run_grader(grader, flags, results);
    let scores = add_up(root, &report.cases, &custom)?;
    if let Some(fault) = scores.fault {
        record_fault(report, fault);
        return Ok(());
    }
    let Some(Standing { mut result, is_final }) = scores.whole else { return Ok(()) };
    if root.decides_verdict() {
        report.verdict = result.verdict;
        // A grader's score counts only for a submission that it accepts.
        if result.verdict != Verdict::Ac {
            result.score = 0.0;
        }
    }
    if root.scored {
        report.score = is_final.then(|| result.rounded_score());
        report.score_incomplete = !is_final;
        report.groups = scores.groups;
    }
    Ok(())
}

/// As a case's JE, which every kind of report shows.
fn record_fault(report: &mut SubmissionReport, ScoreFault { case, message }: ScoreFault) {
    if let Some(case) = report.cases.iter_mut().find(|judged| judged.name == case) {
        (case.verdict, case.message, case.failure) = (Verdict::Je, Some(message.clone()), None);
    }
    (report.verdict, report.message) = (Verdict::Je, Some(message));
}

/// The cases that can no longer change the score, whatever a custom grader would make of it.
pub(crate) fn skippable_cases(root: &Group, cases: &[CaseReport]) -> Vec<String> {
    let undecided =
        |_: &[String], _: &[GroupResult]| Ok(GroupResult { verdict: Verdict::Ac, score: 0.0 });
    add_up(root, cases, &undecided).map(|scores| scores.skippable).unwrap_or_default()
}

fn run_grader(
    grader: Option<&JuryProgram>,
    flags: &[String],
    results: &[GroupResult],
) -> Result<GroupResult> {
    let Some(grader) = grader else {
        refuse!("these scores need the package's own grader, which only a whole run can start")
    };
    let line = |result: &GroupResult| match result.verdict.coarse() {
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
