//! Groups and scores, in both formats.

use serde_json::{Value, json};

use crate::support::TestDir;

/// An echo problem with the cases 1 and 2 in group `a`, and 3 and 4 in group `b`.
pub(crate) fn grouped(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::with(files);
    for name in ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4"] {
        dir.case(&format!("data/{name}"), &name[name.len() - 1..], &name[name.len() - 1..]);
    }
    dir
}

pub(crate) fn legacy() -> TestDir {
    grouped(&[
        ("problem.yaml", "type: scoring\n"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min\n"),
        ("data/secret/b/testdata.yaml", "accept_score: 35\ngrader_flags: sum\n"),
    ])
}

/// The verdict and score of a program that gets the digits in `missed` wrong.
pub(crate) fn mark(dir: &TestDir, problem: &str, missed: &str) -> Value {
    let output = dir.run(&format!("grade {problem} --cmd 'tr {missed} x' -t 1 --json -"));
    let run = &serde_json::from_str::<Value>(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", output.all()))["submissions"][0];
    json!([run["verdict"], run["score"]])
}

#[test]
fn a_legacy_package_can_bring_its_own_grader_and_scores() {
    let dir = grouped(&[
        ("problem.yaml", "type: scoring\nvalidation: custom score\n"),
        ("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: '100'\n"),
    ]);
    dir.script("output_validators/check/run", r#"cat "$1" > "$3score.txt"; exit 42"#);
    dir.script(
        "graders/product",
        "awk -v product=$1 '{ product *= $2 } END { print \"AC\", product }'",
    );
    assert_eq!(mark(&dir, ".", "9"), json!(["AC", 1203.0]));
}

#[test]
fn shards_add_up_to_the_same_score() {
    let dir = legacy();
    for shard in 1..=3 {
        dir.run(&format!("grade . --cmd 'tr 3 x' -t 1 --shard {shard}/3 --json {shard}.json"));
    }
    assert_eq!(dir.report("merge 3.json 1.json 2.json", 1)["submissions"][0]["score"], 65.0);
}
