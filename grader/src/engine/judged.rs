//! The result of judging one input, and what a report keeps of it.

use super::judge::Trial;
use crate::compare::{self, Mismatch};
use crate::problem::Problem;
use crate::report::{CaseReport, Evidence, Points, Verdict};
use crate::run::Outcome;
use crate::text;

const EXCERPT_BYTES: usize = 2000;
/// Enough for a built-in problem's largest map, so that a report can draw it.
const MAP_BYTES: usize = 48 * 1024;

#[derive(Debug)]
pub(super) struct Judged {
    pub(super) verdict: Verdict,
    pub(super) outcome: Outcome,
    pub(super) message: Option<String>,
    pub(super) stdout: Vec<u8>,
    pub(super) points: Option<Points>,
    pub(super) mismatch: Option<Mismatch>,
    pub(super) rerun_alone: bool,
}

impl Judged {
    pub(super) fn report(&self, name: &str) -> CaseReport {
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

    pub(super) fn evidence(&self, problem: &Problem, trial: &Trial<'_>, rerun: String) -> Evidence {
        let comparison = &trial.settings.comparison;
        // A checker's rejection is easier to understand beside the judge's answer.
        let by_default = || {
            comparison
                .mismatch(trial.answer, &self.stdout)
                .filter(|_| self.verdict == Verdict::Wa && !problem.is_dialogue())
        };
        let mismatch = self.mismatch.clone().or_else(by_default);
        Evidence {
            input: text::head(
                trial.input,
                if problem.builtin.is_some() { MAP_BYTES } else { EXCERPT_BYTES },
            ),
            expected: text::head(trial.answer, EXCERPT_BYTES),
            actual: text::head(&self.stdout, EXCERPT_BYTES),
            diff: mismatch
                .map(|mismatch| compare::diff(comparison, trial.answer, &self.stdout, &mismatch))
                .unwrap_or_default(),
            stderr: self.outcome.stderr(),
            rerun,
        }
    }

    /// Whether two failures are of one kind: the same verdict, and for a crash the same ending.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict
            && (self.verdict != Verdict::Re || self.outcome.ending == other.outcome.ending)
    }
}
