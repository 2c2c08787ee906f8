//! The small problems that the snapshots share. Their programs are shell scripts, which need no compiler.

use crate::support::TestDir;

pub(super) const MODERN: &str =
    "problem_format_version: 2025-09\nname: Double\nlimits:\n  time_limit: 5\n";
pub(super) const DOUBLE: &str = "read n; echo $((n * 2))";
pub(super) const VALIDATOR: &str = r#"read n; read more && exit 43; [ "$n" -le 100 ] && exit 42; echo "$n is over 100" >&2; exit 43"#;
pub(super) const CHECKER: &str = r#"read got; [ "$got" = "$(cat "$2")" ] && exit 42
echo "$got is not twice $(cat "$1")" > "$3judgemessage.txt"; exit 43"#;
pub(super) const INTERACTOR: &str = r#"cat "$1"; read got; [ "$got" = "$(cat "$2")" ] && exit 42
echo "the reply was $got" > "$3judgemessage.txt"; exit 43"#;

pub(super) const ARRAY_SPEC: &str = "n in 1..8\na[n] in 0..20\n";
pub(super) const SUM: &str = "read n; read a; s=0; for x in $a; do s=$((s + x)); done; echo $s";
/// Leaves out the values over 15.
pub(super) const WRONG_SUM: &str =
    "read n; read a; s=0; for x in $a; do [ $x -gt 15 ] || s=$((s + x)); done; echo $s";

pub(super) const LOG_MAP: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";
pub(super) const HAUNTED_MAP: &str = "2 4\n1 2 1 4\n..#.\n2...\n";

/// A language whose compiler refuses every source, in the same words on every machine.
pub(super) const REFUSING_LANGUAGE: &str = r#"[languages.refused]
extensions = ["bad"]
compile = "sh -c 'echo line 1: no such statement >&2; exit 1'"
run = "{binary}"
"#;

/// A program that doubles every number but this one.
pub(super) fn wrong_on(number: u32) -> String {
    format!("read n; [ $n = {number} ] && n=50; echo $((n * 2))")
}

/// Cases for the problem of doubling a number.
pub(super) fn add_cases(dir: &TestDir, folder: &str, cases: &[(&str, u32)]) {
    for (name, number) in cases {
        dir.case(&format!("{folder}/{name}"), &number.to_string(), &(number * 2).to_string());
    }
}

/// The plain folder `p`, with the programs `right` and `wrong` beside it.
pub(super) fn plain() -> TestDir {
    let dir = TestDir::new();
    add_cases(&dir, "p", &[("1", 1), ("2", 2), ("10", 10)]);
    dir.script("right", DOUBLE);
    dir.script("wrong", &wrong_on(2));
    dir
}

/// A package with a sample, the groups `a` (1 and 2) and `b` (3 and 4), and one right program.
pub(super) fn add_package(dir: &TestDir, folder: &str, yaml: &str) {
    let statement = if yaml.contains("2025-09") { "statement" } else { "problem_statement" };
    dir.write(format!("{folder}/problem.yaml"), yaml);
    dir.write(format!("{folder}/{statement}/problem.en.tex"), "Double the number.\n");
    dir.script(format!("{folder}/input_validators/range"), VALIDATOR);
    dir.script(format!("{folder}/submissions/accepted/right"), DOUBLE);
    add_cases(dir, &format!("{folder}/data/sample"), &[("0", 0)]);
    let secret = [("a/1", 1), ("a/2", 2), ("b/3", 3), ("b/4", 4)];
    add_cases(dir, &format!("{folder}/data/secret"), &secret);
}

/// The package `p`.
pub(super) fn package(yaml: &str) -> TestDir {
    let dir = TestDir::new();
    add_package(&dir, "p", yaml);
    dir
}

pub(super) fn legacy_scoring() -> TestDir {
    let dir = package("name: Double\ntype: scoring\n");
    for (folder, keys) in [
        ("", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n"),
        ("secret/", "grader_flags: first_error accept_if_any_accepted\n"),
        ("secret/a/", "on_reject: break\naccept_score: 30\ngrader_flags: min\n"),
        ("secret/b/", "accept_score: 35\ngrader_flags: sum\n"),
    ] {
        dir.write(format!("p/data/{folder}testdata.yaml"), keys);
    }
    dir
}

pub(super) fn modern_scoring() -> TestDir {
    let dir = package(&format!("{MODERN}type: scoring\n"));
    dir.write("p/data/secret/a/test_group.yaml", "max_score: 40\n");
    dir.write("p/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\n");
    dir
}

/// The folder `p` with a spec and a reference for summing an array, and `wrong` beside it.
pub(super) fn array_sum() -> TestDir {
    let dir = TestDir::with(&[
        ("p/input.spec", ARRAY_SPEC),
        ("p/countercase.toml", "reference = 'sum'\n"),
    ]);
    dir.script("p/sum", SUM);
    dir.script("wrong", WRONG_SUM);
    dir
}
