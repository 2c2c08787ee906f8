//! Input specs through the commands.

use crate::support::{TestDir, needs};

const ARRAY: &str =
    "# input.spec: one statement per input line\nn in 1..200000, k in 1..n\na[n] in -1e9..1e9\n";

#[test]
fn each_examples_bug_is_found_and_shrunk_to_a_few_values() {
    needs!("g++", "python3");
    for (example, most_tokens) in [("array", 5), ("tree", 10), ("grid", 5), ("multitest", 6)] {
        let dir = TestDir::new();
        dir.import(&format!("examples/{example}"), "problem");
        let report = dir.report("stress problem problem/sol.cpp --reference problem/brute.py --seed 1 --runs 500 --shrink-for 2m", 1);
        let input = report["counterexample"]["input"].as_str().unwrap();
        assert!(input.split_whitespace().count() <= most_tokens, "{example}: {input}");
    }
}

#[test]
fn a_brute_force_that_is_slow_in_the_values_still_shows_the_overflow() {
    needs!("g++", "python3");
    let dir = TestDir::new();
    dir.import("examples/machines", "p");
    let report = dir.report("stress p p/sol.cpp p/brute.py --seed 1 --runs 500 --shrink-for 0", 1);
    assert!(
        report["value_cap"].is_u64() && report["counterexample"]["verdict"] == "WA",
        "{report}"
    );
}

#[test]
fn a_folder_picks_up_its_spec_for_every_command() {
    let dir = TestDir::with(&[
        ("input.spec", "n in 1..50\na[n] in 0..9\n"),
        ("bad.in", "2\n1 10\n"),
        ("countercase.toml", "reference = 'wc -w'"),
    ]);
    dir.write("good.in", dir.run("sample . --seed 1").exits(0).stdout);
    dir.run("validate . good.in").exits(0);
    dir.run("validate . bad.in").exits(1).says("line 2, column 3");
    dir.remove("bad.in");
    dir.remove("good.in");
    dir.run("generate .").exits(0);
    dir.run("verify . --strict").exits(0);
    dir.run("grade . --cmd 'wc -w'").exits(0).says("secret/");
}

#[test]
fn verify_warns_of_a_bound_that_no_case_reaches() {
    let dir = TestDir::with(&[("input.spec", "n in 1..5\n")]);
    dir.case("1", "1", "");
    dir.run("verify .").exits(0).says("input.spec: line 1").says("upper bound");
    dir.run("verify . --strict").exits(1);
}

#[test]
fn a_faulty_spec_is_pointed_at() {
    let dir = TestDir::with(&[("my.spec", "n in 1..5\na[m] in 1..9\n")]);
    dir.run("sample . --spec my.spec")
        .exits(2)
        .says("my.spec: line 2, column 3")
        .says("2 | a[m] in 1..9\n  |   ^");
}

#[test]
fn sizes_stop_where_the_reference_gets_too_slow() {
    let dir = TestDir::with(&[("input.spec", &ARRAY.replace("200000", "60"))]);
    dir.script("brute", "read n k; [ $n -lt 30 ] || sleep 9; echo $n");
    dir.script("sol", "read n k; echo $n");
    let output = dir
        .run("stress . sol --reference brute --spec input.spec --runs 400 --seed 1 -t 0.5")
        .exits(0)
        .says("the reference is too slow, so it is kept to size");
    output.says("400 runs").says("checked only for crashes and limits");
}

#[test]
fn an_external_validator_filters_generated_and_shrunk_inputs() {
    let dir = TestDir::with(&[("input.spec", "n in 1..1000\n")]);
    dir.script("even", "read n; [ $((n % 2)) = 0 ]");
    dir.script("sol", "read n; [ $n -lt 5 ] && echo $n; true");
    let report = dir.report("stress . sol --reference cat --validator even --seed 1", 1);
    let shrunk: u32 = report["counterexample"]["input"].as_str().unwrap().trim().parse().unwrap();
    assert!(shrunk.is_multiple_of(2) && (6..=20).contains(&shrunk), "{shrunk}");
}

#[test]
fn a_subtask_narrows_new_inputs_and_holds_for_its_group() {
    let dir = TestDir::with(&[
        ("input.spec", "n in 1..50\nsubtask small: n <= 3\n"),
        ("problem.yaml", "name: p\n"),
    ]);
    dir.case("data/secret/small/1", "4", "1");
    dir.case("data/secret/large/1", "50", "1");
    assert_eq!(dir.run("sample . --subtask small --family highest").exits(0).stdout, "3\n");
    dir.run("sample . --subtask smal").exits(2).says("did you mean `small`");
    dir.run("validate . data/secret/large").exits(0);
    dir.run("validate . data/secret/small").exits(1).says("a rule of the subtask small");
    dir.run("verify .").exits(1).says("n is `4`, but must be in 1..3");
}

#[test]
fn stress_on_a_package_learns_the_bounds_of_its_widest_group() {
    let dir = TestDir::with(&[
        ("problem.yaml", "name: p\n"),
        ("data/testdata.yaml", "input_validator_flags: 9\n"),
        ("data/secret/g2/testdata.yaml", "input_validator_flags: 500\n"),
    ]);
    dir.script(
        "input_validators/check.sh",
        "read n; [ $n -ge 1 ] && [ $n -le $1 ] && exit 42; exit 43",
    );
    dir.script("sol.sh", "read n; [ $n -gt 300 ] && n=0; echo $n");
    dir.case("data/secret/g1/1", "3", "3");
    dir.case("data/secret/g2/1", "20", "20");
    let report = dir.report("stress . ./sol.sh cat --no-suite --seed 1 --runs 300", 1);
    assert!(report["inferred_spec"].as_str().unwrap().ends_with("\nn in 1..500\n"), "{report}");
    assert_eq!(report["counterexample"]["input"], "301\n");
    assert!(report["counterexample"]["rests_on_guesses"].is_null());
}

#[test]
fn infer_keeps_an_old_spec_and_says_where_inputs_differ() {
    let dir = TestDir::with(&[("input.spec", "not a spec\n")]);
    dir.run("infer").exits(2).says("no inputs to learn from");
    dir.case("1", "2\n1 2", "3");
    dir.run("infer --out 1.in").exits(2).says("not overwritten");
    dir.run("infer --out input.spec").exits(0);
    dir.run("validate . 1.in").exits(0);
    assert!(dir.snapshot("").values().any(|bytes| bytes == b"not a spec\n"));
    dir.case("2", "1 1\n5\nx", "3");
    dir.run("infer").exits(2).says("no format fits the inputs").says("line 1");
}

#[test]
fn a_case_is_shrunk_within_the_bounds_of_its_own_group() {
    let dir = TestDir::with(&[
        ("problem.yaml", "name: p\n"),
        ("data/secret/g1/testdata.yaml", "input_validator_flags: 40\n"),
        ("data/secret/g2/testdata.yaml", "input_validator_flags: 1\n"),
    ]);
    dir.script(
        "input_validators/check.sh",
        "read n; [ $n -ge $1 ] && [ $n -le 99 ] && exit 42; exit 43",
    );
    dir.script("sol.sh", "echo 0");
    dir.case("data/secret/g1/1", "70", "70");
    dir.case("data/secret/g2/1", "2", "2");
    let report = dir.report("shrink . ./sol.sh cat data/secret/g1/1.in", 1);
    assert_eq!(report["counterexample"]["input"], "40\n");
    dir.script("crash.sh", "kill -SEGV $$");
    dir.run("infer --validator ./crash.sh").exits(3).says("SIGSEGV");
    dir.run("infer --validator false").exits(2).says("accepts none of the problem's inputs");
}

#[test]
fn cases_that_fit_no_spec_are_changed_as_far_as_a_strict_validator_allows() {
    let dir =
        TestDir::with(&[("1.in", "say 3 4\n5\n\nend\n"), ("2.in", "7\nsay\n1 2 x\ny\n9 9\n")]);
    dir.script("strict", "[ \"$(awk '{ printf NF }')\" = 3101 ]");
    let stress = "stress . --cmd 'sed s/6/x/' --reference cat --seed 1 --runs 300 --validator";
    dir.run(&format!("{stress} ./strict")).exits(1).says("no format fits").says("changes to case");
    dir.run(&format!("{stress} true")).exits(2).says("no format fits");
}
