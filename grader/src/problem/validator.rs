//! Checks an input with everything that the problem has: its rules in process, then its programs.

use super::{CaseSettings, Part, Problem, Protocol};
use crate::error::{Error, Result};
use crate::run::{Ending, Outcome};
use crate::text;

pub(crate) struct Validator {
    pub(crate) part: Part,
    /// In a package only 42 means valid. Elsewhere people write validators that just return.
    pub(crate) is_in_package: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
}

impl From<countercase_solver::InputError> for Rejection {
    fn from(error: countercase_solver::InputError) -> Self {
        Self { line: Some(error.place.line), message: error.to_string() }
    }
}

impl Problem {
    pub(crate) fn can_validate(&self) -> Result<bool> {
        Ok(self.inputs().is_some() || !self.usable_validators()?.is_empty())
    }

    /// The validators that can run here, with a warning for each that cannot.
    pub(crate) fn usable_validators(&self) -> Result<Vec<&Validator>> {
        let mut usable = Vec::new();
        for validator in &self.validators {
            match validator.part.built() {
                Ok(_) => usable.push(validator),
                Err(Error::Unavailable(why) | Error::Usage(why)) if validator.is_in_package => {
                    if !self.is_audited {
                        self.context().warn(&format!("{why}; it is skipped"));
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(usable)
    }

    /// Why the input is invalid, if it is.
    pub(crate) fn rejection(
        &self,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        if let Some(Err(error)) = self.inputs().map(|inputs| inputs.validate(input)) {
            return Ok(Some(error.into()));
        }
        self.rejection_by(&self.usable_validators()?, input, settings)
    }

    /// For an input that the in-process rules have made, and that so needs only the other checks.
    pub(crate) fn filters_out(&self, input: &[u8]) -> Result<bool> {
        let mut validators = self.usable_validators()?;
        // A built-in problem's package carries a copy of the same rules, for other judges.
        validators.retain(|validator| {
            !(validator.is_in_package && self.builtin.is_some() && self.spec.is_none())
        });
        Ok(self.rejection_by(&validators, input, &self.settings)?.is_some())
    }

    fn rejection_by(
        &self,
        validators: &[&Validator],
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        for validator in validators {
            let (part, built) = (&validator.part, validator.part.built()?);
            let is_script = built.language.as_deref() == Some("Checktestdata");
            let own =
                settings.validator_arguments.of(part.invocation.path().unwrap_or("".as_ref()));
            let arguments = own.iter().chain(&settings.arguments).filter(|_| !is_script);
            let run = built.program.run(&part.call().with(arguments), input)?;
            let takes_zero = is_script
                || !validator.is_in_package
                || part.protocol(self.protocol)? == Protocol::Testlib;
            match run.outcome.code() {
                Some(42) => {}
                Some(0) if takes_zero => {}
                _ if has_broken_down(&run.outcome) => return Err(part.failure(&run.outcome)),
                code => {
                    let name = text::line(&part.invocation.name);
                    let hint = if code == Some(0) {
                        " (it exited with 0, and in a package only 42 means valid)"
                    } else {
                        ""
                    };
                    let words =
                        format!("{}\n{}", text::head(&run.stdout, 1000), run.outcome.stderr());
                    let message = format!(
                        "the validator {name} rejects it{hint}{}{}",
                        crate::problem::quirk_remark(input),
                        text::quoted_below(words.trim())
                    );
                    return Ok(Some(Rejection { line: None, message }));
                }
            }
        }
        Ok(None)
    }
}

/// Validators reject by any exit code and by failed assertions, but not by these.
fn has_broken_down(outcome: &Outcome) -> bool {
    let stderr = outcome.stderr();
    let last_line = stderr.lines().last().unwrap_or_default();
    let is_bug = ["NameError", "ImportError", "ModuleNotFoundError", "ZeroDivisionError"]
        .iter()
        .any(|error| last_line.starts_with(error));
    // A failed `re.match` gives None, whose use is a common way to reject.
    let is_misuse =
        ["AttributeError", "TypeError"].iter().any(|error| last_line.starts_with(error))
            && !last_line.contains("NoneType");
    match outcome.ending {
        _ if outcome.breach.is_some() => true,
        Ending::Signalled(libc::SIGABRT) => stderr.trim().is_empty(),
        Ending::Signalled(_) | Ending::Exited(126 | 127 | 139) => true,
        Ending::Exited(_) => is_bug || is_misuse,
    }
}
