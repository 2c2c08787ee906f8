//! Reads the values of options.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::build::CommandLine;
use crate::formats::{FileName, Mebibytes, Seconds, WRITERS, Writer};
use crate::model::WarningKind;
use crate::model::{Protocol, Shard};
use crate::util::Result;

pub(super) fn parse_seconds(written: &str) -> Result<Seconds, String> {
    let number =
        written.parse().or_else(|_| parse_duration(written).map(|time| time.as_secs_f64()))?;
    Ok(Seconds::try_from(number)?)
}

pub(super) fn parse_duration(written: &str) -> Result<Duration, String> {
    let bare = written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    bare.or(humantime::parse_duration(written).ok())
        .ok_or_else(|| "give a time such as 2, 500ms, 30s or 5m".into())
}

pub(super) fn parse_mebibytes(written: &str) -> Result<Mebibytes, &'static str> {
    Mebibytes::try_from(written.parse().unwrap_or(0))
}

/// As a spec would write it, such as `1000` or `1e6`.
pub(super) fn parse_max_value(written: &str) -> Result<u64, &'static str> {
    let (digits, power) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let value =
        || digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(power.parse().ok()?)?);
    value().filter(|&value| value > 0).ok_or("give a whole number from 1, such as 100 or 1e6")
}

pub(super) fn parse_file_name(written: &str) -> Result<FileName, &'static str> {
    FileName::try_from(written.to_owned())
}

pub(super) fn parse_words(written: &str) -> Result<CommandLine, &'static str> {
    shlex::split(written).map(CommandLine).ok_or("a quote is not closed")
}

pub(super) fn parse_shard(written: &str) -> Result<Shard, &'static str> {
    let parsed = written.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    });
    parsed
        .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= 100_000)
        .ok_or("give K/N with K from 1 to N, such as 2/4")
}

pub(super) fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    PossibleValuesParser::new(["icpc", "testlib"])
        .map(|name| if name == "icpc" { Protocol::Icpc } else { Protocol::Testlib })
}

pub(super) fn writer_parser() -> impl TypedValueParser<Value = Writer> {
    PossibleValuesParser::new(WRITERS.iter().map(|writer| writer.name)).try_map(|name| {
        WRITERS.iter().copied().find(|writer| writer.name == name).ok_or("no such format")
    })
}

pub(super) fn parse_warning(name: &str) -> Result<WarningKind, String> {
    serde_json::from_value(name.into())
        .map_err(|error| error.to_string().replace("variant", "warning"))
}
