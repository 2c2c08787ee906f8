//! Makes the input of one job, tries it, and sees what it shows. This is the part that runs in parallel.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::candidate::{Candidate, Expected, TestedInput};
use super::confirm::{with_cold_errors, with_cold_failures};
use super::corpus::Parent;
use super::feature::{Feature, SHORT_BYTES, features};
use super::goal::Sighting;
use super::guide::{Guide, Traces};
use super::recipe::{Job, Recipe};
use super::sequence::InputSequence;
use super::shares::Cost;
use super::slowest::work_of;
use super::tester::{Attempt, Tester};
use crate::judge::Rejection;
use crate::util::{Result, text};

/// Tracing doubles the cost of a run, and pays on changed inputs. Of the fresh, one in this many is traced.
const TRACED_EVERY: u64 = 5;

/// What became of one job.
pub(super) enum Step {
    Rejected { size: Option<u64>, why: Option<Rejection> },
    Overdue,
    Failed(Box<TestedInput>),
    Passed(Box<Pass>),
}

pub(super) struct Pass {
    pub(super) tested: TestedInput,
    /// The input, as the corpus would keep it.
    pub(super) parent: Arc<Parent>,
    pub(super) features: Vec<Feature>,
    /// Only for `--slowest`.
    pub(super) work: u64,
    pub(super) sighting: Option<Sighting>,
}

pub(super) struct Trial<'a> {
    pub(super) tester: &'a Tester<'a>,
    pub(super) inputs: &'a InputSequence<'a>,
    pub(super) guide: &'a Guide,
    /// The most work that an input has taken so far.
    pub(super) record: Option<u64>,
}

impl Trial<'_> {
    pub(super) fn run(&self, job: &Job) -> Result<(Step, Cost)> {
        let (tester, started) = (self.tester, Instant::now());
        let Some(candidate) = with_cold_errors(tester, || self.inputs.candidate(job))? else {
            let cost = Cost::new(0, Duration::ZERO, started.elapsed());
            return Ok((Step::Rejected { size: None, why: None }, cost));
        };
        let step = match self.try_candidate(job, &candidate) {
            // A validator or a reference need not cope with what no spec of the problem's allows.
            Err(error)
                if error.is_judges()
                    && !error.is_fatal()
                    && self.inputs.is_speculative(job, &candidate) =>
            {
                Step::Rejected { size: candidate.input.size, why: Some(error) }
            }
            step => step.map_err(|error| tester.with_saved_input(error, &candidate.input))?,
        };
        let waited = match &step {
            Step::Passed(pass) if matches!(pass.tested.expected, Expected::TooSlow) => {
                tester.patience()
            }
            _ => Duration::ZERO,
        };
        Ok((step, Cost::new(candidate.input.bytes.len(), waited, started.elapsed())))
    }

    fn validate_and_test(&self, job: &Job, candidate: &Candidate<'_>) -> Result<Attempt> {
        let (tester, input) = (self.tester, &candidate.input.bytes);
        let rejection = match (candidate.case, tester.source) {
            (Some(case), _) if case.answer.is_some() => None,
            (None, Some(source)) if tester.learnt.is_none() && job.parent().is_none() => {
                source.rejection(tester.judge, input)?
            }
            _ => tester.filter(input, &candidate.conditions)?,
        };
        rejection.map_or_else(|| tester.test(candidate), |why| Ok(Attempt::Rejected(why)))
    }

    fn try_candidate(&self, job: &Job, candidate: &Candidate<'_>) -> Result<Step> {
        // A further try is there to confirm something, so the end of the search must not cut it short.
        let is_first_try = Cell::new(true);
        let attempt = || match is_first_try.replace(false) {
            true => self.validate_and_test(job, candidate),
            false => self.validate_and_test(job, &candidate.without_deadline()),
        };
        let tested = match with_cold_failures(self.tester, attempt)? {
            Attempt::Rejected(why) => {
                return Ok(Step::Rejected { size: candidate.input.size, why: Some(why) });
            }
            Attempt::Overdue => return Ok(Step::Overdue),
            Attempt::Tested(tested) => tested,
        };
        if let (Some(case), Expected::TooSlow) = (candidate.case, &tested.expected) {
            self.tester.judge.events().warn(&format!(
                "the reference is too slow for {}, so it is checked only for crashes and limits",
                text::line(&case.name)
            ));
        }
        if tested.result.passed() { self.observe(job, *tested) } else { Ok(Step::Failed(tested)) }
    }

    fn observe(&self, job: &Job, tested: TestedInput) -> Result<Step> {
        let (tester, input) = (self.tester, &tested.input);
        let is_answered = !matches!(tested.expected, Expected::TooSlow | Expected::NotAsked);
        let is_due = job.parent().is_some() || job.position.is_multiple_of(TRACED_EVERY);
        let is_traced =
            tester.options.slowest || is_due && is_answered && input.bytes.len() <= SHORT_BYTES;
        let traces =
            if is_traced { self.guide.trace(tester, &input.bytes)? } else { Traces::default() };
        let answer = tested.expected.bytes().unwrap_or(&tested.result.stdout);
        let features =
            if is_answered { features(&input.bytes, answer, &traces) } else { Vec::new() };
        let work = match tester.options.slowest {
            true => work_of(tester, self.guide, &tested, &traces, self.record)?,
            false => 0,
        };
        let parent = Parent::new(input, job.parent().map(|parent| &parent.root), &traces);
        let sighting = match (tester.goal, &tested.expected) {
            (Some(goal), Expected::Known(_)) if !matches!(job.recipe, Recipe::Stored) => {
                goal.observe(input, &tested.test_input(), &|| self.inputs.is_over())?
            }
            _ => None,
        };
        Ok(Step::Passed(Box::new(Pass { tested, parent, features, work, sighting })))
    }
}
