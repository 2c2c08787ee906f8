//! `--help`, `list` and `doctor`.

use super::problems::array_sum;
use crate::support::{TestDir, Transcript};

const COMMANDS: &str = "grade stress shrink generate sample search solve validate show strength \
    verify init export merge list doctor completions";

#[test]
fn help() {
    let dir = TestDir::new();
    let mut transcript = Transcript::new(&dir);
    transcript.run("--help");
    for command in COMMANDS.split(' ') {
        transcript.run(&format!("{command} --help"));
    }
    transcript.assert_snapshot("help");
}

#[test]
fn list() {
    let dir = array_sum();
    Transcript::new(&dir)
        .run("list")
        .run("list log")
        .run("list haunted")
        .run("list p")
        .assert_snapshot("list");
}

#[test]
fn doctor() {
    // With no compiler in reach and no protection in use, every machine gives the same report.
    let dir = TestDir::new().env("PATH", "/nonexistent").env("COUNTERCASE_PLATFORM", "portable");
    Transcript::new(&dir).run("doctor").assert_snapshot("doctor");
}
