//! Checks the files that options name for a command's results, before any is written.
//!
//! When an option's file name is forgotten, it takes the next word, which is one of the user's files.

use std::path::Path;

use crate::build::Languages;
use crate::formats::definition_files;
use crate::util::magic::looks_runnable;
use crate::util::{Error, MANIFEST_FILE, Result, case_names, files};

/// For an output that is an input, and may take the place of another.
pub(super) fn check_input_target(target: &Path) -> Result<()> {
    if !target.is_file() {
        return Ok(());
    }
    let is_named = |name: &Path| target.file_name() == name.file_name();
    if Languages::built_in().by_extension(target).is_some() || looks_runnable(target) {
        Err(refusal(target, "a program"))
    } else if definition_files("".as_ref()).chain([MANIFEST_FILE.into()]).any(|it| is_named(&it)) {
        Err(refusal(target, "a problem's settings"))
    } else if case_names::is_answer(target) && !case_names::is_scratch_file(target) {
        Err(refusal(target, "a case's answer"))
    } else {
        Ok(())
    }
}

/// For a report, a picture or an archive.
pub(super) fn check_document_target(target: &Path) -> Result<()> {
    if target.is_dir() {
        return Err(Error::bad_file(target, "this is a folder; give a file name"));
    }
    let is_input =
        files::extension_of(target) == "in" || !case_names::answers_of(target).is_empty();
    if target.is_file() && is_input {
        return Err(refusal(target, "an input"));
    }
    check_input_target(target)
}

fn refusal(target: &Path, what: &str) -> Error {
    Error::bad_file(
        target,
        format!("this is {what}, so it is not overwritten; is a file name missing?"),
    )
}
