//! When a run is repeated with nothing else running, so that the judge's own jobs decide no verdict.

use std::sync::Mutex;
use std::time::Duration;

use super::result::TestResult;
use crate::model::Verdict;
use crate::run::{LimitExceeded, Outcome};
use crate::util::{Result, pool};

/// Between these shares of the time limit, what else is running could decide the verdict.
const NEAR_FROM: f64 = 0.9;
pub(super) const NEAR_UNTIL: f64 = 1.2;

/// The policy for one submission.
#[derive(Default)]
pub(super) struct RerunPolicy {
    has_timed_out_alone: Mutex<bool>,
}

impl RerunPolicy {
    /// Gives `first`, or else what `run_alone` gives.
    pub(super) fn confirm(
        &self,
        first: TestResult,
        time_limit: Duration,
        run_alone: impl FnOnce() -> Result<TestResult>,
    ) -> Result<TestResult> {
        if rayon::current_num_threads() == 1 || !matches!(first.verdict, Verdict::Ac | Verdict::Tle)
        {
            return Ok(first);
        }
        let Outcome { cpu, wall, exceeded, .. } = first.outcome;
        let share = cpu.div_duration_f64(time_limit);
        if exceeded.is_none() && (NEAR_FROM..=NEAR_UNTIL).contains(&share) {
            return run_alone();
        }
        // Sharing a core can halve a program's speed, so even a clear timeout is confirmed, once.
        let is_clear = share > NEAR_UNTIL || exceeded == Some(LimitExceeded::Cpu);
        // One that sleeps would sleep alone too; one that was kept from the processor might not.
        let was_starved = exceeded == Some(LimitExceeded::Wall)
            && cpu * 100 > wall
            && cpu > Duration::from_millis(100);
        if !is_clear && !was_starved {
            return Ok(first);
        }
        let mut is_confirmed = pool::lock(&self.has_timed_out_alone);
        if *is_confirmed {
            return Ok(first);
        }
        let again = run_alone()?;
        *is_confirmed = again.verdict == Verdict::Tle && (is_clear || again.outcome.cpu < cpu * 2);
        Ok(again)
    }
}
