//! What a command says as it works. Commands print nothing, and every reporter reads these events.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use countercase_generator::Seed;

use super::report::{CaseReport, ProblemReport, Report};
use super::summary::{GenerateSummary, MachineSummary, ProblemListing, RunSummary};
use super::verdict::Verdict;
use crate::util::{Error, Exit, Result, pool};

pub(crate) enum Event<'a> {
    Warning(&'a str),
    /// Something that the user should know, though nothing is wrong.
    Note(&'a str),
    /// A step failed, and the command goes on.
    Failed(&'a Error),
    /// What is being worked on; of no interest once it is done.
    Status(&'a str),
    /// One more run is done.
    Advanced,
    /// Work of a known length, such as a submission's cases.
    StepsStarted {
        label: &'a str,
        steps: usize,
    },
    /// The next case in order, when a single submission is graded.
    CaseJudged(&'a CaseReport),
    StressStarted {
        seed: u64,
        stored: u64,
    },
    FailureFound {
        verdict: Verdict,
        runs: u64,
        bytes: usize,
    },
    ProblemVerified {
        report: &'a ProblemReport,
        strict: bool,
    },
    /// `--watch` waits for the next save.
    Watching,
    /// The user is to type an input.
    AwaitingInput,
    /// For a command that writes no report: the compiler's message.
    CompileFailed(&'a str),
    Ran(&'a RunSummary),
    /// An input or an answer that is the command's result, byte for byte.
    Output(&'a [u8]),
    InputValid(&'a Path),
    InputInvalid(&'a Error),
    Sampled {
        folder: &'a Path,
        count: u64,
        seed: Seed,
    },
    /// `score` is `None` if no map shows the mistake that was searched for.
    Searched {
        objective: &'a str,
        score: Option<u64>,
    },
    Generated(&'a GenerateSummary),
    /// `problem` is how the new problem is named on a command line.
    Initialised {
        problem: &'a Path,
        wrong_submission: &'a Path,
    },
    Exported {
        path: &'a Path,
        files: usize,
    },
    Listed(&'a [ProblemListing]),
    MachineChecked(&'a MachineSummary),
    Finished(&'a Report),
}

pub(crate) trait Reporter: Send + Sync {
    fn on_event(&self, event: &Event<'_>) -> Result<()>;
}

/// Hands each event to all of a command's reporters.
pub(crate) struct EventSink {
    reporters: Vec<Box<dyn Reporter>>,
    warned: Mutex<HashSet<String>>,
}

impl EventSink {
    pub(crate) fn new(reporters: Vec<Box<dyn Reporter>>) -> Self {
        Self { reporters, warned: Mutex::default() }
    }

    /// Every reporter gets the event, even if one before it fails.
    pub(crate) fn emit(&self, event: &Event<'_>) -> Result<()> {
        self.reporters.iter().map(|reporter| reporter.on_event(event)).fold(Ok(()), Result::and)
    }

    pub(crate) fn status(&self, doing: &str) -> Result<()> {
        self.emit(&Event::Status(doing))
    }

    /// Says each distinct thing once.
    pub(crate) fn warn(&self, message: &str) {
        if pool::lock(&self.warned).insert(message.to_owned()) {
            // Warnings go to standard error, whose failure leaves nowhere to report it.
            let _ = self.emit(&Event::Warning(message));
        }
    }

    /// Ends a command with its report.
    pub(crate) fn finish(&self, report: &Report) -> Result<Exit> {
        self.emit(&Event::Finished(report))?;
        Ok(report.exit())
    }
}
