//! `show` and `--html`, tried as a person would: through a pipe, on a terminal and in a browser.

mod in_a_browser;
mod on_a_terminal;
mod pages;
mod piped;

use serde_json::Value;

use crate::support::TestDir;

const LOG: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";
const HAUNTED: &str = "2 4\n1 2 1 4\n..#.\n2...\n";

fn with_maps() -> TestDir {
    TestDir::with(&[("maps/log.in", LOG), ("houses/house.in", HAUNTED)])
}

/// The page for a report that may have been edited.
fn page_of(dir: &TestDir, report: &Value) -> String {
    dir.write("edited.json", report.to_string());
    let merged = dir.run("merge edited.json --html -");
    assert!(merged.stdout.ends_with("</html>\n"), "{}", merged.stderr);
    merged.stdout
}

/// One report of each kind, all with findings.
fn reports(dir: &TestDir) -> [Value; 4] {
    dir.script("wrong.sh", "echo 777; echo oops >&2");
    dir.write("set/countercase.toml", "builtin = \"log\"\n");
    dir.write("set/problem.yaml", "name: Logs\n");
    dir.write("set/data/secret/1.in", LOG);
    dir.write("set/data/secret/1.ans", "9\n");
    dir.script("set/submissions/accepted/right.sh", "echo 9");
    dir.script("set/submissions/accepted/wrong.sh", "echo 777");
    [
        "grade log wrong.sh --cases maps",
        "shrink haunted wrong.sh houses/house.in --shrink-for 0",
        "strength log --cases maps",
        "verify set",
    ]
    .map(|line| dir.report(line, 1))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(
            text.contains(part),
            "no {part:?} in:\n{}",
            text.chars().take(40_000).collect::<String>()
        );
    }
}

/// A 200×200 corridor that winds through every other row.
fn snake() -> String {
    let wall = "#".repeat(199);
    let row = |row| match row % 4 {
        1 => format!("{wall}.\n"),
        3 => format!(".{wall}\n"),
        _ => ".".repeat(200) + "\n",
    };
    "200 200\n1 1 199 100\n".to_owned() + &(0..200).map(row).collect::<String>()
}
