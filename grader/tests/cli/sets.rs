//! Whole sets: generating them, what they allow, formats that are not read, and the GitHub action.

use std::path::Path;

use serde_json::Value;

use crate::support::{BINARY, Output, TestDir, needs, repository};

fn add_planned(dir: &TestDir, folder: &str, text: &str) {
    dir.write(
        format!("{folder}/countercase.toml"),
        format!("reference = 'cat'\n[[cases]]\nname = 'a'\n{text}"),
    );
}

#[test]
fn generate_goes_through_a_set_and_past_a_problem_that_fails() {
    let dir = TestDir::with(&[("set/d/input.spec", "n in 1..9"), ("set/e/task.yaml", "")]);
    add_planned(&dir, "set/a", "command = 'false x'");
    add_planned(&dir, "set/b", "text = '1'");
    dir.case("set/c/1", "1", "1");
    dir.case("set/d/data/secret/1", "1", "1");
    dir.run("generate set --shard 2/5")
        .exits(0)
        .says("set/b: 1 case, 2 files written")
        .never_says("set/c");
    let output =
        dir.run("generate set").exits(3).says("error: set/a: ").says("set/b: 1 case, up to date");
    output.says("set/c has no plan").says("set/d has no plan").says("format of CMS");
    dir.run("generate set --out elsewhere").exits(2);
}

#[test]
fn a_format_that_is_not_read_is_named_and_not_half_verified() {
    let dir = TestDir::with(&[
        ("set/cms/task.yaml", ""),
        ("set/dmoj/init.yml", ""),
        ("set/library/info.toml", ""),
        ("set/script/problem.yaml", ""),
        ("set/script/data/generator.sh", ""),
    ]);
    dir.case("set/dmoj/1", "1", "1");
    dir.case("set/script/data/sample/1", "1", "1");
    let report = dir.report("verify set", 1);
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 4);
    for (problem, words) in
        problems.iter().zip(["CMS", "DMOJ", "Library Checker", "does not run it"])
    {
        assert!(
            problem["cases"] == 0
                && problem["findings"][0]["message"].as_str().unwrap().contains(words),
            "{problem}"
        );
    }
    dir.run("grade set/dmoj --cmd cat").exits(0).says("DMOJ");
    dir.case("set/script/data/secret/1", "2", "2");
    dir.run("verify set/script -t 1").exits(0).says("generator.sh: it is not run");
}

#[test]
fn a_file_that_only_has_the_name_of_another_formats_hides_no_problem() {
    let dir = TestDir::with(&[
        ("set/info.toml", ""),
        ("set/generator.sh", ""),
        ("set/a/countercase.toml", "generator = 'generator.sh {seed}'"),
        ("set/b/countercase.toml", "reference = 'cat'"),
        ("set/b/input.spec", "n in 1..3"),
    ]);
    dir.case("set/a/tests/1", "1", "1");
    for problem in ["a", "b"] {
        dir.script(format!("set/{problem}/generator.sh"), "echo 1");
    }
    dir.run("generate set/b").exits(0);
    dir.write("bare/info.toml", "");
    dir.case("bare/a/data/secret/1", "1", "1");
    dir.run("verify bare").exits(0).says("bare/a");
    dir.run("verify set -t 1").exits(0).says("2 problems verified").never_says("generator.sh");
}

#[test]
fn a_warning_is_allowed_by_its_problem_its_set_or_the_command_line() {
    let dir = TestDir::with(&[("set/a/problem.yaml", "colour: red"), ("set/a/.timelimit", "1")]);
    dir.case("set/a/data/secret/1", "1", "1");
    let kinds = |line: &str, code| {
        let report = dir.report(&format!("verify set --strict {line}"), code);
        let findings = report["problems"][0]["findings"].as_array().unwrap().iter();
        findings.map(|finding| finding["kind"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        kinds("", 1),
        ["unknown-key", "missing-statement", "missing-validator", "missing-accepted"]
    );
    dir.write("set/a/countercase.toml", "allow = ['unknown-key']");
    dir.write("set/countercase.toml", "allow = ['missing-statement']");
    assert_eq!(kinds("--allow missing-validator", 1), ["missing-accepted"]);
    dir.run("verify set --strict --allow missing-validator,missing-accepted")
        .exits(0)
        .says("4 warnings allowed");
    dir.write("set/countercase.toml", "allow = ['missing-statment']");
    dir.run("verify set").exits(1).says("did you mean `missing-statement`");
}

#[test]
fn a_submission_may_list_its_expected_results() {
    let dir = TestDir::with(&[("p/problem.yaml", ""), ("p/.timelimit", "5")]);
    dir.case("p/data/secret/1", "1", "1");
    for (name, list, code) in [
        ("accepted/a", "WRONG-ANSWER, correct", 0),
        ("mixed/a", "WRONG_ANSWER */", 0),
        ("wrong_answer/a", "RUN-ERROR", 1),
    ] {
        dir.script(
            format!("p/submissions/{name}"),
            &format!("# @EXPECTED_RESULTS@: {list}\necho 2"),
        );
        dir.run("verify p").exits(code).never_says("not judged");
        dir.remove("p/submissions");
    }
}

#[test]
fn the_action_generates_and_then_finds_its_results_in_a_new_checkout() {
    needs!("bash");
    let action = std::fs::read_to_string(repository().join("action.yml")).unwrap();
    let action: Value = serde_saphyr::from_str(&action).unwrap();
    let step = action["runs"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["id"] == "check")
        .unwrap();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let dir = TestDir::with(&[("log", "")]).with_own_cache().env("PATH", &path);

    let checker_runs = || {
        add_planned(&dir, "set/a", "text = '1'");
        dir.write(
            "set/a/countercase.toml",
            format!("checker = 'check'\n{}", dir.read("set/a/countercase.toml")),
        );
        dir.script(
            "set/a/check",
            &format!("echo >> {}; cmp -s - \"$2\" && exit 42; exit 43", dir.path("log").display()),
        );
        dir.script("set/a/submissions/accepted/a", "cat");
        let mut command = dir.program("bash");
        command.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]);
        for (variable, input) in
            [("GENERATE", "generate"), ("STRICT", "strict"), ("SHARD", "shard"), ("ARGS", "args")]
        {
            command.env(variable, action["inputs"][input]["default"].as_str().unwrap());
        }
        Output::of(command.env("PROBLEMS", "set"))
            .exits(0)
            .says("2 files written")
            .says("1 problem verified");
        dir.remove("set");
        dir.read("log").len()
    };
    let first = checker_runs();
    assert!(first > 0 && checker_runs() == first);
}
