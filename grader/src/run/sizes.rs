//! The stack and heap sizes that suit a memory limit.

use std::ffi::{OsStr, OsString};

use crate::model::RunLimits;

/// A little over the memory limit, so that deep recursion is judged by memory alone. It is finite
/// because each new thread reserves as much, and the JVM takes at most 1 GiB.
pub(super) fn stack_mib(limits: &RunLimits) -> u64 {
    (limits.memory_mib + 8).clamp(64, 1024)
}

/// Replaces `{heap_mib}`, `{young_mib}`, `{stack_mib}` and `{stack_kib}`, for runtimes that size
/// themselves.
pub(super) fn fill_in_sizes(word: &OsStr, limits: &RunLimits) -> OsString {
    let Some(word) = word.to_str().filter(|word| word.contains('{')) else {
        return word.to_owned();
    };
    // A runtime needs about 32 MiB beside its heap, and must collect before the limit.
    let heap = limits.memory_mib.saturating_sub(32).max(limits.memory_mib / 2).max(8);
    word.replace("{heap_mib}", &heap.to_string())
        .replace("{young_mib}", &(heap / 16).max(2).to_string())
        .replace("{stack_mib}", &stack_mib(limits).to_string())
        .replace("{stack_kib}", &((stack_mib(limits) - 1) * 1024).to_string())
        .into()
}
