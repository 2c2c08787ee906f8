//! The new inputs that a search asks for.

use super::attempt::Generated;
use super::family::{Edition, FamilyKind, SpecFamily};
use super::pattern::ValueShape;
use super::plan::{CountMode, InputPlan, NO_CAP};
use super::schedule::Generator;
use super::style::Theme;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::bounds::{Bound, BoundsReached};
use crate::spec::model::{Model, Role, SizeMetric};
use crate::spec::var::VarId;

/// Sizes of small inputs, counted from the spec's least.
const SMALL_SIZES: [Int; 16] = [2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 10, 12, 16];
const MEDIUM_SIZES: Interval = Interval::new(10, 1000);
const RAMP_STEPS: u32 = 5;

/// What kind of input to draw. It serves the grader, and is not part of the promised interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A small one; the lower the number, the smaller, up to about ten.
    Small(u64),
    /// Long enough for many steps, and still quick to run.
    Medium,
    /// Often as large as allowed.
    Large,
    /// Plain values, at one of a few sizes on the way to the largest. They are numbered from 1.
    Ramp(u32),
    /// One of the spec's bounds, or one of its families at full size. They are numbered from 0.
    Extreme(usize),
    /// As large as allowed, with a length of its own for each count.
    Sized,
}

/// What two inputs share if one is drawn like the other. It serves the grader, and is not promised.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    /// The name of the other's family.
    pub family: &'static str,
    /// The seed of the first input in that line.
    pub style: Seed,
}

#[derive(Clone, Copy)]
enum Extreme {
    Family(&'static SpecFamily),
    Bound(Bound),
}

/// The likeliest to show a bug come first.
fn extremes(model: &Model) -> Vec<Extreme> {
    let mut families = SpecFamily::all_for(model);
    families.retain(|family| !matches!(family.kind, FamilyKind::Varied(_)));
    families.sort_by_key(|family| family.priority());
    let (first, rest) = families.split_at(families.partition_point(|family| family.priority() < 3));
    let bounds = BoundsReached::default().missing(model).into_iter().map(Extreme::Bound);
    let as_extremes =
        |families: &[_]| families.iter().copied().map(Extreme::Family).collect::<Vec<_>>();
    [as_extremes(first), bounds.collect(), as_extremes(rest)].concat()
}

/// Small inputs come first, since they find most bugs at once. The ramp lets a slow reference time out
/// on a modest input, before every bound and every family at full size.
pub(in crate::spec) fn opening(model: &Model) -> Vec<Aim> {
    let small = (0..if model.has_counts() { 20 } else { 8 }).map(Aim::Small);
    let ramp = (1..RAMP_STEPS).map(Aim::Ramp);
    small.chain(ramp).chain((0..extremes(model).len()).map(Aim::Extreme)).collect()
}

impl Generator<'_> {
    pub(in crate::spec) fn draw(
        self,
        aim: Aim,
        like: Option<Likeness>,
        size_cap: u64,
        seed: Seed,
    ) -> Generated {
        let rng = &mut Rng::for_specs(seed.named("plan"));
        let cap = self.model.largest_size.min(size_cap.into());
        let plan = match aim {
            Aim::Small(number) => self.small_plan(number, cap, rng),
            Aim::Medium => self.medium_plan(cap, rng),
            Aim::Large => self.large_plan(cap, rng),
            Aim::Ramp(step) => {
                let size = 2 << (self.model.largest_size.ilog2() * step / RAMP_STEPS);
                InputPlan::new(
                    SpecFamily::with_shape(ValueShape::Uniform),
                    size,
                    CountMode::OneLargeTest,
                )
            }
            Aim::Extreme(number) => {
                let extremes = extremes(self.model);
                match extremes[number % extremes.len()] {
                    Extreme::Family(family) => InputPlan::new(family, cap, CountMode::OneLargeTest),
                    Extreme::Bound(bound) => match self.inputs_reaching(bound, cap, seed).next() {
                        Some(input) => return input,
                        None => self.medium_plan(cap, rng),
                    },
                }
            }
            Aim::Sized => InputPlan::new(self.any_family(rng), cap, CountMode::Own),
        };
        let target_size = plan.target_size.min(cap);
        let family = like.and_then(|like| SpecFamily::named(like.family)).unwrap_or(plan.family);
        // A word needs room, whatever the other counts are.
        let own_cap = if family.kind == FamilyKind::Varied(Theme::Constants) && plan.cap == NO_CAP {
            cap.min(100)
        } else {
            plan.cap
        };
        let style = Some(like.map_or(seed, |like| like.style));
        self.make(
            InputPlan {
                edition: Edition::Second,
                family,
                style,
                target_size,
                cap: own_cap,
                ..plan
            },
            seed,
        )
    }

    fn above_least(self, size: Int) -> Int {
        size + (self.smallest.size - 2).max(0)
    }

    fn small_size(self, rng: &mut Rng) -> Int {
        self.above_least(rng.choose(&SMALL_SIZES))
    }

    fn small_plan(self, number: u64, cap: Int, rng: &mut Rng) -> InputPlan {
        let family = self.any_family(rng);
        let size = match self.model.size_metric {
            _ if number < 10 => self.above_least(2 + Int::from(number / 2)),
            SizeMetric::Counts => self.small_size(rng),
            // Without counts, a large input is as short as a small one.
            SizeMetric::Distance => {
                let any = rng.log_uniform(Interval::new(1, cap));
                rng.choose(&[cap, cap, any, 30, 300])
            }
        };
        // A problem with a low bound may take exponential time, and near that bound no input is quick.
        let quick =
            if self.model.has_counts() { (cap / 3 * 2).max(self.above_least(8)) } else { cap };
        match self.lopsided(size.min(self.above_least(6)), rng) {
            lopsided if number >= 10 && self.model.has_counts() && rng.one_in(3) => {
                InputPlan::new(family, quick.min(size * rng.choose(&[2, 2, 3, 4])), lopsided)
            }
            _ => InputPlan::new(family, quick.min(size), CountMode::Own),
        }
    }

    fn medium_plan(self, cap: Int, rng: &mut Rng) -> InputPlan {
        let sizes =
            Interval::new(self.above_least(MEDIUM_SIZES.low), self.above_least(MEDIUM_SIZES.high));
        let size = match self.model.size_metric {
            SizeMetric::Counts => self.any_size(sizes, cap, rng),
            SizeMetric::Distance => cap,
        };
        let count_mode =
            if rng.one_in(2) { self.lopsided(self.small_size(rng), rng) } else { CountMode::Own };
        InputPlan::new(self.any_family(rng), size, count_mode)
    }

    fn large_plan(self, cap: Int, rng: &mut Rng) -> InputPlan {
        use CountMode::{Balanced, EarliestFirst, OneLargeTest, Own};
        let sizes = Interval::new(MEDIUM_SIZES.high, cap);
        let size = if rng.one_in(2) { cap } else { self.any_size(sizes, cap, rng) };
        let lopsided = self.lopsided(self.small_size(rng), rng);
        let count_mode =
            rng.choose(&[OneLargeTest, OneLargeTest, Balanced, EarliestFirst, Own, lopsided]);
        let families = SpecFamily::all_for(self.model);
        let family = (0..2).map(|_| rng.choose(&families)).min_by_key(|family| family.priority());
        let family = family.filter(|_| rng.one_in(2)).unwrap_or_else(|| self.any_family(rng));
        InputPlan::new(family, size, count_mode)
    }

    /// Often at or next to a power of two or a number from the programs, where blocks and arrays end.
    fn any_size(self, sizes: Interval, cap: Int, rng: &mut Rng) -> Int {
        let sizes = Interval::new(sizes.low.min(cap / 2).max(1), sizes.high.min(cap).max(1));
        let factor = rng.log_uniform(Interval::new(0, sizes.high / sizes.low - 1));
        let size = sizes.clamp(sizes.low * (factor + 1) + rng.int_in(Interval::new(0, sizes.low)));
        match rng.below(6) {
            0 => (1 << size.ilog2()) + rng.choose(&[-1, 0, 1]),
            1 => self.constants.number(sizes, 1, rng).unwrap_or(size),
            _ => size,
        }
    }

    /// Many small tests in one file, or many queries on a small array.
    fn lopsided(self, short: Int, rng: &mut Rng) -> CountMode {
        let variables = (1..self.model.variables.len()).map(VarId);
        let counts: Vec<_> = variables.filter(|&var| self.model[var].role != Role::Value).collect();

        rng.try_choose(&counts).map_or(CountMode::Own, |long| CountMode::Lopsided { long, short })
    }

    fn any_family(self, rng: &mut Rng) -> &'static SpecFamily {
        SpecFamily::with_theme(match rng.below(20) {
            0..3 => return rng.choose(&SpecFamily::all_for(self.model)),
            3..7 if !self.constants.is_empty() => Theme::Constants,
            7 | 8 => Theme::Relations,
            9 | 10 => Theme::Magnitudes,
            11 => Theme::Clusters,
            _ => Theme::Any,
        })
    }
}
