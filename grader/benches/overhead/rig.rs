//! A scratch folder, and ways to time the commands that run in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub(crate) struct Rig(tempfile::TempDir);

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub(crate) fn is_installed(tool: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(tool).is_file())
}

impl Rig {
    pub(crate) fn new() -> Self {
        let rig = Self(tempfile::tempdir().unwrap());
        let here = repository().join("grader/benches/overhead/programs");
        for source in here.read_dir().unwrap().flatten() {
            std::fs::copy(source.path(), rig.path("").join(source.file_name())).unwrap();
        }
        std::fs::copy(
            repository().join("cases/log/submissions/accepted/reference.cpp"),
            rig.path("log.cpp"),
        )
        .unwrap();
        for name in ["brute.py", "input.spec", "sol.cpp"] {
            let example = std::fs::read(repository().join("examples/array").join(name)).unwrap();
            rig.write(&format!("array/{name}"), example);
        }
        rig.time("gcc -O2 floor.c -o floor");
        for name in ["sum", "numbers", "maps", "log", "window"] {
            rig.time(&format!("g++ -O2 {name}.cpp -o {name}.bin"));
        }
        rig
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// The first word `countercase` means the binary under test.
    pub(crate) fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0] == "countercase" {
            env!("CARGO_BIN_EXE_countercase")
        } else {
            &words[0]
        });
        command
            .args(&words[1..])
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        // Cargo's library path would slow the start of every dynamic program but the confined ones.
        command.env_remove("LD_LIBRARY_PATH").env_remove("GITHUB_ACTIONS");
        command
            .env("COUNTERCASE_CACHE", self.path("cache"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub(crate) fn time(&self, line: &str) -> Duration {
        let started = Instant::now();
        assert!(self.command(line).status().unwrap().success(), "`{line}` failed");
        started.elapsed()
    }

    /// The median time of each line, over `rounds` in which they take turns, after one to warm up.
    pub(crate) fn race(&self, lines: &[String], rounds: usize) -> Vec<Duration> {
        let round = |_| lines.iter().map(|line| self.time(line)).collect::<Vec<_>>();
        let rounds: Vec<_> = (0..=rounds).map(round).collect();
        (0..lines.len())
            .map(|index| median(rounds[1..].iter().map(|round| round[index]).collect()))
            .collect()
    }

    /// The interpreter itself. A version manager's shim would slow the shell loop unfairly.
    pub(crate) fn python(&self) -> String {
        let mut asking = self.command("python3 -c 'import sys; print(sys.executable)'");
        String::from_utf8(asking.stdout(Stdio::piped()).output().unwrap().stdout)
            .unwrap()
            .trim()
            .into()
    }

    pub(crate) fn report(&self, line: &str) -> serde_json::Value {
        let output =
            self.command(&format!("{line} --json -")).stdout(Stdio::piped()).output().unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("`{line}`: {}", String::from_utf8_lossy(&output.stderr)))
    }

    /// The command's own peak memory in MB, without its children's.
    pub(crate) fn peak_mb(&self, line: &str) -> f64 {
        let mut child = self.command(line).spawn().unwrap();
        let mut kib = 0.0;
        while child.try_wait().unwrap().is_none() {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok()
            });
            kib = peak.unwrap_or(kib);
            std::thread::sleep(Duration::from_micros(500));
        }
        kib * 1024.0 / 1e6
    }
}

pub(crate) fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort();
    values[values.len() / 2]
}
