//! `verify`, and the problem that `init` writes.

use crate::packages::MODERN;
use crate::support::{Desk, needs};

/// A sound package under `set/NAME`.
pub(crate) fn add_echo(desk: &Desk, name: &str) {
    let at = |file: &str| format!("set/{name}/{file}");
    desk.write(at("problem.yaml"), MODERN);
    desk.write(at("statement/problem.en.md"), "Echo a digit.");
    desk.script(at("input_validators/digit/run"), "grep -qx '[0-9]' && exit 42; exit 43");
    desk.script(at("submissions/accepted/right"), "cat");
    desk.script(at("submissions/wrong_answer/wrong"), "tr 2 x");
    desk.script(at("submissions/run_time_error/crash"), "grep 1");
    desk.write(at("data/invalid_input/word.in"), "x\n");
    ["1", "2"]
        .iter()
        .for_each(|digit| desk.case(&at(&format!("data/secret/{digit}")), digit, digit));
}

fn echo() -> Desk {
    let desk = Desk::new();
    add_echo(&desk, "echo");
    desk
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
        let desk = echo();
        desk.write(format!("set/echo/{file}"), text);
        desk.run("verify set").exits(1).says(words);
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
        let desk = echo();
        desk.write(format!("set/echo/{file}"), text);
        if words.contains("no-such") {
            desk.write("set/echo/submissions/accepted/a.x", "");
        } else if file.ends_with(".in") {
            desk.write("set/echo/data/secret/2.ans", text);
            desk.case("set/echo/data/secret/3", "2", "2");
        }
        desk.run("verify set").exits(0).says(words);
        desk.run("verify set --strict").exits(1);
    }
}

#[test]
fn a_folder_can_promise_something_else() {
    let desk = echo();
    desk.script("set/echo/submissions/wrong_answer/messy", "read n; [ $n = 1 ]");
    desk.run("verify set").exits(1);
    desk.write(
        "set/echo/submissions/submissions.yaml",
        "wrong_answer:\n  permitted: [AC, WA, RTE]\n",
    );
    desk.run("verify set --strict").exits(0);
}

#[test]
fn it_goes_on_after_a_broken_problem_and_finds_plain_folders() {
    let desk = echo();
    desk.write("set/a-broken/countercase.toml", "refrence = 1");
    desk.case("set/round 2/plain/1", "1", "1");
    desk.write("set/countercase.toml", "version = 1");
    desk.write("set/requirements.in", "");
    let report = desk.report("verify set", 1);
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
    Desk::new().run("verify").exits(2).says("no problem");
}

#[test]
fn both_margins_of_the_time_limit_are_checked_with_their_figures() {
    needs!("gcc");
    let desk = echo();
    let burning = |milliseconds: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main() {{ while (clock() < {milliseconds}000); putchar(getchar()); }}"
        )
    };
    desk.write("set/echo/submissions/accepted/tight.c", burning(190));
    desk.write("set/echo/submissions/time_limit_exceeded/close.c", burning(370));
    let ran = desk
        .run("verify set -t 0.3 -j 1")
        .exits(0)
        .says("times the limit of 300 ms; the limit should be at least 2 times its time");
    ran.says("close.c: it takes 3").says("at least 1.5 times the limit");
}

#[test]
fn results_are_cached_until_something_that_they_depend_on_changes() {
    let desk = echo().with_own_cache();
    let counting = |extra: &str| {
        desk.script(
            "set/echo/submissions/accepted/right",
            &format!("echo >> '{}'; cat {extra}", desk.path("runs").display()),
        )
    };
    let runs = |options: &str| {
        desk.write("runs", "");
        desk.run(&format!("verify set --no-sandbox {options}")).exits(0);
        desk.read("runs").len()
    };
    counting("");
    assert_eq!([runs(""), runs(""), runs("--no-cache"), runs("-m 99")], [2, 0, 2, 2]);
    counting("-");
    assert_eq!([runs(""), runs("")], [2, 0]);
    desk.case("set/echo/data/secret/3", "3", "3");
    assert_eq!(runs(""), 3);
    desk.write("set/echo/data/secret/test_group.yaml", "output_validator_args: [case_sensitive]");
    assert_eq!(runs(""), 3);
}

#[test]
fn a_builtin_problems_folder_is_held_to_its_reference_its_plan_and_its_mistakes() {
    needs!("g++");
    let desk = Desk::new();
    desk.run("generate log").exits(0);
    desk.run("verify cases --strict").exits(0);
    desk.write("cases/log/data/sample/1.ans", "8\n");
    desk.run("verify cases")
        .exits(1)
        .says("sample/1.ans: edited")
        .says("sample/1.ans: the reference disagrees");
    desk.write("cases/log/data/secret/added/bent.in", "4\nBB00\nB000\n0000\nEEE0\n");
    desk.run("verify cases").exits(1).says("added/bent.in: line 2,");
    desk.remove("cases/log/countercase-manifest.json");
    desk.remove("cases/log/data/secret");
    desk.run("verify cases").exits(1).says("no case catches the mistake");
}

#[track_caller]
fn assert_init_works(language: &str, extension: &str) {
    let desk = Desk::new();
    desk.run(&format!("init p --lang {language}")).exits(0);
    desk.run("verify p --strict").exits(0);
    desk.run("generate p --check").exits(0);
    desk.run("strength p").exits(0);
    desk.run(&format!("grade p p/submissions/accepted/solution.{extension}")).exits(0);
    assert_eq!(desk.run("solve p p/data/sample/1.in").stdout, "5\n");
    let report = desk.report(
        &format!(
            "stress p p/submissions/wrong_answer/empty_run.{extension} --seed 1 --shrink-for 1m"
        ),
        1,
    );
    assert_eq!(report["counterexample"]["input"], "1\n-1\n");
    desk.run("init p").exits(2).says("already exists");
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
