//! Input specs through the commands.

use crate::support::{Desk, needs};

const ARRAY: &str = "# input.spec: one statement per input line\nn in 1..200000, k in 1..n\na[n] in -1e9..1e9\n";

#[test]
fn each_examples_bug_is_found_and_shrunk_to_a_few_values() {
    needs!("g++", "python3");
    for (example, most_tokens) in [("array", 5), ("tree", 10), ("grid", 5), ("multitest", 6)] {
        let desk = Desk::new();
        desk.import(&format!("examples/{example}"), "problem");
        let report = desk.report("stress problem problem/sol.cpp --reference problem/brute.py --seed 1 --runs 500 --shrink-for 2m", 1);
        let input = report["counterexample"]["input"].as_str().unwrap();
        assert!(input.split_whitespace().count() <= most_tokens, "{example}: {input}");
    }
}

#[test]
fn a_folder_picks_up_its_spec_for_every_command() {
    let desk = Desk::with(&[("input.spec", "n in 1..50\na[n] in 0..9\n"), ("bad.in", "2\n1 10\n"), ("countercase.toml", "reference = 'wc -w'")]);
    desk.write("good.in", desk.run("sample . --seed 1").exits(0).stdout);
    desk.run("validate . good.in").exits(0);
    desk.run("validate . bad.in").exits(1).says("line 2, column 3");
    desk.remove("bad.in");
    desk.remove("good.in");
    desk.run("generate .").exits(0);
    desk.run("verify . --strict").exits(0);
    desk.run("grade . --cmd 'wc -w'").exits(0).says("secret/");
}

#[test]
fn verify_warns_of_a_bound_that_no_case_reaches() {
    let desk = Desk::with(&[("input.spec", "n in 1..5\n")]);
    desk.case("1", "1", "");
    desk.run("verify .").exits(0).says("input.spec:1").says("upper bound");
    desk.run("verify . --strict").exits(1);
}

#[test]
fn a_faulty_spec_is_pointed_at() {
    let desk = Desk::with(&[("my.spec", "n in 1..5\na[m] in 1..9\n")]);
    desk.run("sample . --spec my.spec").exits(2).says("my.spec: line 2, column 3").says("  | a[m] in 1..9\n  |   ^");
}

#[test]
fn sizes_stop_where_the_reference_gets_too_slow() {
    let desk = Desk::with(&[("input.spec", &ARRAY.replace("200000", "60"))]);
    desk.script("brute", "read n k; [ $n -lt 30 ] || sleep 9; echo $n");
    desk.script("sol", "read n k; echo $n");
    let ran = desk.run("stress . sol --reference brute --spec input.spec --runs 400 --seed 1 -t 0.5").exits(0).says("the reference is too slow at size");
    ran.says("400 runs").says("up to size");
}

#[test]
fn an_external_validator_filters_generated_and_shrunk_inputs() {
    let desk = Desk::with(&[("input.spec", "n in 1..1000\n")]);
    desk.script("even", "read n; [ $((n % 2)) = 0 ]");
    desk.script("sol", "read n; [ $n -lt 5 ] && echo $n; true");
    let report = desk.report("stress . sol --reference cat --validator even --seed 1", 1);
    let shrunk: u32 = report["counterexample"]["input"].as_str().unwrap().trim().parse().unwrap();
    assert!(shrunk.is_multiple_of(2) && (6..=20).contains(&shrunk), "{shrunk}");
}
