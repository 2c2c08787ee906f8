//! No failure that a warm start shows is reported until a cold one has shown it too.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::candidate::TestedInput;
use super::tester::{Attempt, Tester};
use crate::judge::InputBounds;
use crate::model::Verdict;
use crate::util::{Result, text};

/// A flaky failure gets this many cold runs to show itself again, as far as `TRYING_TIME` allows.
const COLD_TRIES: u32 = 8;
const TRYING_TIME: Duration = Duration::from_secs(1);
/// Large enough that two random inputs differ.
const PROBE_SIZE: u64 = 10;
/// Enough that an unseeded generator with few outputs does not repeat itself by chance.
const PROBE_REPEATS: u32 = 10;

/// Does `work` again cold if one of the jury's programs fails in it.
pub(super) fn with_cold_errors<T>(tester: &Tester<'_>, work: impl Fn() -> Result<T>) -> Result<T> {
    let warm_starts = tester.warm_starts();
    match warm_starts.watch(&work) {
        (Err(error), true) if error.is_judges() => {
            let result = warm_starts.without(work)?;
            warm_starts.turn_off(&format!(
                "{} after a warm start, but not after a cold one",
                error.brief()
            ))?;
            Ok(result)
        }
        (result, _) => result,
    }
}

/// Gives what `attempt` gives cold, if it finds a failure or the search's first invalid input.
pub(super) fn with_cold_failures(
    tester: &Tester<'_>,
    attempt: impl Fn() -> Result<Attempt>,
) -> Result<Attempt> {
    let warm_starts = tester.warm_starts();
    let (first, may_be_warm) = warm_starts.watch(|| with_cold_errors(tester, &attempt));
    match first? {
        cold if !may_be_warm => Ok(cold),
        Attempt::Tested(warm) if !warm.result.passed() => confirm(tester, *warm, attempt),
        Attempt::Rejected(_) if !tester.cold_checks.has_tried_a_rejection.swap(true, Relaxed) => {
            let cold = warm_starts.without(attempt)?;
            if matches!(cold, Attempt::Tested(_)) {
                warm_starts.turn_off("an input was rejected only after a warm start")?;
            }
            Ok(cold)
        }
        other => Ok(other),
    }
}

/// `attempt` tries the input of `failure` again.
pub(super) fn confirm(
    tester: &Tester<'_>,
    failure: TestedInput,
    attempt: impl Fn() -> Result<Attempt>,
) -> Result<Attempt> {
    let (verdict, was_warm) = (failure.result.verdict, failure.result.outcome.was_warm);
    if verdict == Verdict::Tle && !was_warm {
        return Ok(Attempt::Tested(Box::new(failure)));
    }
    let (started, mut tries) = (Instant::now(), 0);
    let cold = loop {
        tries += 1;
        let cold = tester.warm_starts().without(&attempt)?;
        match &cold {
            Attempt::Tested(again) if !again.result.passed() => return Ok(cold),
            // No warm start had a part in the difference, so the submission is flaky.
            Attempt::Tested(again)
                if !was_warm
                    && again.expected.bytes() == failure.expected.bytes()
                    && tester.judge.checking_programs().next().is_none() =>
            {
                return Ok(Attempt::Tested(Box::new(failure)));
            }
            Attempt::Tested(_) if tries < COLD_TRIES && started.elapsed() < TRYING_TIME => {}
            Attempt::Tested(_) | Attempt::Rejected(_) | Attempt::Overdue => break cold,
        }
    };
    // The cost of a server puts every warm run over a limit, and a flaky program only some.
    let passes_warm = |again: TestedInput| again.result.passed() && again.result.outcome.was_warm;
    if was_warm && verdict.is_excess() && !attempt()?.tested().is_some_and(passes_warm) {
        tester.runner.start_cold_for_limits();
        return Ok(cold);
    }
    tester.cold_checks.has_lost_a_failure.store(true, Relaxed);
    let saved = tester.store.save_unconfirmed(&failure.input.bytes);
    let place = saved.map(|path| format!(" on {}", text::path(&path))).unwrap_or_default();
    let runs = text::count(tries as usize, "cold run");
    let why = format!("a warm start gave {verdict}{place}, which {runs} did not repeat");
    tester.warm_starts().turn_off(&why)?;
    Ok(cold)
}

/// One that is seeded with `(uint64_t) new char` would write one input for all the runs of a server.
pub(super) fn start_generator_cold_if_seeded_by_address(tester: &Tester<'_>) -> Result<()> {
    let Some(source) = tester.source else { return Ok(()) };
    let Some(generator) = source.program() else { return Ok(()) };
    let (built, options) = (generator.built()?, tester.options);
    if !built.starts_warm() {
        return Ok(());
    }
    let size = source.largest_size(options.max_size).min(PROBE_SIZE);
    let bounds = InputBounds { size, value: options.max_value };
    // The search reports a generator that fails.
    let write = || source.of_size(options.seed.nth(0), bounds).ok().map(|input| input.bytes);
    if let Some(warm) = write()
        && tester.warm_starts().without(write).is_some_and(|cold| cold != warm)
        && (0..PROBE_REPEATS).all(|_| write().as_ref() == Some(&warm))
    {
        built.start_cold("it seems to take its seed from an address, which warm runs share");
    }
    Ok(())
}
