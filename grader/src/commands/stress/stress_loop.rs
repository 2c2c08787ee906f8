//! Tries input after input, until the submission fails or the budget is spent.

use std::ops::ControlFlow;
use std::time::Instant;

use super::sequence::{InputSequence, TINY_SIZE};
use super::tester::{Candidate, TestedInput, Tester};
use crate::judge::GeneratedInput;
use crate::model::{Event, EventSink, Shard};
use crate::util::{Digest, Error, Result, pool, text};

const MAX_REJECTIONS_IN_A_ROW: u64 = 3000;
const SAME_INPUTS_IN_A_ROW: u64 = 30;
const SLOWEST_KEPT: usize = 6;

pub(super) struct StressLoop<'a> {
    pub(super) tester: &'a Tester<'a>,
    pub(super) inputs: InputSequence<'a>,
    pub(super) progress: LoopProgress,
    first_cap: u64,
}

#[derive(Default)]
pub(super) struct LoopProgress {
    pub(super) runs: u64,
    /// The passing inputs that took longest, slowest first; only for `--slowest`.
    pub(super) slowest: Vec<TestedInput>,
    next_position: u64,
    /// The largest size that the reference has answered in time.
    largest_answered: u64,
    rejected_in_a_row: u64,
    same_in_a_row: u64,
    last_input: Digest,
}

/// What became of the input at one position.
enum Step {
    Invalid,
    TooSlow { size: Option<u64> },
    Tested(Box<TestedInput>),
}

/// Why a batch ended before its budget did.
enum BatchEnd {
    Failure(Box<TestedInput>),
    TooSlow(u64),
}

struct Budget {
    runs: u64,
    deadline: Option<Instant>,
}

impl Budget {
    fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl<'a> StressLoop<'a> {
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let inputs = InputSequence::new(tester);
        Self { tester, first_cap: inputs.size_cap, inputs, progress: LoopProgress::default() }
    }

    pub(super) fn lowered_cap(&self) -> Option<u64> {
        (self.inputs.size_cap < self.first_cap).then_some(self.inputs.size_cap)
    }

    /// Tries one input in place of a search, and gives it if it fails.
    pub(super) fn run_on(&mut self, candidate: &Candidate<'_>) -> Result<Option<TestedInput>> {
        self.progress.runs = 1;
        Ok(self.tester.test(candidate)?.filter(|tested| !tested.result.passed()))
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
        let budget = self.budget();
        while self.progress.runs < budget.runs
            && (self.progress.next_position == 0 || !budget.is_overdue())
        {
            match self.run_batch(&budget)? {
                Some(BatchEnd::Failure(failure)) => return Ok(Some(*failure)),
                Some(BatchEnd::TooSlow(size)) => self.lower_cap(size)?,
                None => {}
            }
        }
        Ok(None)
    }

    /// This shard's share of `--runs` and `--for`. `--slowest` keeps half of both for climbing.
    fn budget(&self) -> Budget {
        let options = self.tester.options;
        let parts =
            if options.slowest && self.tester.judge.problem.inputs.is_some() { 2 } else { 1 };
        let Shard { index, count } = options.shard.unwrap_or(Shard::WHOLE);
        let own_runs = |runs: u64| runs / count + u64::from(index <= runs % count);
        Budget {
            runs: options.runs.map_or(u64::MAX, |runs| own_runs(runs).div_ceil(parts.into())),
            deadline: options
                .duration
                .and_then(|duration| Instant::now().checked_add(duration / parts)),
        }
    }

    /// Tries as many positions as there are runs left, all under one size cap.
    fn run_batch(&mut self, budget: &Budget) -> Result<Option<BatchEnd>> {
        let Self { tester, inputs, progress, .. } = self;
        let is_first_batch = progress.runs == 0;
        let left = usize::try_from(budget.runs - progress.runs).unwrap_or(usize::MAX);
        let positions = inputs.positions(progress.next_position).take(left).enumerate();
        let in_time = positions.take_while(|&(index, _)| index == 0 || !budget.is_overdue());
        let work = |(_, position)| Ok((position, try_position(tester, inputs, position)?));
        pool::in_order(in_time, work, |(position, step)| {
            progress.next_position = position + 1;
            if position >= inputs.stored_count() {
                tester.judge.release_data();
            }
            progress.count_rejections(&step, inputs.stored_count())?;
            match step {
                Step::TooSlow { size: Some(size) } => {
                    Ok(ControlFlow::Break(BatchEnd::TooSlow(size)))
                }
                Step::Invalid | Step::TooSlow { size: None } => Ok(ControlFlow::Continue(())),
                Step::Tested(tested) => {
                    if is_first_batch {
                        progress.count_repeats(&tested.input, tester.judge.events());
                    }
                    progress.record(tested, tester)
                }
            }
        })
    }

    /// Halves the distance, in orders of magnitude, to the largest size that was answered.
    fn lower_cap(&mut self, too_slow: u64) -> Result<()> {
        let too_slow = too_slow.min(self.inputs.size_cap);
        let largest = self.progress.largest_answered;
        let answered = if largest < too_slow { largest.max(1) } else { too_slow / 4 };
        let cap = too_slow.saturating_mul(answered).isqrt().min(too_slow * 3 / 4).max(TINY_SIZE);
        self.inputs.size_cap = cap;
        let message = format!(
            "the reference is too slow at size {too_slow}; keeping to size {cap} and below"
        );
        self.tester.judge.events().emit(&Event::Note(&message))
    }
}

impl LoopProgress {
    fn record(
        &mut self,
        tested: Box<TestedInput>,
        tester: &Tester<'_>,
    ) -> Result<ControlFlow<BatchEnd>> {
        self.runs += 1;
        self.largest_answered = self.largest_answered.max(tested.input.size.unwrap_or(0));
        tester.judge.events().emit(&Event::Advanced)?;
        if !tested.result.passed() {
            return Ok(ControlFlow::Break(BatchEnd::Failure(tested)));
        }
        if tester.options.slowest {
            let rank = self.slowest.partition_point(|kept| kept.cpu() >= tested.cpu());
            self.slowest.insert(rank, *tested);
            self.slowest.truncate(SLOWEST_KEPT);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn count_rejections(&mut self, step: &Step, stored: u64) -> Result<()> {
        self.rejected_in_a_row =
            if matches!(step, Step::Invalid) { self.rejected_in_a_row + 1 } else { 0 };
        if self.rejected_in_a_row >= MAX_REJECTIONS_IN_A_ROW.max(stored + 1) {
            return Err(Error::judge(format!(
                "the validator rejected {} generated inputs in a row; describe its conditions in the spec",
                self.rejected_in_a_row
            )));
        }
        Ok(())
    }

    fn count_repeats(&mut self, input: &GeneratedInput, events: &EventSink) {
        if self.same_in_a_row > SAME_INPUTS_IN_A_ROW {
            return;
        }
        let digest = Digest::of(&input.bytes);
        self.same_in_a_row = if digest == self.last_input { self.same_in_a_row + 1 } else { 0 };
        self.last_input = digest;
        if self.same_in_a_row == SAME_INPUTS_IN_A_ROW && input.size.is_none_or(|size| size > 1) {
            events.warn("the generator keeps writing the same input; does it use its seed?");
        }
    }
}

fn try_position(tester: &Tester<'_>, inputs: &InputSequence<'_>, position: u64) -> Result<Step> {
    let Some(candidate) = inputs.candidate_at(position)? else { return Ok(Step::Invalid) };
    try_candidate(tester, &candidate)
        .map_err(|error| tester.with_saved_input(error, &candidate.input))
}

fn try_candidate(tester: &Tester<'_>, candidate: &Candidate<'_>) -> Result<Step> {
    let (judge, input) = (tester.judge, &candidate.input.bytes);
    let is_valid = match (candidate.case, tester.source) {
        (Some(case), _) => {
            case.answer.is_some()
                || !judge.validators.filters_out(input, candidate.conditions.settings())?
        }
        (None, Some(source)) => source.admits(judge, input)?,
        (None, None) => true,
    };
    if !is_valid {
        return Ok(Step::Invalid);
    }
    if let Some(tested) = tester.test(candidate)? {
        return Ok(Step::Tested(Box::new(tested)));
    }
    if let Some(case) = candidate.case {
        judge.events().warn(&format!(
            "the reference is too slow for {}, so it is skipped",
            text::line(&case.name)
        ));
    }
    Ok(Step::TooSlow { size: candidate.input.size })
}
