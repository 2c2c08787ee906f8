//! Groups and scores, in both formats.

use serde_json::{Value, json};

use crate::packages::MODERN;
use crate::support::Desk;

/// An echo problem with the cases 1 and 2 in group `a`, and 3 and 4 in group `b`.
pub(crate) fn grouped(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    for name in ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4"] {
        desk.case(&format!("data/{name}"), &name[name.len() - 1..], &name[name.len() - 1..]);
    }
    desk
}

pub(crate) fn legacy() -> Desk {
    grouped(&[
        ("problem.yaml", "type: scoring\n"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min\n"),
        ("data/secret/b/testdata.yaml", "accept_score: 35\ngrader_flags: sum\n"),
    ])
}

/// The verdict and score of a program that gets the digits in `missed` wrong.
pub(crate) fn mark(desk: &Desk, problem: &str, missed: &str) -> Value {
    let ran = desk.run(&format!("grade {problem} --cmd 'tr {missed} x' -t 1 --json -"));
    let run = &serde_json::from_str::<Value>(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.all()))["submissions"][0];
    json!([run["verdict"], run["score"]])
}

#[test]
fn legacy_groups_follow_their_grader_flags() {
    let desk = legacy();
    let marks = ["9", "0", "1", "3", "13"].map(|missed| mark(&desk, ".", missed));
    assert_eq!(json!(marks), json!([["AC", 100.0], ["AC", 100.0], ["AC", 70.0], ["AC", 65.0], ["WA", 35.0]]));
}

#[test]
fn a_legacy_package_can_bring_its_own_grader_and_scores() {
    let desk = grouped(&[("problem.yaml", "type: scoring\nvalidation: custom score\n"), ("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: '100'\n")]);
    desk.script("output_validators/check/run", r#"cat "$1" > "$3score.txt"; exit 42"#);
    desk.script("graders/product", "awk -v product=$1 '{ product *= $2 } END { print \"AC\", product }'");
    assert_eq!(mark(&desk, ".", "9"), json!(["AC", 1203.0]));
}

#[test]
fn modern_groups_aggregate_and_depend_on_each_other() {
    let desk = grouped(&[
        ("problem.yaml", &format!("{MODERN}type: scoring\n")),
        ("data/secret/a/test_group.yaml", "max_score: 40\n"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: sample\n"),
    ]);
    let marks = ["9", "1", "3", "0"].map(|missed| mark(&desk, ".", missed));
    assert_eq!(json!(marks), json!([["AC", 100.0], ["WA", 60.0], ["WA", 70.0], ["WA", 40.0]]));
    desk.script("output_validator/run", r#"[ $(cat "$1") = 4 ] && echo 0.5 > "$3score_multiplier.txt"; exit 42"#);
    assert_eq!(mark(&desk, ".", "9"), json!(["AC", 85.0]));
}

#[test]
fn shards_add_up_to_the_same_score() {
    let desk = legacy();
    for shard in 1..=3 {
        desk.run(&format!("grade . --cmd 'tr 3 x' -t 1 --shard {shard}/3 --json {shard}.json"));
    }
    assert_eq!(desk.report("merge 3.json 1.json 2.json", 1)["submissions"][0]["score"], 65.0);
}
