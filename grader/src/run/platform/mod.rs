//! The seam between the runner and the operating system.
//!
//! `linux` confines programs and watches them closely. `portable` needs only POSIX and sets limits.

#![allow(unsafe_code, reason = "starting and limiting processes takes raw system calls")]

#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod posix;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

pub(super) use posix::{Reaped, reap, settle_supervisor};

use super::Limits;
use super::wire::Setup;

/// Set to `portable`, or to `landlock-N` to act as on an older kernel.
const OVERRIDE: &str = "COUNTERCASE_PLATFORM";

/// What a supervisor needs from the system.
pub(super) trait Platform {
    /// Starts the program as the leader of a new process group.
    fn start(&mut self, start: &Start<'_>) -> io::Result<libc::pid_t>;

    /// Kills the leader's group and every descendant that can be found.
    fn kill(&mut self, leader: libc::pid_t, has_children: bool);

    /// Readable once the leader has ended.
    fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Readable while the program waits for leave to make a system call.
    fn petitions(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Answers one petition. False means that the program wants more tasks than it may have.
    fn answer_petition(&mut self, _leader: libc::pid_t, _limits: &Limits) -> bool {
        true
    }

    /// How long the program has been ready to run while others had the processors.
    fn time_denied(&self) -> Duration {
        Duration::ZERO
    }

    /// What the run has used so far, given the CPU time of the processes already reaped.
    fn look(&mut self, _limits: &Limits, _reaped_cpu: Duration) -> Usage {
        Usage::default()
    }
}

pub(super) struct Start<'a> {
    pub(super) argv: &'a [OsString],
    /// Each as `NAME=value`.
    pub(super) environment: &'a [OsString],
    pub(super) limits: &'a Limits,
    /// Standard input, output and error.
    pub(super) streams: [BorrowedFd<'a>; 3],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) cpu: Duration,
    pub(super) memory_kib: u64,
    pub(super) tasks: u32,
    /// Scratch files that were deleted but are still open, and so still take up the disk.
    pub(super) unlinked_bytes: u64,
}

impl Usage {
    pub(super) fn most(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory_kib: self.memory_kib.max(other.memory_kib),
            tasks: self.tasks.max(other.tasks),
            unlinked_bytes: self.unlinked_bytes.max(other.unlinked_bytes),
        }
    }
}

/// One promise of confinement, and whether this system keeps it.
#[derive(Clone, Debug)]
pub(crate) struct Protection {
    /// What is kept from a submission.
    pub(crate) guards: &'static str,
    pub(crate) needs: &'static str,
    pub(crate) available: bool,
}

/// The kernel features that confinement is built from.
#[derive(Clone, Copy, Debug, Default)]
struct Features {
    landlock_version: u32,
    seccomp: bool,
    /// A filter can hand a system call to the supervisor to decide.
    petitions: bool,
    process_tree: bool,
}

static FORCED: LazyLock<String> = LazyLock::new(|| std::env::var(OVERRIDE).unwrap_or_default());

/// Gives `$linux` where the Linux runner is in use, and `$portable` elsewhere.
macro_rules! choose {
    ($linux:expr, $portable:expr) => {{
        #[cfg(target_os = "linux")]
        if *FORCED != "portable" {
            return $linux;
        }
        $portable
    }};
}

fn features() -> Features {
    choose!(
        linux::features(FORCED.strip_prefix("landlock-").and_then(|version| version.parse().ok())),
        Features::default()
    )
}

pub(crate) fn protections() -> Vec<Protection> {
    let Features { landlock_version, seccomp, petitions, process_tree } = features();
    let row = |guards, needs, available| Protection { guards, needs, available };
    vec![
        row(
            "reading answers and your files, and writing outside the scratch folder",
            "Landlock (Linux 5.13)",
            landlock_version >= 1,
        ),
        row("emptying a file that it may read", "Landlock 3 (Linux 6.2)", landlock_version >= 3),
        row(
            "sockets, tracing, and changing the modes and times of files",
            "seccomp on x86-64 or arm64",
            seccomp,
        ),
        row(
            "signals to other processes",
            "Landlock 6 (Linux 6.12) or seccomp notification (Linux 5.5)",
            landlock_version >= 6 || petitions,
        ),
        row(
            "outliving the run, and growing past the memory and thread limits",
            "Linux with /proc",
            process_tree,
        ),
    ]
}

pub(super) fn prepare(setup: &Setup) -> io::Result<Box<dyn Platform>> {
    choose!(
        Ok(Box::new(linux::Linux::prepare(setup, features())?)),
        Ok(Box::new(portable::Portable))
    )
}

/// A file that a program can seek in and map, but not change.
pub(super) fn input_file(bytes: &[u8]) -> io::Result<File> {
    choose!(linux::input_file(bytes), portable::input_file(bytes))
}

/// A nameless file for a program's output, which so never sits in the grader's own memory.
pub(super) fn output_file() -> io::Result<File> {
    choose!(linux::output_file(), tempfile::tempfile())
}

/// This executable, on Linux even if it has been replaced on disk meanwhile.
pub(super) fn own_executable() -> io::Result<PathBuf> {
    choose!(Ok("/proc/self/exe".into()), std::env::current_exe())
}

/// The variables that a supervisor shares with the grader.
pub(super) fn overrides() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| name == OVERRIDE || name == "LD_LIBRARY_PATH")
}
