//! `--slowest`: climbs from the slowest inputs seen towards slower ones.

use std::time::Instant;

use super::candidate::TestedInput;
use super::confirm::with_cold_failures;
use super::store::saved_names;
use super::stress_loop::StressLoop;
use super::tester::Tester;
use crate::judge::GeneratedInput;
use crate::model::Slowest;
use crate::util::{Result, pool};

/// The worst input found: a failure if it comes across one, and else the slowest.
pub(super) fn climb(search: &mut StressLoop<'_>, started: Instant) -> Result<Option<TestedInput>> {
    let (tester, options) = (search.tester, search.tester.options);
    let seen = std::mem::take(&mut search.progress.slowest);
    let seen =
        seen.into_iter().map(|tested| retimed(tester, tested)).collect::<Result<Vec<_>>>()?;
    let Some(mut worst) = seen.into_iter().max_by_key(badness) else { return Ok(None) };
    let origin = format!("a search that began at {}", worst.input.origin);
    let mut steps = 0;
    while worst.result.passed()
        && let Some(rules) = tester.input_rules()
    {
        let left = options
            .runs
            .map_or(u64::MAX, |runs| runs.saturating_sub(search.progress.runs.max(steps)));
        let batch = left.min(2 * rayon::current_num_threads() as u64);
        let is_overdue = options.duration.is_some_and(|duration| started.elapsed() >= duration);
        if batch == 0 || is_overdue || (tester.is_outdated)() {
            break;
        }
        let text = String::from_utf8_lossy(&worst.input.bytes);
        let neighbours = pool::map(steps..steps + batch, |step| {
            let Some(neighbour) = rules.neighbour(&text, options.seed.named("climb").nth(step))
            else {
                return Ok(None);
            };
            let input =
                GeneratedInput { bytes: neighbour.into(), origin: origin.clone(), size: None };
            let tested = with_cold_failures(tester, || tester.test_derived(&worst, input.clone()));
            let tested = tested.map_err(|error| tester.with_saved_input(error, &input))?;
            Ok(tested.tested().map(|tested| TestedInput { position: u64::MAX, ..tested }))
        })?;
        steps += batch;
        for tested in neighbours.into_iter().flatten() {
            search.progress.count_run(&tested, tester.judge.events())?;
            worst = worse_of(tester, worst, tested)?;
        }
    }
    worst.position = worst.position.min(search.progress.runs);
    Ok(Some(worst))
}

/// Any failure is worse than any pass.
fn badness(tested: &TestedInput) -> impl Ord + use<> {
    (!tested.result.passed(), tested.cpu())
}

fn worse_of(tester: &Tester<'_>, worst: TestedInput, new: TestedInput) -> Result<TestedInput> {
    if badness(&new) <= badness(&worst) {
        return Ok(worst);
    }
    let confirmed = if new.result.passed() { retimed(tester, new)? } else { new };
    Ok(std::cmp::max_by_key(worst, confirmed, badness))
}

/// A single run can be slow by luck, so a time counts only as the lower of two. A warm one is no measure.
fn retimed(tester: &Tester<'_>, mut tested: TestedInput) -> Result<TestedInput> {
    let again = tester.runner.test_alone(&tested.test_input())?;
    if !again.passed() || tested.result.outcome.was_warm || again.outcome.cpu < tested.cpu() {
        tested.result = again;
    }
    Ok(tested)
}

pub(super) fn report_slowest(tester: &Tester<'_>, slowest: TestedInput) -> Slowest {
    let saved = tester.store.save_slowest(&slowest.input.bytes, slowest.expected.bytes());
    Slowest {
        cpu: slowest.cpu(),
        memory_kib: slowest.result.outcome.memory_kib,
        bytes: slowest.input.bytes.len(),
        rerun: tester.rerun_command(&slowest, &saved),
        saved: saved_names(&saved),
        origin: slowest.input.origin,
    }
}
