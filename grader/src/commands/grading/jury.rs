//! Runs the jury's own submissions, through the cache, and derives a time limit from them.

use std::time::Duration;

use super::cases::is_answerable;
use super::rerun::RerunCommand;
use super::round::{GradingRound, StopPolicy};
use crate::build::{BuiltProgram, CompileError};
use crate::judge::{Judge, SubmissionRunner};
use crate::model::{
    Case, DEFAULT_TIME_LIMIT, Group, JurySubmission, SubmissionReport, TimeBound, TimeMargins,
    Verdict,
};
use crate::util::{CacheKey, Digest, Error, Result, pool, text};

/// The limit while it is still to be derived.
const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

pub(crate) struct JuryGrader<'a> {
    judge: &'a Judge,
    cases: &'a [&'a Case],
    groups: Option<&'a Group>,
    pub(crate) skips_failed_groups: bool,
    /// Of all but the submission that bears on its result.
    digest: Digest,
}

/// One of the jury's submissions, on its way to a result.
pub(crate) struct JuryRun<'a> {
    pub(crate) submission: &'a JurySubmission,
    pub(crate) state: RunState,
}

pub(crate) enum RunState {
    Built(Box<BuiltProgram>),
    Graded(Box<SubmissionReport>),
    /// It cannot run on this machine.
    Skipped(Error),
}

impl JuryRun<'_> {
    pub(crate) fn report(&self) -> Option<&SubmissionReport> {
        match &self.state {
            RunState::Graded(report) => Some(report),
            _ => None,
        }
    }
}

impl<'a> JuryGrader<'a> {
    pub(crate) fn new(
        judge: &'a Judge,
        cases: &'a [&'a Case],
        groups: Option<&'a Group>,
    ) -> Result<Self> {
        let digests = pool::map(cases.iter(), |case| Ok(case.digests()?.whole))?;
        let mut key = judge.cache_key()?.settings(groups).all(digests);
        if let Some(reference) = &judge.reference
            && cases.iter().any(|case| case.answer.is_none())
        {
            key = key.and(reference.key()?);
        }
        let skips_failed_groups = judge.problem.scoring.skips_failed_groups;
        Ok(Self { judge, cases, groups, skips_failed_groups, digest: key.finish() })
    }

    pub(crate) fn build(&self, is_wanted: fn(&JurySubmission) -> bool) -> Result<Vec<JuryRun<'a>>> {
        let problem = &*self.judge.problem;
        let limits = problem.limits.with_time(problem.limits.time().unwrap_or(DEFAULT_TIME_LIMIT));
        pool::map(
            problem.submissions.iter().filter(|submission| is_wanted(submission)),
            |submission| {
                let state = match self.judge.build_submission(&submission.program) {
                    Ok(Ok(built)) => RunState::Built(Box::new(built)),
                    Ok(Err(CompileError(message))) => {
                        let report = SubmissionReport::unbuilt(
                            &submission.program.name,
                            limits,
                            Verdict::Ce,
                            message,
                        );
                        RunState::Graded(Box::new(report))
                    }
                    Err(error) if error.means_unbuildable() => RunState::Skipped(error),
                    Err(error) => return Err(error),
                };
                Ok(JuryRun { submission, state })
            },
        )
    }

    /// The stated limit, or the least one that gives the passing programs their headroom.
    pub(crate) fn settle_time_limit(&self, runs: &mut [JuryRun<'_>]) -> Result<Duration> {
        if let Some(stated) = self.judge.problem.limits.time() {
            return Ok(stated);
        }
        let mut slowest = None;
        for run in runs.iter_mut().filter(|run| run.submission.sets_time_limit) {
            self.grade(run, PROVISIONAL_LIMIT)?;
            let cases = run.report().into_iter().flat_map(|report| &report.cases);
            slowest = slowest
                .max(cases.filter(|case| case.verdict != Verdict::Tle).map(|case| case.cpu).max());
        }
        let limit = self.limit_above(slowest);
        for run in runs {
            if let RunState::Graded(report) = &mut run.state {
                report.limits.time = limit;
            }
        }
        Ok(limit)
    }

    fn limit_above(&self, slowest: Option<Duration>) -> Duration {
        let problem = &self.judge.problem;
        let Some(slowest) = slowest else {
            self.judge.events().warn(&format!(
                "{}: no accepted submission could be run to derive the time limit from; using {}",
                text::line(&problem.name),
                text::time(DEFAULT_TIME_LIMIT)
            ));
            return DEFAULT_TIME_LIMIT;
        };
        let TimeMargins { headroom, resolution, .. } = problem.limits.margins;
        resolution.mul_f64(slowest.mul_f64(headroom).div_duration_f64(resolution).ceil().max(1.0))
    }

    /// Does nothing if the program has been graded already, or cannot run.
    pub(crate) fn grade(&self, run: &mut JuryRun<'_>, time_limit: Duration) -> Result<()> {
        let RunState::Built(built) = &run.state else { return Ok(()) };
        let (problem, submission) = (&self.judge.problem, run.submission);
        self.judge.events().status(&format!("{}: {}", problem.name, submission.program.name))?;
        // One that must time out runs on past the limit, to show by how much.
        let must_time_out = submission.time_bound == Some(TimeBound::Upper);
        let overshoot = if must_time_out { problem.limits.margins.overshoot } else { 1.0 };
        let runner = SubmissionRunner::new(self.judge, built, time_limit).with_overshoot(overshoot);
        let needs_every_case = submission.expected.iter().any(|rule| rule.cases.is_some());
        let policy = StopPolicy {
            fail_fast: false,
            timeout_share: if needs_every_case { None } else { Some(overshoot) },
            skips_failed_groups: self.skips_failed_groups,
        };
        let rerun = RerunCommand { problem: problem.name.clone().into(), options: Vec::new() };
        let round = GradingRound {
            cases: self.cases,
            groups: self.groups,
            policy,
            rerun: &rerun,
            announces_cases: false,
        };
        let key = CacheKey::new("submission")
            .and(&self.digest)
            .and(&built.key)
            .path(&submission.path)
            .settings((runner.limits, overshoot, policy));
        let report = self.judge.context().cached_if(
            key,
            || round.run(&runner, &submission.program),
            |report| self.is_worth_caching(submission, report),
        )?;
        run.state = RunState::Graded(Box::new(report));
        Ok(())
    }

    /// A busy machine must not leave its slowness in the cache.
    fn is_worth_caching(&self, submission: &JurySubmission, report: &SubmissionReport) -> bool {
        let headroom = self.judge.problem.limits.margins.headroom;
        let is_tight = report.slowest().is_some_and(|case| {
            case.time_against(&report.limits).mul_f64(headroom) > report.limits.time
        });
        let timed_out_unexpectedly =
            report.verdict == Verdict::Tle && submission.time_bound == Some(TimeBound::Lower);
        report.verdict != Verdict::Je
            && !timed_out_unexpectedly
            && !(is_tight && submission.sets_time_limit)
    }
}

/// As stated, or else as derived from the jury's submissions on the problem's own cases.
pub(crate) fn problem_time_limit(judge: &Judge) -> Result<Duration> {
    if let Some(stated) = judge.problem.limits.time() {
        return Ok(stated);
    }
    let suite = judge.own_suite()?;
    let cases: Vec<_> = suite.cases.iter().filter(|case| is_answerable(judge, case)).collect();
    let grader = JuryGrader::new(judge, &cases, suite.groups.as_ref())?;
    grader.settle_time_limit(&mut grader.build(|submission| submission.sets_time_limit)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::TestProblem;
    use crate::run::FakeRun;

    /// The derived limit in seconds, when the accepted program takes 700 ms and the wrong one 1,700.
    fn derived_limit(problem_yaml: &str) -> f64 {
        let problem = TestProblem::with(&[("problem.yaml", problem_yaml)]);
        problem.case("data/secret/1", "1", "1");
        problem.program("submissions/accepted/right", |_| FakeRun::printing(1).taking(700));
        problem.program("submissions/wrong_answer/wrong", |_| FakeRun::printing(2).taking(1700));
        problem.program("submissions/time_limit_exceeded/slow", |_| {
            FakeRun::printing(1).taking(50_000)
        });
        problem_time_limit(&problem.open()).unwrap().as_secs_f64()
    }

    #[test]
    fn the_limit_leaves_headroom_above_the_submissions_that_set_it() {
        assert_eq!(derived_limit(""), 4.0);
        assert_eq!(derived_limit("limits: { time_multiplier: 2 }"), 2.0);
        let modern = "problem_format_version: 2025-09\n";
        assert_eq!(derived_limit(&format!("{modern}limits: {{ time_resolution: 0.25 }}")), 3.5);
        assert_eq!(derived_limit(&format!("{modern}limits: {{ time_limit: 9 }}")), 9.0);
    }
}
