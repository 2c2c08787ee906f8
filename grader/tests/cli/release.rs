//! What release 0.1.0 stored still opens, and is made again with the same bytes.

use std::collections::BTreeSet;

use countercase_generator::{Inputs, Request, Seed, Spec};
use serde_json::Value;

use crate::support::{TestDir, needs, repository};

const FIXTURES: &str = "grader/tests/fixtures/release-0.1.0";
const SEEDS: [Seed; 3] = [Seed(0), Seed(1), Seed(u64::MAX)];
const SPECS: [&str; 9] =
    ["arrays", "dag", "graph", "grid", "points", "queries", "scalars", "strings", "tree"];

/// A copy of a fixture, as the folder `p`.
fn copy_of(fixture: &str) -> TestDir {
    let dir = TestDir::new();
    dir.import(&format!("{FIXTURES}/{fixture}"), "p");
    dir
}

/// The manifest is compared too, so a change to how its recipes are hashed fails here.
#[track_caller]
fn assert_regenerates(dir: &TestDir) {
    let stored = dir.snapshot("p");
    dir.run("generate p --check").exits(0);
    dir.run("generate p").exits(0).says("up to date");
    assert_eq!(dir.snapshot("p"), stored);
    dir.remove("p/data");
    dir.run("generate p --check").exits(1);
    dir.run("generate p").exits(0);
    assert_eq!(dir.snapshot("p"), stored);
}

#[test]
fn a_planned_problem_regenerates() {
    assert_regenerates(&copy_of("planned"));
}

#[test]
fn a_problem_with_python_programs_regenerates() {
    needs!("python3");
    assert_regenerates(&copy_of("python"));
}

#[test]
fn a_planned_problem_grades_and_verifies() {
    let dir = copy_of("planned");
    dir.run("grade p p/submissions/accepted/sum").exits(0).says("7 of 7 passed");
    dir.run("verify p").exits(0).says("1 problem verified");
}

#[test]
fn a_manifest_without_data_keeps_its_suite() {
    let dir = copy_of("hashes-only");
    let manifest = dir.read("p/countercase-manifest.json");
    dir.run("generate p").exits(0);
    dir.run("generate p --check").exits(0);
    assert_eq!(dir.read("p/countercase-manifest.json"), manifest);
    let manifest: Value = serde_json::from_str(&manifest).unwrap();
    let (listed, made) = (manifest["files"].as_object().unwrap(), dir.snapshot("p/data"));
    assert_eq!(made.len(), listed.len());
    for (name, bytes) in made {
        assert_eq!(listed[&format!("data/{name}")]["blake3"], *blake3::hash(&bytes).to_hex());
    }
}

/// A later release may add fields to a report, but must keep these.
#[track_caller]
fn assert_includes(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (name, old) in old {
                let new = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
                assert_includes(new, old, &format!("{place}.{name}"));
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            assert_eq!(new.len(), old.len(), "{place}");
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_includes(new, old, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn shard_reports_merge_as_they_did() {
    let dir = copy_of("shards");
    for (job, code) in [("grade-legacy", 1), ("grade-2025-09", 1), ("stress", 1), ("verify", 0)] {
        let stored = serde_json::from_str(&dir.read(&format!("p/{job}-merged.json"))).unwrap();
        let merged = dir.report(&format!("merge p/{job}-2.json p/{job}-1.json"), code);
        assert_includes(&merged, &stored, job);
        assert_includes(&dir.report(&format!("merge p/{job}-merged.json"), code), &stored, job);
    }
}

fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}

fn family_hashes(spec: &Spec, family: Option<&str>) -> [String; 3] {
    [Some(3), Some(40), None].map(|size| {
        let inputs = SEEDS.map(|seed| {
            let mut request = Request::default();
            (request.seed, request.family, request.size) = (seed, family.map(String::from), size);
            spec.sample(&request).unwrap().text
        });
        short_hash(&inputs.concat())
    })
}

fn suite_hashes(spec: &Spec) -> [String; 3] {
    SEEDS.map(|seed| {
        let mut cases = spec.suite(seed).unwrap();
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        let texts: Vec<_> =
            cases.iter().map(|case| format!("{}\n{}", case.name, case.text)).collect();
        short_hash(&texts.concat())
    })
}

#[test]
fn every_spec_family_and_suite_keeps_its_bytes() {
    let folder = repository().join(FIXTURES).join("specs");
    let mut families = BTreeSet::new();
    for name in SPECS {
        let read = |extension| std::fs::read_to_string(folder.join(name).with_extension(extension));
        let spec = Spec::parse(read("spec").unwrap().as_bytes()).unwrap();
        for line in read("hashes").unwrap().lines() {
            let (subject, stored) = line.split_once(' ').unwrap();
            let hashes = match subject {
                "suite" => suite_hashes(&spec),
                "any" => family_hashes(&spec, None),
                family => {
                    families.insert(family.to_owned());
                    family_hashes(&spec, Some(family))
                }
            };
            assert_eq!(hashes.join(" "), stored, "{subject} of {name}.spec");
        }
    }
    assert_eq!(families.len(), 24, "the release had 24 families");
}

#[test]
fn an_upgrade_moves_to_the_second_edition_and_a_copy_keeps_the_first() {
    let dir = copy_of("hashes-only");
    let manifest = dir.read("p/countercase-manifest.json");
    dir.run("generate p --out copy").exits(0);
    assert_eq!(dir.read("copy/countercase-manifest.json"), manifest);
    dir.run("generate p").exits(0);
    dir.run("generate p --upgrade").exits(0).never_says("warning");
    let upgraded = dir.read("p/countercase-manifest.json");
    assert!(upgraded.contains("\"suite_edition\": 2") && !upgraded.contains("small-random"));
    dir.run("generate p").exits(0).says("up to date");
    dir.write("p/countercase-manifest.json", upgraded.replace("edition\": 2", "edition\": 3"));
    dir.run("generate p").exits(2).says("suite_edition 3 needs a newer countercase");
}
