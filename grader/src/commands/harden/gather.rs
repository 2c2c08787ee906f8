//! Gathers the candidates for what the cases lack, and chooses among them.

use std::collections::HashSet;

use super::choice::{Choice, Trial, choose};
use super::extremes::Extremes;
use super::first_suite::FirstSuite;
use super::options::HardenOptions;
use super::purpose::{Candidate, Purpose};
use crate::commands::mutation::{Find, LARGE_BYTES, Mutation, MutationOptions, Place, Target};
use crate::commands::stress::Hunter;
use crate::judge::{GeneratedInput, Judge, TestInput};
use crate::model::{Case, MistakeKind, MistakeResult};
use crate::util::{Result, pool};

/// One run of the command.
pub(super) struct Hardening<'a> {
    pub(super) judge: &'a Judge,
    pub(super) options: &'a HardenOptions,
    pub(super) cases: &'a [&'a Case],
    pub(super) places: &'a [Place],
    pub(super) mutation: Mutation<'a>,
    /// The models and the jury's wrong programs.
    pub(super) mistakes: Vec<MistakeResult>,
    pub(super) candidates: Vec<Candidate>,
}

impl Hardening<'_> {
    fn guesses(&self) -> bool {
        self.mutation.hunter.as_ref().is_some_and(Hunter::guesses)
    }

    pub(super) fn gather(&mut self) -> Result<()> {
        let programs: Vec<_> =
            (0..self.mutation.targets.programs.len()).map(Target::Program).collect();
        if self.guesses() {
            self.mutation.note("no case is added, since only guessed rules say which inputs are legal; write input.spec, or a validator".into());
            self.mutation.search(&[], &[])?;
            self.mutation.prove_slips()?;
        } else {
            self.gather_maps(&programs)?;
            self.gather_extremes()?;
            self.mutation.search(&programs, self.places)?;
            self.confirm_timeouts()?;
            self.mutation.finish_cases()?;
            self.take_finds();
        }
        self.mutation.settle_disputes()
    }

    /// A built-in problem's own suite catches every model.
    fn gather_maps(&mut self, programs: &[Target]) -> Result<()> {
        let is_surviving_model = |it: &(usize, &MistakeResult)| {
            it.1.kind == MistakeKind::Model && it.1.caught_by.is_empty()
        };
        let models = self
            .mistakes
            .iter()
            .enumerate()
            .filter(is_surviving_model)
            .map(|it| Target::Model(it.0));
        let wanted: Vec<_> = models.chain(programs.iter().copied()).collect();
        let (Some(maps), false) = (self.judge.problem.maps, wanted.is_empty()) else {
            return Ok(());
        };
        self.judge.events().status("trying maps on the modelled mistakes")?;
        let hunt = self.mutation.hunt(self.places, Vec::new());
        let mut found = Vec::new();
        for map in maps.suite(self.options.mutation.seed)? {
            let Some(mut find) =
                hunt.admit(&GeneratedInput::new(map.text.into_bytes(), map.name))?
            else {
                continue;
            };
            find.hits = self.caught_by(&find, &wanted)?.into_iter().collect();
            found.push(Candidate::from(find));
        }
        // Of two that catch as many, the later is chosen.
        found.sort_by_key(|it| std::cmp::Reverse(it.find.input.bytes.len()));
        self.candidates.append(&mut found);
        Ok(())
    }

    fn gather_extremes(&mut self) -> Result<()> {
        let Some(spec) = self.mutation.hunter.as_ref().and_then(Hunter::spec) else {
            return Ok(());
        };
        self.judge.events().status("making inputs at the bounds")?;
        let MutationOptions { seed, time, .. } = self.options.mutation;
        let (hunt, deadline) = (
            &self.mutation.hunt(self.places, Vec::new()),
            self.options.mutation.deadline_after(time),
        );
        let missing = Extremes { judge: self.judge, spec, hunt, seed, deadline }
            .gather(self.cases, &mut self.candidates)?;
        let words = missing.iter().map(|bound| bound.describe(&self.mutation.targets).words);
        let notes: Vec<_> =
            words.map(|words| format!("no valid input was found that {words}")).collect();
        notes.into_iter().for_each(|note| self.mutation.note(note));
        Ok(())
    }

    fn confirm_timeouts(&self) -> Result<()> {
        self.judge.events().status("confirming the timeouts")?;
        let finds = pool::lock(&self.mutation.finds).clone();
        let confirmed = pool::map(finds.iter(), |find| self.caught_by(find, &find.doubtful))?;
        for (find, confirmed) in pool::lock(&self.mutation.finds).iter_mut().zip(confirmed) {
            for target in find.doubtful.drain(..).filter(|target| !confirmed.contains(target)) {
                find.hits.remove(&target);
            }
        }
        Ok(())
    }

    /// Without the mutants that a stored case has caught since.
    pub(super) fn take_finds(&mut self) {
        let mut finds = std::mem::take(&mut *pool::lock(&self.mutation.finds));
        let survivors: HashSet<_> = self.mutation.survivors().collect();
        for find in &mut finds {
            // After an interrupt, some are still in doubt.
            find.hits.retain(|it| !find.doubtful.contains(it));
            find.hits.retain(|it| !matches!(it, Target::Mutant { .. }) || survivors.contains(it));
        }
        if !self.guesses() {
            self.candidates.extend(finds.into_iter().map(Candidate::from));
        }
    }

    pub(super) fn test_of<'f>(&'f self, find: &'f Find) -> TestInput<'f> {
        find.test_input(&self.places[find.place].settings)
    }

    fn caught_by(&self, find: &Find, targets: &[Target]) -> Result<Vec<Target>> {
        let test = self.test_of(find);
        let shot = self.mutation.targets.aim(&test, targets)?;
        let caught =
            pool::map(targets.iter(), |&target| Ok(shot.failure(target)?.map(|_| target)))?;
        Ok(caught.into_iter().flatten().collect())
    }

    pub(super) fn choose(&self, trial: &Trial<'_>) -> Result<Vec<Choice>> {
        choose(&self.candidates.iter().map(|it| &it.serves).collect::<Vec<_>>(), trial)
    }

    pub(super) fn choose_by_trial(&mut self) -> Result<Vec<Choice>> {
        self.judge.events().status("choosing the cases")?;
        let is_large = |candidate: &Candidate| candidate.find.input.bytes.len() > LARGE_BYTES;
        // The search gives large inputs little time, and these are what catches an overflow.
        let mut open: Vec<_> = self.mutation.survivors().collect();
        open.extend((0..self.mutation.targets.programs.len()).map(Target::Program));
        open.retain(|&it| {
            self.mutation.targets.needs_size(it)
                && !self.candidates.iter().any(|own| own.serves.contains(&Purpose::Catch(it)))
        });
        for place in 0..self.candidates.len() {
            if self.candidates[place].serves.iter().any(|it| matches!(it, Purpose::FullSize(_))) {
                let caught = self.caught_by(&self.candidates[place].find, &open)?;
                open.retain(|target| !caught.contains(target));
                self.candidates[place].serves.extend(caught.into_iter().map(Purpose::Catch));
            }
        }
        let large = self.candidates.iter().filter(|it| is_large(it));
        let found_large: HashSet<_> =
            large.flat_map(|it| &it.serves).filter_map(Purpose::target).collect();
        self.choose(&|place, targets| {
            let candidate = &self.candidates[place];
            let is_worth = |it: &Target| {
                !is_large(candidate)
                    || found_large.contains(it)
                    || self.mutation.targets.needs_size(*it)
            };
            self.caught_by(
                &candidate.find,
                &targets.iter().copied().filter(is_worth).collect::<Vec<_>>(),
            )
        })
    }

    pub(super) fn fill_up(&mut self, mut chosen: Vec<Choice>) -> Result<Vec<Choice>> {
        if !self.mutation.is_thorough || self.guesses() {
            return Ok(chosen);
        }
        let suite = FirstSuite {
            hunt: &self.mutation.hunt(self.places, Vec::new()),
            spec: self.mutation.hunter.as_ref().and_then(Hunter::spec),
            seed: self.options.mutation.seed,
            rare: &self.mutation.rare,
        };
        for extra in suite.extras(self.cases, &self.candidates, &chosen)? {
            chosen
                .push(Choice { candidate: self.candidates.len(), purposes: extra.serves.clone() });
            self.candidates.push(extra);
        }
        Ok(chosen)
    }
}
