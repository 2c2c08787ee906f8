//! The commands that work on single inputs: `sample`, `search`, `solve`, `validate` and `show`.

use super::problems::{ARRAY_SPEC, HAUNTED_MAP, LOG_MAP, MODERN, array_sum, package};
use crate::support::{TestDir, Transcript};

fn with_maps(dir: TestDir) -> TestDir {
    dir.write("log.in", LOG_MAP);
    dir.write("windows.in", LOG_MAP.replace('\n', "\r\n"));
    dir.write("short.in", "5\nB0011\nB000\n");
    dir.write("house.in", HAUNTED_MAP);
    dir.write("shut.in", "2 3\n1 1 1 3\n.#.\n0#.\n");
    dir
}

#[test]
fn sample() {
    let dir = array_sum();
    Transcript::new(&dir)
        .run("sample log --seed 1 --size 6")
        .run("sample haunted --family maze --size 7 --density 0.3 --seed 2")
        .run("sample p --seed 1")
        .run("sample p --family sorted --size 5 --seed 1")
        .run("sample . --generator 'echo {seed} {size} {1..9}' --size 4 --seed 1")
        .run("sample p --seed 1 --count 2 --out arrays")
        .files("arrays")
        .run("sample log --seed 1 --size 4 --count 2 --out maps")
        .files("maps")
        .assert_snapshot("sample");
}

#[test]
fn search() {
    let dir = with_maps(TestDir::new());
    Transcript::new(&dir)
        .run("search log --objective longest --size 6 --steps 200 --seed 1")
        .run("search haunted --objective waits --size 5 --steps 200 --save waits.in")
        .file("waits.in")
        .run("search log --objective turns --from log.in --steps 100")
        .run("search log --objective mistake:turn-ignores-corners --size 6 --steps 200")
        .run("search log --objective mistake:infinity-2000 --size 5 --steps 20")
        .assert_snapshot("search");
}

#[test]
fn solve() {
    let dir = with_maps(array_sum());
    dir.write("array.in", "2\n3 4\n");
    Transcript::new(&dir)
        .run("solve log log.in")
        .run("solve 1938 windows.in")
        .run("solve haunted shut.in")
        .run_on("solve haunted", "house.in")
        .run_on("solve log -", "log.in")
        .run("solve p array.in")
        .run_on("solve p --reference cat", "array.in")
        .run("solve log short.in")
        .run_on("solve log", "short.in")
        .run("solve log lgo.in")
        .assert_snapshot("solve");
}

#[test]
fn validate() {
    let dir = with_maps(package(MODERN));
    dir.write("array/input.spec", ARRAY_SPEC);
    for (name, text) in
        [("good", "2\n3 4\n"), ("large", "2\n3 21\n"), ("few", "2\n3\n"), ("spaced", "2\n3  4\n")]
    {
        dir.write(format!("array/{name}.in"), text);
    }
    dir.write("101.in", "101\n");
    Transcript::new(&dir)
        .run("validate log log.in")
        .run("validate log log.in windows.in short.in house.in")
        .run("validate array array")
        .run("validate p p/data/sample/0.in 101.in")
        .assert_snapshot("validate");
}

#[test]
fn show() {
    let dir = with_maps(TestDir::new());
    dir.write("own/countercase.toml", "builtin = 'haunted'\n");
    Transcript::new(&dir)
        .run("show log log.in")
        .run("show own house.in")
        .run("show haunted shut.in")
        .run("show log log.in --at 2")
        .run_on("show haunted - --play", "house.in")
        .run("show haunted house.in --svg house.svg")
        .file("house.svg")
        .run("show log log.in --at 2 --svg log.svg")
        .file("log.svg")
        .assert_snapshot("show");
}
