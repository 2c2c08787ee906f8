//! Changes many files of a problem's folder as one step.
//!
//! New files are written to a draft folder. Renaming that folder commits them: if the process dies
//! while they are being moved into place, the next command to open the problem moves the rest.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::{Error, Result};
use super::files;
use super::interrupt::CleanupGuard;

/// Where counterexamples and other by-products are kept.
pub(crate) const STATE_FOLDER: &str = ".countercase";

pub(crate) struct Staging {
    folder: PathBuf,
    draft: PathBuf,
    _lock: File,
    _cleanup: CleanupGuard,
}

impl Staging {
    pub(crate) fn begin(folder: &Path) -> Result<Self> {
        let cleanup = CleanupGuard::new()?;
        files::create_folder(folder)?;
        let lock = File::open(folder).map_err(|error| Error::reading(folder, &error))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::bad_file(
                folder,
                "another countercase is generating into this folder",
            ));
        }
        let draft = folder.join(STATE_FOLDER).join("draft");
        // Left by a run that was killed.
        let _ = fs::remove_dir_all(&draft);
        files::create_folder(&draft)?;
        Ok(Self { folder: folder.into(), draft, _lock: lock, _cleanup: cleanup })
    }

    /// `name` is relative to the problem's folder.
    pub(crate) fn write(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        files::place(&self.draft.join("write").join(name), bytes)
    }

    pub(crate) fn remove(&self, name: &Path) -> Result<()> {
        files::place(&self.draft.join("remove").join(name), b"")
    }

    pub(crate) fn commit(self) -> Result<()> {
        let committed = committed(&self.folder);
        fs::rename(&self.draft, &committed).map_err(|error| Error::writing(&committed, &error))?;
        apply(&self.folder)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.draft);
        // This succeeds only if nothing else is kept there.
        let _ = fs::remove_dir(self.folder.join(STATE_FOLDER));
    }
}

fn committed(folder: &Path) -> PathBuf {
    folder.join(STATE_FOLDER).join("committed")
}

/// Moves into place what a command that was killed had already committed.
pub(crate) fn finish_staged_changes(folder: &Path) -> Result<()> {
    if !committed(folder).is_dir() {
        return Ok(());
    }
    // A command that is still at it holds the lock.
    let lock = File::open(folder).map_err(|error| Error::reading(folder, &error))?;
    let _ = lock.lock();
    if committed(folder).is_dir() { apply(folder) } else { Ok(()) }
}

fn apply(folder: &Path) -> Result<()> {
    let committed = committed(folder);
    let each_file = |part: &str, act: &dyn Fn(&Path, &Path) -> std::io::Result<()>| {
        let root = committed.join(part);
        let staged: Vec<_> = WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .collect();
        staged.iter().try_for_each(|entry| {
            let target = folder.join(entry.path().strip_prefix(&root).unwrap_or(entry.path()));
            act(entry.path(), &target).map_err(|error| Error::writing(&target, &error))
        })
    };
    each_file("remove", &|marker, target| {
        if target.exists() {
            fs::remove_file(target)?;
        }
        let _ = fs::remove_dir(files::folder_of(target));
        fs::remove_file(marker)
    })?;
    each_file("write", &|staged, target| {
        fs::create_dir_all(files::folder_of(target))?;
        match fs::rename(staged, target) {
            Err(error) if error.kind() == std::io::ErrorKind::CrossesDevices => {
                files::write(target, &fs::read(staged)?).map_err(std::io::Error::other)
            }
            moved => moved,
        }
    })?;
    fs::remove_dir_all(&committed).map_err(|error| Error::writing(&committed, &error))
}
