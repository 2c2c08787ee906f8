//! When one of the judge's own programs crashes, hangs or floods, it is named and the exit code is 3.

use crate::support::TestDir;

const FAULTS: [[&str; 2]; 3] = [
    ["kill -SEGV $$", "SIGSEGV"],
    ["sleep 9", "timed out"],
    ["head -c 300000000 /dev/zero", "printed over"],
];

fn assert_blamed(job: &str, commands: &[&str]) {
    for [fault, words] in FAULTS {
        let limit = if words == "timed out" { 0.05 } else { 30.0 };
        let config = format!(
            "reference = 'cat'\n{job} = 'culprit'\nlimits.judge_time = {limit}\n[[cases]]\nname = 'a'\ncommand = '{}'\n",
            if job == "generator" { "culprit" } else { "echo 1" }
        );
        let dir = TestDir::with(&[(
            "countercase.toml",
            &if job == "reference" {
                config.replacen("reference = 'cat'\n", "", 1)
            } else {
                config
            },
        )]);
        dir.script("culprit", fault);
        dir.write("given/1.in", "1\n");
        dir.script("submissions/accepted/right", "cat");
        for command in commands {
            dir.run(command)
                .exits(3)
                .says(&format!("the {job} culprit"))
                .says(words)
                .never_says("WA");
        }
    }
}

#[test]
fn a_broken_checker() {
    assert_blamed("checker", &["grade . --cmd cat", "verify ."]);
}

#[test]
fn a_broken_validator() {
    assert_blamed("validator", &["validate . given/1.in", "generate ."]);
}

#[test]
fn a_broken_generator() {
    assert_blamed("generator", &["stress . --cmd cat --no-suite", "generate ."]);
}

#[test]
fn a_broken_reference() {
    assert_blamed("reference", &["grade . --cmd cat", "solve . given/1.in"]);
}

#[test]
fn stress_stops_and_saves_the_input_on_which_the_reference_crashes() {
    let dir = TestDir::new();
    dir.script("brute", "read n; [ $n != 3 ] && echo $n");
    let output = dir
        .run("stress . --cmd cat --reference brute --generator 'echo {size}'")
        .exits(3)
        .says("the reference brute ended with exit code 1");
    assert_eq!(dir.read(output.stderr.trim().rsplit(' ').next().unwrap()), "3\n");
}

#[test]
fn a_judges_program_that_does_not_compile_is_no_compile_error_of_the_submission() {
    let dir = TestDir::with(&[("brute.rs", "fn main("), ("1.in", "1\n")]);
    dir.run("grade . --cmd cat --reference brute.rs")
        .exits(3)
        .says("the reference brute.rs does not compile");
}
