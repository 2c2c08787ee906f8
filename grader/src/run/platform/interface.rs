//! What a supervisor needs from the system, and what the system offers.

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use crate::model::RunLimits;
use crate::run::outcome::ExitStatus;

/// What a supervisor needs from the system.
pub(crate) trait Platform {
    /// Starts the program as the leader of a new process group.
    fn start(&mut self, start: &SpawnRequest<'_>) -> io::Result<libc::pid_t>;

    /// Replaces the [server](crate::run::warm) by a new one, and waits until that is ready.
    fn start_server(
        &mut self,
        _argv: &[OsString],
        _environment: &[OsString],
        _limits: &RunLimits,
    ) -> io::Result<libc::pid_t> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn has_server(&self) -> bool {
        false
    }

    /// Ends a server that does anything but wait.
    fn check_server(&mut self) {}

    /// Like [`Platform::start`], from the server. `None` if there is none, or it fails.
    fn fork_server(&mut self, _start: &SpawnRequest<'_>) -> Option<libc::pid_t> {
        None
    }

    /// What the server has used on behalf of the present run.
    fn server_share(&mut self) -> Usage {
        Usage::default()
    }

    /// Collects one of the run's processes that has ended, without waiting.
    fn reap(&mut self) -> Reaped;

    /// Kills the leader's group and every descendant that can be found.
    fn kill(&mut self, leader: libc::pid_t, has_children: bool);

    /// Readable once the leader has ended.
    fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Readable while the program waits for permission to make a system call.
    fn notifications(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Answers one notification. False means that the program wants more tasks than it may have.
    fn answer_notification(&mut self, _leader: libc::pid_t, _limits: &RunLimits) -> bool {
        true
    }

    /// How long the program has been ready to run while others had the processors.
    fn run_queue_time(&self) -> Duration {
        Duration::ZERO
    }

    /// What the run has used so far, given the CPU time of the processes already reaped.
    fn poll(&mut self, _limits: &RunLimits, _reaped_cpu: Duration) -> Usage {
        Usage::default()
    }
}

pub(crate) struct SpawnRequest<'a> {
    pub(crate) argv: &'a [OsString],
    /// Each as `NAME=value`.
    pub(crate) environment: &'a [OsString],
    pub(crate) limits: &'a RunLimits,
    /// Standard input, output and error.
    pub(crate) streams: [BorrowedFd<'a>; 3],
}

pub(crate) enum Reaped {
    Child { id: libc::pid_t, status: ExitStatus, usage: Usage },
    StillRunning,
    NoChildren,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) tasks: u32,
    /// Scratch files that were deleted but are still open, and so still take up the disk.
    pub(crate) unlinked_bytes: u64,
}

impl Usage {
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory_kib: self.memory_kib.max(other.memory_kib),
            tasks: self.tasks.max(other.tasks),
            unlinked_bytes: self.unlinked_bytes.max(other.unlinked_bytes),
        }
    }
}

/// What the threads of a running program are doing, taken together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux can tell"))]
pub(crate) enum Activity {
    Unknown,
    /// It has not yet started, or has ended.
    Absent,
    Sleeping,
    /// `written` counts its bytes of output.
    AwaitingStream {
        written: u64,
    },
    /// It waits for a stream, but a timer may wake it too.
    AwaitingStreamOrTimer {
        written: u64,
    },
    Working,
}

/// The kernel features that confinement is built from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Features {
    pub(super) landlock_version: u32,
    pub(super) seccomp: bool,
    /// A filter can hand a system call to the supervisor to decide.
    pub(super) notifications: bool,
    pub(super) process_tree: bool,
}
