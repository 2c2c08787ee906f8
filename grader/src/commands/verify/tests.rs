//! Whole packages with fake programs, held to the rules of their format.

use super::problem::verify_problem;
use crate::judge::{ProblemOptions, TestProblem};
use crate::model::{Check, ProblemReport};
use crate::run::FakeRun;

const MODERN: &str = "problem_format_version: 2025-09\n";

/// An echo problem with the cases 1 and 2 in `secret/a`, and 3 to 5 in `secret/b`.
fn package(yaml: &str) -> TestProblem {
    let problem = TestProblem::with(&[("problem.yaml", yaml)]);
    for name in ["a/1", "a/2", "b/3", "b/4", "b/5"] {
        problem.case(&format!("data/secret/{name}"), &name[2..], &name[2..]);
    }
    add_submission(&problem, "accepted/right", "+++++");
    problem
}

/// One letter for each case: right (`+`), wrong (`w`), a crash (`r`), endless (`t`), or right
/// after that many seconds and a little.
fn add_submission(problem: &TestProblem, name: &str, results: &'static str) {
    problem.program(&format!("submissions/{name}"), move |call| {
        let right = FakeRun::printing(call.stdin);
        match results.as_bytes()[call.stdin.parse::<usize>().unwrap() - 1] {
            b'+' => right,
            b'w' => FakeRun::printing("x"),
            b'r' => FakeRun::exiting(1),
            b't' => right.taking(999_000),
            digit => right.taking(u64::from(digit - b'0') * 1000 + 100),
        }
    });
}

fn judge_by(accepts: bool) -> FakeRun {
    FakeRun::exiting(if accepts { 42 } else { 43 })
}

fn verified(problem: &TestProblem) -> ProblemReport {
    verify_problem(&problem.context(), &problem.path(""), &ProblemOptions::default(), None).unwrap()
}

/// Without those that say what the package lacks.
fn findings(report: &ProblemReport) -> String {
    let findings = report.findings.iter().filter(|found| !found.message.contains("package lacks"));
    findings.map(|found| format!("{:?}: {found}\n", found.severity)).collect()
}

#[track_caller]
fn assert_finds(problem: &TestProblem, severity: &str, words: &str) {
    let found = findings(&verified(problem));
    let count = usize::from(!severity.is_empty());
    assert!(found.starts_with(severity) && found.contains(words), "{found}");
    assert_eq!(found.lines().count(), count, "{found}");
}

#[test]
fn each_rule_bounds_the_time_limit_on_its_own_cases() {
    for (name, results, rules, seconds) in [
        ("rejected/x", "1+w+t", "rejected/x: {secret/a: {permitted: [AC]}}", 3),
        ("rejected/x", "1+w+t", "rejected/x: {'secret/*/{1, 3}': {use_for_time_limit: lower}}", 3),
        ("time_limit_exceeded/x", "2+++t", "'*/x': {secret/a: {permitted: [AC]}}", 5),
        ("accepted/x", "1+4++", "accepted/x: {use_for_time_limit: lower}", 9),
        (
            "rejected/x",
            "0w+++",
            "'*': {use_for_time_limit: false}\nrejected: {use_for_time_limit: lower}",
            1,
        ),
    ] {
        let problem = package(MODERN);
        add_submission(&problem, name, results);
        problem.write("submissions/submissions.yaml", rules);
        let report = verified(&problem);
        assert_eq!(findings(&report), "", "{rules}");
        assert_eq!(report.limits.unwrap().time.as_secs(), seconds, "{rules}");
    }
}

#[test]
fn opting_out_of_the_time_limit_reaches_as_far_as_it_says() {
    for (rule, seconds) in [
        ("use_for_time_limit: false", 1),
        ("secret/b: {use_for_time_limit: false}", 3),
        // The folder's own rule still counts.
        ("permitted: [AC], use_for_time_limit: false", 5),
    ] {
        let problem = package(MODERN);
        add_submission(&problem, "accepted/x", "1+2++");
        problem.write("submissions/submissions.yaml", &format!("accepted/x: {{{rule}}}"));
        assert_eq!(verified(&problem).limits.unwrap().time.as_secs(), seconds, "{rule}");
    }
}

#[test]
fn a_rule_on_some_cases_has_its_margins_on_those_cases() {
    let problem = package(&format!("{MODERN}limits: {{time_limit: 4}}"));
    add_submission(&problem, "rejected/x", "3+4+t");
    let rules = "rejected/x: {secret/a: {permitted: [AC]}, secret/b/3: {required: [TLE]}}";
    problem.write("submissions/submissions.yaml", rules);
    let report = verified(&problem);
    let (below, above) = (report.margins.below.unwrap(), report.margins.above.unwrap());
    assert_eq!((&*below.case, &*above.case), ("secret/a/1", "secret/b/3"));
    assert!(report.findings.iter().filter(|found| found.check == Check::Margins).count() == 2);
}

#[test]
fn a_legacy_folder_is_held_to_the_formats_text() {
    for (name, results, severity, words) in [
        ("time_limit_exceeded/x", "w+++t", "", ""),
        ("run_time_error/x", "wtttr", "", ""),
        ("wrong_answer/x", "w+++r", "Warning", "got RE on secret/b/5"),
        ("wrong_answer/x", "r+++w", "Error", "expected WA, got RE"),
        ("time_limit_exceeded/x", "w++++", "Error", "expected TLE, got WA"),
    ] {
        let problem = package("");
        add_submission(&problem, name, results);
        assert_finds(&problem, severity, words);
    }
}

#[test]
fn a_rule_that_cannot_be_checked_does_not_pass_in_silence() {
    for (rule, severity, words) in [
        ("required: [WA]", "", ""),
        ("score: 5", "Error", "no scoring problem"),
        ("secret/c: {permitted: [AC]}", "Warning", "in secret/c, and there is none"),
        ("secret/c: {required: [WA]}", "Error", "in secret/c, and there is none"),
        ("secret/a: {permited: [AC]}", "Error", "did you mean `permitted`?"),
        ("use_for_time_limit: never", "Error", "`false`, `lower` or `upper`"),
        ("required: [WA], use_for_time_limit: upper", "Error", "no verdict that it requires"),
    ] {
        let problem = package(MODERN);
        add_submission(&problem, "rejected/x", "ttttw");
        problem.write("submissions/submissions.yaml", &format!("rejected/x: {{{rule}}}"));
        assert_finds(&problem, severity, words);
    }
}

#[test]
fn every_legacy_group_keeps_to_its_range() {
    let problem = package("type: scoring");
    problem.write("data/secret/b/testdata.yaml", "range: 0 2");
    assert_finds(&problem, "Error", "its score of 3 in secret/b is outside");
}

#[test]
fn only_the_checker_that_a_group_names_judges_it() {
    let problem = package("validation: custom");
    problem.program("output_validators/kind", |call| judge_by(call.stdin.parse::<u8>().is_ok()));
    problem.program("output_validators/odd", |call| judge_by(call.stdin != "2"));
    assert_finds(&problem, "Error", "got WA on secret/a/2");
    problem.write("data/secret/a/testdata.yaml", "output_validator_flags: kind");
    assert_finds(&problem, "", "");
}

#[test]
fn whatever_solvers_are_shown_as_an_output_must_pass_the_checker() {
    for (files, culprit) in [
        (&[("sample/0.out", "bad")][..], "sample/0.out"),
        (&[("sample/0.ans", "bad")], "sample/0.ans"),
        (&[("sample/0.ans", "bad"), ("sample/0.out", "1")], ""),
        (&[("sample/0.ans", "bad"), ("sample/0.ans.statement", "bad")], ""),
        (&[("secret/a/1.ans", "bad")], ""),
        (&[("secret/a/1.ans", "bad"), ("secret/a/1.yaml", "full_feedback: true")], "a/1.ans"),
    ] {
        let problem = package(MODERN);
        problem.case("data/sample/0", "01", "1");
        problem.program("output_validators/check", |call| {
            judge_by(call.stdin.trim().parse::<u8>().is_ok())
        });
        files.iter().for_each(|(name, text)| problem.write(&format!("data/{name}"), text));
        assert_finds(&problem, if culprit.is_empty() { "" } else { "Error" }, culprit);
    }
}

#[test]
fn the_input_of_an_example_output_must_be_valid() {
    let problem = package(MODERN);
    problem.program("input_validators/digit", |call| {
        FakeRun::exiting(if call.stdin.len() == 1 { 42 } else { 43 })
    });
    problem.case("data/invalid_output/1", "11", "1");
    problem.write("data/invalid_output/1.out", "2");
    assert_finds(&problem, "Error", "invalid_output/1.in: the validator");
}
