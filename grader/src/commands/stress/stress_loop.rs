//! The search: tries batch after batch, keeps the inputs that show something new, and stops at a
//! failure or when its budget is spent.

use super::batch::{BatchEnd, Gathered, run_batch};
use super::budget::Budget;
use super::candidate::{AnswerSource, Candidate, Expected, ReferenceLimit, TestedInput};
use super::confirm::{
    start_generator_cold_if_seeded_by_address, with_cold_errors, with_cold_failures,
};
use super::corpus::Corpus;
use super::guide::Guide;
use super::options::Aid;
use super::reach::Timeout;
use super::recipe::Job;
use super::schedule::{Schedule, Supply};
use super::sequence::InputSequence;
use super::tester::{Attempt, Tester};
use super::trial::{Pass, Trial};
use crate::judge::{InputSource, ReferenceReply};
use crate::model::{Event, Shard};
use crate::util::Result;

const READABLE_BYTES: usize = 256;

pub(super) struct StressLoop<'a> {
    pub(super) tester: &'a Tester<'a>,
    pub(super) inputs: InputSequence<'a>,
    pub(super) gathered: Gathered,
    /// A failure on a changed input that nothing vouches for.
    pub(super) suspect: Option<TestedInput>,
    /// `None` until it has been built.
    guide: Option<Guide>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Explore,
    /// The second half of `--slowest`.
    Climb,
    /// After a failure on a long input, and before a goal's targets make each long input costly.
    Small,
}

impl<'a> StressLoop<'a> {
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        Self {
            tester,
            inputs: InputSequence::new(tester),
            gathered: Gathered::default(),
            suspect: None,
            guide: None,
        }
    }

    /// Tries one input in place of a search, and gives it if it fails. Only an output that is left to
    /// judge is worth a long wait for the reference.
    pub(super) fn run_on(&mut self, mut candidate: Candidate<'_>) -> Result<Option<TestedInput>> {
        let tester = self.tester;
        let test = |candidate: &Candidate<'_>| match with_cold_failures(tester, || {
            tester.test(candidate)
        })? {
            Attempt::Rejected(why) => Err(why),
            attempt => Ok(attempt.tested()),
        };
        candidate.answer_from = AnswerSource::Reference(ReferenceLimit::of(tester.patience()));
        let Some(mut tested) = test(&candidate)? else { return Ok(None) };
        if matches!(tested.expected, Expected::TooSlow) && tested.result.passed() {
            let limit = ReferenceLimit::of(tester.full_patience());
            tested.expected = match tester.ask(&tested.input.bytes, &tested.conditions, limit)? {
                ReferenceReply::Answer { bytes, .. } => Expected::Known(bytes),
                ReferenceReply::TooSlow(error) | ReferenceReply::Crashed { error, .. } => {
                    return Err(error);
                }
            };
            tested.result = tester.judge_submission(
                &tested.input.bytes,
                &tested.expected,
                &tested.conditions,
            )?;
        }
        self.gathered.progress.count_run(&tested, tester.judge.events())?;
        Ok((!tested.result.passed()).then_some(tested))
    }

    /// Gives the first failure.
    pub(super) fn run(&mut self) -> Result<Option<TestedInput>> {
        let (tester, options) = (self.tester, self.tester.options);
        self.inputs.add_stored()?;
        let stored = self.inputs.stored_count();
        if tester.goal.is_none() {
            tester.judge.events().emit(&Event::StressStarted { seed: options.seed.0, stored })?;
        }
        if options.runs.is_some_and(|runs| runs <= stored) {
            tester.judge.events().warn("the stored inputs take up all of --runs, so no fresh one is tried; --no-suite leaves them out");
        }
        start_generator_cold_if_seeded_by_address(tester)?;
        self.prepare()?;
        let budget = Budget::starting_now(options);
        let climbs = options.slowest && self.inputs.changes.can_climb();
        let first_budget = if climbs { budget.half() } else { budget };
        self.inputs.deadline = first_budget.deadline();
        // A goal's right program has passed the cases, and must agree with the reference on each input.
        if tester.goal.is_none() {
            self.inputs.check_reference()?;
        }
        let supply = match (tester.source, tester.spec()) {
            (Some(InputSource::InProcess(_)), Some(spec)) => Supply::Spec(spec.opening()),
            (Some(_), _) => Supply::Numbered,
            (None, _) => Supply::None,
        };
        let mut schedule =
            Schedule::new(supply, options.seed, options.shard.unwrap_or(Shard::WHOLE), stored);
        schedule.prefers_large = options.slowest;
        let mut failure = None;
        if tester.goal.is_some() && schedule.has_spec() {
            schedule.plan_stored();
            self.inputs.deadline = budget.half().deadline();
            failure = self.run_stage(Stage::Small, &mut schedule, budget)?;
            self.inputs.deadline = budget.deadline();
            schedule.pending.clear();
            schedule.repeat_extremes();
        }
        if failure.is_none() {
            failure = self.run_stage(Stage::Explore, &mut schedule, first_budget)?;
        }
        if climbs && failure.is_none() {
            schedule.pending.clear();
            self.inputs.deadline = budget.deadline();
            failure = self.run_stage(Stage::Climb, &mut schedule, budget)?;
        }
        if let Some(long) = &failure
            && long.input.bytes.len() > READABLE_BYTES
            && !self.inputs.is_stored(long.position)
            && !options.shrink_time.is_zero()
            && schedule.has_spec()
        {
            failure = self.look_for_short_failure(&mut schedule, budget)?.or(failure);
        }
        // Shrinking has its own time, and needs the room.
        self.inputs.deadline = None;
        if failure.is_some() {
            self.gathered.corpus = Corpus::default();
        }
        Ok(failure)
    }

    /// Large inputs come early, and one that fails may take long to shrink, or not shrink at all. A small
    /// one that would have failed a moment later shows a person more.
    fn look_for_short_failure(
        &mut self,
        schedule: &mut Schedule,
        budget: Budget,
    ) -> Result<Option<TestedInput>> {
        let budget =
            budget.a_little_more(self.gathered.progress.runs, self.tester.options.shrink_time);
        schedule.pending.clear();
        self.inputs.deadline = budget.deadline();
        match self.run_stage(Stage::Small, schedule, budget) {
            Ok(found) => Ok(found.filter(|it| it.input.bytes.len() <= READABLE_BYTES * 4)),
            // The failure in hand is worth more than the error.
            Err(error) if error.is_judges() && !error.is_fatal() => {
                self.tester
                    .judge
                    .events()
                    .warn(&format!("the search for a shorter failure was given up: {error}"));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Tries the validator on some input, and for `--slowest` the traced build, which counts work from the start.
    fn prepare(&mut self) -> Result<()> {
        let (judge, options) = (self.tester.judge, self.tester.options);
        let may_change_text = self.tester.source.is_none_or(|source| source.program().is_some())
            || self.tester.learnt.is_some();
        let tries_validator = may_change_text && !judge.validators.usable()?.is_empty();
        let counts_work = options.slowest && options.uses(Aid::Guidance);
        if !tries_validator && !counts_work {
            return Ok(());
        }
        let Some(probe) = with_cold_errors(self.tester, || self.inputs.probe())? else {
            return Ok(());
        };
        if tries_validator {
            self.inputs.changes.try_validator(&probe.bytes)?;
        }
        if counts_work {
            self.guide = Some(Guide::build(self.tester, &[&probe.bytes])?);
        }
        Ok(())
    }

    fn run_stage(
        &mut self,
        stage: Stage,
        schedule: &mut Schedule,
        budget: Budget,
    ) -> Result<Option<TestedInput>> {
        let mut is_first_batch = stage == Stage::Explore;
        while budget.runs_left(self.gathered.progress.runs) > 0
            && (std::mem::take(&mut is_first_batch) || !self.inputs.is_over())
        {
            if schedule.pending.is_empty() {
                self.plan(stage, schedule, budget)?;
            }
            if schedule.pending.is_empty() {
                break;
            }
            match self.run_batch(schedule, budget)? {
                // A right program that is slow says nothing against the answers.
                Some(BatchEnd::Failure(_, failure))
                    if self.tester.goal.is_some() && failure.result.verdict.is_excess() => {}
                Some(BatchEnd::Failure(job, failure))
                    if job.parent().is_some() && self.inputs.changes.are_guesses() =>
                {
                    self.set_aside(*failure, schedule)?;
                }
                Some(BatchEnd::Failure(_, failure))
                    if self.inputs.check.upholds(self.tester, &failure)? =>
                {
                    return Ok(Some(*failure));
                }
                Some(BatchEnd::TooSlow(job, pass)) => self.adapt_to(job, *pass, schedule)?,
                Some(BatchEnd::Failure(..)) | None => {}
            }
        }
        Ok(None)
    }

    fn plan(&mut self, stage: Stage, schedule: &mut Schedule, budget: Budget) -> Result<()> {
        let changes = &self.inputs.changes;
        let is_unwanted =
            self.tester.options.slowest || self.tester.goal.is_some() && changes.are_guesses();
        schedule.changes = changes.is_on && !is_unwanted || self.tester.source.is_none();
        if schedule.changes
            && (stage == Stage::Explore || self.tester.goal.is_some())
            && self.guide.is_none()
            && self.tester.options.uses(Aid::Guidance)
            && budget.is_time_to_guide(self.gathered.progress.runs)
        {
            self.guide = Some(Guide::build(self.tester, &self.gathered.corpus.probes())?);
        }
        match stage {
            Stage::Explore => schedule.plan(&self.gathered.corpus),
            Stage::Small => schedule.plan_small(&self.gathered.corpus),
            Stage::Climb if self.suspect.is_none() && !self.gathered.progress.is_stuck() => {
                schedule.plan_climb(&self.gathered.slowest.parents())
            }
            Stage::Climb => {}
        }
        Ok(())
    }

    /// The generator's own inputs may yet show a failure that is certain.
    fn set_aside(&mut self, failure: TestedInput, schedule: &mut Schedule) -> Result<()> {
        self.suspect = Some(failure);
        self.inputs.changes.is_on = false;
        self.guide = Some(Guide::default());
        schedule.pending.retain(|job| job.parent().is_none());
        let note = "a changed input fails, but it may not be legal, so the search goes on with the generator's own";
        self.tester.judge.events().emit(&Event::Note(note))
    }

    fn run_batch(&mut self, schedule: &mut Schedule, budget: Budget) -> Result<Option<BatchEnd>> {
        let Self { tester, inputs, gathered, guide, .. } = self;
        let (no_guide, record) = (Guide::default(), gathered.slowest.record());
        let trial = Trial { tester, inputs, guide: guide.as_ref().unwrap_or(&no_guide), record };
        let end = run_batch(&trial, gathered, schedule, budget)?;
        inputs.remember(std::mem::take(&mut gathered.made));
        Ok(end)
    }

    fn adapt_to(&mut self, job: Job, pass: Pass, schedule: &mut Schedule) -> Result<()> {
        let (tester, inputs) = (self.tester, &self.inputs);
        let largest_answered = self.gathered.progress.largest_answered;
        if largest_answered.is_none() || !inputs.is_over() {
            let timeout = Timeout {
                tested: &pass.tested,
                with_max_value: &|most| inputs.with_max_value(&job, most),
                largest_answered,
                deadline: inputs.deadline,
            };
            let remedy = inputs.reach.remedy(tester, &timeout);
            let remedy =
                remedy.map_err(|error| tester.with_saved_input(error, &pass.tested.input))?;
            let was_lowered = inputs.reach.is_lowered();
            if self.inputs.reach.apply(tester, &remedy)? {
                schedule.pending.push_front(job);
                return Ok(());
            }
            if self.inputs.reach.is_lowered() && !was_lowered {
                schedule.repeat_extremes();
            }
        }
        self.gathered.count_pass(pass, tester)
    }
}
