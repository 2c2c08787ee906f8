//! Which files a confined program may open.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::wire::{Grant, Right};
use crate::util::magic::is_native;
use crate::util::{Error, Result, case_names, files};

/// What any program needs to start, and what runtimes look up. No user's files live here.
const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// Folders in `/etc` that start with one of these configure a runtime.
const RUNTIME_SETTINGS: &[&str] = &["java", "python", "pypy", "php", "mono", "perl"];

/// What a submission must never read, even inside a folder that it is allowed.
#[derive(Clone, Debug, Default)]
pub(crate) struct HiddenPaths {
    whole: Vec<PathBuf>,
    case_folders: Vec<PathBuf>,
}

impl HiddenPaths {
    /// Hides a file, or a folder with all in it.
    pub(crate) fn hide(&mut self, path: &Path) {
        self.whole.extend(fs::canonicalize(path));
    }

    /// Hides the inputs and answers under a folder that may also hold programs, and those that its
    /// links lead to.
    pub(crate) fn hide_cases_in(&mut self, folder: &Path) {
        self.case_folders.extend(fs::canonicalize(folder));
        // The folder may be the user's whole home, so the search for links is bounded.
        let entries = WalkDir::new(folder).max_depth(5).into_iter().flatten().take(200_000);
        for link in entries.filter(|entry| entry.depth() > 0 && entry.path_is_symlink()) {
            match fs::canonicalize(link.path()) {
                Ok(target) if target.is_dir() => self.case_folders.push(target),
                Ok(target) if case_names::is_secret(link.path()) && !self.covers(&target) => {
                    self.whole.push(target)
                }
                _ => {}
            }
        }
    }

    /// `path` must be free of links.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.whole.iter().any(|secret| path.starts_with(secret))
            || self.case_folders.iter().any(|folder| path.starts_with(folder))
                && case_names::is_secret(path)
                && !is_program(path)
    }

    fn may_lie_in(&self, folder: &Path) -> bool {
        self.whole.iter().any(|secret| secret.starts_with(folder))
            || self
                .case_folders
                .iter()
                .any(|cases| cases.starts_with(folder) || folder.starts_with(cases))
    }
}

/// Tells the compiler's `a.out` from an answer. The execute bit cannot: some drives set it on all.
fn is_program(path: &Path) -> bool {
    path.is_dir() || files::is_executable(path) && is_native(path)
}

/// The files open to a program, besides its scratch folder.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    grants: Vec<Grant>,
    /// The system failed while a folder was listed. A program would then fail for want of a grant.
    failure: Option<Error>,
}

impl Access {
    /// The system's files and `readable`, less the `hidden`.
    pub(crate) fn new<'a>(
        readable: impl IntoIterator<Item = &'a PathBuf>,
        hidden: &HiddenPaths,
    ) -> Self {
        let mut access = Self { grants: Vec::new(), failure: None };
        let settings = access.entries("/etc".as_ref()).into_iter().filter(|entry| {
            RUNTIME_SETTINGS
                .iter()
                .any(|name| entry.file_name().as_encoded_bytes().starts_with(name.as_bytes()))
        });
        let system = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        for path in system.chain(readable.into_iter().cloned()).flat_map(fs::canonicalize) {
            access.read_around(&path, hidden);
        }
        access.write(Path::new("/dev/null"));
        access
    }

    /// Opens a folder that the judge made and that holds no secret.
    pub(crate) fn read(&mut self, path: &Path) {
        self.grant(path, Right::Read);
    }

    pub(crate) fn list(&mut self, folder: &Path) {
        self.grant(folder, Right::List);
    }

    pub(crate) fn write(&mut self, path: &Path) {
        self.grant(path, Right::Write);
    }

    pub(super) fn grants(&self, scratch: &Path) -> Result<Vec<Grant>> {
        let mut access = self.clone();
        access.write(scratch);
        access.failure.map_or(Ok(access.grants), Err)
    }

    /// None if the folder is closed to the user, and so to the program too.
    fn entries(&mut self, folder: &Path) -> Vec<fs::DirEntry> {
        fs::read_dir(folder).and_then(Iterator::collect).unwrap_or_else(|error| {
            let error = Error::reading(folder, &error);
            if error.is_judges() {
                self.failure = Some(error);
            }
            Vec::new()
        })
    }

    /// The kernel has no rule that denies, so a folder with a secret is granted entry by entry.
    fn read_around(&mut self, path: &Path, hidden: &HiddenPaths) {
        if hidden.covers(path) {
            return;
        }
        if !path.is_dir() || !hidden.may_lie_in(path) {
            return self.grant(path, Right::Read);
        }
        self.grant(path, Right::List);
        for entry in self.entries(path) {
            // A link's target counts by itself, and a repository's history holds the answers too.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) && entry.file_name() != ".git"
            {
                self.read_around(&entry.path(), hidden);
            }
        }
    }

    fn grant(&mut self, path: &Path, right: Right) {
        self.grants.push(Grant { path: path.into(), right });
    }
}
