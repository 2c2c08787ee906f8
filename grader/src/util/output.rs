//! Keeps what is in a file that the user has named for an output.

use std::path::{Path, PathBuf};

use super::digest::Digest;
use super::error::Result;
use super::staging::set_aside_folder;
use super::{files, text};

/// A copy of a file that is about to be replaced.
pub(crate) struct KeptCopy {
    file: PathBuf,
    copy: PathBuf,
}

impl KeptCopy {
    /// Copies `file` to the state folder, unless it is empty or `is_expendable` says so of its bytes.
    pub(crate) fn of(file: &Path, is_expendable: impl Fn(&[u8]) -> bool) -> Result<Option<Self>> {
        if !file.is_file() {
            return Ok(None);
        }
        let bytes = files::read(file, files::DATA_LIMIT)?;
        if bytes.is_empty() || is_expendable(&bytes) {
            return Ok(None);
        }
        let copy = set_aside_folder(&Digest::of(&bytes)).join(files::name_of(file));
        files::write(&copy, &bytes)?;
        Ok(Some(Self { file: file.into(), copy }))
    }

    pub(crate) fn warning(&self) -> String {
        let (file, copy) = (text::path(&self.file), text::path(&self.copy));
        format!("{file} will be replaced; what it held is kept as {copy}")
    }
}
