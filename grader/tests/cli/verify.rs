//! `verify`, and the problem that `init` writes.

use crate::packages::MODERN;
use crate::support::{TestDir, needs};

/// A sound package under `set/NAME`.
pub(crate) fn add_echo(dir: &TestDir, name: &str) {
    let at = |file: &str| format!("set/{name}/{file}");
    dir.write(at("problem.yaml"), MODERN);
    dir.write(at("statement/problem.en.md"), "Echo a digit.");
    dir.script(at("input_validators/digit/run"), "case $(cat) in [0-9]) exit 42; esac; exit 43");
    dir.script(at("submissions/accepted/right"), "cat");
    dir.script(at("submissions/wrong_answer/wrong"), "tr 2 x");
    dir.script(at("submissions/run_time_error/crash"), "grep 1");
    dir.write(at("data/invalid_input/word.in"), "x\n");
    ["1", "2"]
        .iter()
        .for_each(|digit| dir.case(&at(&format!("data/secret/{digit}")), digit, digit));
}

fn echo() -> TestDir {
    let dir = TestDir::new();
    add_echo(&dir, "echo");
    dir
}

#[test]
fn each_fault_fails_the_problem_and_names_its_file() {
    echo().run("verify set --strict").exits(0).says("1 problem verified");
    let faults = [
        ("data/secret/1.ans", "5\n", "data/secret/1.ans"),
        ("data/secret/1.in", "11\n", "data/secret/1.in: the validator"),
        ("data/secret/3.in", "3\n", "3.in: it has no answer"),
        ("data/invalid_input/word.in", "4\n", "word.in: it is meant to be invalid"),
        (
            "submissions/accepted/right",
            "#!/bin/sh\necho 1",
            "accepted/right: expected only AC, got WA on secret/2",
        ),
        (
            "submissions/wrong_answer/wrong",
            "#!/bin/sh\ncat",
            "wrong_answer/wrong: expected WA on some case",
        ),
        ("submissions/wrong_answer/wrong", "#!/bin/sh\nexit 1", "expected only AC or WA, got RE"),
        ("submissions/accepted/broken.rs", "fn", "broken.rs: it does not compile"),
        (
            "submissions/submissions.yaml",
            "wrong_answer/*:\n  secret/1:\n    required: [WA]\n",
            "expected WA on some case in secret/1",
        ),
        (
            "submissions/submissions.yaml",
            "'{wrong_answer,x}/w*':\n  message: too big\n",
            "no judge message contains `too big`",
        ),
        ("problem.yaml", "limits: [", "problem.yaml"),
    ];
    for (file, text, words) in faults {
        let dir = echo();
        dir.write(format!("set/echo/{file}"), text);
        dir.run("verify set").exits(1).says(words);
    }
}

#[test]
fn warnings_fail_only_under_strict() {
    let warnings = [
        ("data/secret/2.in", "1\n", "same as that of secret/1"),
        ("submissions/accepted/a.cobol", "", "skipped"),
        ("submissions/acepted/a", "#!/bin/sh", "did you mean `accepted`?"),
        (
            "countercase.toml",
            "[languages.x]\nextensions = ['x']\nrun = 'no-such-x'",
            "`no-such-x` is not on PATH",
        ),
    ];
    for (file, text, words) in warnings {
        let dir = echo();
        dir.write(format!("set/echo/{file}"), text);
        if words.contains("no-such") {
            dir.write("set/echo/submissions/accepted/a.x", "");
        } else if file.ends_with(".in") {
            dir.write("set/echo/data/secret/2.ans", text);
            dir.case("set/echo/data/secret/3", "2", "2");
        }
        dir.run("verify set").exits(0).says(words);
        dir.run("verify set --strict").exits(1);
    }
}

#[test]
fn a_folder_can_promise_something_else() {
    let dir = echo();
    dir.script("set/echo/submissions/wrong_answer/messy", "read n; [ $n = 1 ]");
    dir.run("verify set").exits(1);
    dir.write(
        "set/echo/submissions/submissions.yaml",
        "wrong_answer:\n  permitted: [AC, WA, RTE]\n",
    );
    dir.run("verify set --strict").exits(0);
}

#[test]
fn it_goes_on_after_a_broken_problem_and_finds_plain_folders() {
    let dir = echo();
    dir.write("set/a-broken/countercase.toml", "refrence = 1");
    dir.case("set/round 2/plain/1", "1", "1");
    dir.write("set/countercase.toml", "version = 1");
    dir.write("set/requirements.in", "");
    let report = dir.report("verify set", 1);
    let rows: Vec<_> = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| {
            format!("{} {}", problem["problem"], problem["findings"].as_array().unwrap().len())
        })
        .collect();
    assert_eq!(rows, [r#""set/a-broken" 1"#, r#""set/echo" 0"#, r#""set/round 2/plain" 0"#]);
    assert!(
        report["problems"][0]["findings"][0]["file"] == "set/a-broken/countercase.toml"
            && report["problems"][0]["findings"][0]["line"] == 1
    );
    TestDir::new().run("verify").exits(2).says("no problem");
}

#[test]
fn results_are_cached_until_something_that_they_depend_on_changes() {
    let dir = echo().with_own_cache();
    let counting = |extra: &str| {
        dir.script(
            "set/echo/submissions/accepted/right",
            &format!("echo >> '{}'; cat {extra}", dir.path("runs").display()),
        )
    };
    let runs = |options: &str| {
        dir.write("runs", "");
        dir.run(&format!("verify set --no-sandbox {options}")).exits(0);
        dir.read("runs").len()
    };
    counting("");
    assert_eq!([runs(""), runs(""), runs("--no-cache"), runs("-m 99")], [2, 0, 2, 2]);
    counting("-");
    assert_eq!([runs(""), runs("")], [2, 0]);
    dir.case("set/echo/data/secret/3", "3", "3");
    assert_eq!(runs(""), 3);
    dir.write("set/echo/data/secret/test_group.yaml", "output_validator_args: [case_sensitive]");
    assert_eq!(runs(""), 3);
}

#[test]
fn a_builtin_problems_folder_is_held_to_its_reference_its_plan_and_its_mistakes() {
    needs!("g++");
    let dir = TestDir::new();
    dir.run("generate log").exits(0);
    dir.run("verify cases --strict").exits(0);
    dir.write("cases/log/data/sample/1.ans", "8\n");
    dir.run("verify cases")
        .exits(1)
        .says("sample/1.ans: edited")
        .says("sample/1.ans: the reference disagrees");
    dir.write("cases/log/data/secret/added/bent.in", "4\nBB00\nB000\n0000\nEEE0\n");
    dir.run("verify cases").exits(1).says("added/bent.in: line 2,");
    dir.remove("cases/log/countercase-manifest.json");
    dir.remove("cases/log/data/secret");
    dir.run("verify cases").exits(1).says("no case catches the mistake");
}

#[track_caller]
fn assert_init_works(language: &str, extension: &str) {
    // Python starts hundreds of times, and its site packages can take half of each start.
    let dir = TestDir::with(&[(
        ".config/countercase/config.toml",
        "[languages.python3]\nrun_flags = '-S'\n",
    )]);
    dir.run(&format!("init p --lang {language}")).exits(0);
    if language == "python" {
        // Hundreds of cases take long with a slow start, and the other language checks those.
        let plan = dir.read("p/countercase.toml").replace("suite = true", "");
        dir.write("p/countercase.toml", plan + "[[cases]]\nname = 'low'\nfamily = 'lowest'\n");
        dir.run("generate p").exits(0);
        dir.run("verify p").exits(0);
    } else {
        dir.run("verify p --strict").exits(0);
        dir.run("strength p").exits(0);
    }
    dir.run("generate p --check").exits(0);
    dir.run(&format!("grade p p/submissions/accepted/solution.{extension}")).exits(0);
    assert_eq!(dir.run("solve p p/data/sample/1.in").stdout, "5\n");
    let report = dir.report(
        &format!(
            "stress p p/submissions/wrong_answer/empty_run.{extension} --seed 1 --shrink-for 1m"
        ),
        1,
    );
    assert_eq!(report["counterexample"]["input"], "1\n-1\n");
    dir.run("init p").exits(2).says("already exists");
}

#[test]
fn init_writes_a_working_problem_in_rust() {
    assert_init_works("rust", "rs");
}

#[test]
fn init_writes_a_working_problem_in_python() {
    needs!("python3");
    assert_init_works("python", "py");
}
