//! The default suite: every family small and large, then a case for each bound still unreached.

use std::collections::HashSet;

use super::edges::Layout;
use super::family::{Recipe, Theme};
use super::pattern::Shape;
use super::plan::{Fill, Plan};
use super::schedule::{Maker, Search};
use crate::inputs::NamedInput;
use crate::interval::Int;
use crate::seed::Seed;
use crate::spec::model::Role;
use crate::spec::reach::{Bound, BoundsReached};
use crate::spec::read::validate;

/// Once the suite is this long, the remaining large cases are made at a fraction of the size.
const FULL_SIZE_BYTES: usize = 20 << 20;
const SMALL: Int = 8;
/// Bounds that cannot be reached must not take long to give up on.
const WORK_PER_BOUND: usize = 3_000_000;
const WORK_FOR_ALL_BOUNDS: usize = 100_000_000;

struct Suite<'a> {
    maker: Maker<'a>,
    seed: Seed,
    cases: Vec<NamedInput>,
    hashes: HashSet<blake3::Hash>,
    reached: BoundsReached,
    bytes: usize,
}

pub(in crate::spec) fn suite(maker: Maker, seed: Seed) -> Vec<NamedInput> {
    let mut suite = Suite {
        maker,
        seed,
        cases: Vec::new(),
        hashes: HashSet::new(),
        reached: BoundsReached::default(),
        bytes: 0,
    };
    suite.add("smallest".to_owned(), maker.smallest.text.clone());
    suite.add_small_and_medium();
    suite.add_shared_bound_cases();
    suite.add_largest();
    suite.add_missing_bounds();
    suite.cases
}

/// Lower for the families that gain most from the full size.
fn worth(recipe: &Recipe) -> u8 {
    match recipe.theme {
        Theme::Values(Shape::Uniform | Shape::Highest) | Theme::Edges(Layout::Path) => 0,
        Theme::Edges(_) | Theme::Grid(_) => 1,
        Theme::Values(Shape::Lowest | Shape::Ascending | Shape::Descending) => 2,
        _ => 3,
    }
}

impl Suite<'_> {
    fn add_small_and_medium(&mut self) {
        let largest = self.maker.model.largest_size;
        for recipe in Recipe::all_for(self.maker.model) {
            self.make("small", Plan::new(recipe, SMALL.min(largest), Fill::Even));
        }
        for recipe in [Recipe::with_shape(Shape::Uniform), Recipe::mixed()] {
            let aim = (SMALL * largest).isqrt().min(largest);
            self.make("medium", Plan::new(recipe, aim, Fill::Even));
        }
    }

    /// Where counts share a bound, as under `n*m <= 1e6`, adds the other ways to split it.
    fn add_shared_bound_cases(&mut self) {
        let model = self.maker.model;
        if model.variables.iter().any(|variable| variable.role >= Role::Term) {
            let random = Recipe::with_shape(Shape::Uniform);
            self.make("wide", Plan::new(random, model.largest_size, Fill::Wide));
            self.make("balanced", Plan::new(random, model.largest_size, Fill::Even));
        }
    }

    fn add_largest(&mut self) {
        let largest = self.maker.model.largest_size;
        let mut recipes = Recipe::all_for(self.maker.model);
        recipes.sort_by_key(|recipe| worth(recipe));
        for recipe in recipes {
            let aim = match self.bytes / FULL_SIZE_BYTES {
                0 => largest,
                1 => (largest / 16).max(SMALL),
                _ => (largest / 256).max(SMALL),
            };
            let tier = if aim == largest { "largest" } else { "large" };
            self.make(tier, Plan::new(recipe, aim, Fill::Deep));
        }
    }

    fn add_missing_bounds(&mut self) {
        let model = self.maker.model;
        let mut work = 0;
        for aim in [SMALL, 1, model.largest_size] {
            for bound in self.reached.missing(model) {
                if work < WORK_FOR_ALL_BOUNDS {
                    work += self.reach(bound, aim);
                }
            }
        }
    }

    fn make(&mut self, tier: &str, plan: Plan) {
        let name = format!("{tier}-{}", plan.recipe.name);
        let made = self.maker.make(plan, self.seed.named(&name));
        self.add(name, made.text);
    }

    fn add(&mut self, name: String, text: String) {
        if self.hashes.insert(blake3::hash(text.as_bytes())) {
            let reached = validate(self.maker.model, text.as_bytes());
            self.reached.merge(&reached.unwrap_or_default());
            self.bytes += text.len();
            let name = format!("secret/{name}");
            self.cases.push(NamedInput { name, text });
        }
    }

    /// Adds a case that reaches `bound` if it finds one, and gives the work that this took.
    fn reach(&mut self, bound: Bound, aim: Int) -> usize {
        let model = self.maker.model;
        let name = self.name_for(bound);
        let mut search = Search::new(model, self.seed.named(&name));
        let fills = [Fill::Deep, Fill::Wide, Fill::Even, Fill::Loose];
        let shapes = [Shape::Uniform, Shape::Highest, Shape::Lowest];
        for turn in 0..fills.len() * shapes.len() {
            if self.reached.has(bound) || search.work > WORK_PER_BOUND {
                break;
            }
            let recipe = Recipe::with_shape(shapes[turn % shapes.len()]);
            let mut plan = Plan::new(recipe, aim, fills[turn % fills.len()]);
            plan.pin = Some(bound);
            if let Some(made) = search.attempt(plan)
                && validate(model, made.text.as_bytes()).is_ok_and(|reached| reached.has(bound))
            {
                self.add(name.clone(), made.text);
            }
        }
        search.work
    }

    /// As in `bound-n-upper`. Two values may share a name, and a name may differ only in case.
    fn name_for(&self, bound: Bound) -> String {
        let subject = self.maker.model.labels[bound.span.0].subject.to_ascii_lowercase();
        let words = subject.split(|character: char| !character.is_ascii_alphanumeric());
        let fillers = ["", "the", "of", "in"];
        let words = words.filter(|word| !fillers.contains(word));
        let words: Vec<_> = ["bound"].into_iter().chain(words).chain([bound.side.name()]).collect();
        let name = words.join("-").replace("-a-value-", "-");
        let taken = format!("secret/{name}");
        if self.cases.iter().any(|case| case.name == taken) {
            format!("{name}-{}", bound.span.0)
        } else {
            name
        }
    }
}
