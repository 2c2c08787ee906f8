//! Finds the problems under a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::problem::{is_build_folder, is_problem_folder};
use crate::{files, text};

/// In natural order, so that every shard sees the same list.
pub(super) fn problems(root: &Path) -> Result<Vec<PathBuf>> {
    if !root.metadata().map_err(|error| Error::reading(root, &error))?.is_dir() {
        return Err(Error::in_file(
            root,
            "this is a file; give the folder of a problem or of a problem set",
        ));
    }
    let mut found: Vec<PathBuf> = Vec::new();
    let mut walk = WalkDir::new(root).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| files::walk_error(root, &error))?;
        let path = entry.path();
        if !path.is_dir() {
            continue;
        }
        let is_passed_over =
            entry.depth() > 0 && (files::is_clutter(path) || is_build_folder(path));
        let is_marked = !is_passed_over
            && (is_problem_folder(path)
                || path.join("submissions/accepted").is_dir()
                || path.join("data/secret").is_dir());
        // A folder of bare cases is a problem too, and takes in the folders below it.
        let holds_cases = || {
            files::entries(path).is_ok_and(|all| {
                all.iter().any(|file| files::extension_of(file) == "in" && file.is_file())
            })
        };
        if is_marked
            || !is_passed_over
                && !found.iter().any(|outer| path.starts_with(outer) && has_answers(outer))
                && holds_cases()
        {
            found.push(path.to_owned());
        }
        if (is_marked || is_passed_over) && entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
    }
    // A stray file such as `requirements.in` does not make a set's top folder a problem.
    let is_only_above = |folder: &PathBuf| {
        found.iter().any(|inner| inner != folder && inner.starts_with(folder))
            && !has_answers(folder)
    };
    let mut found: Vec<_> = found
        .iter()
        .filter(|folder| !is_only_above(folder))
        .map(|path| {
            path.strip_prefix(".")
                .ok()
                .filter(|rest| !rest.as_os_str().is_empty())
                .map_or(path.clone(), PathBuf::from)
        })
        .collect();
    found.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(found)
}

fn has_answers(folder: &Path) -> bool {
    files::entries(folder).is_ok_and(|all| {
        all.iter().any(|file| matches!(&*files::extension_of(file), "ans" | "out"))
    })
}
