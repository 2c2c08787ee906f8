//! One of the jury's programs: a reference, generator, validator, checker, interactor or grader.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

use crate::build::{BuildContext, BuiltProgram, Side, build_program, shell_line};
use crate::model::{Invocation, Protocol, RunLimits};
use crate::run::{Outcome, Run, RunOptions};
use crate::util::{Error, Result, files, text};

/// It is built when it is first needed.
pub(crate) struct JuryProgram {
    pub(crate) invocation: Invocation,
    pub(crate) limits: RunLimits,
    /// What it is called in messages, such as `checker`.
    role: &'static str,
    build: Arc<BuildContext>,
    built: OnceLock<Result<BuiltProgram>>,
    pipe_warning: Once,
}

impl JuryProgram {
    pub(crate) fn new(
        build: &Arc<BuildContext>,
        role: &'static str,
        invocation: Invocation,
        limits: RunLimits,
    ) -> Self {
        let (build, built, pipe_warning) = (Arc::clone(build), OnceLock::new(), Once::new());
        Self { invocation, limits, role, build, built, pipe_warning }
    }

    /// Its failure to compile is the judge's failure, and no verdict.
    pub(crate) fn built(&self) -> Result<&BuiltProgram> {
        let build = || match build_program(&self.build, &self.invocation, Side::Jury) {
            Ok(Ok(built)) => Ok(built),
            Ok(Err(failure)) => Err(self.fault("does not compile:").with_output(&failure.0)),
            Err(error) => Err(error.about(&format!("the {}", self.role))),
        };
        self.built.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// The protocol that was `chosen`, or else the one that its source suggests.
    pub(crate) fn protocol(&self, chosen: Option<Protocol>) -> Result<Protocol> {
        let detected =
            if self.built()?.facts.uses_testlib { Protocol::Testlib } else { Protocol::Icpc };
        Ok(chosen.unwrap_or(detected))
    }

    pub(crate) fn run_options(&self) -> RunOptions {
        RunOptions::new(self.limits)
    }

    /// Runs it with a case's `files` in its working folder.
    pub(super) fn run_among(
        &self,
        files: Option<&Path>,
        options: &RunOptions,
        stdin: &[u8],
    ) -> Result<Run> {
        let mut lease = self.built()?.program.lease()?;
        if let Some(folder) = files {
            let is_taken = |name: &PathBuf| lease.folder().join(name).is_symlink();
            // Copying onto a link would change the file that it leads to.
            for name in files::files_under(folder)?.into_iter().filter(is_taken) {
                let link = lease.folder().join(name);
                std::fs::remove_file(&link).map_err(|error| Error::writing(&link, &error))?;
            }
            files::copy_folder(folder, lease.folder())?;
        }
        lease.run(options, stdin)
    }

    /// What it prints. Anything but a clean exit is its failure.
    pub(crate) fn output(&self, arguments: &[String], stdin: &[u8]) -> Result<Vec<u8>> {
        self.output_among(None, arguments, stdin)
    }

    pub(super) fn output_among(
        &self,
        files: Option<&Path>,
        arguments: &[String],
        stdin: &[u8],
    ) -> Result<Vec<u8>> {
        let run = self.run_among(files, &self.run_options().with_arguments(arguments), stdin)?;
        if run.outcome.code() == Some(0) && !run.outcome.was_hindered() {
            self.warn_of_hidden_failure(arguments, &run.outcome);
            Ok(run.stdout)
        } else {
            Err(self.failure(&run.outcome))
        }
    }

    /// A pipe has the exit code of its last command, so only standard error shows that another failed.
    fn warn_of_hidden_failure(&self, arguments: &[String], outcome: &Outcome) {
        if outcome.stderr_tail.trim_ascii().is_empty() {
            return;
        }
        // A generator gets its shell line with each call.
        let mut called = self.invocation.clone();
        called.arguments.extend_from_slice(arguments);
        if shell_line(&called).is_some_and(|line| line.contains('|')) {
            self.pipe_warning.call_once(|| {
                let doubt = self.fault("is a pipe, which hides the failure of any command but its last, and it printed this:");
                self.build.context.events.warn(&doubt.with_output(&outcome.stderr()).to_string());
            });
        }
    }

    /// The error for a run that ended badly.
    pub(crate) fn failure(&self, outcome: &Outcome) -> Error {
        let error = self.fault(&outcome.describe(&self.limits)).with_output(&outcome.stderr());
        match outcome.shortage {
            Some(shortage) => error.with_remedy(&shortage.to_string()),
            None => error,
        }
    }

    /// An error that names this program as the culprit.
    pub(crate) fn fault(&self, what_it_did: &str) -> Error {
        Error::judge(format!(
            "the {} {} {what_it_did}",
            self.role,
            text::line(&self.invocation.name)
        ))
    }
}
