//! Tries input after input, until the submission fails or the budget is spent.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Instant;

use super::candidate::{AnswerSource, Candidate, Expected, ReferenceLimit, TestedInput};
use super::confirm::{
    start_generator_cold_if_seeded_by_address, with_cold_errors, with_cold_failures,
};
use super::progress::Progress;
use super::reach::Timeout;
use super::sequence::InputSequence;
use super::tester::{Attempt, Tester, has_passed};
use crate::judge::{ReferenceReply, Rejection};
use crate::model::{Event, Shard};
use crate::util::{Result, pool, text};

pub(super) struct StressLoop<'a> {
    pub(super) tester: &'a Tester<'a>,
    pub(super) inputs: InputSequence<'a>,
    pub(super) progress: Progress,
    next_position: u64,
}

/// What became of the input at one position.
enum Step {
    Rejected { size: Option<u64>, why: Option<Rejection> },
    Overdue,
    Tested(Box<TestedInput>),
}

/// Why a batch ended before its budget did.
enum BatchEnd {
    Failure(Box<TestedInput>),
    /// The submission passed, as far as can be told without an answer.
    TooSlow(Box<TestedInput>),
}

impl<'a> StressLoop<'a> {
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let inputs = InputSequence::new(tester);
        Self { tester, inputs, progress: Progress::default(), next_position: 0 }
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
        self.progress.count_run(&tested, tester.judge.events())?;
        Ok((!tested.result.passed()).then_some(tested))
    }

    /// Gives the first failure.
    pub(super) fn run(&mut self) -> Result<Option<TestedInput>> {
        let (options, events) = (self.tester.options, self.tester.judge.events());
        self.inputs.add_stored()?;
        let stored = self.inputs.stored_count();
        events.emit(&Event::StressStarted { seed: options.seed.0, stored })?;
        if options.runs.is_some_and(|runs| runs <= stored) {
            events.warn("the stored inputs take up all of --runs, so no fresh one is tried; --no-suite leaves them out");
        }
        start_generator_cold_if_seeded_by_address(self.tester)?;
        let runs = self.set_budget();
        self.inputs.check_reference()?;
        while self.progress.runs < runs
            && (self.next_position == 0 || !is_over(&self.inputs, self.tester))
        {
            match self.run_batch(runs - self.progress.runs)? {
                Some(BatchEnd::Failure(failure)) => {
                    let stands = self.inputs.check.upholds(self.tester, &failure)?;
                    if stands {
                        return Ok(Some(*failure));
                    }
                }
                Some(BatchEnd::TooSlow(tested)) => self.adapt_to(*tested)?,
                None => {}
            }
        }
        Ok(None)
    }

    /// Sets the deadline and gives the runs, which are this shard's share of `--for` and `--runs`.
    /// `--slowest` keeps half of both for climbing.
    fn set_budget(&mut self) -> u64 {
        let options = self.tester.options;
        let parts = if options.slowest && self.tester.input_rules().is_some() { 2 } else { 1 };
        let Shard { index, count } = options.shard.unwrap_or(Shard::WHOLE);
        let own_runs = |runs: u64| runs / count + u64::from(index <= runs % count);
        self.inputs.deadline =
            options.duration.and_then(|duration| Instant::now().checked_add(duration / parts));
        options.runs.map_or(u64::MAX, |runs| own_runs(runs).div_ceil(parts.into()))
    }

    /// Tries as many positions as there are runs `left`, all within the same reach.
    fn run_batch(&mut self, left: u64) -> Result<Option<BatchEnd>> {
        let Self { tester, inputs, progress, next_position } = self;
        let (is_first_batch, events) = (progress.runs == 0, tester.judge.events());
        let left = usize::try_from(left).unwrap_or(usize::MAX);
        let positions = inputs.positions(*next_position).take(left).enumerate();
        let in_time = positions.take_while(|&(index, _)| index == 0 || !is_over(inputs, tester));
        let work = |(_, position)| Ok((position, try_position(tester, inputs, position)?));
        pool::in_order(in_time, work, |(position, step)| {
            *next_position = position + 1;
            let is_fresh = position >= inputs.stored_count();
            if is_fresh {
                tester.judge.release_data();
            }
            match step {
                Step::Rejected { size, why } => {
                    progress.count_rejection(size, why, inputs.stored_count())?
                }
                Step::Overdue => {}
                Step::Tested(tested) if !tested.result.passed() => {
                    progress.count_run(&tested, events)?;
                    return Ok(ControlFlow::Break(BatchEnd::Failure(tested)));
                }
                Step::Tested(tested)
                    if is_fresh && matches!(tested.expected, Expected::TooSlow) =>
                {
                    return Ok(ControlFlow::Break(BatchEnd::TooSlow(tested)));
                }
                Step::Tested(tested) => {
                    if is_first_batch {
                        progress.count_repeats(&tested.input, events);
                    }
                    progress.count_pass(*tested, tester)?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn adapt_to(&mut self, tested: TestedInput) -> Result<()> {
        let (tester, inputs) = (self.tester, &self.inputs);
        let largest_answered = self.progress.largest_answered;
        if largest_answered.is_some() && is_over(inputs, tester) {
            return self.progress.count_pass(tested, tester);
        }
        let timeout = Timeout {
            tested: &tested,
            with_max_value: &|most| inputs.with_max_value(tested.position, most),
            largest_answered,
            deadline: inputs.deadline,
        };
        let remedy = inputs.reach.remedy(tester, &timeout);
        let remedy = remedy.map_err(|error| tester.with_saved_input(error, &tested.input))?;
        let is_worth_a_retry = self.inputs.reach.apply(tester, &remedy)?;
        if is_worth_a_retry {
            self.next_position = tested.position;
            return Ok(());
        }
        self.progress.count_pass(tested, tester)
    }
}

fn is_over(inputs: &InputSequence<'_>, tester: &Tester<'_>) -> bool {
    has_passed(inputs.deadline) || (tester.is_outdated)()
}

fn try_position(tester: &Tester<'_>, inputs: &InputSequence<'_>, position: u64) -> Result<Step> {
    let Some(candidate) = with_cold_errors(tester, || inputs.candidate_at(position))? else {
        return Ok(Step::Rejected { size: None, why: None });
    };
    try_candidate(tester, &candidate)
        .map_err(|error| tester.with_saved_input(error, &candidate.input))
}

fn validate_and_test(tester: &Tester<'_>, candidate: &Candidate<'_>) -> Result<Attempt> {
    let (judge, input) = (tester.judge, &candidate.input.bytes);
    let rejection = match (candidate.case, tester.source) {
        (Some(case), _) if case.answer.is_none() => tester.filter(input, &candidate.conditions)?,
        (None, Some(_)) if tester.learnt.is_some() => {
            tester.filter(input, &candidate.conditions)?
        }
        (None, Some(source)) => source.rejection(judge, input)?,
        _ => None,
    };
    rejection.map_or_else(|| tester.test(candidate), |why| Ok(Attempt::Rejected(why)))
}

fn try_candidate(tester: &Tester<'_>, candidate: &Candidate<'_>) -> Result<Step> {
    let (judge, input) = (tester.judge, &candidate.input);
    // A further try is there to confirm something, so the end of the search must not cut it short.
    let is_first_try = Cell::new(true);
    let attempt = || match is_first_try.replace(false) {
        true => validate_and_test(tester, candidate),
        false => validate_and_test(tester, &candidate.without_deadline()),
    };
    let tested = match with_cold_failures(tester, attempt)? {
        Attempt::Rejected(why) => return Ok(Step::Rejected { size: input.size, why: Some(why) }),
        Attempt::Overdue => return Ok(Step::Overdue),
        Attempt::Tested(tested) => tested,
    };
    if let (Some(case), Expected::TooSlow) = (candidate.case, &tested.expected) {
        judge.events().warn(&format!(
            "the reference is too slow for {}, so it is checked only for crashes and limits",
            text::line(&case.name)
        ));
    }
    Ok(Step::Tested(tested))
}
