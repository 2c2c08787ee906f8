//! Runs the pending jobs in parallel, and takes in their results in order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::budget::Budget;
use super::candidate::{Expected, TestedInput};
use super::corpus::Corpus;
use super::progress::Progress;
use super::recipe::{Job, Recipe};
use super::schedule::Schedule;
use super::slowest::SlowestInputs;
use super::tester::Tester;
use super::trial::{Pass, Step, Trial};
use crate::judge::GeneratedInput;
use crate::util::{Result, pool};

/// What a search has gathered from the inputs so far.
#[derive(Default)]
pub(super) struct Gathered {
    pub(super) progress: Progress,
    pub(super) corpus: Corpus,
    pub(super) slowest: SlowestInputs,
    /// New inputs to remember. They wait here, so that a batch does not depend on its own results.
    pub(super) made: Vec<GeneratedInput>,
}

/// Why a batch ended before its last job.
pub(super) enum BatchEnd {
    Failure(Job, Box<TestedInput>),
    /// The submission passed, as far as can be told without an answer.
    TooSlow(Job, Box<Pass>),
}

/// Goes on as far as the budget allows and the reference's reach stays the same.
pub(super) fn run_batch(
    trial: &Trial<'_>,
    gathered: &mut Gathered,
    schedule: &mut Schedule,
    budget: Budget,
) -> Result<Option<BatchEnd>> {
    let left = usize::try_from(budget.runs_left(gathered.progress.runs)).unwrap_or(usize::MAX);
    let jobs: Vec<_> = schedule.pending.iter().take(left).cloned().collect();
    let is_overdrawn = AtomicBool::new(false);
    let must_wait = |job: &Job| job.lane.is_large() && is_overdrawn.load(Relaxed);
    let in_time = (jobs.into_iter().enumerate())
        .take_while(|(index, job)| *index == 0 || !(trial.inputs.is_over() || must_wait(job)));
    let work = |(_, job): (usize, Job)| Ok((trial.run(&job)?, job));
    let end = pool::in_order(in_time, work, |((step, cost), job)| {
        schedule.pending.pop_front();
        if !matches!(job.recipe, Recipe::Stored) {
            // A goal may come back to the stored cases.
            if trial.tester.goal.is_none() {
                trial.tester.judge.release_data();
            }
            schedule.shares.charge(job.lane, cost);
        }
        schedule.shares.goes_by_clock = budget.goes_by_clock();
        is_overdrawn.store(schedule.is_large_overdrawn(), Relaxed);
        Ok(gathered.take(trial, job, step)?.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    })?;
    if is_overdrawn.into_inner() {
        schedule.postpone_large();
    }
    Ok(end)
}

impl Gathered {
    fn take(&mut self, trial: &Trial<'_>, job: Job, step: Step) -> Result<Option<BatchEnd>> {
        let Trial { tester, inputs, .. } = *trial;
        match step {
            // Most changes are guesses at what a validator allows, and say nothing of the supply.
            Step::Rejected { .. } if job.parent().is_some() && tester.source.is_some() => {
                self.progress.count_miss();
            }
            Step::Rejected { size, why } => {
                self.progress.count_rejection(size, why, inputs.stored_count())?
            }
            Step::Overdue => {}
            Step::Failed(tested) => {
                self.progress.count_run(&tested, tester.judge.events())?;
                return Ok(Some(BatchEnd::Failure(job, tested)));
            }
            Step::Passed(pass)
                if matches!(pass.tested.expected, Expected::TooSlow)
                    && inputs.tells_of_reach(&job) =>
            {
                return Ok(Some(BatchEnd::TooSlow(job, pass)));
            }
            Step::Passed(mut pass) => {
                if let (Some(goal), Some(sighting)) = (tester.goal, pass.sighting.take()) {
                    goal.take(sighting)?;
                }
                let (input, is_stored) = (&pass.tested.input, matches!(job.recipe, Recipe::Stored));
                if let Recipe::Numbered(_) = job.recipe {
                    self.progress.count_repeats(input, tester.judge.events());
                }
                if !is_stored && inputs.remembers(input) {
                    self.made.push(input.clone());
                }
                self.corpus.add(&pass.parent, &pass.features, is_stored);
                self.count_pass(*pass, tester)?;
            }
        }
        Ok(None)
    }

    pub(super) fn count_pass(&mut self, pass: Pass, tester: &Tester<'_>) -> Result<()> {
        self.progress.count_run(&pass.tested, tester.judge.events())?;
        if tester.options.slowest {
            self.slowest.add(pass.tested, pass.parent, pass.work);
        } else if self.progress.first_pass.is_none() && pass.tested.expected.bytes().is_some() {
            self.progress.first_pass = Some(pass.tested);
        }
        Ok(())
    }
}
