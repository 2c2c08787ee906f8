//! The conventions of checkers and interactors: ICPC's and testlib's.

use std::ffi::OsString;
use std::path::Path;

use super::{Part, Protocol};
use crate::error::Result;
use crate::report::Points;
use crate::run::{Call, Outcome, Slot};
use crate::{files, text};

const MESSAGE_BYTES: usize = 1000;

/// A checker or an interactor.
pub(crate) struct Checker {
    pub(crate) part: Part,
    pub(super) protocol: Option<Protocol>,
}

/// What a checker made of an output.
#[derive(Debug, Default)]
pub(crate) struct Ruling {
    pub(crate) accepted: bool,
    pub(crate) message: Option<String>,
    pub(crate) points: Option<Points>,
    /// The input for another pass.
    pub(crate) next_pass: Option<Vec<u8>>,
}

/// A checker at work on one case. Its feedback folder lasts from pass to pass.
pub(crate) struct Hearing<'a> {
    checker: &'a Checker,
    protocol: Protocol,
    arguments: &'a [String],
    pub(crate) slot: Slot<'a>,
}

impl Checker {
    pub(crate) fn protocol(&self) -> Result<Protocol> {
        self.part.protocol(self.protocol)
    }

    pub(crate) fn open<'a>(
        &'a self,
        answer: &[u8],
        arguments: &'a [String],
    ) -> Result<Hearing<'a>> {
        let slot = self.part.built()?.program.slot()?;
        files::place(&slot.folder().join("case.ans"), answer)?;
        files::create_folder(&slot.folder().join("feedback"))?;
        Ok(Hearing { checker: self, protocol: self.protocol()?, arguments, slot })
    }
}

impl Hearing<'_> {
    /// How to call the program on `input`.
    pub(crate) fn call(&self, input: &[u8]) -> Result<Call> {
        files::place(&self.slot.folder().join("case.in"), input)?;
        let (names, arguments) = match self.protocol {
            Protocol::Icpc => (["case.in", "case.ans", "feedback/"], self.arguments),
            Protocol::Testlib => (["case.in", "case.out", "case.ans"], &[][..]),
        };
        Ok(self
            .checker
            .part
            .call()
            .with(names.map(|name| OsString::from(self.slot.folder().join(name))))
            .with(arguments))
    }

    pub(crate) fn accepting_code(&self) -> i32 {
        if self.protocol == Protocol::Icpc { 42 } else { 0 }
    }

    pub(crate) fn check(&mut self, input: &[u8], output: &[u8]) -> Result<Ruling> {
        let call = self.call(input)?;
        if self.protocol == Protocol::Testlib {
            files::place(&self.slot.folder().join("case.out"), output)?;
        }
        let run =
            self.slot.run(&call, if self.protocol == Protocol::Icpc { output } else { b"" })?;
        self.ruling(&run.outcome)
    }

    /// What a testlib interactor wrote for the checker.
    pub(crate) fn transcript(&self) -> Result<Vec<u8>> {
        Ok(take(&self.slot.folder().join("case.out"))?.unwrap_or_default())
    }

    pub(crate) fn ruling(&self, outcome: &Outcome) -> Result<Ruling> {
        let part = &self.checker.part;
        let said = |bytes: &[u8]| {
            Some(text::head(bytes.trim_ascii(), MESSAGE_BYTES)).filter(|words| !words.is_empty())
        };
        let stderr = said(&outcome.stderr_end);
        if self.protocol == Protocol::Testlib {
            let points = || {
                stderr
                    .as_ref()?
                    .strip_prefix("points ")?
                    .split_whitespace()
                    .next()?
                    .parse()
                    .ok()
                    .map(Points::Score)
            };
            return match (outcome.code(), points()) {
                (Some(0), _) => Ok(Ruling { accepted: true, ..Ruling::default() }),
                (Some(7), Some(points)) => {
                    Ok(Ruling { accepted: true, points: Some(points), ..Ruling::default() })
                }
                (Some(1 | 2 | 4 | 8), _) => Ok(Ruling { message: stderr, ..Ruling::default() }),
                _ => Err(part.failure(outcome)),
            };
        }
        let accepted = match outcome.code() {
            Some(42) => true,
            Some(43) => false,
            Some(0..=2) if outcome.stderr_end.is_empty() => {
                return Err(part.fault(&format!("ended with {}, but must exit with 42 or 43 (for testlib's codes, pass --protocol testlib)", outcome.ending)));
            }
            _ => return Err(part.failure(outcome)),
        };
        let feedback = |name: &str| take(&self.slot.folder().join("feedback").join(name));
        let number = |name: &str, range: std::ops::RangeInclusive<f64>| {
            let Some(written) = feedback(name)? else { return Ok(None) };
            let number = String::from_utf8_lossy(&written)
                .trim()
                .parse()
                .ok()
                .filter(|number| range.contains(number));
            number.map(Some).ok_or_else(|| {
                part.fault(&format!(
                    "wrote `{}` to {name}, which is no valid score",
                    text::line(&text::head(&written, 40))
                ))
            })
        };
        let points = match (
            number("score.txt", f64::MIN..=f64::MAX)?,
            number("score_multiplier.txt", 0.0..=1.0)?,
        ) {
            (Some(_), Some(_)) => {
                return Err(part.fault("wrote both score.txt and score_multiplier.txt"));
            }
            (score, share) => score.map(Points::Score).or(share.map(Points::Multiplier)),
        };
        let next_pass = feedback("nextpass.in")?;
        if next_pass.is_some() && !accepted {
            return Err(part.fault("wrote nextpass.in for an output that it rejected"));
        }
        let written = |name| {
            std::fs::read(self.slot.folder().join("feedback").join(name))
                .ok()
                .and_then(|bytes| said(&bytes))
        };
        let message = written("judgemessage.txt")
            .or_else(|| written("teammessage.txt"))
            .or(stderr.filter(|_| !accepted));
        Ok(Ruling { accepted, message, points, next_pass })
    }
}

/// Reads and removes a file that a checker may have left, so that the next pass starts without it.
fn take(path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = path.is_file().then(|| files::read(path, files::DATA_LIMIT)).transpose()?;
    let _ = std::fs::remove_file(path);
    Ok(bytes)
}
