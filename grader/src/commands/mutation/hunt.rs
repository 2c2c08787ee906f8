//! The goal of the search: for each target, a valid input that catches it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::right::RightPrograms;
use super::targets::{LARGE_BYTES, Target, Targets};
use crate::commands::stress::{Goal, Hit, Sighting};
use crate::judge::{Answer, GeneratedInput, TestInput};
use crate::model::{CaseSettings, Verdict};
use crate::util::{Error, Result, pool, text};

/// A mutant that size does little for is tried on one large input in this many.
const LARGE_EVERY: usize = 6;

/// The reference gets this many times the time limit.
const REFERENCE_SLOWDOWN: u32 = 2;
/// How many inputs a thorough hunt wants for each target.
const THOROUGH_DEPTH: u32 = 4;

/// A folder in which a new case may be stored.
pub(crate) struct Place {
    pub(crate) folder: PathBuf,
    /// What the names of its new cases start with.
    pub(crate) prefix: &'static str,
    pub(crate) settings: Arc<CaseSettings>,
}

/// A valid input with an answer on which the right programs agree.
#[derive(Clone)]
pub(crate) struct Find {
    pub(crate) input: GeneratedInput,
    pub(crate) answer: Vec<u8>,
    pub(crate) place: usize,
    pub(crate) hits: BTreeSet<Target>,
    /// Those of them that have only seemed to hang, and not had the whole time limit.
    pub(crate) doubtful: Vec<Target>,
}

impl Find {
    pub(crate) fn test_input<'a>(&'a self, settings: &'a CaseSettings) -> TestInput<'a> {
        TestInput {
            input: &self.input.bytes,
            answer: Answer::Known(&self.answer),
            settings,
            files: None,
        }
    }
}

/// What the searches have found, in order. It outlives an interrupt.
pub(crate) type Finds = Mutex<Vec<Find>>;

pub(crate) struct Hunt<'a> {
    targets: &'a Targets<'a>,
    right: &'a RightPrograms,
    /// With none, the inputs are not to be stored, and need fit no group.
    places: &'a [Place],
    finds: &'a Finds,
    wanted: Vec<Target>,
    /// How many inputs have caught each of those.
    catches: Vec<AtomicU32>,
    /// Whether it wants each caught several times, and goes on for all of its time.
    pub(super) is_thorough: bool,
}

impl<'a> Hunt<'a> {
    pub(crate) fn new(
        targets: &'a Targets<'a>,
        right: &'a RightPrograms,
        places: &'a [Place],
        finds: &'a Finds,
        mut wanted: Vec<Target>,
    ) -> Self {
        wanted.retain(|target| !pool::lock(finds).iter().any(|find| find.hits.contains(target)));
        let catches = wanted.iter().map(|_| 0.into()).collect();
        Self { targets, right, places, finds, wanted, catches, is_thorough: false }
    }

    /// Where one program's mutants went wrong, another's are likely to.
    pub(super) fn try_earlier_finds(&self) -> Result<()> {
        let earlier: Vec<_> = pool::lock(self.finds)
            .iter()
            .filter(|it| it.input.bytes.len() <= LARGE_BYTES)
            .cloned()
            .collect();
        let settings = &self.targets.judge.problem.data.settings_for_new_inputs()[0];
        let observe =
            |find: &Find| self.observe(&find.input, &find.test_input(settings), &|| false);
        pool::for_each(earlier.iter().rev(), observe, |seen| {
            seen.map_or(Ok(()), |it| self.take(it))
        })
    }

    /// Finds the input a place, and has the right programs confirm its answer there.
    pub(crate) fn admit(&self, input: &GeneratedInput) -> Result<Option<Find>> {
        let judge = self.targets.judge;
        let admit = || {
            let Some((place, settings)) = self.place_for(&input.bytes)? else { return Ok(None) };
            let ask = || {
                judge.answer_within(
                    &input.bytes,
                    &settings,
                    self.right.time_limit * REFERENCE_SLOWDOWN,
                )
            };
            let Some(answer) = judge.context().warm_starts.without(ask)? else {
                judge.events().warn(
                    "the reference is too slow for some valid inputs, so they are passed over",
                );
                return Ok(None);
            };
            let find = Find {
                input: input.clone(),
                answer,
                place,
                hits: BTreeSet::new(),
                doubtful: Vec::new(),
            };
            Ok(self.right.agree(judge, input, &find.test_input(&settings))?.then_some(find))
        };
        admit().or_else(|error: Error| {
            if !error.is_judges() || error.is_fatal() {
                return Err(error);
            }
            judge
                .events()
                .warn(&format!("on a new input {}; such inputs are passed over", error.brief()));
            Ok(None)
        })
    }

    fn place_for(&self, input: &[u8]) -> Result<Option<(usize, Arc<CaseSettings>)>> {
        let (judge, problem) = (self.targets.judge, &self.targets.judge.problem);
        if self.places.is_empty() {
            return Ok(Some((0, Arc::clone(&problem.data.settings_for_new_inputs()[0]))));
        }
        for (number, Place { folder, settings, .. }) in self.places.iter().enumerate() {
            if judge.validators.rejection(input, settings)?.is_none()
                && problem.subtask_violation(&folder.join("new.in"), input).is_none()
            {
                return Ok(Some((number, Arc::clone(settings))));
            }
        }
        Ok(None)
    }

    fn depth(&self) -> u32 {
        if self.is_thorough { THOROUGH_DEPTH } else { 1 }
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.wanted.len())
            .filter(move |&number| self.catches[number].load(Relaxed) < self.depth())
    }

    pub(super) fn show_status(&self) -> Result<()> {
        let left = text::count(self.open().count(), "survivor");
        self.targets.judge.events().status(&format!("searching for inputs that catch {left}"))
    }
}

impl Goal for Hunt<'_> {
    fn observe(
        &self,
        input: &GeneratedInput,
        test: &TestInput<'_>,
        is_over: &dyn Fn() -> bool,
    ) -> Result<Option<Sighting>> {
        let length = input.bytes.len();
        let is_due = |&number: &usize| {
            length <= LARGE_BYTES
                || self.targets.needs_size(self.wanted[number])
                || (length + number).is_multiple_of(LARGE_EVERY)
        };
        let due: Vec<_> = self.open().filter(is_due).collect();
        let mut shot =
            self.targets.aim(test, &due.iter().map(|&it| self.wanted[it]).collect::<Vec<_>>())?;
        shot.is_hasty = true;
        let mut hits = Vec::new();
        for number in due.into_iter().take_while(|_| !is_over()) {
            let failure = || shot.failure(self.wanted[number]);
            let verdict = match failure()? {
                None => None,
                // Another run would cost as much as hundreds of others.
                Some(Verdict::Tle) => Some(Verdict::Tle),
                Some(_) => self.targets.judge.context().warm_starts.without(failure)?,
            };
            hits.extend(verdict.map(|verdict| Hit { target: number, verdict }));
        }
        if hits.is_empty() {
            return Ok(None);
        }
        Ok(self.admit(input)?.map(|Find { input, answer, place, .. }| Sighting {
            input,
            answer,
            place,
            hits,
        }))
    }

    fn take(&self, Sighting { input, answer, place, hits }: Sighting) -> Result<()> {
        let is_wanted = |hit: &Hit| {
            let weight = if hit.verdict == Verdict::Tle { self.depth() } else { 1 };
            self.catches[hit.target].fetch_add(weight, Relaxed) < self.depth()
        };
        let new: Vec<_> = hits.into_iter().filter(is_wanted).collect();
        if !new.is_empty() {
            let target = |hit: &Hit| self.wanted[hit.target];
            let doubtful =
                new.iter().filter(|hit| hit.verdict == Verdict::Tle).map(target).collect();
            let hits = new.iter().map(target).collect();
            pool::lock(self.finds).push(Find { input, answer, place, hits, doubtful });
        }
        self.show_status()
    }

    fn is_met(&self) -> bool {
        !self.is_thorough && self.open().next().is_none()
    }
}
