//! The `limits` of `problem.yaml`.

use std::time::Duration;

use super::version::Version;
use crate::formats::values::{Mebibytes, Seconds};
use crate::formats::yaml::Node;
use crate::model::{DefaultLimits, Finding, ProblemLimits, StatedLimits, TimeMargins};
use crate::util::{Result, text};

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
const BAPCTOOLS_LIMITS: &[&str] = &["generator_time", "visualizer_time"];

const MINUTE: Duration = Duration::from_secs(60);

/// `file` is all of `problem.yaml`.
pub(super) fn read_limits(
    file: &Node,
    version: Version,
    notes: &mut Vec<Finding>,
) -> Result<ProblemLimits> {
    let mut limits = default_limits(version);
    let Some(keys) = file.get("limits") else { return Ok(limits) };
    let own = if version == Version::Legacy { LEGACY_LIMITS } else { LIMITS_2025 };
    let known = [&["memory", "output"], JUDGE_LIMITS, BAPCTOOLS_LIMITS, own].concat();
    notes.extend(keys.unknown_keys(&known, &["time_limit", "validation_passes"])?);
    limits.stated = StatedLimits {
        time: keys.read("time_limit", seconds)?,
        memory_mib: keys.read("memory", mebibytes)?,
        output_mib: keys.read("output", mebibytes)?,
        compile_time: keys.read("compilation_time", seconds)?,
        judge_time: None,
    };
    limits.code_kib = keys.read("code", |node| at_least(node, 1))?.map(u64::from);
    read_guarantees(keys, &mut limits.defaults)?;
    match version {
        Version::Legacy => read_factors(keys, LEGACY_LIMITS, &mut limits.margins)?,
        Version::V2025 => read_margins(keys, &mut limits.margins, notes)?,
    }
    Ok(limits)
}

/// The most passes of a multi-pass problem.
pub(super) fn read_passes(file: &Node) -> Result<u32> {
    let stated = file.get("limits").and_then(|keys| keys.get("validation_passes"));
    stated.map_or(Ok(2), |node| at_least(node, 2))
}

fn default_limits(version: Version) -> ProblemLimits {
    let defaults = DefaultLimits {
        time: None,
        memory_mib: 2048,
        output_mib: 8,
        compile_time: MINUTE,
        checking_time: MINUTE,
        validating_time: MINUTE,
        producing_time: MINUTE,
        ..DefaultLimits::default()
    };
    let margins = match version {
        Version::Legacy => TimeMargins { headroom: 5.0, overshoot: 2.0, ..TimeMargins::default() },
        Version::V2025 => TimeMargins::default(),
    };
    ProblemLimits { defaults, margins, ..ProblemLimits::default() }
}

/// What the problem asks of the judge for compiling and checking.
fn read_guarantees(keys: &Node, defaults: &mut DefaultLimits) -> Result<()> {
    for (key, limit) in [
        ("compilation_memory", &mut defaults.compile_memory_mib),
        ("validation_memory", &mut defaults.checking_memory_mib),
        ("validation_output", &mut defaults.checking_output_mib),
    ] {
        *limit = keys.read(key, mebibytes)?.unwrap_or(*limit);
    }
    defaults.producing_time = keys.read("generator_time", seconds)?.unwrap_or(MINUTE).max(MINUTE);
    defaults.checking_time = keys.read("validation_time", seconds)?.unwrap_or(MINUTE);
    Ok(())
}

fn read_margins(keys: &Node, margins: &mut TimeMargins, notes: &mut Vec<Finding>) -> Result<()> {
    if let Some(multipliers) = keys.get("time_multipliers") {
        let names = ["ac_to_time_limit", "time_limit_to_tle"];
        multipliers.allow_only(&names)?;
        read_factors(multipliers, &names, margins)?;
    }
    margins.resolution = keys.read("time_resolution", seconds)?.unwrap_or(margins.resolution);
    if let Some(limit) = keys.get("time_limit")
        && !seconds(limit)?.as_nanos().is_multiple_of(margins.resolution.as_nanos())
    {
        notes.push(limit.warning(format!(
            "`time_limit` must be a multiple of `time_resolution`, which is {}",
            text::time(margins.resolution)
        )));
    }
    Ok(())
}

/// `names` are the keys of the headroom and of the overshoot.
fn read_factors(keys: &Node, names: &[&str], margins: &mut TimeMargins) -> Result<()> {
    for (name, factor) in names.iter().zip([&mut margins.headroom, &mut margins.overshoot]) {
        let Some(node) = keys.get(name) else { continue };
        *factor = node.number()?;
        if !(1.0..=1000.0).contains(factor) {
            return Err(node.must_be("from 1 to 1000"));
        }
    }
    Ok(())
}

fn seconds(node: &Node) -> Result<Duration> {
    Ok(Seconds::try_from(node.number()?).map_err(|cause| node.refuse(cause))?.0)
}

fn mebibytes(node: &Node) -> Result<u64> {
    Ok(Mebibytes::try_from(node.whole_number()?).map_err(|cause| node.refuse(cause))?.0)
}

fn at_least(node: &Node, least: u32) -> Result<u32> {
    match node.whole_number()? {
        number if number < least.into() => Err(node.must_be(&format!("at least {least}"))),
        number => Ok(number.try_into().unwrap_or(u32::MAX)),
    }
}
