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

pub(super) const VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

pub(super) fn validator_programs(problem: &Path) -> Result<Vec<Invocation>> {
    let mut programs = Vec::new();
    for name in VALIDATOR_FOLDERS {
        programs
            .extend(programs_in(&problem.join(name))?.iter().map(|path| Invocation::of_path(path)));
    }
    Ok(programs)
}
