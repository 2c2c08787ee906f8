//! What a failure says about its cause: dialogues, sanitizers and tracebacks.

use serde_json::{Value, json};

use crate::support::{TestDir, needs};

fn first_case(report: &Value) -> &Value {
    &report["submissions"][0]["cases"][0]
}

fn interactive() -> TestDir {
    let dir = TestDir::with(&[("1.in", "5\n"), ("countercase.toml", "interactor = './talk'")]);
    dir.script("talk", "echo '<b>'; read reply; exit 43");
    dir
}

#[test]
fn every_report_shows_who_said_what() {
    let dir = interactive();
    dir.script("sol", "read question; echo no");
    let report = dir.report("grade sol --html page.html", 1);
    assert_eq!(
        first_case(&report)["failure"]["dialogue"],
        json!([
            {"from": "interactor", "line": 1, "text": "<b>"},
            {"from": "submission", "line": 2, "text": "no"}
        ])
    );
    assert!(first_case(&report)["message"].as_str().unwrap().contains("exit code 43"));
    assert!(dir.read("page.html").contains("<i>interactor</i> &#60;b&#62;"));
}

#[test]
fn only_a_silent_wait_hints_at_flushing() {
    let dir = interactive();
    dir.script("waits", "read question; read more");
    dir.script("sleeps", "read question; sleep 9");
    dir.run("grade waits -t 0.2").exits(1).says("TLE").says("flush");
    if cfg!(target_os = "linux") {
        dir.run("grade sleeps -t 0.05").exits(1).says("TLE").never_says("flush");
    }
}

#[test]
fn an_interactor_that_trips_over_the_end_of_its_input_does_not_hide_the_submissions_failure() {
    let dir = interactive();
    dir.script("talk", "read guess; echo 'Traceback (most recent call last):' >&2; exit 1");
    dir.script("crashes", "exit 7");
    dir.script("talks", "echo nonsense; read reply");
    dir.run("grade crashes").exits(1).says("RE 1: ended with exit code 7");
    dir.script("quits", "true");
    dir.run("grade quits").exits(3);
    dir.run("grade talks").exits(3).says("the submission had said: nonsense");
    for report in [
        "Traceback (most recent call last):\\nEOFError",
        "Traceback (most recent call last):\\nStopIteration",
        "Exception in thread \"main\" because \"java.io.BufferedReader.readLine()\" is null",
        "panic: EOF\\n\\ngoroutine 1 [running]:",
        "terminate called after throwing an instance of std::invalid_argument\\n  what():  stoi",
        "terminate called after throwing an instance\\n  what():  basic_ios::clear: iostream error",
    ] {
        dir.script("talk", &format!("read guess; printf '{report}' >&2; exit 2"));
        let output = dir.run("grade quits").exits(1);
        output.says("WA 1: it ended while the interactor was still waiting");
    }
    dir.script(
        "talk",
        "read guess; printf 'Traceback (most recent call last):\\nIndexError' >&2; exit 2",
    );
    dir.run("grade quits").exits(3).says("the submission had ended");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_trips_over_the_end_of_another_file_is_the_culprit() {
    let dir = interactive();
    let work = "i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done";
    let crash = "printf 'Traceback (most recent call last):\\nEOFError' >&2; exit 1";
    dir.script("sol", "echo 5");
    for delay in [work, "sleep 0.05"] {
        dir.script("talk", &format!("read answer; {delay}; {crash}"));
        dir.run("grade sol").exits(3).says("EOFError");
    }
}

#[test]
fn a_dialogue_ends_where_the_interactor_rejects_it() {
    let dir = interactive();
    dir.script("sol", "for i in 1 2 3 4 5 6 7 8 9; do read line; echo $i; done");
    let report = dir.report("grade sol", 1);
    assert_eq!(first_case(&report)["failure"]["dialogue"].as_array().unwrap().len(), 2);
}

#[test]
fn a_sanitizer_names_the_cause_and_quotes_the_users_line() {
    needs!("gcc");
    let source = "#include <stdlib.h>\nint main() {\n  volatile int *a = malloc(8), n = 2;\n  return a[n];\n}";
    let dir = TestDir::with(&[("1.in", ""), ("1.ans", ""), ("my dir/sol.c", source)]);
    let report = dir.report("grade 'my dir/sol.c' --sanitize --flags -O0", 1);
    assert_eq!(
        first_case(&report)["message"],
        "heap-buffer-overflow, at my dir/sol.c:4\nreturn a[n];"
    );
}

#[test]
fn a_traceback_names_the_users_file_however_it_was_copied() {
    needs!("python3");
    let dir = TestDir::with(&[
        ("random.py", "\u{FEFF}1 / 0\r\n"),
        ("bad.py", "def"),
        ("input.spec", "n in 1..9"),
    ]);
    dir.run("run random.py").exits(1).says("File \"random.py\", line 1");
    dir.run("run bad.py").exits(1).says("File \"bad.py\", line 1");
    dir.run("stress --cmd cat random.py").exits(3).says("File \"random.py\", line 1");
}
