//! The one place that starts processes: submissions, compilers, checkers and generators alike.
//!
//! A [`Program`] keeps a few supervisors, each a small copy of this executable. A supervisor starts
//! the program, watches it and kills what it leaves behind. It exists because a child inherits its
//! parent's peak memory, and because it can clean up even after the grader is killed.

mod access;
mod dialogue;
mod outcome;
mod platform;
mod scratch;
mod slot;
mod supervisor;
mod wire;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::{Mutex, RwLock};

pub(crate) use access::{Access, Secrets};
pub(crate) use dialogue::{Dialogue, converse};
pub(crate) use outcome::{Breach, Ending, Limits, Outcome};
pub(crate) use platform::protections;
pub(crate) use slot::Slot;
pub(crate) use supervisor::{SUPERVISE, supervise};
pub(crate) use wire::{Role, Stderr};

use crate::error::Result;
use crate::pool::lock;

/// Every run holds this shared, and a run that must be alone holds it exclusively.
static FLOOR: RwLock<()> = RwLock::new(());

/// Whether other runs may go on at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Company {
    Shared,
    Alone,
}

impl Company {
    fn hold<T>(self, run: impl FnOnce() -> T) -> T {
        let _shared = (self == Self::Shared).then(|| FLOOR.read());
        let _alone = (self == Self::Alone).then(|| FLOOR.write());
        run()
    }
}

/// How a program is started, the same for each of its runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    /// The executable's full path, then its arguments, which may hold [`Limits::fill_in`]'s names.
    pub(crate) argv: Vec<OsString>,
    pub(crate) variables: Vec<Variable>,
    /// Where it runs; its scratch folder by default.
    pub(crate) working_folder: Option<PathBuf>,
    /// `None` runs it with limits only, in the user's environment.
    pub(crate) confinement: Option<Confinement>,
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
pub(crate) struct Call {
    pub(crate) arguments: Vec<OsString>,
    pub(crate) limits: Limits,
    pub(crate) stderr: Stderr,
    pub(crate) company: Company,
}

impl Call {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { arguments: Vec::new(), limits, stderr: Stderr::KeepEnd, company: Company::Shared }
    }

    pub(crate) fn with<A: Into<OsString>>(
        mut self,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }
}

/// A finished run.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    /// All of it; only its start if a limit was broken.
    pub(crate) stdout: Vec<u8>,
}

/// Something ready to run, from any thread.
#[derive(Debug)]
pub(crate) struct Program {
    recipe: Recipe,
    idle: Mutex<Vec<slot::Station>>,
}

impl Program {
    pub(crate) fn new(recipe: Recipe) -> Self {
        Self { recipe, idle: Mutex::default() }
    }

    /// A supervisor with an empty scratch folder.
    pub(crate) fn slot(&self) -> Result<Slot<'_>> {
        Slot::lease(self)
    }

    pub(crate) fn run(&self, call: &Call, stdin: &[u8]) -> Result<Run> {
        self.slot()?.run(call, stdin)
    }

    /// Ends the idle supervisors, so that a large problem set does not pile them up.
    pub(crate) fn rest(&self) {
        lock(&self.idle).clear();
    }
}
