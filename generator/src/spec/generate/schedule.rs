//! Decides what to attempt: the smallest input, a sample, or the next input of a stress test.

use super::attempt::{Attempt, Made};
use super::family::Recipe;
use super::pattern::Shape;
use super::plan::{Fill, NO_CAP, Plan};
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::error::Fault;
use crate::spec::model::{Demand, Gauge, Model};

/// The work, roughly in values and comparisons, after which a search for an input gives up.
const PATIENCE: usize = 12_000_000;
const TRIES: u64 = 48;
/// Runs attempts until its patience ends.
pub(super) struct Search<'a> {
    model: &'a Model,
    seed: Seed,
    attempts: u64,
    pub work: usize,
    /// The failure that came latest in the spec.
    obstacle: Option<Demand>,
}

impl<'a> Search<'a> {
    pub(super) fn new(model: &'a Model, seed: Seed) -> Self {
        Self { model, seed, attempts: 0, work: 0, obstacle: None }
    }

    pub(super) fn attempt(&mut self, plan: Plan) -> Option<Made> {
        if self.work > PATIENCE {
            return None;
        }
        let mut attempt = Attempt::new(self.model, plan, self.seed.nth(self.attempts));
        let outcome = attempt.run();
        let written = outcome.as_ref().map_or(&attempt.pen.text, |made| &made.text).len();
        self.attempts += 1;
        self.work += written / 4 + attempt.effort + self.model.variables.len();
        let obstacles = [self.obstacle, outcome.as_ref().err().copied()];
        self.obstacle = obstacles.into_iter().flatten().max_by_key(|demand| demand.at);
        outcome.ok()
    }

    /// Tries the simplest values first.
    fn any_input(&mut self, aim: Int, cap: Int) -> Option<Made> {
        use Shape::{Extremes, Highest, Lowest, Narrow, Uniform};
        let shapes = [Lowest, Narrow, Uniform, Highest, Extremes].map(Recipe::with_shape);
        let recipes = shapes.into_iter().chain([Recipe::mixed(); 27]);
        recipes.enumerate().find_map(|(turn, recipe)| {
            let fill = [Fill::Deep, Fill::Wide, Fill::Loose, Fill::Loose][turn % 4];
            self.attempt(Plan { cap, tame: turn % 3 == 2, ..Plan::new(recipe, aim, fill) })
        })
    }
}

/// The smallest input found. It proves that the spec can be satisfied, and stands in whenever a
/// later search fails.
pub(in crate::spec) fn smallest(model: &Model) -> Result<Made, Fault> {
    let mut search = Search::new(model, Seed::default());
    let larger = |&aim: &Int| (aim < model.largest_size).then(|| aim + 1 + aim / 2);
    let mut too_small = -1;
    for aim in std::iter::successors(Some(0), larger) {
        let Some(mut best) = search.any_input(aim, NO_CAP) else {
            too_small = aim;
            continue;
        };
        while best.size - too_small > 1 {
            let cap = too_small.midpoint(best.size);
            match search.any_input(cap, cap) {
                Some(smaller) => best = smaller,
                None => too_small = cap,
            }
        }
        return Ok(best);
    }
    let Demand { at, rule } = search.obstacle.unwrap_or(Demand { at: 0, rule: "every rule holds" });
    Err(Fault::new(at, format!("found no input in which {rule}")).hint(
        "check it against the earlier ranges; a rule that few inputs meet is better written as a \
         bound, as in `r in l..n`, or left to an external validator",
    ))
}

/// Makes inputs of a spec that is known to be satisfiable.
#[derive(Clone, Copy)]
pub(in crate::spec) struct Maker<'a> {
    pub model: &'a Model,
    pub smallest: &'a Made,
}

impl Maker<'_> {
    /// Follows `plan` if it can, and otherwise comes as close as it can below the plan's aim.
    pub(super) fn make(self, mut plan: Plan, seed: Seed) -> Made {
        let (aim, mut rng) = (plan.aim, Rng::for_specs(seed.named("retreat")));
        plan.cap = aim.max(self.smallest.size);
        let mut search = Search::new(self.model, seed);
        for tries in 1..=TRIES {
            if let Some(made) = search.attempt(plan) {
                return made;
            }
            plan.tame = tries >= 2;
            if tries >= 4 {
                plan.fill = rng.choose(&[Fill::Loose, Fill::Deep, Fill::Even, Fill::Wide]);
            }
            if tries >= 8 {
                plan.recipe = Recipe::mixed();
            }
            // Large failures use up the patience, so the aim falls sooner after those.
            if tries >= 12 || search.work > PATIENCE / 4 {
                plan.aim = rng.log_uniform(Interval::new(0, plan.cap));
            }
        }
        self.smallest.clone()
    }

    pub(in crate::spec) fn sample(
        self,
        recipe: Option<&'static Recipe>,
        size: Option<u64>,
        seed: Seed,
    ) -> Made {
        let mut rng = Rng::for_specs(seed.named("plan"));
        let recipe = recipe.unwrap_or_else(|| self.any_recipe(&mut rng));
        let largest = self.model.largest_size;
        let aim = match (size, self.model.gauge) {
            (Some(size), _) => size.into(),
            (None, Gauge::Distance) => largest,
            (None, Gauge::Counts) => rng.log_uniform(Interval::new(largest.min(3), largest)),
        };
        // Small counts can all be had at once, even where they share a bound.
        let fill = if aim <= largest.isqrt() {
            Fill::Even
        } else {
            rng.choose(&[Fill::Deep, Fill::Even, Fill::Wide])
        };
        self.make(Plan::new(recipe, aim, fill), seed)
    }

    fn any_recipe(self, rng: &mut Rng) -> &'static Recipe {
        match rng.below(10) {
            0 => Recipe::with_shape(Shape::Uniform),
            1 => Recipe::with_shape(Shape::Narrow),
            2 => Recipe::with_shape(Shape::Modest),
            3 | 4 => Recipe::mixed(),
            _ => rng.choose(&Recipe::all_for(self.model)),
        }
    }

    /// Of every 64 inputs, 48 are tiny, 8 small, 7 of any size and one as large as it may be. That
    /// ceiling climbs by equal factors over the first [`RAMP`] inputs, so that a slow reference
    /// meets its limit gently.
    pub(in crate::spec) fn stress(self, seed: Seed, index: u64, size_cap: u64) -> Made {
        const RAMP: u64 = 255;
        let seed = seed.nth(index);
        let mut rng = Rng::for_specs(seed.named("plan"));
        let cap = self.model.largest_size.min(size_cap.into());
        let digits = u64::from(self.model.largest_size.ilog2());
        let ceiling = if index < RAMP { cap.min(4 << (digits * index / RAMP)) } else { cap };
        let up_to = |most: Int| Interval::new(1, most.max(1));
        // There are few inputs of size 1 or 2, and a loose fill still makes them now and then.
        let tiny = Interval::new((1 + index / 12).min(4).into(), (2 + index / 6).min(9).into());
        let (aim, fill) = match index % 64 {
            63 => (ceiling, rng.choose(&[Fill::Deep, Fill::Deep, Fill::Wide])),
            turn if turn % 8 == 7 && index < RAMP => (ceiling, Fill::Loose),
            turn if turn % 8 == 7 => (rng.log_uniform(up_to(ceiling)), Fill::Loose),
            // Without counts there are few tiny inputs, and a large one is no longer.
            turn if self.model.gauge == Gauge::Distance => match turn % 4 {
                1 => (ceiling, Fill::Loose),
                3 => (rng.log_uniform(up_to(ceiling)), Fill::Loose),
                _ => ((4 + index.min(96)).into(), Fill::Loose),
            },
            turn if turn % 8 == 3 => (rng.int_in(up_to(ceiling.min(40))), Fill::Loose),
            _ => (rng.int_in(tiny), Fill::Loose),
        };
        self.make(Plan::new(self.any_recipe(&mut rng), aim.min(cap), fill), seed)
    }
}
