//! Tells a runtime's report of an uncaught error from a program's own words.

use crate::run::Outcome;
use crate::util::text;

/// How Python, Java, Node.js, Go, Mono and C++ begin one. Most then exit with 1 or 2, as a checker that
/// rejects may.
pub(super) const REPORTS: [&str; 6] = [
    "Traceback (most recent call last)",
    "Exception in thread \"",
    "Node.js v",
    "goroutine 1 [",
    "Unhandled Exception:",
    "terminate called after throwing",
];

/// A failed assertion is meant, and so is no crash.
pub(super) fn shows_a_crash(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    let begins_one = |line: &str| REPORTS.iter().any(|start| line.starts_with(start));
    stderr.lines().any(begins_one) && !stderr.contains("AssertionError")
}

/// Whether a program that failed did so by an assertion, or by an exit code of its own choice.
pub(super) fn seems_meant(outcome: &Outcome) -> bool {
    outcome.sign_in_stderr(&["Assertion", "assertion"]).is_some()
        || outcome.code().is_some() && !shows_a_crash(&outcome.stderr_tail)
}

/// Whether it crashed because there was nothing more to read.
pub(super) fn tripped_over_end_of_input(outcome: &Outcome) -> bool {
    let signs = [
        "EOFError",
        "StopIteration",
        "NoSuchElementException",
        "readLine()\" is null",
        "base 10: ''",
        ", got 0)",
        "panic: EOF",
        "what():  sto",
        "iostream error",
    ];
    shows_a_crash(&outcome.stderr_tail) && outcome.sign_in_stderr(&signs).is_some()
}

/// The line that names an uncaught error, as Python, Java and Mono print it.
pub(super) fn uncaught_error(stderr: &str) -> Option<String> {
    let lines: Vec<_> = stderr.lines().collect();
    let of_java =
        |line: &&str| Some(line.strip_prefix(REPORTS[1])?.split_once("\" ")?.1.to_owned());
    let of_mono = || lines.windows(2).find(|pair| pair[0] == REPORTS[4]).map(|pair| pair[1].into());
    // The start of a long traceback may have been cut off.
    let is_frame = |line: &&str| line.starts_with("  File \"");
    let of_python = || {
        let mut after_frames = lines[lines.iter().rposition(is_frame)?..].iter();
        after_frames.find(|line| !line.starts_with(' ')).map(|&line| line.into())
    };
    let line: String = lines.iter().find_map(of_java).or_else(of_mono).or_else(of_python)?;
    Some(text::head(line.as_bytes(), 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_found_among_its_frames() {
        for (stderr, error) in [
            (
                "…ne 3\n  File \"a.py\", line 8, in f\n    f()\nRecursionError: deep\n",
                Some("RecursionError: deep"),
            ),
            (
                "debug\nException in thread \"main\" java.lang.Error: x\n\tat A.main",
                Some("java.lang.Error: x"),
            ),
            (
                "\nUnhandled Exception:\nSystem.Exception: x\n  at P.Main",
                Some("System.Exception: x"),
            ),
            ("an Error of my own\n", None),
        ] {
            assert_eq!(uncaught_error(stderr).as_deref(), error);
        }
    }
}
