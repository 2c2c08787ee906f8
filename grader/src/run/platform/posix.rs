//! System calls that both runners share.

use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;
use std::{io, ptr};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::interface::{Reaped, Usage};
use crate::model::RunLimits;
use crate::run::outcome::ExitStatus;
use crate::run::shortage::OPEN_FILES;
use crate::run::sizes::stack_mib;
use crate::util::MIB;

/// Makes the supervisor deaf to signals, and sheds what programs must not inherit from the user's
/// shell: ignored signals and open files.
pub(crate) fn prepare_supervisor() {
    let mut all = MaybeUninit::uninit();
    // SAFETY: `sigfillset` initialises the set before it is read, and no handler is installed.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, all.as_ptr(), ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    let open_files = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for number in open_files.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()) {
        if number > 2 {
            // SAFETY: only a flag is set, and a number that is not open gives an error.
            unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}

/// The kernel's limits for one run. They back up the supervisor's finer watch.
#[derive(Clone, Copy)]
pub(super) struct KernelLimits([(Resource, Rlimit); 5]);

impl KernelLimits {
    pub(super) fn new(limits: &RunLimits) -> Self {
        let within = |resource, soft: u64, hard: Option<u64>| {
            let ceiling = getrlimit(resource).maximum;
            let lowered = |wanted: u64| Some(ceiling.map_or(wanted, |ceiling| ceiling.min(wanted)));
            (resource, Rlimit { current: lowered(soft), maximum: hard.map_or(ceiling, lowered) })
        };
        let fixed = |resource, value| within(resource, value, Some(value));
        // This limit counts whole seconds and can fire early, so it is set well past the true one.
        let seconds = (limits.cpu + Duration::from_millis(1100)).as_secs();
        Self([
            within(Resource::Cpu, seconds, Some(seconds + 1)),
            // Programs may raise this one, as contest templates do; memory is watched anyway.
            within(Resource::Stack, stack_mib(limits) * MIB, None),
            fixed(Resource::Fsize, limits.output_bytes.max(limits.scratch_bytes) + 1),
            fixed(Resource::Nofile, OPEN_FILES),
            fixed(Resource::Core, 0),
        ])
    }

    /// The soft and the hard limit on `resource`, which must be one of these.
    #[cfg(target_os = "linux")]
    pub(super) fn on(&self, resource: Resource) -> [u64; 2] {
        let found = self.0.iter().find(|(own, _)| *own == resource);
        let Rlimit { current, maximum } = found.expect("it is one of the limits").1;
        [current, maximum].map(|limit| limit.unwrap_or(u64::MAX))
    }

    /// Sets the limits and unblocks signals. It allocates nothing, so it may run before `exec`.
    pub(super) fn enter(&self) -> io::Result<()> {
        for (resource, limit) in self.0 {
            setrlimit(resource, limit)?;
        }
        let mut none = MaybeUninit::uninit();
        // SAFETY: `sigemptyset` initialises the set before it is read.
        unsafe {
            libc::sigemptyset(none.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        }
        Ok(())
    }
}

/// Collects one child that has ended, without waiting.
pub(super) fn reap() -> Reaped {
    let mut status = 0;
    let mut used = MaybeUninit::<libc::rusage>::zeroed();
    // Without this flag Linux overlooks children made by `clone` with an unusual exit signal.
    #[cfg(target_os = "linux")]
    let options = libc::WNOHANG | libc::__WALL;
    #[cfg(not(target_os = "linux"))]
    let options = libc::WNOHANG;
    // SAFETY: both pointers are valid for writes, and all zeros is a valid `rusage`.
    let (id, used) = unsafe {
        (libc::wait4(-1, &raw mut status, options, used.as_mut_ptr()), used.assume_init())
    };
    if id <= 0 {
        return if id == 0 { Reaped::StillRunning } else { Reaped::NoChildren };
    }
    let status = std::process::ExitStatus::from_raw(status);
    let status = status
        .code()
        .map_or_else(|| ExitStatus::Signalled(status.signal().unwrap_or(0)), ExitStatus::Exited);
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_per_kib = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    let usage = Usage {
        cpu: time(used.ru_utime) + time(used.ru_stime),
        memory_kib: used.ru_maxrss as u64 / units_per_kib,
        ..Usage::default()
    };
    Reaped::Child { id, status, usage }
}
