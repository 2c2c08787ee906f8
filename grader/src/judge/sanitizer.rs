//! Reads from a sanitizer's report its cause and the line of the user's source.

use crate::build::{SourceNames, SourcePlace};
use crate::util::{files, text};

const ASAN: &str = "ERROR: AddressSanitizer: ";
const UBSAN: &str = " runtime error: ";
const ASSERTION: &str = "Assertion ";
const THROWN: &str = "terminate called after throwing an instance of ";
const PANIC: &str = " panicked at ";

/// The lines with which AddressSanitizer says what memory it was.
const DETAILS: [&str; 5] = [" of size ", " is located ", "freed by", "allocated by", "<== Memory"];
const FRAMES_SHOWN: usize = 3;

#[derive(Debug, PartialEq)]
pub(super) struct SanitizerReport {
    /// The cause and its place, and below them that line of the source.
    pub(super) message: String,
    /// The lines of the report that are about the user's program.
    pub(super) excerpt: String,
}

/// `stderr` must have had its names restored.
pub(super) fn read_sanitizer(stderr: &str, names: &SourceNames) -> Option<SanitizerReport> {
    let lines: Vec<_> = stderr.lines().collect();
    let (start, cause) = (0..lines.len()).find_map(|at| Some((at, cause_at(&lines[at..])?)))?;
    let report = &lines[start..];
    let message = match report.iter().find_map(|line| names.place_in(line)) {
        Some(place) => format!("{cause}, at {place}{}", source_line(&place).unwrap_or_default()),
        None => cause.clone(),
    };
    let (mut excerpt, mut frames) = (vec![cause], 0);
    for line in report.iter().map(|line| line.trim()) {
        if line.starts_with('#') {
            if let Some(place) = names.place_in(line)
                && frames < FRAMES_SHOWN
            {
                frames += 1;
                excerpt.push(format!("  at {place}"));
            }
        } else if DETAILS.iter().any(|detail| line.contains(detail)) {
            frames = 0;
            let words = line.split(' ').filter(|word| !word.contains("0x"));
            let plain = words.collect::<Vec<_>>().join(" ");
            excerpt.push(plain.replace(" at thread T0", "").replace(" by thread T0", ""));
        }
    }
    excerpt.dedup();
    Some(SanitizerReport { message, excerpt: excerpt.join("\n") })
}

/// `Some` if a report starts with the first of `lines`.
fn cause_at(lines: &[&str]) -> Option<String> {
    let (line, next) = (lines[0], lines.get(1).map_or("", |next| next.trim()));
    let after = |words: &str| Some(line.split_once(words)?.1);
    let cause = if let Some(rest) = after(ASAN) {
        match rest.split(" on ").next()?.split(": ").next()? {
            "SEGV" => "invalid memory access".into(),
            "FPE" => "division by zero".into(),
            "ABRT" => "aborted".into(),
            kind => kind.into(),
        }
    } else if let Some(rest) = after(UBSAN) {
        rest.into()
    } else if let Some(rest) = after(ASSERTION).filter(|rest| rest.ends_with("' failed.")) {
        let meaning =
            if rest.contains("< this->size()") { ": an index is out of range" } else { "" };
        format!("assertion {}{meaning}", rest.trim_end_matches('.'))
    } else if let Some(thrown) = after(THROWN) {
        let what = next.strip_prefix("what():").map(|what| format!(": {}", what.trim()));
        format!("uncaught {}{}", thrown.trim_matches('\''), what.unwrap_or_default())
    } else {
        after(PANIC).filter(|_| line.starts_with("thread '")).map(|_| next.into())?
    };
    Some(text::head(cause.as_bytes(), 200))
}

fn source_line(place: &SourcePlace<'_>) -> Option<String> {
    let source = files::read(place.file, files::SOURCE_LIMIT).ok()?;
    let source = countercase_solver::text::tidy(&source).bytes;
    let line = source.split(|&byte| byte == b'\n').nth(place.line.checked_sub(1)?)?;
    Some(format!("\n{}", text::head(line.trim_ascii(), 200)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stderr: &str) -> Option<SanitizerReport> {
        read_sanitizer(stderr, &SourceNames::of_file("absent.cpp", "absent.cpp"))
    }

    #[test]
    fn each_kind_of_report_gives_its_cause_and_the_users_line() {
        for (stderr, message) in [
            (
                "absent.cpp:4:9: runtime error: division by zero\n #0 0x1 in main absent.cpp:4",
                "division by zero, at absent.cpp:4",
            ),
            (
                "debug absent.cpp:1\n/usr/v.h:11: f(): Assertion '__n < this->size()' failed.\n\
                 ==1==ERROR: AddressSanitizer: ABRT on unknown address\n\
                 #4 0x1 in f /usr/absent.cpp:11\n#5 0x2 in main absent.cpp:3",
                "assertion '__n < this->size()' failed: an index is out of range, at absent.cpp:3",
            ),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  at",
                "uncaught std::out_of_range: at",
            ),
            (
                "thread 'main' (7) panicked at absent.cpp:2:5:\nattempt to add with overflow",
                "attempt to add with overflow, at absent.cpp:2",
            ),
        ] {
            assert_eq!(read(stderr).unwrap().message, message);
        }
        assert_eq!(read("Assertion is a word, and I panicked at it"), None);
    }

    #[test]
    fn the_excerpt_keeps_what_is_about_the_users_program() {
        let report = read(
            "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6 at pc 0x5\n\
             READ of size 4 at 0x6 thread T0\n    #0 0x5 in main absent.cpp:7\n    #1 0x7 in _start\n\n\
             0x6 is located 0 bytes to the right of 12-byte region [0x1,0x6)\n\
             allocated by thread T0 here:\n    #0 0x7 in new a.cpp:9\n    #1 0x5 in main absent.cpp:5\n\
             Shadow bytes around the buggy address:\n  0x0c: fa fa",
        );
        assert_eq!(
            report.unwrap().excerpt,
            "heap-buffer-overflow\nREAD of size 4\n  at absent.cpp:7\n\
             is located 0 bytes to the right of 12-byte region\nallocated here:\n  at absent.cpp:5"
        );
    }
}
