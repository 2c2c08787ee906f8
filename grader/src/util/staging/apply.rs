//! Puts committed changes in place. Doing so again, after a kill at any point, gives the same result.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fmt, fs, io};

use walkdir::WalkDir;

use super::layout::{DATA_FOLDER, GATE, REMOVE, SWAP, WRITE, committed, draft, set_aside_folder};
use super::swap::{Changes, is_same_file, swap_in};
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

/// A file that was edited after its replacement had been decided on.
#[derive(Debug)]
pub(crate) struct SetAside {
    file: PathBuf,
    pub(super) copy: PathBuf,
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, copy) = (text::path(&self.file), text::path(&self.copy));
        write!(f, "{file}: it was edited while it was being generated; your version is now {copy}")
    }
}

/// Afterwards the committed folder is the draft again, and holds nothing of worth.
pub(super) fn apply(folder: &Path) -> Result<Vec<SetAside>> {
    let committed = committed(folder);
    let staged = committed.join(WRITE);
    let mut changes =
        Changes { written: names_under(&staged), removed: names_under(&committed.join(REMOVE)) };
    let set_aside = set_aside_late_edits(folder, &changes)?;
    // Without hard links or an exchange, as on some network drives, the files are moved one by one.
    if swap_in(&changes.within(DATA_FOLDER.as_ref()), &staged, folder, &committed.join(SWAP))
        .is_ok()
    {
        changes.written.retain(|name| !name.starts_with(DATA_FOLDER));
        changes.removed.retain(|name| !name.starts_with(DATA_FOLDER));
    }
    for name in &changes.removed {
        let target = folder.join(name);
        remove(&committed.join(REMOVE).join(name), &target)
            .map_err(|error| Error::writing(&target, &error))?;
    }
    for name in &changes.written {
        move_file(&staged.join(name), &folder.join(name))?;
    }
    fs::rename(&committed, draft(folder)).map_err(|error| Error::writing(&committed, &error))?;
    Ok(set_aside)
}

fn names_under(root: &Path) -> std::collections::BTreeSet<PathBuf> {
    let entries = WalkDir::new(root).into_iter().flatten();
    let staged = entries.filter(|entry| !entry.file_type().is_dir());
    staged.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.into())).collect()
}

fn set_aside_late_edits(folder: &Path, changes: &Changes) -> Result<Vec<SetAside>> {
    let committed = committed(folder);
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let Some(begun) = modified(&committed.join(GATE)) else { return Ok(Vec::new()) };
    let mut set_aside = Vec::new();
    for name in changes.all() {
        let file = folder.join(name);
        let is_late = modified(&file).is_some_and(|at| begun < at && at <= SystemTime::now());
        if is_late && !file.is_symlink() && !is_same_file(&file, &committed.join(WRITE).join(name))
        {
            let bytes = files::read(&file, files::DATA_LIMIT)?;
            let copy = folder.join(set_aside_folder(&Digest::of(&bytes))).join(name);
            files::place(&copy, &bytes)?;
            set_aside.push(SetAside { file, copy });
        }
    }
    Ok(set_aside)
}

fn remove(marker: &Path, target: &Path) -> io::Result<()> {
    if target.symlink_metadata().is_ok() {
        fs::remove_file(target)?;
    }
    // This succeeds only if the folder is now empty.
    let _ = fs::remove_dir(files::folder_of(target));
    fs::remove_file(marker)
}

fn move_file(staged: &Path, target: &Path) -> Result<()> {
    files::create_folder(files::folder_of(target))?;
    let moved = match fs::rename(staged, target) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            if target.is_symlink() || staged.is_symlink() {
                // Whatever keeps it from going is reported by the next step.
                let _ = fs::remove_file(target);
            }
            match staged.read_link() {
                Ok(linked) => files::place_link(target, &linked)?,
                Err(_) => files::write(target, &files::read(staged, files::DATA_LIMIT)?)?,
            }
            fs::remove_file(staged)
        }
        moved => moved,
    };
    moved.map_err(|error| Error::writing(target, &error))
}
