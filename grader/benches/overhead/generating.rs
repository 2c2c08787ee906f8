//! `generate` beside BAPCtools' `bt generate`, on one set of problems.
//!
//! `BAPCTOOLS_SET` may name a folder of problems to use in place of the three that are made here.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::rig::{Rig, is_installed, median};

const UNCHANGED_ROUNDS: usize = 5;

pub(crate) fn generate(rig: &Rig) {
    if !is_installed("bt") {
        return println!("skipped: `bt` is not on PATH");
    }
    let set = std::env::var("BAPCTOOLS_SET").unwrap_or_else(|_| write_set(rig));
    for copy in ["ours", "theirs"] {
        rig.time(&format!("cp -a {} {copy}", shlex::try_quote(&set).unwrap()));
    }
    let mut names: Vec<_> =
        rig.path("ours").read_dir().unwrap().flatten().map(|it| it.file_name()).collect();
    names.retain(|name| rig.path("ours").join(name).join("generators/generators.yaml").exists());
    names.sort();

    println!(
        "| Problem | Files | Cold: `bt` | countercase | Ratio | Unchanged: `bt` | countercase | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut totals = [Duration::ZERO; 4];
    for name in names.iter().map(|name| name.to_str().unwrap()) {
        // Each problem starts with an empty cache. `bt` exits with 1 on any warning, so its files tell.
        let _ = std::fs::remove_dir_all(rig.path("cache"));
        std::fs::create_dir_all(rig.path("bt-cache")).unwrap();
        let lines = [
            format!(
                "sh -c 'cd theirs/{name}; TMPDIR=$PWD/../../bt-cache bt generate --no-bar -j2 2>/dev/null; true'"
            ),
            format!(
                "sh -c 'cd ours/{name}; {} generate . -j2 2>/dev/null'",
                env!("CARGO_BIN_EXE_countercase")
            ),
        ];
        let cold = lines.each_ref().map(|line| rig.time(line));
        let rounds: Vec<_> =
            (0..UNCHANGED_ROUNDS).map(|_| lines.each_ref().map(|line| rig.time(line))).collect();
        let again = [0, 1].map(|tool| median(rounds.iter().map(|round| round[tool]).collect()));
        let files = same_files(
            &rig.path(&format!("theirs/{name}/data")),
            &rig.path(&format!("ours/{name}/data")),
        );

        let times = [cold[0], cold[1], again[0], again[1]];
        print_row(name, &files.to_string(), times);
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
    }
    print_row("All", "", totals);
}

fn print_row(name: &str, files: &str, times: [Duration; 4]) {
    let [theirs, ours, theirs_again, ours_again] = times.map(|time| time.as_secs_f64());
    println!(
        "| {name} | {files} | {theirs:.1} s | {ours:.1} s | {:.1}× | {:.0} ms | {:.0} ms | {:.0}× |",
        theirs / ours,
        theirs_again * 1e3,
        ours_again * 1e3,
        theirs_again / ours_again
    );
}

/// How many files `bt` has made, each of which we must have too.
fn same_files(theirs: &Path, ours: &Path) -> usize {
    let entries = walkdir::WalkDir::new(theirs).into_iter().flatten();
    let files: Vec<PathBuf> =
        entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect();
    for file in &files {
        let own = ours.join(file.strip_prefix(theirs).unwrap());
        assert!(std::fs::read(file).ok() == std::fs::read(&own).ok(), "{} differs", own.display());
    }
    assert!(!files.is_empty(), "`bt` has made nothing in {}", theirs.display());
    files.len()
}

/// Each has 100 cases, a C++ solution and a C++ validator. Gives the set's folder.
fn write_set(rig: &Rig) -> String {
    for (name, generator, size) in [
        ("small", "array.cpp", 100),
        ("large", "array.cpp", 200_000),
        ("python", "array.py", 10_000),
    ] {
        let copy = |from: &str, to: &str| {
            rig.write(&format!("set/{name}/{to}"), std::fs::read(rig.path(from)).unwrap())
        };
        copy(generator, &format!("generators/{generator}"));
        copy("array_validator.cpp", "input_validators/validator.cpp");
        copy("window.cpp", "submissions/accepted/window.cpp");
        rig.write(
            &format!("set/{name}/problem.yaml"),
            format!("problem_format_version: 2025-09\nname: {name}\n"),
        );
        rig.write(
            &format!("set/{name}/statement/problem.en.tex"),
            format!("\\problemname{{{name}}}\n"),
        );
        let cases = format!("{{generate: '{generator} {{seed}} {size}', count: 100}}");
        let plan = format!(
            "solution: /submissions/accepted/window.cpp\ndata: {{secret: {{data: [random: {cases}]}}}}\n"
        );
        rig.write(&format!("set/{name}/generators/generators.yaml"), plan);
    }
    "set".into()
}
