//! The `limits` of `problem.yaml`.

use std::time::Duration;

use serde::Deserialize;

use super::version::Version;
use crate::formats::values::{Mebibytes, Seconds};
use crate::formats::yaml::{Yaml, YamlKeys, keys_outside};
use crate::model::{DefaultLimits, Finding, ProblemLimits, StatedLimits, TimeMargins};
use crate::util::{Result, refuse};

/// Those that both versions have, besides `memory` and `output`.
pub(super) const JUDGE_LIMITS: &[&str] = &[
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
];
const LEGACY_LIMITS: &[&str] = &["time_multiplier", "time_safety_margin"];
const LIMITS_2025: &[&str] =
    &["time_limit", "time_multipliers", "time_resolution", "validation_passes"];

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct LimitsYaml {
    time_limit: Option<Seconds>,
    memory: Option<Mebibytes>,
    output: Option<Mebibytes>,
    compilation_time: Option<Seconds>,
    compilation_memory: Option<Mebibytes>,
    validation_time: Option<Seconds>,
    validation_memory: Option<Mebibytes>,
    validation_output: Option<Mebibytes>,
    pub(super) validation_passes: Option<u32>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<Seconds>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

impl LimitsYaml {
    pub(super) fn to_model(&self, version: Version) -> Result<ProblemLimits> {
        let minute = Duration::from_secs(60);
        let stated = StatedLimits {
            time: self.time_limit.map(|time| time.0),
            memory_mib: self.memory.map(|memory| memory.0),
            output_mib: self.output.map(|output| output.0),
            compile_time: self.compilation_time.map(|time| time.0),
            judge_time: None,
        };
        let defaults = DefaultLimits {
            time: None,
            memory_mib: 2048,
            output_mib: 8,
            compile_time: minute,
            compile_memory_mib: self.compilation_memory.map_or(2048, |memory| memory.0),
            checking_time: self.validation_time.map_or(minute, |time| time.0),
            checking_memory_mib: self.validation_memory.map_or(2048, |memory| memory.0),
            checking_output_mib: self.validation_output.map_or(8, |output| output.0),
            producing_time: minute,
        };
        let margins = self.margins(version);
        if ![margins.headroom, margins.overshoot]
            .iter()
            .all(|factor| (1.0..=1000.0).contains(factor))
        {
            refuse!("a time multiplier must be from 1 to 1000");
        }
        Ok(ProblemLimits { stated, defaults, margins, ..ProblemLimits::default() })
    }

    fn margins(&self, version: Version) -> TimeMargins {
        let default = TimeMargins::default();
        let multipliers = self.time_multipliers.unwrap_or_default();
        match version {
            Version::Legacy => TimeMargins {
                headroom: self.time_multiplier.unwrap_or(5.0),
                overshoot: self.time_safety_margin.unwrap_or(2.0),
                ..default
            },
            Version::V2025 => TimeMargins {
                headroom: multipliers.ac_to_time_limit.unwrap_or(default.headroom),
                overshoot: multipliers.time_limit_to_tle.unwrap_or(default.overshoot),
                resolution: self
                    .time_resolution
                    .map_or(default.resolution, |resolution| resolution.0),
            },
        }
    }
}

pub(super) fn unknown_limits(yaml: &Yaml<'_>, version: Version) -> Result<Vec<Finding>> {
    #[derive(Default, Deserialize)]
    struct LimitKeys {
        limits: Option<YamlKeys>,
    }
    let present = yaml.parse::<LimitKeys>()?.limits.unwrap_or_default();
    let own = if version == Version::Legacy { LEGACY_LIMITS } else { LIMITS_2025 };
    let known = [&["memory", "output"], JUDGE_LIMITS, own].concat();
    let note = |key| match key {
        "time_limit" => {
            yaml.warning(key, "`time_limit` is not part of the legacy format, but is used")
        }
        _ => yaml.unknown_key(key, &known),
    };
    Ok(keys_outside(&present, &known).map(note).collect())
}
