//! What a search on `log` can maximise.

use super::problem::Log;
use crate::maps::metric::Measure;
use crate::maps::search::HasObjectives;

impl HasObjectives for Log {
    const OBJECTIVES: &'static [Measure<Self>] = &[
        Measure::LONGEST,
        Measure::STATES,
        Measure::FRONTIER,
        Measure::pauses("turns", "the most turns that every best route needs"),
    ];
}
