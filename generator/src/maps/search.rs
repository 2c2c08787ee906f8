//! Guided search: several annealing chains that climb towards an objective.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::anneal::{Chain, PERFECT_SCORE, Scored, Temperature};
use super::edit::ValidMap;
use super::family::{HasFamilies, MapFamily};
use super::grid::Grid;
use super::lookup;
use super::metric::Metric;
use super::mistake::{self, HasMistakes, MistakeModel};
use super::params::{SMALL_SIDE, checked_side};
use super::problem::Problem;
use crate::builtin::{Found, SearchRequest};
use crate::inputs::RequestError;
use crate::rng::Rng;
use crate::seed::Seed;

/// A fixed number, so that the result does not depend on the number of threads.
const CHAINS: u64 = 4;

/// After each round the temperature falls, and the worst chain goes on from the best one's map.
const ROUNDS: u64 = 64;

/// The maps drawn from each family, of which the best is the start.
const STARTS_PER_FAMILY: u64 = 4;

/// A problem with a list of quantities that a search can maximise.
pub(crate) trait HasObjectives: HasFamilies + HasMistakes {
    const OBJECTIVES: &'static [Metric<Self>];
}

/// What a search climbs towards.
enum SearchTarget<'a, P: Problem> {
    Maximise(&'static Metric<P>),
    Expose(&'a MistakeModel<P::RuleFlaw>),
}

impl<'a, P: HasObjectives> SearchTarget<'a, P> {
    /// The objective of this name, or the mistake after `mistake:`.
    fn named(
        objective: &str,
        models: &'a [MistakeModel<P::RuleFlaw>],
    ) -> Result<Self, RequestError> {
        if let Some(name) = objective.strip_prefix("mistake:") {
            return lookup::find("mistake", name, models, |model| &model.mistake.name)
                .map(Self::Expose);
        }
        lookup::find("objective", objective, P::OBJECTIVES, |metric| metric.name)
            .map(Self::Maximise)
            .map_err(|error| RequestError(format!("{error}, or mistake:NAME")))
    }

    fn score(&self, ValidMap { grid, map }: &ValidMap<P>) -> u64 {
        match self {
            Self::Maximise(metric) => (metric.score)(grid, map).into(),
            // Until the mistake shows, prefer longer routes, which give it more chances.
            Self::Expose(model) => match P::answer(map) {
                answer if mistake::fails::<P>(model.flaw, grid, answer) => PERFECT_SCORE,
                answer => answer.map_or(0, u64::from),
            },
        }
    }

    /// The number of steps that takes a few seconds.
    fn default_steps(&self, cells: usize) -> u64 {
        let cost = match self {
            Self::Maximise(metric) => metric.cost,
            Self::Expose(_) => 8,
        };
        400_000_000 / (cost * (cells as u64 + 200))
    }

    fn temperature(&self, round: u64) -> Temperature {
        match self {
            Self::Maximise(Metric { temperature, .. }) => {
                Temperature(temperature.0 - temperature.0 * 9 * round / (10 * ROUNDS))
            }
            Self::Expose(_) => Temperature(200),
        }
    }

    /// A few square maps from each family.
    fn start(&self, side: usize, seed: Seed) -> Vec<ValidMap<P>> {
        let families: Vec<_> = MapFamily::all_for::<P>(side).collect();
        let maps = families.par_iter().flat_map_iter(|family| {
            (0..STARTS_PER_FAMILY).filter_map(move |index| {
                let rng = &mut Rng::for_maps(seed.named(family.name).nth(index));
                family.make::<P>(&family.params(side, 16, rng), rng).ok()
            })
        });
        maps.filter(|valid_map| valid_map.grid.tiles.len() == side * side).collect()
    }

    fn anneal(
        &self,
        starts: Vec<ValidMap<P>>,
        steps: Option<u64>,
        seed: Seed,
    ) -> Option<Scored<P>> {
        let score = |valid_map: &ValidMap<P>| self.score(valid_map);
        let start = Chain::from_best(starts, score)?.best;
        let steps = steps.unwrap_or(self.default_steps(start.valid_map.grid.tiles.len()));
        let mut chains: Vec<_> = (0..CHAINS).map(|_| Chain::at(start.clone())).collect();
        for round in 0..ROUNDS {
            chains.par_iter_mut().enumerate().for_each(|(index, chain)| {
                let (part, parts) = (round * CHAINS + index as u64, ROUNDS * CHAINS);
                let steps = steps / parts + u64::from(part < steps % parts);
                chain.run(
                    steps,
                    self.temperature(round),
                    &mut Rng::for_maps(seed.nth(part)),
                    score,
                );
            });
            if chains.iter().any(|chain| chain.best.score == PERFECT_SCORE) {
                break;
            }
            chains.sort_by_key(|chain| Reverse(chain.current.score));
            chains.last_mut()?.current = chains.first()?.current.clone();
        }
        chains.into_iter().map(|chain| chain.best).min_by_key(|best| Reverse(best.score))
    }
}

/// Runs the search that a user asked for.
pub(crate) fn search<P: HasObjectives>(request: &SearchRequest) -> Result<Found, RequestError> {
    let models = P::models();
    let target = SearchTarget::<P>::named(&request.objective, &models)?;
    let side = request.size.map(|size| checked_side(size, &P::GEOMETRY.sides, P::FACTS.name));
    let SearchRequest { seed, steps, .. } = *request;
    let at_side = |side, steps| target.anneal(target.start(side, seed), steps, seed);
    let best = match (&request.start, side.transpose()?, &target) {
        (Some(text), side, _) => target.anneal(vec![given_start(text, side)?], steps, seed),
        (None, Some(side), _) => at_side(side, steps),
        (None, None, SearchTarget::Maximise(_)) => at_side(P::GEOMETRY.largest(), steps),
        // A small counterexample is easier to read, but some mistakes need a large map.
        (None, None, SearchTarget::Expose(_)) => {
            at_side(SMALL_SIDE, steps.map(|steps| steps - steps / 2))
                .filter(|best| best.score == PERFECT_SCORE)
                .or_else(|| at_side(P::GEOMETRY.largest(), steps.map(|steps| steps / 2)))
        }
    };
    let best = best.ok_or_else(|| RequestError("no family has a map to start from".to_owned()))?;
    Ok(Found {
        text: best.valid_map.map.to_string(),
        score: match target {
            SearchTarget::Maximise(_) => best.score,
            SearchTarget::Expose(_) => (best.score == PERFECT_SCORE).into(),
        },
    })
}

fn given_start<P: Problem>(text: &str, side: Option<usize>) -> Result<ValidMap<P>, RequestError> {
    let map = P::parse_lenient(text.as_bytes())
        .map_err(|error| RequestError(format!("the map to start from is not valid: {error}")))?;
    let valid_map = ValidMap::<P>::of(map);
    let Grid { rows, columns, .. } = valid_map.grid;
    match side {
        Some(side) if side != rows.max(columns) => Err(RequestError(format!(
            "the map to start from is {rows} by {columns} and a search keeps its size, so the size cannot be {side}"
        ))),
        _ => Ok(valid_map),
    }
}
