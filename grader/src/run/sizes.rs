//! The stack and heap sizes that suit a memory limit.

use std::ffi::{OsStr, OsString};

use crate::model::RunLimits;

/// A little over the memory limit, so that deep recursion is judged by memory alone. It is finite
/// because each new thread reserves as much, and the JVM takes at most 1 GiB.
pub(super) fn stack_mib(limits: &RunLimits) -> u64 {
    (limits.memory_mib + 8).clamp(64, 1024)
}

/// The most that a garbage-collected heap may hold. An idle runtime takes about 32 MiB beside it.
fn heap_mib(limits: &RunLimits) -> u64 {
    limits.memory_mib.saturating_sub(32).max(limits.memory_mib * 3 / 4).max(8)
}

/// The memory at which a run is stopped. A runtime that needs `runtime_mib` beside its heap must
/// be able to fill the heap, since only then does it have to collect.
pub(super) fn memory_ceiling_mib(limits: &RunLimits, runtime_mib: u64) -> u64 {
    match runtime_mib {
        0 => limits.memory_mib,
        _ => limits.memory_mib.max(heap_mib(limits).saturating_add(runtime_mib)),
    }
}

/// Replaces the names of sizes, and `{scratch}`, for runtimes that must be told of them.
pub(super) fn fill_in_run(word: &OsStr, limits: &RunLimits, scratch: &OsStr) -> OsString {
    let Some(word) = word.to_str().filter(|word| word.contains('{')) else {
        return word.to_owned();
    };
    let sized = word
        .replace("{heap_mib}", &heap_mib(limits).to_string())
        .replace("{young_mib}", &(heap_mib(limits) / 16).max(2).to_string())
        .replace("{stack_mib}", &stack_mib(limits).to_string())
        .replace("{stack_kib}", &((stack_mib(limits) - 1) * 1024).to_string());
    sized.split("{scratch}").map(OsStr::new).collect::<Vec<_>>().join(scratch)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn half_of_any_limit_fits_in_the_old_generation_and_a_full_heap_under_the_ceiling() {
        for memory_mib in [32, 48, 64, 100, 128, 256, 2048] {
            let limits = RunLimits::generous(Duration::from_secs(1), memory_mib, 1);
            let size = |name: &str| -> u64 {
                fill_in_run(name.as_ref(), &limits, "".as_ref()).to_str().unwrap().parse().unwrap()
            };
            let heap = size("{heap_mib}");
            assert!(heap - size("{young_mib}") >= memory_mib / 2 + 4 && heap < memory_mib);
            assert_eq!(memory_ceiling_mib(&limits, 64), heap + 64);
            assert_eq!(memory_ceiling_mib(&limits, 0), memory_mib);
        }
    }
}
