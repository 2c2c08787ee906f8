//! Gives a program the files that it expects in its working folder, at the start of every run.

use std::path::PathBuf;

use super::view::link;
use crate::run::{Lease, Program};
use crate::util::{Error, Result, files};

/// A trusted program gets a link to a file above this size, since copying would slow every run.
const COPIED_BYTES: u64 = 64 * 1024;

#[derive(Clone, Default)]
pub(super) struct WorkingFiles {
    pub(super) folder: PathBuf,
    /// From `folder`.
    pub(super) names: Vec<PathBuf>,
}

impl WorkingFiles {
    pub(super) fn given_to(self, program: Box<dyn Program>, may_link: bool) -> Box<dyn Program> {
        if self.names.is_empty() {
            return program;
        }
        Box::new(ProgramWithFiles { program, files: self, may_link })
    }
}

struct ProgramWithFiles {
    program: Box<dyn Program>,
    files: WorkingFiles,
    may_link: bool,
}

impl Program for ProgramWithFiles {
    fn lease(&self) -> Result<Box<dyn Lease + '_>> {
        let lease = self.program.lease()?;
        for name in &self.files.names {
            let (from, to) = (self.files.folder.join(name), lease.folder().join(name));
            let is_large = from.metadata().is_ok_and(|file| file.len() > COPIED_BYTES);
            // The judge writes case files here, and must not do so through a link.
            if self.may_link && is_large && !files::is_case_file(name) {
                link(&from, &to)?;
            } else {
                files::create_folder(files::folder_of(&to))?;
                std::fs::copy(&from, &to).map_err(|error| Error::writing(&to, &error))?;
            }
        }
        Ok(lease)
    }

    fn release_idle(&self) {
        self.program.release_idle();
    }
}
