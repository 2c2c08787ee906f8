//! The messages between the grader and a supervisor.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, FdFlags, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::outcome::STDERR_SHOWN;
use crate::model::RunLimits;
use crate::util::Result;

/// The first message to a supervisor. It replies with a `Reply<()>`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(super) scratch: OsString,
    pub(super) working_folder: OsString,
    /// Each as `NAME=value`.
    pub(super) environment: Vec<OsString>,
    pub(super) rules: Option<SandboxRules>,
    pub(super) runtime_mib: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SandboxRules {
    pub(super) role: Role,
    pub(super) grants: Vec<Grant>,
}

/// What kind of program is confined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Asks the supervisor before each new thread or process.
    #[default]
    Direct,
    /// Starts processes unasked, since a signal during the asking would make a shell's `fork` fail.
    Script,
    /// Like a script. Its changes to modes and times are ignored where others' are refused.
    Compiler,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub(super) path: OsString,
    pub(super) right: Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Right {
    List,
    Read,
    Write,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Run(RunRequest),
    /// Replaces the server. The reply is a `Reply<Reply<pid_t>>`, whose inner error says why there is none.
    Serve {
        argv: Vec<OsString>,
        limits: RunLimits,
    },
    /// More wall time for the run in progress, if there still is one. It has no reply.
    Extend(Duration),
}

/// One run, sent with its standard input and output. The reply is a `Reply<Outcome>`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RunRequest {
    pub(super) argv: Vec<OsString>,
    pub(super) limits: RunLimits,
    pub(super) stderr: Stderr,
    /// Fork it from the server, with the arguments from this one on. If that fails, it starts cold.
    pub(super) warm_from: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stderr {
    KeepTail,
    /// For a verdict or a report that stands there, before a text of any length.
    KeepLongTail,
    /// For a run whose standard error is passed on.
    KeepMebibyte,
    IntoStdout,
}

impl Stderr {
    /// How much of its end is kept.
    pub(super) fn kept_bytes(self) -> usize {
        match self {
            Self::KeepTail | Self::IntoStdout => STDERR_SHOWN,
            // testlib cuts its messages at 32,000 bytes.
            Self::KeepLongTail => 64 << 10,
            Self::KeepMebibyte => 1 << 20,
        }
    }
}

pub(super) type Reply<T> = Result<T, String>;

pub(super) struct Received<T> {
    pub(super) message: T,
    pub(super) files: Vec<OwnedFd>,
}

const HEADER: usize = size_of::<u32>();

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    frame[..HEADER].copy_from_slice(&length.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| {
        rustix::net::sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<Received<T>> {
    let mut header = [0; HEADER];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let arrived = retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut header)],
            &mut control,
            RecvFlags::empty(),
        )
    })?
    .bytes;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    for file in &files {
        rustix::io::fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut header[arrived..])?;
    let mut body = vec![0; (u32::from_le_bytes(header) as usize).saturating_sub(HEADER)];
    socket.read_exact(&mut body)?;
    let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
    Ok(Received { message, files })
}

/// Waits until one of `files` is readable or closed, or the time is up, and tells which are.
pub(super) fn readable<const N: usize>(
    files: [Option<BorrowedFd<'_>>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let watch = |file| PollFd::from_borrowed_fd(file, PollFlags::IN);
    let ready = ready(files.map(|file| file.map(watch)).into(), timeout)?;
    Ok(std::array::from_fn(|index| ready[index]))
}

/// Like [`readable`], for files that may be awaited in other ways.
pub(super) fn ready(
    files: Vec<Option<PollFd<'_>>>,
    timeout: Option<Duration>,
) -> io::Result<Vec<bool>> {
    let mut watched: Vec<_> = files.iter().flatten().cloned().collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match rustix::event::poll(&mut watched, timeout.as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = watched.iter().map(|file| !file.revents().is_empty());
    Ok(files.iter().map(|file| file.is_some() && ready.next() == Some(true)).collect())
}
