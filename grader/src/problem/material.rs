//! Reads a case's files, however they were saved, in the form in which they are judged.

use std::borrow::Cow;
use std::path::Path;

use countercase_solver::text::tidy;

use super::{Case, Data, Problem};
use crate::error::{Error, Result};
use crate::{files, text};

/// A case as it is judged.
pub(crate) struct Material<'a> {
    pub(crate) input: Cow<'a, [u8]>,
    pub(crate) answer: Cow<'a, [u8]>,
}

impl Problem {
    /// An input as people save and type it, in its exact form where the problem knows that.
    pub(crate) fn exact_form<'a>(&self, raw: &'a [u8], place: &Path) -> Result<Cow<'a, [u8]>> {
        match self.inputs() {
            _ if self.raw => Ok(raw.into()),
            Some(inputs) if inputs.validate(raw).is_err() => inputs
                .normalise(raw)
                .map(|exact| exact.into_bytes().into())
                .map_err(|error| Error::in_file(place, error)),
            _ => Ok(tidy(raw).bytes),
        }
    }

    /// Like [`Problem::exact_form`], with one warning for all the files that it changes.
    pub(crate) fn tidy_input<'a>(&self, raw: Cow<'a, [u8]>, place: &Path) -> Result<Cow<'a, [u8]>> {
        let exact = self.exact_form(&raw, place)?;
        if exact.len() == raw.len() && matches!(exact, Cow::Borrowed(_)) {
            return Ok(raw);
        }
        self.warn_of_quirks(
            place,
            quirks_of(&raw).unwrap_or("irregular spacing or letter case".into()),
        );
        Ok(exact.into_owned().into())
    }

    fn tidied<'a>(&self, raw: Cow<'a, [u8]>, place: &Path) -> Cow<'a, [u8]> {
        let Some(quirks) = quirks_of(&raw).filter(|_| !self.raw) else { return raw };
        self.warn_of_quirks(place, quirks);
        tidy(&raw).bytes.into_owned().into()
    }

    fn warn_of_quirks(&self, place: &Path, quirks: String) {
        self.quirk_warning.call_once(|| {
            self.context().warn(&format!("{} has {quirks}; such files are read as if they were clean (--raw leaves them alone)", text::path(place)));
        });
    }

    pub(crate) fn read_input<'a>(&self, case: &'a Case) -> Result<Cow<'a, [u8]>> {
        match &case.input {
            Data::Text(text) => Ok(text.as_bytes().into()),
            Data::File(path) => self.tidy_input(case.input.raw(self.input_limit())?, path),
        }
    }

    pub(crate) fn material<'a>(&self, case: &'a Case) -> Result<Material<'a>> {
        let input = self.read_input(case)?;
        let answer = match &case.answer {
            Some(stored) => {
                self.tidied(stored.raw(files::DATA_LIMIT)?, stored.path().unwrap_or(case.place()))
            }
            None => self
                .answer(&input, &case.settings)
                .map_err(|error| error.about(&text::path(case.place())))?
                .into(),
        };
        Ok(Material { input, answer })
    }
}

fn quirks_of(raw: &[u8]) -> Option<String> {
    let quirks: Vec<_> = tidy(raw).quirks.iter().map(ToString::to_string).collect();
    (!quirks.is_empty()).then(|| quirks.join(" and "))
}

/// Names what an editor or git has done to a file, as the likely cause of a complaint about it.
pub(crate) fn quirk_remark(raw: &[u8]) -> String {
    let remark = |quirks: String| {
        let cause = if quirks.contains("CRLF") {
            "; git's autocrlf adds them unless .gitattributes says `*.in -text`"
        } else {
            ""
        };
        format!(" (the file has {quirks}{cause})")
    };
    quirks_of(raw).map(remark).unwrap_or_default()
}
