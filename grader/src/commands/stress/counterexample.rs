//! Confirms, shrinks, saves and explains a failure.

use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::candidate::{Expected, ReferenceLimit, TestedInput};
use super::confirm::confirm;
use super::shrink::{ShrinkResult, shrink_failure};
use super::store::saved_names;
use super::stress_loop::StressLoop;
use super::tester::{ColdChecks, Tester};
use crate::commands::grading::Suspects;
use crate::judge::ReferenceReply;
use crate::model::{Counterexample, Diagnosis, Event, FailureDetails, Flakiness, Verdict};
use crate::util::{Result, text};

/// How often a failure is tried in all before it is trusted.
const REPEATS: u32 = 8;
const REPEAT_TIME: Duration = Duration::from_secs(1);

pub(super) fn counterexample_from(
    search: &StressLoop<'_>,
    first: &TestedInput,
) -> Result<Counterexample> {
    let tester = search.tester;
    // Saved at once, so that an interrupt while shrinking loses nothing.
    let unshrunk = tester.store.save_unshrunk(&first.input.bytes)?;
    let original_bytes = first.input.bytes.len();
    let found = Event::FailureFound {
        verdict: first.result.verdict,
        runs: search.gathered.progress.runs,
        bytes: original_bytes,
    };
    tester.judge.events().emit(&found)?;
    despite_failure(tester, "explaining", doubt_deaf_reference(tester, first))?;
    let mut flaky = despite_failure(tester, "repeating", flakiness(tester, first))?.flatten();
    let started = Instant::now();
    let mut shrunk = if flaky.is_some() {
        ShrinkResult::SKIPPED
    } else {
        let shrunk = shrink_and_confirm(search, first);
        despite_failure(tester, "shrinking", shrunk)?.unwrap_or(ShrinkResult::SKIPPED)
    };
    if let Some(smaller) = &mut shrunk.smaller {
        despite_failure(tester, "answering", add_answer(tester, smaller))?;
        flaky = despite_failure(tester, "repeating", flakiness(tester, smaller))?.flatten();
    }
    let shrink_time = started.elapsed();
    let best = shrunk.smaller.as_ref().unwrap_or(first);
    let saved = tester.store.save(&best.input.bytes, best.expected.bytes());
    if let (Some(_), Some(larger), false) = (&shrunk.smaller, unshrunk, saved.is_empty()) {
        let _ = std::fs::remove_file(larger);
    }
    let rerun = tester.rerun_command(best, &saved);
    let diagnosis = if flaky.is_none() { diagnose(search, first, best) } else { Ok(None) };
    let details = best.result.details(&tester.judge.problem, &best.test_input(), rerun);
    let is_given = shrunk.smaller.is_none()
        && (tester.options.known_input.is_some() || search.inputs.is_in_suite(first.position));
    Ok(Counterexample {
        verdict: best.result.verdict,
        message: best.result.message.clone(),
        details: FailureDetails { input: text::decode(&best.input.bytes), ..details },
        unanswered: best.expected.bytes().is_none(),
        rests_on_guesses: tester.guesses_inputs() && !is_given,
        origin: first.input.origin.clone(),
        position: first.position,
        original_bytes,
        shrinking: shrunk.ending,
        shrink_time,
        shrink_runs: shrunk.runs,
        diagnosis: despite_failure(tester, "explaining", diagnosis)?.flatten(),
        flaky,
        saved: saved_names(&saved),
    })
}

/// For a failure on a changed input that may not be legal. It is shrunk by the rules that allowed it,
/// and saved where no later search replays it.
pub(super) fn possible_counterexample(
    search: &StressLoop<'_>,
    suspect: &TestedInput,
) -> Result<Counterexample> {
    let tester = Tester {
        source: None,
        learnt: search.inputs.changes.learnt.as_ref(),
        store: &search.tester.store.for_guesses(),
        for_new_inputs: search.tester.for_new_inputs.clone(),
        crash_warning: Once::new(),
        cold_checks: ColdChecks::default(),
        ..*search.tester
    };
    if tester.options.save.is_some() || tester.options.add {
        tester.judge.events().warn("--save and --add take no input that may be illegal");
    }
    let mut own_search = StressLoop::new(&tester);
    own_search.gathered.progress.runs = suspect.position + 1;
    Ok(Counterexample { rests_on_guesses: true, ..counterexample_from(&own_search, suspect)? })
}

/// If a cold run passes the result, it shrinks once more, cold.
pub(super) fn shrink_and_confirm(
    search: &StressLoop<'_>,
    first: &TestedInput,
) -> Result<ShrinkResult> {
    let (tester, inputs) = (search.tester, &search.inputs);
    let (shrunk, may_be_warm) =
        tester.warm_starts().watch(|| shrink_failure(tester, first, inputs));
    let mut shrunk = shrunk?;
    let Some(smaller) = shrunk.smaller.take_if(|_| may_be_warm) else { return Ok(shrunk) };
    let input = smaller.input.clone();
    match confirm(tester, smaller, || tester.test_derived(first, input.clone()))?.tested() {
        Some(cold) if !cold.result.passed() => Ok(ShrinkResult { smaller: Some(cold), ..shrunk }),
        _ => {
            tester.warm_starts().turn_off("the shrunk input failed only after a warm start")?;
            shrink_failure(tester, first, inputs)
        }
    }
}

/// One that opens a file in place of standard input prints the same for any input.
fn doubt_deaf_reference(tester: &Tester<'_>, failure: &TestedInput) -> Result<()> {
    let limit = ReferenceLimit::of(tester.patience() / 4);
    if failure.result.verdict == Verdict::Wa
        && failure.answered_case.is_none()
        && let Some(reference) = tester.judge.reference_program()
        && let Some(hint) = reference.input_file_hint()?
        && let Ok(ReferenceReply::Answer { bytes, .. }) =
            tester.ask(b"", &failure.conditions, limit)
        && failure.expected.bytes() == Some(&bytes)
    {
        let doubt = reference.fault("prints the same with no input").with_remedy(&hint);
        tester.judge.events().warn(&doubt.to_string());
    }
    Ok(())
}

/// Shrinking may have brought an input within the reference's reach.
fn add_answer(tester: &Tester<'_>, failure: &mut TestedInput) -> Result<()> {
    let limit = ReferenceLimit::of(tester.patience() / 4);
    if matches!(failure.expected, Expected::NotAsked)
        && let ReferenceReply::Answer { bytes, .. } =
            tester.ask(&failure.input.bytes, &failure.conditions, limit)?
    {
        failure.expected = Expected::Known(bytes);
    }
    Ok(())
}

/// A counterexample in hand is shown, whatever goes wrong in the steps after it was found.
fn despite_failure<T>(tester: &Tester<'_>, step: &str, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if !error.is_fatal() => {
            tester.judge.events().warn(&format!("{step} the failure was given up: {error}"));
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// `Some` if the submission sometimes passes on the input on which it failed.
fn flakiness(tester: &Tester<'_>, failure: &TestedInput) -> Result<Option<Flakiness>> {
    // A timeout has been confirmed by a run alone, and each repeat would cost the limit again.
    if failure.result.verdict == Verdict::Tle {
        return Ok(None);
    }
    let mut counts = Flakiness { failed: 1, runs: 1 };
    let started = Instant::now();
    while counts.runs < REPEATS && (counts.runs < 3 || started.elapsed() < REPEAT_TIME) {
        counts.runs += 1;
        let result = tester.warm_starts().without(|| tester.runner.test(&failure.test_input()))?;
        counts.failed += u32::from(!result.passed());
    }
    Ok((counts.failed < counts.runs).then_some(counts))
}

/// Goes by both failures, by the inputs that passed before them, and by the stored ones not yet tried.
fn diagnose(
    search: &StressLoop<'_>,
    first: &TestedInput,
    shrunk: &TestedInput,
) -> Result<Option<Diagnosis>> {
    let (Verdict::Wa, Some(mut suspects)) =
        (shrunk.result.verdict, Suspects::all(search.tester.runner))
    else {
        return Ok(None);
    };
    suspects.observe(&shrunk.input.bytes, shrunk.result.verdict, &shrunk.result.stdout);
    if first.input.bytes != shrunk.input.bytes {
        suspects.observe(&first.input.bytes, first.result.verdict, &first.result.stdout);
    }
    let inputs = &search.inputs;
    for position in inputs.positions().take_while(|&position| position < first.position) {
        if !suspects.any_left() {
            return Ok(None);
        }
        if let Some(passed) = inputs.candidate_at(position)? {
            suspects.observe(&passed.input.bytes, Verdict::Ac, b"");
        }
    }
    let untried = (first.position + 1..inputs.stored_count())
        .filter_map(|position| inputs.candidate_at(position).ok()?);
    suspects.conclude(untried.map(|candidate| Arc::unwrap_or_clone(candidate.input.bytes)))
}
