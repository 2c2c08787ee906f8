//! `strength`: which mistakes and wrong programs the cases catch.

use std::sync::Arc;

use countercase_generator::Builtin;
use countercase_solver::InputError;

use super::grading::{JuryGrader, RunState, answerable_cases, problem_time_limit};
use super::mutation::{MutationOptions, RightPrograms, mutation_report};
use crate::build::Context;
use crate::commands::generate::open_with_data;
use crate::judge::{Judge, ProblemOptions};
use crate::model::{
    Case, JurySubmission, MistakeKind, MistakeResult, Problem, Report, ReportBody, StrengthReport,
    SubmissionReport, Verdict,
};
use crate::util::{Error, Exit, Result, pool, text};

pub(crate) struct StrengthOptions {
    pub(crate) problem: ProblemOptions,
    /// Leave out the jury's wrong programs.
    pub(crate) models_only: bool,
    pub(crate) mutation: Option<MutationOptions>,
}

pub(crate) fn strength(context: &Arc<Context>, options: &StrengthOptions) -> Result<Exit> {
    if options.mutation.is_some() {
        context.warm_starts.suspend();
    }
    let judge = open_with_data(context, &options.problem)?;
    let cases = answerable_cases(&judge)?;
    let mistakes = try_mistakes(&judge, &cases, !options.models_only)?;
    let mut report = strength_report(&judge.problem, &cases, mistakes);
    if let Some(mutation) = &options.mutation {
        let right = RightPrograms::choose(&judge, &mutation.programs, problem_time_limit(&judge)?)?;
        report.mutation =
            Some(mutation_report(&judge, &options.problem, &cases, &right, mutation)?);
    } else if report.mistakes.is_empty() {
        return Err(judge.problem.lacks(
            "mistakes to measure with",
            "put wrong programs under submissions/wrong_answer/, or pass --mutate",
        ));
    }
    context.events.finish(&Report::new(ReportBody::Strength(report), None))
}

/// The models, in their order, and then the jury's wrong programs if they are wanted.
pub(super) fn try_mistakes(
    judge: &Judge,
    cases: &[&Case],
    with_programs: bool,
) -> Result<Vec<MistakeResult>> {
    let mut mistakes = Vec::new();
    if let Some(models) = judge.problem.maps {
        mistakes = try_models(judge, models, cases)?;
    }
    if with_programs && judge.problem.submissions.iter().any(JurySubmission::must_fail) {
        mistakes.extend(try_wrong_programs(judge, cases)?);
    }
    Ok(mistakes)
}

fn try_wrong_programs(judge: &Judge, cases: &[&Case]) -> Result<Vec<MistakeResult>> {
    let time_limit = problem_time_limit(judge)?;
    let mut grader = JuryGrader::new(judge, cases, judge.suite()?.groups.as_ref())?;
    grader.skips_failed_groups = false;
    let mut results = Vec::new();
    for mut run in grader.build(JurySubmission::must_fail)? {
        grader.grade(&mut run, time_limit)?;
        if let RunState::Skipped(why) = &run.state {
            judge.events().warn(&format!("{why}; it is left out"));
        }
        let Some(report) = run.report() else { continue };
        match report.verdict {
            Verdict::Je => return Err(Error::judge(report.message.as_deref().unwrap_or_default())),
            Verdict::Ce => judge
                .events()
                .warn(&format!("{} does not compile, so it is left out", text::line(&report.name))),
            _ => results.push(program_result(report)),
        }
    }
    Ok(results)
}

pub(super) fn strength_report(
    problem: &Problem,
    cases: &[&Case],
    mistakes: Vec<MistakeResult>,
) -> StrengthReport {
    StrengthReport {
        name: problem.report_name(),
        cases: cases.iter().map(|case| case.name.clone()).collect(),
        mistakes,
        mutation: None,
    }
}

/// A wrong program, with the cases that it failed.
pub(super) fn program_result(report: &SubmissionReport) -> MistakeResult {
    let unfinished = match report.not_run.len() {
        0 => String::new(),
        count => format!(", {} not run", text::count(count, "case")),
    };
    MistakeResult {
        name: report.name.clone(),
        about: format!("a program, judged {}{unfinished}", report.verdict),
        kind: MistakeKind::Program,
        caught_by: report.failures().map(|case| case.name.clone()).collect(),
    }
}

pub(super) fn try_models(
    judge: &Judge,
    models: &dyn Builtin,
    cases: &[&Case],
) -> Result<Vec<MistakeResult>> {
    judge.events().status(&format!("{}: trying the modelled mistakes", judge.problem.name))?;
    let mut results: Vec<_> = models
        .mistakes()
        .iter()
        .map(|mistake| MistakeResult {
            name: mistake.name.clone(),
            about: mistake.about.clone(),
            kind: MistakeKind::Model,
            caught_by: Vec::new(),
        })
        .collect();
    let caught = pool::map(cases.iter(), |case| {
        mistakes_caught(models, &judge.reader.input(case)?)
            .map_err(|error| Error::bad_input(case.path(), error))
    })?;
    for (case, mistakes) in cases.iter().zip(caught) {
        for mistake in mistakes {
            results[mistake].caught_by.push(case.name.clone());
        }
    }
    Ok(results)
}

/// The indices of the mistakes that give a wrong answer on `input`.
fn mistakes_caught(models: &dyn Builtin, input: &[u8]) -> Result<Vec<usize>, InputError> {
    let answer = Some(models.solve(input)?);
    let mut caught = Vec::new();
    for mistake in 0..models.mistakes().len() {
        if models.solve_mistaken(mistake, input)? != answer {
            caught.push(mistake);
        }
    }
    Ok(caught)
}
