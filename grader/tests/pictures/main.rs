//! `show` and `--html`, tried as a person would: through a pipe, on a terminal and in a browser.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};
use serde_json::{Value, json};
use tempfile::TempDir;

const LOG: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";
const HAUNTED: &str = "2 4\n1 2 1 4\n..#.\n2...\n";
const HAUNTED_WITHOUT_ROUTE: &str = "2 3\n1 1 1 3\n.#.\n0#.\n";
const HOSTILE: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\x1b[2J\0";
const HOSTILE_AS_SHOWN: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\\x1b[2J\\0";

struct Folder(TempDir);

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        folder.write("maps/log.in", LOG);
        folder.write("houses/house.in", HAUNTED);
        folder
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn script(&self, name: impl AsRef<Path>, body: &str) {
        self.write(&name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_countercase"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .env("COUNTERCASE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures-cache"))
            .env_remove("GITHUB_ACTIONS")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, line: &str) -> Outcome {
        outcome_of(&mut self.command(line))
    }

    /// The page for a report that may have been edited.
    fn page_of(&self, report: &Value) -> String {
        self.write("edited.json", report.to_string());
        let merged = self.run("merge edited.json --html -");
        assert!(merged.stdout.ends_with("</html>\n"), "{}", merged.stderr);
        merged.stdout
    }

    fn report_of(&self, line: &str) -> Value {
        let outcome = self.run(&format!("{line} --json -"));
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
    }

    /// One report of each kind, all with findings.
    fn reports(&self) -> [Value; 4] {
        self.script("wrong.sh", "echo 777; echo oops >&2");
        self.write("set/countercase.toml", "builtin = \"log\"\n");
        self.write("set/problem.yaml", "name: Logs\n");
        self.write("set/data/secret/1.in", LOG);
        self.write("set/data/secret/1.ans", "9\n");
        self.script("set/submissions/accepted/right.sh", "echo 9");
        self.script("set/submissions/accepted/wrong.sh", "echo 777");
        [
            "grade log wrong.sh --cases maps",
            "shrink haunted wrong.sh houses/house.in --shrink-for 0",
            "strength log --cases maps",
            "verify set",
        ]
        .map(|line| self.report_of(line))
    }
}

fn outcome_of(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code(), stdout, stderr }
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

mod piped;

mod on_a_terminal;

mod pages;

mod in_a_browser;
