//! The seam between the runner and the operating system.
//!
//! `linux` confines programs and watches them closely. `portable` needs only POSIX and sets limits.

#![allow(unsafe_code, reason = "starting and limiting processes takes raw system calls")]

mod interface;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod posix;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;
#[cfg(target_os = "linux")]
use std::sync::LazyLock;

use self::interface::Features;
pub(crate) use self::interface::{Activity, Platform, Reaped, SpawnRequest, Usage};
pub(crate) use self::posix::prepare_supervisor;
use super::wire::Setup;
use crate::model::Protection;

/// Set to `portable`, or to `landlock-N` to act as on an older kernel.
const OVERRIDE: &str = "COUNTERCASE_PLATFORM";

#[cfg(target_os = "linux")]
static FORCED: LazyLock<String> = LazyLock::new(|| std::env::var(OVERRIDE).unwrap_or_default());

/// Gives `$linux` where the Linux runner is in use, and `$portable` elsewhere.
macro_rules! choose {
    ($linux:expr, $portable:expr) => {{
        #[cfg(target_os = "linux")]
        if *FORCED != "portable" {
            return $linux;
        }
        $portable
    }};
}

fn features() -> Features {
    choose!(
        linux::features(FORCED.strip_prefix("landlock-").and_then(|version| version.parse().ok())),
        Features::default()
    )
}

pub(crate) fn protections() -> Vec<Protection> {
    let Features { landlock_version, seccomp, notifications, process_tree } = features();
    let row = |guards, needs, available| Protection { guards, needs, available };
    vec![
        row(
            "reading answers and your files, and writing outside the scratch folder",
            "Landlock (Linux 5.13)",
            landlock_version >= 1,
        ),
        row("emptying a file that it may read", "Landlock 3 (Linux 6.2)", landlock_version >= 3),
        row(
            "sockets, tracing, and changing the modes and times of files",
            "seccomp on x86-64 or arm64",
            seccomp,
        ),
        row(
            "signals to other processes",
            "Landlock 6 (Linux 6.12) or seccomp notification (Linux 5.5)",
            landlock_version >= 6 || notifications,
        ),
        row(
            "outliving the run, and growing past the memory and thread limits",
            "Linux with /proc",
            process_tree,
        ),
    ]
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn prepare(setup: &Setup) -> io::Result<Box<dyn Platform>> {
    choose!(
        Ok(Box::new(linux::Linux::prepare(setup, features())?)),
        Ok(Box::new(portable::Portable))
    )
}

/// A file that a program can seek in and map, but not change.
pub(super) fn input_file(bytes: &[u8]) -> io::Result<File> {
    choose!(linux::input_file(bytes), portable::input_file(bytes))
}

/// A nameless file for a program's output, which so never sits in the grader's own memory.
pub(super) fn output_file() -> io::Result<File> {
    choose!(linux::output_file(), tempfile::tempfile())
}

/// What the program under this supervisor is doing, leaving out its server.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn activity_under(supervisor: libc::pid_t, server: Option<libc::pid_t>) -> Activity {
    choose!(linux::activity_under(supervisor, server), Activity::Unknown)
}

pub(crate) fn can_start_warm() -> bool {
    choose!(cfg!(any(target_arch = "x86_64", target_arch = "aarch64")), false)
}

/// This executable, on Linux even if it has been replaced on disk meanwhile.
pub(super) fn own_executable() -> io::Result<PathBuf> {
    choose!(Ok("/proc/self/exe".into()), std::env::current_exe())
}

/// The variables that a supervisor shares with the grader.
pub(super) fn overrides() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| name == OVERRIDE || name == "LD_LIBRARY_PATH")
}
