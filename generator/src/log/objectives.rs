//! What a search on `log` can maximise.

use super::problem::Log;
use crate::maps::metric::Metric;
use crate::maps::search::HasObjectives;

impl HasObjectives for Log {
    const OBJECTIVES: &'static [Metric<Self>] = &[
        Metric::LONGEST,
        Metric::STATES,
        Metric::FRONTIER,
        Metric::pauses("turns", "the most turns that every best route needs"),
    ];
}
