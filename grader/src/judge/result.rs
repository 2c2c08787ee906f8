//! One input to judge, the result of judging it, and what a report keeps of that.

use std::path::Path;

use super::compare::first_mismatch;
use super::diff::short_diff;
use crate::model::{
    Case, CaseData, CaseReport, CaseSettings, DialogueLine, FailureDetails, Points, Problem,
    Verdict,
};
use crate::run::Outcome;
use crate::util::text;

const EXCERPT_BYTES: usize = 2000;

/// Enough for the largest map, so that a report can draw it.
const MAP_BYTES: usize = 48 * 1024;

/// What an output is held against.
#[derive(Clone, Copy)]
pub(crate) enum Answer<'a> {
    Known(&'a [u8]),
    /// None is known. A checker gets the output in its place, and can still say that it is illegal.
    OwnOutput,
    /// Any output will do.
    Unchecked,
}

impl<'a> Answer<'a> {
    /// Empty unless it is known.
    pub(crate) fn bytes(self) -> &'a [u8] {
        match self {
            Self::Known(bytes) => bytes,
            Self::OwnOutput | Self::Unchecked => b"",
        }
    }
}

pub(crate) struct TestInput<'a> {
    pub(crate) input: &'a [u8],
    pub(crate) answer: Answer<'a>,
    pub(crate) settings: &'a CaseSettings,
    /// A folder whose files the submission finds in its working folder.
    pub(crate) files: Option<&'a Path>,
}

impl<'a> TestInput<'a> {
    pub(crate) fn of_case(case: &'a Case, data: &'a CaseData<'_>) -> Self {
        Self {
            input: &data.input,
            answer: data.answer.as_deref().map_or(Answer::OwnOutput, Answer::Known),
            settings: &case.settings,
            files: case.files.as_deref(),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct TestResult {
    pub(crate) verdict: Verdict,
    pub(crate) outcome: Outcome,
    pub(crate) message: Option<String>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) points: Option<Points>,
    pub(crate) rerun_alone: bool,
    pub(super) dialogue: Option<Vec<DialogueLine>>,
    /// What a testlib interactor wrote for the checker, if no answer is known.
    pub(super) interactor_output: Vec<u8>,
    /// What a report shows in place of the end of standard error.
    pub(super) stderr_excerpt: Option<String>,
}

impl TestResult {
    pub(crate) fn passed(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    pub(crate) fn report(&self, name: &str) -> CaseReport {
        CaseReport {
            name: name.into(),
            verdict: self.verdict,
            cpu: self.outcome.cpu,
            wall: self.outcome.wall,
            memory_kib: self.outcome.memory_kib,
            rerun_alone: self.rerun_alone,
            points: self.points,
            message: self.message.clone(),
            failure: None,
        }
    }

    pub(crate) fn details(
        &self,
        problem: &Problem,
        test: &TestInput<'_>,
        rerun: String,
    ) -> FailureDetails {
        let comparison = &test.settings.comparison;
        let mut diff = Vec::new();
        // A checker's rejection, too, is easier to understand beside the answer.
        if self.verdict == Verdict::Wa
            && !problem.is_interactive()
            && let Answer::Known(answer) = test.answer
            && let Some(mismatch) = first_mismatch(comparison, answer, &self.stdout)
        {
            diff = short_diff(comparison, answer, &self.stdout, &mismatch);
        }
        FailureDetails {
            input: text::head(
                test.input,
                if problem.maps.is_some() { MAP_BYTES } else { EXCERPT_BYTES },
            ),
            expected: text::head(test.answer.bytes(), EXCERPT_BYTES),
            actual: text::head(&self.stdout, EXCERPT_BYTES),
            diff,
            dialogue: self.dialogue.clone(),
            stderr: self.stderr_excerpt.clone().unwrap_or_else(|| self.outcome.stderr()),
            rerun,
        }
    }

    /// Whether two failures are of one kind: the same verdict, and for a crash the same exit status.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict
            && (self.verdict != Verdict::Re || self.outcome.status == other.outcome.status)
    }
}
