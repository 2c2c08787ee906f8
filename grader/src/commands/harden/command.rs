//! Measures the cases, gathers candidates for what they lack, and adds the chosen ones.

use std::collections::HashSet;
use std::sync::Arc;

use super::choice::{Choice, Trial, choose};
use super::extremes::Extremes;
use super::first_suite::{FirstSuite, has_only_samples};
use super::places::places;
use super::purpose::{Candidate, Purpose};
use super::redundant::{extreme_cases, redundant_cases};
use super::write::CaseWriter;
use crate::build::Context;
use crate::commands::grading::{answerable_cases, problem_time_limit};
use crate::commands::mutation::{
    Find, LARGE_BYTES, Mutation, MutationOptions, Place, RightPrograms, Target, WrongProgram,
};
use crate::commands::strength::{strength_report, try_mistakes};
use crate::commands::stress::Hunter;
use crate::judge::{Answer, GeneratedInput, Judge, ProblemOptions, TestInput};
use crate::model::{
    AddedCase, Case, Catches, HardenReport, MistakeKind, MistakeResult, MutantClass, Report,
    ReportBody, StrengthReport,
};
use crate::util::interrupt::CleanupGuard;
use crate::util::{Exit, Result, files, pool};

pub(crate) struct HardenOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) mutation: MutationOptions,
    pub(crate) dry_run: bool,
}

struct Hardening<'a> {
    judge: &'a Judge,
    options: &'a HardenOptions,
    cases: &'a [&'a Case],
    places: &'a [Place],
    mutation: Mutation<'a>,
    /// The models and the jury's wrong programs.
    mistakes: Vec<MistakeResult>,
    candidates: Vec<Candidate>,
}

pub(crate) fn harden(context: &Arc<Context>, options: &HardenOptions) -> Result<Exit> {
    context.warm_starts.suspend();
    let judge = &Judge::open(context, &options.problem)?;
    if judge.problem.folder.is_none() {
        let name = &judge.problem.name;
        return Err(judge.problem.lacks(
            "folder",
            &format!("`countercase generate {name}` writes cases/{name}, which can be hardened"),
        ));
    }
    let cases = &answerable_cases(judge)?;
    if !judge.can_answer() {
        return Err(judge.problem.lacks_reference());
    }
    let places = &places(&judge.problem, judge.suite()?)?;
    let right =
        RightPrograms::choose(judge, &options.mutation.programs, problem_time_limit(judge)?)?;
    let mistakes = try_mistakes(judge, cases, true)?;
    let wrong = surviving_programs(judge, &mistakes, &right)?;
    context.warm_starts.resumed(|| {
        let hunter = Hunter::new(judge, &options.problem, options.mutation.seed)?;
        let mut mutation = Mutation::start(judge, cases, &right, &options.mutation, wrong)?;
        mutation.hunter = Some(hunter);
        mutation.is_thorough = has_only_samples(cases);
        Hardening { judge, options, cases, places, mutation, mistakes, candidates: Vec::new() }
            .run()
    })
}

fn surviving_programs<'a>(
    judge: &'a Judge,
    mistakes: &[MistakeResult],
    right: &RightPrograms,
) -> Result<Vec<WrongProgram<'a>>> {
    let survives =
        |name: &str| mistakes.iter().any(|it| it.name == name && it.caught_by.is_empty());
    let mut programs = Vec::new();
    for submission in judge.problem.submissions.iter().filter(|it| survives(&it.program.name)) {
        let built = judge.build_submission(&submission.program)?.ok();
        programs.extend(built.map(|built| WrongProgram {
            submission,
            built,
            time_limit: right.time_limit,
        }));
    }
    Ok(programs)
}

impl Hardening<'_> {
    fn run(mut self) -> Result<Exit> {
        // From here on an interrupt waits, so that what has been found is written.
        let cleanup = CleanupGuard::new()?;
        let (chosen, interrupted) = match self
            .gather()
            .and_then(|()| self.choose_by_trial())
            .and_then(|it| self.fill_up(it))
        {
            Ok(chosen) => (chosen, false),
            Err(error) if error.exit() == Exit::Interrupted => {
                self.take_finds();
                (self.choose(&|_, _| Ok(Vec::new()))?, true)
            }
            Err(error) => return Err(error),
        };
        let mut writer = CaseWriter::new(self.places, (!self.options.dry_run).then_some(&cleanup));
        let added =
            chosen.iter().map(|choice| self.add(choice, &mut writer)).collect::<Result<_>>()?;
        let events = self.judge.events();
        events.finish(&Report::new(
            ReportBody::Harden(Box::new(self.into_report(added, interrupted))),
            None,
        ))
    }

    fn guesses(&self) -> bool {
        self.mutation.hunter.as_ref().is_some_and(Hunter::guesses)
    }

    fn gather(&mut self) -> Result<()> {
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

    /// Without the mutants that a stored case has caught since.
    fn take_finds(&mut self) {
        let mut finds = std::mem::take(&mut *pool::lock(&self.mutation.finds));
        let survivors: HashSet<_> = self.mutation.survivors().collect();
        for find in &mut finds {
            find.hits.retain(|it| !matches!(it, Target::Mutant { .. }) || survivors.contains(it));
        }
        if !self.guesses() {
            self.candidates.extend(finds.into_iter().map(Candidate::from));
        }
    }

    fn caught_by(&self, find: &Find, targets: &[Target]) -> Result<Vec<Target>> {
        let (settings, answer) = (&self.places[find.place].settings, Answer::Known(&find.answer));
        let test = TestInput { input: &find.input.bytes, answer, settings, files: None };
        let shot = self.mutation.targets.aim(&test, targets)?;
        let caught =
            pool::map(targets.iter(), |&target| Ok(shot.failure(target)?.map(|_| target)))?;
        Ok(caught.into_iter().flatten().collect())
    }

    fn choose(&self, trial: &Trial<'_>) -> Result<Vec<Choice>> {
        choose(&self.candidates.iter().map(|it| &it.serves).collect::<Vec<_>>(), trial)
    }

    fn choose_by_trial(&mut self) -> Result<Vec<Choice>> {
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

    fn fill_up(&mut self, mut chosen: Vec<Choice>) -> Result<Vec<Choice>> {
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

    /// Writes the case, and credits it with what it catches.
    fn add(&mut self, choice: &Choice, writer: &mut CaseWriter<'_>) -> Result<AddedCase> {
        let (targets, find) = (&self.mutation.targets, &self.candidates[choice.candidate].find);
        let descriptions: Vec<_> = choice.purposes.iter().map(|it| it.describe(targets)).collect();
        let file = writer.add(descriptions.first().map_or("case", |it| &it.name), find)?;
        let name =
            files::relative_name(&file.with_extension(""), &self.judge.problem.home().join("data"));
        for target in choice.purposes.iter().filter_map(Purpose::target) {
            if let Target::Mutant { study, mutant } = target {
                targets.studies[study].mark_caught(mutant, &name);
            }
            let own =
                self.mistakes.iter_mut().find(|it| Some(&*it.name) == targets.mistake_name(target));
            own.into_iter().for_each(|mistake| mistake.caught_by.push(name.clone()));
        }
        Ok(AddedCase {
            name,
            file: files::relative_name(&file, ".".as_ref()),
            bytes: find.input.bytes.len(),
            purposes: descriptions.into_iter().map(|it| it.words).collect(),
        })
    }

    fn into_report(self, added: Vec<AddedCase>, interrupted: bool) -> HardenReport {
        let spec = self.mutation.hunter.as_ref().and_then(Hunter::spec);
        // Each group of a scored problem needs cases of its own.
        let is_judged = !interrupted && !self.judge.problem.scoring.is_scored;
        let kept = is_judged.then(|| extreme_cases(self.judge, spec, self.cases));
        let mut strength = strength_report(&self.judge.problem, self.cases, self.mistakes);
        strength.mutation = Some(self.mutation.into_report());
        let before = catches(&strength);
        let redundant = kept.map(|kept| redundant_cases(&strength, kept)).unwrap_or_default();
        strength.cases.extend(added.iter().map(|case| case.name.clone()));
        let after = catches(&strength);
        HardenReport {
            strength,
            before,
            after,
            added,
            redundant,
            dry_run: self.options.dry_run,
            interrupted,
        }
    }
}

/// Counts only what the report's `cases` catch.
fn catches(report: &StrengthReport) -> Catches {
    let cases: HashSet<_> = report.cases.iter().collect();
    let mutants = || report.mutation.iter().flat_map(|it| it.mutants());
    let mistakes =
        report.mistakes.iter().filter(|it| it.caught_by.iter().any(|case| cases.contains(case)));
    Catches {
        cases: cases.len(),
        caught: mistakes.count()
            + mutants().flat_map(|it| &it.caught_by).filter(|it| cases.contains(it)).count(),
        wrong: report.mistakes.len()
            + mutants()
                .filter(|it| matches!(it.class, MutantClass::Caught | MutantClass::SlipsThrough))
                .count(),
    }
}
