//! How the programs of one problem are built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use super::context::Context;
use super::flags::{anchored, search_flags, with_last_edition};
use super::language::{Language, Languages};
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
    pub(crate) language: Option<String>,
}

impl SubmissionFlags {
    /// Whether a crash may come with a sanitizer's report.
    pub(crate) fn have_sanitizers(&self) -> bool {
        self.sanitize || self.compiler.iter().any(|flag| flag.starts_with("-fsanitize"))
    }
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
    /// The jury's programs get only the search paths among the command line's flags.
    pub(super) fn compiler_flags(&self, language: &Language, side: Side) -> Vec<String> {
        let mut flags = language.flags.0.clone();
        let given = anchored(&self.submission_flags.compiler, Path::new("."));
        if side == Side::Submission {
            if self.submission_flags.sanitize {
                flags.extend_from_slice(&language.sanitizer_flags.0);
            }
            flags.extend(given);
        } else {
            flags.extend(search_flags(&given, language.syntax));
        }
        with_last_edition(flags)
    }

    /// Whether `path` lies in the problem's folder.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let (Some(folder), Ok(real)) = (&self.folder, path.canonicalize()) else { return false };
        real.starts_with(folder)
    }
}
