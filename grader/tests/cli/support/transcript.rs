//! A record of commands and all that they gave, to be compared with a snapshot.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Read;
use std::process::Command;

use super::{Output, TestDir, mask};

/// Compares `text` with `snapshots/NAME.snap`.
pub(crate) fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

pub(crate) struct Transcript<'a> {
    dir: &'a TestDir,
    text: String,
}

impl<'a> Transcript<'a> {
    pub(crate) fn new(dir: &'a TestDir) -> Self {
        Self { dir, text: String::new() }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn assert_snapshot(&self, name: &str) {
        assert_snapshot(name, &self.text);
    }

    pub(crate) fn run(&mut self, line: &str) -> &mut Self {
        self.record(&format!("countercase {line}"), &mut self.command(line))
    }

    /// Runs a command with a file as its standard input.
    pub(crate) fn run_on(&mut self, line: &str, input: &str) -> &mut Self {
        let file = File::open(self.dir.path(input)).unwrap();
        self.record(&format!("countercase {line} < {input}"), self.command(line).stdin(file))
    }

    pub(crate) fn run_with_reports(&mut self, line: &str) -> &mut Self {
        self.run_with_junit(&format!("{line} --json report.json")).json("report.json");
        self.dir.remove("report.json");
        self
    }

    pub(crate) fn run_with_junit(&mut self, line: &str) -> &mut Self {
        self.run(&format!("{line} --junit report.xml"));
        self.section("report.xml", &mask::junit(&self.dir.read("report.xml")));
        self.dir.remove("report.xml");
        self
    }

    /// Runs a command as GitHub Actions would, and adds the step summary.
    pub(crate) fn on_github(&mut self, line: &str) -> &mut Self {
        let mut command = self.command(line);
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md");
        self.record(&format!("GITHUB_ACTIONS=true countercase {line}"), &mut command);
        self.section("summary.md", &mask::markdown(&self.dir.read("summary.md")));
        self.dir.remove("summary.md");
        self
    }

    /// Runs `export`, and adds the zip's names and modes, and the text of its settings.
    pub(crate) fn run_export(&mut self, line: &str) -> &mut Self {
        self.run(&format!("{line} --out out.zip"));
        let mut zip = zip::ZipArchive::new(File::open(self.dir.path("out.zip")).unwrap()).unwrap();
        let mut names = Vec::new();
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).unwrap();
            let name = String::from_utf8(file.name_raw().to_vec()).unwrap();
            if name.ends_with(".yaml") || name.ends_with(".ini") || name.ends_with(".md") {
                let mut content = String::new();
                file.read_to_string(&mut content).unwrap();
                self.section(&name, &content);
            }
            let is_executable = file.unix_mode().unwrap() & 0o111 != 0;
            names.push(if is_executable { name + " (executable)" } else { name });
        }
        self.dir.remove("out.zip");
        self.section("files in out.zip", &listing(names))
    }

    pub(crate) fn write(&mut self, name: &str, content: &str) -> &mut Self {
        self.dir.write(name, content);
        self.step(&format!("write {name}"));
        self.lines(&content.replace('\r', "\\r"))
    }

    pub(crate) fn remove(&mut self, name: &str) -> &mut Self {
        self.dir.remove(name);
        self.step(&format!("rm {name}"))
    }

    pub(crate) fn file(&mut self, name: &str) -> &mut Self {
        self.section(name, &mask::uuids(&self.dir.read(name)))
    }

    pub(crate) fn json(&mut self, name: &str) -> &mut Self {
        self.section(name, &mask::json(&self.dir.read(name)))
    }

    /// The names of the files under a folder. The first of a suite's numbered cases stands for all.
    pub(crate) fn listing(&mut self, folder: &str) -> &mut Self {
        let is_later_case = |name: &String| {
            let number = name.rsplit(['-', '.']).nth(1).filter(|number| number.len() == 3);
            number.and_then(|number| number.parse().ok()).is_some_and(|number: u32| number > 1)
        };
        let names =
            self.dir.snapshot(folder).into_keys().filter(|name| !is_later_case(name)).collect();
        self.section(&format!("files in {folder}"), &listing(names))
    }

    /// The small files under a folder, one to a line.
    pub(crate) fn files(&mut self, folder: &str) -> &mut Self {
        let mut lines = String::new();
        for (name, content) in self.dir.snapshot(folder) {
            writeln!(lines, "{name}: {}", content.escape_ascii()).unwrap();
        }
        self.section(&format!("files in {folder}"), &lines)
    }

    /// A command that does not depend on the cores, the terminal or the cache of earlier tests.
    fn command(&self, line: &str) -> Command {
        let mut command = self.dir.command(line);
        command.env("COLUMNS", "100").env("COUNTERCASE_CACHE", self.dir.path(".cache"));
        let runs_in_parallel = ["grade ", "stress ", "shrink ", "strength ", "verify"];
        if runs_in_parallel.iter().any(|name| line.starts_with(name)) && !line.contains(" -j ") {
            command.args(["-j", "2"]);
        }
        command
    }

    fn record(&mut self, shown: &str, command: &mut Command) -> &mut Self {
        let output = Output::of(command);
        self.step(shown).lines(&mask::terminal(&output.stdout));
        let stderr = mask::terminal(&output.stderr);
        if !stderr.is_empty() {
            self.section("stderr", &stderr);
        }
        self.section(&format!("exit {}", output.code.expect("no signal ends it")), "")
    }

    fn step(&mut self, shown: &str) -> &mut Self {
        self.lines(&format!("\n$ {shown}\n"))
    }

    fn section(&mut self, title: &str, content: &str) -> &mut Self {
        self.lines(&format!("--- {title}\n")).lines(content)
    }

    fn lines(&mut self, content: &str) -> &mut Self {
        let folder = self.dir.path("").canonicalize().unwrap();
        self.text += &mask::folders(content, folder.to_str().unwrap());
        if !self.text.ends_with('\n') {
            self.text += "[no newline]\n";
        }
        self
    }
}

/// One name to a line, but a large suite's cases are only counted: its manifest pins them.
fn listing(mut names: Vec<String>) -> String {
    let is_secret_case = |name: &String| name.contains("data/secret/") && !name.ends_with(".yaml");
    let count = names.iter().filter(|name| is_secret_case(name)).count();
    if count > 100 {
        names.retain(|name| !is_secret_case(name));
        names.push(format!("and {count} inputs and answers in data/secret"));
    }
    names.join("\n") + "\n"
}
