//! Reports for CI, shards and `merge`.

use serde_json::Value;

use crate::support::{TestDir, verdicts};
use crate::verify::add_echo;

fn set_with_one_fault() -> TestDir {
    let dir = TestDir::new();
    ["a", "b", "c"].iter().for_each(|name| add_echo(&dir, name));
    dir.script("set/b/submissions/accepted/right", "echo 1");
    dir
}

#[test]
fn github_gets_annotations_and_a_summary_and_junit_a_failure() {
    let dir =
        set_with_one_fault().env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md");
    dir.write("summary.md", "earlier\n");
    dir.run("verify set --junit report.xml").exits(1).says(
        "\n::error file=set/b/submissions/accepted/right,title=countercase::expected only AC",
    );
    let (summary, junit) = (dir.read("summary.md"), dir.read("report.xml"));
    assert!(
        summary.starts_with("earlier\n")
            && summary.contains("| FAIL | set/b |")
            && summary.contains("| ok | set/c |"),
        "{summary}"
    );
    assert!(
        junit.matches("<failure").count() == 1
            && junit.contains(r#"<testcase name="accepted/right" classname="set/b">"#),
        "{junit}"
    );
    assert_eq!(dir.report("verify set", 1)["command"], "verify");
}

#[test]
fn shards_of_verify_cover_each_problem_once() {
    let dir = set_with_one_fault();
    let codes = [1, 2, 3, 4].map(|shard| {
        dir.run(&format!("verify set --shard {shard}/4 --json {shard}.json")).code.unwrap()
    });
    assert_eq!(codes, [0, 1, 0, 0]);
    let merged = dir.report("merge 4.json 2.json 3.json 1.json", 1);
    let names: Vec<_> = merged["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["problem"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["set/a", "set/b", "set/c"]);
    dir.run("merge 1.json 3.json 4.json").exits(2).says("shard 2/4");
    dir.run("merge 1.json 1.json").exits(2).says("also in");
    dir.run("verify set/a --shard 2/4 --json other.json");
    dir.run("merge 1.json other.json 3.json 4.json")
        .exits(2)
        .says("other.json: it is not a shard of the same job");
    dir.write("1.json", dir.read("1.json").replace("\"schema\":1", "\"schema\":2"));
    dir.run("merge 1.json").exits(2).says("schema 2");
}

#[test]
fn shards_of_grade_and_stress_merge_into_the_unsharded_result() {
    let dir = TestDir::new();
    (1..=11).for_each(|number| {
        dir.case(&format!("cases/{number}"), &number.to_string(), &number.to_string())
    });
    let both = |line: &str| -> [Value; 2] {
        (1..=3).for_each(|shard| {
            drop(dir.run(&format!("{line} --shard {shard}/3 --json {shard}.json")))
        });
        [dir.report(line, 1), dir.report("merge 1.json 2.json 3.json", 1)]
    };
    let [whole, merged] = both("grade cases --cmd 'tr 5 x'");
    assert_eq!(verdicts(&whole), verdicts(&merged));
    let [whole, merged] = both(
        "stress cases --cmd 'sed s/77/x/' --reference cat --generator 'echo {seed}' --seed 3 --runs 300 --fresh --shrink-for 0",
    );
    assert_eq!(whole["counterexample"]["input"], merged["counterexample"]["input"]);
}
