//! The real runner: the grader's end of the supervisors.
//!
//! Each program keeps a few supervisors, each a small copy of this executable. A supervisor starts
//! the program, watches it and kills what it leaves behind. It exists because a child inherits its
//! parent's peak memory, and because it can clean up even after the grader is killed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::command::{CommandSpec, Concurrency, RunOptions};
use super::outcome::Outcome;
use super::platform::Activity;
use super::runner::{Lease, Process, Program, Run, Runner};
use super::shortage::raise_soft_limits;
use super::sizes::fill_in_run;
use super::supervisor::SUPERVISE;
use super::warm::{RunShape, ServerRecord, WarmStart, WarmSwitch};
use super::wire::{Reply, Request, RunRequest, SandboxRules, Setup};
use super::{platform, scratch, wire};
use crate::model::RunLimits;
use crate::util::{CleanupGuard, Error, Result, interrupt, pool, text};

static LIMITS_RAISED: LazyLock<Result<()>> = LazyLock::new(raise_soft_limits);

/// A running supervisor and its scratch folder.
#[derive(Debug)]
struct SupervisorHandle {
    socket: UnixStream,
    supervisor: Option<Child>,
    scratch: PathBuf,
    /// False from a request until its reply, so that a broken exchange is never continued.
    is_reusable: bool,
    server: Option<ServerRecord>,
    /// While a warm run is awaited.
    switch: Option<Arc<dyn WarmSwitch>>,
    _cleanup: CleanupGuard,
}

impl SupervisorHandle {
    fn open(spec: &CommandSpec) -> Result<Self> {
        LIMITS_RAISED.clone()?;
        let cleanup = CleanupGuard::new()?;
        let failed = |error| Error::system("start a supervisor process", error);
        let (socket, far_end) = UnixStream::pair().map_err(failed)?;
        let temporary = std::path::absolute(std::env::temp_dir()).map_err(failed)?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let scratch = tempfile::Builder::new()
            .prefix("countercase-")
            .permissions(private)
            .tempdir_in(&temporary);
        let scratch = scratch.map_err(|error| {
            Error::system(&format!("make a scratch folder in {}", text::path(&temporary)), error)
        })?;
        let mut handle = Self {
            socket,
            supervisor: None,
            scratch: scratch.keep(),
            is_reusable: false,
            server: None,
            switch: None,
            _cleanup: cleanup,
        };
        // In a group of its own it survives a signal to the grader's group, and then cleans up.
        let supervisor = Command::new(platform::own_executable().map_err(failed)?)
            .arg0("countercase")
            .arg(SUPERVISE)
            .env_clear()
            .envs(platform::overrides())
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn();
        handle.supervisor = Some(supervisor.map_err(failed)?);
        wire::send(&handle.socket, &setup(spec, &handle.scratch)?, &[]).map_err(failed)?;
        handle.reply::<()>()?;
        Ok(handle)
    }

    /// Sees to a server for `argv`, and gives [`RunRequest::warm_from`].
    fn warm_up(
        &mut self,
        warm: &WarmStart,
        argv: &[OsString],
        limits: RunLimits,
    ) -> Result<Option<usize>> {
        let Some(first) = warm.kind.own_arguments(argv) else { return Ok(None) };
        let shape = RunShape { memory_mib: limits.memory_mib, arguments: argv.len() };
        if !self.server.as_ref().is_some_and(|server| server.can_serve(shape)) {
            let (born, argv) = (Instant::now(), warm.kind.server_command(argv));
            self.is_reusable = false;
            wire::send(&self.socket, &Request::Serve { argv, limits }, &[]).map_err(lost)?;
            let started = self.reply::<Reply<libc::pid_t>>()?;
            let record = |id| ServerRecord { id, shape, startup: born.elapsed(), born, runs: 0 };
            self.server = started.map_err(|why| warm.switch.give_up(&why)).ok().map(record);
        }
        let Some(server) = &mut self.server else { return Ok(None) };
        server.runs += 1;
        self.switch = Some(Arc::clone(&warm.switch));
        Ok(Some(first))
    }

    fn reply<T: DeserializeOwned>(&mut self) -> Result<T> {
        while !wire::readable([Some(self.socket.as_fd()), interrupt::alarm()], None)
            .map_err(lost)?[0]
        {
            interrupt::check()?;
        }
        let reply: Reply<T> = wire::receive(&self.socket).map_err(lost)?.message;
        self.is_reusable = reply.is_ok();
        reply.map_err(Error::judge)
    }
}

impl Drop for SupervisorHandle {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.supervisor.as_mut().map(Child::wait);
        scratch::remove(&self.scratch);
    }
}

fn lost(error: io::Error) -> Error {
    Error::system("reach the supervisor process", error)
}

fn setup(spec: &CommandSpec, scratch: &Path) -> Result<Setup> {
    let mut variables: BTreeMap<OsString, OsString> = match spec.confinement {
        Some(_) => BTreeMap::from([("HOME".into(), scratch.into())]),
        None => std::env::vars_os().collect(),
    };
    variables.insert("TMPDIR".into(), scratch.into());
    variables.extend(
        spec.variables.iter().map(|variable| (variable.name.clone(), variable.value.clone())),
    );
    let rules = spec.confinement.as_ref().map(|confinement| -> Result<_> {
        Ok(SandboxRules { role: confinement.role, grants: confinement.access.grants(scratch)? })
    });
    Ok(Setup {
        scratch: scratch.into(),
        working_folder: spec.working_folder.as_deref().unwrap_or(scratch).into(),
        environment: variables
            .into_iter()
            .map(|(name, value)| [name, value].join("=".as_ref()))
            .collect(),
        rules: rules.transpose()?,
        runtime_mib: spec.runtime_mib,
    })
}

/// Runs programs as real processes, each under a supervisor.
pub(crate) struct SupervisedRunner;

impl SupervisedRunner {
    /// Raises the soft limits now, since reading a problem needs open files too.
    pub(crate) fn with_raised_limits() -> Self {
        LazyLock::force(&LIMITS_RAISED);
        Self
    }
}

impl Runner for SupervisedRunner {
    fn load(&self, spec: CommandSpec) -> Box<dyn Program> {
        Box::new(SupervisedProgram { spec, idle: Mutex::default() })
    }
}

struct SupervisedProgram {
    spec: CommandSpec,
    idle: Mutex<Vec<SupervisorHandle>>,
}

impl Program for SupervisedProgram {
    fn lease(&self) -> Result<Box<dyn Lease + '_>> {
        let idle = pool::lock(&self.idle).pop();
        let handle = match idle {
            Some(handle) => handle,
            None => SupervisorHandle::open(&self.spec)?,
        };
        Ok(Box::new(SupervisorLease { program: self, handle: Some(handle) }))
    }

    fn release_idle(&self) {
        pool::lock(&self.idle).clear();
    }
}

struct SupervisorLease<'a> {
    program: &'a SupervisedProgram,
    /// Taken only by `drop`.
    handle: Option<SupervisorHandle>,
}

impl Lease for SupervisorLease<'_> {
    fn folder(&self) -> &Path {
        &self.handle.as_ref().expect("a lease has its supervisor until it is dropped").scratch
    }

    fn run(&mut self, options: &RunOptions, stdin: &[u8]) -> Result<Run> {
        let failed = |error| Error::system("hold a program's input and output", error);
        let stdin = platform::input_file(stdin).map_err(failed)?;
        let output = platform::output_file().map_err(failed)?;
        let outcome = options
            .concurrency
            .hold(|| self.start(options, stdin.as_fd(), output.as_fd())?.wait())?;
        let wanted = if outcome.exceeded.is_some() {
            options.broken_output_bytes
        } else {
            options.limits.output_bytes
        };
        let mut stdout = vec![0; output.metadata().map_err(failed)?.len().min(wanted) as usize];
        output.read_exact_at(&mut stdout, 0).map_err(failed)?;
        Ok(Run { outcome, stdout })
    }

    fn start(
        &mut self,
        options: &RunOptions,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<&mut dyn Process> {
        let scratch = self.folder().as_os_str();
        let fixed =
            self.program.spec.argv.iter().map(|word| fill_in_run(word, &options.limits, scratch));
        let argv: Vec<_> = fixed.chain(options.arguments.iter().cloned()).collect();
        let handle = self.handle.as_mut().expect("a lease has its supervisor until it is dropped");
        let RunOptions { limits, stderr, concurrency, .. } = *options;
        // A run that is alone is there to be timed.
        let warm_from = match &self.program.spec.warm {
            Some(warm) if concurrency == Concurrency::Shared && warm.switch.is_on() => {
                handle.warm_up(warm, &argv, limits)?
            }
            _ => None,
        };
        let request = Request::Run(RunRequest { argv, limits, stderr, warm_from });
        handle.is_reusable = false;
        wire::send(&handle.socket, &request, &[stdin, stdout]).map_err(lost)?;
        Ok(handle)
    }
}

impl Process for SupervisorHandle {
    fn ended(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    fn wait(&mut self) -> Result<Outcome> {
        let outcome: Outcome = self.reply()?;
        if let Some(switch) = self.switch.take()
            && !outcome.was_warm
        {
            self.server = None;
            switch.give_up("the loaded copy that it was forked from has ended or been stopped");
        }
        Ok(outcome)
    }

    fn activity(&self) -> Activity {
        let supervisor = self.supervisor.as_ref().map(|child| child.id().cast_signed());
        let server = self.server.as_ref().map(|server| server.id);
        supervisor
            .map_or(Activity::Unknown, |supervisor| platform::activity_under(supervisor, server))
    }

    fn extend(&mut self, more: Duration) -> Result<()> {
        wire::send(&self.socket, &Request::Extend(more), &[]).map_err(lost)
    }

    /// The supervisor ends with the run.
    fn cancel(&mut self) -> Result<Outcome> {
        self.socket.shutdown(Shutdown::Write).map_err(lost)?;
        let outcome = self.reply();
        self.is_reusable = false;
        outcome
    }
}

impl Drop for SupervisorLease<'_> {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take()
            && handle.is_reusable
            && scratch::empty(&handle.scratch).is_ok()
        {
            pool::lock(&self.program.idle).push(handle);
        }
    }
}
