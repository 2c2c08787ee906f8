//! The supervisor process: starts one program at a time and holds it to its limits.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use super::platform::{self, Platform, Reaped, Start, Usage};
use super::wire::{self, Launch, Received, Reply, Setup, Stderr};
use super::{Breach, Ending, Limits, Outcome, scratch};

/// The argument that makes this executable a supervisor. Its standard input is the socket.
pub(crate) const SUPERVISE: &str = "__supervise";

/// A program can touch only a few MiB of new memory in this time.
const TICK: Duration = Duration::from_millis(5);
/// Without a file that signals the program's end, its end is looked for this often.
const BLIND_TICK: Duration = Duration::from_micros(500);
const MOST_PATIENCE: u32 = 5;
const STDERR_KEPT: usize = 2048;

/// Serves the grader until it closes the socket or dies.
pub(crate) fn supervise() -> io::Result<()> {
    platform::settle_supervisor();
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
        let Received { message: launch, files } = wire::receive::<Launch>(socket)?;
        let [stdin, stdout] =
            <[OwnedFd; 2]>::try_from(files).map_err(|_| io::ErrorKind::InvalidData)?;
        let supervised = Watch::start(&mut *platform, &launch, &stdin, stdout.into(), setup)
            .and_then(|watch| watch.until_end(socket));
        let reply: Reply<Outcome> = supervised.map_err(|error| {
            let name = launch.argv.first().map(|name| crate::text::path(name.as_ref()));
            format!("cannot run {}: {error}", name.unwrap_or_default())
        });
        wire::send(socket, &reply, &[])?;
    }
}

/// One run in progress.
struct Watch<'a> {
    platform: &'a mut dyn Platform,
    limits: &'a Limits,
    scratch: &'a Path,
    stdout: File,
    stderr: PipeReader,
    /// Held open, so that the program's end wakes the supervisor once and not twice.
    _stderr_writer: PipeWriter,
    stderr_end: Vec<u8>,
    stderr_bytes: u64,
    leader: libc::pid_t,
    started: Instant,
    ending: Option<Ending>,
    /// Of the processes that have ended and been waited for.
    reaped: Usage,
    /// The most that a look at the living processes has shown.
    seen: Usage,
}

impl<'a> Watch<'a> {
    fn start(
        platform: &'a mut dyn Platform,
        launch: &'a Launch,
        stdin: &OwnedFd,
        stdout: File,
        setup: &'a Setup,
    ) -> io::Result<Self> {
        let (stderr, stderr_writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let stderr_target = match launch.stderr {
            Stderr::KeepEnd => stderr_writer.as_fd(),
            Stderr::IntoStdout => stdout.as_fd(),
        };
        let environment: Vec<_> =
            setup.environment.iter().map(|variable| launch.limits.fill_in(variable)).collect();
        let started = Instant::now();
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_target];
        let leader = platform.start(&Start {
            argv: &launch.argv,
            environment: &environment,
            limits: &launch.limits,
            streams,
        })?;
        Ok(Self {
            platform,
            limits: &launch.limits,
            scratch: setup.scratch.as_ref(),
            stdout,
            stderr,
            _stderr_writer: stderr_writer,
            stderr_end: Vec::new(),
            stderr_bytes: 0,
            leader,
            started,
            ending: None,
            reaped: Usage::default(),
            seen: Usage::default(),
        })
    }

    fn until_end(mut self, grader: &UnixStream) -> io::Result<Outcome> {
        let stopped_for = self.watch(grader);
        let wall = self.started.elapsed();
        self.kill_all();
        while self.read_stderr() && self.started.elapsed() < wall + TICK {}
        let ending = self.ending.unwrap_or(Ending::Signalled(libc::SIGKILL));
        let usage = self.seen.most(self.reaped);
        let by_signal = match ending {
            Ending::Signalled(libc::SIGXCPU) if usage.cpu >= self.limits.cpu => Some(Breach::Cpu),
            Ending::Signalled(libc::SIGXFSZ) => Some(Breach::Scratch),
            _ => None,
        };
        Ok(Outcome {
            ending,
            breach: stopped_for?.or_else(|| self.breach(usage, wall)).or(by_signal),
            cpu: usage.cpu,
            wall,
            memory_kib: usage.memory_kib,
            stderr_end: self.stderr_end,
            stderr_bytes: self.stderr_bytes,
        })
    }

    /// Returns when the program has ended, or with the reason to stop it.
    fn watch(&mut self, grader: &UnixStream) -> io::Result<Option<Breach>> {
        let mut next_look = self.started + TICK;
        loop {
            let (exit, petitions) = (self.platform.exit_signal(), self.platform.petitions());
            let patience = next_look.saturating_duration_since(Instant::now());
            let patience = if exit.is_some() { patience } else { patience.min(BLIND_TICK) };
            let watched = [Some(grader.as_fd()), Some(self.stderr.as_fd()), petitions, exit];
            let [cancelled, printed, petitioned, _] = wire::readable(watched, Some(patience))?;
            if printed {
                self.read_stderr();
            }
            self.reap();
            if self.ending.is_some() {
                return Ok(None);
            }
            if cancelled {
                return Ok(Some(Breach::Cancelled));
            }
            if petitioned && !self.platform.answer_petition(self.leader, self.limits) {
                return Ok(Some(Breach::Tasks));
            }
            if Instant::now() >= next_look {
                let living = self.platform.look(self.limits, self.reaped.cpu);
                self.seen = self.seen.most(living);
                if let Some(breach) =
                    self.breach(self.seen.most(self.reaped), self.started.elapsed())
                {
                    return Ok(Some(breach));
                }
                next_look = Instant::now() + TICK;
            }
        }
    }

    fn breach(&self, usage: Usage, wall: Duration) -> Option<Breach> {
        let limits = self.limits;
        let scratch_left = limits.scratch_bytes.checked_sub(usage.unlinked_bytes);
        if usage.memory_kib > limits.memory_mib * 1024 {
            Some(Breach::Memory)
        } else if self.stdout.metadata().is_ok_and(|facts| facts.len() > limits.output_bytes) {
            Some(Breach::Output)
        } else if usage.cpu > limits.cpu {
            Some(Breach::Cpu)
        } else if self.ending.is_none() && self.is_overdue(wall) {
            Some(Breach::Wall)
        } else if usage.tasks > limits.tasks {
            Some(Breach::Tasks)
        } else if wall >= TICK
            && scratch_left.is_none_or(|left| scratch::is_overfull(self.scratch, left))
        {
            Some(Breach::Scratch)
        } else {
            None
        }
    }

    /// A busy machine is not the program's fault, so its time in the queue is forgiven, up to a point.
    fn is_overdue(&self, wall: Duration) -> bool {
        let limit = self.limits.wall;
        wall > limit && wall > limit + self.platform.time_denied().min(limit * MOST_PATIENCE)
    }

    /// Collects the children that have ended, and tells whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match platform::reap() {
                Reaped::NoChildren => return false,
                Reaped::StillRunning => return true,
                Reaped::Child { id, ending, usage } => {
                    self.reaped.cpu += usage.cpu;
                    self.reaped.memory_kib = self.reaped.memory_kib.max(usage.memory_kib);
                    if id == self.leader {
                        self.ending = Some(ending);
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
            std::thread::sleep(BLIND_TICK);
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
        self.stderr_end.extend(&chunk[length.saturating_sub(STDERR_KEPT)..length]);
        self.stderr_end.drain(..self.stderr_end.len().saturating_sub(STDERR_KEPT));
        true
    }
}
