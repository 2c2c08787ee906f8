//! What a search on `haunted` can maximise.

use countercase_solver::haunted::Map;

use super::problem::Haunted;
use super::{rules, sight};
use crate::maps::anneal::Heat;
use crate::maps::metric::Measure;
use crate::maps::model::{self, Slip};
use crate::maps::problem::Problem;
use crate::maps::search::HasObjectives;
use crate::maps::sketch::Sketch;

impl HasObjectives for Haunted {
    const OBJECTIVES: &'static [Measure<Self>] = &[
        Measure::LONGEST,
        Measure::STATES,
        Measure::FRONTIER,
        Measure::pauses("waits", "the most waits that every best route needs"),
        Measure {
            name: "sight",
            about: "the longest line of sight that matters to the answer",
            score: sight_that_matters,
            cost: 64,
            heat: Heat(100),
        },
    ];
}

/// The least distance that ghosts must be able to see for the answer to be right. Longer sight
/// never shortens a route, so bisection finds it.
fn sight_that_matters(sketch: &Sketch, map: &Map) -> u32 {
    let answer = Haunted::answer(map);
    let ranges = Vec::from_iter(0..sketch.rows.max(sketch.columns));
    let is_too_short = |&range: &usize| {
        let flaw = rules::Flaw::Sight(sight::Flaw::Range(range));
        model::fails::<Haunted>(Slip::Rule(flaw), sketch, answer)
    };
    ranges.partition_point(is_too_short) as u32
}
