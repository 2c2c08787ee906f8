//! Decides whether an output is right: by the problem's checkers, or else by the default comparison.

use countercase_solver::text::crlf_to_lf;

use super::checker::{CheckResult, Checker};
use super::compare::first_mismatch;
use super::problem::Judge;
use super::result::TestInput;
use crate::util::Result;

pub(crate) fn check_output(
    judge: &Judge,
    test: &TestInput<'_>,
    output: &[u8],
) -> Result<CheckResult> {
    if judge.checkers.is_empty() {
        let message = first_mismatch(&test.settings.comparison, test.answer, output)
            .map(|found| found.message);
        return Ok(CheckResult { accepted: message.is_none(), message, ..CheckResult::default() });
    }
    // Checkers are written for LF, and the default comparison takes CR for whitespace too.
    let output = if judge.problem.judging.is_raw { output.into() } else { crlf_to_lf(output) };
    run_checkers(&judge.checkers, test, &output)
}

/// All must accept. The last points that any gives count.
pub(super) fn run_checkers(
    checkers: &[Checker],
    test: &TestInput<'_>,
    output: &[u8],
) -> Result<CheckResult> {
    let mut result = CheckResult::default();
    for checker in checkers {
        if test.settings.skips_checker(&checker.program.invocation) {
            continue;
        }
        let earlier_points = result.points;
        result = checker
            .open(test.answer, &test.settings.checker_arguments)?
            .check(test.input, output)?;
        if !result.accepted {
            result.message.get_or_insert_with(|| "the checker rejects the output".into());
            break;
        }
        result.points = result.points.or(earlier_points);
    }
    Ok(result)
}
