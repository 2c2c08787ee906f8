//! `strength --mutate` beside compiling and grading each of the same mutants.

use std::collections::HashMap;
use std::time::Instant;

use countercase_generator::{Grammar, mutants_of};
use serde_json::Value;

use crate::rig::Rig;

const CASES: usize = 50;
const LEAST_MUTANTS: usize = 200;
/// As tight as the limit that a mutant gets on such cases, so that one that hangs costs both the same.
const TIME_LIMIT: &str = "-t 0.06";

pub(crate) fn mutants(rig: &Rig) {
    let source = std::fs::read_to_string(rig.path("toolbox.cpp")).unwrap();
    rig.write("toolbox/submissions/accepted/toolbox.cpp", &source);
    rig.time(&format!(
        "countercase sample toolbox --spec toolbox.spec --size 30 --seed 1 --count {CASES} --out toolbox/data/secret"
    ));
    // Both sides find the original and the precompiled header in the cache.
    rig.time("countercase grade toolbox toolbox/submissions/accepted/toolbox.cpp");
    let timed = |line: &str| {
        let started = Instant::now();
        (rig.report(line), started.elapsed().as_secs_f64())
    };
    let (report, together) = timed("countercase strength toolbox --mutate --for 0 -j 2");
    let listed = report["mutation"]["programs"][0]["mutants"].as_array().unwrap();
    assert!(listed.len() >= LEAST_MUTANTS, "there are only {} mutants", listed.len());

    let is_caught = write_each(rig, &source, listed);
    let (graded, apart) =
        timed(&format!("countercase grade toolbox mutants --fail-fast {TIME_LIMIT} -j 2"));
    let graded = graded["submissions"].as_array().unwrap();
    let agrees =
        |run: &&Value| is_caught[run["name"].as_str().unwrap()] == (run["verdict"] != "AC");

    println!(
        "| Mutants | Cases | `strength --mutate` | Compiling and grading each | Ratio | Same result |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    let (ratio, same) = (apart / together, graded.iter().filter(agrees).count());
    println!(
        "| {} | {CASES} | {together:.1} s | {apart:.1} s | {ratio:.1}× | {same} |",
        graded.len()
    );
}

/// Writes the `listed` mutants to files, and gives by the file's name whether the report has it caught.
fn write_each(rig: &Rig, source: &str, listed: &[Value]) -> HashMap<String, bool> {
    let mut is_caught = HashMap::new();
    for (number, mutant) in mutants_of(source, Grammar::Cpp).iter().enumerate() {
        let lines = mutant.lines_in(source);
        if let Some(it) =
            listed.iter().find(|it| it["line"] == lines.line && it["changed"] == lines.changed)
        {
            let name = format!("mutants/{number}.cpp");
            rig.write(&name, mutant.applied_to(source));
            is_caught.insert(name, it["class"] == "caught");
        }
    }
    is_caught
}
