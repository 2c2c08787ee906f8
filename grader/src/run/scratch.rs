//! A program's private folder: measuring and emptying it, whatever was put there.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use walkdir::WalkDir;

pub(super) const MAX_SCRATCH_ENTRIES: usize = 4096;

/// Whether the folder holds over `limit` bytes or too many entries, or hides some from view.
pub(super) fn is_overfull(folder: &Path, limit: u64) -> bool {
    let mut bytes = 0;
    for (index, entry) in WalkDir::new(folder).min_depth(1).into_iter().enumerate() {
        match entry.map_err(io::Error::from).and_then(|entry| fs::symlink_metadata(entry.path())) {
            Ok(metadata) => bytes += metadata.blocks() * 512,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(_) => return true,
        }
        if bytes > limit || index >= MAX_SCRATCH_ENTRIES {
            return true;
        }
    }
    false
}

/// Empties the folder. Nested folders are moved to the top first, so no depth is too great.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    let open_up = |path: &Path| drop(fs::set_permissions(path, Permissions::from_mode(0o700)));
    let mut pending: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    let mut lifted = 0_u64;
    while let Some(path) = pending.pop() {
        if !fs::symlink_metadata(&path)?.is_dir() {
            fs::remove_file(&path)?;
            continue;
        }
        open_up(&path);
        for inner in fs::read_dir(&path)? {
            let inner = inner?;
            if !inner.file_type()?.is_dir() {
                fs::remove_file(inner.path())?;
                continue;
            }
            let top = loop {
                lifted += 1;
                let top = folder.join(format!(".lifted-{lifted}"));
                if fs::symlink_metadata(&top).is_err() {
                    break top;
                }
            };
            open_up(&inner.path());
            fs::rename(inner.path(), &top)?;
            pending.push(top);
        }
        fs::remove_dir(&path)?;
    }
    Ok(())
}

pub(super) fn remove(folder: &Path) {
    // Nobody is left to tell if this fails.
    let _ = empty(folder).and_then(|()| fs::remove_dir(folder));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emptying_removes_deep_folders_and_follows_no_link() {
        let (scratch, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(outside.path().join("kept"), "x").unwrap();
        let deep = scratch.path().join("d/".repeat(1200));
        fs::create_dir_all(&deep).unwrap();
        std::os::unix::fs::symlink(outside.path(), deep.join("link")).unwrap();
        fs::set_permissions(scratch.path().join("d/d"), Permissions::from_mode(0o0)).unwrap();
        empty(scratch.path()).unwrap();
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
        assert!(outside.path().join("kept").exists());
    }
}
