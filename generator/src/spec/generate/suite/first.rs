//! The first edition of the default suite: every family small and large, then a case for each bound still unreached.

use std::collections::HashSet;

use super::naming::bound_name;
use crate::inputs::NamedInput;
use crate::interval::Int;
use crate::seed::Seed;
use crate::spec::bounds::{Bound, BoundsReached};
use crate::spec::generate::family::SpecFamily;
use crate::spec::generate::pattern::ValueShape;
use crate::spec::generate::plan::{CountMode, InputPlan};
use crate::spec::generate::schedule::{AttemptRunner, Generator};
use crate::spec::model::Role;
use crate::spec::read::validate;

/// Once the suite is this long, the remaining large cases are made at a fraction of the size.
const FULL_SIZE_BYTES: usize = 20 << 20;
const SMALL: Int = 8;
/// Bounds that cannot be reached must not take long to give up on.
const WORK_PER_BOUND: usize = 3_000_000;
const WORK_FOR_ALL_BOUNDS: usize = 100_000_000;

struct Suite<'a> {
    generator: Generator<'a>,
    seed: Seed,
    cases: Vec<NamedInput>,
    hashes: HashSet<blake3::Hash>,
    reached: BoundsReached,
    bytes: usize,
}

pub(in crate::spec) fn first_edition(generator: Generator, seed: Seed) -> Vec<NamedInput> {
    let mut suite = Suite {
        generator,
        seed,
        cases: Vec::new(),
        hashes: HashSet::new(),
        reached: BoundsReached::default(),
        bytes: 0,
    };
    suite.add("smallest".to_owned(), generator.smallest.text.clone());
    suite.add_small_and_medium();
    suite.add_shared_bound_cases();
    suite.add_largest();
    suite.add_missing_bounds();
    suite.cases
}

impl Suite<'_> {
    fn add_small_and_medium(&mut self) {
        let largest = self.generator.model.largest_size;
        for family in SpecFamily::of_first_edition(self.generator.model) {
            self.make("small", InputPlan::new(family, SMALL.min(largest), CountMode::Balanced));
        }
        for family in [SpecFamily::with_shape(ValueShape::Uniform), SpecFamily::mixed()] {
            let target_size = (SMALL * largest).isqrt().min(largest);
            self.make("medium", InputPlan::new(family, target_size, CountMode::Balanced));
        }
    }

    /// Where counts share a bound, as under `n*m <= 1e6`, adds the other ways to split it.
    fn add_shared_bound_cases(&mut self) {
        let model = self.generator.model;
        if model.variables.iter().any(|variable| variable.role >= Role::Term) {
            let random = SpecFamily::with_shape(ValueShape::Uniform);
            self.make("wide", InputPlan::new(random, model.largest_size, CountMode::EarliestFirst));
            self.make("balanced", InputPlan::new(random, model.largest_size, CountMode::Balanced));
        }
    }

    fn add_largest(&mut self) {
        let largest = self.generator.model.largest_size;
        let mut families = SpecFamily::of_first_edition(self.generator.model);
        families.sort_by_key(|family| family.priority());
        for family in families {
            let target_size = match self.bytes / FULL_SIZE_BYTES {
                0 => largest,
                1 => (largest / 16).max(SMALL),
                _ => (largest / 256).max(SMALL),
            };
            let tier = if target_size == largest { "largest" } else { "large" };
            self.make(tier, InputPlan::new(family, target_size, CountMode::OneLargeTest));
        }
    }

    fn add_missing_bounds(&mut self) {
        let model = self.generator.model;
        let mut work = 0;
        for target_size in [SMALL, 1, model.largest_size] {
            for bound in self.reached.missing(model) {
                if work < WORK_FOR_ALL_BOUNDS {
                    work += self.add_case_reaching(bound, target_size);
                }
            }
        }
    }

    fn make(&mut self, tier: &str, plan: InputPlan) {
        let name = format!("{tier}-{}", plan.family.name);
        let generated = self.generator.make(plan, self.seed.named(&name));
        self.add(name, generated.text);
    }

    fn add(&mut self, name: String, text: String) {
        if self.hashes.insert(blake3::hash(text.as_bytes())) {
            let reached = validate(self.generator.model, text.as_bytes());
            self.reached.merge(&reached.unwrap_or_default());
            self.bytes += text.len();
            let name = format!("secret/{name}");
            self.cases.push(NamedInput { name, text });
        }
    }

    /// Adds a case that reaches `bound` if it finds one, and gives the work that this took.
    fn add_case_reaching(&mut self, bound: Bound, target_size: Int) -> usize {
        let model = self.generator.model;
        let name = bound_name(model, bound, &self.cases);
        let mut runner = AttemptRunner::new(model, self.seed.named(&name));
        let count_modes = [
            CountMode::OneLargeTest,
            CountMode::EarliestFirst,
            CountMode::Balanced,
            CountMode::Random,
        ];
        let shapes = [ValueShape::Uniform, ValueShape::Highest, ValueShape::Lowest];
        for turn in 0..count_modes.len() * shapes.len() {
            if self.reached.has(bound) || runner.work > WORK_PER_BOUND {
                break;
            }
            let family = SpecFamily::with_shape(shapes[turn % shapes.len()]);
            let mut plan =
                InputPlan::new(family, target_size, count_modes[turn % count_modes.len()]);
            plan.target_bound = Some(bound);
            if let Some(generated) = runner.attempt(plan)
                && validate(model, generated.text.as_bytes())
                    .is_ok_and(|reached| reached.has(bound))
            {
                self.add(name.clone(), generated.text);
            }
        }
        runner.work
    }
}
