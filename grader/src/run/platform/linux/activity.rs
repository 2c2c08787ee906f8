//! Tells what a running program is doing, from the state of its threads.

use std::fs;

use libc::pid_t;

use super::tree::{Tree, numbered};
use crate::run::platform::interface::Activity;

const MAX_PROCESSES: u32 = 256;
/// Parts of the names of the kernel functions in which a thread waits for a stream.
const STREAM_WAITS: [&str; 3] = ["pipe", "poll", "select"];

/// Of the descendants of `supervisor`, taken together.
pub(in crate::run::platform) fn activity_under(supervisor: pid_t) -> Activity {
    let processes = Tree::under(supervisor).descendants(MAX_PROCESSES);
    let threads = processes.iter().flat_map(|id| numbered(format!("/proc/{id}/task")));
    threads.filter_map(thread_activity).max().unwrap_or(Activity::Unknown)
}

fn thread_activity(thread: pid_t) -> Option<Activity> {
    let read = |name| fs::read(format!("/proc/{thread}/task/{thread}/{name}")).ok();
    let stat = read("stat")?;
    match stat.get(memchr::memrchr(b')', &stat)? + 2)? {
        b'R' | b'D' => return Some(Activity::Working),
        b'S' => {}
        _ => return None,
    }
    let place = String::from_utf8(read("wchan").unwrap_or_default()).unwrap_or_default();
    Some(match &*place {
        "" | "0" => Activity::Unknown,
        _ if STREAM_WAITS.iter().any(|wait| place.contains(wait)) => Activity::AwaitingStream,
        _ => Activity::Sleeping,
    })
}
