//! Runs the programs under `submissions/`, through the cache, and derives a time limit from them.

use std::time::Duration;

use super::grade::{Policy, Round, Unbuilt};
use super::judge::{Entrant, NEAR_UNTIL};
use super::replay::Replay;
use crate::build::Built;
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::problem::{Bound, Case, Format, Group, Listed, Problem, USUAL_TIME};
use crate::report::{Event, SubmissionReport, Verdict};
use crate::{pool, text};

/// The limit while it is still to be derived.
const PROVISIONAL: Duration = Duration::from_secs(60);

pub(super) struct Jury<'a> {
    problem: &'a Problem,
    cases: &'a [&'a Case],
    groups: Option<&'a Group>,
    /// Whether a failed group's other cases are skipped, where the package asks for that.
    pub(super) skips_moot: bool,
    data: Digest,
}

/// One program's turn.
pub(super) struct Turn<'a> {
    pub(super) listed: &'a Listed,
    built: Option<Built>,
    /// `Err` says why it cannot run on this machine; `Ok(None)` that it has yet to run.
    pub(super) result: Result<Option<SubmissionReport>, String>,
}

impl Turn<'_> {
    pub(super) fn report(&self) -> Option<&SubmissionReport> {
        self.result.as_ref().ok()?.as_ref()
    }
}

impl<'a> Jury<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        cases: &'a [&'a Case],
        groups: Option<&'a Group>,
    ) -> Result<Self> {
        let digests = pool::map(cases.iter(), |case| Ok(case.digests()?.whole))?;
        let reference =
            problem.reference.as_ref().filter(|_| cases.iter().any(|case| case.answer.is_none()));
        let data = problem
            .judging_key()?
            .settings(groups)
            .all(digests)
            .all(reference.map(|reference| reference.source()).transpose()?);
        let skips_moot =
            problem.package.as_ref().is_some_and(|package| package.format == Format::Legacy);
        Ok(Self { problem, cases, groups, skips_moot, data: data.finish() })
    }

    pub(super) fn build(&self, wanted: impl Fn(&Listed) -> bool + Send) -> Result<Vec<Turn<'a>>> {
        let unbuilt_limits = self
            .problem
            .limits
            .for_submission(self.problem.limits.time.unwrap_or(USUAL_TIME), Default::default());
        pool::map(self.problem.submissions.iter().filter(move |listed| wanted(listed)), |listed| {
            let (built, result) = match self.problem.build(&listed.invocation) {
                Ok(Ok(built)) => (Some(built), Ok(None)),
                Ok(Err(failure)) => (
                    None,
                    Ok(Some(
                        Unbuilt::Failed(failure).report(&listed.invocation.name, unbuilt_limits),
                    )),
                ),
                Err(Error::Unavailable(why) | Error::Usage(why)) => (None, Err(why)),
                Err(error) => return Err(error),
            };
            Ok(Turn { listed, built, result })
        })
    }

    /// The stated limit, or the least one that gives the passing programs their headroom.
    pub(super) fn settle_time_limit(&self, turns: &mut [Turn<'_>]) -> Result<Duration> {
        if let Some(stated) = self.problem.limits.time {
            return Ok(stated);
        }
        let mut slowest = None;
        for turn in turns.iter_mut().filter(|turn| sets_limit(self.problem, turn.listed)) {
            self.run(turn, PROVISIONAL)?;
            let finished = turn
                .report()
                .into_iter()
                .flat_map(|report| &report.cases)
                .filter(|case| case.verdict != Verdict::Tle);
            slowest = slowest.max(finished.map(|case| case.cpu).max());
        }
        let timing = self.problem.limits.timing;
        let limit = match slowest {
            Some(slowest) => timing.resolution.mul_f64(
                slowest
                    .mul_f64(timing.headroom)
                    .div_duration_f64(timing.resolution)
                    .ceil()
                    .max(1.0),
            ),
            None => {
                let name = text::line(&self.problem.name);
                self.problem.context().warn(&format!("{name}: no accepted submission could be run to derive the time limit from; using {}", text::time(USUAL_TIME)));
                USUAL_TIME
            }
        };
        for report in turns.iter_mut().filter_map(|turn| turn.result.as_mut().ok()?.as_mut()) {
            report.limits.time = limit;
        }
        Ok(limit)
    }

    /// Does nothing if the program has run already, or cannot.
    pub(super) fn run(&self, turn: &mut Turn<'_>, time_limit: Duration) -> Result<()> {
        let Some(built) = turn.built.take() else { return Ok(()) };
        let (problem, listed) = (self.problem, turn.listed);
        problem
            .context()
            .emit(&Event::Status(&format!("{}: {}", problem.name, listed.invocation.name)))?;
        let timing = problem.limits.timing;
        // One that must time out runs on past the limit, to show by how much.
        let overshoot =
            if listed.bound() == Some(Bound::Upper) { timing.overshoot } else { NEAR_UNTIL };
        let entrant = Entrant::new(problem, &built, time_limit, overshoot);
        let timeout_share =
            Some(if listed.bound() == Some(Bound::Upper) { overshoot } else { 1.0 });
        let speaks_of_cases = listed.promises.iter().any(|promise| promise.cases.is_some());
        let policy = Policy {
            fail_fast: false,
            timeout_share: timeout_share.filter(|_| !speaks_of_cases),
            skips_moot: self.skips_moot,
        };
        let replay = Replay { problem: problem.name.clone().into(), options: Vec::new() };
        let round = Round {
            cases: self.cases,
            groups: self.groups,
            policy,
            replay: &replay,
            announces: false,
        };
        let key = Key::new("submission")
            .and(&self.data)
            .and(&built.key)
            .path(&listed.path)
            .settings((entrant.limits, overshoot, policy));
        // A busy machine must not leave its slowness in the cache.
        let is_sound = |report: &SubmissionReport| {
            let is_tight = report.slowest().is_some_and(|case| {
                case.time_against(&report.limits).mul_f64(timing.headroom) > entrant.limits.time
            });
            let is_unexpected =
                report.verdict == Verdict::Tle && listed.bound() == Some(Bound::Lower);
            report.verdict != Verdict::Je
                && !is_unexpected
                && !(is_tight && sets_limit(problem, listed))
        };
        turn.result = Ok(Some(problem.context().cached(
            key,
            || round.run(&entrant, &listed.invocation),
            is_sound,
        )?));
        Ok(())
    }
}

/// Whether its time is a floor for the limit.
pub(super) fn sets_limit(problem: &Problem, listed: &Listed) -> bool {
    match problem.package.as_ref().map(|package| package.format) {
        Some(Format::Legacy) => listed.must_pass(),
        _ => listed.bound() == Some(Bound::Lower),
    }
}

pub(super) fn time_limit(problem: &Problem) -> Result<Duration> {
    if let Some(stated) = problem.limits.time {
        return Ok(stated);
    }
    let suite = problem.cases_in(&["sample", "secret"])?;
    let cases: Vec<_> =
        suite.cases.iter().filter(|case| case.answer.is_some() || problem.can_answer()).collect();
    let jury = Jury::new(problem, &cases, suite.groups.as_ref())?;
    jury.settle_time_limit(&mut jury.build(|listed| sets_limit(problem, listed))?)
}
