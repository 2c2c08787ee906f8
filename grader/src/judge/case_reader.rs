//! Reads a case's files, however they were saved, in the form in which they are judged.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Once};

use countercase_solver::text::{Quirk, crlf_to_lf, tidy};

use crate::build::Context;
use crate::model::{Case, CaseFile, Problem};
use crate::util::{Error, Result, files, text};

pub(crate) struct CaseReader {
    problem: Arc<Problem>,
    context: Arc<Context>,
    /// One warning stands for all the files that are changed as they are read.
    warning: Once,
}

impl CaseReader {
    pub(super) fn new(problem: &Arc<Problem>, context: &Arc<Context>) -> Self {
        Self { problem: Arc::clone(problem), context: Arc::clone(context), warning: Once::new() }
    }

    /// An input as people save and type it, in its exact form where the problem knows that.
    pub(crate) fn exact_form<'a>(&self, raw: &'a [u8], path: &Path) -> Result<Cow<'a, [u8]>> {
        match self.problem.input_rules() {
            _ if self.problem.judging.is_raw => Ok(raw.into()),
            Some(rules) if rules.validate(raw).is_err() => {
                let exact = rules.normalise(raw).map_err(|error| Error::bad_input(path, error))?;
                Ok(exact.into_bytes().into())
            }
            _ => Ok(tidy(raw).bytes),
        }
    }

    /// Takes out CRLF only where that is no fault of the problem's.
    pub(crate) fn with_plain_line_ends<'a>(&self, raw: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        if self.problem.judging.has_any_line_ends && raw.contains(&b'\r') {
            return crlf_to_lf(&raw).into_owned().into();
        }
        raw
    }

    /// A file in its exact form, with a warning if it was not saved so.
    pub(crate) fn input_file(&self, path: &Path) -> Result<Vec<u8>> {
        let raw = files::read(path, self.problem.input_limit())?;
        let exact = self.exact_form(&raw, path)?;
        if exact.len() == raw.len() && matches!(exact, Cow::Borrowed(_)) {
            return Ok(raw);
        }
        match &tidy(&raw).quirks[..] {
            [] => self.warn(path, "irregular spacing or letter case"),
            quirks => self.warn(path, &listed(quirks)),
        }
        Ok(exact.into_owned())
    }

    pub(crate) fn input<'a>(&self, case: &'a Case) -> Result<Cow<'a, [u8]>> {
        match &case.input {
            CaseFile::InMemory(text) => Ok(text.as_bytes().into()),
            CaseFile::OnDisk(path) => self.input_file(path).map(Cow::Owned),
        }
    }

    pub(super) fn answer<'a>(&self, case: &Case, stored: &'a CaseFile) -> Result<Cow<'a, [u8]>> {
        let raw = stored.raw(files::DATA_LIMIT)?;
        let tidied = tidy(&raw);
        if self.problem.judging.is_raw || tidied.quirks.is_empty() {
            return Ok(raw);
        }
        self.warn(stored.path().unwrap_or(case.path()), &listed(&tidied.quirks));
        Ok(tidied.bytes.into_owned().into())
    }

    fn warn(&self, path: &Path, quirks: &str) {
        if self.problem.judging.has_any_line_ends && quirks == Quirk::Crlf.to_string() {
            return;
        }
        self.warning.call_once(|| {
            self.context.events.warn(&format!(
                "{} has {quirks}; such files are read as if they were clean (--raw leaves them alone)",
                text::path(path)
            ));
        });
    }
}

fn listed(quirks: &[Quirk]) -> String {
    quirks.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
}

/// Names what an editor or git has done to a file, as the likely cause of a complaint about it.
pub(crate) fn quirk_remark(raw: &[u8]) -> String {
    let quirks = tidy(raw).quirks;
    if quirks.is_empty() {
        return String::new();
    }
    let cause = if quirks.contains(&Quirk::Crlf) {
        "; git's autocrlf adds them unless .gitattributes says `*.in -text`"
    } else {
        ""
    };
    format!(" (the file has {}{cause})", listed(&quirks))
}
