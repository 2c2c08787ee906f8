//! The short forms, `run`, samples as tools save them, and a reference as people write it.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Output, TestDir, can_confine, eventually, needs};

const SPEC: &str = "n in 1..9\n";

/// `sol` doubles every number but 7.
fn doubling() -> TestDir {
    let dir = TestDir::new();
    dir.script("brute", "read n; echo $((n * 2))");
    dir.script("sol", "read n; [ $n = 7 ] && n=0; echo $((n * 2))");
    dir.script("gen", "echo $(($1 % 9 + 1))");
    dir
}

#[test]
fn the_short_forms_take_the_current_folder_and_their_reruns_work() {
    let dir = doubling();
    dir.write("in1.txt", "2\n");
    dir.write("out1.txt", "4\n");
    dir.run("grade sol").exits(0).says("AC  in1");
    let found = dir.run("stress sol brute gen --seed 1 --shrink-for 0 --save big").exits(1);
    assert!(found.rerun().starts_with("grade sol --reference brute --cases "), "{}", found.stdout);
    dir.run(found.rerun()).exits(1).says("expected `14`");
    dir.run("shrink sol brute big").exits(1).says("expected `14`");
    dir.run("stress sol brute gen --reference brute").exits(2).says("named twice");
    dir.run("stress missing.cpp brute gen").exits(2).says("missing.cpp");
}

#[test]
fn a_named_generator_is_held_only_to_a_named_spec() {
    let dir = doubling();
    dir.write("input.spec", "n in 1..3\n");
    dir.run("stress sol brute gen --seed 1 --shrink-for 0")
        .exits(1)
        .says("input.spec: it is not used");
    dir.run(dir.run("stress sol brute gen --shrink-for 0").rerun()).exits(1);
    dir.run("stress sol brute gen input.spec --seed 1 --fresh").exits(3).says("invalid input");
}

#[test]
fn a_crash_found_without_a_reference_can_be_run_again() {
    let dir = TestDir::with(&[("input.spec", SPEC)]);
    dir.script("sol", "read n; [ $n != 7 ]");
    let found = dir.run("stress sol --seed 1").exits(1).says("there is no reference");
    dir.run(found.rerun()).exits(1).says("RE");
}

#[test]
fn run_passes_both_streams_through_and_exits_with_1_on_any_failure() {
    let dir = TestDir::with(&[("big", "1\r\n2\r\n"), ("input.spec", "not even a spec")]);
    dir.script("echo", "cat; printf '\\033'; seq 2000 >&2");
    let output = dir.run("run echo big").exits(0);
    assert_eq!(output.stdout, "1\n2\n\x1b");
    assert!(output.stderr.contains("\n1\n2\n3\n") && output.stderr.ends_with(" of 256 MiB\n"));
    let piped = std::fs::File::open(dir.path("big")).unwrap();
    assert_eq!(Output::of(dir.command("run echo").stdin(piped)).stdout, output.stdout);
    dir.script("slow", "seq 5000; sleep 9");
    assert!(dir.run("run slow -t 0.05").exits(1).says("TLE").stdout.ends_with("\n5000\n"));
    dir.script("crash", "exit 4");
    dir.run("run crash").exits(1).says("RE ended with exit code 4");
    dir.write("broken.rs", "fn main(");
    assert_eq!(dir.run("run broken.rs").exits(1).says("CE").stdout, "");
}

#[test]
fn answers_stay_hidden_in_every_layout() {
    if !can_confine() {
        return;
    }
    let prob = r#"{"tests":[{"input":"1","output":"secret"}]}"#;
    for (input, answer) in [
        ("in1", "out1"),
        ("input.txt", "output.txt"),
        ("spy_input0.txt", "spy_output0.txt"),
        ("in/a", "out/a"),
        ("input/input00.txt", "output/output00.txt"),
        ("01", "01.a"),
        ("notes", ".cph/.spy_1.prob"),
    ] {
        let content = if input == "notes" { prob } else { "secret\n" };
        let dir = TestDir::with(&[(input, "1\n"), (answer, content), ("open", "visible\n")]);
        dir.script("spy", &format!("cd {}; cat open {answer}; true", dir.path("").display()));
        let report = dir.report("grade spy --allow-read .", 1);
        assert_eq!(
            report["submissions"][0]["cases"][0]["failure"]["actual"], "visible\n",
            "{answer}"
        );
    }
}

#[test]
fn answers_stay_hidden_behind_a_link_and_beside_the_given_inputs() {
    if !can_confine() {
        return;
    }
    let dir = TestDir::with(&[("x/in/1", "1\n"), ("x/kept/1", "secret\n"), ("p/.keep", "")]);
    std::os::unix::fs::symlink("kept", dir.path("x/out")).unwrap();
    dir.script("spy", &format!("cat {}", dir.path("x/kept/1").display()));
    for problem in ["x", "p --cases x/in", "p --cases x/in/1"] {
        dir.run(&format!("grade {problem} spy --allow-read x")).exits(1).says("Permission denied");
    }
}

#[test]
fn an_input_typed_without_an_answer_does_not_hold_up_the_samples() {
    let dir = doubling();
    for (name, content) in [("in1", "2"), ("out1", "4"), ("in2", "7")] {
        dir.write(name, content);
    }
    dir.run("grade sol").exits(0).says("in2 has no answer").says("1 of 1 passed");
    dir.run("grade sol --reference brute").exits(1).says("1 of 2 passed");
    dir.run("grade sol in1").exits(2).says("--cases in1");
}

#[test]
fn the_reference_finds_the_users_files_and_leaves_none() {
    let dir = TestDir::with(&[("p/input.spec", SPEC), ("p/factor", "2\n"), ("above", "0\n")]);
    dir.script("p/sol", "read n; echo $((n * 2)) | tee output.txt");
    let body = "[ -e input.txt ] && exec < input.txt; read n; echo 2 >> log; echo 0 > kept";
    dir.script("p/brute", &format!("{body}; echo $((n * $(cat factor))) > $1"));
    for (name, content) in [("input.txt", "1\n"), ("output.txt", "2\n"), ("kept", "mine\n")] {
        dir.write(format!("p/{name}"), content);
    }
    let before = dir.snapshot("p");
    for options in [
        "'./brute /dev/stdout; cat ../above >&2'",
        "'./brute output.txt' --input-file input.txt --output-file output.txt",
    ] {
        let mut stress = dir.command(&format!("stress sol {options} --runs 12 --seed 1"));
        Output::of(stress.current_dir(dir.path("p"))).exits(0).says("12 compared");
    }
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn the_reference_does_not_read_a_leftover_input_in_place_of_its_own() {
    needs!("python3");
    for (file, name) in [("a.in", "'a.in'"), ("task.inp", "'task' + '.inp'"), ("d.txt", "'d.txt'")]
    {
        let dir = TestDir::with(&[("input.spec", SPEC), (file, "12345\n"), ("factor.txt", "2")]);
        dir.script("sol", "read n; echo $((n * 2))");
        let brute = format!(
            "import os, sys\nif os.path.exists({name}): sys.stdin = open({name})\n\
             print(int(input()) * int(open('factor.txt').read()))"
        );
        dir.write("brute.py", brute);
        dir.run("stress sol brute.py --runs 3").exits(0).says("3 compared");
    }
}

#[test]
fn the_short_form_leaves_out_the_cases_of_a_contests_other_problems() {
    let cases = [("a/t/1.in", "1"), ("a/t/1.out", "2"), ("b/t/1.in", "1"), ("b/t/1.out", "3")];
    let dir = TestDir::with(&cases);
    dir.script("a/sol", "echo 2");
    dir.run("grade a/sol").exits(0).says("1 of 1 passed");
    dir.run("grade . a/sol").exits(1).says("1 of 2 passed");
    dir.write("input.spec", SPEC);
    dir.run("stress a/sol a/sol --runs 3").exits(0).says("1 stored input");
}

#[test]
fn the_reference_keeps_a_table_of_its_own() {
    needs!("python3");
    let dir = TestDir::with(&[("input.spec", SPEC), ("table.in", "2")]);
    dir.script("sol", "read n; echo $((n * 2))");
    let brute = "# Reads stdin and table.in.\nprint(int(input()) * int(open('table.in').read()))";
    dir.write("brute.py", brute);
    dir.run("stress sol brute.py --runs 3 --no-suite").exits(0).says("3 compared");
}

#[test]
fn a_reference_that_looks_for_its_input_in_a_file_is_pointed_out() {
    needs!("gcc");
    let dir = TestDir::with(&[("input.spec", SPEC)]);
    dir.script("sol", "read n; echo $((n * 3))");
    let brute = |open: &str| {
        format!(
            "#include <stdio.h>\nint n;\nint main() {{\n{open} freopen(\"a.in\", \"r\", stdin);\n\
             scanf(\"%d\", &n); printf(\"%d\", n * 2); }}"
        )
    };
    dir.write("always.c", brute(""));
    dir.write("guarded.c", brute("if (fopen(\"a.in\", \"r\"))"));
    dir.run("stress sol always.c").exits(1).says("--input-file a.in");
    dir.run("stress sol guarded.c").exits(1).never_says("--input-file");
}

#[test]
fn include_paths_and_the_edition_reach_the_reference() {
    needs!("g++");
    let source =
        "#include <twice.h>\nconsteval int zero() { return 0; }\nint main() { twice(zero()); }";
    let dir = TestDir::with(&[("input.spec", SPEC), ("sol.cpp", source), ("brute.cpp", source)]);
    dir.write(
        "lib/twice.h",
        "#include <cstdio>\nvoid twice(int n) { scanf(\"%d\", &n); printf(\"%d\", 2 * n); }",
    );
    dir.run("stress sol.cpp brute.cpp --flags -Ilib --lang cpp20 --runs 3").exits(0);
}

#[test]
fn a_sleeping_reference_cannot_hold_up_the_search_for_long() {
    let dir = TestDir::with(&[("input.spec", SPEC)]);
    dir.script("sol", "cat");
    dir.script("brute", "sleep 50");
    let error = dir.run("stress sol brute --for 0.1s -t 1").exits(3).stderr;
    let waited = error.split("still running after ").nth(1).unwrap();
    assert!(waited.split(',').next().unwrap().ends_with(" ms"), "{error}");
}

fn watching(dir: &TestDir, line: &str) -> Child {
    let log = std::fs::File::create(dir.path("log")).unwrap();
    dir.command(line).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
}

fn stop(mut child: Child) {
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_save_cuts_a_search_short_and_starts_the_next() {
    let dir = doubling();
    dir.write("input.spec", "n in 1..6\n");
    let stress = watching(&dir, "stress sol brute --watch --for 1h --seed 1 --save found.in");
    eventually("the search began", || dir.read("log").contains("seed 1"));
    dir.write("input.spec", SPEC);
    eventually("it found the bug", || dir.read("log").contains("hunt"));
    eventually("it went back to waiting", || dir.read("log").ends_with("Ctrl-C stops\n"));
    stop(stress);
    assert_eq!(dir.read("log").matches("seed 1\n").count(), 3, "{}", dir.read("log"));
}

#[test]
fn run_follows_its_input_file() {
    let dir = doubling();
    dir.write("input", "21\n");
    let run = watching(&dir, "run brute input --watch");
    eventually("it ran", || dir.read("log").contains("watching"));
    dir.write("input", "50\n");
    eventually("it ran again", || dir.read("log").contains("\n100\n"));
    stop(run);
    assert!(dir.read("log").starts_with("42\n"));
}
