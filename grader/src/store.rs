//! The cache of builds and results: one folder for each key, the least recently used dropped first.
//!
//! An entry appears by a rename, whole or not at all. Whoever uses one holds a shared lock on it,
//! and pruning skips what it cannot lock, so any number of commands can share the cache.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::files::{self, MIB};
use crate::interrupt::CleanupOwed;
use crate::pool::lock;

const MOST_ENTRIES: usize = 4000;
const DEFAULT_MIB: u64 = 2048;
/// A draft this old was left by a command that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

pub(crate) struct Store {
    wanted: Option<PathBuf>,
    most_bytes: u64,
    root: OnceLock<Result<Root>>,
    grew: AtomicBool,
    making: Mutex<HashMap<Digest, Arc<Mutex<()>>>>,
}

enum Root {
    Lasting(PathBuf),
    /// For a user with no cache folder that can be written.
    Temporary {
        folder: TempDir,
        _owed: CleanupOwed,
    },
}

/// An entry, safe from pruning while this lives.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    _lock: File,
}

impl Store {
    pub(crate) fn from_environment() -> Self {
        let base = std::env::var_os("COUNTERCASE_CACHE")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let base = base.or_else(|| user_folder("XDG_CACHE_HOME", ".cache"));
        let mib = std::env::var("COUNTERCASE_CACHE_MIB").ok().and_then(|mib| mib.parse().ok());
        Self::at(base, mib.unwrap_or(DEFAULT_MIB).saturating_mul(MIB))
    }

    fn at(base: Option<PathBuf>, most_bytes: u64) -> Self {
        Self {
            wanted: base.and_then(|base| std::path::absolute(base.join("entries-1")).ok()),
            most_bytes,
            root: OnceLock::new(),
            grew: AtomicBool::new(false),
            making: Mutex::default(),
        }
    }

    pub(crate) fn root(&self) -> Result<&Path> {
        let open = || {
            let is_usable = |path: &&PathBuf| {
                fs::DirBuilder::new().recursive(true).mode(0o700).create(path).is_ok()
                    && rustix::fs::access(*path, rustix::fs::Access::WRITE_OK).is_ok()
            };
            if let Some(path) = self.wanted.as_ref().filter(is_usable) {
                return Ok(Root::Lasting(path.clone()));
            }
            let owed = CleanupOwed::new()?;
            let folder = TempDir::with_prefix("countercase-")
                .map_err(|error| Error::system("make a folder for builds", error))?;
            Ok(Root::Temporary { folder, _owed: owed })
        };
        match self.root.get_or_init(open) {
            Ok(Root::Lasting(path)) => Ok(path),
            Ok(Root::Temporary { folder, .. }) => Ok(folder.path()),
            Err(error) => Err(error.clone()),
        }
    }

    fn get(&self, key: &Digest) -> Result<Option<Entry>> {
        let path = self.root()?.join(key.to_string());
        let Ok(folder) = File::open(&path) else { return Ok(None) };
        let _ = folder.lock_shared();
        // It may have been pruned between opening and locking.
        let inode = |facts: std::io::Result<fs::Metadata>| facts.ok().map(|facts| facts.ino());
        if inode(path.metadata()) != inode(folder.metadata()) {
            return Ok(None);
        }
        let _ = folder.set_modified(SystemTime::now());
        Ok(Some(Entry { path, _lock: folder }))
    }

    /// The entry for `key`, which `fill` makes if need be. What `fill` declines is not stored.
    pub(crate) fn get_or_make<Declined>(
        &self,
        key: &Digest,
        fill: impl FnOnce(&Path) -> Result<Result<(), Declined>>,
    ) -> Result<Result<Entry, Declined>> {
        let turn = Arc::clone(lock(&self.making).entry(key.clone()).or_default());
        let _turn = lock(&turn);
        if let Some(entry) = self.get(key)? {
            return Ok(Ok(entry));
        }
        let (root, _owed) = (self.root()?, CleanupOwed::new()?);
        let failed = |error| Error::writing(root, &error);
        let draft = TempDir::with_prefix_in(".draft-", root).map_err(failed)?;
        let held = File::open(draft.path()).map_err(failed)?;
        let _ = held.lock_shared();
        if let Err(declined) = fill(draft.path())? {
            return Ok(Err(declined));
        }
        let path = root.join(key.to_string());
        self.grew.store(true, Relaxed);
        match fs::rename(draft.path(), &path) {
            Ok(()) => Ok(Ok(Entry { path, _lock: held })),
            // Another command made the same entry first.
            Err(error) => self.get(key)?.map(Ok).ok_or_else(|| failed(error)),
        }
    }

    pub(crate) fn recall<T: DeserializeOwned>(&self, key: &Digest) -> Result<Option<T>> {
        let stored = self.get(key)?.and_then(|entry| fs::read(entry.path.join("result.json")).ok());
        Ok(stored.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    pub(crate) fn remember(&self, key: &Digest, result: &impl Serialize) -> Result<()> {
        let entry = self.folder(key)?;
        files::write_with(&entry.path.join("result.json"), |file| {
            Ok(serde_json::to_writer(file, result)?)
        })
    }

    /// An entry that starts empty and that its user fills.
    pub(crate) fn folder(&self, key: &Digest) -> Result<Entry> {
        let Ok(entry) = self.get_or_make(key, |_| Ok(Ok::<_, std::convert::Infallible>(())))?;
        Ok(entry)
    }

    /// Brings the cache back within its bounds, if it has grown.
    pub(crate) fn prune(&self) {
        let Some(Ok(root)) = self.grew.swap(false, Relaxed).then(|| self.root()) else { return };
        let dated =
            |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut newest_first: Vec<_> =
            fs::read_dir(root).into_iter().flatten().flatten().filter_map(dated).collect();
        newest_first.sort_by(|a, b| b.cmp(a));
        let mut bytes = 0;
        for (index, (used, path)) in newest_first.iter().enumerate() {
            let sizes = WalkDir::new(path).into_iter().flatten().flat_map(|file| file.metadata());
            bytes += sizes.map(|facts| facts.len()).sum::<u64>();
            let is_surplus = if files::is_clutter(path) {
                used.elapsed().is_ok_and(|age| age > ABANDONED)
            } else {
                bytes > self.most_bytes || index >= MOST_ENTRIES
            };
            if is_surplus
                && let Ok(folder) = File::open(path)
                && folder.try_lock().is_ok()
            {
                // Renamed first, so that a half-deleted entry is never found.
                let doomed = root.join(format!(".doomed-{}", std::process::id()));
                let _ = fs::rename(path, &doomed).and_then(|()| fs::remove_dir_all(&doomed));
            }
        }
    }
}

/// countercase's folder under an XDG base folder, or under `fallback` in the home folder.
pub(crate) fn user_folder(variable: &str, fallback: &str) -> Option<PathBuf> {
    let base = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(base.or_else(|| Some(std::env::home_dir()?.join(fallback)))?.join("countercase"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_drops_the_least_recently_used_but_none_in_use() {
        let base = tempfile::tempdir().unwrap();
        let store = Store::at(Some(base.path().to_owned()), 250_000);
        let keys = [b"a", b"b", b"c", b"d"].map(|name| Digest::of(name));
        let mut entries = Vec::new();
        for (second, key) in (1..).zip(&keys) {
            let entry = store.folder(key).unwrap();
            files::place(&entry.path.join("file"), &vec![0; 100_000]).unwrap();
            entry._lock.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            entries.push(entry);
        }
        entries.truncate(1);
        store.prune();
        assert_eq!(keys.map(|key| store.get(&key).unwrap().is_some()), [true, false, true, true]);
    }
}
