//! `--slowest`: climbs from the slowest inputs seen towards slower ones.

use std::time::Instant;

use super::hunt::{Hunt, cpu};
use super::tester::{Attempt, Offer, Patience};
use crate::engine::generator::Generated;
use crate::engine::replay::Only;
use crate::error::Result;
use crate::report::{Event, Slowest, Verdict};
use crate::{files, pool};

/// Gives a failure if it comes across one, and else the slowest input.
pub(super) fn climb(
    hunt: &mut Hunt<'_>,
    started: Instant,
) -> Result<(Option<Attempt>, Option<Slowest>)> {
    let tester = hunt.tester;
    let (problem, options) = (tester.entrant.problem, tester.options);
    // A single run can be slow by luck, so a time counts only as the lower of two.
    let retimed = |mut attempt: Attempt| {
        let again = tester.entrant.alone(&attempt.trial())?;
        if again.verdict != Verdict::Ac || again.outcome.cpu < cpu(&attempt) {
            attempt.judged = again;
        }
        Ok(attempt)
    };
    let seen =
        std::mem::take(&mut hunt.slowest).into_iter().map(retimed).collect::<Result<Vec<_>>>()?;
    let worst = |attempt: &Attempt| (attempt.judged.verdict != Verdict::Ac, cpu(attempt));
    let Some(mut best) = seen.into_iter().max_by_key(worst) else { return Ok((None, None)) };
    let origin = best.generated.origin.clone();
    let mut step = 0;
    while let (Some(inputs), Verdict::Ac) = (problem.inputs(), best.judged.verdict) {
        let left = options
            .runs
            .map_or(u64::MAX, |runs| runs.saturating_sub(hunt.runs).min(runs.saturating_sub(step)));
        let batch = left.min(2 * rayon::current_num_threads() as u64);
        if batch == 0 || options.duration.is_some_and(|duration| started.elapsed() >= duration) {
            break;
        }
        let text = String::from_utf8_lossy(&best.generated.input);
        let tried = pool::map(step..step + batch, |step| {
            let Some(input) = inputs
                .neighbour(&text, options.seed.named("climb").nth(step))
                .map(String::into_bytes)
            else {
                return Ok(None);
            };
            let generated =
                Generated { input, origin: format!("a search that began at {origin}"), size: None };
            let offer =
                Offer { generated, case: None, position: u64::MAX, patience: Patience::Short };
            tester
                .attempt_if_valid(&offer)
                .map_err(|error| tester.with_saved_input(error, &offer.generated))
        })?;
        step += batch;
        for attempt in tried.into_iter().flatten() {
            hunt.runs += 1;
            problem.context().emit(&Event::Advanced)?;
            if worst(&attempt) > worst(&best) {
                let attempt =
                    if attempt.judged.verdict == Verdict::Ac { retimed(attempt)? } else { attempt };
                best = std::cmp::max_by_key(best, attempt, worst);
            }
        }
    }
    if best.judged.verdict != Verdict::Ac {
        best.position = best.position.min(hunt.runs);
        return Ok((Some(best), None));
    }
    let saved = tester.keeper.deliver_slowest(&best)?;
    let slowest = Slowest {
        cpu: cpu(&best),
        memory_kib: best.judged.outcome.memory_kib,
        bytes: best.generated.input.len(),
        rerun: options.replay.command(tester.submission, &Only::File(&saved[0])),
        saved: saved.iter().map(|path| files::relative_name(path, "".as_ref())).collect(),
        origin: best.generated.origin,
    };
    Ok((None, Some(slowest)))
}
