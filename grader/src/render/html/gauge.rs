//! A figure against its limit, drawn as a bar.

use std::time::Duration;

use askama::Template;
use serde::Serialize;

use crate::model::{CaseLimits, Margin};
use crate::util::text;

/// A figure against its limit.
#[derive(Serialize, Template)]
#[template(path = "render/html/templates/gauge.html")]
pub(super) struct Gauge {
    text: String,
    percent: f64,
}

impl Gauge {
    pub(super) fn time(used: Duration, limits: &CaseLimits) -> Self {
        Self::new(text::time(used), used.div_duration_f64(limits.time))
    }

    pub(super) fn memory(kib: u64, limits: &CaseLimits) -> Self {
        Self::new(text::memory(kib), kib as f64 / 1024.0 / limits.memory_mib as f64)
    }

    pub(super) fn of_margin(margin: &Margin) -> Self {
        Self::new(text::time(margin.time), margin.share)
    }

    /// Fine enough that cases can be sorted by it.
    fn new(text: String, share: f64) -> Self {
        Self { text, percent: if share.is_finite() { (share * 1e5).round() / 1e3 } else { 0.0 } }
    }
}
