//! Measures the cases, has new ones chosen, writes them and reports.

use std::collections::HashSet;
use std::sync::Arc;

use super::choice::Choice;
use super::effects::{NewCase, side_effects};
use super::first_suite::room_in_first_suite;
use super::gather::Hardening;
use super::options::HardenOptions;
use super::places::places;
use super::purpose::Purpose;
use super::redundant::{extreme_cases, redundant_cases};
use super::write::CaseWriter;
use crate::build::Context;
use crate::commands::grading::{answerable_cases, problem_time_limit};
use crate::commands::mutation::{Mutation, RightPrograms, Target, WrongProgram};
use crate::commands::strength::{strength_report, try_mistakes};
use crate::commands::stress::Hunter;
use crate::formats::Location;
use crate::judge::{Judge, ProblemOptions};
use crate::model::{
    AddedCase, Catches, HardenReport, MistakeResult, MutantClass, Report, ReportBody,
    StrengthReport,
};
use crate::util::interrupt::CleanupGuard;
use crate::util::{Error, Exit, Result, files, zip};

pub(crate) fn harden(context: &Arc<Context>, options: &HardenOptions) -> Result<Exit> {
    context.warm_starts.suspend();
    let judge = &open_folder(context, &options.problem)?;
    let cases = &answerable_cases(judge)?;
    if !judge.can_answer() {
        return Err(judge.problem.lacks_reference());
    }
    let right =
        RightPrograms::choose(judge, &options.mutation.programs, problem_time_limit(judge)?)?;
    let mistakes = try_mistakes(judge, cases, true)?;
    let places = &places(&judge.problem, judge.suite()?, &mistakes)?;
    let wrong = surviving_programs(judge, &mistakes, &right)?;
    context.warm_starts.resumed(|| {
        let hunter = Hunter::new(judge, &options.problem, options.mutation.seed)?;
        let mut mutation = Mutation::start(judge, cases, &right, &options.mutation, wrong)?;
        mutation.hunter = Some(hunter);
        mutation.is_thorough = room_in_first_suite(cases) > 0;
        Hardening { judge, options, cases, places, mutation, mistakes, candidates: Vec::new() }
            .run()
    })
}

/// A built-in problem's name stands for the folder that `generate` has written for it.
fn open_folder(context: &Arc<Context>, options: &ProblemOptions) -> Result<Judge> {
    if zip::is_zip(&options.named) {
        return Err(Error::bad_file(&options.named, "a zip is only read; unpack it to add cases"));
    }
    let judge = Judge::open(context, options)?;
    let (problem, home) = (&judge.problem, judge.problem.home());
    match problem.folder {
        Some(_) => Ok(judge),
        None if home.is_dir() => Judge::open_at(context, Location::Folder(&home), options),
        None => Err(problem.lacks(
            "folder to add cases to",
            &format!("`countercase generate {}` writes it", problem.name),
        )),
    }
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
        let before = self.mistakes.clone();
        let added: Vec<_> =
            chosen.iter().map(|choice| self.add(choice, &mut writer)).collect::<Result<_>>()?;
        match self.warn_of_side_effects(&chosen, &added, &before) {
            Err(error) if error.exit() == Exit::Interrupted => {}
            done => done?,
        }
        let events = self.judge.events();
        events.finish(&Report::new(
            ReportBody::Harden(Box::new(self.into_report(added, interrupted))),
            None,
        ))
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

    fn warn_of_side_effects(
        &self,
        chosen: &[Choice],
        added: &[AddedCase],
        before: &[MistakeResult],
    ) -> Result<()> {
        let cases = chosen.iter().zip(added).map(|(choice, case)| NewCase {
            name: &case.name,
            test: self.test_of(&self.candidates[choice.candidate].find),
        });
        let warnings = side_effects(
            self.judge,
            &cases.collect::<Vec<_>>(),
            before,
            self.mutation.right.time_limit,
        )?;
        warnings.iter().for_each(|warning| self.judge.events().warn(warning));
        Ok(())
    }

    fn into_report(self, added: Vec<AddedCase>, interrupted: bool) -> HardenReport {
        let spec = self.mutation.hunter.as_ref().and_then(Hunter::spec);
        // Each group of a scored problem needs cases of its own.
        let lists_spare_cases = !interrupted && !self.judge.problem.scoring.is_scored;
        let kept = lists_spare_cases.then(|| extreme_cases(self.judge, spec, self.cases));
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
