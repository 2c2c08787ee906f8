//! Changes many files of one tree at once: a new tree is made of hard links, and exchanged with the old.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::util::files;

/// Relative paths.
pub(super) struct Changes {
    pub(super) written: BTreeSet<PathBuf>,
    pub(super) removed: BTreeSet<PathBuf>,
}

impl Changes {
    pub(super) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.written.iter().chain(&self.removed)
    }

    pub(super) fn within(&self, folder: &Path) -> Self {
        let part = |names: &BTreeSet<PathBuf>| {
            names.iter().filter(|name| name.starts_with(folder)).cloned().collect()
        };
        Self { written: part(&self.written), removed: part(&self.removed) }
    }

    fn touch(&self, name: &Path) -> bool {
        self.written.contains(name) || self.removed.contains(name)
    }

    /// The deepest folder that holds them all.
    fn common_folder(&self) -> Option<&Path> {
        let mut above_first = self.all().next()?.ancestors().skip(1);
        above_first.find(|folder| self.all().all(|name| name.starts_with(folder)))
    }
}

/// Makes the changes under `folder`, all or none. The new files are under `staged`, where they stay.
/// The old tree ends up at `spare`.
pub(super) fn swap_in(
    changes: &Changes,
    staged: &Path,
    folder: &Path,
    spare: &Path,
) -> io::Result<()> {
    let Some(root) = changes.common_folder() else { return Ok(()) };
    let in_spare = |name: &Path| spare.join(name.strip_prefix(root).unwrap_or(name));
    if spare.exists() {
        fs::remove_dir_all(spare)?;
    }
    let old = folder.join(root);
    let real_old = old.canonicalize().ok();
    if let Some(old) = &real_old {
        link_tree(old, spare, |name| !changes.touch(&root.join(name)))?;
    }
    for name in &changes.written {
        create_real_folder(files::folder_of(&in_spare(name)), spare)?;
        fs::hard_link(staged.join(name), in_spare(name))?;
    }
    for name in &changes.removed {
        let parent = files::folder_of(&in_spare(name)).to_owned();
        create_real_folder(&parent, spare)?;
        if parent != spare {
            // This succeeds only if the folder is now empty.
            let _ = fs::remove_dir(parent);
        }
    }
    let Some(old) = real_old else {
        fs::create_dir_all(files::folder_of(&old))?;
        return fs::rename(spare, old);
    };
    exchange(spare, &old)?;
    rescue_newcomers(spare, &old, |name| !changes.touch(&root.join(name)))?;
    // This too succeeds only if the folder is now empty.
    let _ = fs::remove_dir(old);
    Ok(())
}

/// Copies the folders under `from`, and links the other entries that `keeps` accepts.
fn link_tree(from: &Path, to: &Path, keeps: impl Fn(&Path) -> bool) -> io::Result<()> {
    let device = from.metadata()?.dev();
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let name = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        if entry.file_type().is_dir() {
            let metadata = entry.path().metadata()?;
            // Neither a mount point nor a read-only folder could be removed from the old tree.
            if metadata.dev() != device || metadata.permissions().readonly() {
                return Err(io::ErrorKind::Unsupported.into());
            }
            let copy = to.join(name);
            fs::create_dir(&copy)?;
            // Only root may give a folder away, and then it should.
            let _ = std::os::unix::fs::chown(&copy, Some(metadata.uid()), Some(metadata.gid()));
            fs::set_permissions(copy, metadata.permissions())?;
        } else if keeps(name) {
            fs::hard_link(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}

/// Fails if a symbolic link lies on the way from `top`, since what it leads to is not exchanged.
fn create_real_folder(folder: &Path, top: &Path) -> io::Result<()> {
    if folder.ancestors().take_while(|at| at.starts_with(top)).any(Path::is_symlink) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    fs::create_dir_all(folder)
}

/// Moves over what somebody saved in the old tree after it had been linked.
fn rescue_newcomers(old: &Path, new: &Path, keeps: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in WalkDir::new(old) {
        let entry = entry?;
        let name = entry.path().strip_prefix(old).map_err(io::Error::other)?;
        let target = new.join(name);
        if !entry.file_type().is_dir() && keeps(name) && !is_same_file(entry.path(), &target) {
            fs::create_dir_all(files::folder_of(&target))?;
            fs::rename(entry.path(), target)?;
        }
    }
    Ok(())
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| path.symlink_metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|found| Some(found) == identity(b))
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
