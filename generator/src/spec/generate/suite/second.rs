//! The second edition of the default suite: many small and medium cases, then every family at full
//! size and every bound. A case that the validator refuses is drawn again, and failing that is made
//! by changing one that it accepted.

use std::collections::HashSet;

use rayon::prelude::*;

use super::naming::bound_name;
use crate::change::Change;
use crate::constants::Constants;
use crate::inputs::{NamedInput, RequestError};
use crate::interval::Int;
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::bounds::BoundsReached;
use crate::spec::change::changed;
use crate::spec::generate::draw::{Aim, Likeness};
use crate::spec::generate::family::{Edition, SpecFamily};
use crate::spec::generate::pattern::ValueShape;
use crate::spec::generate::plan::{CountMode, InputPlan};
use crate::spec::generate::schedule::Generator;
use crate::spec::model::Role;
use crate::spec::read::validate;

const SMALL_CASES: usize = 120;
const MEDIUM_CASES: usize = 50;
const LARGE_CASES: usize = 8;
const SAMPLE_CASES: usize = 80;
const WAVE_CASES: usize = 20;
const SAMPLE_WAVES: usize = 16;
/// A case is drawn afresh this often, and then changed from another up to `TRIES` times in all.
const FRESH_TRIES: u64 = 4;
const TRIES: u64 = 10;
/// Large cases cost too much for that many.
const LARGE_FRESH_TRIES: u64 = 2;
const GROWING_TRIES: u64 = 4;
/// Once the validator has refused a large case, a family is first shown to it at this size.
const TRIAL_SIZE: Int = 60;
/// This many refused large cases are replaced by growing a small one.
const MAX_GROWN: usize = 8;
/// Once the suite is this long, the remaining large cases are made at a fraction of the size.
const FULL_SIZE_BYTES: usize = 20 << 20;
/// How much longer than the shortest input one may be, to be changed.
const PARENT_BYTES: usize = 4000;
/// A validator that leaves fewer cases than this has starved the suite.
const LEAST_CASES: usize = 20;

/// Whether the problem's validators accept an input; `None` if they have failed, and all must stop.
type Validator<'a> = &'a (dyn Fn(&str) -> Option<bool> + Sync);

#[derive(Clone, Copy)]
enum Recipe {
    Drawn(Aim),
    Planned(InputPlan),
}

/// An input for the validator to see.
struct Offer {
    name: String,
    text: String,
    likeness: Option<Likeness>,
}

impl Offer {
    fn new(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), text, likeness: None }
    }
}

struct Suite<'a> {
    generator: Generator<'a>,
    validator: Validator<'a>,
    seed: Seed,
    samples: &'a [String],
    cases: Vec<NamedInput>,
    /// Of the cases that were drawn.
    likenesses: Vec<Likeness>,
    /// Of every input that was offered to the validator.
    offered: HashSet<blake3::Hash>,
    refused: usize,
    /// How many large cases were refused.
    refused_large: usize,
    reached: BoundsReached,
    bytes: usize,
}

pub(in crate::spec) fn second_edition(
    generator: Generator,
    seed: Seed,
    samples: &[String],
    validator: Validator,
) -> Result<Vec<NamedInput>, RequestError> {
    let mut suite = Suite {
        generator,
        validator,
        seed,
        samples,
        cases: Vec::new(),
        likenesses: Vec::new(),
        offered: HashSet::new(),
        refused: 0,
        refused_large: 0,
        reached: BoundsReached::default(),
        bytes: 0,
    };
    suite.fill().ok_or_else(|| RequestError("the validator failed".to_owned()))?;
    let (made, refused) = (suite.cases.len(), suite.refused);
    if made < LEAST_CASES && refused > 10 * made {
        return Err(RequestError(format!(
            "the default suite cannot be filled: the validator accepts {made} of {} inputs of the spec",
            made + refused
        )));
    }
    Ok(suite.cases)
}

impl Suite<'_> {
    fn fill(&mut self) -> Option<()> {
        let smallest = self.generator.smallest.text.clone();
        self.offer(vec![Offer::new("smallest", smallest)])?;
        let numbered = |tier: &str, count: usize, aim: fn(u64) -> Aim| -> Vec<_> {
            let case =
                |number| (format!("{tier}-varied-{number:03}"), Recipe::Drawn(aim(number as u64)));
            (1..=count).map(case).collect()
        };
        self.add_together(numbered("small", SMALL_CASES, Aim::Small))?;
        if self.refused > 0 {
            self.add_changed_samples()?;
        }
        if self.cases.is_empty() {
            return Some(());
        }
        self.add_together(numbered("medium", MEDIUM_CASES, |_| Aim::Medium))?;
        self.add_largest()?;
        for (name, recipe) in numbered("large", LARGE_CASES, |_| Aim::Large) {
            self.add_large(&name, recipe, self.affordable_size())?;
        }
        self.add_missing_bounds()
    }

    /// Works on all the cases at once, since each is quick to make and slow to validate.
    fn add_together(&mut self, mut wanted: Vec<(String, Recipe)>) -> Option<()> {
        let largest = self.generator.model.largest_size;
        for turn in 0..TRIES {
            let inputs = wanted.par_iter().filter_map(|(name, recipe)| {
                let seed = self.seed.named(name).nth(turn);
                let text = match (recipe, turn < FRESH_TRIES) {
                    (_, true) => return Some(self.fresh(name, *recipe, largest, turn)),
                    (Recipe::Drawn(Aim::Small(_)), _) => self.changed(false, largest, seed)?,
                    _ => self.changed(turn % 2 == 0, largest.min(300), seed)?,
                };
                Some(Offer::new(name, text))
            });
            let added = self.offer(inputs.collect())?;
            wanted.retain(|(name, _)| !added.contains(name));
        }
        Some(())
    }

    /// Samples keep the rules that only the validator knows. Each wave builds on the last.
    fn add_changed_samples(&mut self) -> Option<()> {
        let mut constants = Constants::default();
        constants.add_samples(self.samples.iter().map(String::as_str));
        let (first, model) = (self.cases.len(), self.generator.model);
        for wave in 0..SAMPLE_WAVES {
            let changed_so_far = self.cases[first..].iter().map(|case| &case.text);
            let parents: Vec<_> = self.samples.iter().chain(changed_so_far).collect();
            let wanted = (SAMPLE_CASES - (self.cases.len() - first)).min(WAVE_CASES);
            let inputs = (wave * WAVE_CASES..).take(wanted).filter_map(|number| {
                let name = format!("changed-sample-{:03}", number + 1);
                let rng = &mut Rng::for_specs(self.seed.named(&name));
                let (parent, donor) = (rng.try_choose(&parents)?, rng.try_choose(&parents)?);
                let change =
                    Change { donor, constants: &constants, ..Change::of(parent, Seed(rng.bits())) };
                let text = changed(model, &change)?.text;
                (!self.samples.contains(&text)).then(|| Offer::new(&name, text))
            });
            self.offer(inputs.collect())?;
        }
        Some(())
    }

    fn affordable_size(&self) -> Int {
        let largest = self.generator.model.largest_size;
        let share = [1, 16, 256][(self.bytes / FULL_SIZE_BYTES).min(2)];
        (largest / share).max(largest.min(1000))
    }

    fn add_largest(&mut self) -> Option<()> {
        let model = self.generator.model;
        let mut families = SpecFamily::all_for(model);
        families.sort_by_key(|family| family.priority());
        let planned = |family, size, count_mode| {
            Recipe::Planned(InputPlan {
                edition: Edition::Second,
                ..InputPlan::new(family, size, count_mode)
            })
        };
        // Where counts share a bound, as under `n*m <= 1e6`, there are other ways to split it.
        if model.variables.iter().any(|variable| variable.role >= Role::Term) {
            let (random, size) = (SpecFamily::with_shape(ValueShape::Uniform), model.largest_size);
            self.add_large("wide", planned(random, size, CountMode::EarliestFirst), size)?;
            self.add_large("balanced", planned(random, size, CountMode::Balanced), size)?;
        }
        for family in families {
            let size = self.affordable_size();
            let tier = if size == model.largest_size { "largest" } else { "large" };
            let recipe = planned(family, size, CountMode::OneLargeTest);
            self.add_large(&format!("{tier}-{}", family.name), recipe, size)?;
        }
        Some(())
    }

    /// One that is refused makes way for a case that is grown from a small one.
    fn add_large(&mut self, name: &str, recipe: Recipe, size: Int) -> Option<()> {
        let (refused, mut is_promising) = (self.refused, true);
        for turn in 0..LARGE_FRESH_TRIES {
            if self.refused_large > 0 && size > TRIAL_SIZE {
                is_promising = (self.validator)(&self.fresh(name, recipe, TRIAL_SIZE, turn).text)?;
            }
            if is_promising && !self.offer(vec![self.fresh(name, recipe, size, turn)])?.is_empty() {
                return Some(());
            }
        }
        if is_promising && self.refused == refused {
            return Some(());
        }
        self.refused_large += 1;
        if self.refused_large > MAX_GROWN {
            return Some(());
        }
        let grown = format!("large-grown-{}", self.refused_large);
        for turn in 0..GROWING_TRIES {
            let text = self.changed(true, size, self.seed.named(&grown).nth(turn));
            if !self
                .offer(text.map(|text| Offer::new(&grown, text)).into_iter().collect())?
                .is_empty()
            {
                break;
            }
        }
        Some(())
    }

    fn add_missing_bounds(&mut self) -> Option<()> {
        let model = self.generator.model;
        for bound in self.reached.missing(model) {
            let name = bound_name(model, bound, &self.cases);
            let mut inputs =
                self.generator.inputs_reaching(bound, model.largest_size, self.seed.named(&name));
            while !self.reached.has(bound)
                && let Some(input) = inputs.next()
            {
                self.offer(vec![Offer::new(&name, input.text)])?;
            }
        }
        Some(())
    }

    /// After a refusal, every other try takes the styles of a case that was accepted.
    fn fresh(&self, name: &str, recipe: Recipe, size_cap: Int, turn: u64) -> Offer {
        let seed = self.seed.named(name).nth(turn);
        let aim = match recipe {
            Recipe::Drawn(aim) => aim,
            Recipe::Planned(plan) => {
                let plan = InputPlan { target_size: plan.target_size.min(size_cap), ..plan };
                return Offer::new(name, self.generator.make(plan, seed).text);
            }
        };
        let like = Rng::for_specs(seed.named("like")).try_choose(&self.likenesses);
        let like = like.filter(|_| turn % 2 == 1 && self.refused > 0);
        let drawn = self.generator.draw(aim, like, size_cap as u64, seed);
        let likeness = like.or(Some(Likeness { family: drawn.family.name, style: seed }));
        Offer { likeness, ..Offer::new(name, drawn.text) }
    }

    /// From two of the samples and the short cases so far.
    fn changed(&self, grows: bool, size_cap: Int, seed: Seed) -> Option<String> {
        let rng = &mut Rng::for_specs(seed.named("parents"));
        let texts = self.cases.iter().map(|case| &case.text).chain(self.samples);
        let shortest = texts.clone().map(String::len).min()?;
        let texts: Vec<_> = texts.filter(|text| text.len() <= shortest + PARENT_BYTES).collect();
        // A validator mostly lets trivial inputs through, so the longer of two is the better parent.
        let [first, second, donor] = [(); 3].map(|()| rng.choose(&texts));
        let parent = match self.samples.get(rng.below(self.samples.len())) {
            Some(sample) if rng.one_in(3) => sample,
            _ => std::cmp::max_by_key(first, second, |text| text.len()),
        };
        let change = Change { donor, grows, size_cap: size_cap as u64, ..Change::of(parent, seed) };
        Some(changed(self.generator.model, &change)?.text)
    }

    /// Adds those that are new and valid, and gives their names.
    fn offer(&mut self, mut inputs: Vec<Offer>) -> Option<HashSet<String>> {
        inputs.retain(|input| self.offered.insert(blake3::hash(input.text.as_bytes())));
        let verdicts: Vec<_> =
            inputs.par_iter().map(|input| (self.validator)(&input.text)).collect::<Option<_>>()?;
        let mut added = HashSet::new();
        for (Offer { name, text, likeness }, is_accepted) in inputs.into_iter().zip(verdicts) {
            if !is_accepted {
                self.refused += 1;
                continue;
            }
            self.reached
                .merge(&validate(self.generator.model, text.as_bytes()).unwrap_or_default());
            self.bytes += text.len();
            self.likenesses.extend(likeness);
            self.cases.push(NamedInput { name: format!("secret/{name}"), text });
            added.insert(name);
        }
        Some(added)
    }
}
