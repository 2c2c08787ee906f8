//! How a run ended, and what it used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::scratch::MAX_SCRATCH_ENTRIES;
use super::shortage::Shortage;
use crate::model::RunLimits;
use crate::util::text;

/// How much of the end of standard error is shown.
pub(super) const STDERR_SHOWN: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ExitStatus {
    Exited(i32),
    Signalled(i32),
}

impl std::fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let signal = match *self {
            Self::Exited(code) => return write!(f, "exit code {code}"),
            Self::Signalled(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV => " (invalid memory access)",
            libc::SIGABRT => " (aborted)",
            libc::SIGFPE => " (division by zero)",
            libc::SIGILL => " (illegal instruction)",
            libc::SIGSYS => " (forbidden system call)",
            _ => "",
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "signal {name}{meaning}"),
            None => write!(f, "signal {signal}"),
        }
    }
}

/// The limit that a run broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LimitExceeded {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    /// The grader no longer wanted the result.
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) status: ExitStatus,
    pub(crate) exceeded: Option<LimitExceeded>,
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) stderr_tail: Vec<u8>,
    pub(crate) stderr_bytes: u64,
    /// What the machine withheld, if that could explain a failure.
    pub(crate) shortage: Option<Shortage>,
    /// It was forked from a server.
    pub(crate) was_warm: bool,
}

impl Outcome {
    /// The exit code, if the program ended by itself and within its limits.
    pub(crate) fn code(&self) -> Option<i32> {
        match (self.exceeded, self.status) {
            (None, ExitStatus::Exited(code)) => Some(code),
            _ => None,
        }
    }

    /// Whether the machine is known to have harmed the run, so that its result means nothing.
    pub(crate) fn was_hindered(&self) -> bool {
        self.shortage.is_some_and(Shortage::is_certain)
    }

    pub(crate) fn stderr(&self) -> String {
        self.end_of_stderr(STDERR_SHOWN)
    }

    /// All that was kept of it.
    pub(crate) fn whole_stderr(&self) -> String {
        self.end_of_stderr(usize::MAX)
    }

    fn end_of_stderr(&self, bytes: usize) -> String {
        let shown = &self.stderr_tail[self.stderr_tail.len().saturating_sub(bytes)..];
        let cut = self.stderr_bytes > shown.len() as u64;
        format!("{}{}", if cut { "…" } else { "" }, text::decode(shown))
    }

    /// The first of `signs` that it printed near the end of standard error.
    pub(crate) fn sign_in_stderr<'a>(&self, signs: &[&'a str]) -> Option<&'a str> {
        let is_there =
            |sign: &&str| memchr::memmem::find(&self.stderr_tail, sign.as_bytes()).is_some();
        signs.iter().copied().find(is_there)
    }

    /// How the run ended, as words that follow the program's name.
    pub(crate) fn describe(&self, limits: &RunLimits) -> String {
        let mib = |bytes: u64| text::memory(bytes / 1024);
        match self.exceeded {
            None => format!("ended with {}", self.status),
            Some(LimitExceeded::Cpu) => {
                format!("timed out: over {} of CPU time", text::time(limits.cpu))
            }
            Some(LimitExceeded::Wall) => format!(
                "timed out: still running after {}, with {} of CPU time",
                text::time(limits.wall),
                text::time(self.cpu)
            ),
            Some(LimitExceeded::Memory) => format!("used over {} MiB of memory", limits.memory_mib),
            Some(LimitExceeded::Output) => {
                format!("printed over {} of output", mib(limits.output_bytes))
            }
            Some(LimitExceeded::Scratch) => format!(
                "wrote over {} or {} files to its scratch folder",
                mib(limits.scratch_bytes),
                MAX_SCRATCH_ENTRIES
            ),
            Some(LimitExceeded::Tasks) => {
                format!("started over {} threads and processes", limits.tasks)
            }
            Some(LimitExceeded::Cancelled) => "was stopped".into(),
        }
    }
}
