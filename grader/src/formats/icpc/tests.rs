//! Whole packages, read into the model.

use super::reader::read;
use crate::model::{Problem, Suite};
use crate::util::{Result, files};

const SCORED: &str = "problem_format_version: 2025-09\ntype: scoring";

/// With a case in each of `secret/a` and `secret/b`.
fn package(yaml: &str, entries: &[(&str, &str)]) -> Result<Problem> {
    let folder = tempfile::tempdir().unwrap();
    let usual = [("problem.yaml", yaml), ("data/secret/a/1.in", ""), ("data/secret/b/2.in", "")];
    for (name, content) in usual.iter().chain(entries) {
        files::place(&folder.path().join(name), content.as_bytes())?;
    }
    read(folder.path())
}

fn suite(yaml: &str, entries: &[(&str, &str)]) -> Result<Suite> {
    let problem = package(yaml, entries)?;
    let mut suite = problem.data.suite.unwrap()?;
    suite.notes.extend(problem.notes);
    Ok(suite)
}

/// The error, or else the warnings.
fn complaints(yaml: &str, entries: &[(&str, &str)]) -> String {
    match suite(yaml, entries) {
        Ok(suite) => suite.notes.iter().map(|note| format!("warning: {note}\n")).collect(),
        Err(error) => format!("error: {error}"),
    }
}

#[track_caller]
fn assert_says(complaints: &str, severity: &str, words: &str) {
    assert!(complaints.starts_with(severity) && complaints.contains(words), "{complaints}");
}

#[test]
fn groups_that_do_not_fit_together_are_named_with_their_line() {
    let with_groups = |a: &str, b: &str| {
        let files = [("data/secret/a/test_group.yaml", a), ("data/secret/b/test_group.yaml", b)];
        complaints(SCORED, &files)
    };
    let (plain, sum) = ("max_score: 50", "max_score: 50\nscore_aggregation: sum");
    let needs = |name| format!("{plain}\nrequire_pass: {name}");
    assert_eq!(with_groups(&needs("sample"), &needs("[secret/a/]")), "");
    for (a, b, severity, words) in [
        (plain, &*needs("secret/zzz"), "error", "b/test_group.yaml: line 2: `require_pass` names"),
        (plain, &needs("a"), "error", "did you mean `secret/a`?"),
        (plain, &needs("secret"), "error", "neither `sample` nor a folder"),
        (plain, &needs("secret/b"), "error", "does not come before `secret/b`"),
        (&needs("secret/b"), plain, "error", "does not come before `secret/a`"),
        (sum, &needs("secret/a"), "warning", "must then be pass-fail"),
        (plain, "", "error", "needs a number as its `max_score`"),
        (plain, "max_score: -1", "error", "at least 0"),
        (plain, "max_score: 51", "warning", "worth 101, more than its `max_score` of 100"),
    ] {
        assert_says(&with_groups(a, b), severity, words);
    }
}

#[test]
fn what_has_no_effect_gets_a_warning() {
    let group = ("data/secret/a/test_group.yaml", "max_score: 100");
    let flags = "data/secret/testdata.yaml";
    for (yaml, entry, words) in [
        (SCORED, ("data/sample/test_group.yaml", "max_score: 5"), "`max_score` is ignored"),
        (SCORED, ("data/secret/a/x/test_group.yaml", "max_score: 5"), "`max_score` is ignored"),
        (SCORED, ("data/secret/a/1.yaml", "max_score: 5"), "unknown key `max_score`"),
        (SCORED, ("data/secret/c/test_group.yaml", "max_score: 0"), "has no cases"),
        (SCORED, group, "such as secret/b/2, earns nothing"),
        ("problem_format_version: 2025-09", group, "does not say `type: scoring`"),
        ("", (flags, "accept_score: 3"), "does not say `type: scoring`"),
        ("", (flags, "grader_flags: ignore_sample"), "only in data/testdata.yaml"),
        ("", (flags, "input_validator_flags: {name: v, flags: x}"), "no input validator"),
        ("", ("data/secrets/3.in", ""), "did you mean `secret`?"),
        ("", ("data/3.in", ""), "3.in: it is ignored"),
        ("", ("data/secret/a/1.out", ""), "ends in .ans"),
        ("", ("submissions/accepted/a copy.py", ""), "a copy.py: it is ignored"),
        ("grading: {objectve: min}", ("x", ""), "did you mean `objective`?"),
    ] {
        assert_says(&complaints(yaml, &[entry]), "warning", words);
    }
}

#[test]
fn a_value_in_the_wrong_form_is_refused() {
    for (yaml, words) in [
        ("type: [pass-fail, scoring]", "cannot be both"),
        ("grading: {objective: least}", "`objective` must be `min` or `max`"),
        ("validator_flags: {float_tolerance: 1}", "must be a string or a list, not a mapping"),
        ("limits: {code: 0}", "`code` must be at least 1"),
        ("type: multi-pass\nlimits: {validation_passes: 1}", "must be at least 2"),
    ] {
        assert_says(&complaints(yaml, &[]), "error", words);
    }
    for (keys, words) in [
        ("output_validator_flags: {float_tolerance: 1}", "takes only `name` and `flags`"),
        ("output_validator_flags: {name: mine, flags: x}", "no output validator in use"),
        ("input_validator_flags: [{name: v, flags: x}]", "a list of single values"),
        ("range: 5 1", "the lower one first"),
    ] {
        assert_says(&complaints("", &[("data/secret/testdata.yaml", keys)]), "error", words);
    }
}

#[test]
fn a_legacy_group_can_name_its_output_validator_and_give_it_flags() {
    let files = [
        ("output_validators/exact.py", ""),
        ("output_validators/loose/run", ""),
        ("data/secret/a/testdata.yaml", "output_validator_flags: {name: loose, flags: -e 0.10}"),
        ("data/secret/b/testdata.yaml", "output_validator_flags: exact"),
        ("data/secret/c/testdata.yaml", "output_validator_flags: other"),
        ("data/secret/c/3.in", ""),
    ];
    let cases = suite("validation: custom\nvalidator_flags: all", &files).unwrap().cases;
    let settings = cases.iter().map(|case| {
        let skipped = case.settings.skipped_checkers.iter().map(|path| files::name_of(path));
        format!("{:?} {}", skipped.collect::<Vec<_>>(), case.settings.checker_arguments.join(" "))
    });
    assert_eq!(
        settings.collect::<Vec<_>>(),
        [r#"["exact.py"] all -e 0.10"#, r#"["loose"] all"#, "[] all other"]
    );
    let by_default = "output_validator_flags: {name: default, flags: float_tolerance 0.5}";
    let cases = suite("", &[("data/testdata.yaml", by_default)]).unwrap().cases;
    assert_eq!(cases[0].settings.comparison.relative, Some(0.5));
}

#[test]
fn cases_come_in_each_versions_order_and_without_those_with_illegal_names() {
    let names = |yaml| {
        let more = ["data/secret/a-1.in", "data/secret/a/1 (2).in", "data/secret/-b/1.in"];
        let cases = suite(yaml, &more.map(|name| (name, ""))).unwrap().cases;
        cases.into_iter().map(|case| case.name).collect::<Vec<_>>()
    };
    assert_eq!(names(""), ["secret/a/1", "secret/a-1", "secret/b/2"]);
    assert_eq!(names(SCORED), ["secret/a-1", "secret/a/1", "secret/b/2"]);
}
