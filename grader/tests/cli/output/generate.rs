//! `generate` and `init`.

use super::problems::{DOUBLE, VALIDATOR, array_sum};
use crate::support::{Desk, Transcript, needs};

const PLAN: &str = r#"reference = "right"
validator = "range"

[[cases]]
name = "1"
group = "sample"
text = "3"

[[cases]]
name = "written"
file = "manual/written.txt"

[[cases]]
name = "random"
group = "large"
command = "generators/gen {seed} {1..2}0"
count = 2

[[cases]]
name = "sized"
command = "echo {size}"
size = 77
"#;

fn planned() -> Desk {
    let desk = Desk::with(&[("p/countercase.toml", PLAN), ("p/manual/written.txt", "99\n")]);
    desk.script("p/right", DOUBLE);
    desk.script("p/range", VALIDATOR);
    desk.script("p/generators/gen", "echo $(($1 % 10 + $2))");
    desk
}

#[test]
fn a_plan() {
    let desk = planned();
    Transcript::new(&desk)
        .run("generate p --check")
        .run("generate p")
        .files("p/data")
        .file("p/countercase-manifest.json")
        .run("generate p")
        .run("generate p --check")
        .run("generate p --seed 5 --check")
        .run("generate p --seed 5")
        .run("generate p --out elsewhere")
        .listing("elsewhere")
        .assert_snapshot("generate-plan");
}

#[test]
fn data_that_differs_from_its_plan() {
    let desk = planned();
    desk.run("generate p").exits(0);
    Transcript::new(&desk)
        .write("p/manual/written.txt", "98\n")
        .write("p/data/sample/1.in", "3\r\n")
        .remove("p/data/secret/sized.ans")
        .write("p/data/secret/own.in", "21\n")
        .run("generate p --check")
        .run("generate p")
        .listing("p/.countercase/replaced")
        .write("p/data/secret/sized.in", "76\n")
        .write("p/data/secret/new.in", "5\n")
        .write("p/countercase.toml", "reference = 'right'\n[[cases]]\nname = 'new'\ntext = '6'\n")
        .run("generate p --check")
        .run("generate p")
        .run("generate p --force")
        .files("p/data")
        .assert_snapshot("generate-stale");
}

#[test]
fn a_generator_that_ignores_its_seed_or_drifts() {
    let plan = "reference = 'cat'\n[[cases]]\nname = 'a'\ncommand = 'gen {seed}'\ncount = 2\n";
    let desk = Desk::with(&[("countercase.toml", plan), ("unlisted", "1\n")]);
    desk.script("gen", "cat unlisted");
    Transcript::new(&desk)
        .run("generate .")
        .write("unlisted", "2\n")
        .run("generate .")
        .run("generate . --check")
        .run("generate . --force")
        .assert_snapshot("generate-drift");
}

#[test]
fn a_spec() {
    let desk = array_sum();
    let family = "reference = 'sum'\nsuite = true\n\
        [[cases]]\nname = 'flat'\nfamily = 'equal'\nsize = 4\ncount = 2\n";
    Transcript::new(&desk)
        .run("generate p")
        .write("p/countercase.toml", family)
        .run("generate p")
        .files("p/data")
        .assert_snapshot("generate-spec");
}

#[test]
fn a_builtin_problem() {
    let desk = Desk::new();
    Transcript::new(&desk)
        .run("generate log")
        .listing("cases/log")
        .file("cases/log/countercase.toml")
        .remove("cases/log/data/sample/1.ans")
        .run("generate log --check")
        .assert_snapshot("generate-builtin");
}

#[test]
fn a_new_problem() {
    needs!("rustc");
    let desk = Desk::new();
    Transcript::new(&desk)
        .run("init my-problem --lang rust")
        .listing("my-problem")
        .file("my-problem/problem.yaml")
        .file("my-problem/countercase.toml")
        .run("init my-problem --lang rust")
        .assert_snapshot("init");
}
