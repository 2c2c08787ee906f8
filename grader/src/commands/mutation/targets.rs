//! The wrong programs that get past the cases, of whatever kind, and whether an input catches them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::Duration;

use super::study::{SHORT_BYTES, Study};
use crate::build::BuiltProgram;
use crate::judge::{Judge, Probe, SubmissionRunner, TestInput};
use crate::model::{JurySubmission, Verdict};
use crate::util::Result;

/// A longer input takes so long that not every target is tried on it.
pub(crate) const LARGE_BYTES: usize = 32 << 10;

/// The jury's own come first, as they name a case best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Target {
    Program(usize),
    Model(usize),
    Mutant { study: usize, mutant: usize },
}

/// One of the jury's wrong programs that passes every case.
pub(crate) struct WrongProgram<'a> {
    pub(crate) submission: &'a JurySubmission,
    pub(crate) built: BuiltProgram,
    pub(crate) time_limit: Duration,
}

pub(crate) struct Targets<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) studies: Vec<Study<'a>>,
    pub(crate) programs: Vec<WrongProgram<'a>>,
}

/// One input, on which each right program is probed once.
pub(crate) struct Shot<'a> {
    targets: &'a Targets<'a>,
    test: &'a TestInput<'a>,
    probes: HashMap<usize, Option<Probe>>,
    /// A mutant that seems to hang on a short input is stopped early, so its TLE is not yet certain.
    pub(super) is_hasty: bool,
}

impl<'a> Targets<'a> {
    /// Gets ready to try `test` on the `wanted` targets.
    pub(crate) fn aim<'s>(
        &'s self,
        test: &'s TestInput<'s>,
        wanted: &[Target],
    ) -> Result<Shot<'s>> {
        let mut probes = HashMap::new();
        for target in wanted {
            if let Target::Mutant { study, .. } = *target
                && let Entry::Vacant(slot) = probes.entry(study)
            {
                slot.insert(self.studies[study].probe(test)?);
            }
        }
        Ok(Shot { targets: self, test, probes, is_hasty: false })
    }

    /// What a report lists it as, unless it is a mutant.
    pub(crate) fn mistake_name(&self, target: Target) -> Option<&str> {
        match target {
            Target::Program(program) => Some(&self.programs[program].submission.program.name),
            Target::Model(model) => Some(&self.judge.problem.maps?.mistakes()[model].name),
            Target::Mutant { .. } => None,
        }
    }

    /// Whether it is worth the time of every large input.
    pub(crate) fn needs_size(&self, target: Target) -> bool {
        match target {
            Target::Mutant { study, mutant } => {
                self.studies[study].program.mutants[mutant].kind.needs_size()
            }
            Target::Program(_) | Target::Model(_) => true,
        }
    }
}

impl Shot<'_> {
    /// `None` if the target passes.
    pub(crate) fn failure(&self, target: Target) -> Result<Option<Verdict>> {
        let (judge, test) = (self.targets.judge, self.test);
        match target {
            Target::Mutant { study, mutant } => {
                let (probe, study) = (
                    self.probes.get(&study).and_then(Option::as_ref),
                    &self.targets.studies[study],
                );
                let Some(probe) = probe.filter(|it| study.is_affected(mutant, it)) else {
                    return Ok(None);
                };
                let verdict = if self.is_hasty && test.input.len() as u64 <= SHORT_BYTES {
                    study.program.verdict(mutant, test, probe.patience * 2)?
                } else {
                    study.program.patient_verdict(mutant, test, probe)?
                };
                Ok((verdict != Verdict::Ac).then_some(verdict))
            }
            Target::Program(program) => {
                let WrongProgram { submission, built, time_limit } =
                    &self.targets.programs[program];
                match SubmissionRunner::new(judge, built, *time_limit).test(test) {
                    Err(error) if error.is_judges() && !error.is_fatal() => Ok(None),
                    // With another verdict than the expected one, `verify` would fail.
                    result => result.map(|it| {
                        (!it.passed() && submission.permits("secret/added", it.verdict))
                            .then_some(it.verdict)
                    }),
                }
            }
            Target::Model(model) => match judge.problem.maps {
                Some(maps) => {
                    let differs =
                        maps.solve_mistaken(model, test.input)? != Some(maps.solve(test.input)?);
                    Ok(differs.then_some(Verdict::Wa))
                }
                None => Ok(None),
            },
        }
    }
}
