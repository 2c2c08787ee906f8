//! Why a command could not do its job, and the exit code for each outcome.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::text;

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

/// A failure of the command itself. A submission's failure is a verdict, never an error.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Judge(String),
    /// A program cannot run on this machine, for want of a compiler or a known language.
    #[error("{0}")]
    Unavailable(String),
    #[error("interrupted")]
    Interrupted,
    #[error("standard output was closed")]
    ClosedPipe,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Something that the user gave cannot be used.
    pub(crate) fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Usage(format!("{}: {cause}", text::path(path)))
    }

    pub(crate) fn reading(path: &Path, error: &io::Error) -> Self {
        let hint = match error.kind() {
            ErrorKind::NotFound => text::suggest_path(path),
            _ => String::new(),
        };
        Self::in_file(path, format_args!("cannot read it: {}{hint}", cause_of(error)))
    }

    pub(crate) fn writing(path: &Path, error: &io::Error) -> Self {
        let message = format!("{}: cannot write it: {}", text::path(path), cause_of(error));
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory
            | ErrorKind::AlreadyExists
            | ErrorKind::PermissionDenied => Self::Usage(message),
            _ => Self::Judge(message),
        }
    }

    /// The system refused something that the judge needs.
    pub(crate) fn system(doing: &str, error: impl Into<io::Error>) -> Self {
        Self::Judge(format!("cannot {doing}: {}", cause_of(&error.into())))
    }

    /// Whether the whole command must end, and not only the step that failed.
    pub(crate) fn ends_everything(&self) -> bool {
        matches!(self, Self::Interrupted | Self::ClosedPipe)
    }

    /// The same kind of error with a reworded message.
    pub(crate) fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Usage(message) => Self::Usage(reword(message)),
            Self::Judge(message) => Self::Judge(reword(message)),
            Self::Unavailable(message) => Self::Unavailable(reword(message)),
            Self::Interrupted | Self::ClosedPipe => self,
        }
    }

    /// Names what the error is about.
    pub(crate) fn about(self, subject: &str) -> Self {
        self.reworded(|message| format!("{}: {message}", text::line(subject)))
    }

    pub(crate) fn exit(&self) -> Exit {
        match self {
            Self::Usage(_) => Exit::Usage,
            Self::Judge(_) | Self::Unavailable(_) => Exit::JudgeFailed,
            Self::Interrupted => Exit::Interrupted,
            Self::ClosedPipe => Exit::ClosedPipe,
        }
    }
}

impl From<countercase_generator::RequestError> for Error {
    fn from(error: countercase_generator::RequestError) -> Self {
        Self::Usage(error.to_string())
    }
}

fn cause_of(error: &io::Error) -> String {
    if error.kind() == ErrorKind::StorageFull {
        return "the disk is full (no space left on device)".into();
    }
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or_default().to_owned()
}

/// Returns an [`Error::Usage`] with a formatted message.
macro_rules! refuse {
    ($($argument:tt)*) => {
        return Err($crate::error::Error::Usage(format!($($argument)*)))
    };
}
pub(crate) use refuse;
