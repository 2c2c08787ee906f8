//! The runner for any Unix: limits, but no confinement. Memory is judged when the program ends.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Signal};

use super::interface::{Platform, Reaped, SpawnRequest};
use super::posix::{KernelLimits, reap};

pub(super) struct Portable;

impl Platform for Portable {
    fn start(&mut self, start: &SpawnRequest<'_>) -> io::Result<libc::pid_t> {
        let (program, arguments) = start.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let variables = start.environment.iter().filter_map(|entry| {
            let mut parts = entry.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
            parts.next().zip(parts.next())
        });
        let [stdin, stdout, stderr] = start.streams.map(|stream| stream.try_clone_to_owned());
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(variables).process_group(0);
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        let limits = KernelLimits::new(start.limits);
        // SAFETY: `enter` makes only system calls, which is allowed between `fork` and `exec`.
        unsafe { command.pre_exec(move || limits.enter()) };
        Ok(command.spawn()?.id().cast_signed())
    }

    fn reap(&mut self) -> Reaped {
        reap()
    }

    fn kill(&mut self, leader: libc::pid_t, has_children: bool) {
        let Some(leader) = Pid::from_raw(leader) else { return };
        // Either fails only when nothing is left to kill.
        let _ = rustix::process::kill_process_group(leader, Signal::KILL);
        if has_children {
            let _ = rustix::process::kill_process(leader, Signal::KILL);
        }
    }
}

pub(super) fn input_file(bytes: &[u8]) -> io::Result<File> {
    let mut draft = tempfile::NamedTempFile::new()?;
    draft.write_all(bytes)?;
    File::open(draft.path())
}
