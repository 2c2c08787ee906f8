//! The quantities that a guided search can maximise.

use countercase_solver::Survey;

use super::anneal::Temperature;
use super::grid::Grid;
use super::problem::Problem;
use super::routes::fewest_pauses;

/// A quantity to maximise.
pub(crate) struct Metric<P: Problem> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) score: fn(&Grid, &P::Map) -> u32,
    /// The time that a score takes, in runs of the fast solver.
    pub(crate) cost: u64,
    /// The initial temperature, which falls to a tenth during the search.
    pub(crate) temperature: Temperature,
}

impl<P: Problem> Metric<P> {
    pub(crate) const LONGEST: Self = Self {
        name: "longest",
        about: "the longest answer",
        score: |_, map| P::answer(map).unwrap_or(0),
        cost: 1,
        temperature: Temperature(100),
    };
    pub(crate) const STATES: Self = Self {
        name: "states",
        about: "the most states searched before the goal is reached",
        score: |_, map| survey_with_route::<P>(map).states,
        cost: 1,
        temperature: Temperature(100),
    };
    pub(crate) const FRONTIER: Self = Self {
        name: "frontier",
        about: "the most states at one distance from the start, on the way to the goal",
        score: |_, map| survey_with_route::<P>(map).widest_frontier,
        cost: 1,
        temperature: Temperature(100),
    };

    /// The moves in place that every best route needs.
    pub(crate) const fn pauses(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            score: |grid, _| fewest_pauses::<P>(grid).unwrap_or(0),
            cost: 8,
            temperature: Temperature(20),
        }
    }
}

/// The survey, or all zeros if there is no route: a program that loses states still answers such a
/// map correctly, so it tests nothing.
fn survey_with_route<P: Problem>(map: &P::Map) -> Survey {
    let survey = P::survey(map);
    if survey.answer.is_some() { survey } else { Survey::default() }
}
