//! The reports. Their JSON is a stored format: a field may be added, but never renamed or removed.
//!
//! Strings hold foreign text as it came. Each reporter escapes it for its own medium.

mod grade;
mod strength;
mod stress;
mod verify;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::{grade::*, strength::*, stress::*, verify::*};
use crate::digest::Digest;
use crate::error::Exit;

pub(crate) const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) schema: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Part>,
    #[serde(flatten)]
    pub(crate) body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub(crate) enum Body {
    Grade(GradeReport),
    /// `shrink` writes this too.
    Stress(Box<StressReport>),
    Strength(StrengthReport),
    Verify(VerifyReport),
}

impl Report {
    pub(crate) fn new(body: Body, shard: Option<Part>) -> Self {
        Self { schema: SCHEMA, shard, body }
    }

    pub(crate) fn exit(&self) -> Exit {
        let worst = |exits: &mut dyn Iterator<Item = Exit>| exits.max().unwrap_or(Exit::Passed);
        match &self.body {
            Body::Grade(grade) => worst(&mut grade.submissions.iter().map(SubmissionReport::exit)),
            Body::Stress(stress) => Exit::finding_if(stress.verdict() != Verdict::Ac),
            Body::Strength(strength) => Exit::finding_if(strength.survivors().next().is_some()),
            Body::Verify(verify) => {
                worst(&mut verify.problems.iter().map(|problem| problem.exit(verify.strict)))
            }
        }
    }
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn has(self, item: u64) -> bool {
        item % self.count == self.index - 1
    }
}

/// Marks the report of one shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(flatten)]
    pub(crate) shard: Shard,
    /// The same for all shards of one job.
    pub(crate) job: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    Ac,
    Wa,
    Ole,
    Tle,
    Mle,
    #[serde(alias = "RTE")]
    Re,
    Ce,
    Je,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

/// What a submission is allowed on each case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseLimits {
    #[serde(rename = "time_ms", with = "milliseconds")]
    pub(crate) time: Duration,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemName {
    pub(crate) problem: String,
    /// The built-in problem whose pictures apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) builtin: Option<String>,
}

mod milliseconds {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(
        time: &Duration,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(time.as_micros() as f64 / 1e3)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Duration, D::Error> {
        match f64::deserialize(deserializer)? {
            time @ 0.0..=1e12 => Ok(Duration::from_micros((time * 1e3).round() as u64)),
            _ => Err(D::Error::custom("a time is out of range")),
        }
    }
}
