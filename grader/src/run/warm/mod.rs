//! Warm starts: a run is forked from a *server*, which has loaded the program and run none of it.
//!
//! The supervisor starts the server like any run, with `COUNTERCASE_SERVE` as its last variable. Its
//! standard input is a pipe, the gate, and its standard output a socket, the channel.
//!
//! 1. The server writes the number 0 to the channel once it is ready.
//! 2. For each byte from the gate it forks with `CLONE_PARENT`. So the new process is the supervisor's
//!    own child, and the kernel gives its exit status, time and memory to the supervisor alone.
//! 3. The child writes its number to the channel, and the supervisor gives it a process group.
//! 4. It reads its request: the soft and hard limits on CPU time and on file size, as 64-bit numbers, and
//!    its arguments, each ending in NUL. Its three streams come with that, and the Landlock rules if it is
//!    confined. Entering those once more walls it off from its server.

use std::ffi::OsString;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The variable that asks for a server. A program that has the hook holds this text.
pub(crate) const SERVE_VARIABLE: &str = "COUNTERCASE_SERVE=";
const PYTHON_SERVER: &str = include_str!("server.py");

/// What a request has room for.
const ARGUMENT_BYTES: usize = 16 * 1024;

/// The runs of one server share their addresses. It is replaced once it has made `FEWEST_RUNS` and
/// lived `LIFETIME` times as long as it took to start, or once it has made `MOST_RUNS`.
const FEWEST_RUNS: u32 = 32;
const MOST_RUNS: u32 = 2000;
const LIFETIME: u32 = 40;

/// The C source that makes a native program its own server, with what a traced build calls.
pub(crate) fn hook_source(is_traced: bool) -> &'static str {
    if is_traced {
        concat!(include_str!("hook.c"), include_str!("../trace.c"))
    } else {
        include_str!("hook.c")
    }
}

/// How a program can be started warm.
#[derive(Clone, Debug)]
pub(crate) struct WarmStart {
    pub(crate) kind: ServerKind,
    pub(crate) switch: Arc<dyn WarmSwitch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ServerKind {
    /// It was linked with [`hook_source`].
    Native,
    /// The script is this word of its command.
    Python { script_at: usize },
}

/// Says whether one program is to start warm, and hears when it cannot.
pub(crate) trait WarmSwitch: Debug + Send + Sync {
    fn is_on(&self) -> bool;

    fn give_up(&self, why: &str);
}

impl ServerKind {
    /// The command that starts a server for the command `argv`.
    pub(super) fn server_command(self, argv: &[OsString]) -> Vec<OsString> {
        match self {
            Self::Native => argv.into(),
            Self::Python { script_at } => {
                let server = ["-c".into(), PYTHON_SERVER.into(), argv[script_at].clone()];
                argv[..script_at].iter().cloned().chain(server).collect()
            }
        }
    }

    /// Where in `argv` the arguments start that the program itself sees. `None` if they are too long.
    pub(super) fn own_arguments(self, argv: &[OsString]) -> Option<usize> {
        let first = match self {
            Self::Native => 0,
            Self::Python { script_at } => script_at,
        };
        let bytes: usize = argv[first..].iter().map(|word| word.len() + 1).sum();
        (bytes <= ARGUMENT_BYTES).then_some(first)
    }
}

/// What the grader knows of a supervisor's server.
#[derive(Debug)]
pub(super) struct ServerRecord {
    pub(super) id: libc::pid_t,
    pub(super) shape: RunShape,
    pub(super) startup: Duration,
    pub(super) born: Instant,
    pub(super) runs: u32,
}

/// What is settled when a program is loaded, and so is the same for all the runs of a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RunShape {
    /// It decides the size of the stack.
    pub(super) memory_mib: u64,
    pub(super) arguments: usize,
}

impl ServerRecord {
    pub(super) fn can_serve(&self, shape: RunShape) -> bool {
        let is_old = self.runs >= FEWEST_RUNS && self.born.elapsed() >= self.startup * LIFETIME;
        self.shape == shape && !is_old && self.runs < MOST_RUNS
    }
}
