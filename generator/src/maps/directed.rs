//! Small maps found by a short run of annealing, called a climb: ones that given clauses decide,
//! and ones with long answers.

use countercase_solver::Cell;

use super::anneal::{Chain, Temperature};
use super::clauses::{ClauseSet, Topic};
use super::edit::ValidMap;
use super::layouts;
use super::params::MapParams;
use super::problem::Problem;
use super::retry::first_valid;
use super::routes::fewest_pauses;
use crate::inputs::RequestError;
use crate::rng::Rng;

/// A climb on a larger map would waste its steps, so the rest of such a map is filled in.
const LARGEST_CORE: usize = 12;

/// The last few clauses of a topic are rare enough to need several climbs.
const SPARE_CLIMBS: usize = 12;

/// The clauses of one topic that earlier maps have decided.
#[derive(Default)]
pub(crate) struct Coverage {
    /// Whether the maps are to have no route.
    is_blocked: bool,
    /// How many clauses are known to be within reach.
    target: u32,
    once: ClauseSet,
    twice: ClauseSet,
    thrice: ClauseSet,
}

impl Coverage {
    /// For maps without a route, on which a program that allows one wrong move finds one.
    pub(crate) fn of_blocked_maps() -> Self {
        Self { is_blocked: true, ..Self::default() }
    }

    pub(crate) fn with_target(target: u32) -> Self {
        Self { target, ..Self::default() }
    }

    /// Whether the target is not met yet and a map with these clauses would add none.
    fn is_stalled_by(&self, decided: ClauseSet) -> bool {
        self.once.count_ones() < self.target && decided & !self.once == 0
    }

    /// A clause that no map has decided outweighs any number that are merely decided again.
    fn gain(&self, decided: ClauseSet) -> u64 {
        let new_to = |known: ClauseSet| u64::from((decided & !known).count_ones());
        64 * new_to(self.once) + 3 * new_to(self.twice) + new_to(self.thrice)
    }

    fn add(&mut self, decided: ClauseSet) {
        self.thrice |= self.twice & decided;
        self.twice |= self.once & decided;
        self.once |= decided;
    }
}

/// A map decided by as many as possible of the clauses that `coverage` lacks, which gains them.
pub(crate) fn deciding_map<P: Problem>(
    topic: Topic,
    coverage: &mut Coverage,
    params: &MapParams,
    rng: &mut Rng,
) -> Result<ValidMap<P>, RequestError> {
    let core = MapParams {
        rows: params.rows.min(LARGEST_CORE),
        columns: params.columns.min(LARGEST_CORE),
        ..*params
    };
    // A map without a route catches fewer mistakes, as most wrong programs find no route either.
    // Such maps are made only on request.
    let score = |valid_map: &ValidMap<P>| {
        let answer = P::answer(&valid_map.map);
        if answer.is_none() != coverage.is_blocked {
            return 0;
        }
        // Between maps with the same gain, prefer the longer route, which exercises more moves.
        let length = answer.map_or(0, |moves| u64::from(moves.min(30)) / 2);
        1 + 4 * coverage.gain(topic(&valid_map.grid, !coverage.thrice)) + length
    };
    let mut found = climb(&core, Temperature(300), rng, score)?;
    for _ in 0..SPARE_CLIMBS {
        if !coverage.is_stalled_by(topic(&found.grid, ClauseSet::MAX)) {
            break;
        }
        found = climb(&core, Temperature(300), rng, score)?;
    }
    let mut spare = |side: usize, used: usize| if rng.one_in(2) { side - used } else { 0 };
    let corner = Cell::new(spare(params.rows, core.rows), spare(params.columns, core.columns));
    let grid = found.grid.embedded(params.rows, params.columns, corner);
    coverage.add(topic(&grid, ClauseSet::MAX));
    first_valid(|| ValidMap::from_grid(grid.clone()))
}

/// A map with a long answer for its size.
pub(crate) fn winding<P: Problem>(
    params: &MapParams,
    rng: &mut Rng,
) -> Result<ValidMap<P>, RequestError> {
    climb(params, Temperature(40), rng, |valid_map| P::answer(&valid_map.map).map_or(0, u64::from))
}

/// A map on which every best route turns or waits often.
pub(crate) fn pausing<P: Problem>(
    params: &MapParams,
    rng: &mut Rng,
) -> Result<ValidMap<P>, RequestError> {
    climb(params, Temperature(30), rng, |valid_map| {
        fewest_pauses::<P>(&valid_map.grid).map_or(0, |pauses| 1 + u64::from(pauses))
    })
}

/// The best map of a walk that starts from the best of a few random ones.
pub(crate) fn climb<P: Problem>(
    params: &MapParams,
    temperature: Temperature,
    rng: &mut Rng,
    score: impl Fn(&ValidMap<P>) -> u64,
) -> Result<ValidMap<P>, RequestError> {
    let starts = 2 + params.effort / 6;
    let mut chain = first_valid(|| {
        let maps = (0..starts).filter_map(|index| {
            let density = rng.percent_in(layouts::usual_densities::<P>());
            let draw = if index % 4 == 0 { layouts::far::<P> } else { layouts::uniform::<P> };
            ValidMap::from_grid(draw(&MapParams { density, ..*params }, rng))
        });
        Chain::from_best(maps, &score)
    })?;
    chain.run(params.effort.saturating_sub(starts), temperature, rng, score);
    Ok(chain.best.valid_map)
}
