//! Guided search: several annealing chains that climb towards an objective.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::anneal::{Chain, Heat, PERFECT, Scored};
use super::edit::Draft;
use super::family::{HasFamilies, Shape};
use super::metric::Measure;
use super::model::{self, HasMistakes, Model};
use super::names;
use super::params::{SMALL_SIDE, checked_side};
use super::problem::Problem;
use super::sketch::Sketch;
use crate::builtin::{Found, SearchRequest};
use crate::inputs::RequestError;
use crate::rng::Rng;
use crate::seed::Seed;

/// A fixed number, so that the result does not depend on the number of threads.
const CHAINS: u64 = 4;

/// After each round the heat falls, and the worst chain goes on from the best one's map.
const ROUNDS: u64 = 64;

/// The maps drawn from each family, of which the best is the start.
const STARTS_PER_FAMILY: u64 = 4;

/// A problem with a list of quantities that a search can maximise.
pub(crate) trait HasObjectives: HasFamilies + HasMistakes {
    const OBJECTIVES: &'static [Measure<Self>];
}

/// What a search climbs towards.
enum Aim<'a, P: Problem> {
    Most(&'static Measure<P>),
    Telling(&'a Model<P::Flaw>),
}

impl<'a, P: HasObjectives> Aim<'a, P> {
    /// The objective of this name, or the mistake after `mistake:`.
    fn named(objective: &str, models: &'a [Model<P::Flaw>]) -> Result<Self, RequestError> {
        if let Some(name) = objective.strip_prefix("mistake:") {
            return names::find("mistake", name, models, |model| &model.mistake.name)
                .map(Self::Telling);
        }
        names::find("objective", objective, P::OBJECTIVES, |measure| measure.name)
            .map(Self::Most)
            .map_err(|error| RequestError(format!("{error}, or mistake:NAME")))
    }

    fn score(&self, Draft { sketch, map }: &Draft<P>) -> u64 {
        match self {
            Self::Most(measure) => (measure.score)(sketch, map).into(),
            // Until the mistake shows, a longer route gives it more chances to.
            Self::Telling(model) => match P::answer(map) {
                answer if model::fails::<P>(model.slip, sketch, answer) => PERFECT,
                answer => answer.map_or(0, u64::from),
            },
        }
    }

    /// A few seconds' worth.
    fn default_steps(&self, cells: usize) -> u64 {
        let cost = match self {
            Self::Most(measure) => measure.cost,
            Self::Telling(_) => 8,
        };
        400_000_000 / (cost * (cells as u64 + 200))
    }

    fn heat(&self, round: u64) -> Heat {
        match self {
            Self::Most(Measure { heat, .. }) => Heat(heat.0 - heat.0 * 9 * round / (10 * ROUNDS)),
            Self::Telling(_) => Heat(200),
        }
    }

    /// A few square maps from each family.
    fn start(&self, side: usize, seed: Seed) -> Vec<Draft<P>> {
        let shapes: Vec<_> = Shape::all_for::<P>(side).collect();
        let drafts = shapes.par_iter().flat_map_iter(|shape| {
            (0..STARTS_PER_FAMILY).filter_map(move |index| {
                let rng = &mut Rng::for_maps(seed.named(shape.name).nth(index));
                shape.make::<P>(&shape.brief(side, 16, rng), rng).ok()
            })
        });
        drafts.filter(|draft| draft.sketch.tiles.len() == side * side).collect()
    }

    fn anneal(&self, starts: Vec<Draft<P>>, steps: Option<u64>, seed: Seed) -> Option<Scored<P>> {
        let score = |draft: &Draft<P>| self.score(draft);
        let start = Chain::from_best(starts, score)?.best;
        let steps = steps.unwrap_or(self.default_steps(start.draft.sketch.tiles.len()));
        let mut chains: Vec<_> = (0..CHAINS).map(|_| Chain::at(start.clone())).collect();
        for round in 0..ROUNDS {
            chains.par_iter_mut().enumerate().for_each(|(index, chain)| {
                let (part, parts) = (round * CHAINS + index as u64, ROUNDS * CHAINS);
                let steps = steps / parts + u64::from(part < steps % parts);
                chain.walk(steps, self.heat(round), &mut Rng::for_maps(seed.nth(part)), score);
            });
            if chains.iter().any(|chain| chain.best.score == PERFECT) {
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
    let aim = Aim::<P>::named(&request.objective, &models)?;
    let side = request.size.map(|size| checked_side(size, &P::GEOMETRY.sides, P::FACTS.name));
    let SearchRequest { seed, steps, .. } = *request;
    let at_side = |side, steps| aim.anneal(aim.start(side, seed), steps, seed);
    let best = match (&request.start, side.transpose()?, &aim) {
        (Some(text), side, _) => aim.anneal(vec![given_start(text, side)?], steps, seed),
        (None, Some(side), _) => at_side(side, steps),
        (None, None, Aim::Most(_)) => at_side(P::GEOMETRY.largest(), steps),
        // A small map says more about a mistake, but some need a large one.
        (None, None, Aim::Telling(_)) => at_side(SMALL_SIDE, steps.map(|steps| steps - steps / 2))
            .filter(|best| best.score == PERFECT)
            .or_else(|| at_side(P::GEOMETRY.largest(), steps.map(|steps| steps / 2))),
    };
    let best = best.ok_or_else(|| RequestError("no family has a map to start from".to_owned()))?;
    Ok(Found {
        text: best.draft.map.to_string(),
        score: match aim {
            Aim::Most(_) => best.score,
            Aim::Telling(_) => (best.score == PERFECT).into(),
        },
    })
}

fn given_start<P: Problem>(text: &str, side: Option<usize>) -> Result<Draft<P>, RequestError> {
    let map = P::parse_lenient(text.as_bytes())
        .map_err(|error| RequestError(format!("the map to start from is not valid: {error}")))?;
    let draft = Draft::<P>::of(map);
    let Sketch { rows, columns, .. } = draft.sketch;
    match side {
        Some(side) if side != rows.max(columns) => Err(RequestError(format!(
            "the map to start from is {rows} by {columns} and a search keeps its size, so the size cannot be {side}"
        ))),
        _ => Ok(draft),
    }
}
