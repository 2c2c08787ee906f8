//! Drives the shrinkers: judges their candidates in parallel, within the time allowed.

use std::ops::ControlFlow;
use std::time::Instant;

use countercase_generator::{Judge, Probe, shrink_text};

use super::hunt::Hunt;
use super::tester::{Attempt, Offer, Patience};
use crate::engine::generator::{Generated, Source};
use crate::error::{Error, Result};
use crate::pool;
use crate::report::{Event, Shrinking};

/// How many seeds a generator program is tried with at each smaller size.
const SEEDS_PER_SIZE: u64 = 60;
/// The same for a generator that takes no size.
const SEEDS_WITHOUT_SIZE: u64 = 400;

pub(super) struct Shrunk {
    pub(super) smaller: Option<Attempt>,
    pub(super) ending: Shrinking,
    pub(super) runs: u64,
}

impl Shrunk {
    pub(super) fn skipped() -> Self {
        Self { smaller: None, ending: Shrinking::Skipped, runs: 0 }
    }
}

struct Prober<'a> {
    hunt: &'a Hunt<'a>,
    original: &'a Attempt,
    deadline: Option<Instant>,
    runs: u64,
    /// The last candidate that failed.
    latest: Option<Attempt>,
    ran_out_of_time: bool,
    /// An error that ends the command. A shrinker hears only that it must stop.
    fatal: Option<Error>,
}

pub(super) fn shrink(hunt: &Hunt<'_>, original: &Attempt) -> Result<Shrunk> {
    let (problem, options) = (hunt.tester.entrant.problem, hunt.tester.options);
    if options.shrink_time.is_zero() {
        return Ok(Shrunk::skipped());
    }
    let deadline = Instant::now().checked_add(options.shrink_time);
    let mut prober = Prober {
        hunt,
        original,
        deadline,
        runs: 0,
        latest: None,
        ran_out_of_time: false,
        fatal: None,
    };
    let can_cut = problem.can_validate()?;
    let program = hunt.tester.source.filter(|source| matches!(source, Source::Program { .. }));
    if let Some(source) = program.filter(|_| problem.inputs().is_none()) {
        prober.retry_smaller(source)?;
    }
    let current = prober.latest.as_ref().unwrap_or(original).generated.input.clone();
    let simplest = match (std::str::from_utf8(&current), problem.inputs()) {
        (Ok(text), Some(inputs)) if inputs.validate(&current).is_ok() => {
            inputs.shrink(text, options.seed.named("shrink"), &mut prober).into_bytes()
        }
        (Ok(text), None) if can_cut => shrink_text(text, &mut prober).into_bytes(),
        _ => current,
    };
    prober.fatal.take().map_or(Ok(()), Err)?;
    let smaller = match prober.latest.take() {
        _ if simplest == original.generated.input => None,
        Some(latest) if latest.generated.input == simplest => Some(latest),
        _ => prober.fails(simplest)?,
    };
    let ending = match (prober.ran_out_of_time, can_cut || program.is_some()) {
        (true, _) => Shrinking::OutOfTime,
        (false, true) => Shrinking::Finished,
        (false, false) => Shrinking::Unavailable,
    };
    Ok(Shrunk { smaller, ending, runs: prober.runs })
}

impl Prober<'_> {
    fn is_due(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The attempt, if the input is valid and fails in the same way as the original.
    fn fails(&self, input: Vec<u8>) -> Result<Option<Attempt>> {
        let tester = self.hunt.tester;
        let problem = tester.entrant.problem;
        let generated = Generated { input, origin: "shrinking".into(), size: None };
        let offer = Offer {
            generated,
            case: None,
            position: self.original.position,
            patience: Patience::Short,
        };
        match tester.attempt_if_valid(&offer) {
            Ok(attempt) => {
                Ok(attempt.filter(|attempt| attempt.judged.is_like(&self.original.judged)))
            }
            // The counterexample in hand is worth more than a stop, and validators are often lax.
            Err(Error::Judge(message)) => {
                let culprit = message.lines().next().unwrap_or_default();
                problem
                    .context()
                    .warn(&format!("on a smaller input {culprit}; such inputs are passed over"));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The index of the first candidate that fails, which becomes `latest`.
    fn first<C: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        input: impl Fn(C) -> Result<Option<Vec<u8>>> + Sync,
    ) -> Result<Option<usize>> {
        let mut runs = 0;
        let work = |(index, candidate)| {
            let is_due = self.is_due();
            Ok((
                index,
                is_due,
                if is_due {
                    None
                } else {
                    input(candidate)?.map(|input| self.fails(input)).transpose()?.flatten()
                },
            ))
        };
        let found = pool::in_order(
            candidates.enumerate(),
            work,
            |(index, was_due, attempt): (usize, bool, Option<Attempt>)| {
                runs += u64::from(!was_due);
                Ok(if was_due || attempt.is_some() {
                    ControlFlow::Break(attempt.map(|attempt| (index, attempt)))
                } else {
                    ControlFlow::Continue(())
                })
            },
        )?;
        self.runs += runs;
        self.ran_out_of_time |= matches!(found, Some(None));
        let Some((index, attempt)) = found.flatten() else { return Ok(None) };
        let status =
            format!("shrinking: {} bytes after {} runs", attempt.generated.input.len(), self.runs);
        self.latest = Some(attempt);
        self.hunt
            .tester
            .entrant
            .problem
            .context()
            .emit(&Event::Status(&status))
            .map(|()| Some(index))
    }

    /// Asks a generator program for other inputs, from the smallest size up, and keeps shorter failures.
    fn retry_smaller(&mut self, source: &Source<'_>) -> Result<()> {
        let seed = self.hunt.tester.options.seed.named("smaller");
        let is_sized = source.takes_size();
        let largest = self.original.generated.size.unwrap_or(self.hunt.size_cap);
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3))
            .take_while(|&size| size < largest)
            .chain([largest]);
        for size in sizes.filter(|&size| is_sized || size == largest) {
            let mut seeds = 0..if is_sized { SEEDS_PER_SIZE } else { SEEDS_WITHOUT_SIZE };
            loop {
                let shortest = self.latest.as_ref().unwrap_or(self.original).generated.input.len();
                let shorter = |index| {
                    Ok(Some(source.of_size(seed.nth(size).nth(index), size)?.input)
                        .filter(|input| input.len() < shortest))
                };
                match self.first(seeds.clone(), shorter) {
                    Ok(Some(index)) => seeds.start += index as u64 + 1,
                    // A generator need not cope with every size below the one that it was asked for.
                    Ok(None) | Err(Error::Judge(_)) => break,
                    Err(error) => return Err(error),
                }
            }
            if self.latest.is_some() || self.ran_out_of_time {
                break;
            }
        }
        Ok(())
    }
}

impl Judge for Prober<'_> {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        match self.first(candidates.iter(), |candidate| Ok(Some(candidate.clone().into_bytes()))) {
            Ok(Some(index)) => Probe::Fails(index),
            Ok(None) if !self.ran_out_of_time => Probe::AllPass,
            Ok(None) => Probe::Stop,
            Err(error) => {
                self.fatal = Some(error);
                Probe::Stop
            }
        }
    }
}
