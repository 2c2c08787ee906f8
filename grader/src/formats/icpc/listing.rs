//! The cases and folders that lie in one folder of `data/`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::group_file::has_group_file;
use super::version::Version;
use crate::formats::layout::{CasePair, keep_legal_names, pair_up};
use crate::model::{Check, Finding};
use crate::util::{Result, files, text};

const PARTS: [&str; 5] = ["sample", "secret", "invalid_input", "invalid_output", "valid_output"];
/// What BAPCtools adds, and what its earlier versions called the folders.
pub(crate) const BAPCTOOLS_PARTS: [&str; 7] = [
    "invalid_answer",
    "testing_tool_test",
    "invalid_outputs",
    "invalid_answers",
    "invalid_inputs",
    "valid_outputs",
    "bad",
];

pub(super) enum Item {
    Case(CasePair),
    Folder(PathBuf),
}

/// In the format's order, which is lexicographic and takes cases and folders together.
pub(super) fn items_in(
    folder: &Path,
    version: Version,
    notes: &mut Vec<Finding>,
) -> Result<Vec<Item>> {
    let mut paths = files::entries(folder)?;
    paths.retain(|path| path.is_dir() || files::is_case_file(path));
    keep_legal_names(&mut paths, Check::Data, notes);
    let (mut case_files, mut folders) = (Vec::new(), Vec::new());
    for path in paths {
        match path.metadata() {
            Ok(metadata) if !metadata.is_dir() => case_files.push(path),
            Ok(_) if files::extension_of(&path) == "files" => {}
            Ok(_) => folders.push(path),
            Err(_) => {
                notes.push(Finding::error(Check::Data, &path, "this symbolic link leads nowhere"))
            }
        }
    }
    let pairs = pair_up(case_files, notes);
    let mut answers = pairs.iter().filter_map(|pair| pair.answer.as_ref());
    if let Some(answer) = answers.find(|path| files::extension_of(path) == "out") {
        let message = "it is taken for the answer, which in a package ends in .ans";
        notes.push(Finding::warning(Check::Data, answer, message));
    }
    let mut items: Vec<_> =
        pairs.into_iter().map(Item::Case).chain(folders.into_iter().map(Item::Folder)).collect();
    items.sort_by_cached_key(|item| sort_key(item, version));
    Ok(items)
}

fn sort_key(item: &Item, version: Version) -> OsString {
    match item {
        Item::Case(pair) => pair.input.with_extension("").into(),
        // Where a folder is no group, it is the whole names of its cases that are in order.
        Item::Folder(path) if version == Version::V2025 && !has_group_file(path) => {
            path.join("").into()
        }
        Item::Folder(path) => path.into(),
    }
}

/// A warning for each place in `data` with inputs that the format has no use for.
pub(super) fn stray_inputs(data: &Path) -> Result<Vec<Finding>> {
    let has_input = |path: &PathBuf| {
        files::walk(path, |_| true).flatten().any(|entry| files::extension_of(entry.path()) == "in")
    };
    let warning = |path: PathBuf| {
        let hint = text::suggest(&files::name_of(&path), PARTS);
        let message = format!("it is ignored, since cases belong in sample/ or secret/{hint}");
        Finding::warning(Check::Data, &path, message)
    };
    let mut paths = files::entries(data)?;
    paths.retain(|path| !PARTS.iter().chain(&BAPCTOOLS_PARTS).any(|part| path.ends_with(part)));
    Ok(paths.into_iter().filter(has_input).take(10).map(warning).collect())
}
