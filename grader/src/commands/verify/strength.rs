//! Checks that the cases catch a built-in problem's models, and the mutants of the right programs.

use countercase_generator::Builtin;

use super::hashed::HashedData;
use crate::commands::mutation::{MutationOptions, RightPrograms, mutation_key, mutation_report};
use crate::commands::strength::{program_result, strength_report, try_models};
use crate::formats::main_file;
use crate::judge::ProblemOptions;
use crate::model::{
    Case, Check, DEFAULT_TIME_LIMIT, Finding, MistakeResult, Problem, ProblemReport,
};
use crate::util::Result;

pub(super) fn check_models(
    data: &HashedData<'_>,
    models: &dyn Builtin,
    cases: &[&Case],
    report: &mut ProblemReport,
) -> Result<()> {
    let (judge, problem) = (data.judge, &data.judge.problem);
    let mut mistakes =
        judge.context().cached(data.key("strength"), || try_models(judge, models, cases))?;
    for survivor in mistakes.iter().filter(|mistake| mistake.caught_by.is_empty()) {
        let message = format!("no case catches the mistake {}: {}", survivor.name, survivor.about);
        report.findings.push(Finding::error(Check::Strength, &main_file(problem.base()), message));
    }
    mistakes.extend(wrong_programs(problem, report));
    report.strength = Some(strength_report(problem, cases, mistakes));
    Ok(())
}

pub(super) fn check_mutants(
    data: &HashedData<'_>,
    opened_with: &ProblemOptions,
    options: &MutationOptions,
    cases: &[&Case],
    report: &mut ProblemReport,
) -> Result<()> {
    let (judge, problem) = (data.judge, &data.judge.problem);
    let time_limit =
        report.limits.map(|it| it.time).or(problem.limits.time()).unwrap_or(DEFAULT_TIME_LIMIT);
    let right = RightPrograms::choose(judge, &[], time_limit)?;
    let key = data.validating_key("mutants").and(mutation_key(judge, &right, options)?.finish());
    let mutation = match judge
        .context()
        .cached(key, || mutation_report(judge, opened_with, cases, &right, options))
    {
        // A set may well hold a problem that has no program to mutate.
        Err(error) if error.is_usage() => {
            report.findings.push(Finding::skipped(
                Check::Strength,
                &main_file(problem.base()),
                &error,
            ));
            return Ok(());
        }
        mutation => mutation?,
    };
    report.findings.extend(mutation.findings());
    let wrong = wrong_programs(problem, report);
    let strength = report.strength.get_or_insert_with(|| strength_report(problem, cases, wrong));
    strength.mutation = Some(mutation);
    Ok(())
}

fn wrong_programs(problem: &Problem, report: &ProblemReport) -> Vec<MistakeResult> {
    let must_fail = |name: &str| {
        problem.submissions.iter().any(|own| own.program.name == name && own.must_fail())
    };
    let wrong =
        report.submissions.iter().filter(|run| must_fail(&run.name) && !run.cases.is_empty());
    wrong.map(program_result).collect()
}
