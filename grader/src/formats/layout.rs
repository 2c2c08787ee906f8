//! Conventions of file names that several formats share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::model::{Check, Finding, Invocation};
use crate::util::{Result, files};

pub(super) struct CasePair {
    pub(super) input: PathBuf,
    pub(super) answer: Option<PathBuf>,
}

/// Gives each input its answer. `.ans` wins over `.out`, which may be a program's own output.
pub(super) fn pair_up(paths: Vec<PathBuf>, notes: &mut Vec<Finding>) -> Vec<CasePair> {
    let (inputs, mut answers): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| files::extension_of(path) == "in");
    answers.sort_by_cached_key(|path| files::extension_of(path) == "ans");
    let mut answers: HashMap<_, _> =
        answers.into_iter().map(|path| (path.with_extension(""), path)).collect();
    let pairs = inputs
        .into_iter()
        .map(|input| CasePair { answer: answers.remove(&input.with_extension("")), input })
        .collect();
    let mut orphans: Vec<_> =
        answers.into_values().filter(|path| !path.ends_with("a.out")).collect();
    orphans.sort();
    for orphan in orphans.iter().take(10) {
        notes.push(Finding::warning(Check::Data, orphan, "this answer has no .in file beside it"));
    }
    pairs
}

/// The entries of a folder of programs, without the headers and notes among them.
pub(super) fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files::entries(folder)?.into_iter().filter(|path| !files::is_support_file(path)).collect())
}

/// Like [`programs_in`], for a folder of a package.
pub(super) fn package_programs_in(folder: &Path, notes: &mut Vec<Finding>) -> Result<Vec<PathBuf>> {
    let mut paths = programs_in(folder)?;
    keep_legal_names(&mut paths, Check::Configuration, notes);
    Ok(paths)
}

/// The package format has a judge pass over a file with any other name, such as `1 copy.in`.
pub(super) fn keep_legal_names(paths: &mut Vec<PathBuf>, check: Check, notes: &mut Vec<Finding>) {
    let is_illegal = |path: &mut PathBuf| {
        let name = files::name_of(path);
        // The format's own table of languages has this extension.
        let name = name.strip_suffix(".c++").unwrap_or(&name);
        name.starts_with('-') || !name.chars().all(is_legal_in_name)
    };
    let message = "it is ignored, since a name in a package has only letters, digits, `_`, `.` \
                   and `-`, and does not start with `-`";
    let ignored = paths.extract_if(.., is_illegal);
    notes.extend(ignored.map(|path| Finding::warning(check, &path, message)));
}

pub(super) fn is_legal_name(name: &str) -> bool {
    (1..=200).contains(&name.len())
        && !name.starts_with(['-', '.'])
        && name.chars().all(is_legal_in_name)
}

/// With `_` for each character that a package does not allow there.
pub(super) fn legal_name(name: &str) -> String {
    let is_legal = |index, c| is_legal_in_name(c) && (index > 0 || !"-.".contains(c));
    name.chars().enumerate().map(|(index, c)| if is_legal(index, c) { c } else { '_' }).collect()
}

fn is_legal_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.-".contains(character)
}

pub(super) const VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

pub(super) fn validator_programs(problem: &Path) -> Result<Vec<Invocation>> {
    let mut programs = Vec::new();
    for name in VALIDATOR_FOLDERS {
        programs
            .extend(programs_in(&problem.join(name))?.iter().map(|path| Invocation::of_path(path)));
    }
    Ok(programs)
}
