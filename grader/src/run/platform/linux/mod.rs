//! The Linux runner. It needs no root, cgroups or user namespaces.
//!
//! The supervisor takes on the seccomp filter itself, once, and each program inherits it: loading a
//! filter for every run would cost more than everything else here together. Landlock is entered by
//! the program alone, which also walls it off from its supervisor.

mod activity;
mod filter;
mod footprint;
mod landlock;
mod notification;
mod server;
mod spawn;
mod tree;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{Pid, PidfdFlags};
use rustix::thread::{CapabilitySet, CapabilitySets};

pub(super) use self::activity::activity_under;
use self::filter::BypassToken;
use self::notification::{SeccompNotification, SystemCall};
use self::server::{Confiner, Server};
use self::tree::Tree;
use super::interface::{Features, Platform, Reaped, SpawnRequest, Usage};
use super::posix;
use crate::model::RunLimits;
use crate::run::wire::Setup;

pub(super) fn features(landlock_ceiling: Option<u32>) -> Features {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).take(2).flat_map(str::parse).collect();
    let seccomp = filter::is_supported();
    Features {
        landlock_version: landlock::version().min(landlock_ceiling.unwrap_or(u32::MAX)),
        seccomp,
        notifications: seccomp && version[..] >= [5, 5][..],
        process_tree: std::path::Path::new("/proc/self/stat").exists(),
    }
}

pub(super) struct Linux {
    ruleset: Option<OwnedFd>,
    listener: Option<OwnedFd>,
    token: BypassToken,
    exit: Option<OwnedFd>,
    tree: Tree,
    server: Option<Server>,
    /// For the present run; nothing if that is cold.
    server_share: Option<Usage>,
    scratch: PathBuf,
    /// At least the number of tasks alive; they are counted afresh when this reaches the limit.
    tasks_granted: u32,
}

impl Linux {
    pub(super) fn prepare(setup: &Setup, features: Features) -> io::Result<Self> {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let _ = rustix::thread::set_name(c"countercase");
        let mut linux = Self {
            ruleset: None,
            listener: None,
            token: BypassToken::random()?,
            exit: None,
            tree: Tree::new(std::fs::metadata(&setup.scratch)?.dev()),
            server: None,
            server_share: None,
            scratch: setup.scratch.clone().into(),
            tasks_granted: 0,
        };
        if let Some(rules) = &setup.rules {
            linux.ruleset = landlock::ruleset(&rules.grants, features.landlock_version)?;
            drop_privileges()?;
            if features.seccomp {
                linux.listener = filter::install(rules.role, features, linux.token)?;
            }
        }
        footprint::shrink();
        Ok(linux)
    }

    fn begin_run(&mut self, leader: libc::pid_t) {
        self.tree.forget();
        self.tasks_granted = 1;
        self.exit = Pid::from_raw(leader)
            .and_then(|id| rustix::process::pidfd_open(id, PidfdFlags::empty()).ok());
    }

    /// Its share of the present run stays charged.
    fn end_server(&mut self) {
        self.server_share();
        (self.server, self.tree.server) = (None, None);
    }
}

/// Root keeps only its right to open other users' files, which Landlock then bounds.
fn drop_privileges() -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

impl Platform for Linux {
    fn start(&mut self, start: &SpawnRequest<'_>) -> io::Result<libc::pid_t> {
        self.server_share = None;
        let leader = spawn::spawn(start, self.ruleset.as_ref(), self.token)?;
        self.begin_run(leader);
        Ok(leader)
    }

    fn start_server(
        &mut self,
        argv: &[OsString],
        environment: &[OsString],
        limits: &RunLimits,
    ) -> io::Result<libc::pid_t> {
        self.end_server();
        let (ruleset, listener) = (self.ruleset.as_ref(), self.listener.as_ref());
        let confiner = Confiner { ruleset, listener, token: self.token };
        let id = self.server.insert(Server::start(argv, environment, limits, confiner)?).id;
        self.tree.server = Some(id);
        Ok(id)
    }

    fn has_server(&self) -> bool {
        self.server.is_some()
    }

    fn check_server(&mut self) {
        if self.server.as_mut().is_some_and(|server| !server.has_kept_still(&self.tree)) {
            self.end_server();
        }
    }

    fn fork_server(&mut self, start: &SpawnRequest<'_>) -> Option<libc::pid_t> {
        let (ruleset, listener) = (self.ruleset.as_ref(), self.listener.as_ref());
        let server = self.server.as_mut()?;
        server.begin_run();
        let Ok(leader) = server.fork(start, Confiner { ruleset, listener, token: self.token })
        else {
            self.end_server();
            return None;
        };
        self.server_share = Some(Usage::default());
        self.begin_run(leader);
        Some(leader)
    }

    fn server_share(&mut self) -> Usage {
        if let (Some(share), Some(server)) = (&mut self.server_share, &self.server) {
            *share = share.max(server.share());
        }
        self.server_share.unwrap_or_default()
    }

    fn reap(&mut self) -> Reaped {
        match (posix::reap(), self.tree.server) {
            (Reaped::Child { id, .. }, Some(server)) if id == server => {
                self.end_server();
                self.reap()
            }
            (Reaped::StillRunning, Some(_)) if self.tree.children().is_empty() => {
                Reaped::NoChildren
            }
            (reaped, _) => reaped,
        }
    }

    fn kill(&mut self, leader: libc::pid_t, has_children: bool) {
        if has_children {
            // A signal to the group cannot be outrun by forking. Only unconfined programs can leave it.
            self.token.kill(-leader);
            self.tree.children().into_iter().for_each(|child| self.token.kill(child));
        }
    }

    fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        self.exit.as_ref().map(AsFd::as_fd)
    }

    fn notifications(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    fn answer_notification(&mut self, leader: libc::pid_t, limits: &RunLimits) -> bool {
        let Some(notification) = self.listener.as_ref().and_then(SeccompNotification::receive)
        else {
            return true;
        };
        match notification.call() {
            SystemCall::Signal(target) => {
                notification.answer(
                    target == 0 || target == -leader || tree::group_of(target) == Some(leader),
                );
                return true;
            }
            SystemCall::NamelessFile => {
                // `tempfile_in` alone would use `O_TMPFILE`, and so wait for this very process.
                match tempfile::NamedTempFile::new_in(&self.scratch) {
                    Ok(file) => notification.answer_with_file(&file.into_file()),
                    Err(error) => notification.fail(error.raw_os_error().unwrap_or(libc::EIO)),
                }
                return true;
            }
            SystemCall::NewTask if Some(notification.caller()) == self.tree.server => {
                notification.answer(false);
                return true;
            }
            SystemCall::NewTask => {}
        }
        if self.tasks_granted >= limits.tasks {
            self.tasks_granted = self.tree.count_tasks(limits.tasks);
        }
        self.tasks_granted += 1;
        // One that asks too much is killed while it waits, so it cannot go on to hide the refusal.
        let allowed = self.tasks_granted <= limits.tasks;
        if allowed {
            notification.answer(true);
        }
        allowed
    }

    fn run_queue_time(&self) -> Duration {
        self.tree.run_queue_time()
    }

    fn poll(&mut self, limits: &RunLimits, reaped_cpu: Duration) -> Usage {
        self.check_server();
        self.tree.poll(limits.tasks, reaped_cpu)
    }
}

pub(super) fn input_file(bytes: &[u8]) -> io::Result<File> {
    let file = File::from(rustix::fs::memfd_create(
        "input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    file.write_all_at(bytes, 0)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    Ok(file)
}

pub(super) fn output_file() -> io::Result<File> {
    let file = rustix::fs::memfd_create("output", MemfdFlags::CLOEXEC)?;
    // Processes that share the file would otherwise race for its position and overwrite each other.
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file.into())
}
