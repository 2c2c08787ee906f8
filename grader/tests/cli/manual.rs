//! The manual's examples are run, so that they cannot go stale.
//!
//! In a `console` block, each `$` line runs in a shell, and the lines below it must appear in its
//! output. A line with `…` stands for output that varies.

use std::path::Path;

use crate::support::{BINARY, Desk, Ran, needs, repository};

fn pages() -> Vec<String> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.chain([repository().join("README.md")])
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect()
}

fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

#[test]
fn every_console_block_runs_and_prints_what_it_shows() {
    needs!("g++", "python3");
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let mut commands = 0;
    for page in pages().iter().filter(|page| blocks(page, "console").next().is_some()) {
        let desk =
            Desk::new().env("PATH", &format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        ["cases", "examples"].iter().for_each(|folder| desk.import(folder, folder));
        for block in blocks(page, "console") {
            let mut folder = desk.path("");
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                if let Some(inner) = line.strip_prefix("cd ") {
                    folder.push(inner);
                    continue;
                }
                let ran = Ran::of(desk.program("sh").args(["-c", line]).current_dir(&folder));
                let may_find = ["stress", "strength"].iter().any(|command| line.contains(command));
                assert!(ran.code == Some(0) || may_find && ran.code == Some(1), "{line}: {ran:?}");
                shown
                    .lines()
                    .filter(|line| !line.contains('…'))
                    .fold(ran, |ran, line| ran.says(line.trim_end()));
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "only {commands} commands were found");
}

#[test]
fn every_other_command_shown_has_real_options() {
    let desk = Desk::new();
    let pages = pages();
    let lines: Vec<_> = pages
        .iter()
        .flat_map(|page| blocks(page, "sh"))
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("countercase "))
        .collect();
    assert!(lines.len() >= 5);
    for line in lines {
        // The words before `--help` are still parsed.
        desk.run(&format!("{} --help", line.split(" #").next().unwrap())).exits(0);
    }
}

#[test]
fn every_configuration_shown_is_read() {
    let pages = pages();
    let configurations: Vec<_> = pages.iter().flat_map(|page| blocks(page, "toml")).collect();
    assert!(configurations.len() >= 3);
    for configuration in configurations {
        Desk::with(&[("countercase.toml", configuration)]).run("sample log").exits(0);
    }
}
