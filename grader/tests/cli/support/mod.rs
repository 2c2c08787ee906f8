//! A scratch folder to run the binary in, and assertions on what it did.

mod mask;
mod transcript;

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) use self::transcript::{Transcript, assert_snapshot};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_countercase");

/// Ends the test, saying so, unless these programs are installed. In CI it fails instead.
macro_rules! needs {
    ($($tool:literal),+) => {
        if !($($crate::support::has($tool))&&+) {
            return;
        }
    };
}
pub(crate) use needs;

pub(crate) fn has(tool: &str) -> bool {
    let is_there = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(tool).is_file());
    is_there || skip(&format!("{tool} is not installed"))
}

/// Always false.
pub(crate) fn skip(why: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "{why}, and CI must run every test");
    // Not through `eprintln!`, whose output the test harness hides.
    let line = format!("skipped {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) struct TestDir {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

impl TestDir {
    pub(crate) fn new() -> Self {
        let dir = Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() };
        std::fs::create_dir(dir.path(".tmp")).unwrap();
        dir
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let dir = Self::new();
        files.iter().for_each(|(name, text)| dir.write(name, text));
        dir
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// For a test that must see what is built or cached, and what is not.
    pub(crate) fn with_own_cache(self) -> Self {
        let cache = self.path(".cache");
        self.env("COUNTERCASE_CACHE", cache.to_str().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A file that starts with `#!` is made executable.
    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub(crate) fn script(&self, name: impl AsRef<Path>, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
    }

    pub(crate) fn case(&self, stem: &str, input: &str, answer: &str) {
        self.write(format!("{stem}.in"), format!("{input}\n"));
        self.write(format!("{stem}.ans"), format!("{answer}\n"));
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
            .unwrap();
    }

    /// Copies a file or folder of the repository here.
    pub(crate) fn import(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(repository().join(from))
                .arg(self.path(to))
                .status()
                .unwrap()
                .success()
        );
    }

    /// Every file under a folder, by name, with its content.
    pub(crate) fn snapshot(&self, folder: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let files = walkdir::WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (
                    file.path().strip_prefix(&root).unwrap().display().to_string(),
                    std::fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// A program that runs in this folder, apart from the user's cache and settings.
    pub(crate) fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command.env("COUNTERCASE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("XDG_CONFIG_HOME", self.path(".config")).env("TMPDIR", self.path(".tmp"));
        for name in
            ["GITHUB_ACTIONS", "GITHUB_WORKSPACE", "CLICOLOR_FORCE", "NO_COLOR", "RUST_BACKTRACE"]
        {
            command.env_remove(name);
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Runs a command with `--json -`, and gives the report.
    #[track_caller]
    pub(crate) fn report(&self, line: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json -")).exits(code).stdout).unwrap()
    }
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub(crate) fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.all().contains(words), "no `{words}` in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, words: &str) -> Self {
        assert!(!self.all().contains(words), "`{words}` in:\n{}", self.all());
        self
    }

    /// The arguments of the first `rerun` command that it printed.
    pub(crate) fn rerun(&self) -> &str {
        self.stdout
            .lines()
            .find_map(|line| line.trim().strip_prefix("rerun")?.trim().strip_prefix("countercase "))
            .expect("a rerun command")
    }
}

/// `NAME VERDICT` for each case of a grade report's first submission.
pub(crate) fn verdicts(report: &Value) -> Vec<String> {
    let cases = report["submissions"][0]["cases"].as_array().unwrap();
    cases
        .iter()
        .map(|case| {
            format!("{} {}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap())
        })
        .collect()
}

/// Waits for something that another process is about to do.
#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened that {what}");
}

pub(crate) fn is_alive(process: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/stat", process.trim()))
        .is_ok_and(|stat| !stat.contains(") Z "))
}

pub(crate) fn can_confine() -> bool {
    let dir = TestDir::new();
    dir.case("cases/1", "", "");
    dir.run("grade cases --cmd true --require-sandbox").code == Some(0)
        || skip("this kernel cannot confine")
}
