//! Times in JSON, as milliseconds.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::util::Result;

pub(crate) fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_micros() as f64 / 1e3)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Duration, D::Error> {
    match f64::deserialize(deserializer)? {
        time @ 0.0..=1e12 => Ok(Duration::from_micros((time * 1e3).round() as u64)),
        _ => Err(D::Error::custom("a time is out of range")),
    }
}
