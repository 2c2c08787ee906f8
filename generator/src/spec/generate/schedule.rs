//! Decides what to attempt: the smallest input, a sample, or the next input of a stress test.

use super::attempt::{Attempt, Generated};
use super::family::{Edition, SpecFamily};
use super::pattern::ValueShape;
use super::plan::{CountMode, InputPlan, NO_CAP};
use crate::constants::Constants;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::bounds::Bound;
use crate::spec::constraint::Constraint;
use crate::spec::error::OffsetError;
use crate::spec::model::{Model, SizeMetric};
use crate::spec::read::validate;

/// The work, roughly in values and comparisons, after which a search for an input gives up.
const MAX_WORK: usize = 12_000_000;
const MAX_TRIES: u64 = 48;
/// Runs attempts until they have used up [`MAX_WORK`].
pub(super) struct AttemptRunner<'a> {
    model: &'a Model,
    constants: &'a Constants,
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    seed: Seed,
    attempts: u64,
    pub work: usize,
    /// The failure that came latest in the spec.
    last_failure: Option<Constraint>,
}

impl<'a> AttemptRunner<'a> {
    pub(super) fn new(model: &'a Model, seed: Seed) -> Self {
        Self {
            model,
            constants: Constants::NONE,
            is_cancelled: &|| false,
            seed,
            attempts: 0,
            work: 0,
            last_failure: None,
        }
    }

    pub(super) fn attempt(&mut self, plan: InputPlan) -> Option<Generated> {
        if self.work > MAX_WORK || self.attempts > 0 && (self.is_cancelled)() {
            return None;
        }
        let mut attempt =
            Attempt::new(self.model, plan, self.constants, self.seed.nth(self.attempts));
        attempt.is_cancelled = self.is_cancelled;
        let outcome = attempt.run();
        let written =
            outcome.as_ref().map_or(&attempt.writer.text, |generated| &generated.text).len();
        self.attempts += 1;
        self.work += written / 4 + attempt.effort + self.model.variables.len();
        let failures = [self.last_failure, outcome.as_ref().err().copied()];
        self.last_failure = failures.into_iter().flatten().max_by_key(|constraint| constraint.at);
        outcome.ok()
    }

    /// Tries the simplest values first.
    fn any_input(&mut self, target_size: Int, cap: Int) -> Option<Generated> {
        use ValueShape::{Extremes, Highest, Lowest, Narrow, Uniform};
        let shapes = [Lowest, Narrow, Uniform, Highest, Extremes].map(SpecFamily::with_shape);
        let families = shapes.into_iter().chain([SpecFamily::mixed(); 27]);
        families.enumerate().find_map(|(turn, family)| {
            let count_mode = [
                CountMode::OneLargeTest,
                CountMode::EarliestFirst,
                CountMode::Random,
                CountMode::Random,
            ][turn % 4];
            self.attempt(InputPlan {
                cap,
                prefer_simple: turn % 3 == 2,
                ..InputPlan::new(family, target_size, count_mode)
            })
        })
    }
}

/// The smallest input found. It proves that the spec can be satisfied, and is the fallback whenever
/// later attempts fail.
pub(in crate::spec) fn smallest(model: &Model) -> Result<Generated, OffsetError> {
    let mut runner = AttemptRunner::new(model, Seed::default());
    let larger = |&target_size: &Int| {
        (target_size < model.largest_size).then(|| target_size + 1 + target_size / 2)
    };
    let mut too_small = -1;
    for target_size in std::iter::successors(Some(0), larger) {
        let Some(mut best) = runner.any_input(target_size, NO_CAP) else {
            too_small = target_size;
            continue;
        };
        while best.size - too_small > 1 {
            let cap = too_small.midpoint(best.size);
            match runner.any_input(cap, cap) {
                Some(smaller) => best = smaller,
                None => too_small = cap,
            }
        }
        return Ok(best);
    }
    let Constraint { at, rule } =
        runner.last_failure.unwrap_or(Constraint { at: 0, rule: "every rule holds" });
    Err(OffsetError::new(at, format!("found no input in which {rule}")).hint(
        "check it against the earlier ranges; a rule that few inputs meet is better written as a \
         bound, as in `r in l..n`, or left to an external validator",
    ))
}

pub(in crate::spec) struct TrialInput {
    /// `None` if the attempt failed.
    pub text: Option<String>,
    /// About one for each byte written, kept or not.
    pub work: usize,
}

/// One attempt at an input to show a validator. Each `turn` has another shape of values.
pub(in crate::spec) fn trial_input(
    model: &Model,
    size: Int,
    turn: usize,
    max_values: usize,
    seed: Seed,
) -> TrialInput {
    use ValueShape::{Extremes, Highest, Lowest, Narrow, Uniform};
    let shapes = [Uniform, Lowest, Highest, Narrow, Uniform, Extremes];
    let family = shapes.get(turn).map_or(SpecFamily::mixed(), |&it| SpecFamily::with_shape(it));
    let count_mode = if turn < 12 { CountMode::EarliestFirst } else { CountMode::Random };
    // Without counts, the size is that of the values, which are to use all of their range.
    let size = if model.size_metric == SizeMetric::Counts { size } else { model.largest_size };
    let plan = InputPlan { max_values, ..InputPlan::new(family, size, count_mode) };
    let mut attempt = Attempt::new(model, plan, Constants::NONE, seed.nth(turn as u64));
    let text = attempt.run().ok().map(|generated| generated.text);
    let written = text.as_ref().unwrap_or(&attempt.writer.text).len();
    TrialInput { text, work: written + attempt.effort }
}

/// Makes inputs of a spec that is known to be satisfiable.
#[derive(Clone, Copy)]
pub(in crate::spec) struct Generator<'a> {
    pub model: &'a Model,
    pub smallest: &'a Generated,
    pub max_value: Option<u64>,
    pub constants: &'a Constants,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Generator<'a> {
    fn runner(self, seed: Seed) -> AttemptRunner<'a> {
        let Self { constants, is_cancelled, .. } = self;
        AttemptRunner { constants, is_cancelled, ..AttemptRunner::new(self.model, seed) }
    }

    /// Follows `plan` if it can, and otherwise relaxes it step by step. Unless it has a higher cap,
    /// its target size is one.
    pub(super) fn make(self, mut plan: InputPlan, seed: Seed) -> Generated {
        let (target_size, mut rng) = (plan.target_size, Rng::for_specs(seed.named("retreat")));
        let own_cap = if plan.cap == NO_CAP { 0 } else { plan.cap };
        plan.cap = target_size.max(self.smallest.size).max(own_cap);
        plan.max_value = self.max_value.map(Int::from);
        let mut runner = self.runner(seed);
        for tries in 1..=MAX_TRIES {
            if let Some(generated) = runner.attempt(plan) {
                return generated;
            }
            plan.prefer_simple = tries >= 2;
            plan.style.take_if(|_| tries >= 3);
            if tries >= 4 {
                plan.count_mode = rng.choose(&[
                    CountMode::Random,
                    CountMode::OneLargeTest,
                    CountMode::Balanced,
                    CountMode::EarliestFirst,
                ]);
            }
            if tries >= 8 {
                plan.family = SpecFamily::mixed();
            }
            // Failed attempts at large inputs use up the work limit, so the size falls sooner then.
            if tries >= 12 || runner.work > MAX_WORK / 4 {
                plan.target_size = rng.log_uniform(Interval::new(0, plan.cap));
            }
        }
        self.smallest.clone()
    }

    pub(in crate::spec) fn sample(
        self,
        family: Option<&'static SpecFamily>,
        size: Option<u64>,
        seed: Seed,
    ) -> Generated {
        let mut rng = Rng::for_specs(seed.named("plan"));
        let family = family.unwrap_or_else(|| self.random_family(&mut rng));
        let largest = self.model.largest_size;
        let target_size = match (size, self.model.size_metric) {
            (Some(size), _) => size.into(),
            (None, SizeMetric::Distance) => largest,
            (None, SizeMetric::Counts) => rng.log_uniform(Interval::new(largest.min(3), largest)),
        };
        // Small counts can all be had at once, even where they share a bound.
        let count_mode = if target_size <= largest.isqrt() {
            CountMode::Balanced
        } else {
            rng.choose(&[CountMode::OneLargeTest, CountMode::Balanced, CountMode::EarliestFirst])
        };
        self.make(InputPlan::new(family, target_size, count_mode), seed)
    }

    /// Valid inputs that reach `bound`, small ones first. It gives up soon on a bound that none can reach.
    pub(super) fn inputs_reaching(
        self,
        bound: Bound,
        cap: Int,
        seed: Seed,
    ) -> impl Iterator<Item = Generated> {
        use CountMode::{Balanced, EarliestFirst, OneLargeTest, Random};
        let (model, mut runner) = (self.model, self.runner(seed));
        let shapes = [ValueShape::Uniform, ValueShape::Highest, ValueShape::Lowest];
        let sizes = [cap.min(8), 1, cap].into_iter();
        let (cap, max_value) = (cap.max(self.smallest.size), self.max_value.map(Int::from));
        sizes.flat_map(|size| (0..6).map(move |turn| (size, turn))).filter_map(
            move |(size, turn)| {
                let family = SpecFamily::with_shape(shapes[turn % 3]);
                let count_mode = [OneLargeTest, EarliestFirst, Balanced, Random][turn % 4];
                let plan = InputPlan::new(family, size, count_mode);
                let plan = InputPlan {
                    target_bound: Some(bound),
                    edition: Edition::Second,
                    cap,
                    max_value,
                    ..plan
                };
                let input = (runner.work <= MAX_WORK / 2).then(|| runner.attempt(plan))??;
                let reached = validate(model, input.text.as_bytes()).ok()?;
                reached.has(bound).then_some(input)
            },
        )
    }

    fn random_family(self, rng: &mut Rng) -> &'static SpecFamily {
        match rng.below(10) {
            0 => SpecFamily::with_shape(ValueShape::Uniform),
            1 => SpecFamily::with_shape(ValueShape::Narrow),
            2 => SpecFamily::with_shape(ValueShape::Modest),
            3 | 4 => SpecFamily::mixed(),
            _ => rng.choose(&SpecFamily::of_first_edition(self.model)),
        }
    }

    /// Of every 64 inputs, 48 are tiny, 8 small, 7 of any size and one as large as the ceiling. The
    /// ceiling grows geometrically over the first `RAMP` inputs, so that a slow reference times out
    /// on a modest input first.
    pub(in crate::spec) fn stress(self, seed: Seed, index: u64, size_cap: u64) -> Generated {
        const RAMP: u64 = 255;
        let seed = seed.nth(index);
        let mut rng = Rng::for_specs(seed.named("plan"));
        let cap = self.model.largest_size.min(size_cap.into());
        let digits = u64::from(self.model.largest_size.ilog2());
        let ceiling = if index < RAMP { cap.min(4 << (digits * index / RAMP)) } else { cap };
        let up_to = |most: Int| Interval::new(1, most.max(1));
        // There are few inputs of size 1 or 2, and random counts still give them now and then.
        let tiny = Interval::new((1 + index / 12).min(4).into(), (2 + index / 6).min(9).into());
        let (target_size, count_mode) = match index % 64 {
            63 => (
                ceiling,
                rng.choose(&[
                    CountMode::OneLargeTest,
                    CountMode::OneLargeTest,
                    CountMode::EarliestFirst,
                ]),
            ),
            turn if turn % 8 == 7 && index < RAMP => (ceiling, CountMode::Random),
            turn if turn % 8 == 7 => (rng.log_uniform(up_to(ceiling)), CountMode::Random),
            // A spec without counts has few tiny inputs, and its large ones cost no more to run.
            turn if self.model.size_metric == SizeMetric::Distance => match turn % 4 {
                1 => (ceiling, CountMode::Random),
                3 => (rng.log_uniform(up_to(ceiling)), CountMode::Random),
                _ => ((4 + index.min(96)).into(), CountMode::Random),
            },
            turn if turn % 8 == 3 => (rng.int_in(up_to(ceiling.min(40))), CountMode::Random),
            _ => (rng.int_in(tiny), CountMode::Random),
        };
        self.make(
            InputPlan::new(self.random_family(&mut rng), target_size.min(cap), count_mode),
            seed,
        )
    }
}
