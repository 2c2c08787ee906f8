//! The order in which inputs are tried: stored ones, smallest first, and then fresh ones.
//!
//! Every input has a position that depends on the seed alone, and results are taken in that order.
//! So the first failure is the same at any number of jobs, and shards can split the positions.

use std::path::PathBuf;

use super::tester::{Candidate, Conditions, ReferenceLimit, Tester};
use crate::judge::{GeneratedInput, InputSource};
use crate::model::{Case, CaseFile, Shard};
use crate::util::{Result, text};

/// A reference that times out at this size or below has hung.
pub(super) const TINY_SIZE: u64 = 6;

pub(super) struct InputSequence<'a> {
    tester: &'a Tester<'a>,
    earlier: Vec<Case>,
    suite: Vec<&'a Case>,
    /// The largest size of a fresh input. It comes down when the reference is too slow.
    pub(super) size_cap: u64,
}

impl<'a> InputSequence<'a> {
    /// With no stored inputs yet.
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let size_cap =
            tester.source.map_or(u64::MAX, |source| source.largest_size(tester.options.max_size));
        Self { tester, earlier: Vec::new(), suite: Vec::new(), size_cap }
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
            self.suite = judge.suite()?.cases.iter().collect();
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
        Ok(Some(Candidate {
            input,
            case: Some(case),
            conditions,
            position,
            reference_limit: ReferenceLimit::Short,
        }))
    }

    fn fresh(&self, source: &InputSource<'_>, index: u64, position: u64) -> Result<Candidate<'_>> {
        let options = self.tester.options;
        let fresh_runs = options.runs.map(|runs| runs.saturating_sub(self.stored_count()));
        let next = || source.nth(options.seed, index, self.size_cap, fresh_runs);
        // The slowest input is likely a large one, so every other input has the full size.
        let input = if options.slowest && index % 2 == 1 {
            source.of_size(options.seed.nth(index), self.size_cap).or_else(|_| next())?
        } else {
            next()?
        };
        let can_go_smaller =
            input.size.is_some_and(|size| size > TINY_SIZE && self.size_cap > TINY_SIZE);
        let reference_limit =
            if can_go_smaller { ReferenceLimit::Short } else { ReferenceLimit::Full };
        let conditions = self.tester.for_new_inputs.clone();
        Ok(Candidate { input, case: None, conditions, position, reference_limit })
    }
}
