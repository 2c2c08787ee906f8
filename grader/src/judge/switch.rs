//! Tells a schema which of its mutants to be, and hears which of them it came to.

use std::path::Path;
use std::sync::Mutex;

use countercase_generator::{REACH_FILE, Reach, SELECTION_FILE, reach_in};

use crate::util::{Result, files, pool};

pub(super) struct Switch {
    /// With none, it is the right program.
    mutant: Option<usize>,
    /// Of all its passes.
    log: Mutex<String>,
}

impl Switch {
    pub(super) fn to(mutant: Option<usize>) -> Self {
        Self { mutant, log: Mutex::default() }
    }

    pub(super) fn place_in(&self, scratch: &Path) -> Result<()> {
        let number = self.mutant.map_or("-1".into(), |number| number.to_string());
        files::place(&scratch.join(SELECTION_FILE), number.as_bytes())
    }

    pub(super) fn collect_from(&self, scratch: &Path) {
        let path = scratch.join(REACH_FILE);
        // A run that comes to no mutant writes none.
        if self.mutant.is_none() && path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            *pool::lock(&self.log) += &files::read_text(&path, files::MIB).unwrap_or_default();
        }
    }

    /// One for each of the schema's `count` mutants.
    pub(super) fn reach(&self, count: usize) -> Vec<Reach> {
        reach_in(&pool::lock(&self.log), count)
    }
}
