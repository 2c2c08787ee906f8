//! Drives the shrinkers: judges their candidates in parallel, within the time allowed.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use countercase_generator::{Aim, Inputs, Probe, shrink_text};

use super::candidate::TestedInput;
use super::sequence::InputSequence;
use super::tester::{Attempt, Tester, has_passed};
use crate::judge::{GeneratedInput, InputBounds, InputSource};
use crate::model::Shrinking;
use crate::util::{Error, Result, pool};

/// How many seeds a generator program is tried with at each smaller size.
const SEEDS_PER_SIZE: u64 = 60;

/// The same for a generator that takes no size.
const SEEDS_WITHOUT_SIZE: u64 = 400;

/// The same for a spec, which is tried up to this size, for at most a quarter of the time.
const SEEDS_OF_FAMILY: u64 = 16;
const SMALL_SIZE: u64 = 24;

/// A longer candidate is let go of once it has failed, and run again if it turns out the last.
const KEPT_BYTES: usize = 64 << 10;

pub(super) struct ShrinkResult {
    pub(super) smaller: Option<TestedInput>,
    pub(super) ending: Shrinking,
    pub(super) runs: u64,
}

impl ShrinkResult {
    pub(super) const SKIPPED: Self = Self { smaller: None, ending: Shrinking::Skipped, runs: 0 };
}

pub(super) fn shrink_failure(
    tester: &Tester<'_>,
    original: &TestedInput,
    inputs: &InputSequence<'_>,
) -> Result<ShrinkResult> {
    let (judge, options) = (tester.judge, tester.options);
    if options.shrink_time.is_zero() {
        return Ok(ShrinkResult::SKIPPED);
    }
    let deadline = Instant::now().checked_add(options.shrink_time);
    let mut driver = ShrinkDriver {
        tester,
        original,
        inputs,
        deadline,
        runs: 0,
        latest: None,
        is_out_of_time: false,
        has_refused: AtomicBool::new(false),
        error: None,
    };
    let can_cut = judge.validators.can_validate()?;
    let generator = tester.source.filter(|source| source.program().is_some());
    if judge.problem.inputs.is_none()
        && let Some(generator) = generator
    {
        driver.retry_smaller(generator)?;
    } else if generator.is_none() && options.known_input.is_none() {
        driver.retry_family()?;
    }
    let smaller = driver.cut(can_cut)?;
    let ending = if driver.is_out_of_time {
        Shrinking::OutOfTime
    } else if can_cut || generator.is_some() || tester.learnt.is_some() {
        Shrinking::Finished
    } else {
        Shrinking::Unavailable
    };
    Ok(ShrinkResult { smaller, ending, runs: driver.runs })
}

struct ShrinkDriver<'a> {
    tester: &'a Tester<'a>,
    original: &'a TestedInput,
    inputs: &'a InputSequence<'a>,
    deadline: Option<Instant>,
    runs: u64,
    /// The last candidate that failed.
    latest: Option<TestedInput>,
    is_out_of_time: bool,
    has_refused: AtomicBool,
    /// An error that ends the command. A shrinker hears only that it must stop.
    error: Option<Error>,
}

enum CandidateResult {
    Passes,
    Fails(usize, Box<TestedInput>),
    OutOfTime,
}

impl ShrinkDriver<'_> {
    fn smallest(&self) -> &Arc<Vec<u8>> {
        &self.latest.as_ref().unwrap_or(self.original).input.bytes
    }

    /// Hands the smallest failure so far to a shrinker, and gives what is left if that is another input.
    fn cut(&mut self, can_cut: bool) -> Result<Option<TestedInput>> {
        let (mut current, tester) = (Arc::clone(self.smallest()), self.tester);
        let seed = tester.options.seed.named("shrink");
        // A learnt spec may be narrower than the validator, so the text is cut further below.
        if let Some(text) = tester.learnt.and_then(|learnt| learnt.spec.normalise(&current).ok())
            && let Some(rules) = tester.input_rules()
            && let shrunk = rules.shrink(&text, seed, self)
            && shrunk != text
        {
            current = Arc::new(shrunk.into_bytes());
        }
        let simplest = match (std::str::from_utf8(&current), tester.judge.problem.input_rules()) {
            (Ok(text), Some(rules)) if rules.validate(&current).is_ok() => {
                Arc::new(rules.shrink(text, seed, self).into_bytes())
            }
            (Ok(text), None) if can_cut && !self.is_out_of_time && self.error.is_none() => {
                Arc::new(shrink_text(text, self).into_bytes())
            }
            _ => current,
        };
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        match self.latest.take() {
            _ if simplest == self.original.input.bytes => Ok(None),
            Some(latest) if latest.input.bytes == simplest => Ok(Some(latest)),
            _ => self.same_failure_on(simplest),
        }
    }

    /// `Some` if the input is valid and fails in the same way as the original.
    fn same_failure_on(&self, input: Arc<Vec<u8>>) -> Result<Option<TestedInput>> {
        let input =
            GeneratedInput { bytes: input, origin: "shrinking".into(), size: None, likeness: None };
        match self.tester.test_derived(self.original, input) {
            Ok(attempt) => {
                self.has_refused.fetch_or(matches!(attempt, Attempt::Rejected(_)), Relaxed);
                Ok(attempt.tested().filter(|it| it.result.is_like(&self.original.result)))
            }
            // The counterexample in hand is worth more than a stop, and validators are often lax.
            Err(error) if error.is_judges() => {
                let warning =
                    format!("on a smaller input {}; such inputs are passed over", error.brief());
                self.tester.judge.events().warn(&warning);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The index of the first of `count` inputs that fails, which becomes `latest`.
    fn first_failure(
        &mut self,
        count: usize,
        input: impl Fn(usize) -> Result<Option<Arc<Vec<u8>>>> + Sync,
    ) -> Result<Option<usize>> {
        let work = |index| {
            if has_passed(self.deadline) || (self.tester.is_outdated)() {
                return Ok(CandidateResult::OutOfTime);
            }
            let Some(input) = input(index)? else { return Ok(CandidateResult::Passes) };
            Ok(self.same_failure_on(input)?.map_or(CandidateResult::Passes, |tested| {
                CandidateResult::Fails(index, Box::new(tested))
            }))
        };
        let mut runs = 0;
        let last = pool::in_order(0..count, work, |result| {
            runs += u64::from(!matches!(result, CandidateResult::OutOfTime));
            Ok(if matches!(result, CandidateResult::Passes) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(result)
            })
        })?;
        self.runs += runs;
        self.is_out_of_time |= matches!(last, Some(CandidateResult::OutOfTime));
        let Some(CandidateResult::Fails(index, tested)) = last else { return Ok(None) };
        let status =
            format!("shrinking: {} bytes after {} runs", tested.input.bytes.len(), self.runs);
        self.latest = Some(*tested);
        self.tester.judge.events().status(&status)?;
        Ok(Some(index))
    }

    /// A small input of the same family often fails too, and cutting a large one takes long.
    fn retry_family(&mut self) -> Result<()> {
        let GeneratedInput { likeness, size, bytes, .. } = &self.original.input;
        let (options, inputs) = (self.tester.options, self.inputs);
        if likeness.is_none() || size.is_some_and(|size| size <= SMALL_SIZE) || bytes.len() <= 100 {
            return Ok(());
        }
        let soon = Instant::now().checked_add(options.shrink_time / 4);
        let growing = std::iter::successors(Some(2), |size| Some(size + 1 + size / 3));
        for size in growing.take_while(|&size| size <= SMALL_SIZE) {
            let (seed, bounds) =
                (options.seed.named("smaller").nth(size), inputs.reach.bounds_at(size));
            let shorter_input = |index| {
                let input = inputs.drawn(Aim::Sized, *likeness, bounds, seed.nth(index as u64));
                Ok(input.map(|input| input.bytes).filter(|new| new.len() < bytes.len()))
            };
            if self.first_failure(SEEDS_OF_FAMILY as usize, shorter_input)?.is_some()
                || has_passed(soon)
            {
                break;
            }
        }
        Ok(())
    }

    /// Asks a generator program for other inputs, from the smallest size up, and keeps shorter failures.
    fn retry_smaller(&mut self, generator: &InputSource<'_>) -> Result<()> {
        let largest = self.original.input.size.unwrap_or(self.inputs.reach.size_cap);
        if !generator.takes_size() {
            return self.retry_at(generator, largest, SEEDS_WITHOUT_SIZE);
        }
        let growing = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3));
        for size in growing.take_while(|&size| size < largest).chain([largest]) {
            self.retry_at(generator, size, SEEDS_PER_SIZE)?;
            if self.latest.is_some() || self.is_out_of_time {
                break;
            }
        }
        Ok(())
    }

    fn retry_at(&mut self, generator: &InputSource<'_>, size: u64, seeds: u64) -> Result<()> {
        let seed = self.tester.options.seed.named("smaller").nth(size);
        let bounds = match self.original.expected.bytes() {
            Some(_) => self.inputs.reach.bounds_at(size),
            None => InputBounds { size, ..self.inputs.reach.full },
        };
        let mut next = 0;
        loop {
            let shortest = self.smallest().len();
            let shorter_input = |index| {
                let input = generator.of_size(seed.nth(next + index as u64), bounds)?.bytes;
                Ok((input.len() < shortest).then_some(input))
            };
            match self.first_failure((seeds - next) as usize, shorter_input) {
                Ok(Some(index)) => next += index as u64 + 1,
                // A generator need not cope with every size below the one that it was asked for.
                Err(error) if !error.is_judges() => return Err(error),
                Ok(None) | Err(_) => return Ok(()),
            }
        }
    }
}

impl countercase_generator::Judge for ShrinkDriver<'_> {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        match self.first_failure(candidates.len(), |index| {
            Ok(Some(Arc::new(candidates[index].clone().into_bytes())))
        }) {
            Ok(Some(index)) => {
                self.latest.take_if(|latest| latest.input.bytes.len() > KEPT_BYTES);
                Probe::Fails(index)
            }
            Ok(None) if self.is_out_of_time => Probe::Stop,
            Ok(None) => Probe::AllPass,
            Err(error) => {
                self.error = Some(error);
                Probe::Stop
            }
        }
    }

    fn has_refused(&self) -> bool {
        self.has_refused.load(Relaxed)
    }
}
