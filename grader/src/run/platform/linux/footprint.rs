//! Keeps the supervisor small, because a program's peak memory starts from its supervisor's.

use std::ffi::c_void;
use std::ops::Range;

/// Lets go of the code that was needed only to start, and resets the peak.
pub(super) fn shrink() {
    let page = rustix::param::page_size();
    for mapping in unchanged_mappings() {
        // One touch maps up to 2 MiB of a file, but never beyond a mapping. Giving every other
        // page a different hint makes each page a mapping of its own.
        for start in mapping.clone().step_by(2 * page) {
            advise(&(start..start + page), libc::MADV_RANDOM);
        }
        advise(&mapping, libc::MADV_DONTNEED);
    }
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

fn advise(range: &Range<usize>, advice: i32) {
    // SAFETY: the range is read-only and no page of it differs from its file, so whatever the
    // kernel drops comes back unchanged when it is next touched.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

/// The read-only mappings of files in which no page has been written.
fn unchanged_mappings() -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut current = None;
    for line in std::fs::read_to_string("/proc/self/smaps").unwrap_or_default().lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [addresses, "r--p" | "r-xp", _, _, _, path, ..] if path.starts_with('/') => {
                let parse = |address| usize::from_str_radix(address, 16).ok();
                current =
                    addresses.split_once('-').and_then(|(from, to)| Some(parse(from)?..parse(to)?));
            }
            ["Anonymous:", "0", _] => found.extend(current.take()),
            ["Anonymous:", ..] => current = None,
            _ => {}
        }
    }
    found
}
