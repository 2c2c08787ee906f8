//! `generate` and `init`.

use super::problems::{DOUBLE, VALIDATOR, array_sum};
use crate::support::{TestDir, Transcript, needs};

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

fn planned() -> TestDir {
    let dir = TestDir::with(&[("p/countercase.toml", PLAN), ("p/manual/written.txt", "99\n")]);
    dir.script("p/right", DOUBLE);
    dir.script("p/range", VALIDATOR);
    dir.script("p/generators/gen", "echo $(($1 % 10 + $2))");
    dir
}

#[test]
fn a_plan() {
    let dir = planned();
    Transcript::new(&dir)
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
    let dir = planned();
    dir.run("generate p").exits(0);
    Transcript::new(&dir)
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
    let dir = TestDir::with(&[("p/countercase.toml", plan), ("outside", "1\n")]);
    dir.script("p/gen", "cat ../outside");
    Transcript::new(&dir)
        .run("generate p")
        .write("outside", "2\n")
        .run("generate p")
        .run("generate p --check")
        .run("generate p --force")
        .assert_snapshot("generate-drift");
}

#[test]
fn a_spec() {
    let dir = array_sum();
    let family = "reference = 'sum'\nsuite = true\n\
        [[cases]]\nname = 'flat'\nfamily = 'equal'\nsize = 4\ncount = 2\n";
    Transcript::new(&dir)
        .run("generate p")
        .write("p/countercase.toml", family)
        .run("generate p")
        .files("p/data")
        .assert_snapshot("generate-spec");
}

#[test]
fn a_builtin_problem() {
    let dir = TestDir::new();
    Transcript::new(&dir)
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
    let dir = TestDir::new();
    Transcript::new(&dir)
        .run("init my-problem --lang rust")
        .listing("my-problem")
        .file("my-problem/problem.yaml")
        .file("my-problem/countercase.toml")
        .run("init my-problem --lang rust")
        .assert_snapshot("init");
}
