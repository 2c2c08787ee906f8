//! `solve` as a whole process, beside a Java solution, on the largest open map.

use std::path::PathBuf;

use crate::rig::{Rig, is_installed, repository};

pub(crate) fn solve(rig: &Rig) {
    if !is_installed("javac") {
        return println!("skipped: javac is not installed");
    }
    let (ends, open_row) = (["BBB", "EEE"], "0".repeat(47));
    let log = format!(
        "50\n{}{open_row}\n{}{open_row}{}\n",
        ends[0],
        format!("000{open_row}\n").repeat(48),
        ends[1]
    );
    let haunted = format!("200 200\n1 1 200 200\n{}", format!("{}\n", ".".repeat(200)).repeat(200));
    println!(
        "| Largest open map | `solve` | Java | ratio | `solve`'s peak memory |\n|---|--:|--:|--:|--:|"
    );
    for (problem, map) in [("log", log), ("haunted", haunted)] {
        rig.write("open.in", map);
        let own = repository().join(format!("grader/benches/overhead/java/{problem}"));
        let folder = std::env::var_os("JAVA_SOLUTIONS")
            .map_or(own, |others| PathBuf::from(others).join(problem));
        rig.time(&format!(
            "javac -encoding UTF-8 -d classes '{}'",
            folder.join("Main.java").display()
        ));
        let time = |line: &str| {
            let once = |_| {
                let mut command = rig.command(line);
                command.stdin(std::fs::File::open(rig.path("open.in")).unwrap());
                let started = std::time::Instant::now();
                assert!(command.status().unwrap().success());
                started.elapsed()
            };
            crate::rig::median((0..15).map(once).collect())
        };
        let (ours, java) =
            (time(&format!("countercase solve {problem}")), time("java -cp classes Main"));
        // The grader measures a process without counting its parent's memory.
        let solve = format!("'{}' solve {problem}", env!("CARGO_BIN_EXE_countercase"));
        let graded =
            rig.report(&format!("countercase grade {problem} --cmd \"{solve}\" --cases open.in"));
        let megabytes =
            graded["submissions"][0]["cases"][0]["memory_kib"].as_f64().unwrap() * 1024.0 / 1e6;
        println!(
            "| `{problem}` | {:.2} ms | {} ms | {:.0}× | {megabytes:.1} MB |",
            ours.as_secs_f64() * 1e3,
            java.as_millis(),
            java.div_duration_f64(ours)
        );
    }
}
