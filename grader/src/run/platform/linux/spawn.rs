//! Starts a program without copying the supervisor's memory.

use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::Signal;

use super::filter::BypassToken;
use crate::run::platform::interface::SpawnRequest;
use crate::run::platform::posix::KernelLimits;

const CHILD_STACK: usize = 32 * 1024;

/// What the child needs. It shares the supervisor's memory, so it must not allocate.
struct Child<'a> {
    start: &'a SpawnRequest<'a>,
    argv: &'a [*const c_char],
    environment: &'a [*const c_char],
    limits: KernelLimits,
    ruleset: Option<&'a OwnedFd>,
    token: BypassToken,
    failure: Option<io::Error>,
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    words.iter().map(|word| Ok(CString::new(word.as_bytes())?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

pub(super) fn spawn(
    start: &SpawnRequest<'_>,
    ruleset: Option<&OwnedFd>,
    token: BypassToken,
) -> io::Result<libc::pid_t> {
    let (argv, environment) = (c_strings(start.argv)?, c_strings(start.environment)?);
    let mut child = Child {
        start,
        argv: &pointers(&argv),
        environment: &pointers(&environment),
        limits: KernelLimits::new(start.limits),
        ruleset,
        token,
        failure: None,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK / size_of::<u128>()];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let stack_top = stack.as_mut_ptr_range().end.cast();
    // SAFETY: CLONE_VFORK suspends this process until the child has called `exec` or exited, so the
    // child has `stack` and `child` to itself. The kernel ignores the token, as no flag asks for the
    // pointer in whose place it travels.
    let id =
        unsafe { libc::clone(child_main, stack_top, flags, (&raw mut child).cast(), token.word()) };
    if id < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(failure) = child.failure {
        // SAFETY: a null status pointer is allowed.
        unsafe { libc::waitpid(id, ptr::null_mut(), 0) };
        return Err(failure);
    }
    Ok(id)
}

extern "C" fn child_main(argument: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and does not touch it until this process is done with it.
    let child = unsafe { &mut *argument.cast::<Child<'_>>() };
    child.failure = child.exec().err();
    127
}

impl Child<'_> {
    fn exec(&self) -> io::Result<Infallible> {
        self.token.lead_new_group(0)?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let [stdin, stdout, stderr] = self.start.streams;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        self.limits.enter()?;
        // SAFETY: the ruleset is an open file, and both lists are C strings that end with a null.
        unsafe {
            let enter = |ruleset: &OwnedFd| {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            };
            if self.ruleset.map_or(0, enter) == 0 {
                libc::execve(self.argv[0], self.argv.as_ptr(), self.environment.as_ptr());
            }
        }
        Err(io::Error::last_os_error())
    }
}
