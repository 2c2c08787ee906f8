//! The list of files and hashes that each entry of the cache carries, by which damage shows.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use super::digest::{CacheKey, Digest};
use super::error::{Error, Result};
use super::files;

const SEAL_FILE: &str = ".seal";

/// Seals `folder` as the entry for `key`, and gives the digest of its content.
pub(super) fn write(folder: &Path, key: &Digest) -> Result<Digest> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| files::walk_error(folder, &error))?;
        if !entry.file_type().is_dir()
            && let Ok(name) = entry.path().strip_prefix(folder)
        {
            names.push(name.as_os_str().to_owned());
        }
    }
    let content = content_of(folder, &names)?;
    let seal = postcard::to_stdvec(&(key, &content, names)).map_err(Error::judge)?;
    files::place(&folder.join(SEAL_FILE), &seal)?;
    Ok(content)
}

/// The digest of the entry's content, if that is as it was sealed. Files added since do not count.
pub(super) fn check(folder: &Path, key: &Digest) -> Option<Digest> {
    let seal = files::read(&folder.join(SEAL_FILE), files::SOURCE_LIMIT).ok()?;
    let (sealed_as, content, names): (Digest, Digest, Vec<std::ffi::OsString>) =
        postcard::from_bytes(&seal).ok()?;
    (sealed_as == *key && content_of(folder, &names).ok()? == content).then_some(content)
}

fn content_of(folder: &Path, names: &[impl AsRef<Path>]) -> Result<Digest> {
    let mut key = CacheKey::new("entry");
    for name in names {
        let path = folder.join(name);
        let failed = |error| Error::reading(&path, &error);
        let metadata = path.symlink_metadata().map_err(failed)?;
        key = key.path(name.as_ref());
        if metadata.is_symlink() {
            key = key.path(&path.read_link().map_err(failed)?);
        } else if metadata.is_file() {
            key = key.and(Digest::of_file(&path)?).settings(metadata.permissions().mode() & 0o500);
        }
    }
    Ok(key.finish())
}
