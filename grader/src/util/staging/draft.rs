//! The writer's draft, and the lock that keeps a reader's data as it is.
//!
//! A writer locks the state folder from start to end. Readers share a lock on the problem's folder,
//! which the writer takes only to put its files in place.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::apply::{SetAside, apply};
use super::layout::{
    DATA_FOLDER, GATE, MANIFEST_FILE, REMOVE, STATE_FOLDER, WRITE, committed, draft,
};
use super::lock::{LockKind, lock, try_lock};
use crate::util::error::{Error, Result};
use crate::util::interrupt::CleanupGuard;
use crate::util::{files, pool};

pub(crate) struct Staging {
    /// Absolute, since the current folder may be one of those that are replaced.
    folder: PathBuf,
    draft: PathBuf,
    _lock: File,
    _cleanup: CleanupGuard,
}

impl Staging {
    pub(crate) fn begin(named: &Path) -> Result<Self> {
        let cleanup = CleanupGuard::new()?;
        let state = named.join(STATE_FOLDER);
        files::create_folder(&state)?;
        let writer = files::open(&state)?;
        // A writer that has just ended may have removed the folder that was opened.
        if !try_lock(&writer, LockKind::Exclusive) || !is_still_at(&writer, &state) {
            return Err(Error::bad_file(
                named,
                "another countercase is generating into this folder",
            ));
        }
        let folder = files::real_path(named)?;
        let draft = draft(&folder);
        discard(&draft)?;
        let staging = Self { folder, draft, _lock: writer, _cleanup: cleanup };
        files::place(&staging.draft.join(GATE), b"")?;
        Ok(staging)
    }

    /// `name` is relative to the problem's folder.
    pub(crate) fn write(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        files::place(&self.draft.join(WRITE).join(name), bytes)
    }

    /// Stages a symbolic link.
    pub(crate) fn link(&self, name: &Path, target: &Path) -> Result<()> {
        files::place_link(&self.draft.join(WRITE).join(name), target)
    }

    /// Stages a copy of the file `name` under `into`. Both are relative to the problem's folder.
    pub(crate) fn copy(&self, name: &Path, into: &Path) -> Result<()> {
        self.write(&into.join(name), &files::read(&self.folder.join(name), files::DATA_LIMIT)?)
    }

    pub(crate) fn remove(&self, name: &Path) -> Result<()> {
        files::place(&self.draft.join(REMOVE).join(name), b"")
    }

    /// Waits for the folder's readers first. Gives the files that were edited in the meantime.
    pub(crate) fn commit(self, on_long_wait: &dyn Fn()) -> Result<Vec<SetAside>> {
        if ![WRITE, REMOVE].iter().any(|part| self.draft.join(part).exists()) {
            return Ok(Vec::new());
        }
        let (gate, readers) = (files::open(&self.draft.join(GATE))?, files::open(&self.folder)?);
        lock(&gate, LockKind::Exclusive, on_long_wait)?;
        lock(&readers, LockKind::Exclusive, on_long_wait)?;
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

/// The folders whose data a command reads. While they are held, no staged change is put in place there.
#[derive(Debug, Default)]
pub(crate) struct ReadLocks(Mutex<HashMap<PathBuf, File>>);

impl ReadLocks {
    /// `path` is a problem's folder, or lies in its `data/`. The work of a killed writer is finished
    /// first; this gives the files that had been edited since.
    pub(crate) fn hold(&self, path: &Path, on_long_wait: &dyn Fn()) -> Result<Vec<SetAside>> {
        let mut held = pool::lock(&self.0);
        let mut set_aside = Vec::new();
        // Asking twice could wait for a writer that waits for the first lock.
        let Some(folder) = generated_folder(path).filter(|folder| !held.contains_key(folder))
        else {
            return Ok(set_aside);
        };
        loop {
            if let Ok(gate) = File::open(draft(&folder).join(GATE)) {
                lock(&gate, LockKind::Shared, on_long_wait)?;
            }
            let readers = files::open(&folder)?;
            lock(&readers, LockKind::Shared, on_long_wait)?;
            if !committed(&folder).is_dir() {
                held.insert(folder, readers);
                return Ok(set_aside);
            }
            drop(readers);
            set_aside.extend(finish_killed_writer(&folder, on_long_wait)?);
        }
    }

    pub(crate) fn release(&self) {
        pool::lock(&self.0).clear();
    }
}

fn finish_killed_writer(folder: &Path, on_long_wait: &dyn Fn()) -> Result<Vec<SetAside>> {
    let readers = files::open(folder)?;
    lock(&readers, LockKind::Exclusive, on_long_wait)?;
    // Another reader may have been quicker.
    if !committed(folder).is_dir() {
        return Ok(Vec::new());
    }
    discard(&draft(folder))?;
    let set_aside = apply(folder)?;
    discard(&draft(folder))?;
    Ok(set_aside)
}

fn generated_folder(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let above_data = real.ancestors().filter(|at| at.ends_with(DATA_FOLDER)).flat_map(Path::parent);
    let is_generated =
        |folder: &&Path| folder.join(MANIFEST_FILE).exists() || committed(folder).is_dir();
    std::iter::once(&*real).chain(above_data).find(is_generated).map(PathBuf::from)
}

/// Removes a draft that a killed writer has left.
fn discard(draft: &Path) -> Result<()> {
    if !draft.exists() {
        return Ok(());
    }
    fs::remove_dir_all(draft).map_err(|error| Error::writing(draft, &error))
}

fn is_still_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(open), Ok(named)) if open.ino() == named.ino())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    fn stage_generation(folder: &Path, generation: usize) -> Staging {
        let staging = Staging::begin(folder).unwrap();
        for name in ["data/sample/1.in", "data/secret/2.in", "data/secret/2.ans", MANIFEST_FILE] {
            staging.write(name.as_ref(), generation.to_string().as_bytes()).unwrap();
        }
        staging
    }

    fn listing(folder: &Path) -> Vec<String> {
        let line = |name: &PathBuf| {
            format!("{} {}", name.display(), fs::read_to_string(folder.join(name)).unwrap())
        };
        files::files_under(folder).unwrap().iter().map(line).collect()
    }

    #[test]
    fn a_reader_sees_one_generation_while_a_writer_keeps_replacing_it() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, is_done) = (folder.path(), &AtomicBool::new(false));
        stage_generation(folder, 0).commit(&|| {}).unwrap();
        std::thread::scope(|scope| {
            // Between them, two readers would hold the folder for ever, were it not for the gate.
            for _ in 0..2 {
                scope.spawn(|| {
                    while !is_done.load(Ordering::SeqCst) {
                        let locks = ReadLocks::default();
                        locks.hold(&folder.join("data/secret"), &|| {}).unwrap();
                        locks.hold(folder, &|| {}).unwrap();
                        let input = fs::read(folder.join("data/secret/2.in")).unwrap();
                        std::thread::sleep(std::time::Duration::from_millis(3));
                        assert_eq!(fs::read(folder.join("data/secret/2.ans")).unwrap(), input);
                    }
                });
            }
            for generation in 1..20 {
                stage_generation(folder, generation).commit(&|| {}).unwrap();
            }
            is_done.store(true, Ordering::SeqCst);
        });
    }

    #[test]
    fn the_data_is_exchanged_whole_and_keeps_the_users_files_and_links() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, data) = (folder.path(), folder.path().join("data"));
        stage_generation(folder, 0).commit(&|| {}).unwrap();
        files::place(&data.join("secret/own/.notes"), b"mine").unwrap();
        files::place(&data.join("secret/gone/3.in"), b"old").unwrap();
        std::os::unix::fs::symlink("../sample/1.in", data.join("secret/1.in")).unwrap();
        let old_tree = data.metadata().unwrap().ino();
        let staging = stage_generation(folder, 1);
        staging.remove("data/secret/gone/3.in".as_ref()).unwrap();
        assert!(staging.commit(&|| {}).unwrap().is_empty());
        assert_ne!(data.metadata().unwrap().ino(), old_tree);
        assert_eq!(
            listing(&data),
            ["sample/1.in 1", "secret/1.in 1", "secret/2.ans 1", "secret/2.in 1"]
        );
        assert_eq!(fs::read(data.join("secret/own/.notes")).unwrap(), b"mine");
        assert!(data.join("secret/1.in").is_symlink() && !data.join("secret/gone").exists());
        assert!(!folder.join(STATE_FOLDER).exists());
    }

    #[test]
    fn a_linked_folder_in_the_data_stays_a_link() {
        let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let link = folder.path().join("data/secret");
        files::create_folder(files::folder_of(&link)).unwrap();
        std::os::unix::fs::symlink(elsewhere.path(), &link).unwrap();
        stage_generation(folder.path(), 7).commit(&|| {}).unwrap();
        assert!(link.is_symlink());
        assert_eq!(listing(elsewhere.path()), ["2.ans 7", "2.in 7"]);
    }

    #[test]
    fn the_next_reader_finishes_a_killed_writers_work_and_keeps_a_later_edit() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        stage_generation(folder, 0).commit(&|| {}).unwrap();
        let staging = stage_generation(folder, 1);
        let begun = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        let backdate = |path: PathBuf| File::open(path).unwrap().set_modified(begun).unwrap();
        files::files_under(folder).unwrap().iter().for_each(|name| backdate(folder.join(name)));
        backdate(staging.draft.join(GATE));
        fs::rename(&staging.draft, committed(folder)).unwrap();
        drop(staging);
        fs::write(folder.join("data/secret/2.in"), "typed by hand").unwrap();
        let set_aside = ReadLocks::default().hold(&folder.join("data/secret"), &|| {}).unwrap();
        assert!(listing(folder).iter().all(|line| line.ends_with(" 1")), "{:?}", listing(folder));
        let [kept] = &set_aside[..] else { panic!("{set_aside:?}") };
        assert_eq!(fs::read(&kept.copy).unwrap(), b"typed by hand");
    }
}
