//! Advisory locks on files and folders. A file system without them is used unlocked.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::util::error::Result;
use crate::util::{files, interrupt};

const POLL: Duration = Duration::from_millis(2);
/// A wait this long is worth a word.
const NOTICEABLE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) enum LockKind {
    Shared,
    Exclusive,
}

pub(super) fn try_lock(file: &File, kind: LockKind) -> bool {
    let attempt = match kind {
        LockKind::Shared => file.try_lock_shared(),
        LockKind::Exclusive => file.try_lock(),
    };
    !matches!(attempt, Err(TryLockError::WouldBlock))
}

/// It polls, because Ctrl-C would not end a blocking call. `on_long_wait` is called at most once.
pub(super) fn lock(file: &File, kind: LockKind, on_long_wait: &dyn Fn()) -> Result<()> {
    let mut notice_at = Some(Instant::now() + NOTICEABLE);
    while !try_lock(file, kind) {
        if notice_at.take_if(|moment| *moment <= Instant::now()).is_some() {
            on_long_wait();
        }
        interrupt::check()?;
        std::thread::sleep(POLL);
    }
    Ok(())
}

/// Waits until no other process has its turn at `path`. Ours lasts until the file is dropped.
pub(crate) fn wait_for_turn(path: &Path) -> Result<File> {
    let file = files::open(path)?;
    lock(&file, LockKind::Exclusive, &|| {})?;
    Ok(file)
}
