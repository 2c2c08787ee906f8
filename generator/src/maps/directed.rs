//! Small maps found by a short climb: ones that given clauses decide, and ones with long answers.

use countercase_solver::Cell;

use super::anneal::{Chain, Heat};
use super::clauses::{Clauses, Topic};
use super::edit::Draft;
use super::layouts;
use super::params::Brief;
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
    aim: u32,
    once: Clauses,
    twice: Clauses,
    thrice: Clauses,
}

impl Coverage {
    /// For maps without a route, on which a program that allows one wrong move finds one.
    pub(crate) fn of_blocked_maps() -> Self {
        Self { is_blocked: true, ..Self::default() }
    }

    pub(crate) fn aiming_at(aim: u32) -> Self {
        Self { aim, ..Self::default() }
    }

    /// Whether a map with these clauses would bring the aim no nearer.
    fn is_stalled_by(&self, decided: Clauses) -> bool {
        self.once.count_ones() < self.aim && decided & !self.once == 0
    }

    /// A clause that no map has decided outweighs any number that are merely decided again.
    fn worth(&self, decided: Clauses) -> u64 {
        let new_to = |known: Clauses| u64::from((decided & !known).count_ones());
        64 * new_to(self.once) + 3 * new_to(self.twice) + new_to(self.thrice)
    }

    fn add(&mut self, decided: Clauses) {
        self.thrice |= self.twice & decided;
        self.twice |= self.once & decided;
        self.once |= decided;
    }
}

/// A map decided by as many as possible of the clauses that `coverage` lacks, which gains them.
pub(crate) fn decided<P: Problem>(
    topic: Topic,
    coverage: &mut Coverage,
    brief: &Brief,
    rng: &mut Rng,
) -> Result<Draft<P>, RequestError> {
    let core = Brief {
        rows: brief.rows.min(LARGEST_CORE),
        columns: brief.columns.min(LARGEST_CORE),
        ..*brief
    };
    // Without a route a map says less, as a program that misreads it mostly finds none either. So
    // such maps are made only on request.
    let score = |draft: &Draft<P>| {
        let answer = P::answer(&draft.map);
        if answer.is_none() != coverage.is_blocked {
            return 0;
        }
        // Of two maps that are worth the same, the longer route tests more besides.
        let length = answer.map_or(0, |moves| u64::from(moves.min(30)) / 2);
        1 + 4 * coverage.worth(topic(&draft.sketch, !coverage.thrice)) + length
    };
    let mut found = climb(&core, Heat(300), rng, score)?;
    for _ in 0..SPARE_CLIMBS {
        if !coverage.is_stalled_by(topic(&found.sketch, Clauses::MAX)) {
            break;
        }
        found = climb(&core, Heat(300), rng, score)?;
    }
    let mut spare = |side: usize, used: usize| if rng.one_in(2) { side - used } else { 0 };
    let corner = Cell::new(spare(brief.rows, core.rows), spare(brief.columns, core.columns));
    let sketch = found.sketch.embedded(brief.rows, brief.columns, corner);
    coverage.add(topic(&sketch, Clauses::MAX));
    first_valid(|| Draft::settled(sketch.clone()))
}

/// A map with a long answer for its size.
pub(crate) fn winding<P: Problem>(brief: &Brief, rng: &mut Rng) -> Result<Draft<P>, RequestError> {
    climb(brief, Heat(40), rng, |draft| P::answer(&draft.map).map_or(0, u64::from))
}

/// A map on which every best route turns or waits often.
pub(crate) fn pausing<P: Problem>(brief: &Brief, rng: &mut Rng) -> Result<Draft<P>, RequestError> {
    climb(brief, Heat(30), rng, |draft| {
        fewest_pauses::<P>(&draft.sketch).map_or(0, |pauses| 1 + u64::from(pauses))
    })
}

/// The best map of a walk that starts from the best of a few random ones.
pub(crate) fn climb<P: Problem>(
    brief: &Brief,
    heat: Heat,
    rng: &mut Rng,
    score: impl Fn(&Draft<P>) -> u64,
) -> Result<Draft<P>, RequestError> {
    let starts = 2 + brief.effort / 6;
    let mut chain = first_valid(|| {
        let drafts = (0..starts).filter_map(|index| {
            let density = rng.percent_in(layouts::usual_densities::<P>());
            let draw = if index % 4 == 0 { layouts::far::<P> } else { layouts::uniform::<P> };
            Draft::settled(draw(&Brief { density, ..*brief }, rng))
        });
        Chain::from_best(drafts, &score)
    })?;
    chain.walk(brief.effort.saturating_sub(starts), heat, rng, score);
    Ok(chain.best.draft)
}
