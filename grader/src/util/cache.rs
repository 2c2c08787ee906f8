//! The cache of builds and results: one folder for each key, the least recently used dropped first.
//!
//! An entry appears by a rename, whole or not at all. Whoever uses one holds a shared lock on it,
//! and pruning skips what it cannot lock, so any number of commands can share the cache. An
//! entry is checked against its seal whenever it is used, and a damaged one is made again.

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
use super::{files, pool, seal};

const RESULT_FILE: &str = "result.json";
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
    /// Of the files that it was made with.
    pub(crate) content: Digest,
    _lock: File,
    _temporary: Option<(TempDir, CleanupGuard)>,
}

/// A folder in the cache that is deleted unless it is stored.
pub(crate) struct Draft {
    folder: TempDir,
    lock: File,
    _cleanup: CleanupGuard,
}

impl Draft {
    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// An entry that nobody else finds, and that is deleted when it is dropped.
    pub(crate) fn into_temporary(self) -> CacheEntry {
        let Self { folder, lock, _cleanup } = self;
        let (path, content) = (folder.path().into(), Digest::unique());
        CacheEntry { path, content, _lock: lock, _temporary: Some((folder, _cleanup)) }
    }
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

    /// The entry for `key`, unless it is missing or damaged.
    pub(crate) fn get(&self, key: &Digest) -> Result<Option<CacheEntry>> {
        let path = self.root()?.join(key.to_string());
        let Ok(folder) = File::open(&path) else { return Ok(None) };
        let _ = folder.lock_shared();
        // It may have been pruned between opening and locking.
        let inode =
            |metadata: std::io::Result<fs::Metadata>| metadata.ok().map(|metadata| metadata.ino());
        if inode(path.metadata()) != inode(folder.metadata()) {
            return Ok(None);
        }
        let Some(content) = seal::check(&path, key) else { return Ok(None) };
        let _ = folder.set_modified(SystemTime::now());
        Ok(Some(CacheEntry { path, content, _lock: folder, _temporary: None }))
    }

    /// The entry for `key`, which `fill` makes if need be. What `fill` declines is not stored.
    pub(crate) fn get_or_make<Declined>(
        &self,
        key: &Digest,
        fill: impl FnOnce(&Path) -> Result<Result<(), Declined>>,
    ) -> Result<Result<CacheEntry, Declined>> {
        self.exclusively(key, || {
            if let Some(entry) = self.get(key)? {
                return Ok(Ok(entry));
            }
            let draft = self.draft()?;
            match fill(draft.path())? {
                Ok(()) => self.store(draft, key).map(Ok),
                Err(declined) => Ok(Err(declined)),
            }
        })
    }

    /// Keeps the other threads from doing the same work at the same time.
    pub(crate) fn exclusively<T>(&self, key: &Digest, work: impl FnOnce() -> T) -> T {
        let key_lock = Arc::clone(pool::lock(&self.key_locks).entry(key.clone()).or_default());
        let _guard = pool::lock(&key_lock);
        work()
    }

    pub(crate) fn draft(&self) -> Result<Draft> {
        let (root, cleanup) = (self.root()?, CleanupGuard::new()?);
        let failed = |error| Error::writing(root, &error);
        let folder = TempDir::with_prefix_in(".draft-", root).map_err(failed)?;
        let lock = File::open(folder.path()).map_err(failed)?;
        let _ = lock.lock_shared();
        Ok(Draft { folder, lock, _cleanup: cleanup })
    }

    /// Makes `draft` the entry for `key`, unless another command has made a sound one first.
    pub(crate) fn store(&self, draft: Draft, key: &Digest) -> Result<CacheEntry> {
        let root = self.root()?;
        let path = root.join(key.to_string());
        let content = seal::write(draft.path(), key)?;
        self.grew.store(true, Relaxed);
        let mut attempts_left = 3;
        while let Err(error) = fs::rename(draft.path(), &path) {
            if let Some(entry) = self.get(key)? {
                return Ok(entry);
            }
            if attempts_left == 0 {
                return Err(Error::writing(root, &error));
            }
            attempts_left -= 1;
            discard(root, &path);
        }
        Ok(CacheEntry { path, content, _lock: draft.lock, _temporary: None })
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: &Digest) -> Result<Option<T>> {
        let stored = self.get(key)?.and_then(|entry| fs::read(entry.path.join(RESULT_FILE)).ok());
        let checked = stored.as_deref().and_then(|stored| {
            let (digest, json) = stored.split_at(memchr::memchr(b'\n', stored)?);
            (Digest::of(json).as_ref() == digest).then_some(json)
        });
        Ok(checked.and_then(|json| serde_json::from_slice(json).ok()))
    }

    /// A result can be replaced, so it is not under the entry's seal but starts with its own hash.
    pub(crate) fn save(&self, key: &Digest, result: &impl Serialize) -> Result<()> {
        let entry = self.folder(key)?;
        let path = entry.path.join(RESULT_FILE);
        let mut json = vec![b'\n'];
        serde_json::to_writer(&mut json, result)
            .map_err(|error| Error::writing(&path, &error.into()))?;
        files::write(&path, &[Digest::of(&json).as_ref(), &json].concat())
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
                discard(root, path);
            }
        }
    }
}

/// The entry is moved away first, so that a half-deleted one is never found.
fn discard(root: &Path, entry: &Path) {
    let trash = root.join(format!(".doomed-{}", uuid::Uuid::new_v4()));
    let _ = fs::rename(entry, &trash)
        .and_then(|()| fs::remove_dir_all(&trash).or_else(|_| fs::remove_file(&trash)));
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

    #[test]
    fn a_damaged_entry_is_made_again() {
        let damages: [fn(&Path); 6] = [
            |file| fs::write(file, "wh").unwrap(),
            |file| fs::write(file, "whale").unwrap(),
            |file| fs::remove_file(file).unwrap(),
            |file| files::make_executable(file).unwrap(),
            |file| fs::write(file.with_file_name(".seal"), "").unwrap(),
            |file| {
                fs::remove_dir_all(files::folder_of(file)).unwrap();
                fs::write(files::folder_of(file), "").unwrap();
            },
        ];
        let base = tempfile::tempdir().unwrap();
        let cache = Cache::at(Some(base.path().to_owned()), u64::MAX);
        let made = std::cell::Cell::new(0);
        let file = || {
            let entry = cache.get_or_make(&Digest::of(b"a"), |draft| {
                made.set(made.get() + 1);
                files::place(&draft.join("file"), b"whole").map(Ok::<_, ()>)
            });
            entry.unwrap().unwrap().path.join("file")
        };
        for (earlier, damage) in (1..).zip(damages) {
            damage(&file());
            assert_eq!(made.get(), earlier, "a sound entry is used as it is");
            assert_eq!((fs::read(file()).unwrap(), made.get()), (b"whole".into(), earlier + 1));
        }
    }

    #[test]
    fn a_damaged_result_is_not_believed_even_if_it_parses() {
        let base = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::at(Some(base.path().to_owned()), u64::MAX), Digest::of(b"a"));
        cache.save(&key, &"wrong").unwrap();
        assert_eq!(cache.load::<String>(&key).unwrap().unwrap(), "wrong");
        let path = cache.folder(&key).unwrap().path.join(RESULT_FILE);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("wrong", "right")).unwrap();
        assert_eq!(cache.load::<String>(&key).unwrap(), None);
    }
}
