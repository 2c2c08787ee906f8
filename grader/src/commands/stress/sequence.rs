//! Makes the input of each job: a stored one, smallest first, a fresh one, or a changed one.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use countercase_generator::{Aim, Draw, Likeness, Seed};

use super::candidate::{AnswerSource, Candidate, Conditions, ReferenceLimit};
use super::changes::Changes;
use super::feature::SHORT_BYTES;
use super::reach::{Reach, TINY_SIZE};
use super::recipe::{Job, Lane, Recipe};
use super::reference_check::ReferenceCheck;
use super::tester::{Tester, has_passed};
use crate::judge::{GeneratedInput, InputBounds, InputSource};
use crate::model::{Case, CaseFile, Shard};
use crate::util::{Result, interrupt, text};

/// An input of at most this length is made again, a few times, if an earlier batch had it.
const TINY_BYTES: usize = 24;
const REDRAWS: u64 = 6;
const MAX_REMEMBERED: usize = 200_000;

/// A search for a goal starts from this many of the shortest cases.
const STORED_FOR_GOAL: usize = 12;

/// Once the reference is kept to small inputs, one numbered input in this many is beyond it. Every
/// other one of those has the full size.
const BEYOND_EVERY: u64 = 16;
/// Where in each such stretch. The sources' own large inputs come at odd places.
const BEYOND_AT: u64 = 6;

pub(super) struct InputSequence<'a> {
    tester: &'a Tester<'a>,
    earlier: Vec<Case>,
    suite: Vec<&'a Case>,
    pub(super) check: ReferenceCheck<'a>,
    pub(super) reach: Reach,
    pub(super) changes: Changes<'a>,
    /// The tiny inputs of the earlier batches.
    tried: HashSet<Box<[u8]>>,
    /// When the search is to end.
    pub(super) deadline: Option<Instant>,
}

impl<'a> InputSequence<'a> {
    /// With no stored inputs yet.
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let options = tester.options;
        let any_size = options.max_size.unwrap_or(u64::MAX);
        let size = tester.source.map_or(any_size, |source| source.largest_size(options.max_size));
        Self {
            tester,
            earlier: Vec::new(),
            suite: Vec::new(),
            check: ReferenceCheck::default(),
            reach: Reach::new(InputBounds { size, value: options.max_value }),
            changes: Changes::new(tester),
            tried: HashSet::new(),
            deadline: None,
        }
    }

    pub(super) fn add_stored(&mut self) -> Result<()> {
        let Tester { judge, options, store, .. } = *self.tester;
        // Earlier counterexamples differ from machine to machine, and shards must agree on the positions.
        if !options.fresh && options.shard.is_none() {
            let case = |path: PathBuf| {
                Case::new(text::path(&path), CaseFile::OnDisk(path), &judge.problem.data.settings)
            };
            self.earlier = store.earlier()?.into_iter().map(case).collect();
            self.earlier.sort_by_cached_key(|case| case.input.size());
        }
        if !options.no_suite {
            let suite = judge.suite()?;
            suite.notes.iter().for_each(|note| judge.events().warn(&note.to_string()));
            self.suite = suite.cases.iter().collect();
            self.suite.sort_by_cached_key(|case| case.input.size());
        }
        // A goal has seen them all, and they serve only to be changed.
        if self.tester.goal.is_some() {
            let short = self.suite.partition_point(|case| case.input.size() <= SHORT_BYTES as u64);
            self.suite.truncate(short.clamp(1, STORED_FOR_GOAL));
        }
        self.changes.gather_constants(&self.suite);
        Ok(())
    }

    /// Fails if the reference disagrees with a stored answer.
    pub(super) fn check_reference(&mut self) -> Result<()> {
        self.check = ReferenceCheck::before_search(self.tester, &self.suite)?;
        Ok(())
    }

    pub(super) fn is_over(&self) -> bool {
        has_passed(self.deadline) || (self.tester.is_outdated)()
    }

    pub(super) fn stored_count(&self) -> u64 {
        (self.earlier.len() + self.suite.len()) as u64
    }

    pub(super) fn is_stored(&self, position: u64) -> bool {
        position < self.stored_count()
    }

    /// Whether the input at `position` is one of the problem's own cases.
    pub(super) fn is_in_suite(&self, position: u64) -> bool {
        (self.earlier.len() as u64..self.stored_count()).contains(&position)
    }

    /// For a built-in problem, whose inputs depend on their positions alone.
    pub(super) fn candidate_at(&self, position: u64) -> Result<Option<Candidate<'_>>> {
        let recipe =
            position.checked_sub(self.stored_count()).map_or(Recipe::Stored, Recipe::Numbered);
        self.candidate(&Job { position, lane: Lane::Small, recipe })
    }

    /// This shard's positions.
    pub(super) fn positions(&self) -> impl Iterator<Item = u64> + use<> {
        let shard = self.tester.options.shard.unwrap_or(Shard::WHOLE);
        (0..).filter(move |&position| shard.has(position))
    }

    /// `None` for a stored input that is no longer valid, and for a change that came to nothing.
    pub(super) fn candidate(&self, job: &Job) -> Result<Option<Candidate<'_>>> {
        if let Recipe::Stored = job.recipe {
            return self.stored(job.position);
        }
        let (reach, is_beyond) = (&self.reach, self.is_beyond(job));
        let input = match (&job.recipe, self.tester.source) {
            (Recipe::Numbered(index), Some(source)) if is_beyond => {
                Some(self.beyond_reference(source, *index)?)
            }
            _ if is_beyond => self.make(job, reach.full)?,
            _ => match self.within(job, reach.bounds_at(0).value)? {
                // Its size is known only once it is made.
                Some(GeneratedInput { size: Some(size), .. })
                    if reach.bounds_at(size).value != reach.bounds_at(0).value =>
                {
                    self.within(job, reach.bounds_at(size).value)?
                }
                input => input,
            },
        };
        Ok(input.map(|input| {
            let answer_from =
                if is_beyond { AnswerSource::Nowhere } else { self.by_reference(&input) };
            let conditions = self.tester.for_new_inputs.clone();
            Candidate { input, case: None, conditions, position: job.position, answer_from }
        }))
    }

    /// Some small input.
    pub(super) fn probe(&self) -> Result<Option<GeneratedInput>> {
        if self.stored_count() > 0 {
            return Ok(self.stored(0)?.map(|candidate| candidate.input));
        }
        self.within(&Job { position: 0, lane: Lane::Small, recipe: Recipe::Numbered(0) }, None)
    }

    /// Whether it is a change that no spec of the user's has passed.
    pub(super) fn is_speculative(&self, job: &Job, candidate: &Candidate<'_>) -> bool {
        job.parent().is_some() && (!self.tells_of_reach(job) || candidate.input.size.is_none())
    }

    /// Whether the reference's timeout on it says which fresh inputs are too much.
    pub(super) fn tells_of_reach(&self, job: &Job) -> bool {
        match job.recipe {
            Recipe::Stored => false,
            Recipe::Changed { .. } => matches!(self.tester.source, Some(InputSource::InProcess(_))),
            Recipe::Numbered(_) | Recipe::Drawn { .. } => true,
        }
    }

    pub(super) fn remembers(&self, input: &GeneratedInput) -> bool {
        input.bytes.len() <= TINY_BYTES || self.changes.wants_examples()
    }

    /// Takes in the new inputs of a batch.
    pub(super) fn remember(&mut self, inputs: Vec<GeneratedInput>) {
        let tiny = inputs.iter().filter(|input| input.bytes.len() <= TINY_BYTES);
        let room = MAX_REMEMBERED.saturating_sub(self.tried.len());
        self.tried.extend(tiny.take(room).map(|input| input.bytes[..].into()));
        self.changes.learn_from(inputs);
    }

    fn stored(&self, position: u64) -> Result<Option<Candidate<'_>>> {
        let in_suite = (position as usize).checked_sub(self.earlier.len());
        let (case, kind) = match in_suite {
            Some(index) => (self.suite[index], "case"),
            None => (&self.earlier[position as usize], "the earlier counterexample"),
        };
        let conditions = match in_suite {
            Some(_) => Conditions::of_case(case),
            None => self.tester.for_new_inputs.clone(),
        };
        let bytes = match self.tester.judge.reader.input(case) {
            Ok(bytes) => bytes.into_owned(),
            Err(error) if error.is_usage() => {
                self.tester.judge.events().warn(&format!("{error}; it is skipped"));
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        let input = GeneratedInput::new(bytes, format!("{kind} {}", case.name));
        let answer_from = if case.answer.is_some() && !self.check.stale.contains(&*case.name) {
            AnswerSource::Stored
        } else {
            self.by_reference(&input)
        };
        Ok(Some(Candidate { input, case: Some(case), conditions, position, answer_from }))
    }

    fn is_beyond(&self, job: &Job) -> bool {
        let is_for_slowest = self.tester.options.slowest;
        self.reach.is_lowered()
            && match job.recipe {
                Recipe::Stored => false,
                Recipe::Numbered(index) => {
                    index % BEYOND_EVERY == BEYOND_AT || is_for_slowest && index % 2 == 1
                }
                Recipe::Drawn { ignores_reach, .. } => ignores_reach,
                Recipe::Changed { .. } => is_for_slowest,
            }
    }

    fn within(&self, job: &Job, value: Option<u64>) -> Result<Option<GeneratedInput>> {
        self.make(job, InputBounds { size: self.reach.size_cap, value })
    }

    fn make(&self, job: &Job, bounds: InputBounds) -> Result<Option<GeneratedInput>> {
        if let (Recipe::Numbered(index), Some(source)) = (&job.recipe, self.tester.source) {
            return self.numbered(source, *index, bounds).map(Some);
        }
        let seed = self.tester.options.seed.nth(job.position - self.stored_count());
        let make = |turn| match &job.recipe {
            Recipe::Drawn { aim, like, .. } => self.drawn(*aim, *like, bounds, seed.nth(turn)),
            Recipe::Changed { parent, donor, grows } => {
                let bounds = InputBounds { size: self.size_for_change(job, bounds.size), ..bounds };
                self.changes.apply([parent, donor], *grows, bounds, seed.nth(turn))
            }
            Recipe::Stored | Recipe::Numbered(_) => None,
        };
        let is_new = |input: &Option<GeneratedInput>| {
            input
                .as_ref()
                .is_none_or(|it| it.bytes.len() > TINY_BYTES || !self.tried.contains(&it.bytes[..]))
        };
        Ok((0..REDRAWS).map(make).find(is_new).unwrap_or_else(|| make(0)))
    }

    fn size_for_change(&self, job: &Job, size_cap: u64) -> u64 {
        let has_generator = self.tester.source.and_then(InputSource::program).is_some();
        match self.reach.lowered_size() {
            // Just within a slow reference's reach, each input still takes long.
            Some(lowered) if job.lane == Lane::Changed => {
                size_cap.min((lowered / 3 * 2).max(TINY_SIZE))
            }
            // Its `{size}` is only what the generator is asked for.
            None if has_generator => self.tester.options.max_size.unwrap_or(u64::MAX),
            _ => size_cap,
        }
    }

    /// `None` without a spec.
    pub(super) fn drawn(
        &self,
        aim: Aim,
        like: Option<Likeness>,
        bounds: InputBounds,
        seed: Seed,
    ) -> Option<GeneratedInput> {
        let constants = &self.changes.constants;
        let is_cancelled = &|| interrupt::check().is_err() || self.is_over();
        let draw = Draw {
            aim,
            like,
            constants,
            size_cap: bounds.size,
            max_value: bounds.value,
            seed,
            is_cancelled,
        };
        let sampled = self.tester.spec()?.draw(&draw);
        let likeness = like.or(Some(Likeness { family: sampled.family, style: seed }));
        Some(GeneratedInput { likeness, ..sampled.into() })
    }

    fn numbered(
        &self,
        source: &InputSource<'_>,
        index: u64,
        bounds: InputBounds,
    ) -> Result<GeneratedInput> {
        let options = self.tester.options;
        let fresh_runs = options.runs.map(|runs| runs.saturating_sub(self.stored_count()));
        let next = || source.nth(options.seed, index, bounds, fresh_runs);
        // The slowest input is likely a large one, so every other input has the full size.
        if options.slowest && index % 2 == 1 {
            source.of_size(options.seed.nth(index), bounds).or_else(|_| next())
        } else {
            next()
        }
    }

    fn beyond_reference(&self, source: &InputSource<'_>, index: u64) -> Result<GeneratedInput> {
        let (options, full) = (self.tester.options, self.reach.full);
        let seed = options.seed.nth(index);
        let is_full = options.slowest || (index / BEYOND_EVERY).is_multiple_of(2);
        let least = self.reach.lowered_size().unwrap_or(TINY_SIZE).min(full.size);
        let share = (seed.named("size").0 % 1000) as f64 / 1000.0;
        let between = least as f64 * (full.size as f64 / least as f64).powf(share);
        let size = if is_full { full.size } else { (between as u64).clamp(least, full.size) };
        source.of_size(seed, InputBounds { size, ..full })
    }

    fn by_reference(&self, input: &GeneratedInput) -> AnswerSource {
        let cpu = self.reach.time_for(self.tester, input);
        AnswerSource::Reference(ReferenceLimit { cpu, deadline: self.deadline })
    }

    /// The input of `job` with smaller values, if its source can make one.
    pub(super) fn with_max_value(&self, job: &Job, most: u64) -> Result<Option<GeneratedInput>> {
        match self.tester.source {
            Some(source) if source.takes_max_value() => self.within(job, Some(most)),
            _ => Ok(None),
        }
    }
}
