//! What a run may use, and what it did.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::files::MIB;
use crate::text;

/// The point at which a run is stopped. Each covers the program and all its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_mib: u64,
    pub(crate) output_bytes: u64,
    pub(crate) scratch_bytes: u64,
    /// Threads and processes alive at once.
    pub(crate) tasks: u32,
}

impl Limits {
    /// For programs on the judge's side, where a limit only guards against a hang or a flood.
    pub(crate) fn generous(time: Duration, memory_mib: u64, output_bytes: u64) -> Self {
        let wall = time.mul_f64(1.5) + Duration::from_secs(1);
        Self { cpu: time, wall, memory_mib, output_bytes, scratch_bytes: 1024 * MIB, tasks: 1024 }
    }

    /// A little over the memory limit, so that deep recursion is judged by memory alone. It is
    /// finite because each new thread reserves as much, and the JVM takes at most 1 GiB.
    pub(super) fn stack_mib(&self) -> u64 {
        (self.memory_mib + 8).clamp(64, 1024)
    }

    /// Replaces `{heap_mib}`, `{young_mib}`, `{stack_mib}` and `{stack_kib}`, for runtimes that size themselves.
    pub(super) fn fill_in(&self, word: &OsStr) -> OsString {
        let Some(word) = word.to_str().filter(|word| word.contains('{')) else {
            return word.to_owned();
        };
        // A runtime needs about 32 MiB beside its heap, and must collect before the limit.
        let heap = self.memory_mib.saturating_sub(32).max(self.memory_mib / 2).max(8);
        word.replace("{heap_mib}", &heap.to_string())
            .replace("{young_mib}", &(heap / 16).max(2).to_string())
            .replace("{stack_mib}", &self.stack_mib().to_string())
            .replace("{stack_kib}", &((self.stack_mib() - 1) * 1024).to_string())
            .into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl std::fmt::Display for Ending {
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
pub(crate) enum Breach {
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
    pub(crate) ending: Ending,
    pub(crate) breach: Option<Breach>,
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) stderr_end: Vec<u8>,
    pub(crate) stderr_bytes: u64,
}

impl Outcome {
    /// The exit code, if the program ended by itself and within its limits.
    pub(crate) fn code(&self) -> Option<i32> {
        match (self.breach, self.ending) {
            (None, Ending::Exited(code)) => Some(code),
            _ => None,
        }
    }

    pub(crate) fn timed_out(&self) -> bool {
        matches!(self.breach, Some(Breach::Cpu | Breach::Wall))
    }

    pub(crate) fn stderr(&self) -> String {
        let cut = self.stderr_bytes > self.stderr_end.len() as u64;
        format!("{}{}", if cut { "…" } else { "" }, text::decode(&self.stderr_end))
    }

    /// How the run ended, as words that follow the program's name.
    pub(crate) fn describe(&self, limits: &Limits) -> String {
        let mib = |bytes: u64| text::memory(bytes / 1024);
        match self.breach {
            None => format!("ended with {}", self.ending),
            Some(Breach::Cpu) => format!("timed out: over {} of CPU time", text::time(limits.cpu)),
            Some(Breach::Wall) => format!(
                "timed out: still running after {}, with {} of CPU time",
                text::time(limits.wall),
                text::time(self.cpu)
            ),
            Some(Breach::Memory) => format!("used over {} MiB of memory", limits.memory_mib),
            Some(Breach::Output) => format!("printed over {} of output", mib(limits.output_bytes)),
            Some(Breach::Scratch) => format!(
                "wrote over {} or {} files to its scratch folder",
                mib(limits.scratch_bytes),
                super::scratch::MOST_ENTRIES
            ),
            Some(Breach::Tasks) => format!("started over {} threads and processes", limits.tasks),
            Some(Breach::Cancelled) => "was stopped".into(),
        }
    }
}
