//! Finds the problems under a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::registry::{is_problem_folder, read_loose_cases};
use crate::util::{Error, Result, files, text};

/// In natural order, so that every shard sees the same list.
pub(crate) fn find_problems(root: &Path) -> Result<Vec<PathBuf>> {
    if !root.metadata().map_err(|error| Error::reading(root, &error))?.is_dir() {
        return Err(Error::bad_file(
            root,
            "this is a file; give the folder of a problem or of a problem set",
        ));
    }
    let candidates = candidate_folders(root)?;
    // A stray file such as `requirements.in` does not make a set's top folder a problem.
    let is_only_above = |folder: &PathBuf| {
        candidates.iter().any(|inner| inner != folder && inner.starts_with(folder))
            && !has_answers(folder)
    };
    let mut found: Vec<_> = candidates
        .iter()
        .filter(|folder| !is_only_above(folder))
        .map(|path| without_dot(path))
        .collect();
    let has_samples =
        || read_loose_cases(root, None, &Arc::default()).is_ok_and(|it| !it.cases.is_empty());
    if found.is_empty() && has_samples() {
        found.push(root.into());
    }
    found.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

fn candidate_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut walk = WalkDir::new(root).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| files::walk_error(root, &error))?;
        let path = entry.path();
        if !path.is_dir() {
            continue;
        }
        let is_ignored =
            entry.depth() > 0 && (files::is_clutter(path) || files::is_build_folder(path));
        if is_ignored || is_marked(path) {
            if !is_ignored {
                found.push(path.to_owned());
            }
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            continue;
        }
        // A folder of bare cases is a problem too, and takes in the folders below it.
        let is_taken_in = found.iter().any(|outer| path.starts_with(outer) && has_answers(outer));
        if !is_taken_in && has_inputs(path) {
            found.push(path.to_owned());
        }
    }
    Ok(found)
}

fn is_marked(folder: &Path) -> bool {
    is_problem_folder(folder)
        || folder.join("submissions/accepted").is_dir()
        || folder.join("data/secret").is_dir()
}

fn has_inputs(folder: &Path) -> bool {
    files::entries(folder)
        .is_ok_and(|all| all.iter().any(|file| files::extension_of(file) == "in" && file.is_file()))
}

fn has_answers(folder: &Path) -> bool {
    files::entries(folder).is_ok_and(|all| {
        all.iter().any(|file| matches!(&*files::extension_of(file), "ans" | "out"))
    })
}

fn without_dot(path: &Path) -> PathBuf {
    match path.strip_prefix(".") {
        Ok(rest) if !rest.as_os_str().is_empty() => rest.into(),
        _ => path.into(),
    }
}
