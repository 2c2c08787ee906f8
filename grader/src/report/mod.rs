//! The events that the engine emits, and the reporters that all read the same ones.

mod github;
mod html;
mod junit;
mod model;
pub(crate) mod terminal;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use github::GitHub;
pub(crate) use model::*;

use crate::error::{Error, Result};
use crate::files;

pub(crate) enum Event<'a> {
    Warning(&'a str),
    /// Something that the user should know, though nothing is wrong.
    Note(&'a str),
    /// What is being worked on; of no interest once it is done.
    Status(&'a str),
    /// Nothing is being worked on, and the command is about to print for itself.
    Idle,
    Grading {
        submission: &'a str,
        cases: usize,
    },
    /// The next case in order, when a single submission is graded.
    Judged(&'a CaseReport),
    /// One more run is done.
    Advanced,
    Hunting {
        seed: u64,
        stored: u64,
    },
    Found {
        verdict: Verdict,
        runs: u64,
        bytes: usize,
    },
    Verified {
        report: &'a ProblemReport,
        strict: bool,
    },
    Finished(&'a Report),
}

pub(crate) trait Reporter: Send + Sync {
    fn hear(&self, event: &Event<'_>) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Json,
    Junit,
    Html,
}

/// Writes the finished report to a file, or to standard output for `-`.
pub(crate) struct Document {
    pub(crate) medium: Medium,
    pub(crate) path: PathBuf,
}

impl Document {
    pub(crate) fn takes_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    fn write(&self, report: &Report, out: &mut impl Write) -> io::Result<()> {
        match self.medium {
            Medium::Json => serde_json::to_writer(&mut *out, report)?,
            Medium::Junit => {
                junit::render(report).serialize(&mut *out).map_err(io::Error::other)?
            }
            Medium::Html => html::write(report, out)?,
        }
        writeln!(out).and_then(|()| out.flush())
    }
}

impl Reporter for Document {
    fn hear(&self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Finished(report) if self.takes_stdout() => self
                .write(report, &mut io::BufWriter::new(io::stdout().lock()))
                .map_err(stdout_failed),
            Event::Finished(report) => {
                files::write_with(&self.path, |file| self.write(report, file))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn stdout_failed(error: io::Error) -> Error {
    Error::writing("standard output".as_ref(), &error)
}

/// What a reporter of plain text says about a failure, below its message.
fn describe(evidence: &Evidence) -> String {
    let diff = evidence
        .diff
        .iter()
        .map(|line| format!("{} {}\n", line.change.sign(), line.visible()))
        .collect::<String>();
    let stderr = if evidence.stderr.is_empty() {
        String::new()
    } else {
        format!("stderr:\n{}\n", crate::text::block(evidence.stderr.trim_end()))
    };
    format!("{diff}{stderr}rerun: {}", crate::text::line(&evidence.rerun))
}
