//! Finds the problems under a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::registry::{
    has_package_layout, is_problem_folder, marker_files, read_loose_cases, unreadable_format,
};
use crate::util::{Error, Result, files, text, zip};

pub(crate) struct ProblemSet {
    /// In natural order, so that every shard sees the same list.
    pub(crate) folders: Vec<PathBuf>,
    /// The zips outside those folders that hold a problem.
    pub(crate) zips: Vec<PathBuf>,
}

pub(crate) fn find_problems(root: &Path) -> Result<ProblemSet> {
    if !root.metadata().map_err(|error| Error::reading(root, &error))?.is_dir() {
        return Err(Error::bad_file(
            root,
            "this is a file; give the folder or the zip of a problem or of a problem set",
        ));
    }
    let ProblemSet { folders: candidates, mut zips } = candidates(root)?;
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
    zips.retain(|zip| !found.iter().any(|folder| folder == root || zip.starts_with(folder)));
    for paths in [&mut found, &mut zips] {
        paths.sort_by(|a, b| text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    }
    Ok(ProblemSet { folders: found, zips })
}

/// The problem that lies anywhere in an unpacked zip. Bare cases are left to the zip as a whole.
pub(crate) fn only_problem(root: PathBuf) -> Result<PathBuf> {
    let mut found = find_problems(&root)?.folders;
    found.retain(|folder| is_marked(folder));
    if found.len() > 1 {
        let cause = format!("it holds {} problems; unpack it, and name one", found.len());
        return Err(Error::bad_file(&root, cause));
    }
    Ok(found.pop().unwrap_or(root))
}

fn candidates(root: &Path) -> Result<ProblemSet> {
    let (mut found, mut zips): (Vec<PathBuf>, _) = (Vec::new(), Vec::new());
    let markers: Vec<_> = marker_files().collect();
    let mut walk = WalkDir::new(root).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| files::walk_error(root, &error))?;
        let path = entry.path();
        if !path.is_dir() {
            if zip::is_zip(path) && !files::is_clutter(path) && zip::holds_any(path, &markers) {
                zips.push(without_dot(path));
            }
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
    Ok(ProblemSet { folders: found, zips })
}

fn is_marked(folder: &Path) -> bool {
    is_problem_folder(folder) || has_package_layout(folder) || unreadable_format(folder).is_some()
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
