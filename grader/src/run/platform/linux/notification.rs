//! System calls that the filter hands to the supervisor to decide.
//!
//! Only plain numbers among the arguments are judged, so the program cannot change them afterwards.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};

use super::filter::SIGNALLING;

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

    /// Whom the call would signal; `None` when it would start a thread or process.
    pub(super) fn signal_target(&self) -> Option<libc::pid_t> {
        let call = &self.notice.data;
        SIGNALLING.contains(&call.nr.into()).then_some(call.args[0] as libc::pid_t)
    }

    pub(super) fn answer(self, allowed: bool) {
        let mut response =
            libc::seccomp_notif_resp { id: self.notice.id, val: 0, error: 0, flags: 0 };
        if allowed {
            response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        } else {
            response.error = -libc::EPERM;
        }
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
