//! Values that files and flags state, each checked as it is read.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use crate::util::Result;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Seconds(pub(crate) Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if !(0.001..=3600.0).contains(&seconds) {
            return Err("a time limit is in seconds, from 0.001 to 3600");
        }
        Ok(Self(Duration::from_secs_f64(seconds)))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Mebibytes(pub(crate) u64);

impl TryFrom<i64> for Mebibytes {
    type Error = &'static str;

    fn try_from(mib: i64) -> Result<Self, Self::Error> {
        if !(1..=1 << 20).contains(&mib) {
            return Err("a size limit is in MiB, from 1 to 1048576");
        }
        Ok(Self(mib as u64))
    }
}

/// The name of a file in a submission's scratch folder.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct FileName(pub(crate) String);

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain =
            |part: std::path::Component<'_>| matches!(part, std::path::Component::Normal(_));
        let name = name.trim_start_matches("./");
        if name.is_empty() || !Path::new(name).components().all(is_plain) {
            return Err("give a relative name without `..`, such as input.txt");
        }
        Ok(Self(name.into()))
    }
}

/// The first line of a TOML or YAML text that sets `key`.
pub(super) fn line_of_key(text: &str, key: &str) -> Option<usize> {
    let sets = |line: &str| {
        line.trim_start()
            .strip_prefix(key)
            .is_some_and(|rest| rest.trim_start().starts_with([':', '=']))
    };
    text.lines().position(sets).map(|index| index + 1)
}
