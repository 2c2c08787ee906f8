//! `stress` and `shrink`.

use serde_json::Value;

use crate::support::Desk;

fn with_wrong_log() -> Desk {
    let desk = Desk::new();
    desk.import("cases/log/submissions/wrong_answer/ignores_corners.rs", "wrong.rs");
    desk
}

/// Lists of digits, whose sum `sol` gets wrong when one of them is 7.
fn summing() -> Desk {
    let desk = Desk::new();
    desk.script("gen", r#"awk -v seed="$1" -v n="${2:-12}" 'BEGIN { srand(seed); print n; for (i = 0; i < n; i++) print int(rand() * 10) }'"#);
    desk.script("brute", "awk 'NR > 1 { sum += $1 } END { print sum + 0 }'");
    desk.script("sol", "awk 'NR > 1 && $1 != 7 { sum += $1 } END { print sum + 0 }'");
    desk.script(
        "valid",
        "awk 'NR == 1 { n = $1 } !/^[0-9]+$/ { bad = 1 } END { exit bad || n < 1 || NR != n + 1 }'",
    );
    desk
}

fn input(report: &Value) -> &str {
    report["counterexample"]["input"].as_str().unwrap()
}

#[test]
fn a_bug_is_found_shrunk_drawn_diagnosed_and_replayed() {
    let desk = with_wrong_log();
    let ran = desk
        .run("stress log wrong.rs --seed 1 --no-suite --save small.in")
        .exits(1)
        .says("seed 1")
        .says("route")
        .says("behaves like: a turn does not check the corners");
    assert!(desk.read("small.in").starts_with("4\n"), "{}", ran.stdout);
    desk.run("validate log small.in").exits(0);
    desk.run(ran.rerun()).exits(1).says("WA");
    let again = desk.report("stress log wrong.rs --seed 2", 1);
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
fn one_seed_finds_the_same_first_failure_at_any_number_of_jobs() {
    let desk = with_wrong_log();
    let found = |options: &str| {
        let report = desk
            .report(&format!("stress log wrong.rs --fresh --no-suite --shrink-for 0 {options}"), 1);
        (report["runs"].clone(), input(&report).to_owned())
    };
    assert_eq!(found("--seed 7 -j 1"), found("--seed 7 -j 5"));
    assert_ne!(found("--seed 7"), found("--seed 8"));
}

#[test]
fn a_right_program_passes_exactly_as_many_runs_as_asked() {
    let desk = Desk::new();
    desk.import("cases/haunted/submissions/accepted/bfs.rs", "right.rs");
    let report = desk.report("stress haunted right.rs --runs 200 --seed 5", 0);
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
    let desk = with_wrong_log();
    let failures =
        desk.report("grade log wrong.rs", 1)["submissions"][0]["cases"].as_array().unwrap().clone();
    let largest = failures
        .iter()
        .filter_map(|case| case["failure"]["input"].as_str())
        .max_by_key(|input| input.len())
        .unwrap();
    desk.write("big.in", largest.replace('\n', "\r\n"));
    desk.run("shrink log wrong.rs big.in --add").exits(2).says("generate log");
    desk.run("generate log").exits(0);
    let report = desk.report("shrink log wrong.rs big.in --add", 1);
    assert!(largest.len() > 100 && input(&report).len() <= 2 + 8 * 9, "{report}");
    let added = desk.snapshot("cases/log/data/secret/added");
    desk.run("generate log").exits(0);
    desk.run("generate log --check").exits(0);
    assert!(added.len() == 2 && added == desk.snapshot("cases/log/data/secret/added"));
    desk.run("grade cases/log wrong.rs --case secret/added").exits(1);
    desk.run("grade log wrong.rs --case secret/added").exits(2);
    desk.run("shrink log --cmd 'echo 9' cases/log/data/sample/1.in").exits(0).says("no failure");
}

#[test]
fn programs_alone_are_enough_and_smaller_sizes_are_retried() {
    let desk = summing();
    let unsized_ = desk.report("stress . sol --reference brute --generator gen --seed 1", 1);
    assert!(input(&unsized_).starts_with("12\n") && unsized_["counterexample"]["verdict"] == "WA");
    desk.write("big.in", input(&unsized_));
    assert_eq!(
        input(
            &desk.report(
                "shrink . sol big.in --reference brute --generator './gen {seed} {size}'",
                1
            )
        ),
        "1\n7\n"
    );
    assert_eq!(
        input(&desk.report("shrink . sol big.in --reference brute --validator valid", 1)),
        "1\n7\n"
    );
    desk.run("shrink . sol big.in --reference brute").exits(1).says("not at all");
}

#[test]
fn sizes_grow_to_the_maximum_and_neighbouring_seeds_are_unrelated() {
    let desk = summing();
    desk.script("gen", "echo $1 $2 >> calls; echo 1; echo $2");
    desk.run("stress . brute --reference brute --generator './gen {seed} {size}' --runs 12 --max-size 30 --seed 1 -j 1").exits(0);
    let calls: Vec<Vec<i64>> = desk
        .read("calls")
        .lines()
        .map(|call| call.split(' ').map(|word| word.parse().unwrap()).collect())
        .collect();
    assert_eq!((calls.len(), calls[0][1], calls[11][1]), (12, 1, 30));
    assert!(
        calls
            .windows(2)
            .all(|pair| pair[0][1] <= pair[1][1] && (pair[0][0] - pair[1][0]).abs() > 1000),
        "{calls:?}"
    );
}

#[test]
fn a_shrunk_input_fails_in_the_same_way() {
    let desk = summing();
    desk.script("sol", "awk 'NR == 1 && $1 > 3 { exit 9 } END { print -1 }'");
    desk.write("big.in", format!("9\n{}", "5\n".repeat(9)));
    let report = desk.report("shrink . sol big.in --reference brute --validator valid", 1);
    assert!(
        report["counterexample"]["verdict"] == "RE" && input(&report).starts_with("4\n"),
        "{report}"
    );
}

#[test]
fn timeouts_and_compile_errors_are_findings() {
    let desk = summing();
    desk.script("slow", "sleep 9");
    assert_eq!(
        desk.report("stress . slow --reference brute --generator gen -t 0.05 --shrink-for 0", 1)["counterexample"]
            ["verdict"],
        "TLE"
    );
    desk.write("broken.rs", "fn main(");
    assert!(desk.report("stress log broken.rs", 1)["compile_error"].is_string());
    desk.run("stress . sol --generator gen").exits(2).says("--reference");
    desk.run("stress . sol --reference brute").exits(2).says("--generator");
}

#[test]
fn a_failure_that_does_not_repeat_is_called_flaky() {
    let desk = summing();
    desk.script(
        "moody",
        &format!(
            "cd '{}'; if [ -e tired ]; then rm tired; ./brute; else touch tired; fi",
            desk.path("").display()
        ),
    );
    desk.run("stress . moody --reference brute --generator gen --no-sandbox -j 1")
        .exits(1)
        .says("flaky");
}

#[test]
fn slowest_finds_the_input_that_takes_longest() {
    let desk = Desk::with(&[("input.spec", "n in 1..300\na[n] in 0..0\n")]);
    desk.script("sol", "awk 'NR == 1 { for (i = 0; i < $1 * 3000; i++) sum++ }'");
    let report =
        desk.report("stress . sol --reference true --slowest --runs 30 --seed 1 --save slow.in", 0);
    let n: u32 = desk.read("slow.in").lines().next().unwrap().parse().unwrap();
    assert!(n >= 150 && report["slowest"]["cpu_ms"].is_f64(), "{n} {report}");
}

#[test]
fn neither_the_submission_itself_nor_its_old_output_is_taken_for_the_truth() {
    let desk = Desk::with(&[("x.in", "5\n"), ("x.out", "old\n")]);
    desk.script("submissions/accepted/a-wrong", "echo 0");
    desk.script("submissions/accepted/b-right", "cat");
    desk.run("stress . submissions/accepted/a-wrong --generator echo --no-suite")
        .exits(1)
        .says("the reference is submissions/accepted/b-right");
    desk.run("stress . --cmd cat --reference cat --generator echo --runs 3 --fresh").exits(0);
}

#[test]
fn a_forgotten_file_name_does_not_overwrite_a_program() {
    let desk = summing();
    let before = desk.read("sol");
    desk.run("stress . brute --reference brute --generator gen --save sol").exits(2);
    desk.run("grade log --json sol brute").exits(2).says("not overwritten");
    assert_eq!(desk.read("sol"), before);
}
