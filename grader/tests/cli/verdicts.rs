//! The verdict for each way in which a program can misbehave.

use serde_json::Value;

use crate::support::{TestDir, is_alive, needs};

pub(crate) const MISBEHAVE: &str = include_str!("../programs/misbehave.c");

/// The values of `COUNTERCASE_START`.
pub(crate) const STARTS: [&str; 2] = ["cold", "warm"];

pub(crate) fn starting(start: &str) -> TestDir {
    TestDir::new().env("COUNTERCASE_START", start)
}

/// Grades `misbehave.c` on one case for each behaviour, and gives those cases' reports in order.
pub(crate) fn behave(
    dir: &TestDir,
    behaviours: &[&str],
    answer: &str,
    options: &str,
) -> Vec<Value> {
    dir.write("misbehave.c", MISBEHAVE);
    for (index, behaviour) in behaviours.iter().enumerate() {
        dir.case(&format!("cases/{index}"), behaviour, answer);
    }
    let output = dir
        .run(&format!("grade cases misbehave.c --all --json - {options}"))
        .never_says("starts cold");
    let report: Value =
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.all()));
    let cases = report["submissions"][0]["cases"].as_array().unwrap().clone();
    assert_eq!(cases.len(), behaviours.len(), "{}", output.all());
    cases
}

/// Each row is a behaviour, its verdict, and words of its message.
#[track_caller]
fn assert_verdicts(dir: &TestDir, options: &str, rows: &[[&str; 3]]) {
    let behaviours: Vec<_> = rows.iter().map(|row| row[0]).collect();
    for ([behaviour, verdict, words], case) in
        rows.iter().zip(behave(dir, &behaviours, "ok", options))
    {
        let message = case["message"].as_str().unwrap_or_default();
        assert!(
            case["verdict"] == *verdict && message.contains(words),
            "{behaviour}: {} {message}",
            case["verdict"]
        );
    }
}

const ON_ANY_UNIX: &[[&str; 3]] = &[
    ["fine", "AC", ""],
    ["heap", "MLE", "128 MiB"],
    ["static", "MLE", ""],
    ["reserve", "AC", ""],
    ["deep", "AC", ""],
    ["too-deep", "MLE", ""],
    ["spaces", "OLE", "64 MiB"],
    ["deaf-flood", "OLE", ""],
    ["stderr-flood", "AC", ""],
    ["long-line", "WA", "xxx…"],
    ["binary", "WA", "o\\0k\\xff\\x1b[2J"],
    ["bom", "WA", "BOM"],
    ["untidy", "AC", ""],
    ["silent", "WA", "no output"],
    ["exit-code", "RE", "exit code 7"],
    ["segfault", "RE", "SIGSEGV"],
    ["abort", "RE", "SIGABRT"],
    ["few-threads", "AC", ""],
    ["map-input", "AC", ""],
    ["scratch", "AC", ""],
    ["scratch", "AC", ""],
    ["scratch", "AC", ""],
    ["fill-scratch", "RE", "scratch folder"],
];

#[test]
fn memory_output_and_crashes() {
    needs!("gcc");
    for start in STARTS {
        assert_verdicts(&starting(start), "-t 10 -m 128 -j 2", ON_ANY_UNIX);
    }
}

#[test]
fn the_portable_runner_gives_the_same_verdicts() {
    needs!("gcc");
    let portable = || TestDir::new().env("COUNTERCASE_PLATFORM", "portable");
    assert_verdicts(&portable(), "-t 10 -m 128 -j 2", ON_ANY_UNIX);
    assert_verdicts(
        &portable(),
        "-t 0.1 -j 2",
        &[["spin", "TLE", ""], ["sleep", "TLE", "still running"]],
    );
}

#[test]
fn every_way_of_taking_too_long() {
    needs!("gcc");
    let waiting = ["sleep", "slow-output", "stop-self"]
        .map(|behaviour| [behaviour, "TLE", "still running after 1.4 s"]);
    let working = ["spin", "child-spins", "thread-spins", "vanishing-children"]
        .map(|behaviour| [behaviour, "TLE", "over 200 ms of CPU time"]);
    for start in STARTS {
        assert_verdicts(&starting(start), "-t 0.2 -j 3", &waiting);
        assert_verdicts(&starting(start), "-t 0.2 -j 1", &working);
    }
}

#[test]
fn children_and_threads_count_as_the_submission() {
    needs!("gcc");
    let rows = [
        ["children-hoard", "MLE", ""],
        ["children-share", "AC", ""],
        ["headless-hoard", "MLE", ""],
        ["many-threads", "RE", "256 threads and processes"],
        ["many-processes", "RE", "256 threads and processes"],
        ["fill-unlinked", "RE", "scratch folder"],
    ];
    for start in STARTS {
        assert_verdicts(&starting(start), "-t 10 -m 128", &rows);
        assert_verdicts(&starting(start), "-t 10 -m 128 --no-sandbox", &rows[3..5]);
        let unwaited = &behave(&starting(start), &["unwaited-child"], "ok", "")[0];
        assert!(unwaited["cpu_ms"].as_f64().unwrap() >= 100.0, "{unwaited}");
    }
}

#[test]
fn no_child_outlives_its_run() {
    needs!("gcc");
    for (start, options) in STARTS.into_iter().flat_map(|it| [(it, ""), (it, "--no-sandbox")]) {
        for case in behave(&starting(start), &["orphan", "setsid"], "ok", options) {
            let child = case["failure"]["stderr"].as_str().unwrap();
            assert!(
                case["verdict"] == "WA" && child.parse::<u32>().is_ok() && !is_alive(child),
                "{options}: {case}"
            );
        }
    }
}

#[test]
fn a_program_is_not_charged_for_the_graders_memory() {
    needs!("gcc");
    let dir = TestDir::new();
    // The grader holds this whole input while the program runs.
    let large = format!("fine\n{}", "x".repeat(40 << 20));
    let case = &behave(&dir, &[&large], "ok", "")[0];
    assert!(
        case["verdict"] == "AC" && case["memory_kib"].as_u64().unwrap() < 3000,
        "{}",
        case["memory_kib"]
    );
}
