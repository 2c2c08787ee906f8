//! Fills up the cases of a problem that has only samples.
//!
//! The few cases that catch every mutant miss many real bugs, which are no small change to a right program.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use countercase_generator::{Aim, Constants, Draw, Seed, Spec};

use super::choice::Choice;
use super::purpose::{Candidate, Purpose};
use crate::commands::mutation::{Hunt, LARGE_BYTES};
use crate::judge::GeneratedInput;
use crate::model::Case;
use crate::util::{Result, files, pool};

/// How many cases it gets beside the samples.
const FIRST_SUITE_CASES: usize = 60;
/// A validator may refuse most inputs, so this many of each kind are offered.
const OFFERS: usize = 100;
/// The first small inputs of a search are tiny, and those that catch the mutants cover that.
const FIRST_SMALL: u64 = 20;

/// None unless all its cases are samples or were added, as by a run that was interrupted.
pub(super) fn room_in_first_suite(cases: &[&Case]) -> usize {
    let others: Vec<_> = cases.iter().filter(|case| !case.name.starts_with("sample/")).collect();
    let is_first = others.iter().all(|case| case.name.starts_with("secret/added/"));
    if is_first { FIRST_SUITE_CASES.saturating_sub(others.len()) } else { 0 }
}

pub(super) struct FirstSuite<'a> {
    pub(super) hunt: &'a Hunt<'a>,
    pub(super) spec: Option<&'a Spec>,
    pub(super) seed: Seed,
    pub(super) rare: &'a [GeneratedInput],
}

struct Offer {
    input: GeneratedInput,
    purpose: Purpose,
}

impl FirstSuite<'_> {
    /// The kinds of input take turns.
    pub(super) fn extras(
        &self,
        stored: &[&Case],
        candidates: &[Candidate],
        chosen: &[Choice],
    ) -> Result<Vec<Candidate>> {
        let mut seen: HashSet<_> = chosen
            .iter()
            .map(|it| Arc::clone(&candidates[it.candidate].find.input.bytes))
            .collect();
        for case in stored {
            seen.insert(Arc::new(case.input.raw(files::DATA_LIMIT)?.into_owned()));
        }
        // The latest finds are those for the mutants that are hardest to catch.
        let mut again = candidates
            .iter()
            .rev()
            .filter(|it| it.find.input.bytes.len() <= LARGE_BYTES)
            .filter_map(|it| {
                Some(Offer {
                    input: it.find.input.clone(),
                    purpose: Purpose::Again(*it.find.hits.first()?),
                })
            });
        let offers = (0..OFFERS).flat_map(|turn| {
            [
                again.next(),
                self.rare
                    .get(turn)
                    .map(|input| Offer { input: input.clone(), purpose: Purpose::Rare }),
                self.drawn("medium", Aim::Medium, turn),
                self.drawn("small", Aim::Small(FIRST_SMALL + turn as u64), turn),
            ]
        });
        let (room, mut extras) =
            (room_in_first_suite(stored).saturating_sub(chosen.len()), Vec::new());
        let admit = |Offer { input, purpose }| {
            Ok(self.hunt.admit(&input)?.map(|find| Candidate { find, serves: [purpose].into() }))
        };
        let new = offers.flatten().filter(|offer| seen.insert(Arc::clone(&offer.input.bytes)));
        pool::in_order(new, admit, |candidate| {
            extras.extend(candidate);
            Ok(if extras.len() < room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        extras.truncate(room);
        Ok(extras)
    }

    fn drawn(&self, size: &'static str, aim: Aim, turn: usize) -> Option<Offer> {
        let (constants, seed) = (&Constants::default(), self.seed.named(size).nth(turn as u64));
        let draw = Draw {
            aim,
            like: None,
            constants,
            size_cap: u64::MAX,
            max_value: None,
            seed,
            is_cancelled: &|| false,
        };
        Some(Offer { input: self.spec?.draw(&draw).into(), purpose: Purpose::Varied(size) })
    }
}
