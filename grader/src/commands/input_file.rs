//! An input that the user names: a file, or standard input.

use std::path::{Path, PathBuf};

use crate::model::Problem;
use crate::util::{Result, files};

pub(super) struct InputFile {
    /// What to call it in a message.
    pub(super) name: PathBuf,
    pub(super) bytes: Vec<u8>,
}

impl InputFile {
    /// No file, or `-`, is standard input.
    pub(super) fn read(problem: &Problem, file: Option<&Path>) -> Result<Self> {
        let limit = problem.input_limit();
        if let Some(path) = file
            && path != Path::new("-")
        {
            return Ok(Self { name: path.into(), bytes: files::read(path, limit)? });
        }
        let name = PathBuf::from("standard input");
        Ok(Self { bytes: files::read_stream(std::io::stdin().lock(), &name, limit)?, name })
    }
}
