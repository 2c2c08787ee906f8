//! `grade`: runs submissions over a problem's cases.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::judge::{Entrant, NEAR_UNTIL, Trial};
use super::replay::{Only, Replay};
use super::{diagnose, jury, score};
use crate::build::{CompileError, Invocation};
use crate::digest::Key;
use crate::error::{Error, Result, refuse};
use crate::pool::{self, lock};
use crate::problem::{Case, Group, Pattern, Problem};
use crate::report::{
    Body, CaseLimits, CaseReport, Event, GradeReport, Part, Report, Shard, Stop, SubmissionReport,
    Verdict,
};
use crate::text;

/// Enough timeouts to be sure, and few enough to be quick.
pub(super) const FEW_TIMEOUTS: usize = 3;
/// How much evidence of its failures a submission's report keeps.
const EVIDENCE_BYTES: usize = 6 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) filters: Vec<String>,
    pub(crate) fail_fast: bool,
    /// Run every case, however many time out.
    pub(crate) all: bool,
    pub(crate) shard: Option<Shard>,
    /// These cases are run before the others.
    pub(crate) first: HashSet<String>,
    pub(crate) replay: Replay,
}

/// The cases of one grading, and when to stop early.
pub(super) struct Round<'a> {
    pub(super) cases: &'a [&'a Case],
    pub(super) groups: Option<&'a Group>,
    pub(super) policy: Policy,
    pub(super) replay: &'a Replay,
    pub(super) announces: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Policy {
    pub(super) fail_fast: bool,
    /// Stop once a few cases have taken at least this share of the time limit.
    pub(super) timeout_share: Option<f64>,
    /// Skip the rest of a group that has failed, as a legacy package asks.
    pub(super) skips_moot: bool,
}

pub(crate) fn grade(
    problem: &Problem,
    submissions: &[Invocation],
    options: &Options,
) -> Result<Report> {
    let suite = problem.suite()?;
    let mut cases = select(answerable_cases(problem)?, &options.filters)?;
    let names = submissions
        .iter()
        .map(|submission| &submission.name)
        .chain(cases.iter().map(|case| &case.name));
    let job = Key::new("grade").and(&problem.name).all(names);
    let mut position = 0..;
    cases.retain(|_| {
        options
            .shard
            .is_none_or(|shard| position.next().is_some_and(|position| shard.has(position)))
    });
    cases.sort_by_key(|case| !options.first.contains(&case.name));
    let builds = pool::map(submissions.iter(), |submission| match problem.build(submission) {
        // Among several, one that cannot run here must not hold up the rest.
        Err(Error::Unavailable(why)) if submissions.len() > 1 => Ok(Err(Unbuilt::Unavailable(why))),
        Err(Error::Usage(why))
            if submissions.len() > 1 && submission.path().is_some_and(std::path::Path::exists) =>
        {
            Ok(Err(Unbuilt::Failed(CompileError(why))))
        }
        built => Ok(built?.map_err(Unbuilt::Failed)),
    })?;
    let job = job.all(builds.iter().flatten().map(|built| &built.source)).finish();
    problem.build_checkers()?;
    let time_limit = jury::time_limit(problem)?;
    let policy = Policy {
        fail_fast: options.fail_fast,
        timeout_share: (!options.all).then_some(1.0),
        skips_moot: false,
    };
    let round = Round {
        cases: &cases,
        groups: suite.groups.as_ref(),
        policy,
        replay: &options.replay,
        announces: submissions.len() == 1,
    };
    let is_whole = options.filters.is_empty() && options.shard.is_none() && !options.fail_fast;
    let mut reports = Vec::new();
    for (submission, build) in submissions.iter().zip(builds) {
        problem
            .context()
            .emit(&Event::Grading { submission: &submission.name, cases: cases.len() })?;
        reports.push(match build {
            Ok(built) => {
                let entrant = Entrant::new(problem, &built, time_limit, NEAR_UNTIL);
                let mut report = round.run(&entrant, submission)?;
                if is_whole {
                    report.diagnosis = diagnose::from_grading(&entrant, &cases, &report)?;
                }
                report
            }
            Err(unbuilt) => unbuilt.report(
                &submission.name,
                problem.limits.for_submission(time_limit, Default::default()),
            ),
        });
    }
    let group_rules = suite.groups.clone().filter(|_| options.shard.is_some());
    let body =
        Body::Grade(GradeReport { name: problem.report_name(), submissions: reports, group_rules });
    Ok(Report::new(body, options.shard.map(|shard| Part { shard, job })))
}

pub(super) enum Unbuilt {
    Failed(CompileError),
    Unavailable(String),
}

impl Unbuilt {
    pub(super) fn report(self, name: &str, limits: CaseLimits) -> SubmissionReport {
        let (verdict, message) = match self {
            Self::Failed(failure) => (Verdict::Ce, failure.0),
            Self::Unavailable(why) => (Verdict::Je, why),
        };
        SubmissionReport {
            verdict,
            message: Some(message),
            ..SubmissionReport::empty(name, limits)
        }
    }
}

/// All the cases, of which there must be some, and each must have an answer or a way to one.
pub(super) fn answerable_cases(problem: &Problem) -> Result<Vec<&Case>> {
    let suite = problem.suite()?;
    problem.warn_of(&suite.notes)?;
    if suite.cases.is_empty() {
        let place = problem.own_cases.as_deref().map_or(text::line(&problem.name), text::path);
        let planned = problem.own_cases.is_none()
            && (problem.inputs().is_some() || !problem.config.cases.is_empty());
        refuse!(
            "{place}: no cases (NAME.in files) were found{}",
            if planned { "; `countercase generate` writes them" } else { "" }
        );
    }
    let unanswered: Vec<_> =
        suite.cases.iter().filter(|case| case.answer.is_none() && !problem.can_answer()).collect();
    if !unanswered.is_empty() {
        let listed: String = unanswered
            .iter()
            .take(20)
            .map(|case| format!("\n  {}", text::path(case.place())))
            .collect();
        refuse!(
            "no answer (.ans or .out) for {}, and no reference to ask; pass --reference PROGRAM{listed}",
            text::count(unanswered.len(), "input")
        );
    }
    Ok(suite.cases.iter().collect())
}

/// A filter is a case's whole name, or else a glob or a part of names.
fn select<'a>(cases: Vec<&'a Case>, filters: &[String]) -> Result<Vec<&'a Case>> {
    let mut chosen = HashSet::new();
    for filter in filters {
        let pattern = Pattern::new(filter).ok();
        let last_part = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
        let fits = |name: &&str| {
            name.contains(filter)
                || pattern
                    .as_ref()
                    .is_some_and(|glob| glob.matches(name) || glob.matches(&last_part(name)))
        };
        let names = || cases.iter().map(|case| case.name.as_str());
        let matching: Vec<_> = names()
            .find(|name| name == filter)
            .map_or_else(|| names().filter(fits).collect(), |exact| vec![exact]);
        if matching.is_empty() {
            refuse!("no case matches `{}`{}", text::line(filter), text::suggest(filter, names()));
        }
        chosen.extend(matching);
    }
    Ok(cases
        .iter()
        .copied()
        .filter(|case| filters.is_empty() || chosen.contains(case.name.as_str()))
        .collect())
}

/// What has happened so far, in the cases' order.
struct Progress {
    report: SubmissionReport,
    timeouts: usize,
    halted: Option<Stop>,
    moot: HashSet<String>,
    evidence_bytes: usize,
}

impl Round<'_> {
    pub(super) fn run(
        &self,
        entrant: &Entrant<'_>,
        submission: &Invocation,
    ) -> Result<SubmissionReport> {
        let problem = entrant.problem;
        let report = SubmissionReport {
            language: entrant.built.language.clone(),
            ..SubmissionReport::empty(&submission.name, entrant.limits)
        };
        let progress = Mutex::new(Progress {
            report,
            timeouts: 0,
            halted: None,
            moot: HashSet::new(),
            evidence_bytes: 0,
        });
        let twins = twins(self.cases);
        let judged_once: HashMap<usize, OnceLock<Result<CaseReport>>> =
            twins.values().map(|&first| (first, OnceLock::new())).collect();
        let work = |(index, &case): (usize, &'_ &'_ Case)| {
            if self.reason_to_skip(&lock(&progress), case).is_some() {
                return Ok((index, None));
            }
            let judge = || self.judge(entrant, submission, case);
            let judged = twins
                .get(&index)
                .map_or_else(judge, |first| judged_once[first].get_or_init(judge).clone())?;
            Ok((index, Some(CaseReport { name: case.name.clone(), ..judged })))
        };
        pool::in_order(self.cases.iter().enumerate(), work, |(index, judged)| {
            let (progress, case) = (&mut *lock(&progress), self.cases[index]);
            // A case that a worker ran ahead of a stop is dropped, so any number of jobs reports the same.
            match (self.reason_to_skip(progress, case), judged) {
                (None, Some(judged)) => {
                    problem.context().emit(&if self.announces {
                        Event::Judged(&judged)
                    } else {
                        Event::Advanced
                    })?;
                    self.record(progress, judged);
                }
                (reason, _) => {
                    progress.report.not_run.push(case.name.clone());
                    progress.report.stopped = reason.or(progress.report.stopped);
                }
            }
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        entrant.built.program.rest();
        let mut report =
            progress.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner).report;
        score::settle(&mut report, self.groups, problem.grader.as_ref())?;
        Ok(report)
    }

    fn judge(
        &self,
        entrant: &Entrant<'_>,
        submission: &Invocation,
        case: &Case,
    ) -> Result<CaseReport> {
        let problem = entrant.problem;
        let judged = problem.material(case).and_then(|material| {
            let trial = Trial {
                input: &material.input,
                answer: &material.answer,
                settings: &case.settings,
                files: case.files.as_deref(),
            };
            let judged =
                entrant.judge(&trial).map_err(|error| error.about(&text::path(case.place())))?;
            let failure = (judged.verdict != Verdict::Ac).then(|| {
                let only = Only::Case { name: &case.name, among: problem.own_cases.as_deref() };
                Box::new(judged.evidence(problem, &trial, self.replay.command(submission, &only)))
            });
            Ok(CaseReport { failure, ..judged.report(&case.name) })
        });
        match judged {
            Err(Error::Judge(message)) => Ok(CaseReport {
                name: case.name.clone(),
                verdict: Verdict::Je,
                cpu: Duration::ZERO,
                wall: Duration::ZERO,
                memory_kib: 0,
                rerun_alone: false,
                points: None,
                message: Some(message),
                failure: None,
            }),
            other => other,
        }
    }

    fn reason_to_skip(&self, progress: &Progress, case: &Case) -> Option<Stop> {
        let is_moot = progress.moot.contains(&case.name);
        // Where each group earns its own points, only a failed group's cases can be spared.
        let is_spared = progress.timeouts >= FEW_TIMEOUTS
            && (is_moot || self.groups.is_none_or(|root| !root.scored));
        progress
            .halted
            .or((is_moot && self.policy.skips_moot).then_some(Stop::GroupFailed))
            .or(is_spared.then_some(Stop::Timeouts))
    }

    fn record(&self, progress: &mut Progress, mut judged: CaseReport) {
        let verdict = judged.verdict;
        let limits = progress.report.limits;
        let is_long = |share: f64| judged.time_against(&limits) >= limits.time.mul_f64(share);
        progress.timeouts +=
            usize::from(verdict == Verdict::Tle && self.policy.timeout_share.is_some_and(is_long));
        if verdict == Verdict::Je {
            (progress.halted, progress.report.message) =
                (Some(Stop::JudgeFailed), judged.message.clone());
        } else if verdict != Verdict::Ac && self.policy.fail_fast {
            progress.halted = Some(Stop::FailFast);
        }
        progress.evidence_bytes += judged.failure.as_ref().map_or(0, |evidence| evidence.bytes());
        judged.failure.take_if(|_| progress.evidence_bytes > EVIDENCE_BYTES);
        progress.report.cases.push(judged);
        let may_skip = self.policy.skips_moot || progress.timeouts >= FEW_TIMEOUTS;
        if let Some(root) = self.groups.filter(|_| verdict != Verdict::Ac && may_skip) {
            progress.moot.extend(score::moot_cases(root, &progress.report.cases));
        }
    }
}

/// Groups share cases through links. Maps each case that is shared to the first of its kind.
fn twins(cases: &[&Case]) -> HashMap<usize, usize> {
    if !cases.iter().any(|case| case.is_link) {
        return HashMap::new();
    }
    let mut first_of = HashMap::new();
    let mut twins = HashMap::new();
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.files.is_none()) {
        let real = |data: Option<&crate::problem::Data>| data?.path()?.canonicalize().ok();
        let (Some(input), Some(answer)) = (real(Some(&case.input)), real(case.answer.as_ref()))
        else {
            continue;
        };
        let settings = &case.settings;
        let kind = Key::new("twin").path(&input).path(&answer).settings((
            settings.comparison,
            &settings.checker_arguments,
            &settings.arguments,
        ));
        let first = *first_of.entry(kind.finish()).or_insert(index);
        if first != index {
            twins.extend([(first, first), (index, first)]);
        }
    }
    twins
}
