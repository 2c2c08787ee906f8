//! Something wrong or odd in a problem, with the file that it is about.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::warning::WarningKind;
use crate::util::{Error, ErrorKind, files, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Check {
    Configuration,
    Inputs,
    Data,
    Answers,
    Duplicates,
    Submissions,
    Margins,
    Strength,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    Warning,
    Error,
    /// A checker, validator, generator or reference failed.
    JudgeError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) check: Check,
    /// As it would be opened from the folder in which the command ran.
    pub(crate) file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
    /// A warning of what may well be harmless, which not even `--strict` fails on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) advisory: bool,
    /// Every warning has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<WarningKind>,
}

impl Finding {
    pub(crate) fn error(check: Check, file: &Path, message: impl Into<String>) -> Self {
        let name = files::relative_name(file, ".".as_ref());
        let file = if name.is_empty() { ".".into() } else { name };
        Self {
            severity: Severity::Error,
            check,
            file,
            line: None,
            message: message.into(),
            advisory: false,
            kind: None,
        }
    }

    /// It has the usual name for its check, until it is given another.
    pub(crate) fn warning(check: Check, file: &Path, message: impl Into<String>) -> Self {
        let name = match check {
            Check::Configuration | Check::Inputs => WarningKind::IrregularSetting,
            Check::Data => WarningKind::IrregularData,
            Check::Answers => WarningKind::MissingAnswer,
            Check::Duplicates => WarningKind::DuplicateInput,
            Check::Submissions => WarningKind::UnjudgedSubmission,
            Check::Margins => WarningKind::TightLimit,
            Check::Strength => WarningKind::NothingToMutate,
        };
        Self { severity: Severity::Warning, kind: Some(name), ..Self::error(check, file, message) }
    }

    pub(crate) fn named(self, name: WarningKind) -> Self {
        Self { kind: Some(name), ..self }
    }

    /// The advisory warning for a part of a problem that is passed over, and bears on no verdict.
    pub(crate) fn unsupported(file: &Path, message: impl Into<String>) -> Self {
        let warning = Self::warning(Check::Configuration, file, message);
        Self { advisory: true, ..warning.named(WarningKind::Unsupported) }
    }

    pub(crate) fn is_among(&self, allowed: &[WarningKind]) -> bool {
        self.severity == Severity::Warning && self.kind.is_some_and(|name| allowed.contains(&name))
    }

    /// The finding for a check that ended in `error`, which is about `fallback` unless it names a
    /// file that exists.
    pub(crate) fn of_error(check: Check, error: Error, fallback: &Path) -> Self {
        let severity = match error.kind() {
            ErrorKind::Judge => Severity::JudgeError,
            ErrorKind::Unavailable => Severity::Warning,
            _ => Severity::Error,
        };
        let (file, error) = match error.file() {
            Some(file) if file.symlink_metadata().is_ok() => {
                (file.to_owned(), error.without_file())
            }
            _ => (fallback.to_owned(), error),
        };
        let kind = (severity == Severity::Warning).then_some(WarningKind::SkippedProgram);
        Self { severity, kind, line: error.line(), ..Self::error(check, &file, error.to_string()) }
    }

    /// The warning for the program in `file`, which cannot run on this machine.
    pub(crate) fn skipped(check: Check, file: &Path, why: &Error) -> Self {
        Self::warning(check, file, format!("skipped: {}", why.within(file)))
            .named(WarningKind::SkippedProgram)
    }

    /// For a command that cannot go on with this fault.
    pub(crate) fn to_error(&self) -> Error {
        Error::usage(&self.message).in_file(self.file.as_ref())
    }

    pub(crate) fn fails(&self, strict: bool) -> bool {
        strict && !self.advisory || self.severity != Severity::Warning
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::line(&self.file))?;
        // In stored reports a message may start with its own line and column.
        if let Some(line) = self.line
            && !self.message.starts_with("line ")
        {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}
