//! `stress` and `shrink`.

use serde_json::Value;

use crate::support::TestDir;

fn with_wrong_log() -> TestDir {
    let dir = TestDir::new();
    dir.import("cases/log/submissions/wrong_answer/ignores_corners.rs", "wrong.rs");
    dir
}

/// Lists of digits, whose sum `sol` gets wrong when one of them is 7.
fn summing() -> TestDir {
    let dir = TestDir::new();
    dir.script("gen", r#"awk -v seed="$1" -v n="${2:-12}" 'BEGIN { srand(seed); print n; for (i = 0; i < n; i++) print int(rand() * 10) }'"#);
    dir.script("brute", "awk 'NR > 1 { sum += $1 } END { print sum + 0 }'");
    dir.script("sol", "awk 'NR > 1 && $1 != 7 { sum += $1 } END { print sum + 0 }'");
    dir.script(
        "valid",
        "awk 'NR == 1 { n = $1 } !/^[0-9]+$/ { bad = 1 } END { exit bad || n < 1 || NR != n + 1 }'",
    );
    dir
}

fn input(report: &Value) -> &str {
    report["counterexample"]["input"].as_str().unwrap()
}

#[test]
fn a_bug_is_found_shrunk_drawn_diagnosed_and_replayed() {
    let dir = with_wrong_log();
    let output = dir
        .run("stress log wrong.rs --seed 1 --no-suite --save small.in")
        .exits(1)
        .says("seed 1")
        .says("route")
        .says("behaves like: a turn does not check the corners");
    assert!(dir.read("small.in").starts_with("4\n"), "{}", output.stdout);
    dir.run("validate log small.in").exits(0);
    dir.run(output.rerun()).exits(1).says("WA");
    let again = dir.report("stress log wrong.rs --seed 2", 1);
    assert!(
        again["runs"] == 1
            && again["counterexample"]["origin"]
                .as_str()
                .unwrap()
                .contains("earlier counterexample"),
        "{again}"
    );
}

#[test]
fn a_right_program_passes_exactly_as_many_runs_as_asked() {
    let dir = TestDir::new();
    dir.import("cases/haunted/submissions/accepted/bfs.rs", "right.rs");
    let report = dir.report("stress haunted right.rs --runs 200 --seed 5", 0);
    assert!(
        report["schema"] == 1
            && report["seed"] == 5
            && report["runs"] == 200
            && report["counterexample"].is_null(),
        "{report}"
    );
}

#[test]
fn a_known_input_is_shrunk_and_can_join_the_cases_for_good() {
    let dir = with_wrong_log();
    let failures =
        dir.report("grade log wrong.rs", 1)["submissions"][0]["cases"].as_array().unwrap().clone();
    let largest = failures
        .iter()
        .filter_map(|case| case["failure"]["input"].as_str())
        .max_by_key(|input| input.len())
        .unwrap();
    dir.write("big.in", largest.replace('\n', "\r\n"));
    dir.run("shrink log wrong.rs big.in --add").exits(2).says("generate log");
    dir.run("generate log").exits(0);
    let report = dir.report("shrink log wrong.rs big.in --add", 1);
    assert!(largest.len() > 100 && input(&report).len() <= 2 + 8 * 9, "{report}");
    let added = dir.snapshot("cases/log/data/secret/added");
    dir.run("generate log").exits(0);
    dir.run("generate log --check").exits(0);
    assert!(added.len() == 2 && added == dir.snapshot("cases/log/data/secret/added"));
    dir.run("grade cases/log wrong.rs --case secret/added").exits(1);
    dir.run("grade log wrong.rs --case secret/added").exits(2);
    dir.run("shrink log --cmd 'echo 9' cases/log/data/sample/1.in").exits(0).says("no failure");
}

#[test]
fn programs_alone_are_enough_and_smaller_sizes_are_retried() {
    let dir = summing();
    let unsized_ = dir.report("stress . sol --reference brute --generator gen --seed 1", 1);
    assert!(input(&unsized_).starts_with("12\n") && unsized_["counterexample"]["verdict"] == "WA");
    dir.write("big.in", input(&unsized_));
    assert_eq!(
        input(
            &dir.report(
                "shrink . sol big.in --reference brute --generator './gen {seed} {size}'",
                1
            )
        ),
        "1\n7\n"
    );
    assert_eq!(
        input(&dir.report("shrink . sol big.in --reference brute --validator valid", 1)),
        "1\n7\n"
    );
    let guessed = dir.report("shrink . sol big.in --reference brute", 1);
    assert_eq!(guessed["counterexample"]["rests_on_guesses"], true);
    // No value was above the count, which is taken for a rule.
    assert!(input(&guessed).starts_with("7\n"));
}

#[test]
fn timeouts_and_compile_errors_are_findings() {
    let dir = summing();
    dir.script("slow", "sleep 9");
    assert_eq!(
        dir.report("stress . slow --reference brute --generator gen -t 0.05 --shrink-for 0", 1)["counterexample"]
            ["verdict"],
        "TLE"
    );
    dir.write("broken.rs", "fn main(");
    assert!(dir.report("stress log broken.rs", 1)["compile_error"].is_string());
    dir.run("stress . sol --generator gen --runs 2").exits(0).says("there is no reference");
    dir.run("stress . sol --reference brute").exits(2).says("--generator");
}

#[test]
fn neither_the_submission_itself_nor_its_old_output_is_taken_for_the_truth() {
    let dir = TestDir::with(&[("x.in", "5\n"), ("x.out", "old\n")]);
    dir.script("submissions/accepted/a-wrong", "echo 0");
    dir.script("submissions/accepted/b-right", "cat");
    dir.run("stress . submissions/accepted/a-wrong --generator echo --no-suite")
        .exits(1)
        .says("the reference is submissions/accepted/b-right");
    dir.run("stress . --cmd cat --reference cat --generator echo --runs 3 --fresh").exits(0);
}

#[test]
fn a_forgotten_file_name_does_not_overwrite_a_program() {
    let dir = summing();
    let before = dir.read("sol");
    dir.run("stress . brute --reference brute --generator gen --save sol").exits(2);
    dir.run("grade log --json sol brute").exits(2).says("not overwritten");
    assert_eq!(dir.read("sol"), before);
}

#[test]
fn no_output_takes_the_place_of_a_case_or_of_settings() {
    let dir = summing();
    dir.case("1", "1 2", "3");
    dir.write("countercase.toml", "reference = './brute'");
    for line in [
        "grade . sol --json 1.in",
        "grade . sol --junit 1.ans",
        "grade . sol --html countercase.toml",
        "export . --out sol",
        "search log --objective longest --save 1.ans",
    ] {
        dir.run(line).exits(2).says("not overwritten");
    }
}

#[test]
fn what_an_output_replaces_is_kept_unless_an_earlier_run_wrote_it() {
    let dir = summing();
    dir.case("cases/1", "2\n1\n2\n", "3\n");
    dir.run("sample log --seed 1 --size 5 --out maps").exits(0);
    for command in [
        "grade cases brute --json",
        "grade cases brute --junit",
        "grade cases brute --html",
        "export cases --out",
        "show log maps/random-1-1.in --svg",
        "search log --objective longest --steps 5 --size 5 --save",
    ] {
        dir.write("notes", command);
        let line = format!("{command} notes");
        let output = dir.run(&line);
        let kept = output.stderr.lines().find_map(|line| line.split_once("is kept as "));
        assert_eq!(dir.read(kept.expect(command).1), command);
        dir.run(&line).exits(0).never_says("replaced");
    }
}

#[test]
fn an_input_saved_over_a_case_takes_its_answer_along() {
    let dir = TestDir::new();
    dir.script("right", "cat");
    dir.script("wrong", "echo no");
    dir.case("own", "mine\n", "mine\n");
    dir.write("big", "1 2 3\n");
    dir.run("shrink . wrong big --reference right --save own.in").exits(1).says("own.ans will be");
    assert_ne!(dir.read("own.in"), "mine\n");
    assert_eq!(dir.read("own.ans"), dir.read("own.in"));
}

#[test]
fn a_failure_inside_a_pipe_is_shown() {
    let dir = TestDir::new();
    dir.script("gen", "echo 1; echo out of ideas >&2; exit 1");
    dir.write("countercase.toml", "generator = './gen | sort'");
    dir.run("sample .").says("is a pipe").says("out of ideas");
}
