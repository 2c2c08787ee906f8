//! Measures the supervisor's living descendants through `/proc`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use libc::pid_t;

use crate::run::platform::interface::Usage;

/// Searching a JVM's threads for children and its files for deleted ones costs too much for every look.
const FULL_SCAN_EVERY: u32 = 4;

/// The fields of `/proc/PID/stat` that matter here.
struct Process {
    id: pid_t,
    parent: pid_t,
    group: pid_t,
    own_ticks: u64,
    reaped_ticks: u64,
    threads: u32,
    resident_pages: u64,
}

impl Process {
    fn read(id: pid_t) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The program chooses its own name, which stands in parentheses and may hold any bytes.
        let after_name = std::str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            id,
            parent: field(4)? as pid_t,
            group: field(5)? as pid_t,
            own_ticks: field(14)? + field(15)?,
            reaped_ticks: field(16)? + field(17)?,
            threads: field(20)? as u32,
            resident_pages: field(24)?,
        })
    }

    /// Once the main thread has ended, only the other threads still show the process's memory.
    fn resident_kib(&self) -> u64 {
        let through = |thread| Some(Self::read(thread)?.resident_pages).filter(|&pages| pages > 0);
        let pages = match self.resident_pages {
            0 => numbered(format!("/proc/{}/task", self.id)).find_map(through).unwrap_or(0),
            pages => pages,
        };
        pages * rustix::param::page_size() as u64 / 1024
    }

    /// Resident memory with shared pages divided among their sharers.
    fn proportional_kib(&self) -> u64 {
        let rollup =
            fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id)).unwrap_or_default();
        let share = rollup
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.trim_end_matches("kB").trim().parse().ok());
        share.unwrap_or_else(|| Self::read(self.id).map_or(0, |now| now.resident_kib()))
    }
}

fn children_of_thread(process: pid_t, thread: pid_t) -> Vec<pid_t> {
    let listed = fs::read_to_string(format!("/proc/{process}/task/{thread}/children"));
    listed.unwrap_or_default().split_ascii_whitespace().flat_map(str::parse).collect()
}

pub(super) fn group_of(id: pid_t) -> Option<pid_t> {
    Some(Process::read(id)?.group)
}

pub(super) fn numbered(folder: impl AsRef<Path>) -> impl Iterator<Item = pid_t> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(super) struct Tree {
    supervisor: pid_t,
    /// A child that is no part of any run.
    pub(super) server: Option<pid_t>,
    scratch_device: u64,
    kernel_lists_children: bool,
    polls: u32,
    members: Vec<pid_t>,
    /// A child whose parent ignores SIGCHLD vanishes with its time, so each is remembered.
    ticks_seen: BTreeMap<pid_t, u64>,
    peak_kib: u64,
}

impl Tree {
    /// For the supervisor itself.
    pub(super) fn new(scratch_device: u64) -> Self {
        Self { scratch_device, ..Self::under(std::process::id().cast_signed()) }
    }

    pub(super) fn under(supervisor: pid_t) -> Self {
        Self {
            supervisor,
            server: None,
            scratch_device: 0,
            kernel_lists_children: Path::new("/proc/thread-self/children").exists(),
            polls: 0,
            members: Vec::new(),
            ticks_seen: BTreeMap::new(),
            peak_kib: 0,
        }
    }

    pub(super) fn forget(&mut self) {
        (self.polls, self.peak_kib) = (0, 0);
        self.ticks_seen.clear();
    }

    /// The supervisor's own children. It alone can reap them, so their numbers cannot be stale.
    pub(super) fn children(&self) -> Vec<pid_t> {
        let supervisor = self.supervisor;
        // It has one thread, so its folder of threads need not be listed.
        let mut children = match self.kernel_lists_children {
            true => children_of_thread(supervisor, supervisor),
            false => self.children_of(supervisor),
        };
        children.retain(|&child| Some(child) != self.server);
        children
    }

    pub(super) fn count_tasks(&self, limit: u32) -> u32 {
        self.descendants(limit)
            .into_iter()
            .filter_map(Process::read)
            .map(|process| process.threads)
            .sum()
    }

    /// The longest that any one thread has waited for a processor, from its `schedstat`.
    pub(super) fn run_queue_time(&self) -> Duration {
        let threads = self.members.iter().flat_map(|id| numbered(format!("/proc/{id}/task")));
        let waited = |thread| {
            let figures =
                fs::read_to_string(format!("/proc/{thread}/task/{thread}/schedstat")).ok()?;
            figures.split(' ').nth(1)?.parse().ok()
        };
        Duration::from_nanos(threads.filter_map(waited).max().unwrap_or(0))
    }

    pub(super) fn poll(&mut self, task_limit: u32, reaped_cpu: Duration) -> Usage {
        let thorough = self.polls.is_multiple_of(FULL_SCAN_EVERY);
        self.polls += 1;
        if thorough || self.members.len() > 1 {
            self.members = self.descendants(task_limit);
        }
        let living: Vec<_> = self.members.iter().copied().filter_map(Process::read).collect();
        self.ticks_seen.extend(living.iter().map(|process| (process.id, process.own_ticks)));
        let time = |ticks: u64| {
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
        };
        let accounted =
            time(living.iter().map(|process| process.own_ticks + process.reaped_ticks).sum());
        let mut memory_kib = living.iter().map(Process::resident_kib).sum();
        if living.len() > 1 && memory_kib > self.peak_kib {
            memory_kib = self.distinct_memories(&living).map(Process::proportional_kib).sum();
        }
        self.peak_kib = self.peak_kib.max(memory_kib);
        Usage {
            cpu: (accounted + reaped_cpu).max(time(self.ticks_seen.values().sum())),
            memory_kib: self.peak_kib,
            tasks: living.iter().map(|process| process.threads).sum(),
            unlinked_bytes: if thorough { self.unlinked_bytes() } else { 0 },
        }
    }

    /// Leaves out a child caught between `vfork` and `exec`, which shows its parent's very memory.
    fn distinct_memories<'a>(&self, living: &'a [Process]) -> impl Iterator<Item = &'a Process> {
        let waits_for_exec = |parent: pid_t| {
            numbered(format!("/proc/{parent}/task")).any(|thread| {
                let place = fs::read_to_string(format!("/proc/{parent}/task/{thread}/wchan"))
                    .unwrap_or_default();
                place.contains("clone") || place.contains("fork")
            })
        };
        living.iter().filter(move |child| {
            let is_twin = |other: &Process| {
                other.id == child.parent && other.resident_pages == child.resident_pages
            };
            !(living.iter().any(is_twin) && waits_for_exec(child.parent))
        })
    }

    /// Parents come before their children, so that a child reaped meanwhile is never counted twice.
    pub(super) fn descendants(&self, limit: u32) -> Vec<pid_t> {
        let mut found = self.children();
        let mut searched = 0;
        while searched < found.len() && found.len() <= limit as usize {
            for child in self.children_of(found[searched]) {
                if !found.contains(&child) {
                    found.push(child);
                }
            }
            searched += 1;
        }
        found
    }

    pub(super) fn children_of(&self, parent: pid_t) -> Vec<pid_t> {
        if !self.kernel_lists_children {
            let all = numbered("/proc").filter_map(Process::read);
            return all
                .filter(|process| process.parent == parent)
                .map(|process| process.id)
                .collect();
        }
        let threads = numbered(format!("/proc/{parent}/task"));
        threads.flat_map(|thread| children_of_thread(parent, thread)).collect()
    }

    fn unlinked_bytes(&self) -> u64 {
        let mut seen = BTreeSet::new();
        self.members
            .iter()
            .flat_map(|&id| open_files(id))
            .filter(|file| {
                file.dev() == self.scratch_device && file.nlink() == 0 && seen.insert(file.ino())
            })
            .map(|file| file.blocks() * 512)
            .sum()
    }
}

fn open_files(process: pid_t) -> impl Iterator<Item = fs::Metadata> {
    let entries = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
    entries.flat_map(|entry| fs::metadata(entry.path()))
}
