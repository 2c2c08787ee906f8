//! The traits through which every program is run.

use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::Duration;

use super::command::{CommandSpec, RunOptions};
use super::outcome::Outcome;
use super::platform::Activity;
use crate::util::Result;

pub(crate) trait Runner: Send + Sync {
    /// Starts nothing yet.
    fn load(&self, spec: CommandSpec) -> Box<dyn Program>;
}

/// Something ready to run, from any thread.
pub(crate) trait Program: Send + Sync {
    /// Reserves an empty scratch folder to run it in.
    fn lease(&self) -> Result<Box<dyn Lease + '_>>;

    /// Frees what is kept for later runs, so that a large problem set does not pile it up.
    fn release_idle(&self) {}

    fn run(&self, options: &RunOptions, stdin: &[u8]) -> Result<Run> {
        self.lease()?.run(options, stdin)
    }
}

/// A scratch folder to run a program in. It keeps its files from run to run, until it is dropped.
pub(crate) trait Lease {
    fn folder(&self) -> &Path;

    fn run(&mut self, options: &RunOptions, stdin: &[u8]) -> Result<Run>;

    /// Starts the program on these streams, and does not wait for it.
    fn start(
        &mut self,
        options: &RunOptions,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<&mut dyn Process>;
}

/// A run in progress.
pub(crate) trait Process {
    /// Readable once [`Process::wait`] would not block.
    fn ended(&self) -> BorrowedFd<'_>;

    fn wait(&mut self) -> Result<Outcome>;

    fn activity(&self) -> Activity;

    /// Gives the run this much more wall time.
    fn extend(&mut self, more: Duration) -> Result<()>;

    /// Stops the run now.
    fn cancel(&mut self) -> Result<Outcome>;
}

/// A finished run.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    /// All of it; only its start if a limit was exceeded.
    pub(crate) stdout: Vec<u8>,
}
