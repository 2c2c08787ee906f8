//! The supervisor's end of a [server](crate::run::warm).
//!
//! A native server is the submission's own executable, so nothing that it says or does is trusted. Its
//! time is charged to the runs, and it is ended if it grows, has company, or works while it should wait.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IoSlice, PipeWriter, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use libc::pid_t;
use rustix::net::{
    AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use rustix::process::Resource;

use super::filter::BypassToken;
use super::notification::{SeccompNotification, SystemCall};
use super::spawn::spawn;
use super::tree::{Tree, numbered};
use crate::model::RunLimits;
use crate::run::platform::interface::{SpawnRequest, Usage};
use crate::run::platform::posix::KernelLimits;
use crate::run::warm::SERVE_VARIABLE;
use crate::run::wire;

/// For getting ready, and for each fork. A busy machine then costs only a cold start.
const PATIENCE: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(5);
/// More CPU time than a fork takes.
const FORK_TIME: Duration = Duration::from_millis(5);
/// A garbage-collected server grows a little as it forks.
const GROWTH_KIB: u64 = 16 * 1024;

/// What the supervisor has for all its programs.
#[derive(Clone, Copy)]
pub(super) struct Confiner<'a> {
    pub(super) ruleset: Option<&'a OwnedFd>,
    pub(super) listener: Option<&'a OwnedFd>,
    pub(super) token: BypassToken,
}

pub(super) struct Server {
    pub(super) id: pid_t,
    gate: PipeWriter,
    channel: File,
    token: BypassToken,
    /// What getting ready took: its CPU time, and the pages of files, which a fork does not inherit.
    startup: Usage,
    resident_kib: u64,
    cpu_before_run: Duration,
    cpu_when_checked: Duration,
}

/// From `/proc/PID/statm`.
struct Memory {
    resident_kib: u64,
    of_files_kib: u64,
}

impl Server {
    pub(super) fn start(
        argv: &[OsString],
        environment: &[OsString],
        limits: &RunLimits,
        confiner: Confiner<'_>,
    ) -> io::Result<Self> {
        let ((far_gate, gate), (mut said, stderr)) = (io::pipe()?, io::pipe()?);
        let (channel, far_channel) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        rustix::io::ioctl_fionbio(&said, true)?;
        rustix::io::ioctl_fionbio(&channel, true)?;
        let asking = format!("{SERVE_VARIABLE}{} {}", libc::SYS_clone, libc::SYS_prctl);
        // Each run lowers these two to its own.
        let open =
            RunLimits { cpu: Duration::from_secs(1 << 20), output_bytes: 1 << 50, ..*limits };
        let start = SpawnRequest {
            argv,
            environment: &[environment, &[asking.into()]].concat(),
            limits: &open,
            streams: [far_gate.as_fd(), far_channel.as_fd(), stderr.as_fd()],
        };
        let mut server = Self {
            id: spawn(&start, confiner.ruleset, confiner.token)?,
            gate,
            channel: channel.into(),
            token: confiner.token,
            startup: Usage::default(),
            resident_kib: limits.memory_mib.saturating_mul(1024),
            cpu_before_run: Duration::ZERO,
            cpu_when_checked: Duration::ZERO,
        };
        drop(far_channel);
        if let Err(error) = server.next_number(confiner, false) {
            let mut words = vec![0; 4096];
            let length = said.read(&mut words).unwrap_or(0);
            let words = String::from_utf8_lossy(&words[..length]);
            return Err(words
                .lines()
                .last()
                .map_or(error, |last| io::Error::other(last.to_owned())));
        }
        let memory = server.memory();
        server.resident_kib = memory.resident_kib;
        server.cpu_when_checked = server.cpu();
        server.startup =
            Usage { cpu: server.cpu(), memory_kib: memory.of_files_kib, ..Usage::default() };
        if server.shares_memory() {
            return Err(io::Error::other("its runs would share memory"));
        }
        Ok(server)
    }

    /// Gives the new process, which leads a group of its own.
    pub(super) fn fork(
        &mut self,
        start: &SpawnRequest<'_>,
        confiner: Confiner<'_>,
    ) -> io::Result<pid_t> {
        self.gate.write_all(b"!")?;
        let child = self.next_number(confiner, true)?;
        if child <= 0 || child == self.id || child == std::process::id().cast_signed() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        // This fails unless it is the supervisor's own child.
        self.token.lead_new_group(child)?;
        let limits = KernelLimits::new(start.limits);
        let numbers = [Resource::Cpu, Resource::Fsize].map(|resource| limits.on(resource));
        let mut request: Vec<_> =
            numbers.iter().flatten().flat_map(|it| it.to_ne_bytes()).collect();
        for word in start.argv {
            request.extend(word.as_bytes());
            request.push(0);
        }
        let files: Vec<BorrowedFd<'_>> =
            start.streams.into_iter().chain(confiner.ruleset.map(AsFd::as_fd)).collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&files));
        rustix::net::sendmsg(
            &self.channel,
            &[IoSlice::new(&request)],
            &mut control,
            SendFlags::NOSIGNAL,
        )?;
        Ok(child)
    }

    /// Waits for the next message. All that the server asks for meanwhile is refused, but for one fork.
    fn next_number(&mut self, confiner: Confiner<'_>, mut may_fork: bool) -> io::Result<pid_t> {
        let since = Instant::now();
        while since.elapsed() < PATIENCE {
            let watched = [Some(self.channel.as_fd()), confiner.listener.map(AsFd::as_fd)];
            match wire::readable(watched, Some(TICK))? {
                [true, _] => {
                    let mut number = [0; size_of::<pid_t>()];
                    self.channel.read_exact(&mut number)?;
                    return Ok(pid_t::from_ne_bytes(number));
                }
                [_, true] => {
                    if let Some(asked) = confiner.listener.and_then(SeccompNotification::receive) {
                        let is_allowed = matches!(asked.call(), SystemCall::NewTask)
                            && std::mem::take(&mut may_fork);
                        asked.answer(is_allowed);
                    }
                }
                _ if self.has_grown() => return Err(io::ErrorKind::OutOfMemory.into()),
                _ => {}
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// What the run that it has last forked is charged.
    pub(super) fn share(&self) -> Usage {
        Usage {
            cpu: self.cpu().saturating_sub(self.cpu_before_run) + self.startup.cpu,
            ..self.startup
        }
    }

    pub(super) fn begin_run(&mut self) {
        self.cpu_before_run = self.cpu();
        self.cpu_when_checked = self.cpu_before_run;
    }

    /// Whether it has done no more than one fork since this was last asked, or a run began.
    pub(super) fn has_kept_still(&mut self, tree: &Tree) -> bool {
        let before = std::mem::replace(&mut self.cpu_when_checked, cpu_time_of(self.id));
        self.cpu_when_checked.saturating_sub(before) <= FORK_TIME + self.startup.cpu / 2
            && !self.has_grown()
            && numbered(format!("/proc/{}/task", self.id)).count() == 1
            && tree.children_of(self.id).is_empty()
    }

    fn has_grown(&self) -> bool {
        self.memory().resident_kib > self.resident_kib.saturating_add(GROWTH_KIB)
    }

    fn cpu(&self) -> Duration {
        cpu_time_of(self.id)
    }

    fn memory(&self) -> Memory {
        let figures = fs::read_to_string(format!("/proc/{}/statm", self.id)).unwrap_or_default();
        let page_kib = rustix::param::page_size() as u64 / 1024;
        let mut kib = figures.split(' ').skip(1).map(|pages| pages.parse().unwrap_or(0) * page_kib);
        Memory { resident_kib: kib.next().unwrap_or(0), of_files_kib: kib.next().unwrap_or(0) }
    }

    fn shares_memory(&self) -> bool {
        let maps = fs::read_to_string(format!("/proc/{}/maps", self.id)).unwrap_or_default();
        let is_shared = |line: &str| line.split(' ').nth(1).is_some_and(|mode| mode.ends_with('s'));
        // The C library maps its table of character sets so, for reading.
        maps.lines().any(|line| is_shared(line) && !line.contains("/lib"))
    }
}

impl Drop for Server {
    /// Whatever it has forked and not handed over is in its group.
    fn drop(&mut self) {
        self.token.kill(-self.id);
        // SAFETY: a null status pointer is allowed.
        while unsafe { libc::waitpid(-self.id, std::ptr::null_mut(), libc::__WALL) } > 0 {}
    }
}

/// Of all its threads; zero if it is gone.
fn cpu_time_of(process: pid_t) -> Duration {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both pointers are valid for writes.
    unsafe {
        if libc::clock_getcpuclockid(process, &raw mut clock) == 0 {
            libc::clock_gettime(clock, &raw mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
