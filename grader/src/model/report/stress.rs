//! What `stress` and `shrink` report.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::grade::{Diagnosis, FailureDetails};
use super::problem_name::ProblemName;
use crate::model::limits::CaseLimits;
use crate::model::verdict::Verdict;

pub(crate) const GUESSED_INPUT: &str =
    "this input rests on guessed rules; check that the statement allows it";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StressReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) submission: String,
    pub(crate) limits: CaseLimits,
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    /// An older report has none.
    #[serde(flatten)]
    pub(crate) coverage: Option<Coverage>,
    /// Why the search says little, though it found no failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) warning: Option<String>,
    /// Spent searching, without building and shrinking.
    #[serde(rename = "elapsed_ms", with = "crate::model::milliseconds")]
    pub(crate) elapsed: Duration,
    /// The size to which the reference's inputs were held because it was too slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) size_cap: Option<u64>,
    /// Likewise for their values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) value_cap: Option<u64>,
    /// The compiler's message, if the submission does not compile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) compile_error: Option<String>,
    /// The source of the spec, if it was learnt from the problem's inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) inferred_spec: Option<String>,
    pub(crate) counterexample: Option<Counterexample>,
    /// A failure on a change of a generator's input, which no validator has called legal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) possible_counterexample: Option<Counterexample>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slowest: Option<Slowest>,
}

impl StressReport {
    /// Before any input has been tried.
    pub(crate) fn empty(
        name: ProblemName,
        submission: &str,
        limits: CaseLimits,
        seed: u64,
    ) -> Self {
        Self {
            name,
            submission: submission.into(),
            limits,
            seed,
            runs: 0,
            coverage: Some(Coverage::default()),
            warning: None,
            elapsed: Duration::ZERO,
            size_cap: None,
            value_cap: None,
            compile_error: None,
            inferred_spec: None,
            counterexample: None,
            possible_counterexample: None,
            slowest: None,
        }
    }

    /// Settles [`StressReport::warning`], once all is counted.
    pub(crate) fn weigh(&mut self) {
        let weakness = match &self.possible_counterexample {
            Some(found) => Some(format!(
                "it fails on {}, which the generator did not write; if that input is legal, it is a counterexample",
                found.saved.first().map_or("an input", String::as_str)
            )),
            None => self.coverage.and_then(|coverage| coverage.weakness(self.runs)),
        };
        self.warning = if self.verdict() == Verdict::Ac { weakness } else { None };
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let found = self.counterexample.as_ref().map_or(Verdict::Ac, |found| found.verdict);
        if self.compile_error.is_some() { Verdict::Ce } else { found }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    /// Its `input` is whole.
    #[serde(flatten)]
    pub(crate) details: FailureDetails,
    /// No answer is known, so `expected` is empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unanswered: bool,
    /// Only rules that were guessed from the problem's inputs say that this one is legal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rests_on_guesses: bool,
    /// Where the input first came from.
    pub(crate) origin: String,
    /// Its place in the order of inputs, from 0, the same in every shard.
    pub(crate) position: u64,
    pub(crate) original_bytes: usize,
    pub(crate) shrinking: Shrinking,
    #[serde(rename = "shrink_ms", with = "crate::model::milliseconds")]
    pub(crate) shrink_time: Duration,
    pub(crate) shrink_runs: u64,
    pub(crate) flaky: Option<Flakiness>,
    pub(crate) diagnosis: Option<Diagnosis>,
    pub(crate) saved: Vec<String>,
}

impl Counterexample {
    /// What a reader must know before trusting it.
    pub(crate) fn caveat(&self) -> Option<&'static str> {
        self.rests_on_guesses.then_some(GUESSED_INPUT)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shrinking {
    Finished,
    OutOfTime,
    /// Nothing says which smaller inputs are valid.
    Unavailable,
    /// The failure is flaky, or no time was allowed.
    Skipped,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Flakiness {
    pub(crate) failed: u32,
    pub(crate) runs: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slowest {
    #[serde(rename = "cpu_ms", with = "crate::model::milliseconds")]
    pub(crate) cpu: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) origin: String,
    pub(crate) bytes: usize,
    pub(crate) saved: Vec<String>,
    pub(crate) rerun: String,
}
