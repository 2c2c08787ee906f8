//! How long a search may go on, and which stage it is in.

use std::time::{Duration, Instant};

use super::options::StressOptions;
use crate::model::Shard;

/// Most bugs show within this many runs, and then no traced build is worth compiling.
const RUNS_BEFORE_GUIDING: u64 = 500;
/// Nor is one worth it with fewer runs than those left, or less time than this.
const TIME_FOR_GUIDING: Duration = Duration::from_secs(6);
const RUNS_FOR_SHORTER: u64 = 600;
/// A search goes by estimates for one part in this many of its time, and at least a second.
const ESTIMATED_PART: u32 = 10;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    started: Instant,
    duration: Option<Duration>,
    /// This shard's share of `--runs`.
    runs: Option<u64>,
}

impl Budget {
    pub(super) fn starting_now(options: &StressOptions) -> Self {
        let Shard { index, count } = options.shard.unwrap_or(Shard::WHOLE);
        let runs = options.runs.map(|runs| runs / count + u64::from(index <= runs % count));
        Self { started: Instant::now(), duration: options.duration, runs }
    }

    pub(super) fn deadline(self) -> Option<Instant> {
        self.started.checked_add(self.duration?)
    }

    pub(super) fn runs_left(self, done: u64) -> u64 {
        self.runs.map_or(u64::MAX, |runs| runs.saturating_sub(done))
    }

    /// The first half of it.
    pub(super) fn half(self) -> Self {
        Self {
            duration: self.duration.map(|it| it / 2),
            runs: self.runs.map(|it| it.div_ceil(2)),
            ..self
        }
    }

    /// For a few more runs after `done`, which count as the start of shrinking. With `--runs`, they are
    /// part of those, and the clock has no say.
    pub(super) fn a_little_more(self, done: u64, shrink_time: Duration) -> Self {
        let runs = Some(done + self.runs_left(done).min(RUNS_FOR_SHORTER));
        Self { started: Instant::now(), duration: self.duration.map(|_| shrink_time / 4), runs }
    }

    /// Whether measured times may decide what comes next. With `--runs`, they never do.
    pub(super) fn goes_by_clock(self) -> bool {
        let estimated = self.duration.map(|it| (it / ESTIMATED_PART).max(Duration::from_secs(1)));
        self.runs.is_none() && estimated.is_some_and(|time| self.started.elapsed() > time)
    }

    pub(super) fn is_time_to_guide(self, done: u64) -> bool {
        let time_left =
            self.duration.map_or(Duration::MAX, |it| it.saturating_sub(self.started.elapsed()));
        done >= RUNS_BEFORE_GUIDING
            && self.runs_left(done) >= RUNS_BEFORE_GUIDING / 2
            && time_left >= TIME_FOR_GUIDING
    }
}
