//! The manual's examples are run, so that they cannot go stale.
//!
//! The `console` blocks of a page are one shell session. Each `$` line is run, and the lines below
//! it must be its whole output, in order. A line that holds only `…` stands for one or more lines
//! that were cut. The manual shows real times and memory figures, and [`masked`] hides them on both
//! sides of the comparison.

use std::path::{Path, PathBuf};

use crate::support::{BINARY, Output, TestDir, needs, repository};

const CUT: &str = "…";

/// An example whose output has one of these must exit with 1, and any other with 0.
const FINDINGS: [&str; 6] = [
    "slips through ",
    "WA on run",
    "RE on run",
    "survives",
    " WA, score ",
    "out of line with the plan",
];

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
    }

    fn examples(&self) -> Vec<Example<'_>> {
        let mut examples = Vec::new();
        for line in self.blocks("console").flat_map(str::lines) {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example { command, shown: Vec::new() }),
                None => examples.last_mut().expect("a command before its output").shown.push(line),
            }
        }
        examples
    }
}

fn pages() -> Vec<Page> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.chain([repository().join("README.md")])
        .map(|path| Page { text: std::fs::read_to_string(&path).unwrap(), path })
        .collect()
}

/// A command of the manual, with the output that is shown below it.
struct Example<'a> {
    command: &'a str,
    shown: Vec<&'a str>,
}

impl Example<'_> {
    /// Runs the command with standard error merged into standard output, as a terminal shows them.
    fn run(&self, dir: &TestDir, folder: &Path) -> Output {
        let mut script = format!("exec 2>&1; {}", self.command);
        if self.command.starts_with("countercase stress ") {
            // On a busy machine the default 10 s could end the shrinking at another input.
            script += " --shrink-for 10m";
        }
        Output::of(dir.program("sh").args(["-c", &script]).current_dir(folder))
    }

    fn exit_code(&self) -> i32 {
        let shown = self.shown.join("\n");
        i32::from(FINDINGS.iter().any(|finding| shown.contains(finding)))
    }

    fn shows(&self, output: &str) -> bool {
        let printed: Vec<_> =
            output.lines().filter(|line| !is_about_the_kernel(line)).map(masked).collect();
        let mut shown: Vec<_> = self.shown.iter().copied().map(masked).collect();
        // The diagnosis has a fixed time for its runs, and is left out if the machine is too busy.
        if !output.contains("behaves like:") {
            shown.retain(|line| !line.contains("behaves like:"));
        }
        is_whole_or_cut(&shown, &printed)
    }
}

fn is_whole_or_cut(shown: &[String], printed: &[String]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [line, rest @ ..] if line == CUT => {
            (1..=printed.len()).any(|cut| is_whole_or_cut(rest, &printed[cut..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && is_whole_or_cut(rest, &printed[1..]),
    }
}

/// Whether the line belongs to the warning that an older kernel lacks a protection.
fn is_about_the_kernel(line: &str) -> bool {
    line.starts_with("warning: this system leaves a submission unprotected")
        || line.starts_with("  ") && line.contains(" (needs ")
}

/// The line without what differs from run to run.
fn masked(line: &str) -> String {
    let mut text = line.trim_start();
    let indent = &line[..line.len() - text.len()];
    // Which case took the most time or memory is itself a measurement.
    if text.starts_with("slowest  ") || text.starts_with("largest  ") {
        text = text.split_once(" on ").map_or(text, |(figures, _)| figures);
    }
    // Spacing is dropped, because columns are as wide as the figures in them.
    let mut words = text.split_whitespace().peekable();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let is_number = word.trim_start_matches('(').parse::<f64>().is_ok();
        let is_limit = kept.last().is_some_and(|before| before == "of");
        let is_measured = is_number && !is_limit && words.next_if(|next| is_unit(next)).is_some();
        if is_measured || word.ends_with("×)") {
            kept.push("<figure>".to_owned());
        } else {
            kept.push(without_varying_hashes(word));
        }
    }
    format!("{indent}{}", kept.join(" "))
}

/// `a` is the start of `a second`.
fn is_unit(word: &str) -> bool {
    matches!(word.trim_end_matches([',', ')']), "ms" | "s" | "MiB" | "a")
}

/// A counterexample's folder is named after the problem's absolute path, which varies. Its file is
/// named after its content, which varies only for the slowest input.
fn without_varying_hashes(word: &str) -> String {
    let Some((folder, file)) =
        word.strip_prefix(".countercase/").and_then(|path| path.split_once('/'))
    else {
        return word.to_owned();
    };
    let problem = folder.rsplit_once('-').map_or(folder, |(problem, _hash)| problem);
    let file = if file.starts_with("slowest/") { "slowest/" } else { file };
    format!(".countercase/{problem}/{file}")
}

/// Runs a page's examples in order, and describes each that does not do what the page shows.
fn stale_examples(page: &Page) -> Vec<String> {
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let dir = TestDir::new().env("PATH", &format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    dir.import("cases", "cases");
    dir.import("examples", "examples");
    let mut folder = dir.path("");
    let mut stale = Vec::new();
    for example in page.examples() {
        if let Some(inner) = example.command.strip_prefix("cd ") {
            folder.push(inner);
            continue;
        }
        let output = example.run(&dir, &folder);
        if output.code != Some(example.exit_code()) || !example.shows(&output.stdout) {
            stale.push(format!(
                "{}\n$ {}\n--- the page shows, for exit code {}:\n{}\n--- it printed, for {:?}:\n{}",
                page.path.display(),
                example.command,
                example.exit_code(),
                example.shown.join("\n"),
                output.code,
                output.all()
            ));
        }
    }
    stale
}

#[test]
fn every_console_block_shows_its_whole_output() {
    needs!("g++", "python3");
    let mut pages = pages();
    pages.retain(|page| !page.examples().is_empty());
    let commands: usize = pages.iter().map(|page| page.examples().len()).sum();
    assert!(commands >= 30, "only {commands} commands were found");
    let stale: Vec<_> = pages.iter().flat_map(stale_examples).collect();
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}

fn shows(shown: &str, output: &str) -> bool {
    Example { command: "", shown: shown.lines().collect() }.shows(output)
}

#[test]
fn lines_may_be_left_out_only_at_a_marked_cut() {
    let output = "one\ntwo\nthree\nfour\n";
    for shown in [output, "one\n…\nfour", "…\nthree\n…"] {
        assert!(shows(shown, output), "{shown}");
    }
    for shown in
        ["", "one\nfour", "one\ntwo", "on\n…", "…\nthree\ntwo\n…", "one\n…\ntwo\nthree\nfour"]
    {
        assert!(!shows(shown, output), "{shown}");
    }
}

#[test]
fn only_what_varies_between_runs_is_masked() {
    let alike = [
        ("6 runs in 64 ms (94 a second), seed 1", "6 runs in 1.2 s (5 a second), seed 1"),
        ("ok  9.1 ms (0.00×)  0", "ok  109 ms (0.05×)    0"),
        ("  largest  1 MiB on a, of 256 MiB", "  largest  1.3 MiB on b, of 256 MiB"),
        (".countercase/tree-fc640f14/found-1.in", ".countercase/tree-0b78e663/found-1.in"),
    ];
    for (shown, output) in alike {
        assert!(shows(shown, output), "{shown}");
    }
    let different = [
        ("74 to 22 bytes in 45 ms, 15 runs", "74 to 22 bytes in 45 ms, 16 runs"),
        ("2.9 ms of 2 s", "2.9 ms of 3 s"),
        (".countercase/log/found-1.in", ".countercase/log/found-2.in"),
        ("  behaves like: one bug", "  behaves like: another"),
    ];
    for (shown, output) in different {
        assert!(!shows(shown, output), "{shown}");
    }
}

#[test]
fn every_other_command_shown_has_real_options() {
    let dir = TestDir::new();
    let pages = pages();
    let lines: Vec<_> = pages
        .iter()
        .flat_map(|page| page.blocks("sh"))
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("countercase "))
        .collect();
    assert!(lines.len() >= 5);
    for line in lines {
        // The words before `--help` are still parsed.
        dir.run(&format!("{} --help", line.split(" #").next().unwrap())).exits(0);
    }
}

#[test]
fn every_configuration_shown_is_read() {
    let pages = pages();
    let configurations: Vec<_> = pages.iter().flat_map(|page| page.blocks("toml")).collect();
    assert!(configurations.len() >= 3);
    for configuration in configurations {
        TestDir::with(&[("countercase.toml", configuration)]).run("sample log").exits(0);
    }
}
