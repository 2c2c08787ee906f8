//! The conventions of checkers and interactors: ICPC's and testlib's.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::jury_program::JuryProgram;
use crate::model::{Points, Protocol};
use crate::run::{Lease, Outcome, RunOptions};
use crate::util::{Result, files, text};

const MESSAGE_BYTES: usize = 1000;

/// A checker or an interactor.
pub(crate) struct Checker {
    pub(crate) program: JuryProgram,
    pub(super) protocol: Option<Protocol>,
}

/// What a checker made of an output.
#[derive(Debug, Default)]
pub(crate) struct CheckResult {
    pub(crate) accepted: bool,
    pub(crate) message: Option<String>,
    pub(crate) points: Option<Points>,
    /// The input for another pass.
    pub(crate) next_pass: Option<Vec<u8>>,
}

/// A checker at work on one case. Its feedback folder lasts from pass to pass.
pub(super) struct CheckerSession<'a> {
    program: &'a JuryProgram,
    protocol: Protocol,
    arguments: &'a [String],
    pub(super) lease: Box<dyn Lease + 'a>,
}

impl Checker {
    pub(super) fn open<'a>(
        &'a self,
        answer: &[u8],
        arguments: &'a [String],
    ) -> Result<CheckerSession<'a>> {
        let lease = self.program.built()?.program.lease()?;
        files::place(&lease.folder().join("case.ans"), answer)?;
        files::create_folder(&lease.folder().join("feedback"))?;
        let protocol = self.program.protocol(self.protocol)?;
        Ok(CheckerSession { program: &self.program, protocol, arguments, lease })
    }
}

impl CheckerSession<'_> {
    /// Puts `input` in place, and gives the options to run the program on it.
    pub(super) fn prepare(&self, input: &[u8]) -> Result<RunOptions> {
        files::place(&self.file("case.in"), input)?;
        let (names, arguments) = match self.protocol {
            Protocol::Icpc => (["case.in", "case.ans", "feedback/"], self.arguments),
            Protocol::Testlib => (["case.in", "case.out", "case.ans"], &[][..]),
        };
        Ok(self
            .program
            .run_options()
            .with_arguments(names.map(|name| self.file(name)))
            .with_arguments(arguments))
    }

    pub(super) fn accepting_code(&self) -> i32 {
        match self.protocol {
            Protocol::Icpc => 42,
            Protocol::Testlib => 0,
        }
    }

    pub(super) fn check(&mut self, input: &[u8], output: &[u8]) -> Result<CheckResult> {
        let options = self.prepare(input)?;
        let stdin = match self.protocol {
            Protocol::Icpc => output,
            Protocol::Testlib => {
                files::place(&self.file("case.out"), output)?;
                b""
            }
        };
        let run = self.lease.run(&options, stdin)?;
        self.result(&run.outcome)
    }

    /// What a testlib interactor wrote for the checker.
    pub(super) fn transcript(&self) -> Result<Vec<u8>> {
        Ok(self.take_file("case.out")?.unwrap_or_default())
    }

    pub(super) fn result(&self, outcome: &Outcome) -> Result<CheckResult> {
        match self.protocol {
            Protocol::Icpc => self.icpc_result(outcome),
            Protocol::Testlib => self.testlib_result(outcome),
        }
    }

    fn testlib_result(&self, outcome: &Outcome) -> Result<CheckResult> {
        let message = message_in(&outcome.stderr_tail);
        let points =
            || message.as_ref()?.strip_prefix("points ")?.split_whitespace().next()?.parse().ok();
        match (outcome.code(), points().map(Points::Score)) {
            (Some(0), _) => Ok(CheckResult { accepted: true, ..CheckResult::default() }),
            (Some(7), points @ Some(_)) => {
                Ok(CheckResult { accepted: true, points, ..CheckResult::default() })
            }
            (Some(1 | 2 | 4 | 8), _) => Ok(CheckResult { message, ..CheckResult::default() }),
            _ => Err(self.program.failure(outcome)),
        }
    }

    fn icpc_result(&self, outcome: &Outcome) -> Result<CheckResult> {
        let accepted = match outcome.code() {
            Some(42) => true,
            Some(43) => false,
            Some(0..=2) if outcome.stderr_tail.is_empty() => {
                return Err(self.program.fault(&format!(
                    "ended with {}, but must exit with 42 or 43 (for testlib's codes, pass --protocol testlib)",
                    outcome.status
                )));
            }
            _ => return Err(self.program.failure(outcome)),
        };
        let points = self.icpc_points()?;
        let next_pass = self.take_file("feedback/nextpass.in")?;
        if next_pass.is_some() && !accepted {
            return Err(self.program.fault("wrote nextpass.in for an output that it rejected"));
        }
        let written = |name| message_in(&std::fs::read(self.file(name)).ok()?);
        let mut message =
            written("feedback/judgemessage.txt").or_else(|| written("feedback/teammessage.txt"));
        if message.is_none() && !accepted {
            message = message_in(&outcome.stderr_tail);
        }
        Ok(CheckResult { accepted, message, points, next_pass })
    }

    fn icpc_points(&self) -> Result<Option<Points>> {
        let score = self.take_number("score.txt", f64::MIN..=f64::MAX)?;
        let multiplier = self.take_number("score_multiplier.txt", 0.0..=1.0)?;
        if score.is_some() && multiplier.is_some() {
            return Err(self.program.fault("wrote both score.txt and score_multiplier.txt"));
        }
        Ok(score.map(Points::Score).or(multiplier.map(Points::Multiplier)))
    }

    fn take_number(&self, name: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let Some(written) = self.take_file(&format!("feedback/{name}"))? else { return Ok(None) };
        match String::from_utf8_lossy(&written).trim().parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => {
                let shown = text::line(&text::head(&written, 40));
                Err(self
                    .program
                    .fault(&format!("wrote `{shown}` to {name}, which is no valid score")))
            }
        }
    }

    /// Reads and removes a file that the program may have left, so that the next pass starts without it.
    fn take_file(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.file(name);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = files::read(&path, files::DATA_LIMIT)?;
        let _ = std::fs::remove_file(path);
        Ok(Some(bytes))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.lease.folder().join(name)
    }
}

fn message_in(bytes: &[u8]) -> Option<String> {
    match bytes.trim_ascii() {
        [] => None,
        words => Some(text::head(words, MESSAGE_BYTES)),
    }
}
