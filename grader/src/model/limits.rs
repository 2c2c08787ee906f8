//! Limits on time, memory and output, and the layers that they are chosen in.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::util::files;

/// For a problem that states no time limit and has no submission to derive one from.
pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

/// What a submission is allowed on each case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseLimits {
    #[serde(rename = "time_ms", with = "crate::model::milliseconds")]
    pub(crate) time: Duration,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
}

/// The point at which a run is stopped. Each covers the program and all its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_mib: u64,
    pub(crate) output_bytes: u64,
    pub(crate) scratch_bytes: u64,
    /// Threads and processes alive at once.
    pub(crate) tasks: u32,
}

impl RunLimits {
    /// For programs on the judge's side, where a limit only guards against a hang or a flood.
    pub(crate) fn generous(time: Duration, memory_mib: u64, output_bytes: u64) -> Self {
        let wall = time.mul_f64(1.5) + Duration::from_secs(1);
        Self {
            cpu: time,
            wall,
            memory_mib,
            output_bytes,
            scratch_bytes: 1024 * files::MIB,
            tasks: 1024,
        }
    }
}

/// How the time limit relates to the submissions' times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeMargins {
    /// The limit is at least this many times the slowest accepted run.
    pub(crate) headroom: f64,
    /// A submission that must time out takes at least this many times the limit.
    pub(crate) overshoot: f64,
    /// A derived limit is a multiple of this.
    pub(crate) resolution: Duration,
}

impl Default for TimeMargins {
    fn default() -> Self {
        Self { headroom: 2.0, overshoot: 1.5, resolution: Duration::from_secs(1) }
    }
}

/// The limits that one source states: the command line, the configuration or the problem itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StatedLimits {
    pub(crate) time: Option<Duration>,
    pub(crate) memory_mib: Option<u64>,
    pub(crate) output_mib: Option<u64>,
    pub(crate) compile_time: Option<Duration>,
    /// For every program of the jury's.
    pub(crate) judge_time: Option<Duration>,
}

impl StatedLimits {
    /// These, with `fallback`'s where they state none.
    pub(crate) fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            memory_mib: self.memory_mib.or(fallback.memory_mib),
            output_mib: self.output_mib.or(fallback.output_mib),
            compile_time: self.compile_time.or(fallback.compile_time),
            judge_time: self.judge_time.or(fallback.judge_time),
        }
    }
}

/// What applies where no source states a limit. Each format has its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DefaultLimits {
    /// `None` derives it from the submissions.
    pub(crate) time: Option<Duration>,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
    pub(crate) compile_time: Duration,
    pub(crate) compile_memory_mib: u64,
    pub(crate) checking_time: Duration,
    pub(crate) checking_memory_mib: u64,
    pub(crate) checking_output_mib: u64,
    pub(crate) validating_time: Duration,
    pub(crate) producing_time: Duration,
}

impl Default for DefaultLimits {
    fn default() -> Self {
        Self {
            time: Some(DEFAULT_TIME_LIMIT),
            memory_mib: 256,
            output_mib: 64,
            compile_time: Duration::from_secs(30),
            compile_memory_mib: 2048,
            checking_time: Duration::from_secs(10),
            checking_memory_mib: 2048,
            checking_output_mib: 8,
            validating_time: Duration::from_secs(10),
            producing_time: Duration::from_secs(20),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProblemLimits {
    /// From the command line. They come first, and no language gets an allowance on top of them.
    pub(crate) explicit: StatedLimits,
    pub(crate) stated: StatedLimits,
    pub(crate) defaults: DefaultLimits,
    pub(crate) margins: TimeMargins,
    /// The most source code that a submission may have.
    pub(crate) code_kib: Option<u64>,
    /// Whether slower languages get more time and memory.
    pub(crate) has_allowances: bool,
}

impl ProblemLimits {
    /// `None` if it is to be derived from the submissions.
    pub(crate) fn time(&self) -> Option<Duration> {
        self.chosen().time.or(self.defaults.time)
    }

    pub(crate) fn memory_mib(&self) -> u64 {
        self.chosen().memory_mib.unwrap_or(self.defaults.memory_mib)
    }

    pub(crate) fn output_mib(&self) -> u64 {
        self.chosen().output_mib.unwrap_or(self.defaults.output_mib)
    }

    /// For a submission with no allowance, once the time limit is known.
    pub(crate) fn with_time(&self, time: Duration) -> CaseLimits {
        CaseLimits { time, memory_mib: self.memory_mib(), output_mib: self.output_mib() }
    }

    pub(crate) fn compiling(&self) -> RunLimits {
        let time = self.chosen().compile_time.unwrap_or(self.defaults.compile_time);
        RunLimits::generous(time, self.defaults.compile_memory_mib, 4 * files::MIB)
    }

    /// For checkers, interactors and graders.
    pub(crate) fn checking(&self) -> RunLimits {
        let DefaultLimits { checking_time, checking_memory_mib, checking_output_mib, .. } =
            self.defaults;
        let time = self.chosen().judge_time.unwrap_or(checking_time);
        RunLimits::generous(time, checking_memory_mib, checking_output_mib * files::MIB)
    }

    /// For input validators. What a problem states for its checker can only give them more.
    pub(crate) fn validating(&self) -> RunLimits {
        let (own, least) = (self.defaults, DefaultLimits::default());
        RunLimits::generous(
            self.chosen().judge_time.unwrap_or(own.validating_time.max(own.checking_time)),
            own.checking_memory_mib.max(least.checking_memory_mib),
            own.checking_output_mib.max(least.checking_output_mib) * files::MIB,
        )
    }

    /// For generators and references.
    pub(crate) fn producing(&self) -> RunLimits {
        let time = self.chosen().judge_time.unwrap_or(self.defaults.producing_time);
        RunLimits::generous(time, 4096, files::DATA_LIMIT / 4)
    }

    fn chosen(&self) -> StatedLimits {
        self.explicit.or(self.stated)
    }
}
