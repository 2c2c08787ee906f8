//! `strength`: which mistakes and wrong programs the cases catch.

use countercase_generator::Builtin;

use super::grade::answerable_cases;
use super::jury::{self, Jury};
use crate::error::{Error, Result};
use crate::problem::{Case, Listed, Problem};
use crate::report::{
    Body, Catch, CatchKind, Event, Report, StrengthReport, SubmissionReport, Verdict,
};
use crate::{pool, text};

pub(crate) fn strength(problem: &Problem, with_programs: bool) -> Result<Report> {
    let cases = answerable_cases(problem)?;
    let mut mistakes =
        problem.builtin.map_or(Ok(Vec::new()), |builtin| models(problem, builtin, &cases))?;
    if with_programs && problem.submissions.iter().any(Listed::must_fail) {
        let time_limit = jury::time_limit(problem)?;
        let mut jury = Jury::new(problem, &cases, problem.suite()?.groups.as_ref())?;
        jury.skips_moot = false;
        for mut turn in jury.build(Listed::must_fail)? {
            jury.run(&mut turn, time_limit)?;
            let name = text::line(&turn.listed.invocation.name);
            match (turn.report(), &turn.result) {
                (Some(SubmissionReport { verdict: Verdict::Je, message, .. }), _) => {
                    return Err(Error::Judge(message.clone().unwrap_or_default()));
                }
                (Some(SubmissionReport { verdict: Verdict::Ce, .. }), _) => {
                    problem.context().warn(&format!("{name} does not compile, so it is left out"))
                }
                (Some(report), _) => mistakes.push(program(report)),
                (None, Err(why)) => problem.context().warn(&format!("{why}; it is left out")),
                (None, Ok(_)) => {}
            }
        }
    }
    if mistakes.is_empty() {
        return Err(problem.lacks(
            "mistakes to measure with",
            "put wrong programs under submissions/wrong_answer/",
        ));
    }
    Ok(Report::new(Body::Strength(report(problem, &cases, mistakes)), None))
}

pub(super) fn report(problem: &Problem, cases: &[&Case], mistakes: Vec<Catch>) -> StrengthReport {
    StrengthReport {
        name: problem.report_name(),
        cases: cases.iter().map(|case| case.name.clone()).collect(),
        mistakes,
    }
}

/// A wrong program, with the cases that it failed.
pub(super) fn program(report: &SubmissionReport) -> Catch {
    let unfinished = if report.not_run.is_empty() {
        String::new()
    } else {
        format!(", {} not run", text::count(report.not_run.len(), "case"))
    };
    Catch {
        name: report.name.clone(),
        about: format!("a program, judged {}{unfinished}", report.verdict),
        kind: CatchKind::Program,
        caught_by: report.failures().map(|case| case.name.clone()).collect(),
    }
}

pub(super) fn models(
    problem: &Problem,
    builtin: &dyn Builtin,
    cases: &[&Case],
) -> Result<Vec<Catch>> {
    problem
        .context()
        .emit(&Event::Status(&format!("{}: trying the modelled mistakes", problem.name)))?;
    let mistakes = builtin.mistakes();
    let caught: Vec<Vec<bool>> = pool::map(cases.iter(), |case| {
        let input = problem.read_input(case)?;
        let unusable = |error| Error::in_file(case.place(), error);
        let answer = Some(builtin.solve(&input).map_err(unusable)?);
        (0..mistakes.len())
            .map(|index| Ok(builtin.solve_mistaken(index, &input).map_err(unusable)? != answer))
            .collect()
    })?;
    let catch = |(index, mistake): (usize, &countercase_generator::Mistake)| Catch {
        name: mistake.name.clone(),
        about: mistake.about.clone(),
        kind: CatchKind::Model,
        caught_by: cases
            .iter()
            .zip(&caught)
            .filter(|(_, caught)| caught[index])
            .map(|(case, _)| case.name.clone())
            .collect(),
    };
    Ok(mistakes.iter().enumerate().map(catch).collect())
}
