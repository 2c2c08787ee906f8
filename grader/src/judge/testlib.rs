//! Reads the verdict of a program that was written with testlib.h.
//!
//! The exit code is not enough: `_pc(N)` exits with N, which may be any other verdict's code. So the
//! line that testlib prints last to standard error decides, where it agrees with the code.

use super::crash::shows_a_crash;
use crate::run::Outcome;

/// Under `TESTSYS`, `_pc(N)` exits with this much more.
const PARTIAL_BASE: u32 = 50;
const POINTS_CODE: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TestlibVerdict {
    Accepted,
    Rejected,
    /// `quitp`. It is not said how many there are to be had.
    Points(f64),
    /// `_pc` and `quitpi`, whose text need not be a number.
    PartlyRight(Option<f64>),
    Failed,
}

pub(super) struct TestlibReport<'a> {
    pub(super) verdict: TestlibVerdict,
    /// From the verdict's line on, without what was printed for debugging.
    pub(super) message: &'a [u8],
}

pub(super) fn read_testlib(outcome: &Outcome) -> TestlibReport<'_> {
    let stderr = &outcome.stderr_tail[..];
    let Some(code) = outcome.code() else {
        return TestlibReport { verdict: TestlibVerdict::Failed, message: stderr };
    };
    let line_starts = memchr::memrchr_iter(b'\n', stderr).map(|end| end + 1).chain([0]);
    let stated = line_starts.into_iter().find_map(|start| {
        let line = stderr[start..].split(|&byte| byte == b'\n').next()?;
        let (offset, stated) = first_statement(line)?;
        Some(TestlibReport { verdict: stated.with_code(code)?, message: &stderr[start + offset..] })
    });
    stated.unwrap_or_else(|| {
        let has_crashed = code != 0 && shows_a_crash(stderr);
        let verdict = if has_crashed { TestlibVerdict::Failed } else { by_code(code) };
        TestlibReport { verdict, message: stderr }
    })
}

fn by_code(code: i32) -> TestlibVerdict {
    match code {
        0 => TestlibVerdict::Accepted,
        1 | 2 | 4 | 8 => TestlibVerdict::Rejected,
        _ => TestlibVerdict::Failed,
    }
}

/// The words with which a verdict's line begins.
enum Statement {
    /// One whose exit code says the same.
    Plain(TestlibVerdict),
    Partial(u32),
    Points(TestlibVerdict),
}

impl Statement {
    /// `None` if the code tells that these words were not the verdict.
    fn with_code(self, code: i32) -> Option<TestlibVerdict> {
        let gives_code = |value: u32| i32::from(value as u8) == code;
        match self {
            Self::Plain(verdict) if verdict == by_code(code) => Some(verdict),
            Self::Partial(points)
                if gives_code(points) || gives_code(points.wrapping_add(PARTIAL_BASE)) =>
            {
                Some(TestlibVerdict::PartlyRight(Some(points.into())))
            }
            Self::Points(verdict) if code == POINTS_CODE => Some(verdict),
            _ => None,
        }
    }
}

/// Debugging text may stand before it, and the rest of the line may quote the submission.
fn first_statement(line: &[u8]) -> Option<(usize, Statement)> {
    if line.starts_with(b"ok ") {
        return Some((0, Statement::Plain(TestlibVerdict::Accepted)));
    }
    (0..line.len()).find_map(|offset| Some((offset, statement_at(&line[offset..])?)))
}

fn statement_at(text: &[u8]) -> Option<Statement> {
    let after = |words: &str| text.strip_prefix(words.as_bytes());
    let points = |rest| number::<f64>(rest, b' ').filter(|points| points.is_finite());
    if ["wrong answer ", "wrong output format ", "unexpected eof "]
        .iter()
        .any(|words| after(words).is_some())
    {
        Some(Statement::Plain(TestlibVerdict::Rejected))
    } else if after("FAIL ").is_some() {
        Some(Statement::Plain(TestlibVerdict::Failed))
    } else if let Some(rest) = after("partially correct (") {
        number(rest, b')').map(Statement::Partial)
    } else if let Some(rest) = after("points points_info=") {
        Some(Statement::Points(TestlibVerdict::PartlyRight(points(rest))))
    } else {
        Some(Statement::Points(TestlibVerdict::Points(points(after("points ")?)?)))
    }
}

fn number<T: std::str::FromStr>(text: &[u8], end: u8) -> Option<T> {
    std::str::from_utf8(text.split(|&byte| byte == end).next()?).ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::TestlibVerdict::*;
    use super::*;
    use crate::run::FakeRun;

    #[test]
    fn the_last_line_that_agrees_with_the_exit_code_decides() {
        for (code, stderr, verdict) in [
            (0, "ok 3 numbers\n", Accepted),
            (0, "", Accepted),
            (0, "ok fine so far\npartially correct (0) nothing\n", PartlyRight(Some(0.0))),
            (0, "took 3 partially correct (256) x\nand more\n", PartlyRight(Some(256.0))),
            (0, "ok it printed partially correct (0) \n", Accepted),
            (1, "partially correct (1) one\n", PartlyRight(Some(1.0))),
            (1, "wrong answer got partially correct (1) \n", Rejected),
            (3, "partially correct (3) \n", PartlyRight(Some(3.0))),
            (3, "FAIL the answer is wrong\n", Failed),
            (7, "partially correct (7) \n", PartlyRight(Some(7.0))),
            (60, "partially correct (10) \n", PartlyRight(Some(10.0))),
            (7, "points 9 so far\npoints 0.5 half\n", Points(0.5)),
            (7, "counting points points 12\n", Points(12.0)),
            (7, "points points_info=7 info\n", PartlyRight(Some(7.0))),
            (7, "points points_info=a,b\n", PartlyRight(None)),
            (7, "n=1 points 7 fine\n", Points(7.0)),
            (7, "points 1e-3\r\n", Points(0.001)),
            (1, "Traceback (most recent call last):\nAssertionError\n", Rejected),
            (1, "Traceback (most recent call last):\nwrong answer it crashed\n", Rejected),
            (2, "panic: x\ngoroutine 1 [running]:\n", Failed),
            (7, "", Failed),
            (50, "", Failed),
        ] {
            let outcome = FakeRun { stderr: stderr.into(), ..FakeRun::exiting(code) }.outcome();
            assert_eq!(read_testlib(&outcome).verdict, verdict, "{code} {stderr}");
            assert_eq!(read_by_export(code, stderr), verdict, "{code} {stderr}");
        }
        for report in super::super::crash::REPORTS {
            assert_eq!(read_by_export(1, report), Failed, "{report}");
        }
    }

    /// An exported package reads the verdict with a script, which must agree.
    fn read_by_export(code: i32, stderr: &str) -> TestlibVerdict {
        let script = include_str!("../formats/icpc/export/scripts/testlib_verdict.sh");
        let script = format!("{script}printf %s \"$1\" | testlib_verdict {code} -");
        let output = std::process::Command::new("sh").args(["-c", &script, "sh", stderr]).output();
        let said = String::from_utf8(output.unwrap().stdout).unwrap();
        match said.split_whitespace().collect::<Vec<_>>()[..] {
            ["accepted"] => Accepted,
            ["rejected"] => Rejected,
            ["failed"] => Failed,
            ["points", points] => Points(points.parse().unwrap()),
            ["partial", ref points @ ..] => {
                PartlyRight(points.first().map(|it| it.parse().unwrap()))
            }
            _ => panic!("{said}"),
        }
    }
}
