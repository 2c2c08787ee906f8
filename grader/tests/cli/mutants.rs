//! `strength --mutate`, `verify --mutate` and `harden`, on real programs.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Output, TestDir, eventually, needs};

const ACCEPTED: &str = "p/submissions/accepted";
/// The search ends as soon as each mutant is caught, so the time costs nothing.
const AMPLE: &str = "--for 10m";

/// Each prints 1 if its number is over 3. No case has a 3, so `>=` slips through.
const PYTHON: &str = "n = int(input())\nprint(1 if n > 3 else 0)\n";
const C: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n > 3 ? 1 : 0); }\n";
const JAVA: &str = "public class Over { public static void main(String[] words) { int n = new java.util.Scanner(System.in).nextInt();\n\
                    System.out.println(n > 3 ? 1 : 0); } }\n";
const RUST: &str = "fn main() { let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
                    let over = if n > 3 { 1 } else { 0 };\nprintln!(\"{over}\"); }\n";

fn problem(name: &str, source: &str) -> TestDir {
    let dir = TestDir::with(&[("p/input.spec", "n in 1..5\n")]);
    dir.write(format!("{ACCEPTED}/{name}"), source);
    dir.case("p/data/secret/low", "1", "0");
    dir.case("p/data/secret/high", "5", "1");
    dir
}

fn mutants(report: &Value, class: &str) -> Vec<Value> {
    let programs = report["mutation"]["programs"].as_array().unwrap();
    let all = programs.iter().flat_map(|program| program["mutants"].as_array().unwrap());
    all.filter(|mutant| mutant["class"] == class).cloned().collect()
}

fn added(report: &Value) -> Vec<&str> {
    report["added"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_finds_the_hole(dir: &TestDir) {
    let report = dir.report(&format!("strength p --mutate {AMPLE}"), 1);
    let [slip] = &mutants(&report, "slips_through")[..] else { panic!("{report:#}") };
    assert!(slip["changed"].as_str().unwrap().contains("n >= 3"), "{slip}");
    let witness = &slip["witness"];
    assert_eq!(
        [&witness["input"], &witness["expected"], &witness["actual"]],
        ["3\n", "0\n", "1\n"]
    );
    assert_eq!(mutants(&report, "caught")[0]["caught_by"], "secret/high");
    assert_eq!(report["mutation"]["programs"][0]["left_out"], 0);
}

#[test]
fn a_hole_is_found_in_rust() {
    assert_finds_the_hole(&problem("over.rs", RUST));
}

#[test]
fn a_hole_is_found_in_c_and_cpp() {
    needs!("gcc", "g++");
    assert_finds_the_hole(&problem("over.c", C));
    assert_finds_the_hole(&problem("over.cpp", C));
}

#[test]
fn a_hole_is_found_in_java() {
    needs!("javac");
    assert_finds_the_hole(&problem("Over.java", JAVA));
}

#[test]
fn a_hole_is_found_in_python_however_it_was_saved_and_no_mutant_is_cached() {
    needs!("python3");
    let dir =
        problem("over.py", &format!("\u{FEFF}{}", PYTHON.replace('\n', "\r\n"))).with_own_cache();
    dir.run(&format!("stress p {ACCEPTED}/over.py --reference {ACCEPTED}/over.py --runs 3"))
        .exits(0);
    assert_finds_the_hole(&dir);
    let is_mutant = |content: &Vec<u8>| {
        ["n >= 3", "countercase_ask"].iter().any(|it| String::from_utf8_lossy(content).contains(it))
    };
    assert!(!dir.snapshot(".cache").values().any(is_mutant));
}

#[test]
fn a_mutant_that_the_compiler_refuses_costs_no_other_its_place() {
    needs!("g++");
    let source = "#include <cstdio>\nstruct P { int x; bool operator<(P o) const { return x < o.x; } };\n\
                  void unused(int n) { if (n > 9) puts(\"\"); }\n\
                  int main() { P p; scanf(\"%d\", &p.x);\nwhile (P{3} < p) p.x = -9;\nputs(p.x == -9 ? \"1\" : \"0\"); }\n";
    let report = problem("over.cpp", source).report("strength p --mutate --for 0", 0);
    let program = &report["mutation"]["programs"][0];
    assert!(
        program["not_compiling"].as_u64() > Some(0) && program["never_run"] == 2,
        "{program:#}"
    );
    assert!(
        mutants(&report, "caught").len() >= 3 && report["mutation"]["runs"] == 0,
        "{program:#}"
    );
}

#[test]
fn a_case_catches_a_narrow_type_though_it_comes_to_no_switch_in_that_function() {
    needs!("gcc");
    let source = "#include <stdio.h>\nlong long twice(long long n, int k) {\nlong long sum;\nsum = n;\n\
                  while (k--) if (n > 3) sum = sum ^ 1;\nreturn sum; }\n\
                  int main() { long long n; int k; scanf(\"%lld %d\", &n, &k); printf(\"%lld\\n\", twice(n, k)); }\n";
    let dir = problem("twice.c", source);
    dir.write("p/input.spec", "n in 1..1e10, k in 0..1\n");
    dir.case("p/data/secret/low", "1 1", "1");
    dir.case("p/data/secret/high", "10000000000 0", "10000000000");
    let caught = mutants(&dir.report("strength p --mutate --for 0", 0), "caught");
    assert!(caught.iter().any(|it| it["changed"] == "int sum;"), "{caught:?}");
}

#[test]
fn a_mutant_that_is_only_slower_is_no_slip_and_gets_no_case() {
    needs!("python3");
    let source = "import time\nn = int(input())\nwhile n in [3] and time.process_time() < 0.4:\n    if n: break\nprint(int(n in [4, 5]))\n";
    let dir = problem("over.py", source);
    dir.case("p/data/secret/two", "2", "0");
    let report = dir.report("harden p --for 2s", 0);
    let purposes = report["added"].to_string();
    assert!(!purposes.contains("over.py:4"), "{purposes}");
    assert!(mutants(&report, "no_difference").iter().any(|it| it["line"] == 4), "{report:#}");
}

#[test]
fn an_output_that_the_checker_fails_on_shows_a_slip() {
    needs!("python3");
    let dir = problem("over.py", PYTHON);
    dir.script("p/check", "cmp -s \"$2\" \"$3\" || exit 3");
    dir.write("p/countercase.toml", "checker = 'check'\nprotocol = 'testlib'\n");
    let slips = mutants(&dir.report(&format!("strength p --mutate {AMPLE}"), 1), "slips_through");
    assert_eq!([&slips[0]["witness"]["verdict"], &slips[0]["witness"]["input"]], ["JE", "3\n"]);
}

#[test]
fn a_first_suite_is_filled_up_once_and_a_verdict_that_it_breaks_is_warned_of() {
    let dir = problem("over", "#!/bin/sh\nread n; echo $((n > 3))\n");
    dir.write("p/input.spec", "n in 1..1000\n");
    dir.remove("p/data");
    dir.case("p/data/sample/1", "5", "1");
    dir.script("p/submissions/wrong_answer/crash", "read n; echo 0; [ $n -lt 1000 ]");
    dir.run("harden p --for 0")
        .exits(0)
        .says("60 cases added")
        .says("wrong_answer/crash gets RE on secret/added/");
    dir.run("harden p --for 0").exits(0).says("no case is added").never_says("spare");
}

#[test]
fn a_slip_reaches_every_report_of_verify_and_is_cached() {
    needs!("python3");
    let dir = problem("over.py", PYTHON).env("GITHUB_ACTIONS", "true");
    dir.run("verify p").exits(0);
    let line = format!("verify p --mutate {AMPLE} --junit r.xml --html r.html");
    dir.run(&line).exits(1).says("::error file=p/submissions/accepted/over.py,line=2,");
    assert!(
        dir.read("r.xml").contains("over.py:2: with this line as `print(1 if n &gt;= 3 else 0)`")
    );
    assert!(dir.read("r.html").contains("<code>print(1 if n &#62;= 3 else 0)</code>"));
    dir.case("p/data/secret/edge", "3", "0");
    dir.run(&line).exits(0).says("2 caught, 0 slip through");
}

#[test]
fn right_programs_that_disagree_are_reported_in_place_of_the_slip() {
    needs!("python3");
    let dir = problem("a.py", PYTHON);
    dir.script(format!("{ACCEPTED}/b"), "read n; echo $((n >= 3))");
    let report = dir.report("strength p --mutate --for 1s", 1);
    let disagreement = &report["mutation"]["disagreements"][0];
    assert_eq!(disagreement["witness"]["input"], "3\n", "{report:#}");
    assert!(mutants(&report, "slips_through").is_empty());
}

#[test]
fn a_guessed_input_is_no_finding_and_is_never_added() {
    needs!("python3");
    let dir = problem("over.py", PYTHON);
    dir.remove("p/input.spec");
    let before = dir.snapshot("p");
    for command in ["strength p --mutate", "harden p"] {
        let report = dir.report(&format!("{command} {AMPLE}"), 0);
        assert_eq!(mutants(&report, "may_slip_through")[0]["witness"]["rests_on_guesses"], true);
    }
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn harden_adds_what_is_missing_and_nothing_else() {
    needs!("python3");
    let dir = problem("over.py", PYTHON);
    dir.write("p/input.spec", "n in 1..6\n");
    dir.case("p/data/secret/twin", "5", "1");
    dir.script("p/submissions/wrong_answer/even", "read n; echo $((n > 3 || n == 2))");
    dir.write("p/data/secret/added/catches-even.ans", "the user's own\n");
    let before = dir.snapshot("p");
    let planned = dir.report(&format!("harden p {AMPLE} --dry-run"), 0);
    assert_eq!(dir.snapshot("p"), before);

    let report = dir.report(&format!("harden p {AMPLE}"), 0);
    let mut names = added(&report);
    assert_eq!(names, added(&planned));
    names.sort();
    let wanted = ["catches-even-2", "comparison-over-line-2", "n-upper-bound"];
    assert_eq!(names, wanted.map(|name| format!("secret/added/{name}")));
    assert_eq!(
        [&report["before"]["caught"], &report["after"]["caught"], &report["after"]["wrong"]],
        [1, 3, 3]
    );
    assert_eq!(report["redundant"].as_array().unwrap().len(), 1);
    let after = dir.snapshot("p");
    assert!(
        after.len() == before.len() + 6 && before.iter().all(|(name, old)| after[name] == *old)
    );
    assert_eq!(dir.read("p/data/secret/added/comparison-over-line-2.ans"), "0\n");

    dir.run(&format!("verify p --mutate {AMPLE}")).exits(0);
    dir.run(&format!("harden p {AMPLE}")).exits(0).says("no case is added");
}

#[test]
fn harden_keeps_the_groups_and_the_scores() {
    needs!("python3");
    let dir = problem("over.py", PYTHON);
    dir.remove("p/data");
    dir.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: Over\ntype: scoring\nlimits: {time_limit: 2}\n",
    );
    dir.write("p/input.spec", "n in 1..5\nsubtask b_ends: n >= 4\n");
    for (group, input, answer) in [("a_any", "1", "0"), ("b_ends", "5", "1")] {
        dir.write(format!("p/data/secret/{group}/test_group.yaml"), "max_score: 50\n");
        dir.case(&format!("p/data/secret/{group}/1"), input, answer);
    }
    dir.script("p/submissions/rejected/odd", "read n; echo $((n == 3))");
    dir.run(&format!("harden p {AMPLE} --dry-run")).says(
        "rejected/odd gets WA on secret/a_any/added-comparison-over-line-2, and so loses a group",
    );
    let report = dir.report(&format!("harden p {AMPLE}"), 0);
    assert_eq!(added(&report), ["secret/a_any/added-comparison-over-line-2"]);
    assert_eq!(
        dir.report(&format!("grade p {ACCEPTED}/over.py"), 0)["submissions"][0]["score"],
        100.0
    );

    for group in ["a_any", "b_ends"] {
        dir.write(
            format!("p/data/secret/{group}/test_group.yaml"),
            "max_score: 50\nscore_aggregation: sum\n",
        );
    }
    dir.run("harden p").exits(2).says("no group whose score stays the same");
}

#[test]
fn harden_catches_the_models_of_a_built_in_problem() {
    let dir = TestDir::new();
    dir.run("harden log").exits(2).says("`countercase generate log` writes it");
    dir.write("cases/log/countercase.toml", "builtin = 'log'\n");
    dir.run("sample log --size 5 --seed 1 --count 2 --out cases/log/data/secret").exits(0);
    let report = dir.report("harden log", 0);
    assert!(
        added(&report).len() < 20 && report["before"]["caught"].as_u64() < Some(60),
        "{:#}",
        report["added"]
    );
    dir.run("strength cases/log").exits(0);
}

#[test]
fn an_interrupt_keeps_what_was_found() {
    needs!("python3");
    let dir = problem("over.py", PYTHON);
    // It is right, so the search never ends by itself. The validator tells how far that has come.
    dir.write("p/submissions/wrong_answer/right.py", PYTHON);
    dir.script("p/validate", &format!("echo >> {}", dir.path("calls").display()));
    dir.write("p/countercase.toml", "validator = 'validate'\n");
    let harden =
        dir.command(&format!("harden p {AMPLE} -j 1")).stdout(Stdio::piped()).spawn().unwrap();
    eventually("it had searched for a while", || {
        dir.path("calls").metadata().is_ok_and(|it| it.len() > 100)
    });
    kill_process(Pid::from_child(&harden), Signal::INT).unwrap();
    let output = harden.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    Output { code: output.status.code(), stdout, stderr: String::new() }
        .exits(130)
        .says("interrupted; 1 case added");
    assert_eq!(dir.read("p/data/secret/added/comparison-over-line-2.in"), "3\n");
}

#[test]
fn verify_warns_of_a_checker_and_a_validator_that_accept_too_much() {
    let dir = TestDir::with(&[(
        "p/countercase.toml",
        "checker = 'check'\nvalidator = 'validate'\nprotocol = 'testlib'\n",
    )]);
    dir.case("p/1", "2\n7\n8", "15");
    dir.script("p/check", "true");
    dir.script("p/validate", "true");
    dir.run("verify p")
        .exits(0)
        .says("p/check: the checker accepts an empty output for 1")
        .says("p/check: the checker accepts junk as the output for 1")
        .says("p/validate: no validator rejects an empty input, or an input with a line of junk after it, or an input whose last number has 40 digits, or an input that ends before");
    dir.script("p/check", "cmp -s \"$2\" \"$3\"");
    dir.script("p/validate", "head -n 3 | cmp -s - 1.in");
    dir.run("verify p --strict")
        .exits(0)
        .says("no validator rejects an input with a line of junk after it [lax-validator]\n");
    dir.script("p/validate", "cmp -s - 1.in");
    dir.run("verify p --strict").exits(0).never_says("warning:");
}
