//! What became of the mutants of a problem's right programs.

use serde::{Deserialize, Serialize};

use super::grade::FailureDetails;
use crate::model::finding::{Check, Finding};
use crate::model::verdict::Verdict;
use crate::util::text;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MutationReport {
    pub(crate) seed: u64,
    /// How many new inputs the search tried.
    pub(crate) runs: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) inferred_spec: Option<String>,
    pub(crate) programs: Vec<MutatedSource>,
    pub(crate) disagreements: Vec<Disagreement>,
    /// What was left undone, and why.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MutatedSource {
    /// As it would be opened from the folder in which the command ran.
    pub(crate) file: String,
    pub(crate) source: String,
    /// In the order of their lines.
    pub(crate) mutants: Vec<MutantResult>,
    /// The counts of the mutants that are not listed.
    pub(crate) never_run: usize,
    pub(crate) not_compiling: usize,
    pub(crate) left_out: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MutantResult {
    pub(crate) line: usize,
    pub(crate) kind: String,
    pub(crate) original: String,
    pub(crate) changed: String,
    pub(crate) class: MutantClass,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) caught_by: Option<String>,
    /// That case stopped it far past the right program's time, but before the problem's limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) seems_to_hang: bool,
    /// The stored cases that there was no time to try it on.
    pub(crate) untried_cases: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Box<Witness>>,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MutantClass {
    SlipsThrough,
    /// Only guessed rules say that its witness is legal, or there was no time for the proof.
    MaySlipThrough,
    NoDifference,
    Caught,
}

impl std::fmt::Display for MutantClass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::SlipsThrough => "slips through",
            Self::MaySlipThrough => "may slip through",
            Self::NoDifference => "no difference found",
            Self::Caught => "caught",
        })
    }
}

/// An input on which a program fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Witness {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    /// Of the whole input, which may be cut here.
    pub(crate) bytes: usize,
    #[serde(flatten)]
    pub(crate) details: FailureDetails,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rests_on_guesses: bool,
}

impl Witness {
    /// What follows "it gets" in a finding.
    fn in_words(&self) -> String {
        let input = text::quoted_below(text::head(self.details.input.as_bytes(), 300).trim_end());
        let message = self.message.as_deref().and_then(|it| it.lines().next()).unwrap_or_default();
        let message = text::head(message.as_bytes(), 200);
        format!(
            "{} ({message}) on this input of {}:{input}",
            self.verdict,
            text::count(self.bytes, "byte")
        )
    }
}

/// A program that should be right fails on a valid input, so either it or the reference is wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Disagreement {
    pub(crate) file: String,
    pub(crate) reference: String,
    pub(crate) witness: Witness,
}

impl Disagreement {
    pub(crate) fn headline(&self) -> String {
        format!("it disagrees with {}, so one of the two is wrong", self.reference)
    }

    /// `None` if its input may not be legal.
    pub(crate) fn finding(&self) -> Option<Finding> {
        let message = format!("{}: it gets {}", self.headline(), self.witness.in_words());
        (!self.witness.rests_on_guesses)
            .then(|| Finding::error(Check::Strength, self.file.as_ref(), message))
    }
}

impl MutatedSource {
    pub(crate) fn count(&self, class: MutantClass) -> usize {
        self.mutants.iter().filter(|mutant| mutant.class == class).count()
    }

    /// `None` unless the mutant slips through.
    pub(crate) fn finding(&self, mutant: &MutantResult) -> Option<Finding> {
        let witness =
            mutant.witness.as_ref().filter(|_| mutant.class == MutantClass::SlipsThrough)?;
        let changed = text::head(mutant.changed.as_bytes(), 200);
        let message = format!(
            "with this line as `{changed}`, it passes every case, but gets {}",
            witness.in_words()
        );
        Some(Finding {
            line: Some(mutant.line),
            ..Finding::error(Check::Strength, self.file.as_ref(), message)
        })
    }
}

impl MutationReport {
    pub(crate) fn mutants(&self) -> impl Iterator<Item = &MutantResult> {
        self.programs.iter().flat_map(|program| &program.mutants)
    }

    pub(crate) fn count(&self, class: MutantClass) -> usize {
        self.programs.iter().map(|program| program.count(class)).sum()
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = Finding> {
        let slips = self
            .programs
            .iter()
            .flat_map(|program| program.mutants.iter().filter_map(|it| program.finding(it)));
        self.disagreements.iter().filter_map(Disagreement::finding).chain(slips)
    }
}
