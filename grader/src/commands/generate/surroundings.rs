//! The files that the generators, the validators and the reference could have read.
//!
//! Their digest is kept apart from each file's recipe. It changes with any edit in the problem's
//! folder, so it can say that files must be made again, but not that their bytes may differ.

use std::path::Path;

use super::manifest::Manifest;
use crate::build::{parse_invocation, surroundings_except};
use crate::judge::Judge;
use crate::util::{Digest, MANIFEST_FILE, Result, files};

/// `None` if no program has a part in the data. What `generate` has written to `out` is left out.
pub(super) fn surroundings(
    judge: &Judge,
    out: &Path,
    old: Option<&Manifest>,
) -> Result<Option<Digest>> {
    let problem = &judge.problem;
    let commands = problem.plan.commands().map(|line| parse_invocation(line, problem.base()));
    let mut programs = commands.collect::<Result<Vec<_>>>()?;
    if !programs.is_empty() {
        programs.extend(problem.programs.validators.iter().map(|own| own.program.clone()));
    }
    programs.extend(judge.reference_program().map(|reference| reference.invocation.clone()));
    if programs.is_empty() {
        return Ok(None);
    }
    let out = out.canonicalize().unwrap_or_default();
    let is_made = |path: &Path| {
        path.ends_with(MANIFEST_FILE)
            || path.starts_with(&out)
                && old.is_some_and(|old| old.files.contains_key(&files::relative_name(path, &out)))
    };
    surroundings_except(&judge.build, &programs, &is_made).map(Some)
}

impl Manifest {
    /// After a change in the surroundings, a file is expected to come out differently. A missing
    /// one is still held to its hash, which is all that a checkout without data has to go by.
    pub(super) fn expect_changes(&mut self, now: Option<&Digest>, folder: &Path) {
        if self.surroundings.as_ref().is_some_and(|then| Some(then) != now) {
            for (name, entry) in &mut self.files {
                entry.recipe.take_if(|_| folder.join(name).exists());
            }
        }
    }

    /// A manifest that records no surroundings is not rewritten merely to add them.
    pub(super) fn record_surroundings(&mut self, now: Option<Digest>, old: Option<&Self>) {
        if old != Some(self) {
            self.surroundings = now;
        }
    }
}
