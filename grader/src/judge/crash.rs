//! Tells a runtime's report of an uncaught error from a program's own words.

/// How Python, Java, Node.js, Go and Mono begin one. They then exit with 1 or 2, as a checker that
/// rejects may.
const REPORTS: [&str; 5] = [
    "Traceback (most recent call last)",
    "Exception in thread \"",
    "Node.js v",
    "goroutine 1 [",
    "Unhandled Exception:",
];

/// A failed assertion is meant, and so is no crash.
pub(super) fn shows_a_crash(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    let begins_one = |line: &str| REPORTS.iter().any(|start| line.starts_with(start));
    stderr.lines().any(begins_one) && !stderr.contains("AssertionError")
}
