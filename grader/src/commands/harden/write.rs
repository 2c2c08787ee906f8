//! Gives the new cases names that no file has, and writes them.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::commands::mutation::{Find, Place};
use crate::util::interrupt::CleanupGuard;
use crate::util::{Result, files};

pub(super) struct CaseWriter<'a> {
    places: &'a [Place],
    /// `None` only names them.
    cleanup: Option<&'a CleanupGuard>,
    taken: HashSet<PathBuf>,
}

impl<'a> CaseWriter<'a> {
    pub(super) fn new(places: &'a [Place], cleanup: Option<&'a CleanupGuard>) -> Self {
        Self { places, cleanup, taken: HashSet::new() }
    }

    /// Gives the path of the input.
    pub(super) fn add(&mut self, name: &str, find: &Find) -> Result<PathBuf> {
        let Place { folder, prefix, .. } = &self.places[find.place];
        let is_taken = |input: &PathBuf| {
            let has_file = |extension| input.with_extension(extension).symlink_metadata().is_ok();
            self.taken.contains(input)
                || ["in", "ans", "out", "yaml", "files"].into_iter().any(has_file)
        };
        let (mut input, mut number) = (folder.join(format!("{prefix}{name}.in")), 1);
        while is_taken(&input) {
            number += 1;
            input = folder.join(format!("{prefix}{name}-{number}.in"));
        }
        if let Some(cleanup) = self.cleanup {
            // An answer without an input is no case, so no reader sees half of one.
            files::write_guarded(cleanup, &input.with_extension("ans"), &find.answer)?;
            files::write_guarded(cleanup, &input, &find.input.bytes)?;
        }
        self.taken.insert(input.clone());
        Ok(input)
    }
}
