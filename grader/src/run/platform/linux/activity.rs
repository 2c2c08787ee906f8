//! Tells what a running program is doing, from the state of its threads.

use std::fs;
use std::path::Path;

use libc::pid_t;

use super::tree::{Tree, numbered};
use crate::run::platform::interface::Activity;

const MAX_PROCESSES: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ThreadState {
    Running,
    /// In a read or a write, which has no timeout.
    OnPipe,
    /// In `poll`, `select` or `epoll_wait`, which may have one.
    Polling,
    OnChild,
    /// On a timer or a lock.
    Sleeping,
    Unknown,
}

/// Of the descendants of `supervisor`, taken together.
pub(in crate::run::platform) fn activity_under(
    supervisor: pid_t,
    server: Option<pid_t>,
) -> Activity {
    let mut tree = Tree::under(supervisor);
    tree.server = server;
    let processes = tree.descendants(MAX_PROCESSES);
    let threads = processes.iter().flat_map(|id| numbered(format!("/proc/{id}/task")));
    let states: Vec<_> = threads.filter_map(thread_state).collect();
    let any = |state| states.contains(&state);
    let written = || processes.iter().copied().filter_map(bytes_written).sum();
    if any(ThreadState::Running) {
        Activity::Working
    } else if any(ThreadState::Polling) || any(ThreadState::OnPipe) && any(ThreadState::Sleeping) {
        Activity::AwaitingStreamOrTimer { written: written() }
    } else if any(ThreadState::OnPipe) {
        Activity::AwaitingStream { written: written() }
    } else if any(ThreadState::Unknown) || !Path::new("/proc/self").exists() {
        Activity::Unknown
    } else if states.is_empty() {
        Activity::Absent
    } else {
        Activity::Sleeping
    }
}

fn thread_state(thread: pid_t) -> Option<ThreadState> {
    let read = |name| fs::read(format!("/proc/{thread}/task/{thread}/{name}")).ok();
    let stat = read("stat")?;
    match stat.get(memchr::memrchr(b')', &stat)? + 2)? {
        b'R' | b'D' => return Some(ThreadState::Running),
        b'S' => {}
        _ => return None,
    }
    // The name of the kernel function in which it waits.
    let place = String::from_utf8(read("wchan").unwrap_or_default()).unwrap_or_default();
    Some(match &*place {
        "" | "0" => ThreadState::Unknown,
        "do_wait" => ThreadState::OnChild,
        _ if place.contains("pipe") => ThreadState::OnPipe,
        _ if place.contains("poll") || place.contains("select") => ThreadState::Polling,
        _ => ThreadState::Sleeping,
    })
}

fn bytes_written(process: pid_t) -> Option<u64> {
    let counters = fs::read_to_string(format!("/proc/{process}/io")).ok()?;
    counters.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse().ok())
}
