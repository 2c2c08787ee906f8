//! Nothing that a warm start shows is reported until a cold one has shown it too.

use std::time::{Duration, Instant};

use super::candidate::TestedInput;
use super::tester::{Attempt, Tester};
use crate::model::Verdict;
use crate::util::{Result, text};

/// A flaky failure gets this many cold runs to show itself again, as far as `TRYING_TIME` allows.
const COLD_TRIES: u32 = 8;
const TRYING_TIME: Duration = Duration::from_secs(1);

/// Does `work` again cold if one of the jury's programs fails in it.
pub(super) fn with_cold_errors<T>(tester: &Tester<'_>, work: impl Fn() -> Result<T>) -> Result<T> {
    let warm_starts = &tester.judge.context().warm_starts;
    match work() {
        Err(error) if error.is_judges() && warm_starts.are_in_use() => {
            let result = warm_starts.without(work)?;
            warm_starts.turn_off(&format!(
                "{} after a warm start, but not after a cold one",
                error.brief()
            ))?;
            Ok(result)
        }
        result => result,
    }
}

/// Gives what `attempt` gives cold, if it finds a failure.
pub(super) fn with_cold_failures(
    tester: &Tester<'_>,
    attempt: impl Fn() -> Result<Attempt>,
) -> Result<Attempt> {
    match with_cold_errors(tester, &attempt)? {
        Attempt::Tested(warm) if !warm.result.passed() => confirm(tester, *warm, attempt),
        other => Ok(other),
    }
}

/// `attempt` tries the input of `failure` again.
pub(super) fn confirm(
    tester: &Tester<'_>,
    failure: TestedInput,
    attempt: impl Fn() -> Result<Attempt>,
) -> Result<Attempt> {
    let (judge, was_warm) = (tester.judge, failure.result.outcome.was_warm);
    let warm_starts = &judge.context().warm_starts;
    if !warm_starts.are_in_use() || failure.result.verdict == Verdict::Tle && !was_warm {
        return Ok(Attempt::Tested(Box::new(failure)));
    }
    let (started, mut tries) = (Instant::now(), 0);
    let cold = loop {
        tries += 1;
        let cold = warm_starts.without(&attempt)?;
        match &cold {
            Attempt::Tested(again) if !again.result.passed() => return Ok(cold),
            // No warm start had a part in the difference, so the submission is flaky.
            Attempt::Tested(again)
                if !was_warm
                    && again.expected.bytes() == failure.expected.bytes()
                    && judge.checking_programs().next().is_none() =>
            {
                return Ok(Attempt::Tested(Box::new(failure)));
            }
            Attempt::Tested(_) if tries < COLD_TRIES && started.elapsed() < TRYING_TIME => {}
            Attempt::Tested(_) | Attempt::Rejected(_) => break cold,
            Attempt::Overdue => return Ok(cold),
        }
    };
    let saved = tester.store.save_unconfirmed(&failure.input.bytes);
    let place = saved.map(|path| format!(" on {}", text::path(&path))).unwrap_or_default();
    let runs = text::count(tries as usize, "cold run");
    let verdict = failure.result.verdict;
    warm_starts
        .turn_off(&format!("a warm start gave {verdict}{place}, which {runs} did not repeat"))?;
    Ok(cold)
}
