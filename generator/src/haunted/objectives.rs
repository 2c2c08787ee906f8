//! What a search on `haunted` can maximise.

use countercase_solver::haunted::Map;

use super::problem::Haunted;
use super::rules;
use super::sight::SightFlaw;
use crate::maps::anneal::Temperature;
use crate::maps::grid::Grid;
use crate::maps::metric::Metric;
use crate::maps::mistake::{self, Flaw};
use crate::maps::problem::Problem;
use crate::maps::search::HasObjectives;

impl HasObjectives for Haunted {
    const OBJECTIVES: &'static [Metric<Self>] = &[
        Metric::LONGEST,
        Metric::STATES,
        Metric::FRONTIER,
        Metric::pauses("waits", "the most waits that every best route needs"),
        Metric {
            name: "sight",
            about: "the longest line of sight that matters to the answer",
            score: sight_that_matters,
            cost: 64,
            temperature: Temperature(100),
        },
    ];
}

/// The least distance that ghosts must be able to see for the answer to be right. Longer sight
/// never shortens a route, so bisection finds it.
fn sight_that_matters(grid: &Grid, map: &Map) -> u32 {
    let answer = Haunted::answer(map);
    let ranges = Vec::from_iter(0..grid.rows.max(grid.columns));
    let is_too_short = |&range: &usize| {
        let flaw = rules::HauntedFlaw::Sight(SightFlaw::Range(range));
        mistake::fails::<Haunted>(Flaw::Rule(flaw), grid, answer)
    };
    ranges.partition_point(is_too_short) as u32
}
