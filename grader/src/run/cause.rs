//! Finds the shortage that could explain how a run ended.

use rustix::process::{Resource, getrlimit};

use super::outcome::{ExitStatus, LimitExceeded, Outcome};
use super::shortage::{MEMORY_REFUSED, OPEN_FILES, Shortage};
use super::sizes::stack_mib;
use crate::model::RunLimits;
use crate::util::MIB;

/// File systems refuse writes a little before their last block.
const NO_ROOM: u64 = 64 * 1024;
/// The jury's programs may write far more than they ever do.
const AMPLE_ROOM: u64 = 128 * MIB;

/// `free` is the least space that the scratch folder's disk was seen to have.
pub(super) fn shortage_behind(
    outcome: &Outcome,
    limits: &RunLimits,
    free: u64,
) -> Option<Shortage> {
    explain(outcome, limits, free, |resource| getrlimit(resource).maximum)
}

fn explain(
    outcome: &Outcome,
    limits: &RunLimits,
    free: u64,
    ceiling: impl Fn(Resource) -> Option<u64>,
) -> Option<Shortage> {
    let below = |resource, wanted: u64| ceiling(resource).filter(|&ceiling| ceiling < wanted);
    let says = |signs: &[&str]| outcome.sign_in_stderr(signs).is_some();
    let killed_by = |signals: &[i32]| matches!(outcome.status, ExitStatus::Signalled(signal) if signals.contains(&signal));
    if (killed_by(&[libc::SIGXFSZ]) || says(&["File too large", "EFBIG"]))
        && let Some(bytes) = below(Resource::Fsize, limits.output_bytes.max(limits.scratch_bytes))
    {
        return Some(Shortage::FileSize(bytes));
    }
    if outcome.exceeded.is_some_and(|limit| limit != LimitExceeded::Wall) {
        return None;
    }
    let is_low = free < limits.scratch_bytes.min(AMPLE_ROOM);
    if free < NO_ROOM
        || is_low && says(&["No space left", "ENOSPC"])
        || says(&["Disk quota exceeded"])
    {
        return Some(Shortage::DiskFull);
    }
    let of_limits = if outcome.exceeded.is_some() || outcome.status == ExitStatus::Exited(0) {
        None
    } else if killed_by(&[libc::SIGKILL, libc::SIGXCPU]) {
        below(Resource::Cpu, limits.cpu.as_secs() + 1).map(Shortage::CpuSeconds)
    } else if says(&["Too many open files", "too many open files"]) {
        below(Resource::Nofile, OPEN_FILES).map(Shortage::OpenFiles)
    } else if says(&["Resource temporarily unavailable", "can't start new thread", "native thread"])
        && below(Resource::Nproc, limits.tasks.into()).is_some()
    {
        Some(Shortage::Processes)
    } else if let Some(bytes) = ceiling(Resource::As).or(ceiling(Resource::Data)) {
        // Runtimes reserve far more than they use, so no finite limit is surely enough.
        Some(Shortage::AddressSpace { bytes, was_used_up: says(&MEMORY_REFUSED) })
    } else if killed_by(&[libc::SIGSEGV, libc::SIGBUS]) || says(&["overflowed its stack"]) {
        // A full stack is resident, but for the parts of large frames that were never touched.
        below(Resource::Stack, stack_mib(limits) * MIB).map(|bytes| Shortage::Stack {
            bytes,
            was_used_up: outcome.memory_kib * 1024 >= bytes / 4 * 3,
        })
    } else {
        None
    };
    of_limits.or(is_low.then_some(Shortage::DiskLow))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::run::fake::FakeRun;

    #[test]
    fn a_shortage_is_named_only_where_it_fits_the_way_that_the_run_ended() {
        use {ExitStatus::*, Resource as R, Shortage::*};
        let limits = RunLimits::generous(Duration::from_secs(5), 256, MIB);
        let (segv, plenty) = (Signalled(libc::SIGSEGV), u64::MAX);
        let stack = |bytes, was_used_up| Some(Stack { bytes, was_used_up });
        let address_space = |was_used_up| Some(AddressSpace { bytes: MIB, was_used_up });
        for (status, stderr, free, (resource, value), expected) in [
            (segv, "", plenty, (R::Stack, 8 * MIB), stack(8 * MIB, true)),
            (segv, "", plenty, (R::Stack, 64 * MIB), stack(64 * MIB, false)),
            (segv, "", plenty, (R::Stack, 2048 * MIB), None),
            (Exited(1), "", plenty, (R::Stack, 8 * MIB), None),
            (Signalled(libc::SIGKILL), "", plenty, (R::Cpu, 1), Some(CpuSeconds(1))),
            (Signalled(libc::SIGKILL), "", plenty, (R::Cpu, 60), None),
            (Signalled(libc::SIGXFSZ), "", plenty, (R::Fsize, 512), Some(FileSize(512))),
            (Exited(1), "Too many open files", plenty, (R::Nofile, 64), Some(OpenFiles(64))),
            (Exited(1), "Too many open files", plenty, (R::Nofile, 4096), None),
            (Exited(1), "std::bad_alloc", plenty, (R::As, MIB), address_space(true)),
            (Exited(1), "IndexError", plenty, (R::As, MIB), address_space(false)),
            (Exited(0), "", 0, (R::Core, 0), Some(DiskFull)),
            (Exited(1), "No space left on device", MIB, (R::Core, 0), Some(DiskFull)),
            (Exited(1), "No space left on device", plenty, (R::Core, 0), None),
            (Exited(0), "", MIB, (R::Core, 0), Some(DiskLow)),
        ] {
            let run = FakeRun { stderr: stderr.into(), ..FakeRun::default() };
            let outcome = Outcome { status, memory_kib: 9000, ..run.outcome() };
            let found =
                explain(&outcome, &limits, free, |asked| (asked == resource).then_some(value));
            assert_eq!(found, expected, "{status:?} {stderr} {resource:?}");
        }
    }
}
