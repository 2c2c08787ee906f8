//! Runs all the checks on one problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::answers::{check_answers, validate_answers};
use super::hashed::HashedData;
use super::inputs::{check_inputs, duplicate_inputs};
use super::leniency::{lax_checker, lax_validators};
use super::plan::check_against_plan;
use super::strength::{check_models, check_mutants};
use super::submissions::check_submissions;
use crate::build::Context;
use crate::commands::generate::{is_generated, with_data};
use crate::commands::grading::is_answerable;
use crate::commands::mutation::MutationOptions;
use crate::formats::{Location, main_file, unreadable_format};
use crate::judge::{Judge, ProblemOptions};
use crate::model::{
    Check, Finding, Group, JurySubmission, Problem, ProblemName, ProblemReport, Suite, WarningKind,
};
use crate::util::{Result, files};

pub(super) fn verify_problem(
    context: &Arc<Context>,
    folder: &Path,
    options: &ProblemOptions,
    mutation: Option<&MutationOptions>,
) -> Result<ProblemReport> {
    let started = Instant::now();
    let name = ProblemName { problem: files::relative_name(folder, "".as_ref()), builtin: None };
    let mut checks =
        CheckRunner { main_file: main_file(folder), report: ProblemReport::empty(name) };
    let mut allowed = Vec::new();
    if let Some(judge) =
        checks.run(Check::Configuration, |report| open(context, folder, options, report))?
    {
        run_checks(&mut checks, &judge, options, mutation)?;
        allowed.clone_from(&judge.problem.allowed);
    }
    let mut report = checks.report;
    let mut seen = HashSet::new();
    report.findings.retain(|finding| {
        seen.insert((finding.file.clone(), finding.line, finding.message.clone()))
    });
    report.allow(&allowed);
    report.elapsed = started.elapsed();
    Ok(report)
}

struct CheckRunner {
    /// What a finding is about when it names no other file.
    main_file: PathBuf,
    report: ProblemReport,
}

impl CheckRunner {
    /// A check's failure becomes a finding, so that the other checks and problems go on.
    fn run<T>(
        &mut self,
        check: Check,
        work: impl FnOnce(&mut ProblemReport) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.report.checks.contains(&check) {
            self.report.checks.push(check);
        }
        match work(&mut self.report) {
            Ok(result) => Ok(Some(result)),
            Err(error) if error.is_fatal() => Err(error),
            Err(error) => {
                self.report.findings.push(Finding::of_error(check, error, &self.main_file));
                Ok(None)
            }
        }
    }

    /// For a check that gives only findings.
    fn add(&mut self, check: Check, findings: Result<Vec<Finding>>) -> Result<()> {
        let findings = self.run(check, |_| findings)?;
        self.report.findings.extend(findings.into_iter().flatten());
        Ok(())
    }
}

fn open(
    context: &Arc<Context>,
    folder: &Path,
    options: &ProblemOptions,
    report: &mut ProblemReport,
) -> Result<Judge> {
    let folder = &context.unpacked(folder)?;
    unreadable_format(folder).map_or(Ok(()), Err)?;
    let judge = with_data(Judge::open_at(context, Location::Folder(folder), options)?, options)?;
    report.name = judge.problem.report_name();
    let suite = judge.suite()?;
    report.findings.extend(judge.problem.notes.iter().chain(&suite.notes).cloned());
    report.findings.extend(missing_parts(&judge.problem, suite));
    report.cases = suite.cases.len();
    Ok(judge)
}

fn run_checks(
    checks: &mut CheckRunner,
    judge: &Judge,
    options: &ProblemOptions,
    mutation: Option<&MutationOptions>,
) -> Result<()> {
    let problem = &judge.problem;
    let Some(data) = checks.run(Check::Configuration, |_| HashedData::new(judge))? else {
        return Ok(());
    };
    if is_generated(problem) {
        checks.add(Check::Data, check_against_plan(&data))?;
    }
    let inputs = checks.run(Check::Inputs, |_| check_inputs(&data))?.unwrap_or_default();
    checks.report.findings.extend(inputs.findings);
    let mut cases: Vec<_> =
        data.cases.iter().filter(|case| !inputs.unreadable.contains(&case.name)).collect();
    checks.add(Check::Duplicates, Ok(duplicate_inputs(&data)))?;
    checks.add(Check::Answers, check_answers(&data, &cases))?;
    checks.add(Check::Answers, validate_answers(&data, &cases))?;
    cases.retain(|case| is_answerable(judge, case));
    if cases.is_empty() {
        return Ok(());
    }
    checks.add(Check::Inputs, lax_validators(&data, &cases))?;
    checks.add(Check::Answers, lax_checker(&data, &cases))?;
    if !problem.submissions.is_empty() {
        checks.run(Check::Submissions, |report| check_submissions(judge, &cases, report))?;
    }
    if let Some(models) = problem.maps {
        checks.run(Check::Strength, |report| check_models(&data, models, &cases, report))?;
    }
    if let Some(mutation) = mutation {
        checks.run(Check::Strength, |report| {
            check_mutants(&data, options, mutation, &cases, report)
        })?;
    }
    Ok(())
}

/// What every problem must have, and what a complete one should.
fn missing_parts(problem: &Problem, Suite { cases, groups, .. }: &Suite) -> Vec<Finding> {
    let file = main_file(problem.base());
    let mut findings = Vec::new();
    if cases.is_empty() {
        findings.push(Finding::error(Check::Configuration, &file, "the problem has no cases"));
    }
    let loose = groups.as_ref().and_then(Group::loose_case);
    if let Some(case) = loose.and_then(|name| cases.iter().find(|case| case.name == name)) {
        findings.push(Finding::error(
            Check::Configuration,
            case.path(),
            "it lies beside scored groups; move it into one",
        ));
    }
    if !problem.requirements.completeness {
        return findings;
    }
    let mut lacks = |name, part| {
        findings.push(
            Finding::warning(Check::Configuration, &file, format!("the package lacks {part}"))
                .named(name),
        )
    };
    if problem.requirements.statement.is_empty() {
        lacks(WarningKind::MissingStatement, "a statement");
    }
    if !cases.is_empty() && !cases.iter().any(|case| case.name.starts_with("secret/")) {
        lacks(WarningKind::MissingSecretCase, "a case in data/secret");
    }
    if problem.programs.validators.is_empty() && problem.inputs.is_none() {
        lacks(WarningKind::MissingValidator, "an input validator");
    }
    if !problem.submissions.iter().any(JurySubmission::must_pass) {
        lacks(WarningKind::MissingAccepted, "a program in submissions/accepted");
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::TestProblem;
    use crate::run::FakeRun;

    /// The findings under a limit of 1 s, when the submissions take these times in milliseconds.
    fn margin_findings(accepted: u64, too_slow: u64) -> Vec<String> {
        let problem = TestProblem::with(&[("countercase.toml", "limits.time = 1")]);
        problem.case("1", "1", "1");
        problem
            .program("submissions/accepted/right", move |_| FakeRun::printing(1).taking(accepted));
        problem.program("submissions/time_limit_exceeded/slow", move |_| {
            FakeRun::printing(1).taking(too_slow)
        });
        let report =
            verify_problem(&problem.context(), &problem.path(""), &ProblemOptions::default(), None);
        report.unwrap().findings.into_iter().map(|finding| finding.message).collect()
    }

    #[test]
    fn both_margins_of_the_time_limit_are_checked_with_their_figures() {
        assert_eq!(margin_findings(500, 1500), [""; 0]);
        assert_eq!(
            margin_findings(630, 1230),
            [
                "it takes 630 ms on 1, 0.63 times the limit of 1 s; the limit should be at least 2 times its time",
                "it takes 1.23 s on 1, 1.23 times the limit of 1 s; it should take at least 1.5 times the limit, to time out on any machine"
            ]
        );
        assert_eq!(
            margin_findings(1100, 9000),
            [
                "expected only AC, got TLE on 1: took 1.1 s of CPU time, 100 ms over the limit of 1 s"
            ]
        );
    }
}
