//! Turns Ctrl-C and SIGTERM into an orderly stop.

use std::io::{PipeReader, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::error::{Error, Exit, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CLEANUPS_OWED: AtomicUsize = AtomicUsize::new(0);
static ALARM: OnceLock<PipeReader> = OnceLock::new();

/// The longest wait for destructors before the process ends without them.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) fn install() -> Result<()> {
    let failed = |error| Error::system("listen for signals", error);
    let (alarm, mut ring) = std::io::pipe().map_err(failed)?;
    if ALARM.set(alarm).is_err() {
        return Ok(());
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]).map_err(failed)?;
    let listen = move || {
        signals.forever().next();
        INTERRUPTED.store(true, SeqCst);
        let _ = ring.write_all(b"!");
        // The main thread may be deep in a search or blocked on its input, and never return.
        let deadline = Instant::now() + GRACE;
        loop {
            std::thread::sleep(Duration::from_millis(50));
            if CLEANUPS_OWED.load(SeqCst) == 0 || Instant::now() > deadline {
                std::process::exit(Exit::Interrupted as i32);
            }
        }
    };
    std::thread::Builder::new().spawn(listen).map(drop).map_err(failed)
}

pub(crate) fn check() -> Result<()> {
    if INTERRUPTED.load(SeqCst) { Err(Error::Interrupted) } else { Ok(()) }
}

/// Becomes readable, and stays so, once the command is interrupted.
pub(crate) fn alarm() -> Option<BorrowedFd<'static>> {
    ALARM.get().map(AsFd::as_fd)
}

/// While one of these lives, an interrupt waits for its owner to clean up.
#[derive(Debug)]
pub(crate) struct CleanupOwed(());

impl CleanupOwed {
    pub(crate) fn new() -> Result<Self> {
        CLEANUPS_OWED.fetch_add(1, SeqCst);
        let owed = Self(());
        check().map(|()| owed)
    }
}

impl Drop for CleanupOwed {
    fn drop(&mut self) {
        CLEANUPS_OWED.fetch_sub(1, SeqCst);
    }
}
