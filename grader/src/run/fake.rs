//! A runner for unit tests, whose programs are closures. A run takes the time that it says it took.

use std::collections::HashMap;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::command::{CommandSpec, Concurrency, RunOptions};
use super::outcome::{ExitStatus, LimitExceeded, Outcome};
use super::runner::{Lease, Process, Program, Run, Runner};
use crate::model::RunLimits;
use crate::util::{Error, Result, files, pool};

/// One run, as a fake program sees it.
pub(crate) struct FakeCall<'a> {
    pub(crate) stdin: &'a str,
    pub(crate) arguments: Vec<String>,
    pub(crate) is_alone: bool,
}

/// What a fake program does in one run.
#[derive(Clone, Default)]
pub(crate) struct FakeRun {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) code: i32,
    pub(crate) cpu: Duration,
    /// How long it waits besides.
    pub(crate) idle: Duration,
}

impl FakeRun {
    pub(crate) fn printing(stdout: impl ToString) -> Self {
        Self { stdout: stdout.to_string(), ..Self::default() }
    }

    pub(crate) fn exiting(code: i32) -> Self {
        Self { code, ..Self::default() }
    }

    pub(crate) fn taking(self, milliseconds: u64) -> Self {
        Self { cpu: Duration::from_millis(milliseconds), ..self }
    }

    /// Under limits that it does not reach.
    pub(crate) fn outcome(self) -> Outcome {
        self.within(&RunLimits::generous(Duration::from_secs(3600), 1024, 0)).outcome
    }

    /// Stops the run at its limits, as a supervisor would.
    fn within(self, limits: &RunLimits) -> Run {
        let wall = self.cpu + self.idle;
        let exceeded = if self.cpu > limits.cpu {
            Some(LimitExceeded::Cpu)
        } else if wall > limits.wall {
            Some(LimitExceeded::Wall)
        } else {
            None
        };
        let outcome = Outcome {
            status: match exceeded {
                Some(_) => ExitStatus::Signalled(libc::SIGKILL),
                None => ExitStatus::Exited(self.code),
            },
            exceeded,
            cpu: self.cpu.min(limits.cpu + Duration::from_millis(1)),
            wall: wall.min(limits.wall),
            memory_kib: 1024,
            stderr_bytes: self.stderr.len() as u64,
            stderr_tail: self.stderr.into_bytes(),
            shortage: None,
            was_warm: false,
        };
        Run { outcome, stdout: self.stdout.into_bytes() }
    }
}

type Behaviour = Arc<dyn Fn(&FakeCall<'_>) -> FakeRun + Send + Sync>;

/// Knows each program by the name of its file.
#[derive(Default)]
pub(crate) struct FakeRunner(Mutex<HashMap<String, Behaviour>>);

impl FakeRunner {
    pub(crate) fn define(
        &self,
        name: &str,
        behaviour: impl Fn(&FakeCall<'_>) -> FakeRun + Send + Sync + 'static,
    ) {
        pool::lock(&self.0).insert(name.into(), Arc::new(behaviour));
    }
}

impl Runner for FakeRunner {
    fn load(&self, spec: CommandSpec) -> Box<dyn Program> {
        let programs = pool::lock(&self.0);
        let known = spec.argv.iter().find_map(|word| programs.get(&files::name_of(word.as_ref())));
        Box::new(FakeProgram(Arc::clone(
            known.expect("the test defines each program that it runs"),
        )))
    }
}

struct FakeProgram(Behaviour);

impl Program for FakeProgram {
    fn lease(&self) -> Result<Box<dyn Lease + '_>> {
        let folder =
            TempDir::new().map_err(|error| Error::system("make a scratch folder", error))?;
        Ok(Box::new(FakeLease { behaviour: &self.0, folder }))
    }
}

struct FakeLease<'a> {
    behaviour: &'a Behaviour,
    folder: TempDir,
}

impl Lease for FakeLease<'_> {
    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn run(&mut self, options: &RunOptions, stdin: &[u8]) -> Result<Run> {
        let call = FakeCall {
            stdin: &String::from_utf8_lossy(stdin),
            arguments: options.arguments.iter().map(|word| word.to_string_lossy().into()).collect(),
            is_alone: options.concurrency == Concurrency::Alone,
        };
        Ok((self.behaviour)(&call).within(&options.limits))
    }

    fn start(
        &mut self,
        _: &RunOptions,
        _: BorrowedFd<'_>,
        _: BorrowedFd<'_>,
    ) -> Result<&mut dyn Process> {
        Err(Error::judge("a fake program has no streams; test an interaction with real processes"))
    }
}
