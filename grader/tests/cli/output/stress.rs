//! `stress` and `shrink`. Each run that shrinks has time to spare, so that load cannot cut it short.

use super::problems::{
    DOUBLE, HAUNTED_MAP, REFUSING_LANGUAGE, SUM, VALIDATOR, WRONG_SUM, array_sum, plain,
};
use crate::support::{TestDir, Transcript};

#[test]
fn with_a_spec() {
    let dir = array_sum();
    dir.write("countercase.toml", REFUSING_LANGUAGE);
    dir.write("broken.bad", "");
    Transcript::new(&dir)
        .run_with_reports("stress p wrong --seed 1 --shrink-for 5m")
        .run("stress p wrong --seed 2 --shrink-for 0 --save found.in --add")
        .file("found.in")
        .on_github("stress p wrong --seed 3 --shrink-for 0 --fresh --no-suite")
        .run_with_reports("stress p --cmd p/sum --seed 1 --runs 10")
        .run_with_reports("stress p broken.bad --seed 1")
        .listing(".countercase")
        .listing("p")
        .assert_snapshot("stress-spec");
}

#[test]
fn with_a_generator() {
    let dir = plain();
    dir.script("crashes", "read n; [ $n -lt 12 ] || exit 7; echo $((n * 2))");
    dir.script("range", VALIDATOR);
    dir.script("number", "echo $1");
    let options = "--reference right --seed 1 --fresh --shrink-for 5m";
    Transcript::new(&dir)
        .run(&format!("stress p wrong {options} --generator 'number {{size}}' --max-size 1"))
        .run_with_reports(&format!(
            "stress p crashes {options} --generator 'number {{size}}' --max-size 40 --runs 20 --validator range"
        ))
        .run(&format!("stress p right {options} --generator 'number {{size}}' --runs 8"))
        .assert_snapshot("stress-generator");
}

#[test]
fn with_a_builtin_problem() {
    let dir = TestDir::with(&[("house.in", HAUNTED_MAP)]);
    Transcript::new(&dir)
        .run_with_reports("stress log --cmd 'echo 0' --seed 1 --no-suite --shrink-for 0")
        .run("shrink haunted --cmd 'echo 0' house.in --seed 1 --shrink-for 5m")
        .assert_snapshot("stress-builtin");
}

#[test]
fn the_slowest_input() {
    // With one possible input, the slowest is known whatever the clock says.
    let dir = TestDir::with(&[("p/countercase.toml", "")]);
    dir.script("right", DOUBLE);
    dir.script("one", "echo 1");
    Transcript::new(&dir)
        .run_with_reports(
            "stress p right --reference right --generator one --slowest --seed 1 --runs 1",
        )
        .assert_snapshot("stress-slowest");
}

#[test]
fn shards() {
    let dir = array_sum();
    let line = "stress p wrong --fresh --no-suite --runs 40 --shrink-for 0";
    Transcript::new(&dir)
        .run(&format!("{line} --shard 1/2 --json 1.json"))
        .run(&format!("{line} --shard 2/2 --json 2.json"))
        .run_with_reports("merge 1.json 2.json")
        .assert_snapshot("stress-shards");
}

#[test]
fn shrinking_a_file() {
    let dir = array_sum();
    dir.write("big.in", "6\n3 19 4 0 17 8\n");
    dir.write("passes.in", "1\n1\n");
    dir.script("bare/sum", SUM);
    dir.script("bare/wrong", WRONG_SUM);
    dir.script("bare/counted", "read n; read a; set -- $a; [ $# -gt 0 ] && [ $# = \"$n\" ]");
    let bare = "shrink bare bare/wrong big.in --reference bare/sum --seed 1 --shrink-for 5m";
    Transcript::new(&dir)
        .run_with_reports("shrink p wrong big.in --seed 1 --shrink-for 5m --save small.in")
        .file("small.in")
        .run("shrink p wrong passes.in --seed 1")
        .run(bare)
        .run(&format!("{bare} --validator bare/counted"))
        .assert_snapshot("shrink");
}
