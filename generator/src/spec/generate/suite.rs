//! The default suite: every family small and large, then a case for each bound still unreached.

use std::collections::HashSet;

use super::edges::Layout;
use super::family::{Recipe, Theme};
use super::pattern::Shape;
use super::schedule::{Maker, Search};
use super::{Fill, Plan};
use crate::spec::interval::Int;
use crate::spec::model::Role;
use crate::spec::reach::{Bound, BoundsReached};
use crate::spec::read::validate;
use crate::{NamedInput, Seed};

/// Once the suite is this long, the remaining large cases are made at a fraction of the size.
const FULL_SIZE_BYTES: usize = 20 << 20;
const SMALL: Int = 8;

struct Suite<'a> {
    maker: Maker<'a>,
    seed: Seed,
    cases: Vec<NamedInput>,
    hashes: HashSet<blake3::Hash>,
    reached: BoundsReached,
    bytes: usize,
}

pub(in crate::spec) fn suite(maker: Maker, seed: Seed) -> Vec<NamedInput> {
    let model = maker.model;
    let mut suite = Suite {
        maker,
        seed,
        cases: Vec::new(),
        hashes: HashSet::new(),
        reached: BoundsReached::default(),
        bytes: 0,
    };
    suite.add("smallest".to_owned(), maker.smallest.text.clone());
    let (largest, recipes) = (model.largest_size, Recipe::all_for(model));
    let random = Recipe::with_shape(Shape::Uniform);
    for recipe in &recipes {
        suite.make("small", Plan::new(recipe, SMALL.min(largest), Fill::Even));
    }
    for recipe in [random, Recipe::mixed()] {
        let aim = (SMALL * largest).isqrt().min(largest);
        suite.make("medium", Plan::new(recipe, aim, Fill::Even));
    }
    if (model.variables.iter()).any(|variable| variable.role == Role::Rival) {
        suite.make("many-parts", Plan::new(random, largest, Fill::Wide));
        suite.make("one-part", Plan::new(random, largest, Fill::Deep));
        suite.make("even-parts", Plan::new(random, largest, Fill::Even));
    }
    // One long test is the hardest, but a grid of one row is not.
    let has_grid = (recipes.iter()).any(|recipe| matches!(recipe.theme, Theme::Grid(_)));
    let fill = if has_grid { Fill::Even } else { Fill::Deep };
    let mut by_worth = recipes;
    by_worth.sort_by_key(|recipe| worth(recipe));
    for recipe in by_worth {
        let aim = match suite.bytes {
            ..FULL_SIZE_BYTES => largest,
            _ => (largest / 16).max(SMALL),
        };

        let tier = if aim == largest { "largest" } else { "large" };
        suite.make(tier, Plan::new(recipe, aim, fill));
    }
    // One search serves all bounds, so that those which cannot be reached cost a bounded time.
    let mut search = Search::new(model, seed.named("bounds"));
    for aim in [SMALL, largest] {
        for bound in suite.reached.missing(model) {
            suite.reach(bound, aim, &mut search);
        }
    }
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
    fn make(&mut self, tier: &str, plan: Plan) {
        let name = format!("{tier}-{}", plan.recipe.name);
        let made = self.maker.make(plan, self.seed.named(&name));
        self.add(name, made.text);
    }

    fn add(&mut self, name: String, text: String) {
        if let Ok(reached) = validate(self.maker.model, text.as_bytes())
            && self.hashes.insert(blake3::hash(text.as_bytes()))
        {
            self.reached.merge(&reached);
            self.bytes += text.len();
            let name = format!("secret/{name}");
            self.cases.push(NamedInput { name, text });
        }
    }

    fn reach(&mut self, bound: Bound, aim: Int, search: &mut Search) {
        let model = self.maker.model;
        let fills = [Fill::Deep, Fill::Wide, Fill::Even, Fill::Loose];
        let shapes = [Shape::Uniform, Shape::Highest, Shape::Lowest];
        for turn in 0..fills.len() * shapes.len() {
            if self.reached.has(bound) {
                return;
            }
            let recipe = Recipe::with_shape(shapes[turn % shapes.len()]);
            let mut plan = Plan::new(recipe, aim, fills[turn % fills.len()]);
            plan.pin = Some(bound);
            if let Some(made) = search.attempt(plan)
                && validate(model, made.text.as_bytes()).is_ok_and(|reached| reached.has(bound))
            {
                self.add(self.name_for(bound), made.text);
            }
        }
    }

    /// As in `bound-n-upper`. Two values may share a name, and a name may differ only in case.
    fn name_for(&self, bound: Bound) -> String {
        let subject = self.maker.model.labels[bound.span.0]
            .subject
            .to_ascii_lowercase();
        let words = subject.split(|character: char| !character.is_ascii_alphanumeric());
        let fillers = ["", "the", "of", "in"];
        let words = words.filter(|word| !fillers.contains(word));
        let words: Vec<_> = ["bound"]
            .into_iter()
            .chain(words)
            .chain([bound.side.name()])
            .collect();
        let name = words.join("-").replace("-a-value-", "-");
        let taken = format!("secret/{name}");
        match (self.cases.iter()).any(|case| case.name == taken) {
            true => format!("{name}-{}", bound.span.0),
            false => name,
        }
    }
}
