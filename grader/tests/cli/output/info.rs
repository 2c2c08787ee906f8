//! `--help`, `list` and `doctor`.

use super::problems::array_sum;
use crate::support::{Desk, Transcript};

const COMMANDS: &str = "grade stress shrink generate sample search solve validate show strength \
    verify init export merge list doctor completions";

#[test]
fn help() {
    let desk = Desk::new();
    let mut transcript = Transcript::new(&desk);
    transcript.run("--help");
    for command in COMMANDS.split(' ') {
        transcript.run(&format!("{command} --help"));
    }
    transcript.assert_snapshot("help");
}

#[test]
fn list() {
    let desk = array_sum();
    Transcript::new(&desk)
        .run("list")
        .run("list log")
        .run("list haunted")
        .run("list p")
        .assert_snapshot("list");
}

#[test]
fn doctor() {
    // With no compiler in reach and no protection in use, every machine gives the same report.
    let desk = Desk::new().env("PATH", "/nonexistent").env("COUNTERCASE_PLATFORM", "portable");
    Transcript::new(&desk).run("doctor").assert_snapshot("doctor");
}
