//! Turns Ctrl-C and SIGTERM into an orderly stop.

use std::io::{PipeReader, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::error::{Error, Result};
use super::exit::Exit;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static PENDING_CLEANUPS: AtomicUsize = AtomicUsize::new(0);
static ALARM: OnceLock<PipeReader> = OnceLock::new();

/// The longest wait for destructors before the process ends without them.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) fn install() -> Result<()> {
    let failed = |error| Error::system("listen for signals", error);
    let (alarm, mut alarm_writer) = std::io::pipe().map_err(failed)?;
    if ALARM.set(alarm).is_err() {
        return Ok(());
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]).map_err(failed)?;
    let listen = move || {
        signals.forever().next();
        INTERRUPTED.store(true, SeqCst);
        let _ = alarm_writer.write_all(b"!");
        // The main thread may be deep in a search or blocked on its input, and never return.
        let deadline = Instant::now() + GRACE;
        loop {
            std::thread::sleep(Duration::from_millis(50));
            if PENDING_CLEANUPS.load(SeqCst) == 0 || Instant::now() > deadline {
                std::process::exit(Exit::Interrupted as i32);
            }
        }
    };
    std::thread::Builder::new().spawn(listen).map(drop).map_err(failed)
}

pub(crate) fn check() -> Result<()> {
    if INTERRUPTED.load(SeqCst) { Err(Error::interrupted()) } else { Ok(()) }
}

/// Becomes readable, and stays so, once the command is interrupted.
pub(crate) fn alarm() -> Option<BorrowedFd<'static>> {
    ALARM.get().map(AsFd::as_fd)
}

/// While one of these lives, an interrupt waits for its owner to clean up.
#[derive(Debug)]
pub(crate) struct CleanupGuard(());

impl CleanupGuard {
    pub(crate) fn new() -> Result<Self> {
        PENDING_CLEANUPS.fetch_add(1, SeqCst);
        let cleanup = Self(());
        check().map(|()| cleanup)
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        PENDING_CLEANUPS.fetch_sub(1, SeqCst);
    }
}
