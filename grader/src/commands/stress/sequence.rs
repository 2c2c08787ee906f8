//! The order in which inputs are tried: stored ones, smallest first, and then fresh ones.
//!
//! Every input has a position that depends on the seed alone, and results are taken in that order.
//! So the first failure is the same at any number of jobs, and shards can split the positions.

use std::path::PathBuf;
use std::time::Instant;

use super::candidate::{AnswerSource, Candidate, Conditions, ReferenceLimit};
use super::reach::{Reach, TINY_SIZE};
use super::reference_check::ReferenceCheck;
use super::tester::Tester;
use crate::judge::{GeneratedInput, InputBounds, InputSource};
use crate::model::{Case, CaseFile, Shard};
use crate::util::{Result, text};

/// Once the reference is kept to small inputs, one in this many is beyond it. Every other one of
/// those has the full size.
const BEYOND_EVERY: u64 = 16;
/// Where in each such stretch. The sources' own large inputs come at odd places.
const BEYOND_AT: u64 = 6;

pub(super) struct InputSequence<'a> {
    tester: &'a Tester<'a>,
    earlier: Vec<Case>,
    suite: Vec<&'a Case>,
    pub(super) check: ReferenceCheck<'a>,
    pub(super) reach: Reach,
    /// When the search is to end.
    pub(super) deadline: Option<Instant>,
}

impl<'a> InputSequence<'a> {
    /// With no stored inputs yet.
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let options = tester.options;
        let size = tester.source.map_or(u64::MAX, |source| source.largest_size(options.max_size));
        Self {
            tester,
            earlier: Vec::new(),
            suite: Vec::new(),
            check: ReferenceCheck::default(),
            reach: Reach::new(InputBounds { size, value: options.max_value }),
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
        Ok(())
    }

    /// Fails if the reference disagrees with a stored answer.
    pub(super) fn check_reference(&mut self) -> Result<()> {
        self.check = ReferenceCheck::before_search(self.tester, &self.suite)?;
        Ok(())
    }

    pub(super) fn stored_count(&self) -> u64 {
        (self.earlier.len() + self.suite.len()) as u64
    }

    /// Whether the input at `position` is one of the problem's own cases.
    pub(super) fn is_in_suite(&self, position: u64) -> bool {
        (self.earlier.len() as u64..self.stored_count()).contains(&position)
    }

    /// This shard's positions from `first` on.
    pub(super) fn positions(&self, first: u64) -> impl Iterator<Item = u64> + Send + use<> {
        let shard = self.tester.options.shard.unwrap_or(Shard::WHOLE);
        (first..).filter(move |&position| shard.has(position))
    }

    /// `None` for a stored input that is no longer valid.
    pub(super) fn candidate_at(&self, position: u64) -> Result<Option<Candidate<'_>>> {
        match (position.checked_sub(self.stored_count()), self.tester.source) {
            (None, _) => self.stored(position),
            (Some(index), Some(source)) => self.fresh(source, index, position).map(Some),
            (Some(_), None) => Ok(None),
        }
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
        let input = GeneratedInput { bytes, origin: format!("{kind} {}", case.name), size: None };
        let answer_from = if case.answer.is_some() && !self.check.stale.contains(&*case.name) {
            AnswerSource::Stored
        } else {
            self.by_reference(&input)
        };
        Ok(Some(Candidate { input, case: Some(case), conditions, position, answer_from }))
    }

    fn fresh(&self, source: &InputSource<'_>, index: u64, position: u64) -> Result<Candidate<'_>> {
        let (options, reach) = (self.tester.options, &self.reach);
        let is_beyond = reach.is_lowered()
            && (index % BEYOND_EVERY == BEYOND_AT || options.slowest && index % 2 == 1);
        let input = if is_beyond {
            self.beyond_reference(source, index)?
        } else {
            let input = self.within(source, index, reach.bounds_at(0).value)?;
            // Its size is known only once it is made.
            match reach.bounds_at(input.size.unwrap_or(0)).value {
                value if value == reach.bounds_at(0).value => input,
                value => self.within(source, index, value)?,
            }
        };
        let answer_from = if is_beyond { AnswerSource::Nowhere } else { self.by_reference(&input) };
        let conditions = self.tester.for_new_inputs.clone();
        Ok(Candidate { input, case: None, conditions, position, answer_from })
    }

    fn within(
        &self,
        source: &InputSource<'_>,
        index: u64,
        value: Option<u64>,
    ) -> Result<GeneratedInput> {
        let options = self.tester.options;
        let bounds = InputBounds { size: self.reach.size_cap, value };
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

    /// The fresh input at `position` with smaller values, if its source can make one.
    pub(super) fn with_max_value(
        &self,
        position: u64,
        most: u64,
    ) -> Result<Option<GeneratedInput>> {
        match (position.checked_sub(self.stored_count()), self.tester.source) {
            (Some(index), Some(source)) if source.takes_max_value() => {
                self.within(source, index, Some(most)).map(Some)
            }
            _ => Ok(None),
        }
    }
}
