//! `verify`: every check on every problem under a folder.

mod data;
mod discover;
mod submissions;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::strength;
use crate::context::Context;
use crate::digest::Key;
use crate::error::{Error, Result, refuse};
use crate::problem::{CONFIG_FILE, Case, Overrides, PACKAGE_FILE, Problem};
use crate::report::{
    Body, Check, Event, Finding, Margins, Part, ProblemName, ProblemReport, Report, Severity,
    Shard, VerifyReport,
};
use crate::{files, pool, text};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) strict: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) overrides: Overrides,
}

pub(crate) fn verify(context: &Arc<Context>, root: &Path, options: &Options) -> Result<Report> {
    let folders = discover::problems(root)?;
    if folders.is_empty() {
        refuse!(
            "{}: no problem was found here (a folder with problem.yaml, countercase.toml, input.spec or .in files)",
            text::path(root)
        );
    }
    let job = Key::new("verify")
        .all(folders.iter().map(|folder| files::relative_name(folder, root)))
        .settings(options.strict)
        .finish();
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let own = (0..).zip(&folders).filter(|&(index, _)| shard.has(index));
    let mut problems = Vec::new();
    pool::in_order(
        own,
        |(_, folder)| verify_one(context, folder, &options.overrides),
        |report| {
            context.emit(&Event::Verified { report: &report, strict: options.strict })?;
            problems.push(report);
            Ok(ControlFlow::<()>::Continue(()))
        },
    )?;
    Ok(Report::new(
        Body::Verify(VerifyReport { strict: options.strict, problems }),
        options.shard.map(|shard| Part { shard, job }),
    ))
}

/// The report of one problem, as it grows.
struct Audit<'a> {
    folder: &'a Path,
    report: ProblemReport,
}

impl Audit<'_> {
    fn note(&mut self, check: Check, findings: Result<Vec<Finding>>) -> Result<()> {
        self.check(check, |report| findings.map(|findings| report.findings.extend(findings)))
            .map(drop)
    }

    /// Runs one check. Its failure becomes a finding, so that the other checks and problems go on.
    fn check<T>(
        &mut self,
        check: Check,
        run: impl FnOnce(&mut ProblemReport) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.report.checks.contains(&check) {
            self.report.checks.push(check);
        }
        match run(&mut self.report) {
            Ok(result) => Ok(Some(result)),
            Err(error) if error.ends_everything() => Err(error),
            Err(error) => {
                self.report.findings.push(finding_for(&error, check, self.folder));
                Ok(None)
            }
        }
    }
}

/// Errors start with the file and line that they are about, if there is one.
fn finding_for(error: &Error, check: Check, folder: &Path) -> Finding {
    let message = error.to_string();
    let (file, message) = match message.split_once(": ") {
        Some((file, cause)) if Path::new(file).symlink_metadata().is_ok() => (file.into(), cause),
        _ => (own_file(folder), &*message),
    };
    let line =
        message.strip_prefix("line ").and_then(|rest| rest.split([',', ':']).next()?.parse().ok());
    let severity = match error {
        Error::Judge(_) => Severity::JudgeError,
        Error::Unavailable(_) => Severity::Warning,
        _ => Severity::Error,
    };
    Finding { severity, line, ..Finding::error(check, &file, message) }
}

/// The warning for a program that cannot run on this machine.
fn skipped(check: Check, file: &Path, why: &str) -> Finding {
    let cause =
        why.split_once(&format!("{}: ", files::name_of(file))).map_or(why, |(_, cause)| cause);
    Finding::warning(check, file, format!("skipped: {cause}"))
}

/// The file that stands for the problem as a whole.
fn own_file(folder: &Path) -> std::path::PathBuf {
    [PACKAGE_FILE, CONFIG_FILE]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.exists())
        .unwrap_or_else(|| folder.into())
}

fn verify_one(
    context: &Arc<Context>,
    folder: &Path,
    overrides: &Overrides,
) -> Result<ProblemReport> {
    let started = Instant::now();
    let report = ProblemReport {
        name: ProblemName { problem: files::relative_name(folder, "".as_ref()), builtin: None },
        cases: 0,
        limits: None,
        margins: Margins::default(),
        checks: Vec::new(),
        findings: Vec::new(),
        submissions: Vec::new(),
        strength: None,
        elapsed: Duration::ZERO,
    };
    let mut audit = Audit { folder, report };
    let loaded = audit.check(Check::Configuration, |report| {
        let problem = Problem::in_folder(context, folder, overrides)?;
        report.name = problem.report_name();
        report.findings.extend(problem.notes.iter().chain(&problem.suite()?.notes).cloned());
        report.findings.extend(missing_parts(&problem, folder)?);
        report.cases = problem.suite()?.cases.len();
        Ok(problem)
    })?;
    if let Some(problem) = loaded {
        run_checks(&mut audit, &problem)?;
    }
    let mut report = audit.report;
    let mut seen = std::collections::HashSet::new();
    report.findings.retain(|finding| seen.insert((finding.file.clone(), finding.message.clone())));
    report.elapsed = started.elapsed();
    Ok(report)
}

fn run_checks(audit: &mut Audit<'_>, problem: &Problem) -> Result<()> {
    let Some(data) = audit
        .check(Check::Configuration, |_| data::DataChecks::new(problem, audit_folder(problem)))?
    else {
        return Ok(());
    };
    if super::generate::is_generated(problem) {
        audit.note(Check::Data, data.against_plan())?;
    }
    let mut cases: Vec<&Case> = problem.suite()?.cases.iter().collect();
    audit.check(Check::Inputs, |report| {
        let inputs = data.inputs()?;
        report.findings.extend(inputs.findings);
        cases.retain(|case| !inputs.unreadable.contains(&case.name));
        Ok(())
    })?;
    audit.note(Check::Duplicates, Ok(data.duplicates()))?;
    audit.note(Check::Answers, data.answers(&cases))?;
    cases.retain(|case| case.answer.is_some() || problem.can_answer());
    if cases.is_empty() {
        return Ok(());
    }
    if !problem.submissions.is_empty() {
        audit.check(Check::Submissions, |report| submissions::check(problem, &cases, report))?;
    }
    if let Some(builtin) = problem.builtin {
        audit.check(Check::Strength, |report| {
            let mut mistakes = problem.context().cached(
                data.key("strength"),
                || strength::models(problem, builtin, &cases),
                |_| true,
            )?;
            for survivor in mistakes.iter().filter(|mistake| mistake.caught_by.is_empty()) {
                let message =
                    format!("no case catches the mistake {}: {}", survivor.name, survivor.about);
                report.findings.push(Finding::error(
                    Check::Strength,
                    &own_file(audit_folder(problem)),
                    message,
                ));
            }
            let must_fail = |name: &str| {
                problem
                    .submissions
                    .iter()
                    .any(|listed| listed.invocation.name == name && listed.must_fail())
            };
            mistakes.extend(
                report
                    .submissions
                    .iter()
                    .filter(|run| must_fail(&run.name) && !run.cases.is_empty())
                    .map(strength::program),
            );
            report.strength = Some(strength::report(problem, &cases, mistakes));
            Ok(())
        })?;
    }
    Ok(())
}

fn audit_folder(problem: &Problem) -> &Path {
    problem.folder.as_deref().unwrap_or(Path::new("."))
}

/// What a problem must have, and what a package should.
fn missing_parts(problem: &Problem, folder: &Path) -> Result<Vec<Finding>> {
    let file = own_file(folder);
    let mut findings = Vec::new();
    let cases = &problem.suite()?.cases;
    if cases.is_empty() {
        findings.push(Finding::error(Check::Configuration, &file, "the problem has no cases"));
    }
    if problem.package.is_some() {
        let has_statement = ["statement", "problem_statement"]
            .iter()
            .any(|name| files::entries(&folder.join(name)).is_ok_and(|all| !all.is_empty()));
        let wanted = [
            (has_statement, "a statement"),
            (
                cases.is_empty() || cases.iter().any(|case| case.name.starts_with("secret/")),
                "a case in data/secret",
            ),
            (!problem.validators.is_empty() || problem.inputs().is_some(), "an input validator"),
            (
                problem.submissions.iter().any(|listed| listed.must_pass()),
                "a program in submissions/accepted",
            ),
        ];
        let lacking = wanted.into_iter().filter(|(is_there, _)| !is_there);
        findings.extend(lacking.map(|(_, part)| {
            Finding::warning(Check::Configuration, &file, format!("the package lacks {part}"))
        }));
    }
    Ok(findings)
}
