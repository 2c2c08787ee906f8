//! `stress` and `shrink`: hunt for a failing input, and make it small.

mod hunt;
mod keep;
mod shrink;
mod slowest;
mod tester;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use countercase_generator::Seed;

use self::hunt::Hunt;
use self::keep::Keeper;
use self::tester::{Attempt, Tester};
use super::diagnose::Suspects;
use super::generator::{Generated, Source};
use super::judge::{Entrant, NEAR_UNTIL};
use super::jury;
use super::replay::{Only, Replay};
use crate::build::Invocation;
use crate::digest::Key;
use crate::error::{Error, Result};
use crate::problem::{Problem, Reference};
use crate::report::{
    Body, Counterexample, Diagnosis, Event, Flakiness, Part, Report, Shard, Shrinking,
    StressReport, Verdict,
};
use crate::{files, text};

/// How often a failure is tried in all before it is trusted.
const REPEATS: u32 = 8;
const REPEAT_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) seed: Seed,
    pub(crate) runs: Option<u64>,
    pub(crate) duration: Option<Duration>,
    pub(crate) shrink_time: Duration,
    pub(crate) max_size: Option<u64>,
    /// Leave out earlier counterexamples.
    pub(crate) fresh: bool,
    pub(crate) no_suite: bool,
    pub(crate) slowest: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) save: Option<PathBuf>,
    /// Add the find to the problem's cases.
    pub(crate) add: bool,
    pub(crate) replay: Replay,
}

/// Where the failing input is to come from.
pub(crate) enum Start<'a> {
    Hunt,
    Known(&'a Path),
}

pub(crate) fn stress(
    problem: &Problem,
    submission: &Invocation,
    start: &Start<'_>,
    options: &Options,
) -> Result<Report> {
    problem.warn_of(&[])?;
    if !problem.can_answer() {
        return Err(problem.lacks_reference());
    }
    let source = match start {
        Start::Hunt => Some(Source::of(problem)?),
        Start::Known(_) => Source::of(problem).ok(),
    };
    let known = match start {
        Start::Known(file) => Some(read_known(problem, file)?),
        Start::Hunt => None,
    };
    match &problem.reference {
        Some(Reference::Accepted(part)) if !problem.is_dialogue() => problem
            .context()
            .emit(&Event::Note(&format!("the reference is {}", part.invocation.name)))?,
        _ => {}
    }
    let keeper = Keeper::new(problem, options)?;
    let own_programs = || {
        problem
            .reference
            .iter()
            .filter_map(|reference| reference.part())
            .try_for_each(|part| part.built().map(drop))?;
        problem.build_checkers()?;
        if let Some(Source::Program { part, .. }) = &source {
            part.built().map(drop)
        } else {
            Ok(())
        }
    };
    let (built, ready) = rayon::join(|| problem.build(submission), own_programs);
    ready?;
    let time_limit = jury::time_limit(problem)?;
    let mut report = StressReport {
        name: problem.report_name(),
        submission: submission.name.clone(),
        limits: problem.limits.for_submission(time_limit, Default::default()),
        seed: options.seed.0,
        runs: 0,
        elapsed: Duration::ZERO,
        size_cap: None,
        compile_error: None,
        counterexample: None,
        slowest: None,
    };
    let built = built?;
    let source_digest = built.as_ref().map(|built| built.source.clone()).unwrap_or_default();
    match built {
        Ok(built) => {
            let entrant = Entrant::new(problem, &built, time_limit, NEAR_UNTIL);
            put_to_test(
                &Tester {
                    entrant: &entrant,
                    source: source.as_ref(),
                    keeper: &keeper,
                    options,
                    submission,
                },
                known,
                &mut report,
            )?;
        }
        Err(failure) => report.compile_error = Some(failure.0),
    }
    let job = Key::new("stress")
        .and(&problem.name)
        .and(&submission.name)
        .and(source_digest)
        .all(problem.generator.iter().map(|generator| &generator.name))
        .settings((options.seed, options.runs, options.max_size, options.no_suite))
        .finish();
    Ok(Report::new(Body::Stress(Box::new(report)), options.shard.map(|shard| Part { shard, job })))
}

fn put_to_test(
    tester: &Tester<'_>,
    known: Option<Generated>,
    report: &mut StressReport,
) -> Result<()> {
    let mut hunt = Hunt::new(tester);
    let started = Instant::now();
    let mut failure = match known {
        Some(known) => hunt.try_known(known)?,
        None => hunt.run()?,
    };
    if failure.is_none() && tester.options.slowest {
        (failure, report.slowest) = slowest::climb(&mut hunt, started)?;
    }
    (report.limits, report.runs, report.elapsed, report.size_cap) =
        (tester.entrant.limits, hunt.runs, started.elapsed(), hunt.lowered_cap());
    report.counterexample = failure.map(|failure| examine(&hunt, failure)).transpose()?;
    Ok(())
}

fn read_known(problem: &Problem, file: &Path) -> Result<Generated> {
    let input =
        problem.tidy_input(files::read(file, problem.input_limit())?.into(), file)?.into_owned();
    if let Some(rejection) = problem.rejection(&input, &problem.settings)? {
        return Err(Error::in_file(file, rejection.message));
    }
    Ok(Generated { input, origin: text::path(file), size: None })
}

/// Confirms, shrinks, explains and saves a failure.
fn examine(hunt: &Hunt<'_>, first: Attempt) -> Result<Counterexample> {
    let tester = hunt.tester;
    let problem = tester.entrant.problem;
    // Saved at once, so that an interrupt while shrinking loses nothing.
    let unshrunk = tester.keeper.keep(&first.generated.input)?;
    problem.context().emit(&Event::Found {
        verdict: first.judged.verdict,
        runs: hunt.runs,
        bytes: first.generated.input.len(),
    })?;
    let mut flaky = flakiness(tester, &first)?;
    let started = Instant::now();
    let mut shrunk =
        if flaky.is_some() { shrink::Shrunk::skipped() } else { shrink::shrink(hunt, &first)? };
    if let Some(smaller) = &shrunk.smaller {
        flaky = flakiness(tester, smaller)?;
    }
    let shrink_time = started.elapsed();
    let is_smaller = shrunk.smaller.is_some();
    let smaller = shrunk.smaller.take();
    let best = smaller.as_ref().unwrap_or(&first);
    let saved = tester.keeper.deliver(best, is_smaller.then_some(unshrunk))?;
    let rerun = tester.options.replay.command(tester.submission, &Only::File(&saved[0]));
    let mut evidence = best.judged.evidence(problem, &best.trial(), rerun);
    evidence.input = text::decode(&best.generated.input);
    Ok(Counterexample {
        verdict: best.judged.verdict,
        message: best.judged.message.clone(),
        evidence,
        origin: first.generated.origin.clone(),
        position: first.position,
        original_bytes: first.generated.input.len(),
        shrinking: if flaky.is_some() && !is_smaller { Shrinking::Skipped } else { shrunk.ending },
        shrink_time,
        shrink_runs: shrunk.runs,
        diagnosis: if flaky.is_none() { diagnosis(hunt, [best, &first])? } else { None },
        flaky,
        saved: saved.iter().map(|path| files::relative_name(path, "".as_ref())).collect(),
    })
}

/// `Some` if the submission sometimes passes on the input on which it failed.
fn flakiness(tester: &Tester<'_>, failure: &Attempt) -> Result<Option<Flakiness>> {
    let mut tally = Flakiness { failed: 1, runs: 1 };
    let started = Instant::now();
    // A timeout has been confirmed by a run alone, and each repeat would cost the limit again.
    while failure.judged.verdict != Verdict::Tle
        && tally.runs < REPEATS
        && (tally.runs < 3 || started.elapsed() < REPEAT_TIME)
    {
        tally.runs += 1;
        tally.failed += u32::from(tester.entrant.judge(&failure.trial())?.verdict != Verdict::Ac);
    }
    Ok((tally.failed < tally.runs).then_some(tally))
}

fn diagnosis(hunt: &Hunt<'_>, failures: [&Attempt; 2]) -> Result<Option<Diagnosis>> {
    let entrant = hunt.tester.entrant;
    let Some(mut suspects) =
        Suspects::all(entrant).filter(|_| failures[0].judged.verdict == Verdict::Wa)
    else {
        return Ok(None);
    };
    let distinct = if failures[0].generated.input == failures[1].generated.input { 1 } else { 2 };
    for failure in &failures[..distinct] {
        suspects.observe(&failure.generated.input, failure.judged.verdict, &failure.judged.stdout);
    }
    for position in hunt.positions(0).take_while(|&position| position < failures[1].position) {
        if !suspects.any_left() {
            return Ok(None);
        }
        hunt.input_at(position)?
            .inspect(|passed| suspects.observe(&passed.generated.input, Verdict::Ac, b""));
    }
    let untried = (failures[1].position + 1..hunt.stored_count())
        .filter_map(|position| hunt.input_at(position).ok()?);
    suspects.conclude(untried.map(|offered| offered.generated.input))
}
