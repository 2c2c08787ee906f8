//! The conventions of checkers and interactors: ICPC's and testlib's.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::crash::{shows_a_crash, uncaught_error};
use super::jury_program::JuryProgram;
use super::testlib::{TestlibVerdict, read_testlib};
use crate::model::{Points, Problem, Protocol};
use crate::run::{Lease, Outcome, RunOptions, Stderr};
use crate::util::{Error, Result, files, text};

const MESSAGE_BYTES: usize = 1000;

/// A checker or an interactor.
pub(crate) struct Checker {
    pub(crate) program: JuryProgram,
    protocol: Option<Protocol>,
    /// Without a score to add to, a case passes only with full marks.
    pub(super) is_scored: bool,
    has_percentages: bool,
    /// What the jury's submissions are expected to be told. It is kept when a message is cut.
    pub(super) expected_messages: Vec<String>,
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
    checker: &'a Checker,
    program: &'a JuryProgram,
    protocol: Protocol,
    arguments: &'a [String],
    pub(super) lease: Box<dyn Lease + 'a>,
}

impl Checker {
    pub(super) fn new(program: JuryProgram, problem: &Problem) -> Self {
        let rules = problem.submissions.iter().flat_map(|submission| &submission.expected);
        Self {
            program,
            protocol: problem.programs.protocol,
            is_scored: problem.scoring.is_scored,
            has_percentages: problem.scoring.is_scored && problem.scoring.has_percentages,
            expected_messages: rules.filter_map(|rule| rule.message.clone()).collect(),
        }
    }

    pub(super) fn protocol(&self) -> Result<Protocol> {
        self.program.protocol(self.protocol)
    }

    fn passes(&self, verdict: TestlibVerdict) -> bool {
        match verdict {
            TestlibVerdict::Accepted => true,
            TestlibVerdict::Points(points) | TestlibVerdict::PartlyRight(Some(points))
                if self.is_scored =>
            {
                points > 0.0
            }
            TestlibVerdict::Points(points) => points >= 1.0,
            TestlibVerdict::PartlyRight(_) | TestlibVerdict::Rejected | TestlibVerdict::Failed => {
                false
            }
        }
    }

    fn message_in(&self, bytes: &[u8]) -> Option<String> {
        let words = Some(bytes.trim_ascii()).filter(|words| !words.is_empty())?;
        let mut message = text::head(words, MESSAGE_BYTES);
        for expected in &self.expected_messages {
            if !message.contains(expected)
                && memchr::memmem::find(words, expected.as_bytes()).is_some()
            {
                message += &format!("\n{expected}…");
            }
        }
        Some(message)
    }

    pub(super) fn open<'a>(
        &'a self,
        answer: &[u8],
        arguments: &'a [String],
    ) -> Result<CheckerSession<'a>> {
        let lease = self.program.built()?.program.lease()?;
        files::place(&lease.folder().join("case.ans"), answer)?;
        files::create_folder(&lease.folder().join("feedback"))?;
        let protocol = self.protocol()?;
        Ok(CheckerSession { checker: self, program: &self.program, protocol, arguments, lease })
    }
}

impl<'a> CheckerSession<'a> {
    /// Puts `input` in place, and gives the options to run the program on it.
    pub(super) fn prepare(&self, input: &[u8]) -> Result<RunOptions> {
        files::place(&self.file("case.in"), input)?;
        let (names, arguments) = match self.protocol {
            Protocol::Icpc => (["case.in", "case.ans", "feedback/"], self.arguments),
            Protocol::Testlib => (["case.in", "case.out", "case.ans"], &[][..]),
        };
        Ok(RunOptions { stderr: Stderr::KeepLongTail, ..self.program.run_options() }
            .with_arguments(names.map(|name| self.file(name)))
            .with_arguments(arguments))
    }

    /// Tells from the end of a run alone whether it may have accepted.
    pub(super) fn acceptance(&self) -> impl Fn(&Outcome) -> bool + use<'a> {
        let (checker, protocol) = (self.checker, self.protocol);
        move |outcome| match protocol {
            Protocol::Icpc => outcome.code() == Some(42),
            Protocol::Testlib => checker.passes(read_testlib(outcome).verdict),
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
        self.result(&run.outcome, &run.stdout)
    }

    /// What a testlib interactor wrote for the checker.
    pub(super) fn transcript(&self) -> Result<Vec<u8>> {
        Ok(self.take_file("case.out")?.unwrap_or_default())
    }

    /// Neither protocol has a use for what was `printed`, but people put their reasons there.
    pub(super) fn result(&self, outcome: &Outcome, printed: &[u8]) -> Result<CheckResult> {
        let result = match self.protocol {
            // A full disk may have swallowed its score.
            _ if outcome.was_hindered() => None,
            Protocol::Icpc => self.icpc_result(outcome)?,
            Protocol::Testlib => self.testlib_result(outcome),
        };
        let mut result = result.ok_or_else(|| self.failure(outcome, printed))?;
        if !result.accepted && result.message.is_none() {
            result.message = self.checker.message_in(printed);
        }
        Ok(result)
    }

    fn failure(&self, outcome: &Outcome, printed: &[u8]) -> Error {
        let said = format!(
            "{}\n{}",
            text::head(printed, MESSAGE_BYTES).trim(),
            self.program.stderr_of(outcome)
        );
        let error = self.program.failure(outcome).with_output(said.trim());
        // The third argument is a folder under one protocol, and a file under the other.
        let mistook = |signs: &[&str]| outcome.sign_in_stderr(signs).is_some();
        let is_verdict =
            matches!(outcome.code(), Some(0..=3)) && !shows_a_crash(&outcome.stderr_tail);
        match self.protocol {
            Protocol::Icpc if is_verdict || mistook(&["IsADirectory", "Is a directory", "EISDIR"]) => {
                error.with_remedy(
                    "it must exit with 42 or 43, and if it follows testlib's conventions, pass --protocol testlib",
                )
            }
            Protocol::Testlib
                if matches!(outcome.code(), Some(42 | 43)) || mistook(&["judgemessage.txt"]) =>
            {
                error.with_remedy("it seems to follow the ICPC conventions, so pass --protocol icpc")
            }
            _ => error,
        }
    }

    /// `None` if it gave no verdict.
    fn testlib_result(&self, outcome: &Outcome) -> Option<CheckResult> {
        let report = read_testlib(outcome);
        let points = match report.verdict {
            TestlibVerdict::Accepted => {
                return Some(CheckResult { accepted: true, ..CheckResult::default() });
            }
            TestlibVerdict::Failed => return None,
            TestlibVerdict::Rejected => None,
            TestlibVerdict::Points(points) => Some(points),
            TestlibVerdict::PartlyRight(points) => points,
        };
        let assertion = uncaught_error(&text::decode(report.message));
        let message = assertion.or_else(|| self.checker.message_in(report.message));
        Some(CheckResult {
            accepted: self.checker.passes(report.verdict),
            message,
            points: points.map(|points| {
                if self.checker.has_percentages {
                    Points::Multiplier(points.clamp(0.0, 100.0) / 100.0)
                } else {
                    Points::Score(points)
                }
            }),
            next_pass: None,
        })
    }

    /// `None` if it gave no verdict.
    fn icpc_result(&self, outcome: &Outcome) -> Result<Option<CheckResult>> {
        let accepted = match outcome.code() {
            Some(42) => true,
            Some(43) => false,
            _ => return Ok(None),
        };
        let points = self.icpc_points()?;
        let next_pass = self.take_file("feedback/nextpass.in")?;
        if next_pass.is_some() && !accepted {
            return Err(self.program.fault("wrote nextpass.in for an output that it rejected"));
        }
        let mut message = match self.message_in_file("feedback/judgemessage.txt")? {
            None => self.message_in_file("feedback/teammessage.txt")?,
            message => message,
        };
        if message.is_none() && !accepted {
            message = self.checker.message_in(&outcome.stderr_tail);
        }
        let falls_short = match points {
            Some(Points::Score(score)) => score <= 0.0,
            Some(Points::Multiplier(share)) => share < 1.0,
            None => false,
        };
        let is_partial = falls_short && !self.checker.is_scored && next_pass.is_none();
        Ok(Some(CheckResult { accepted: accepted && !is_partial, message, points, next_pass }))
    }

    fn message_in_file(&self, name: &str) -> Result<Option<String>> {
        let path = self.file(name);
        if !path.is_file() {
            return Ok(None);
        }
        Ok(self.checker.message_in(&files::read(&path, files::DATA_LIMIT)?))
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
