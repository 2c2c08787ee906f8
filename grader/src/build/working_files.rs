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

/// Which of them a program gets as links.
#[derive(Clone, Copy)]
pub(super) enum Links {
    None,
    LargeFiles,
    All,
}

impl WorkingFiles {
    pub(super) fn given_to(self, program: Box<dyn Program>, links: Links) -> Box<dyn Program> {
        if self.names.is_empty() {
            return program;
        }
        Box::new(ProgramWithFiles { program, files: self, links })
    }
}

struct ProgramWithFiles {
    program: Box<dyn Program>,
    files: WorkingFiles,
    links: Links,
}

impl Program for ProgramWithFiles {
    fn lease(&self) -> Result<Box<dyn Lease + '_>> {
        let lease = self.program.lease()?;
        for name in &self.files.names {
            let (from, to) = (self.files.folder.join(name), lease.folder().join(name));
            let is_large = || from.metadata().is_ok_and(|file| file.len() > COPIED_BYTES);
            let is_linked = match self.links {
                Links::None => false,
                // The judge writes case files here, and must not do so through a link.
                Links::LargeFiles => is_large() && !files::is_case_file(name),
                Links::All => true,
            };
            if is_linked {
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
