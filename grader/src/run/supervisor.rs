//! The supervisor process: starts one program at a time and holds it to its limits.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use super::cause::shortage_behind;
use super::outcome::{ExitStatus, LimitExceeded, Outcome};
use super::platform::{Platform, Reaped, SpawnRequest, Usage};
use super::shortage::free_space;
use super::sizes::{fill_in_run, memory_ceiling_mib};
use super::wire::{Received, Reply, Request, RunRequest, Setup, Stderr};
use super::{platform, scratch, wire};
use crate::model::RunLimits;
use crate::util::text;

/// The argument that makes this executable a supervisor. Its standard input is the socket.
pub(crate) const SUPERVISE: &str = "__supervise";

/// A program can touch only a few MiB of new memory in this time.
const TICK: Duration = Duration::from_millis(5);
/// Without a file that signals the program's end, its end is looked for this often.
const FAST_TICK: Duration = Duration::from_micros(500);
/// How often a server is looked at between runs.
const IDLE_TICK: Duration = Duration::from_millis(20);
const MAX_QUEUE_FACTOR: u32 = 5;

/// Serves the grader until it closes the socket or dies.
pub(crate) fn supervise() -> io::Result<()> {
    platform::prepare_supervisor();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let setup: Setup = wire::receive(&socket)?.message;
    let served = serve(&socket, &setup);
    scratch::remove(setup.scratch.as_ref());
    served
}

fn serve(socket: &UnixStream, setup: &Setup) -> io::Result<()> {
    let prepared =
        std::env::set_current_dir(&setup.working_folder).and_then(|()| platform::prepare(setup));
    let ready: Reply<()> =
        prepared.as_ref().map(drop).map_err(|error| format!("cannot set up the sandbox: {error}"));
    wire::send(socket, &ready, &[])?;
    let mut platform = prepared?;
    loop {
        while platform.has_server()
            && wire::readable([Some(socket.as_fd())], Some(IDLE_TICK))? == [false]
        {
            platform.check_server();
        }
        let Received { message, files } = wire::receive(socket)?;
        let request = match message {
            Request::Run(request) => request,
            Request::Extend(_) => continue,
            Request::Serve { argv, limits } => {
                let started = platform.start_server(&argv, &environment(setup, &limits), &limits);
                let reply: Reply<Reply<_>> = Ok(started.map_err(|error| error.to_string()));
                wire::send(socket, &reply, &[])?;
                continue;
            }
        };
        let [stdin, stdout] =
            <[OwnedFd; 2]>::try_from(files).map_err(|_| io::ErrorKind::InvalidData)?;
        let supervised = RunMonitor::start(&mut *platform, &request, &stdin, stdout.into(), setup)
            .and_then(|watch| watch.until_end(socket));
        let reply: Reply<Outcome> = supervised.map_err(|error| {
            let name = request.argv.first().map(|name| text::path(name.as_ref()));
            format!("cannot run {}: {error}", name.unwrap_or_default())
        });
        wire::send(socket, &reply, &[])?;
    }
}

fn environment(setup: &Setup, limits: &RunLimits) -> Vec<OsString> {
    setup.environment.iter().map(|variable| fill_in_run(variable, limits, &setup.scratch)).collect()
}

/// One run in progress.
struct RunMonitor<'a> {
    platform: &'a mut dyn Platform,
    limits: &'a RunLimits,
    memory_ceiling_kib: u64,
    scratch: &'a Path,
    /// Not for a pipe, whose reader must see it end when the program closes it.
    output_file: Option<File>,
    stderr: PipeReader,
    /// Held open, so that the program's end wakes the supervisor once and not twice.
    _stderr_writer: PipeWriter,
    stderr_tail: Vec<u8>,
    stderr_kept: usize,
    stderr_bytes: u64,
    leader: libc::pid_t,
    was_warm: bool,
    started: Instant,
    /// Wall time that the grader has granted on top of the limit.
    extension: Duration,
    /// The least room that the scratch folder's disk was seen to have.
    free_space: u64,
    status: Option<ExitStatus>,
    /// Of the processes that have ended and been waited for.
    reaped: Usage,
    /// The most that a look at the living processes has shown.
    seen: Usage,
}

impl<'a> RunMonitor<'a> {
    fn start(
        platform: &'a mut dyn Platform,
        request: &'a RunRequest,
        stdin: &OwnedFd,
        stdout: File,
        setup: &'a Setup,
    ) -> io::Result<Self> {
        let (stderr, stderr_writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let stderr_target = match request.stderr {
            Stderr::IntoStdout => stdout.as_fd(),
            _ => stderr_writer.as_fd(),
        };
        let (started, limits) = (Instant::now(), &request.limits);
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_target];
        let forked = request.warm_from.and_then(|first| {
            let argv = request.argv.get(first..)?;
            platform.fork_server(&SpawnRequest { argv, environment: &[], limits, streams })
        });
        let leader = match forked {
            Some(leader) => leader,
            None => {
                let environment = &environment(setup, limits);
                platform.start(&SpawnRequest {
                    argv: &request.argv,
                    environment,
                    limits,
                    streams,
                })?
            }
        };
        Ok(Self {
            platform,
            limits: &request.limits,
            memory_ceiling_kib: memory_ceiling_mib(&request.limits, setup.runtime_mib)
                .saturating_mul(1024),
            scratch: setup.scratch.as_ref(),
            output_file: stdout.metadata().is_ok_and(|it| it.is_file()).then_some(stdout),
            stderr,
            _stderr_writer: stderr_writer,
            stderr_tail: Vec::new(),
            stderr_kept: request.stderr.kept_bytes(),
            stderr_bytes: 0,
            leader,
            was_warm: forked.is_some(),
            started,
            extension: Duration::ZERO,
            free_space: u64::MAX,
            status: None,
            reaped: Usage::default(),
            seen: Usage::default(),
        })
    }

    fn until_end(mut self, grader: &UnixStream) -> io::Result<Outcome> {
        let stopped_for = self.watch(grader);
        let wall = self.started.elapsed();
        self.kill_all();
        while self.read_stderr() && self.started.elapsed() < wall + TICK {}
        let status = self.status.unwrap_or(ExitStatus::Signalled(libc::SIGKILL));
        let usage = self.usage();
        let by_signal = match status {
            ExitStatus::Signalled(libc::SIGXCPU) if usage.cpu >= self.limits.cpu => {
                Some(LimitExceeded::Cpu)
            }
            ExitStatus::Signalled(libc::SIGXFSZ) => Some(LimitExceeded::Scratch),
            _ => None,
        };
        let mut outcome = Outcome {
            status,
            exceeded: stopped_for?.or_else(|| self.exceeded_limit(usage, wall)).or(by_signal),
            cpu: usage.cpu,
            wall,
            memory_kib: usage.memory_kib,
            stderr_tail: self.stderr_tail,
            stderr_bytes: self.stderr_bytes,
            shortage: None,
            was_warm: self.was_warm,
        };
        let free = self.free_space.min(free_space(self.scratch));
        outcome.shortage = shortage_behind(&outcome, self.limits, free);
        Ok(outcome)
    }

    /// Returns when the program has ended, or with the reason to stop it.
    fn watch(&mut self, grader: &UnixStream) -> io::Result<Option<LimitExceeded>> {
        let mut next_poll = self.started + TICK;
        loop {
            let (exit, notifications) =
                (self.platform.exit_signal(), self.platform.notifications());
            let timeout = next_poll.saturating_duration_since(Instant::now());
            let timeout = if exit.is_some() { timeout } else { timeout.min(FAST_TICK) };
            let watched = [Some(grader.as_fd()), Some(self.stderr.as_fd()), notifications, exit];
            let [addressed, printed, notified, _] = wire::readable(watched, Some(timeout))?;
            if printed {
                self.read_stderr();
            }
            self.reap();
            if self.status.is_some() {
                return Ok(None);
            }
            if addressed {
                // The grader cancels a run by closing its end.
                let Ok(Received { message: Request::Extend(more), .. }) = wire::receive(grader)
                else {
                    return Ok(Some(LimitExceeded::Cancelled));
                };
                self.extension += more;
            }
            if notified && !self.platform.answer_notification(self.leader, self.limits) {
                return Ok(Some(LimitExceeded::Tasks));
            }
            if Instant::now() >= next_poll {
                let living = self.platform.poll(self.limits, self.reaped.cpu);
                self.seen = self.seen.max(living);
                self.free_space = self.free_space.min(free_space(self.scratch));
                let usage = self.usage();
                if let Some(limit) = self.exceeded_limit(usage, self.started.elapsed()) {
                    return Ok(Some(limit));
                }
                next_poll = Instant::now() + TICK;
            }
        }
    }

    /// With what its server has done for it, as a cold run would have done itself.
    fn usage(&mut self) -> Usage {
        let (own, share) = (self.seen.max(self.reaped), self.platform.server_share());
        Usage { cpu: own.cpu + share.cpu, memory_kib: own.memory_kib + share.memory_kib, ..own }
    }

    fn exceeded_limit(&self, usage: Usage, wall: Duration) -> Option<LimitExceeded> {
        let limits = self.limits;
        let scratch_left = limits.scratch_bytes.checked_sub(usage.unlinked_bytes);
        let output = self.output_file.as_ref().and_then(|file| file.metadata().ok());
        if usage.memory_kib > self.memory_ceiling_kib {
            Some(LimitExceeded::Memory)
        } else if output.is_some_and(|metadata| metadata.len() > limits.output_bytes) {
            Some(LimitExceeded::Output)
        } else if usage.cpu > limits.cpu {
            Some(LimitExceeded::Cpu)
        } else if self.status.is_none() && self.is_overdue(wall) {
            Some(LimitExceeded::Wall)
        } else if usage.tasks > limits.tasks {
            Some(LimitExceeded::Tasks)
        } else if wall >= TICK
            && scratch_left.is_none_or(|left| scratch::is_overfull(self.scratch, left))
        {
            Some(LimitExceeded::Scratch)
        } else {
            None
        }
    }

    /// A busy machine is not the program's fault, so its time in the queue is forgiven, up to a point.
    fn is_overdue(&self, wall: Duration) -> bool {
        let (limit, wall) = (self.limits.wall, wall.saturating_sub(self.extension));
        wall > limit && wall > limit + self.platform.run_queue_time().min(limit * MAX_QUEUE_FACTOR)
    }

    /// Collects the children that have ended, and tells whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match self.platform.reap() {
                Reaped::NoChildren => return false,
                Reaped::StillRunning => return true,
                Reaped::Child { id, status, usage } => {
                    self.reaped.cpu += usage.cpu;
                    self.reaped.memory_kib = self.reaped.memory_kib.max(usage.memory_kib);
                    if id == self.leader {
                        self.status = Some(status);
                    }
                }
            }
        }
    }

    /// Orphans become this process's children, so having none left means that all are gone.
    fn kill_all(&mut self) {
        let mut any_left = self.reap();
        self.platform.kill(self.leader, any_left);
        while any_left {
            std::thread::sleep(FAST_TICK);
            any_left = self.reap();
            if any_left {
                self.platform.kill(self.leader, true);
            }
        }
    }

    /// Tells whether there was anything to read.
    fn read_stderr(&mut self) -> bool {
        let mut chunk = [0; 32 * 1024];
        let Ok(length @ 1..) = self.stderr.read(&mut chunk) else { return false };
        self.stderr_bytes += length as u64;
        self.stderr_tail.extend(&chunk[length.saturating_sub(self.stderr_kept)..length]);
        self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(self.stderr_kept));
        true
    }
}
