//! Tries one input: asks the reference, and judges the submission against it.

use std::sync::Arc;

use super::Options;
use super::keep::Keeper;
use crate::build::Invocation;
use crate::engine::generator::{Generated, Source};
use crate::engine::judge::{Entrant, Trial};
use crate::engine::judged::Judged;
use crate::error::{Error, Result};
use crate::problem::{Case, CaseSettings, Data, Reference};
use crate::run::{Call, Limits};
use crate::{files, text};

pub(super) struct Tester<'a> {
    pub(super) entrant: &'a Entrant<'a>,
    pub(super) source: Option<&'a Source<'a>>,
    pub(super) keeper: &'a Keeper<'a>,
    pub(super) options: &'a Options,
    pub(super) submission: &'a Invocation,
}

/// An input to try.
pub(super) struct Offer<'a> {
    pub(super) generated: Generated,
    /// The stored case that it is, whose answer and settings then apply.
    pub(super) case: Option<&'a Case>,
    pub(super) position: u64,
    pub(super) patience: Patience,
}

/// How long the reference may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    /// As long as any of the judge's programs; beyond that it has hung.
    Full,
    /// As long as the submission; beyond that the input is too large for it.
    Short,
}

pub(super) struct Attempt {
    pub(super) generated: Generated,
    pub(super) position: u64,
    pub(super) answer: Vec<u8>,
    pub(super) settings: Arc<CaseSettings>,
    files: Option<Box<std::path::Path>>,
    pub(super) judged: Judged,
}

impl Attempt {
    pub(super) fn trial(&self) -> Trial<'_> {
        Trial {
            input: &self.generated.input,
            answer: &self.answer,
            settings: &self.settings,
            files: self.files.as_deref(),
        }
    }
}

impl Tester<'_> {
    /// `None` if the reference was too slow for a patience that is short.
    pub(super) fn attempt(&self, offer: &Offer<'_>) -> Result<Option<Attempt>> {
        let settings =
            Arc::clone(offer.case.map_or(&self.entrant.problem.settings, |case| &case.settings));
        let Some(answer) = self.answer(offer, &settings)? else { return Ok(None) };
        let files = offer.case.and_then(|case| case.files.clone());
        let judged = self.entrant.judge(&Trial {
            input: &offer.generated.input,
            answer: &answer,
            settings: &settings,
            files: files.as_deref(),
        })?;
        Ok(Some(Attempt {
            generated: offer.generated.clone(),
            position: offer.position,
            answer,
            settings,
            files,
            judged,
        }))
    }

    /// For an input made by changing another; also `None` if a validator filters it out.
    pub(super) fn attempt_if_valid(&self, offer: &Offer<'_>) -> Result<Option<Attempt>> {
        if self.entrant.problem.filters_out(&offer.generated.input)? {
            Ok(None)
        } else {
            self.attempt(offer)
        }
    }

    fn answer(&self, offer: &Offer<'_>, settings: &CaseSettings) -> Result<Option<Vec<u8>>> {
        let (problem, input) = (self.entrant.problem, &offer.generated.input);
        // A `.out` file is as likely to be some program's old output as an answer.
        let is_doubtful = |answer: &Data| {
            matches!(problem.reference, Some(Reference::Program(_)))
                && answer.path().is_some_and(|path| files::extension_of(path) == "out")
        };
        if let Some(case) = offer
            .case
            .filter(|case| case.answer.as_ref().is_some_and(|answer| !is_doubtful(answer)))
        {
            return Ok(Some(problem.material(case)?.answer.into_owned()));
        }
        let part = problem.reference.as_ref().and_then(|reference| reference.part());
        let Some(part) =
            part.filter(|_| offer.patience == Patience::Short && !problem.is_dialogue())
        else {
            return problem.answer(input, settings).map(Some);
        };
        let time =
            self.entrant.limits.time.max(std::time::Duration::from_secs(1)).min(part.limits.cpu);
        let limits = Limits::generous(time, part.limits.memory_mib, part.limits.output_bytes);
        let run = part.built()?.program.run(&Call::new(limits).with(&settings.arguments), input)?;
        match run.outcome.code() {
            Some(0) => Ok(Some(run.stdout)),
            _ if run.outcome.timed_out()
                || run.outcome.breach == Some(crate::run::Breach::Memory) =>
            {
                Ok(None)
            }
            _ => Err(part.failure(&run.outcome)),
        }
    }

    /// Adds to a failure of the judge's own where its input has been saved.
    pub(super) fn with_saved_input(&self, error: Error, generated: &Generated) -> Error {
        if !matches!(error, Error::Judge(_)) {
            return error;
        }
        match self.keeper.keep_for_judge(&generated.input) {
            Ok(path) => error.reworded(|message| {
                format!(
                    "{message}\n  the input, from {}, is saved as {}",
                    text::line(&generated.origin),
                    text::path(&path)
                )
            }),
            Err(_) => error,
        }
    }
}
