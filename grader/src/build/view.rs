//! A source's folder as its compiler or interpreter is to see it.
//!
//! Some files must differ from those on disk: they have a package's constants filled in, are
//! renamed, or come from `include/`. A view holds those, at their full paths below its root. All
//! else on the way is a link to the real file, so imports of every form resolve as they do by hand,
//! and confinement still decides what can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::scope::{Scope, listing};
use super::sources::Sources;
use crate::util::{CacheKey, Digest, Error, Result, files};

pub(super) struct View<'a> {
    home: &'a Path,
    /// By their real paths.
    files: BTreeMap<PathBuf, &'a [u8]>,
    links: Vec<PathBuf>,
}

impl<'a> View<'a> {
    pub(super) fn of(sources: &'a Sources<'_>, scope: &Scope<'_>) -> Result<Self> {
        let home = &*sources.home;
        let files: BTreeMap<_, _> = (sources.companions.iter().chain(&sources.files))
            .map(|(name, text)| (home.join(name), &text[..]))
            .collect();
        let folders: BTreeSet<_> = files.keys().flat_map(|path| path.ancestors().skip(1)).collect();
        let may_see = |real: &Path| {
            scope.may_import(home, real) || scope.allowed.iter().any(|path| path.starts_with(real))
        };
        let mut links = Vec::new();
        for folder in &folders {
            for (path, kind) in listing(folder)? {
                let is_replaced = files.contains_key(&path)
                    || folders.contains(&*path)
                    || sources.origin.as_ref() == Some(&path);
                let is_visible = if kind.is_symlink() {
                    path.canonicalize().is_ok_and(|real| may_see(&real))
                } else {
                    may_see(&path)
                };
                if is_visible && !is_replaced {
                    links.push(path);
                }
            }
        }
        Ok(Self { home, files, links })
    }

    pub(super) fn key(&self) -> Digest {
        let key = CacheKey::new("view").settings(&self.links);
        self.files.iter().fold(key, |key, (path, text)| key.path(path).and(text)).finish()
    }

    pub(super) fn make_in(&self, root: &Path) -> Result<()> {
        for (path, text) in &self.files {
            files::place(&below(root, path), text)?;
        }
        self.links.iter().try_for_each(|path| link(path, &below(root, path)))
    }

    /// Where the source's folder is, in the view that was made in `root`.
    pub(super) fn home_in(&self, root: &Path) -> PathBuf {
        below(root, self.home)
    }
}

pub(super) fn below(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

pub(super) fn link(target: &Path, place: &Path) -> Result<()> {
    files::create_folder(files::folder_of(place))?;
    std::os::unix::fs::symlink(target, place).map_err(|error| Error::writing(place, &error))
}
