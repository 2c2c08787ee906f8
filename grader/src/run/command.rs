//! What to start, and how.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::RwLock;

use super::access::Access;
use super::warm::WarmStart;
use super::wire::{Role, Stderr};
use crate::model::RunLimits;

/// Every run holds this shared, and a run that must be alone holds it exclusively.
static EXCLUSIVE_RUN: RwLock<()> = RwLock::new(());

/// Whether other runs may go on at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Concurrency {
    Shared,
    Alone,
}

impl Concurrency {
    /// Calls `run` once the other runs allow it.
    pub(super) fn hold<T>(self, run: impl FnOnce() -> T) -> T {
        match self {
            Self::Shared => {
                let _guard = EXCLUSIVE_RUN.read();
                run()
            }
            Self::Alone => {
                let _guard = EXCLUSIVE_RUN.write();
                run()
            }
        }
    }
}

/// How a program is started, the same for each of its runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommandSpec {
    /// The executable's full path, then its arguments, which may hold names such as `{heap_mib}`.
    pub(crate) argv: Vec<OsString>,
    pub(crate) variables: Vec<Variable>,
    /// Where it runs; its scratch folder by default.
    pub(crate) working_folder: Option<PathBuf>,
    /// `None` runs it with limits only, in the user's environment.
    pub(crate) confinement: Option<Confinement>,
    /// What its runtime may use beside a full heap of `{heap_mib}`; 0 if it has none.
    pub(crate) runtime_mib: u64,
    pub(crate) warm: Option<WarmStart>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: OsString,
    pub(crate) value: OsString,
}

impl Variable {
    pub(crate) fn new(name: &str, value: impl AsRef<OsStr>) -> Self {
        Self { name: name.into(), value: value.as_ref().to_owned() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Confinement {
    pub(crate) role: Role,
    pub(crate) access: Access,
}

/// What differs from one run of a program to the next.
#[derive(Clone, Debug)]
pub(crate) struct RunOptions {
    pub(crate) arguments: Vec<OsString>,
    pub(crate) limits: RunLimits,
    pub(crate) stderr: Stderr,
    pub(crate) concurrency: Concurrency,
    /// How much of the output is read if the run broke a limit.
    pub(crate) broken_output_bytes: u64,
}

impl RunOptions {
    pub(crate) fn new(limits: RunLimits) -> Self {
        Self {
            arguments: Vec::new(),
            limits,
            stderr: Stderr::KeepTail,
            concurrency: Concurrency::Shared,
            broken_output_bytes: 8 * 1024,
        }
    }

    pub(crate) fn with_arguments<A: Into<OsString>>(
        mut self,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }
}
