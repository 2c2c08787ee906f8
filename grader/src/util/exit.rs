//! The exit code for each way in which a command can end.

/// How a command ended. The values are the process's exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Exit {
    /// Passed; nothing found.
    Passed = 0,
    /// A failed case, a compile error, a counterexample, stale data or an invalid input.
    Finding = 1,
    /// Wrong usage, or input that cannot be used.
    Usage = 2,
    /// The judge's own side failed: reference, checker, generator, sandbox or a missing compiler.
    JudgeFailed = 3,
    /// Stopped by Ctrl-C or SIGTERM.
    Interrupted = 130,
    /// The reader of standard output went away.
    ClosedPipe = 141,
}

impl Exit {
    pub(crate) fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Passed }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
