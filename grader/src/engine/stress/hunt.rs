//! The search for a failure: stored inputs, smallest first, and then fresh ones.
//!
//! Every input has a position that depends on the seed alone, and results are taken in that order.
//! So the first failure is the same at any number of jobs, and shards can split the positions.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::tester::{Attempt, Offer, Patience, Tester};
use crate::digest::Digest;
use crate::engine::generator::Generated;
use crate::error::{Error, Result};
use crate::problem::{Case, Data};
use crate::report::{Event, Shard, Verdict};
use crate::{pool, text};

/// A reference that times out at this size or below has hung.
const TINY: u64 = 6;
const MOST_REJECTIONS_IN_A_ROW: u64 = 3000;
const SAME_INPUTS_IN_A_ROW: u64 = 30;
const SLOWEST_KEPT: usize = 6;

pub(super) struct Hunt<'a> {
    pub(super) tester: &'a Tester<'a>,
    earlier: Vec<Case>,
    suite: Vec<&'a Case>,
    pub(super) runs: u64,
    pub(super) size_cap: u64,
    full_cap: u64,
    /// The largest size that the reference has answered in time.
    largest_answered: u64,
    /// The passing inputs that took longest, slowest first; only for `--slowest`.
    pub(super) slowest: Vec<Attempt>,
}

enum Step {
    Invalid,
    TooSlow { size: Option<u64> },
    Judged(Box<Attempt>),
}

enum Halt {
    Failure(Box<Attempt>),
    TooSlow(u64),
}

/// Signs that a source of inputs is broken.
#[derive(Default)]
struct Streaks {
    rejected: u64,
    same: u64,
    last: Digest,
}

impl<'a> Hunt<'a> {
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let cap =
            tester.source.map_or(u64::MAX, |source| source.largest_size(tester.options.max_size));
        Self {
            tester,
            earlier: Vec::new(),
            suite: Vec::new(),
            runs: 0,
            size_cap: cap,
            full_cap: cap,
            largest_answered: 0,
            slowest: Vec::new(),
        }
    }

    pub(super) fn lowered_cap(&self) -> Option<u64> {
        (self.size_cap < self.full_cap).then_some(self.size_cap)
    }

    pub(super) fn try_known(&mut self, generated: Generated) -> Result<Option<Attempt>> {
        self.runs = 1;
        let attempt = self.tester.attempt(&Offer {
            generated,
            case: None,
            position: 0,
            patience: Patience::Full,
        })?;
        Ok(attempt.filter(|attempt| attempt.judged.verdict != Verdict::Ac))
    }

    pub(super) fn run(&mut self) -> Result<Option<Attempt>> {
        let options = self.tester.options;
        let context = self.tester.entrant.problem.context();
        self.gather_stored()?;
        context.emit(&Event::Hunting { seed: options.seed.0, stored: self.stored_count() })?;
        if options.runs.is_some_and(|runs| runs <= self.stored_count()) {
            context.warn("the stored inputs take up all of --runs, so no fresh one is tried; --no-suite leaves them out");
        }
        // `--slowest` keeps half of its budget for climbing.
        let share =
            if options.slowest && self.tester.entrant.problem.inputs().is_some() { 2 } else { 1 };
        let deadline =
            options.duration.and_then(|duration| Instant::now().checked_add(duration / share));
        let shard = options.shard.unwrap_or(Shard::WHOLE);
        let target = options.runs.map_or(u64::MAX, |runs| {
            (runs / shard.count + u64::from(shard.index <= runs % shard.count))
                .div_ceil(share.into())
        });
        let mut next = 0;
        let mut streaks = Streaks::default();
        let is_due =
            |deadline: Option<Instant>| deadline.is_some_and(|deadline| Instant::now() >= deadline);
        while self.runs < target && (next == 0 || !is_due(deadline)) {
            let (mut runs, mut largest, mut slowest) =
                (self.runs, self.largest_answered, std::mem::take(&mut self.slowest));
            let first = next;
            let positions =
                self.positions(first).take((target - runs).try_into().unwrap_or(usize::MAX));
            let in_time =
                positions.enumerate().take_while(|&(index, _)| index == 0 || !is_due(deadline));
            let halt = pool::in_order(
                in_time,
                |(_, position)| Ok((position, self.step(position)?)),
                |(position, step)| {
                    next = position + 1;
                    self.watch_streaks(&mut streaks, &step)?;
                    let attempt = match step {
                        Step::TooSlow { size: Some(size) } => {
                            return Ok(ControlFlow::Break(Halt::TooSlow(size)));
                        }
                        Step::Invalid | Step::TooSlow { size: None } => {
                            return Ok(ControlFlow::Continue(()));
                        }
                        Step::Judged(attempt) => attempt,
                    };
                    runs += 1;
                    largest = largest.max(attempt.generated.size.unwrap_or(0));
                    context.emit(&Event::Advanced)?;
                    if attempt.judged.verdict != Verdict::Ac {
                        return Ok(ControlFlow::Break(Halt::Failure(attempt)));
                    }
                    if options.slowest {
                        slowest.insert(
                            slowest.partition_point(|kept| cpu(kept) >= cpu(&attempt)),
                            *attempt,
                        );
                        slowest.truncate(SLOWEST_KEPT);
                    }
                    Ok(ControlFlow::Continue(()))
                },
            )?;
            (self.runs, self.largest_answered, self.slowest) = (runs, largest, slowest);
            match halt {
                Some(Halt::Failure(attempt)) => return Ok(Some(*attempt)),
                Some(Halt::TooSlow(size)) => self.lower_cap(size)?,
                None => {}
            }
        }
        Ok(None)
    }

    fn gather_stored(&mut self) -> Result<()> {
        let (problem, options) = (self.tester.entrant.problem, self.tester.options);
        // Earlier finds differ from machine to machine, and shards must agree on the positions.
        if !options.fresh && options.shard.is_none() {
            let case = |path: std::path::PathBuf| {
                Case::new(text::path(&path), Data::File(path), &problem.settings)
            };
            self.earlier = self.tester.keeper.earlier()?.into_iter().map(case).collect();
            self.earlier.sort_by_cached_key(|case| case.input.size());
        }
        if !options.no_suite {
            self.suite = problem.suite()?.cases.iter().collect();
            self.suite.sort_by_cached_key(|case| case.input.size());
        }
        Ok(())
    }

    pub(super) fn stored_count(&self) -> u64 {
        (self.earlier.len() + self.suite.len()) as u64
    }

    /// This shard's positions from `first` on.
    pub(super) fn positions(&self, first: u64) -> impl Iterator<Item = u64> + Send + use<> {
        let shard = self.tester.options.shard.unwrap_or(Shard::WHOLE);
        (first..).filter(move |&position| shard.has(position))
    }

    /// `None` for a stored input that is no longer valid.
    pub(super) fn input_at(&self, position: u64) -> Result<Option<Offer<'_>>> {
        let (problem, options) = (self.tester.entrant.problem, self.tester.options);
        let Some(index) = position.checked_sub(self.stored_count()) else {
            let (case, kind) = match (position as usize).checked_sub(self.earlier.len()) {
                Some(index) => (self.suite[index], "case"),
                None => (&self.earlier[position as usize], "the earlier counterexample"),
            };
            return match problem.read_input(case) {
                Ok(input) => {
                    let generated = Generated {
                        input: input.into_owned(),
                        origin: format!("{kind} {}", case.name),
                        size: None,
                    };
                    Ok(Some(Offer {
                        generated,
                        case: Some(case),
                        position,
                        patience: Patience::Short,
                    }))
                }
                Err(Error::Usage(why)) => {
                    problem.context().warn(&format!("{why}; it is skipped"));
                    Ok(None)
                }
                Err(error) => Err(error),
            };
        };
        let Some(source) = self.tester.source else { return Ok(None) };
        let fresh_runs = options.runs.map(|runs| runs.saturating_sub(self.stored_count()));
        let generated = if options.slowest && index % 2 == 1 {
            source
                .of_size(options.seed.nth(index), self.size_cap)
                .or_else(|_| source.nth(options.seed, index, self.size_cap, fresh_runs))?
        } else {
            source.nth(options.seed, index, self.size_cap, fresh_runs)?
        };
        let can_go_smaller = generated.size.is_some_and(|size| size > TINY && self.size_cap > TINY);
        Ok(Some(Offer {
            generated,
            case: None,
            position,
            patience: if can_go_smaller { Patience::Short } else { Patience::Full },
        }))
    }

    fn step(&self, position: u64) -> Result<Step> {
        let Some(offer) = self.input_at(position)? else { return Ok(Step::Invalid) };
        let problem = self.tester.entrant.problem;
        let attempt = || {
            let is_admitted = match (offer.case, self.tester.source) {
                (Some(case), _) => {
                    case.answer.is_some() || !problem.filters_out(&offer.generated.input)?
                }
                (None, source) => {
                    source.map_or(Ok(true), |source| source.admits(problem, &offer.generated))?
                }
            };
            if !is_admitted {
                return Ok(Step::Invalid);
            }
            let too_slow = || {
                offer.case.inspect(|case| {
                    problem.context().warn(&format!(
                        "the reference is too slow for {}, so it is skipped",
                        text::line(&case.name)
                    ))
                });
                Step::TooSlow { size: offer.generated.size }
            };
            Ok(self
                .tester
                .attempt(&offer)?
                .map_or_else(too_slow, |attempt| Step::Judged(Box::new(attempt))))
        };
        attempt().map_err(|error| self.tester.with_saved_input(error, &offer.generated))
    }

    fn watch_streaks(&self, streaks: &mut Streaks, step: &Step) -> Result<()> {
        streaks.rejected = if matches!(step, Step::Invalid) { streaks.rejected + 1 } else { 0 };
        if streaks.rejected >= MOST_REJECTIONS_IN_A_ROW.max(self.stored_count() + 1) {
            return Err(Error::Judge(format!(
                "the validator rejected {} generated inputs in a row; describe its conditions in the spec",
                streaks.rejected
            )));
        }
        if let (Step::Judged(attempt), true) =
            (step, self.runs == 0 && streaks.same <= SAME_INPUTS_IN_A_ROW)
        {
            let digest = Digest::of(&attempt.generated.input);
            streaks.same = if digest == streaks.last { streaks.same + 1 } else { 0 };
            streaks.last = digest;
            if streaks.same == SAME_INPUTS_IN_A_ROW
                && attempt.generated.size.is_none_or(|size| size > 1)
            {
                self.tester
                    .entrant
                    .problem
                    .context()
                    .warn("the generator keeps writing the same input; does it use its seed?");
            }
        }
        Ok(())
    }

    /// Halves the distance, in orders of magnitude, to the largest size that was answered.
    fn lower_cap(&mut self, too_slow: u64) -> Result<()> {
        let too_slow = too_slow.min(self.size_cap);
        let answered = if self.largest_answered < too_slow {
            self.largest_answered.max(1)
        } else {
            too_slow / 4
        };
        self.size_cap = too_slow.saturating_mul(answered).isqrt().min(too_slow * 3 / 4).max(TINY);
        let message = format!(
            "the reference is too slow at size {too_slow}; keeping to size {} and below",
            self.size_cap
        );
        self.tester.entrant.problem.context().emit(&Event::Note(&message))
    }
}

pub(super) fn cpu(attempt: &Attempt) -> Duration {
    attempt.judged.outcome.cpu
}
