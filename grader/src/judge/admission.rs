//! Turns away a source that the problem does not take: one that is too long, or in the wrong language.

use std::path::{Path, PathBuf};

use crate::build::{BuiltProgram, CompileError, Languages};
use crate::model::Problem;
use crate::util::{Result, files, text};

/// `path` is the submitted file or folder. An executable has no source to hold to these rules.
pub(super) fn refusal(
    problem: &Problem,
    languages: &Languages,
    path: &Path,
    built: &BuiltProgram,
) -> Result<Option<CompileError>> {
    let (allowed, code_kib) = (&problem.judging.languages, problem.limits.code_kib);
    let Some(title) = &built.language else { return Ok(None) };
    if allowed.is_empty() && code_kib.is_none() {
        return Ok(None);
    }
    let sources = submitted_files(path)?;
    let bytes: u64 = sources.iter().flat_map(|file| file.metadata()).map(|file| file.len()).sum();
    if let Some(most) = code_kib.filter(|most| bytes > most * 1024) {
        let cause = format!("it has {bytes} bytes, more than the problem's limit of {most} KiB");
        return Ok(Some(CompileError(cause)));
    }
    // By extension too, so that `cpp` allows every edition of C++.
    let is_allowed = allowed.iter().flat_map(|name| languages.named(name)).any(|language| {
        language.title == *title || sources.iter().any(|file| language.has_extension(file))
    });
    if allowed.is_empty() || is_allowed {
        return Ok(None);
    }
    let listed = text::line(&allowed.join(", "));
    Ok(Some(CompileError(format!("it is in {title}, and the problem allows only {listed}"))))
}

fn submitted_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    Ok(files::files_under(path)?.iter().map(|name| path.join(name)).collect())
}
