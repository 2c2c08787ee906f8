//! The seccomp filter: the system calls that Landlock leaves open and a submission must not have.
//!
//! It is assembled here because `seccompiler` has no action that asks a supervisor.

use std::ffi::c_long;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

use crate::run::platform::interface::Features;
use crate::run::wire::Role;

/// `AUDIT_ARCH_*` of this build. Calls through any other ABI have other numbers.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};

/// Calls from this number on are newer than this filter, or x32's. They look absent.
const FIRST_UNKNOWN: u32 = 451;

/// Refused outright.
const FORBIDDEN: &[c_long] = &[
    // The network, and other processes' sockets.
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_process_madvise,
    libc::SYS_kcmp,
    libc::SYS_pidfd_getfd,
    libc::SYS_pidfd_send_signal,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_migrate_pages,
    libc::SYS_move_pages,
    libc::SYS_setsid,
    // Memory and state that no limit counts, or that outlive the run.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Ways around this filter or Landlock.
    libc::SYS_io_uring_setup,
    libc::SYS_io_uring_enter,
    libc::SYS_io_uring_register,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_syslog,
    libc::SYS_open_by_handle_at,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    libc::SYS_truncate,
    libc::SYS_getxattr,
    libc::SYS_lgetxattr,
];

/// They change a file's mode, owner, times or attributes, which Landlock does not guard.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Allowed only with 0, meaning the caller, as their first argument.
const SELF_ONLY: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

const FORKING: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

/// Their first argument is whom to signal.
pub(super) const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

pub(super) struct OpeningCall {
    pub(super) number: c_long,
    flags_argument: u32,
}

pub(super) const OPENING: &[OpeningCall] = &[
    OpeningCall { number: libc::SYS_openat, flags_argument: 2 },
    #[cfg(target_arch = "x86_64")]
    OpeningCall { number: libc::SYS_open, flags_argument: 1 },
];

const IOCTLS: &[libc::Ioctl] = &[
    libc::FIONREAD,
    libc::FIONBIO,
    libc::FIOCLEX,
    libc::FIONCLEX,
    libc::SECCOMP_IOCTL_NOTIF_RECV,
    libc::SECCOMP_IOCTL_NOTIF_SEND,
    libc::SECCOMP_IOCTL_NOTIF_ADDFD,
];

const NAMESPACES: i32 =
    libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET;
const F_SETOWN_EX: i32 = 15;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const DENY: u32 = fail(libc::EPERM);

const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// A random word that exempts the supervisor's own `clone`, `kill` and `setpgid` from the filter.
/// It travels as their unused third argument. `exec` leaves no trace of it in the program.
#[derive(Clone, Copy)]
pub(super) struct BypassToken(u64);

impl BypassToken {
    pub(super) fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    pub(super) fn word(self) -> usize {
        self.0 as usize
    }

    /// A negative `target` names a process group. One that is already gone is no fault.
    pub(super) fn kill(self, target: libc::pid_t) {
        // SAFETY: the call takes plain numbers.
        unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, self.word()) };
    }

    /// Makes a child, or with 0 the caller, the leader of a new process group.
    pub(super) fn lead_new_group(self, process: libc::pid_t) -> io::Result<()> {
        // SAFETY: the call takes plain numbers.
        let status = unsafe { libc::syscall(libc::SYS_setpgid, process, 0, self.word()) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Allows the call if it carries the token, and else goes on.
    fn exempts(self) -> Vec<sock_filter> {
        let [low, high] = [self.0 as u32, (self.0 >> 32) as u32];
        vec![
            load(argument(2)),
            jump(BPF_JEQ, low, 0, 3),
            load(argument(2) + 4),
            jump(BPF_JEQ, high, 0, 1),
            ret(ALLOW),
        ]
    }
}

pub(super) fn is_supported() -> bool {
    let action = libc::SECCOMP_RET_KILL_PROCESS;
    // SAFETY: this operation only reads the action.
    let status = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action)
    };
    status == 0 && ARCHITECTURE.is_some()
}

/// Puts this process and its descendants under the filter. Gives the file that notifications come by.
pub(super) fn install(
    role: Role,
    features: Features,
    token: BypassToken,
) -> io::Result<Option<OwnedFd>> {
    if features.notifications {
        let program = assemble(role, features, token, Some(libc::SECCOMP_RET_USER_NOTIF));
        match load_into_kernel(&program, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
            // SAFETY: with this flag the kernel returns a new file that nothing else owns.
            Ok(listener) => return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) })),
            // A process has one listener at most, and WSL and some containers have taken it.
            Err(error) if error.raw_os_error() == Some(libc::EBUSY) => {}
            Err(error) => return Err(error),
        }
    }
    load_into_kernel(&assemble(role, features, token, None), 0).map(|_| None)
}

fn load_into_kernel(instructions: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_ptr().cast_mut(),
    };
    // Older kernels otherwise turn on a speculation defence that slows the program being timed.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` describes `instructions`, which the kernel only reads.
    let result = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as i32) }
}

fn assemble(
    role: Role,
    features: Features,
    token: BypassToken,
    ask: Option<u32>,
) -> Vec<sock_filter> {
    let new_task = if role == Role::Direct { ask.unwrap_or(ALLOW) } else { ALLOW };
    // With nobody to ask, signals are refused; `abort` then ends the program by another signal.
    let signal = if features.landlock_version >= 6 { ALLOW } else { ask.unwrap_or(DENY) };
    let metadata = if role == Role::Compiler { fail(0) } else { DENY };
    let mut program = vec![
        load(ARCHITECTURE_OFFSET),
        jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
        ret(libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER_OFFSET),
        jump(BPF_JGE, FIRST_UNKNOWN, 0, 1),
        ret(fail(libc::ENOSYS)),
    ];
    let mut on = |calls: &[c_long], body: Vec<sock_filter>| {
        for &call in calls {
            program.push(jump(BPF_JEQ, call as u32, 0, body.len() as u8));
            program.extend(&body);
        }
    };
    if let Some(ask) = ask {
        for call in OPENING {
            let (flags, nameless) = (call.flags_argument, libc::O_TMPFILE);
            on(&[call.number], by_argument(flags, nameless as u32, &[nameless], ask, ALLOW));
        }
    }
    let no_namespaces =
        vec![load(argument(0)), jump(BPF_JSET, NAMESPACES as u32, 0, 1), ret(DENY), ret(new_task)];
    on(&[libc::SYS_clone], [token.exempts(), no_namespaces].concat());
    // Its flags lie behind a pointer. Every C library falls back on `clone`.
    on(&[libc::SYS_clone3], vec![ret(fail(libc::ENOSYS))]);
    // Older Go does not expect it to refuse an output in append mode, but does expect this.
    on(&[libc::SYS_copy_file_range], vec![ret(fail(libc::ENOSYS))]);
    on(FORKING, vec![ret(new_task)]);
    on(SIGNALLING, [token.exempts(), vec![ret(signal)]].concat());
    on(&[libc::SYS_setpgid], [token.exempts(), vec![ret(DENY)]].concat());
    // Mono names its own threads by number, and reports a refusal on standard output. So the call is
    // skipped, and seems to succeed.
    on(&[libc::SYS_sched_setscheduler], by_argument(0, u32::MAX, &[0], ALLOW, fail(0)));
    on(SELF_ONLY, by_argument(0, u32::MAX, &[0], ALLOW, DENY));
    on(
        &[libc::SYS_ioctl],
        by_argument(
            1,
            u32::MAX,
            &IOCTLS.iter().map(|&code| code as i32).collect::<Vec<_>>(),
            ALLOW,
            fail(libc::ENOTTY),
        ),
    );
    // A file's owner is sent SIGIO, and a lease holds up whoever opens the file next.
    on(
        &[libc::SYS_fcntl],
        by_argument(1, u32::MAX, &[libc::F_SETOWN, F_SETOWN_EX, libc::F_SETLEASE], DENY, ALLOW),
    );
    // A connected pair is only a pipe, but a datagram pair can send to any address.
    on(
        &[libc::SYS_socketpair],
        by_argument(1, 0xF, &[libc::SOCK_STREAM, libc::SOCK_SEQPACKET], ALLOW, DENY),
    );
    // It takes any amount of disk in an instant.
    on(&[libc::SYS_fallocate], vec![ret(fail(libc::EOPNOTSUPP))]);
    on(METADATA, vec![ret(metadata)]);
    on(FORBIDDEN, vec![ret(DENY)]);
    program.push(ret(ALLOW));
    program
}

/// Gives `listed` if the masked low half of an argument is one of `values`, and else `otherwise`.
fn by_argument(
    index: u32,
    mask: u32,
    values: &[i32],
    listed: u32,
    otherwise: u32,
) -> Vec<sock_filter> {
    let mut body = vec![load(argument(index)), instruction(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0)];
    body.extend(values.iter().flat_map(|&value| [jump(BPF_JEQ, value as u32, 0, 1), ret(listed)]));
    body.push(ret(otherwise));
    body
}

const NUMBER_OFFSET: u32 = std::mem::offset_of!(libc::seccomp_data, nr) as u32;
const ARCHITECTURE_OFFSET: u32 = std::mem::offset_of!(libc::seccomp_data, arch) as u32;

fn argument(index: u32) -> u32 {
    std::mem::offset_of!(libc::seccomp_data, args) as u32 + 8 * index
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn jump(test: u32, value: u32, skip_if_so: u8, skip_if_not: u8) -> sock_filter {
    instruction(BPF_JMP | test | BPF_K, value, skip_if_so, skip_if_not)
}

fn ret(action: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, action, 0, 0)
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt, jf, k }
}
