//! What the machine withholds from a program: limits that countercase inherited, and disk space.

use std::fmt;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use crate::util::{Error, Result, text};

/// What a program may open.
pub(super) const OPEN_FILES: u64 = 1024;
/// With fewer, a supervisor could not watch its program.
const MIN_OPEN_FILES: u64 = 24;
/// macOS refuses more.
const MAX_OPEN_FILES: u64 = if cfg!(target_vendor = "apple") { 10_240 } else { 1 << 20 };

/// What compilers, runtimes and the loader say when they are refused address space.
pub(crate) const MEMORY_REFUSED: [&str; 14] = [
    "virtual memory exhausted",
    "annot allocate memory",
    "Could not allocate",
    "Could not reserve",
    "ailed to reserve",
    "insufficient memory",
    "out of memory",
    "Fatal process OOM",
    "memory allocation of",
    "std::bad_alloc",
    "\nMemoryError",
    "failed to map segment",
    "unable to create native thread",
    "Error occurred during initialization of VM",
];

/// Something that a run had less of than its limits promise. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shortage {
    /// `was_used_up` tells a run that is seen to have reached the limit from one that may have.
    Stack {
        bytes: u64,
        was_used_up: bool,
    },
    AddressSpace {
        bytes: u64,
        was_used_up: bool,
    },
    CpuSeconds(u64),
    FileSize(u64),
    OpenFiles(u64),
    Processes,
    DiskFull,
    /// There is less room than the scratch folder may take.
    DiskLow,
}

impl Shortage {
    /// Whether it is known to have harmed the run, and not only may have.
    pub(crate) fn is_certain(self) -> bool {
        match self {
            Self::Stack { was_used_up, .. } | Self::AddressSpace { was_used_up, .. } => was_used_up,
            _ => self != Self::DiskLow,
        }
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |bytes: u64| text::memory(bytes / 1024);
        let (what, value, flag) = match *self {
            Self::Stack { bytes, .. } => ("the stack", size(bytes), 's'),
            Self::AddressSpace { bytes, .. } => ("virtual memory", size(bytes), 'v'),
            Self::CpuSeconds(seconds) => ("CPU time", format!("{seconds} s"), 't'),
            Self::FileSize(bytes) => ("a file's size", size(bytes), 'f'),
            Self::OpenFiles(count) => ("open files", count.to_string(), 'n'),
            Self::Processes => {
                return f.write_str("this machine starts no more processes (ulimit -Hu)");
            }
            Self::DiskFull | Self::DiskLow => {
                let state = if *self == Self::DiskFull { "full" } else { "nearly full" };
                let folder = text::path(&std::env::temp_dir());
                return write!(f, "the disk of {folder} is {state}; set TMPDIR to another folder");
            }
        };
        write!(f, "the limit on {what} cannot be raised above {value} here (ulimit -H{flag})")
    }
}

/// Lifts the soft limits of the user's shell, for this process and all that it starts.
pub(super) fn raise_soft_limits() -> Result<()> {
    for resource in [Resource::As, Resource::Data, Resource::Nproc, Resource::Fsize, Resource::Cpu]
    {
        let maximum = getrlimit(resource).maximum;
        // If this is refused, the limit stays as it was.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(MAX_OPEN_FILES);
    if wanted < MIN_OPEN_FILES {
        let shortage = Shortage::OpenFiles(wanted);
        return Err(Error::judge(format!("{shortage}, and judging needs {MIN_OPEN_FILES}")));
    }
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
    Ok(())
}

/// The bytes that can still be written under `folder`; `u64::MAX` if its file system does not say.
pub(super) fn free_space(folder: &Path) -> u64 {
    let Ok(disk) = rustix::fs::statvfs(folder) else { return u64::MAX };
    // Some blocks are kept for root.
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    if disk.f_files > 0 && disk.f_ffree == 0 {
        0
    } else if disk.f_blocks == 0 {
        u64::MAX
    } else {
        blocks.saturating_mul(disk.f_frsize)
    }
}
