//! Runs one submission over a list of cases in parallel, and decides when to stop early.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock};

use super::cases::shared_cases;
use super::rerun::RerunCommand;
use crate::judge::{
    SubmissionRunner, TestInput, check_case_score, score_submission, skippable_cases,
};
use crate::model::{
    Case, CaseReport, Event, EventSink, Group, Invocation, StopReason, SubmissionReport, Verdict,
};
use crate::util::{Result, pool};

/// Enough timeouts to be sure, and few enough to be quick.
const ENOUGH_TIMEOUTS: usize = 3;

/// How much of its failures' details a submission's report keeps.
const DETAILS_BYTES: usize = 6 << 20;

pub(crate) struct GradingRound<'a> {
    pub(crate) cases: &'a [&'a Case],
    pub(crate) groups: Option<&'a Group>,
    pub(crate) policy: StopPolicy,
    pub(crate) rerun: &'a RerunCommand,
    /// Whether each case is an event of its own, and not only a step of progress.
    pub(crate) announces_cases: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StopPolicy {
    pub(crate) fail_fast: bool,
    /// Stop once a few cases have taken at least this share of the time limit.
    pub(crate) timeout_share: Option<f64>,
    /// Skip the rest of a group that has failed.
    pub(crate) skips_failed_groups: bool,
}

/// What has happened so far, in the cases' order.
struct Progress {
    report: SubmissionReport,
    timeouts: usize,
    stopped: Option<StopReason>,
    skippable: HashSet<String>,
    details_bytes: usize,
}

impl GradingRound<'_> {
    pub(crate) fn run(
        &self,
        runner: &SubmissionRunner<'_>,
        submission: &Invocation,
    ) -> Result<SubmissionReport> {
        let report = SubmissionReport {
            language: runner.built.language.clone(),
            ..SubmissionReport::empty(&submission.name, runner.limits)
        };
        let progress = Mutex::new(Progress {
            report,
            timeouts: 0,
            stopped: None,
            skippable: HashSet::new(),
            details_bytes: 0,
        });
        let shared = shared_cases(self.cases);
        let results_of_shared: HashMap<usize, OnceLock<Result<CaseReport>>> =
            shared.values().map(|&first| (first, OnceLock::new())).collect();
        let work = |index: usize| {
            let case = self.cases[index];
            if self.reason_to_skip(&pool::lock(&progress), case).is_some() {
                return Ok((case, None));
            }
            let judge = || self.judge_case(runner, submission, case);
            let result = match shared.get(&index) {
                Some(first) => results_of_shared[first].get_or_init(judge).clone()?,
                None => judge()?,
            };
            let mut result = CaseReport { name: case.name.clone(), ..result };
            self.groups.inspect(|root| check_case_score(root, &mut result));
            Ok((case, Some(result)))
        };
        let take = |(case, result)| {
            self.take(&mut pool::lock(&progress), case, result, runner.judge.events())
        };
        pool::for_each(0..self.cases.len(), work, take)?;
        runner.built.program.release_idle();
        let mut report =
            progress.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner).report;
        score_submission(&mut report, self.groups, runner.judge.grader.as_ref())?;
        Ok(report)
    }

    /// The judge's own failure on a case is that case's JE.
    fn judge_case(
        &self,
        runner: &SubmissionRunner<'_>,
        submission: &Invocation,
        case: &Case,
    ) -> Result<CaseReport> {
        match self.try_case(runner, submission, case) {
            Err(error) if error.is_judges() => Ok(CaseReport::of_judge_error(&case.name, &error)),
            result => result,
        }
    }

    fn try_case(
        &self,
        runner: &SubmissionRunner<'_>,
        submission: &Invocation,
        case: &Case,
    ) -> Result<CaseReport> {
        let judge = runner.judge;
        let data = judge.case_data(case)?;
        let test = TestInput::of_case(case, &data);
        let result = runner.test(&test).map_err(|error| error.in_file(case.path()))?;
        let mut report = result.report(&case.name);
        if !result.passed() {
            let rerun = self.rerun.for_case(submission, &case.name, judge.given_cases.as_deref());
            report.failure = Some(Box::new(result.details(&judge.problem, &test, rerun)));
        }
        Ok(report)
    }

    /// A case that a worker ran ahead of a stop is dropped, so any number of jobs reports the same.
    fn take(
        &self,
        progress: &mut Progress,
        case: &Case,
        result: Option<CaseReport>,
        events: &EventSink,
    ) -> Result<()> {
        match (self.reason_to_skip(progress, case), result) {
            (None, Some(result)) => {
                events.emit(&if self.announces_cases {
                    Event::CaseJudged(&result)
                } else {
                    Event::Advanced
                })?;
                self.record(progress, result);
            }
            (reason, _) => {
                progress.report.not_run.push(case.name.clone());
                progress.report.stopped = reason.or(progress.report.stopped);
            }
        }
        Ok(())
    }

    fn reason_to_skip(&self, progress: &Progress, case: &Case) -> Option<StopReason> {
        let is_skippable = progress.skippable.contains(&case.name);
        // Where each group earns its own points, only a failed group's cases can be spared.
        let can_be_spared = is_skippable || self.groups.is_none_or(|root| !root.scored);
        if progress.stopped.is_some() {
            progress.stopped
        } else if is_skippable && self.policy.skips_failed_groups {
            Some(StopReason::GroupFailed)
        } else if progress.timeouts >= ENOUGH_TIMEOUTS && can_be_spared {
            Some(StopReason::Timeouts)
        } else {
            None
        }
    }

    fn record(&self, progress: &mut Progress, mut result: CaseReport) {
        let (verdict, limits) = (result.verdict, progress.report.limits);
        let is_long = |share: f64| result.time_against(&limits) >= limits.time.mul_f64(share);
        if verdict == Verdict::Tle && self.policy.timeout_share.is_some_and(is_long) {
            progress.timeouts += 1;
        }
        if verdict == Verdict::Je {
            progress.stopped = Some(StopReason::JudgeFailed);
            progress.report.message.clone_from(&result.message);
        } else if verdict != Verdict::Ac && self.policy.fail_fast {
            progress.stopped = Some(StopReason::FailFast);
        }
        progress.details_bytes += result.failure.as_ref().map_or(0, |details| details.bytes());
        if progress.details_bytes > DETAILS_BYTES {
            result.failure = None;
        }
        progress.report.cases.push(result);
        let may_skip = self.policy.skips_failed_groups || progress.timeouts >= ENOUGH_TIMEOUTS;
        if verdict != Verdict::Ac
            && may_skip
            && let Some(root) = self.groups
        {
            progress.skippable.extend(skippable_cases(root, &progress.report.cases));
        }
    }
}
