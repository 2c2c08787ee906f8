//! Decides whether an output is right: by the problem's checkers, or else by the default comparison.

use countercase_solver::text::crlf_to_lf;

use super::checker::{CheckResult, Checker};
use super::compare::{first_mismatch, tolerated_integer};
use super::near_miss::near_miss_hint;
use super::problem::Judge;
use super::result::{Answer, TestInput};
use crate::model::{Comparison, Points, Protocol};
use crate::util::{Result, text};

/// Full marks on the two scales that checkers commonly use.
const USUAL_FULL_MARKS: [f64; 2] = [1.0, 100.0];

pub(crate) fn check_output(
    judge: &Judge,
    test: &TestInput<'_>,
    output: &[u8],
) -> Result<CheckResult> {
    match test.answer {
        Answer::Known(answer) if judge.checkers.is_empty() => {
            return Ok(compare(judge, &test.settings.comparison, answer, output));
        }
        Answer::Known(_) | Answer::OwnOutput if !judge.checkers.is_empty() => {}
        _ => return Ok(CheckResult { accepted: true, ..CheckResult::default() }),
    }
    // Checkers are written for LF, and the default comparison takes CR for whitespace too.
    let output = if judge.problem.judging.is_raw { output.into() } else { crlf_to_lf(output) };
    let Answer::OwnOutput = test.answer else {
        return run_checkers(&judge.checkers, test, &output);
    };
    let with_answer = TestInput { answer: Answer::Known(&output), ..*test };
    run_checkers(&judge.checkers, &with_answer, &output).map_err(|error| {
        error.with_note("with no reference, it got the submission's output as the answer too")
    })
}

fn compare(judge: &Judge, comparison: &Comparison, answer: &[u8], output: &[u8]) -> CheckResult {
    let message = first_mismatch(comparison, answer, output).map(|found| {
        found.message + &near_miss_hint(comparison, answer, output).unwrap_or_default()
    });
    if message.is_none()
        && !judge.tolerance_warning.is_completed()
        && let Some(example) = tolerated_integer(comparison, answer, output)
    {
        judge.tolerance_warning.call_once(|| {
            judge.events().warn(&format!(
                "{}: the tolerance lets a different integer pass, such as {example}; \
                 if integers must be exact, use a checker",
                text::line(&judge.problem.name)
            ));
        });
    }
    CheckResult { accepted: message.is_none(), message, ..CheckResult::default() }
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
        result = run_checker(checker, test, output)?;
        if let (true, false, Some(Points::Score(points))) =
            (result.accepted, checker.is_scored, result.points)
            && let Some(reason) = short_of_full_marks(checker, test, output, points)?
        {
            result.accepted = false;
            result.message = Some(match result.message {
                Some(message) => format!("{message}\n{reason}"),
                None => reason,
            });
        }
        if !result.accepted {
            result.message.get_or_insert_with(|| match result.points {
                Some(points) => format!("the checker gives the output {points}, which is no pass"),
                None => "the checker rejects the output".into(),
            });
            break;
        }
        result.points = result.points.or(earlier_points);
    }
    Ok(result)
}

fn run_checker(checker: &Checker, test: &TestInput<'_>, output: &[u8]) -> Result<CheckResult> {
    checker.open(test.answer.bytes(), &test.settings.checker_arguments)?.check(test.input, output)
}

/// A checker does not say how many points there are, so they are compared with the answer's own.
/// Gives the reason why they do not pass.
fn short_of_full_marks(
    checker: &Checker,
    test: &TestInput<'_>,
    output: &[u8],
    points: f64,
) -> Result<Option<String>> {
    if output == test.answer.bytes() {
        return Ok(None);
    }
    let unless_usual = (!USUAL_FULL_MARKS.contains(&points))
        .then(|| "the problem has no scores, so only full marks pass: 1 or 100 points".into());
    Ok(match run_checker(checker, test, test.answer.bytes()) {
        Ok(CheckResult { accepted: true, points: Some(Points::Score(full)), .. }) => (points
            < full * (1.0 - 1e-9))
            .then(|| format!("the answer gets {}, and less does not pass", Points::Score(full))),
        Ok(CheckResult { accepted: true, .. }) => unless_usual,
        Err(error) if !error.is_judges() => return Err(error),
        // An answer file need not be a valid output. Exit code 42 still says that this one is right.
        Ok(_) | Err(_) if checker.protocol()? == Protocol::Icpc => None,
        Ok(_) | Err(_) => unless_usual,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::TestProblem;
    use crate::run::FakeRun;

    /// An output is the checker's exit code and its words, and so is the answer.
    fn checked(entries: &[(&str, &str)], answer: &str, output: &str) -> String {
        let problem = TestProblem::with(entries);
        problem.write("countercase.toml", "checker = './check'\nprotocol = 'testlib'");
        problem.program("check", |call| {
            let output = std::fs::read_to_string(&call.arguments[1]).unwrap();
            let (code, words) = output.split_once(' ').unwrap();
            FakeRun { stderr: words.into(), ..FakeRun::exiting(code.parse().unwrap()) }
        });
        let judge = problem.open();
        let settings = &judge.problem.data.settings;
        let test = TestInput {
            input: b"",
            answer: Answer::Known(answer.as_bytes()),
            settings,
            files: None,
        };
        let result = check_output(&judge, &test, output.as_bytes()).unwrap();
        let points = result.points.map(|points| points.to_string()).unwrap_or_default();
        format!("{} {points}", if result.accepted { "passes" } else { "fails" })
    }

    #[test]
    fn without_scores_only_full_marks_pass() {
        for (answer, output, expected) in [
            ("0 ok ", "7 points 0", "fails 0 points"),
            ("7 points 0.5", "7 points 0.5", "fails 0.5 points"),
            ("0 ok ", "7 points 1.0", "passes 1 point"),
            ("0 ok ", "7 points 50", "fails 50 points"),
            ("7 points 10", "7 points 1", "fails 1 point"),
            ("7 points 10", "7 points 10.0", "passes 10 points"),
            ("3 FAIL ", "7 points 50", "fails 50 points"),
            ("1 wrong answer ", "7 points 50", "fails 50 points"),
            ("1 wrong answer ", "7 points 100", "passes 100 points"),
            ("0 ok ", "100 partially correct (100) ", "fails 100 points"),
        ] {
            assert_eq!(checked(&[], answer, output), expected, "{answer}, {output}");
        }
    }

    /// The message, or the error and the checker's words, when the checker ends like `run`.
    fn said(protocol: &str, run: FakeRun) -> String {
        let config = format!("checker = './check'\nprotocol = '{protocol}'");
        let problem = TestProblem::with(&[("countercase.toml", &config)]);
        problem.program("check", move |_| run.clone());
        let judge = problem.open();
        let settings = &judge.problem.data.settings;
        let test = TestInput { input: b"", answer: Answer::Known(b""), settings, files: None };
        match check_output(&judge, &test, b"") {
            Ok(result) => format!("WA {}", result.message.unwrap()),
            Err(error) => format!("JE {error}"),
        }
    }

    #[test]
    fn a_checkers_crash_is_no_verdict_and_its_words_are_never_lost() {
        let ending = |code, stdout: &str, stderr: &str| FakeRun {
            code,
            stderr: stderr.into(),
            ..FakeRun::printing(stdout)
        };
        let raised =
            |error: &str| ending(1, "", &format!("Traceback (most recent call last):\n{error}"));
        assert!(said("testlib", raised("NameError")).starts_with("JE the checker ./check ended"));
        assert!(said("testlib", raised("AssertionError: odd")).starts_with("WA "));
        assert_eq!(said("testlib", ending(1, "too far", "")), "WA too far");
        assert_eq!(said("icpc", ending(43, "too far", "")), "WA too far");
        assert!(said("icpc", ending(9, "no such node", "")).ends_with("| no such node"));
        assert!(said("icpc", ending(0, "", "ok 1 number")).contains("--protocol testlib"));
        assert!(said("icpc", raised("IsADirectoryError")).contains("--protocol testlib"));
        assert!(said("testlib", ending(43, "", "")).contains("--protocol icpc"));
        assert!(!said("icpc", raised("NameError")).contains("--protocol"));
    }

    #[test]
    fn with_scores_any_points_but_zero_pass() {
        let scored = [("problem.yaml", "type: scoring")];
        assert_eq!(checked(&scored, "0 ok ", "7 points 0.5"), "passes 0.5 points");
        assert_eq!(checked(&scored, "0 ok ", "1 partially correct (1) "), "passes 1 point");
        assert_eq!(checked(&scored, "0 ok ", "7 points 0"), "fails 0 points");
        assert_eq!(checked(&scored, "0 ok ", "0 partially correct (0) "), "fails 0 points");
    }

    #[test]
    fn a_cut_message_keeps_the_words_that_a_submission_is_expected_to_be_told() {
        let problem = TestProblem::with(&[
            ("problem.yaml", "problem_format_version: 2025-09"),
            ("submissions/submissions.yaml", "wrong_answer/w.py: { message: a cycle }"),
            ("submissions/wrong_answer/w.py", ""),
        ]);
        problem.program("output_validators/check", |call| {
            let message = "fine\n".repeat(900) + call.stdin;
            std::fs::write(call.arguments[2].clone() + "judgemessage.txt", message).unwrap();
            FakeRun::exiting(43)
        });
        let judge = problem.open();
        let settings = &judge.problem.data.settings;
        let test = TestInput { input: b"", answer: Answer::Known(b""), settings, files: None };
        let message = |output: &[u8]| check_output(&judge, &test, output).unwrap().message.unwrap();
        assert!(message(b"it has a cycle").ends_with("a cycle…") && message(b"").len() < 1100);
        assert!(!message(b"a loop").contains("a cycle"));
    }
}
