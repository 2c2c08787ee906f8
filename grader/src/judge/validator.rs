//! Checks an input with everything that the problem has: its rules in process, then its programs.

use std::path::Path;
use std::sync::Arc;

use super::case_reader::quirk_remark;
use super::jury_program::JuryProgram;
use crate::build::{BuildContext, Context};
use crate::model::{CaseSettings, InputValidator, Invocation, Problem, Protocol, WorkingFolder};
use crate::run::{ExitStatus, Outcome, Run};
use crate::util::{Error, Result, files, text};

/// Why an input is invalid. It names no file, since the input may have none.
pub(crate) type Rejection = Error;

/// How much the validators check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    None,
    /// They may let a stray line pass, or a line end in the wrong place.
    Values,
    Layout,
}

pub(crate) struct Validator {
    pub(crate) program: JuryProgram,
    conventions: InputValidator,
}

pub(crate) struct Validators {
    pub(crate) all: Vec<Validator>,
    problem: Arc<Problem>,
    context: Arc<Context>,
    warns_of_skips: bool,
}

impl Validators {
    pub(super) fn new(
        problem: &Arc<Problem>,
        programs: &[InputValidator],
        build: &Arc<BuildContext>,
        warns_of_skips: bool,
    ) -> Self {
        let validator = |conventions: &InputValidator| Validator {
            program: JuryProgram::new(
                build,
                "validator",
                Invocation {
                    // A package's own validator runs as the format says, even if a key names it too.
                    working_folder: if conventions.requires_42
                        && conventions.program.arguments.is_empty()
                    {
                        WorkingFolder::Own
                    } else {
                        conventions.program.working_folder
                    },
                    ..conventions.program.clone()
                },
                problem.limits.validating(),
            ),
            conventions: conventions.clone(),
        };
        Self {
            all: programs.iter().map(validator).collect(),
            problem: Arc::clone(problem),
            context: Arc::clone(&build.context),
            warns_of_skips,
        }
    }

    pub(crate) fn can_validate(&self) -> Result<bool> {
        Ok(self.problem.inputs.is_some() || !self.usable()?.is_empty())
    }

    /// The validators that can run here, with a warning for each that cannot.
    pub(crate) fn usable(&self) -> Result<Vec<&Validator>> {
        let mut usable = Vec::new();
        for validator in &self.all {
            match validator.program.built() {
                Ok(_) => usable.push(validator),
                Err(error) if !(error.means_unbuildable() && validator.conventions.is_optional) => {
                    return Err(error);
                }
                Err(error) if self.warns_of_skips => {
                    self.context.events.warn(&format!("{error}; it is skipped"))
                }
                Err(_) => {}
            }
        }
        Ok(usable)
    }

    pub(crate) fn rejection(
        &self,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        self.rejection_among(None, input, settings)
    }

    /// For a case that has `files` of its own, which the validators find in their working folder.
    pub(crate) fn rejection_among(
        &self,
        files: Option<&Path>,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        if let Some(Err(error)) = self.problem.input_rules().map(|rules| rules.validate(input)) {
            return Ok(Some(error.into()));
        }
        self.first_rejection(&self.usable()?, files, input, settings)
    }

    /// For the validators of answers, which get the input as a file.
    pub(crate) fn answer_rejection(
        &self,
        input: &[u8],
        answer: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        for validator in self.usable()? {
            let mut lease = validator.program.built()?.program.lease()?;
            let file = lease.folder().join("testcase.in");
            files::place(&file, input)?;
            let mut options = validator.program.run_options();
            if !validator.is_checktestdata()? {
                let own = settings.answer_validator_arguments.of(validator.path());
                options = options.with_arguments([file]).with_arguments(own);
            }
            if let Some(rejection) =
                validator.result(&lease.run(&options, answer)?, answer, None)?
            {
                return Ok(Some(rejection));
            }
        }
        Ok(None)
    }

    /// For an input that the in-process rules have made, and that so needs only the other checks.
    pub(crate) fn filter(
        &self,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        let mut validators = self.usable()?;
        validators.retain(|validator| !validator.conventions.repeats_rules);
        self.first_rejection(&validators, None, input, settings)
    }

    /// Like [`Self::filter`], for an input that may belong to any of several groups.
    pub(crate) fn filter_by_any(
        &self,
        input: &[u8],
        groups: &[Arc<CaseSettings>],
    ) -> Result<Option<Rejection>> {
        let mut first = None;
        for settings in groups {
            let Some(rejection) = self.filter(input, settings)? else { return Ok(None) };
            first.get_or_insert(rejection);
        }
        Ok(first)
    }

    /// Tries the programs on spoilt copies of a `valid` input.
    pub(crate) fn strictness(&self, valid: &[u8], settings: &CaseSettings) -> Result<Strictness> {
        let refuses = |input: &[u8]| match self.filter(input, settings) {
            Err(error) if error.is_judges() && !error.is_fatal() => Ok(true),
            rejection => rejection.map(|why| why.is_some()),
        };
        if !refuses(b"?\n")? {
            return Ok(Strictness::None);
        }
        let with_other = |old: u8, new: u8| {
            let at = valid.trim_ascii_end().iter().rposition(|&byte| byte == old)?;
            Some([&valid[..at], &[new], &valid[at + 1..]].concat())
        };
        let spoilt = [
            Some([valid, b"1 1 1 1 1 1 1\n"].concat()),
            with_other(b' ', b'\n'),
            with_other(b'\n', b' '),
        ];
        for input in spoilt.iter().flatten() {
            if !refuses(input)? {
                return Ok(Strictness::Values);
            }
        }
        Ok(Strictness::Layout)
    }

    fn first_rejection(
        &self,
        validators: &[&Validator],
        files: Option<&Path>,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        for validator in validators {
            if let Some(rejection) =
                validator.check(files, input, settings, self.problem.programs.protocol)?
            {
                return Ok(Some(rejection));
            }
        }
        Ok(None)
    }
}

impl Validator {
    fn check(
        &self,
        files: Option<&Path>,
        input: &[u8],
        settings: &CaseSettings,
        protocol: Option<Protocol>,
    ) -> Result<Option<Rejection>> {
        let mut options = self.program.run_options();
        if !self.is_checktestdata()? {
            let own = settings.validator_arguments.of(self.path());
            options = options.with_arguments(own).with_arguments(&settings.arguments);
            if let Some(group) = &settings.group
                && self.program.protocol(None)? == Protocol::Testlib
                && !own.iter().any(|word| word == "--group")
            {
                options = options.with_arguments(["--group", group]);
            }
        }
        self.result(&self.program.run_among(files, &options, input)?, input, protocol)
    }

    fn path(&self) -> &Path {
        self.program.invocation.path().unwrap_or("".as_ref())
    }

    /// It takes no arguments, and accepts with 0.
    fn is_checktestdata(&self) -> Result<bool> {
        Ok(self.program.built()?.language.as_deref() == Some("Checktestdata"))
    }

    fn result(
        &self,
        run: &Run,
        input: &[u8],
        protocol: Option<Protocol>,
    ) -> Result<Option<Rejection>> {
        let program = &self.program;
        let accepts_with_zero = self.is_checktestdata()?
            || !self.conventions.requires_42
            || program.protocol(protocol)? == Protocol::Testlib;
        match run.outcome.code() {
            Some(42) => Ok(None),
            Some(0) if accepts_with_zero => Ok(None),
            _ if has_crashed(&run.outcome) || run.outcome.was_hindered() => {
                Err(program.failure(&run.outcome))
            }
            _ => Ok(Some(self.rejection_in(run, input))),
        }
    }

    fn rejection_in(&self, run: &Run, input: &[u8]) -> Rejection {
        let name = text::line(&self.program.invocation.name);
        let hint = match run.outcome.code() {
            Some(0) => " (it exited with 0, and in a package only 42 means valid)",
            _ => "",
        };
        let output =
            format!("{}\n{}", text::head(&run.stdout, 1000), self.program.stderr_of(&run.outcome));
        Error::usage(format!("the validator {name} rejects it{hint}{}", quirk_remark(input)))
            .with_output(output.trim())
    }
}

/// Validators reject by any exit code and by failed assertions, but not by these.
fn has_crashed(outcome: &Outcome) -> bool {
    let stderr = outcome.stderr();
    let last_line = stderr.lines().last().unwrap_or_default();
    let raised = |errors: &[&str]| errors.iter().any(|error| last_line.starts_with(error));
    let is_bug = raised(&["NameError", "ImportError", "ModuleNotFoundError", "ZeroDivisionError"]);
    // A failed `re.match` gives None, whose use is a common way to reject.
    let is_misuse = raised(&["AttributeError", "TypeError"]) && !last_line.contains("NoneType");
    match outcome.status {
        _ if outcome.exceeded.is_some() => true,
        ExitStatus::Signalled(libc::SIGABRT) => stderr.trim().is_empty(),
        ExitStatus::Signalled(_) | ExitStatus::Exited(126 | 127 | 139) => true,
        ExitStatus::Exited(_) => is_bug || is_misuse,
    }
}
