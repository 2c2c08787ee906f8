//! `input.spec`, whose language the generator crate reads.

use std::path::Path;

use countercase_generator::{Spec, SpecError};
use countercase_solver::text::tidy;

use crate::util::{Error, Result, files};

pub(crate) const SPEC_FILE: &str = "input.spec";

pub(super) fn read_spec(path: &Path) -> Result<Spec> {
    let source = files::read(path, files::MIB)?;
    Spec::parse(&source).map_err(|SpecError { place, cause, hint, .. }| {
        let text = String::from_utf8_lossy(&tidy(&source).bytes).into_owned();
        let error = Error::usage(cause).pointing_at(place.into(), &text).in_file(path);
        match hint {
            Some(hint) => error.with_note(format_args!("hint: {hint}")),
            None => error,
        }
    })
}
