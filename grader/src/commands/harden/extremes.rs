//! Inputs for what the stored cases lack whatever the programs: the spec's bounds, and the full size.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::time::Instant;

use countercase_generator::{Aim, BoundsReached, Constants, Draw, Inputs, Sampled, Seed, Spec};

use super::purpose::{Candidate, Purpose};
use crate::commands::mutation::Hunt;
use crate::commands::stress::has_passed;
use crate::judge::{GeneratedInput, Judge};
use crate::model::Case;
use crate::util::{Result, interrupt, pool};

/// The families that are likeliest to show a bug come first, and this many are taken.
const FULL_SIZE_FAMILIES: usize = 8;
/// Once they are this long together, half as many will do.
const FULL_SIZE_BYTES: usize = 20 << 20;
/// A bound is reached with the first of these sizes that can.
const SIZES: [u64; 5] = [8, 8, 100, 100, u64::MAX];

pub(super) struct Extremes<'a> {
    pub(super) judge: &'a Judge,
    pub(super) spec: &'a Spec,
    pub(super) hunt: &'a Hunt<'a>,
    pub(super) seed: Seed,
    pub(super) deadline: Option<Instant>,
}

impl Extremes<'_> {
    /// Adds to `found`, which outlives an interrupt. Gives the bounds that nothing reaches.
    pub(super) fn gather(
        &self,
        cases: &[&Case],
        found: &mut Vec<Candidate>,
    ) -> Result<BTreeSet<Purpose>> {
        let mut reached = BoundsReached::default();
        let read =
            |case: &&Case| Ok(self.spec.bounds_reached(&self.judge.reader.input(case)?).ok());
        pool::map(cases.iter(), read)?.iter().flatten().for_each(|own| reached.merge(own));
        let mut missing = self.unreached(&reached);
        let longest = cases.iter().map(|case| case.input.size()).max().unwrap_or(0);
        self.add_full_sizes(longest, &missing, found)?;
        let all_missing = missing.clone();
        for (round, size) in SIZES.into_iter().enumerate() {
            missing.retain(|bound| !found.iter().any(|it| it.serves.contains(bound)));
            if missing.is_empty() {
                break;
            }
            let candidate = |aim| {
                let input =
                    self.draw(aim, size, self.seed.named("bounds").nth(round as u64)).into();
                let serves = self.bounds_among(&all_missing, &input);
                if serves.is_disjoint(&missing) {
                    return Ok(None);
                }
                Ok(self.hunt.admit(&input)?.map(|find| Candidate { find, serves }))
            };
            found.extend(pool::map(self.aims(), candidate)?.into_iter().flatten());
        }
        missing.retain(|bound| !found.iter().any(|it| it.serves.contains(bound)));
        Ok(missing)
    }

    /// Unless a stored case is about as long as they are.
    fn add_full_sizes(
        &self,
        longest: u64,
        missing: &BTreeSet<Purpose>,
        found: &mut Vec<Candidate>,
    ) -> Result<()> {
        let full = self.spec.largest_size();
        let draw = |aim| self.draw(aim, full, self.seed.named("full size"));
        let first =
            pool::map(self.aims().take(FULL_SIZE_FAMILIES), |aim| Ok(draw(aim).text.len() as u64))?;
        if first.iter().all(|&length| length <= longest.saturating_mul(2)) {
            return Ok(());
        }
        let candidate = |aim| {
            let sampled = draw(aim);
            let (family, is_full, input) =
                (sampled.family, sampled.size >= full / 2, sampled.into());
            let mut serves = self.bounds_among(missing, &input);
            serves.insert(Purpose::FullSize(family));
            let find = if is_full { self.hunt.admit(&input)? } else { None };
            Ok(find.map(|find| (family, Candidate { find, serves })))
        };
        let (mut families, mut taken) = (HashSet::new(), Vec::<Candidate>::new());
        let end = pool::in_order(self.aims(), candidate, |drawn| {
            if let Some((family, new)) = drawn
                && !taken.iter().any(|old| old.find.input.bytes == new.find.input.bytes)
                && families.insert(family)
            {
                taken.push(new);
            }
            let bytes: usize = taken.iter().map(|it| it.find.input.bytes.len()).sum();
            Ok(
                if taken.len() < FULL_SIZE_FAMILIES
                    && (bytes < FULL_SIZE_BYTES || taken.len() < FULL_SIZE_FAMILIES / 2)
                {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                },
            )
        });
        // A validator may allow nothing longer than what is stored.
        if taken.iter().any(|it| it.find.input.bytes.len() as u64 > longest.saturating_mul(2)) {
            found.append(&mut taken);
        }
        end.map(drop)
    }

    fn is_over(&self) -> bool {
        has_passed(self.deadline)
    }

    fn aims(&self) -> impl Iterator<Item = Aim> + Send {
        let extremes = self.spec.opening().into_iter().filter(|aim| matches!(aim, Aim::Extreme(_)));
        extremes.take_while(|_| !self.is_over())
    }

    fn draw(&self, aim: Aim, size_cap: u64, seed: Seed) -> Sampled {
        let is_cancelled = &|| interrupt::check().is_err() || self.is_over();
        let (constants, seed) = (&Constants::default(), seed.named(&format!("{aim:?}")));
        self.spec.draw(&Draw {
            aim,
            like: None,
            constants,
            size_cap,
            max_value: None,
            seed,
            is_cancelled,
        })
    }

    fn unreached(&self, reached: &BoundsReached) -> BTreeSet<Purpose> {
        self.spec
            .unreached_bounds(reached)
            .into_iter()
            .map(|bound| Purpose::Bound(bound.name))
            .collect()
    }

    fn bounds_among(
        &self,
        bounds: &BTreeSet<Purpose>,
        input: &GeneratedInput,
    ) -> BTreeSet<Purpose> {
        match self.spec.bounds_reached(&input.bytes) {
            Ok(reached) => bounds - &self.unreached(&reached),
            Err(_) => BTreeSet::new(),
        }
    }
}
