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
    named_files: NamedFiles,
}

/// The files that it may use in place of standard input and output.
#[derive(Clone, Default)]
pub(super) struct NamedFiles {
    pub(super) input: Option<String>,
    pub(super) output: Option<String>,
}

impl JuryProgram {
    pub(crate) fn new(
        build: &Arc<BuildContext>,
        role: &'static str,
        invocation: Invocation,
        limits: RunLimits,
    ) -> Self {
        let (build, built, pipe_warning) = (Arc::clone(build), OnceLock::new(), Once::new());
        Self {
            invocation,
            limits,
            role,
            build,
            built,
            pipe_warning,
            named_files: NamedFiles::default(),
        }
    }

    pub(super) fn with_named_files(self, named_files: NamedFiles) -> Self {
        Self { named_files, ..self }
    }

    pub(super) fn traced(&self) -> Self {
        let invocation = Invocation { is_traced: true, ..self.invocation.clone() };
        Self::new(&self.build, self.role, invocation, self.limits)
            .with_named_files(self.named_files.clone())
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
        let NamedFiles { input, output } = &self.named_files;
        let mut names = files.map(files::files_under).transpose()?.unwrap_or_default();
        names.extend(input.iter().chain(output).map(PathBuf::from));
        for name in &names {
            make_way_for(lease.folder(), name)?;
        }
        if let Some(folder) = files {
            files::copy_folder(folder, lease.folder())?;
        }
        if let Some(name) = input {
            files::place(&lease.folder().join(name), stdin)?;
        }
        let mut run = lease.run(options, stdin)?;
        // Unlike a submission, it may print its answer as usual.
        if let Some(written) = output.as_ref().map(|name| lease.folder().join(name))
            && written.is_file()
        {
            run.stdout = files::read(&written, options.limits.output_bytes)?;
        }
        Ok(run)
    }

    /// What it prints. Anything but a clean exit is its failure.
    pub(crate) fn output(&self, arguments: &[String], stdin: &[u8]) -> Result<Vec<u8>> {
        let run = self.run_among(None, &self.run_options().with_arguments(arguments), stdin)?;
        if self.has_succeeded(arguments, &run) {
            Ok(run.stdout)
        } else {
            Err(self.failure(&run.outcome))
        }
    }

    pub(super) fn has_succeeded(&self, arguments: &[String], run: &Run) -> bool {
        let is_clean = run.outcome.code() == Some(0) && !run.outcome.was_hindered();
        if is_clean {
            self.warn_of_hidden_failure(arguments, &run.outcome);
        }
        is_clean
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
                self.warn(&doubt.with_output(&outcome.stderr()));
            });
        }
    }

    pub(super) fn warn(&self, doubt: &Error) {
        self.build.context.events.warn(&doubt.to_string());
    }

    /// `Some` if it seems to read a file that it is not given.
    pub(crate) fn input_file_hint(&self) -> Result<Option<String>> {
        let facts = &self.built()?.facts;
        Ok(if self.named_files.input.is_none() { facts.input_file_hint() } else { None })
    }

    /// The error for a run that ended badly.
    pub(crate) fn failure(&self, outcome: &Outcome) -> Error {
        self.failure_under(&self.limits, outcome)
    }

    /// For a run that had other limits than its own.
    pub(super) fn failure_under(&self, limits: &RunLimits, outcome: &Outcome) -> Error {
        let error = self.fault(&outcome.describe(limits)).with_output(&self.stderr_of(outcome));
        match outcome.shortage {
            Some(shortage) => error.with_remedy(&shortage.to_string()),
            None => error,
        }
    }

    /// The end of its standard error, with the user's own names for its sources.
    pub(super) fn stderr_of(&self, outcome: &Outcome) -> String {
        let said = outcome.stderr();
        self.built().map(|built| built.names.restored(&said)).unwrap_or(said)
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

/// Removes what lies at `name` in a scratch folder, and any link on the way there. Writing through a
/// link would change the file that it leads to.
fn make_way_for(scratch: &Path, name: &Path) -> Result<()> {
    let mut path = scratch.to_owned();
    for part in name {
        path.push(part);
        if path.is_symlink() || path.is_file() {
            std::fs::remove_file(&path).map_err(|error| Error::writing(&path, &error))?;
        }
    }
    files::create_folder(files::folder_of(&path))
}
