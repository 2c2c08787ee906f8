//! System calls that the filter hands to the supervisor to decide.
//!
//! Only plain numbers among the arguments are judged, so the program cannot change them afterwards.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};

use super::filter::{OPENING, SIGNALLING};

/// What the program wants.
pub(super) enum SystemCall {
    NewTask,
    Signal(libc::pid_t),
    /// A temporary file without a name. The C library's `tmpfile` asks for one in `/tmp`, whatever
    /// `TMPDIR` says.
    NamelessFile,
}

pub(super) struct SeccompNotification<'a> {
    listener: &'a OwnedFd,
    notice: libc::seccomp_notif,
}

impl<'a> SeccompNotification<'a> {
    /// `None` when the caller has died or been interrupted meanwhile.
    pub(super) fn receive(listener: &'a OwnedFd) -> Option<Self> {
        let mut notice = MaybeUninit::<libc::seccomp_notif>::zeroed();
        // SAFETY: the kernel wants a zeroed notice to fill, and all zeros is a valid one.
        unsafe {
            let status = libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                notice.as_mut_ptr(),
            );
            (status == 0).then(|| Self { listener, notice: notice.assume_init() })
        }
    }

    /// The thread that makes the call.
    pub(super) fn caller(&self) -> libc::pid_t {
        self.notice.pid.cast_signed()
    }

    pub(super) fn call(&self) -> SystemCall {
        let call = &self.notice.data;
        if SIGNALLING.contains(&call.nr.into()) {
            SystemCall::Signal(call.args[0] as libc::pid_t)
        } else if OPENING.iter().any(|opening| opening.number == libc::c_long::from(call.nr)) {
            SystemCall::NamelessFile
        } else {
            SystemCall::NewTask
        }
    }

    pub(super) fn answer(self, allowed: bool) {
        if allowed {
            self.respond(0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
        } else {
            self.fail(libc::EPERM);
        }
    }

    pub(super) fn fail(self, errno: i32) {
        self.respond(0, -errno, 0);
    }

    /// Makes `file` the call's result. Before Linux 5.9 the call goes on as it was made.
    pub(super) fn answer_with_file(self, file: &File) {
        let request = libc::seccomp_notif_addfd {
            id: self.notice.id,
            flags: 0,
            srcfd: file.as_raw_fd().cast_unsigned(),
            newfd: 0,
            newfd_flags: 0,
        };
        // SAFETY: the request is fully initialised, and the kernel only reads it.
        let number = unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ADDFD,
                &raw const request,
            )
        };
        if number < 0 { self.answer(true) } else { self.respond(number.into(), 0, 0) }
    }

    fn respond(self, val: i64, error: i32, flags: u32) {
        let mut response = libc::seccomp_notif_resp { id: self.notice.id, val, error, flags };
        // SAFETY: the response is fully initialised. The call fails only if the caller is gone.
        unsafe {
            libc::ioctl(
                self.listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &raw mut response,
            )
        };
    }
}
