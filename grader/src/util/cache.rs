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

use super::digest::Digest;
use super::environment::user_cache_folder;
use super::error::{Error, Result};
use super::files::MIB;
use super::interrupt::CleanupGuard;
use super::{files, pool};

const MAX_ENTRIES: usize = 4000;
const DEFAULT_MIB: u64 = 2048;
/// A draft this old was left by a command that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

pub(crate) struct Cache {
    wanted: Option<PathBuf>,
    max_bytes: u64,
    root: OnceLock<Result<Root>>,
    grew: AtomicBool,
    key_locks: Mutex<HashMap<Digest, Arc<Mutex<()>>>>,
}

enum Root {
    Persistent(PathBuf),
    /// For a user with no cache folder that can be written.
    Temporary {
        folder: TempDir,
        _cleanup: CleanupGuard,
    },
}

/// An entry, safe from pruning while this lives.
#[derive(Debug)]
pub(crate) struct CacheEntry {
    pub(crate) path: PathBuf,
    _lock: File,
}

impl Cache {
    pub(crate) fn from_environment() -> Self {
        let base = std::env::var_os("COUNTERCASE_CACHE")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        let base = base.or_else(user_cache_folder);
        let mib = std::env::var("COUNTERCASE_CACHE_MIB").ok().and_then(|mib| mib.parse().ok());
        Self::at(base, mib.unwrap_or(DEFAULT_MIB).saturating_mul(MIB))
    }

    pub(crate) fn at(base: Option<PathBuf>, max_bytes: u64) -> Self {
        Self {
            wanted: base.and_then(|base| std::path::absolute(base.join("entries-1")).ok()),
            max_bytes,
            root: OnceLock::new(),
            grew: AtomicBool::new(false),
            key_locks: Mutex::default(),
        }
    }

    pub(crate) fn root(&self) -> Result<&Path> {
        let open = || {
            let is_usable = |path: &&PathBuf| {
                fs::DirBuilder::new().recursive(true).mode(0o700).create(path).is_ok()
                    && rustix::fs::access(*path, rustix::fs::Access::WRITE_OK).is_ok()
            };
            if let Some(path) = self.wanted.as_ref().filter(is_usable) {
                return Ok(Root::Persistent(path.clone()));
            }
            let cleanup = CleanupGuard::new()?;
            let folder = TempDir::with_prefix("countercase-")
                .map_err(|error| Error::system("make a folder for builds", error))?;
            Ok(Root::Temporary { folder, _cleanup: cleanup })
        };
        match self.root.get_or_init(open) {
            Ok(Root::Persistent(path)) => Ok(path),
            Ok(Root::Temporary { folder, .. }) => Ok(folder.path()),
            Err(error) => Err(error.clone()),
        }
    }

    fn get(&self, key: &Digest) -> Result<Option<CacheEntry>> {
        let path = self.root()?.join(key.to_string());
        let Ok(folder) = File::open(&path) else { return Ok(None) };
        let _ = folder.lock_shared();
        // It may have been pruned between opening and locking.
        let inode =
            |metadata: std::io::Result<fs::Metadata>| metadata.ok().map(|metadata| metadata.ino());
        if inode(path.metadata()) != inode(folder.metadata()) {
            return Ok(None);
        }
        let _ = folder.set_modified(SystemTime::now());
        Ok(Some(CacheEntry { path, _lock: folder }))
    }

    /// The entry for `key`, which `fill` makes if need be. What `fill` declines is not stored.
    pub(crate) fn get_or_make<Declined>(
        &self,
        key: &Digest,
        fill: impl FnOnce(&Path) -> Result<Result<(), Declined>>,
    ) -> Result<Result<CacheEntry, Declined>> {
        let key_lock = Arc::clone(pool::lock(&self.key_locks).entry(key.clone()).or_default());
        let _guard = pool::lock(&key_lock);
        if let Some(entry) = self.get(key)? {
            return Ok(Ok(entry));
        }
        let (root, _cleanup) = (self.root()?, CleanupGuard::new()?);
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
            Ok(()) => Ok(Ok(CacheEntry { path, _lock: held })),
            // Another command made the same entry first.
            Err(error) => self.get(key)?.map(Ok).ok_or_else(|| failed(error)),
        }
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: &Digest) -> Result<Option<T>> {
        let stored = self.get(key)?.and_then(|entry| fs::read(entry.path.join("result.json")).ok());
        Ok(stored.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    pub(crate) fn save(&self, key: &Digest, result: &impl Serialize) -> Result<()> {
        let entry = self.folder(key)?;
        files::write_with(&entry.path.join("result.json"), |file| {
            Ok(serde_json::to_writer(file, result)?)
        })
    }

    /// An entry that starts empty and that its user fills.
    pub(crate) fn folder(&self, key: &Digest) -> Result<CacheEntry> {
        let Ok(entry) = self.get_or_make(key, |_| Ok(Ok::<_, std::convert::Infallible>(())))?;
        Ok(entry)
    }

    /// Brings the cache back within its bounds, if it has grown.
    pub(crate) fn prune(&self) {
        if !self.grew.swap(false, Relaxed) {
            return;
        }
        let Ok(root) = self.root() else { return };
        let dated =
            |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut newest_first: Vec<_> =
            fs::read_dir(root).into_iter().flatten().flatten().filter_map(dated).collect();
        newest_first.sort_by(|a, b| b.cmp(a));
        let mut bytes = 0;
        for (index, (used, path)) in newest_first.iter().enumerate() {
            let sizes = WalkDir::new(path).into_iter().flatten().flat_map(|file| file.metadata());
            bytes += sizes.map(|metadata| metadata.len()).sum::<u64>();
            let is_surplus = if files::is_clutter(path) {
                used.elapsed().is_ok_and(|age| age > ABANDONED)
            } else {
                bytes > self.max_bytes || index >= MAX_ENTRIES
            };
            if is_surplus
                && let Ok(folder) = File::open(path)
                && folder.try_lock().is_ok()
            {
                // Renamed first, so that a half-deleted entry is never found.
                let trash = root.join(format!(".doomed-{}", std::process::id()));
                let _ = fs::rename(path, &trash).and_then(|()| fs::remove_dir_all(&trash));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_drops_the_least_recently_used_but_none_in_use() {
        let base = tempfile::tempdir().unwrap();
        let cache = Cache::at(Some(base.path().to_owned()), 250_000);
        let keys = [b"a", b"b", b"c", b"d"].map(|name| Digest::of(name));
        let mut entries = Vec::new();
        for (second, key) in (1..).zip(&keys) {
            let entry = cache.folder(key).unwrap();
            files::place(&entry.path.join("file"), &vec![0; 100_000]).unwrap();
            entry._lock.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            entries.push(entry);
        }
        entries.truncate(1);
        cache.prune();
        assert_eq!(keys.map(|key| cache.get(&key).unwrap().is_some()), [true, false, true, true]);
    }
}
