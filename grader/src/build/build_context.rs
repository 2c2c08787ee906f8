//! How the programs of one problem are built.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::context::Context;
use super::language::Languages;
use super::tool::{Tool, search_path};
use crate::model::RunLimits;
use crate::run::{Access, CommandSpec, Confinement, HiddenPaths, Role, Variable};
use crate::util::Result;

/// Whose program it is. The jury's programs are trusted, and run with limits only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Submission,
    Jury,
}

/// What the command line adds to the build of a submission.
#[derive(Clone, Debug, Default)]
pub(crate) struct SubmissionFlags {
    pub(crate) compiler: Vec<String>,
    pub(crate) sanitize: bool,
}

pub(crate) struct BuildContext {
    pub(crate) context: Arc<Context>,
    pub(crate) languages: Languages,
    /// Finding them takes a walk through the problem's folder, which many commands never need.
    pub(crate) hidden: LazyLock<HiddenPaths, Box<dyn FnOnce() -> HiddenPaths + Send>>,
    /// The reference's real path, which no submission may import.
    pub(crate) reference: Option<PathBuf>,
    pub(crate) compile_limits: RunLimits,
    /// The values of `{{name}}` in sources.
    pub(crate) constants: BTreeMap<String, String>,
    /// The problem's folder, for its `include/` and `testlib.h`.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) submission_flags: SubmissionFlags,
}

impl BuildContext {
    /// How to start `argv`: confined in `role`, if there is one and the sandbox is on.
    pub(super) fn command_spec(
        &self,
        argv: Vec<OsString>,
        tools: &[Tool],
        readable: &[PathBuf],
        role: Option<Role>,
    ) -> Result<CommandSpec> {
        let mut variables = vec![
            // The leak checker needs ptrace, and a leak is no wrong answer.
            Variable::new("ASAN_OPTIONS", "detect_leaks=0"),
            Variable::new("PYTHONDONTWRITEBYTECODE", "1"),
            // It keeps a Python generator's sets in one order.
            Variable::new("PYTHONHASHSEED", "0"),
            // javac needs UTF-8 file names.
            Variable::new("LC_ALL", "C.UTF-8"),
        ];
        let mut confinement = None;
        if let Some(role) = role
            && self.context.confines()?
        {
            let mut hidden = self.hidden.clone();
            hidden.hide(self.context.cache.root()?);
            let of_tools = tools.iter().flat_map(|tool| &tool.folders);
            let readable = of_tools.chain(readable).chain(&self.context.settings.allow_read);
            confinement = Some(Confinement { role, access: Access::new(readable, &hidden) });
            variables.push(Variable::new("PATH", search_path(tools)));
        }
        Ok(CommandSpec { argv, variables, working_folder: None, confinement })
    }
}
