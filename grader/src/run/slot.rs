//! The grader's end of a supervisor.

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

use serde::de::DeserializeOwned;

use super::wire::{self, Launch, Reply, Rules, Setup};
use super::{Call, Outcome, Program, Recipe, Run, SUPERVISE, platform, scratch};
use crate::error::{Error, Result};
use crate::interrupt::{self, CleanupOwed};
use crate::pool::lock;

/// Enough to show what a run printed before it broke a limit.
const BROKEN_RUN_OUTPUT: u64 = 8 * 1024;

/// A running supervisor and its scratch folder.
#[derive(Debug)]
pub(super) struct Station {
    socket: UnixStream,
    supervisor: Option<Child>,
    scratch: PathBuf,
    /// False from a request until its reply, so that a broken exchange is never continued.
    in_step: bool,
    _owed: CleanupOwed,
}

impl Station {
    fn open(recipe: &Recipe) -> Result<Self> {
        let owed = CleanupOwed::new()?;
        let failed = |error| Error::system("start a supervisor process", error);
        let (socket, far_end) = UnixStream::pair().map_err(failed)?;
        let temporary = std::path::absolute(std::env::temp_dir()).map_err(failed)?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let scratch = tempfile::Builder::new()
            .prefix("countercase-")
            .permissions(private)
            .tempdir_in(&temporary);
        let scratch = scratch.map_err(|error| {
            Error::system(
                &format!("make a scratch folder in {}", crate::text::path(&temporary)),
                error,
            )
        })?;
        let mut station =
            Self { socket, supervisor: None, scratch: scratch.keep(), in_step: false, _owed: owed };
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
        station.supervisor = Some(supervisor.map_err(failed)?);
        wire::send(&station.socket, &setup(recipe, &station.scratch), &[]).map_err(failed)?;
        station.reply::<()>()?;
        Ok(station)
    }

    fn reply<T: DeserializeOwned>(&mut self) -> Result<T> {
        while !wire::readable([Some(self.socket.as_fd()), interrupt::alarm()], None)
            .map_err(lost)?[0]
        {
            interrupt::check()?;
        }
        let reply: Reply<T> = wire::receive(&self.socket).map_err(lost)?.message;
        self.in_step = reply.is_ok();
        reply.map_err(Error::Judge)
    }
}

impl Drop for Station {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.supervisor.as_mut().map(Child::wait);
        scratch::remove(&self.scratch);
    }
}

fn lost(error: io::Error) -> Error {
    Error::system("reach the supervisor process", error)
}

fn setup(recipe: &Recipe, scratch: &Path) -> Setup {
    let mut variables: BTreeMap<OsString, OsString> = match recipe.confinement {
        Some(_) => BTreeMap::from([("HOME".into(), scratch.into())]),
        None => std::env::vars_os().collect(),
    };
    variables.insert("TMPDIR".into(), scratch.into());
    variables.extend(
        recipe.variables.iter().map(|variable| (variable.name.clone(), variable.value.clone())),
    );
    Setup {
        scratch: scratch.into(),
        working_folder: recipe.working_folder.as_deref().unwrap_or(scratch).into(),
        environment: variables
            .into_iter()
            .map(|(name, value)| [name, value].join("=".as_ref()))
            .collect(),
        rules: recipe.confinement.as_ref().map(|confinement| Rules {
            role: confinement.role,
            grants: confinement.access.grants(scratch),
        }),
    }
}

/// The use of one supervisor. Its folder keeps its files until the slot is dropped.
pub(crate) struct Slot<'a> {
    program: &'a Program,
    /// Taken only by `drop`.
    station: Option<Station>,
}

impl<'a> Slot<'a> {
    pub(super) fn lease(program: &'a Program) -> Result<Self> {
        let idle = lock(&program.idle).pop();
        let station = idle.map_or_else(|| Station::open(&program.recipe), Ok)?;
        Ok(Self { program, station: Some(station) })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.station().scratch
    }

    pub(crate) fn run(&mut self, call: &Call, stdin: &[u8]) -> Result<Run> {
        let failed = |error| Error::system("hold a program's input and output", error);
        let stdin = platform::input_file(stdin).map_err(failed)?;
        let output = platform::output_file().map_err(failed)?;
        let outcome = call.company.hold(|| {
            self.start(call, stdin.as_fd(), output.as_fd())?;
            self.finish()
        })?;
        let wanted =
            if outcome.breach.is_some() { BROKEN_RUN_OUTPUT } else { call.limits.output_bytes };
        let mut stdout = vec![0; output.metadata().map_err(failed)?.len().min(wanted) as usize];
        output.read_exact_at(&mut stdout, 0).map_err(failed)?;
        Ok(Run { outcome, stdout })
    }

    pub(super) fn start(
        &mut self,
        call: &Call,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<()> {
        let fixed = self.program.recipe.argv.iter().map(|word| call.limits.fill_in(word));
        let argv = fixed.chain(call.arguments.iter().cloned()).collect();
        let launch = Launch { argv, limits: call.limits, stderr: call.stderr };
        let station = self.station_mut();
        station.in_step = false;
        wire::send(&station.socket, &launch, &[stdin, stdout]).map_err(lost)
    }

    /// Readable once [`Slot::finish`] would not block.
    pub(super) fn finished(&self) -> BorrowedFd<'_> {
        self.station().socket.as_fd()
    }

    pub(super) fn finish(&mut self) -> Result<Outcome> {
        self.station_mut().reply()
    }

    /// Stops the run now. The supervisor ends with it.
    pub(super) fn cancel(&mut self) -> Result<Outcome> {
        self.station().socket.shutdown(Shutdown::Write).map_err(lost)?;
        let outcome = self.finish();
        self.station_mut().in_step = false;
        outcome
    }

    fn station(&self) -> &Station {
        self.station.as_ref().expect("a slot has its station until it is dropped")
    }

    fn station_mut(&mut self) -> &mut Station {
        self.station.as_mut().expect("a slot has its station until it is dropped")
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let reusable =
            |station: &Station| station.in_step && scratch::empty(&station.scratch).is_ok();
        if let Some(station) = self.station.take().filter(reusable) {
            lock(&self.program.idle).push(station);
        }
    }
}
