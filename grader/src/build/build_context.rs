//! How the programs of one problem are built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use super::context::Context;
use super::language::Languages;
use crate::model::RunLimits;
use crate::run::HiddenPaths;
use crate::util::LazyDigest;

/// Whose program it is. The jury's programs are trusted, and run with limits only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Submission,
    Jury,
}

/// What the command line adds to the build of a submission.
#[derive(Clone, Debug, Default)]
pub(crate) struct SubmissionFlags {
    pub(crate) compiler: Vec<String>,
    pub(crate) sanitize: bool,
}

pub(crate) struct BuildContext {
    pub(crate) context: Arc<Context>,
    pub(crate) languages: Languages,
    /// Finding them takes a walk through the problem's folder, which many commands never need.
    pub(crate) hidden: LazyLock<HiddenPaths, Box<dyn FnOnce() -> HiddenPaths + Send>>,
    /// The real paths of the reference and the jury's submissions, which no other may read.
    pub(crate) solutions: Vec<PathBuf>,
    pub(crate) compile_limits: RunLimits,
    /// The values of `{{name}}` in sources.
    pub(crate) constants: BTreeMap<String, String>,
    /// The real path of the problem's folder.
    pub(crate) folder: Option<PathBuf>,
    /// Of everything in that folder, any of which a trusted program may read.
    pub(crate) folder_digest: Arc<LazyDigest>,
    pub(crate) submission_flags: SubmissionFlags,
    /// The user's files that the builds so far have read, or may have.
    pub(crate) files_read: Mutex<BTreeSet<PathBuf>>,
}

impl BuildContext {
    /// Whether `path` lies in the problem's folder.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let (Some(folder), Ok(real)) = (&self.folder, path.canonicalize()) else { return false };
        real.starts_with(folder)
    }
}
