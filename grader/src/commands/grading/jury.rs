//! Runs the jury's own submissions, through the cache, and derives a time limit from them.

use std::time::Duration;

use super::cases::is_answerable;
use super::rerun::RerunCommand;
use super::round::{GradingRound, StopPolicy};
use crate::build::{BuiltProgram, CompileError};
use crate::judge::{Judge, SubmissionRunner};
use crate::model::{
    Case, CaseReport, DEFAULT_TIME_LIMIT, ExpectedVerdict, Group, JurySubmission, SubmissionReport,
    TimeBound, TimeMargins, Verdict,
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

    pub(crate) fn build(
        &self,
        is_wanted: impl Fn(&JurySubmission) -> bool + Sync,
    ) -> Result<Vec<JuryRun<'a>>> {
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
        for run in runs.iter_mut() {
            slowest = slowest.max(self.slowest_bounding_run(run)?);
        }
        let limit = self.limit_above(slowest);
        for run in runs {
            if let RunState::Graded(report) = &mut run.state {
                report.limits.time = limit;
            }
        }
        Ok(limit)
    }

    /// Runs only the cases that bound the limit, since on the others it may take any time.
    fn slowest_bounding_run(&self, run: &mut JuryRun<'_>) -> Result<Option<Duration>> {
        let (submission, RunState::Built(built)) = (run.submission, &run.state) else {
            return Ok(None);
        };
        let mut cases = self.cases.to_vec();
        cases.retain(|case| submission.sets_time_limit_on(&case.name));
        if cases.is_empty() {
            return Ok(None);
        }
        let report = self.run_cases(submission, built, &cases, PROVISIONAL_LIMIT)?;
        let in_time = report.cases.iter().filter(|case| case.verdict != Verdict::Tle);
        let slowest = in_time.map(|case| case.cpu).max();
        if cases.len() == self.cases.len() {
            run.state = RunState::Graded(Box::new(report));
        }
        Ok(slowest)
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
        let steps = slowest.mul_f64(headroom).as_nanos().div_ceil(resolution.as_nanos());
        resolution * steps.clamp(1, u32::MAX.into()) as u32
    }

    /// Does nothing if the program has been graded already, or cannot run.
    pub(crate) fn grade(&self, run: &mut JuryRun<'_>, time_limit: Duration) -> Result<()> {
        let RunState::Built(built) = &run.state else { return Ok(()) };
        let report = self.run_cases(run.submission, built, self.cases, time_limit)?;
        run.state = RunState::Graded(Box::new(report));
        Ok(())
    }

    fn run_cases(
        &self,
        submission: &JurySubmission,
        built: &BuiltProgram,
        cases: &[&Case],
        time_limit: Duration,
    ) -> Result<SubmissionReport> {
        let problem = &self.judge.problem;
        self.judge.events().status(&format!("{}: {}", problem.name, submission.program.name))?;
        // One that must time out runs on past the limit, to show by how much.
        let must_time_out = submission.rules_for(TimeBound::Upper).next().is_some();
        let overshoot = if must_time_out { problem.limits.margins.overshoot } else { 1.0 };
        let runner = SubmissionRunner::new(self.judge, built, time_limit).with_overshoot(overshoot);
        let rerun = RerunCommand::new(Some(problem.name.as_ref()), Vec::new());
        let run_with = |policy: StopPolicy| {
            let groups = self.groups;
            let round =
                GradingRound { cases, groups, policy, rerun: &rerun, announces_cases: false };
            let key = CacheKey::new("submission")
                .and(&self.digest)
                .and(&built.key)
                .path(&submission.path)
                .all(cases.iter().map(|case| &case.name))
                .settings((runner.limits, overshoot, policy));
            self.judge.context().cached_if(
                key,
                || round.run(&runner, &submission.program),
                |report| self.is_worth_caching(submission, report),
            )
        };
        let report = run_with(self.stop_policy(submission, overshoot))?;
        if stopped_too_soon(submission, &report) {
            return run_with(StopPolicy::default());
        }
        Ok(report)
    }

    /// Cases are spared only to save the time that timeouts take.
    fn stop_policy(&self, submission: &JurySubmission, overshoot: f64) -> StopPolicy {
        let rules = || submission.expected.iter();
        if rules().any(|rule| rule.cases.is_some() || rule.message.is_some()) {
            return StopPolicy::default();
        }
        let may_time_out = rules().all(|rule| rule.permits(Verdict::Tle));
        StopPolicy {
            fail_fast: false,
            timeout_share: Some(overshoot),
            skips_failed_groups: self.skips_failed_groups && may_time_out,
        }
    }

    /// A busy machine must not leave its slowness in the cache.
    fn is_worth_caching(&self, submission: &JurySubmission, report: &SubmissionReport) -> bool {
        let headroom = self.judge.problem.limits.margins.headroom;
        let is_too_slow = |case: &CaseReport| {
            let is_tight = case.time_against(&report.limits).mul_f64(headroom) > report.limits.time;
            is_tight && submission.sets_time_limit_on(&case.name)
                || case.verdict == Verdict::Tle && !submission.permits(&case.name, Verdict::Tle)
        };
        report.verdict != Verdict::Je && !report.cases.iter().any(is_too_slow)
    }
}

/// Whether all that the result lacks is a verdict which a spared case could still give.
fn stopped_too_soon(submission: &JurySubmission, report: &SubmissionReport) -> bool {
    let is_met = |rule: &ExpectedVerdict| report.cases.iter().any(|it| rule.is_met_by(it.verdict));
    !report.not_run.is_empty()
        && report.cases.iter().all(|case| submission.permits(&case.name, case.verdict))
        && !submission.expected.iter().all(is_met)
}

/// As stated, or else as derived from the jury's submissions on the problem's own cases.
pub(crate) fn problem_time_limit(judge: &Judge) -> Result<Duration> {
    if let Some(stated) = judge.problem.limits.time() {
        return Ok(stated);
    }
    let suite = judge.own_suite()?;
    let cases: Vec<_> = suite.cases.iter().filter(|case| is_answerable(judge, case)).collect();
    let grader = JuryGrader::new(judge, &cases, suite.groups.as_ref())?;
    grader.settle_time_limit(&mut grader.build(JurySubmission::sets_time_limit)?)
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
