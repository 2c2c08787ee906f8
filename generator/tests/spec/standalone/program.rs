//! Compiles standalone validators and runs them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};

use countercase_generator::Spec;

/// Where the fixed runtime ends.
const RULES_HEADING: &str = "// ---- The rules of the spec ----\n";

/// Says that the test is skipped if g++ is absent.
pub(super) fn has_compiler() -> bool {
    if Command::new("g++").arg("--version").output().is_ok() {
        return true;
    }
    let why = "g++ is not installed";
    assert!(std::env::var_os("CI").is_none(), "{why}, and CI must run every test");
    // Not through `eprintln!`, whose output the test harness hides.
    let line = format!("skipped {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

/// One run of the validator of spec number `spec`.
pub(super) struct Run {
    pub spec: usize,
    pub arguments: String,
    pub input: Vec<u8>,
}

pub(super) struct Outcome {
    pub code: i32,
    pub message: String,
}

pub(super) struct Program {
    folder: PathBuf,
}

impl Program {
    /// Any warning is a failure.
    pub(super) fn compile(name: &str, source: &str, standard: &str) -> Self {
        let name = format!("standalone-{name}-{}", process::id());
        let program = Self { folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name) };
        fs::create_dir_all(&program.folder).unwrap();
        fs::write(program.folder.join("validator.cpp"), source).unwrap();
        let output = Command::new("g++")
            .args([standard, "-Wall", "-Werror", "-o", "validator", "validator.cpp"])
            .current_dir(&program.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        program
    }

    pub(super) fn run(&self, arguments: &[&str], input: &[u8]) -> Output {
        let path = self.folder.join("input");
        fs::write(&path, input).unwrap();
        let mut command = Command::new(self.folder.join("validator"));
        command.args(arguments).stdin(File::open(path).unwrap()).output().unwrap()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // What is left behind lies in the target folder, and does no harm.
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// Compiling takes most of the time, so all the validators share one runtime and one process.
pub(super) fn run_all(specs: &[Spec], runs: &[Run]) -> Vec<Outcome> {
    let (mut source, mut mains) = (String::new(), String::new());
    for (index, spec) in specs.iter().enumerate() {
        let own = spec.validator_source();
        let (runtime, rules) = own.split_once(RULES_HEADING).unwrap();
        if index == 0 {
            source += runtime;
        }
        source += &format!("namespace spec{index} {{\n{rules}}}\n");
        mains += &format!("spec{index}::main, ");
    }
    source += &format!("int (*const MAINS[])(int, char **) = {{{mains}}};\n");
    source += include_str!("driver.cpp");

    let mut requests = Vec::new();
    for Run { spec, arguments, input } in runs {
        writeln!(requests, "{spec} {} {arguments}", input.len()).unwrap();
        requests.extend(input);
    }
    let output = Program::compile("all", &source, "-std=gnu++17").run(&[], &requests);
    assert!(output.status.success(), "{output:?}");
    let answers = String::from_utf8(output.stdout).unwrap();
    let outcomes = answers.split_terminator('\0').map(|answer| {
        let (code, message) = answer.split_once('\n').unwrap();
        Outcome { code: code.parse().unwrap(), message: message.to_owned() }
    });
    outcomes.collect()
}
