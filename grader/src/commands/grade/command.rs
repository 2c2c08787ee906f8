//! Builds the submissions, grades them, and writes the report.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::select::select_cases;
use super::submissions::SubmissionOptions;
use crate::build::{BuiltProgram, CompileError, Context};
use crate::commands::generate::open_with_data;
use crate::commands::grading::{
    GradingRound, RerunCommand, StopPolicy, answerable_cases, diagnose_graded, problem_time_limit,
};
use crate::commands::watch::Watch;
use crate::judge::{Judge, ProblemOptions, SubmissionRunner};
use crate::model::{
    Case, Event, GradeReport, Invocation, Report, ReportBody, Shard, ShardInfo, SubmissionReport,
    Verdict,
};
use crate::util::{Digest, ErrorKind, Exit, Result, pool};

#[derive(Clone, Debug, Default)]
pub(crate) struct GradeOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) submissions: SubmissionOptions,
    pub(crate) filters: Vec<String>,
    pub(crate) fail_fast: bool,
    /// Run every case, however many time out.
    pub(crate) all: bool,
    pub(crate) shard: Option<Shard>,
    /// These cases are run before the others.
    pub(crate) first: HashSet<String>,
    pub(crate) rerun: RerunCommand,
}

pub(crate) fn grade(context: &Arc<Context>, options: &GradeOptions) -> Result<Exit> {
    let judge = open_with_data(context, &options.problem)?;
    let submissions = options.submissions.find_all(&judge)?;
    context.events.finish(&grade_all(&judge, &submissions, options)?)
}

/// Runs the cases that last failed first.
pub(crate) fn grade_on_save(context: &Arc<Context>, mut options: GradeOptions) -> Result<Exit> {
    let (problem, submissions) = (options.problem.clone(), options.submissions.clone());
    let watch = Watch {
        problem: &problem,
        named: submissions.paths.clone(),
        written: Vec::new(),
        outlasts_first_error: false,
    };
    watch.repeat(
        context,
        |judge| submissions.find_all(judge),
        |round| {
            let report = grade_all(round.judge, round.submissions, &options)?;
            if let Some(failed) = failed_cases(&report) {
                options.first = failed;
            }
            context.events.finish(&report).map(drop)
        },
    )
}

/// `None` if no case was run, as after a compile error.
fn failed_cases(report: &Report) -> Option<HashSet<String>> {
    let ReportBody::Grade(GradeReport { submissions, .. }) = &report.body else { return None };
    if submissions.iter().all(|submission| submission.cases.is_empty()) {
        return None;
    }
    let failures = submissions.iter().flat_map(SubmissionReport::failures);
    Some(failures.map(|case| case.name.clone()).collect())
}

/// A submission that cannot be run, and why.
struct Unbuilt {
    verdict: Verdict,
    message: String,
}

fn grade_all(judge: &Judge, submissions: &[Invocation], options: &GradeOptions) -> Result<Report> {
    let groups = judge.suite()?.groups.as_ref();
    let selected = select_cases(answerable_cases(judge)?, &options.filters)?;
    let cases = cases_to_run(&selected, options);
    let builds = pool::map(submissions.iter(), |submission| {
        build(judge, submission, submissions.len() > 1)
    })?;
    judge.build_checkers()?;
    let shard = match options.shard {
        Some(shard) => {
            Some(ShardInfo { shard, job: job_digest(judge, submissions, &selected, &builds)? })
        }
        None => None,
    };
    let time_limit = problem_time_limit(judge)?;
    let policy = StopPolicy {
        fail_fast: options.fail_fast,
        timeout_share: if options.all { None } else { Some(1.0) },
        skips_failed_groups: false,
    };
    let round = GradingRound {
        cases: &cases,
        groups,
        policy,
        rerun: &options.rerun,
        announces_cases: submissions.len() == 1,
    };
    let is_whole = options.filters.is_empty() && options.shard.is_none() && !options.fail_fast;
    let mut reports = Vec::new();
    for (submission, built) in submissions.iter().zip(builds) {
        judge
            .events()
            .emit(&Event::StepsStarted { label: &submission.name, steps: cases.len() })?;
        reports.push(match built {
            Ok(built) => {
                let runner = SubmissionRunner::new(judge, &built, time_limit);
                let mut report = round.run(&runner, submission)?;
                if is_whole {
                    report.diagnosis = diagnose_graded(&runner, &cases, &report)?;
                }
                report
            }
            Err(Unbuilt { verdict, message }) => SubmissionReport::unbuilt(
                &submission.name,
                judge.problem.limits.with_time(time_limit),
                verdict,
                message,
            ),
        });
    }
    let (group_rules, case_order) = match (options.shard, groups) {
        (None, _) => (None, Vec::new()),
        (Some(_), Some(groups)) => (Some(groups.clone()), Vec::new()),
        (Some(_), None) => (None, selected.iter().map(|case| case.name.clone()).collect()),
    };
    let name = judge.problem.report_name();
    let body = GradeReport { name, submissions: reports, group_rules, case_order };
    Ok(Report::new(ReportBody::Grade(body), shard))
}

/// This shard's cases, in the order in which they run.
fn cases_to_run<'a>(selected: &[&'a Case], options: &GradeOptions) -> Vec<&'a Case> {
    let mut cases: Vec<_> =
        options.shard.unwrap_or(Shard::WHOLE).share_of(selected.iter().copied()).collect();
    cases.sort_by_key(|case| !options.first.contains(&case.name));
    cases
}

/// Among several, one that cannot run here must not hold up the rest.
fn build(
    judge: &Judge,
    submission: &Invocation,
    is_one_of_several: bool,
) -> Result<Result<BuiltProgram, Unbuilt>> {
    let (verdict, message) = match judge.build_submission(submission) {
        Ok(Ok(built)) => return Ok(Ok(built)),
        Ok(Err(CompileError(message))) => (Verdict::Ce, message),
        Err(error) if !is_one_of_several => return Err(error),
        Err(error) if error.kind() == ErrorKind::Unavailable => (Verdict::Je, error.to_string()),
        Err(error) if error.is_usage() && submission.path().is_some_and(Path::exists) => {
            (Verdict::Ce, error.to_string())
        }
        Err(error) => return Err(error),
    };
    Ok(Err(Unbuilt { verdict, message }))
}

/// The same for all the shards of one job.
fn job_digest(
    judge: &Judge,
    submissions: &[Invocation],
    cases: &[&Case],
    builds: &[Result<BuiltProgram, Unbuilt>],
) -> Result<Digest> {
    let names = submissions.iter().map(|submission| &submission.name);
    let sources = builds.iter().flatten().map(|built| &built.source);
    Ok(judge.job_key("grade", cases)?.all(names).all(sources).finish())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{TestProblem, with_jobs};
    use crate::model::StopReason;
    use crate::run::{FakeCall, FakeRun};

    const SCORED_2025: &str =
        "problem_format_version: 2025-09\ntype: scoring\nlimits: { time_limit: 1 }";

    fn graded(
        problem: &TestProblem,
        submission: Invocation,
        options: &GradeOptions,
    ) -> SubmissionReport {
        let ReportBody::Grade(mut report) =
            grade_all(&problem.open(), &[submission], options).unwrap().body
        else {
            panic!("grade gives a grade report")
        };
        report.submissions.remove(0)
    }

    /// An echo problem with the sample 0, the cases 1 and 2 in group `a`, and 3 and 4 in group `b`.
    fn grouped(entries: &[(&str, &str)]) -> TestProblem {
        let problem = TestProblem::with(entries);
        for name in ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4"] {
            let digit = &name[name.len() - 1..];
            problem.case(&format!("data/{name}"), digit, digit);
        }
        problem
    }

    fn legacy() -> TestProblem {
        grouped(&[
            ("problem.yaml", "type: scoring"),
            (
                "data/testdata.yaml",
                "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
            ),
            ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
            (
                "data/secret/a/testdata.yaml",
                "on_reject: break\naccept_score: 30\ngrader_flags: min",
            ),
            ("data/secret/b/testdata.yaml", "accept_score: 35\ngrader_flags: sum"),
        ])
    }

    /// The verdict and score of a program that gets the digits in `missed` wrong.
    fn result(problem: &TestProblem, missed: &'static str) -> String {
        let echo = move |call: &FakeCall<'_>| {
            FakeRun::printing(if missed.contains(call.stdin) { "x" } else { call.stdin })
        };
        let report = graded(problem, problem.program("sol", echo), &GradeOptions::default());
        format!("{} {}", report.verdict, report.score.unwrap())
    }

    #[test]
    fn legacy_groups_follow_their_grader_flags() {
        let problem = legacy();
        let results = ["9", "0", "1", "3", "13"].map(|missed| result(&problem, missed));
        assert_eq!(results, ["AC 100", "AC 100", "AC 70", "AC 65", "WA 0"]);
    }

    #[test]
    fn legacy_groups_still_count_in_a_package_that_declares_2025_09() {
        let problem = legacy();
        problem.write("problem.yaml", SCORED_2025);
        assert_eq!(result(&problem, "1"), "AC 70");
    }

    #[test]
    fn subtasks_aggregate_and_depend_on_each_other() {
        let problem = grouped(&[
            ("problem.yaml", SCORED_2025),
            ("data/secret/a/test_group.yaml", "max_score: 40"),
            (
                "data/secret/b/test_group.yaml",
                "max_score: 60\nscore_aggregation: sum\nrequire_pass: sample",
            ),
        ]);
        let results = ["9", "1", "3", "0"].map(|missed| result(&problem, missed));
        assert_eq!(results, ["AC 100", "WA 60", "WA 70", "WA 40"]);
        problem.program("output_validators/check", |call| {
            if std::fs::read(&call.arguments[0]).unwrap() == b"4" {
                std::fs::write(Path::new(&call.arguments[2]).join("score_multiplier.txt"), "0.5")
                    .unwrap();
            }
            FakeRun::exiting(42)
        });
        assert_eq!(result(&problem, "9"), "AC 85");
    }

    #[test]
    fn repeated_timeouts_stop_the_grading_at_the_same_case_for_any_number_of_jobs() {
        let problem = TestProblem::with(&[]);
        for index in 1..=9 {
            problem.case(&index.to_string(), "", "");
        }
        let slow = problem.program("slow", |_| FakeRun::default().taking(60_000));
        for jobs in [1, 4] {
            let report =
                with_jobs(jobs, || graded(&problem, slow.clone(), &GradeOptions::default()));
            assert_eq!(
                (report.cases.len(), &*report.not_run[0], report.stopped),
                (3, "4", Some(StopReason::Timeouts))
            );
        }
        assert_eq!(
            graded(&problem, slow, &GradeOptions { all: true, ..GradeOptions::default() })
                .cases
                .len(),
            9
        );
    }

    #[test]
    fn timeouts_spare_no_case_that_could_still_earn_points() {
        let problem = grouped(&[
            ("problem.yaml", SCORED_2025),
            ("data/secret/a/test_group.yaml", "max_score: 40"),
            ("data/secret/b/test_group.yaml", "max_score: 60"),
        ]);
        problem.case("data/secret/a/5", "2", "2");
        let echo = |call: &FakeCall<'_>| {
            FakeRun::printing(call.stdin).taking(if call.stdin < "3" { 60_000 } else { 1 })
        };
        let report = graded(&problem, problem.program("sol", echo), &GradeOptions::default());
        assert_eq!((report.not_run, report.score), (vec!["secret/a/5".into()], Some(60.0)));
    }
}
