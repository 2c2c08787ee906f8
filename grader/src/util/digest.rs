//! Content hashes, for cache keys and manifests.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::files;

/// A BLAKE3 hash in hexadecimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Digest(String);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).to_hex().to_string())
    }

    pub(crate) fn of_file(path: &Path) -> Result<Self> {
        let mut hasher = blake3::Hasher::new();
        let hashed = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        hashed.map_err(|error| Error::reading(path, &error))?;
        Ok(Self(hasher.finalize().to_hex().to_string()))
    }

    /// The names and contents of a file or of everything in a folder.
    pub(crate) fn of_tree(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Self::of_file(path);
        }
        let mut key = CacheKey::new("tree");
        for relative in files::files_under(path)? {
            key = key.path(&relative).and(Self::of_file(&path.join(&relative))?);
        }
        Ok(key.finish())
    }

    /// Equal to no other, for what must not be found in the cache again.
    pub(crate) fn unique() -> Self {
        Self::of(uuid::Uuid::new_v4().as_bytes())
    }

    /// Enough to name a file.
    pub(crate) fn short(&self) -> &str {
        self.0.get(..8).unwrap_or(&self.0)
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A digest that is worked out when it is first used, since many commands never need it.
pub(crate) struct LazyDigest(LazyLock<Digest, Box<dyn FnOnce() -> Digest + Send>>);

impl LazyDigest {
    pub(crate) fn new(compute: impl FnOnce() -> Digest + Send + 'static) -> Self {
        Self(LazyLock::new(Box::new(compute)))
    }

    pub(crate) fn get(&self) -> &Digest {
        &self.0
    }
}

impl AsRef<[u8]> for LazyDigest {
    fn as_ref(&self) -> &[u8] {
        self.get().as_ref()
    }
}

/// A digest of several parts. Each is framed, so parts cannot run into each other.
#[derive(Clone)]
pub(crate) struct CacheKey(Box<blake3::Hasher>);

impl CacheKey {
    pub(crate) fn new(purpose: &str) -> Self {
        Self(Box::default()).and(purpose)
    }

    pub(crate) fn and(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    pub(crate) fn all<P: AsRef<[u8]>>(self, parts: impl IntoIterator<Item = P>) -> Self {
        parts.into_iter().fold(self, Self::and).and("end")
    }

    pub(crate) fn path(self, path: &Path) -> Self {
        self.and(path.as_os_str().as_encoded_bytes())
    }

    /// Adds settings by their debug form, which may change between releases: for caches only.
    pub(crate) fn settings(self, settings: impl fmt::Debug) -> Self {
        self.and(format!("{settings:?}"))
    }

    /// Adds a large file by its place, size and time of change, without reading it.
    pub(crate) fn stamp(self, path: &Path) -> Self {
        let metadata =
            path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        self.path(path).settings(metadata)
    }

    /// Like [`CacheKey::stamp`], but no change escapes it, and a copy of the file differs.
    pub(crate) fn identity(self, path: &Path) -> Self {
        let changed =
            path.metadata().ok().map(|file| (file.ino(), file.ctime(), file.ctime_nsec()));
        self.stamp(path).settings(changed)
    }

    pub(crate) fn finish(self) -> Digest {
        Digest(self.0.finalize().to_hex().to_string())
    }
}
