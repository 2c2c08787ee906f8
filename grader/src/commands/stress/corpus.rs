//! The inputs that a search keeps, to make others from.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use countercase_generator::{Operands, Seed};

use super::feature::{Feature, SHORT_BYTES};
use super::guide::Traces;
use crate::judge::GeneratedInput;

/// Of the short stored inputs, this many are kept whatever they show.
const MAX_STORED: usize = 64;
/// A parent is that of the rarest among this many features.
const CONTESTANTS: u64 = 6;

/// A valid input that the submission passed.
pub(super) struct Parent {
    pub(super) input: GeneratedInput,
    /// Where the line of its ancestors began.
    pub(super) root: Arc<str>,
    pub(super) comparisons: Vec<Operands>,
}

impl Parent {
    pub(super) fn new(
        input: &GeneratedInput,
        root: Option<&Arc<str>>,
        traces: &Traces,
    ) -> Arc<Self> {
        let compared =
            traces.submission.iter().chain(&traces.reference).flat_map(|it| &it.comparisons);
        // Counters that run up to a bound come within one of it, and tell nothing.
        let operands = compared.map(|it| it.operands).filter(|Operands([left, right])| {
            left.abs_diff(*right) > 1 || left != right && left.unsigned_abs() > 20
        });
        let root = root.cloned().unwrap_or_else(|| input.origin.as_str().into());
        Arc::new(Self { input: input.clone(), root, comparisons: operands.collect() })
    }

    pub(super) fn is_short(&self) -> bool {
        self.input.bytes.len() <= SHORT_BYTES
    }
}

struct Holder {
    parent: Arc<Parent>,
    /// How many inputs have shown the feature.
    hits: u64,
}

#[derive(Default)]
pub(super) struct Corpus {
    stored: Vec<Arc<Parent>>,
    /// Gives a feature's place among the holders.
    places: BTreeMap<Feature, usize>,
    holders: Vec<Holder>,
    /// The places of those that are kept for their length, and for their answer.
    by_length: Vec<usize>,
    by_answer: Vec<usize>,
}

fn pick<T>(items: &[T], seed: Seed) -> Option<&T> {
    items.get(seed.0.checked_rem(items.len() as u64)? as usize)
}

impl Corpus {
    pub(super) fn add(&mut self, parent: &Arc<Parent>, features: &[Feature], is_stored: bool) {
        if is_stored && parent.is_short() && self.stored.len() < MAX_STORED {
            self.stored.push(Arc::clone(parent));
        }
        for &feature in features {
            let place = *self.places.entry(feature).or_insert(self.holders.len());
            let Some(holder) = self.holders.get_mut(place) else {
                self.holders.push(Holder { parent: Arc::clone(parent), hits: 1 });
                match feature {
                    Feature::Length(_) => self.by_length.push(place),
                    Feature::Answer { .. } => self.by_answer.push(place),
                    Feature::Edge { .. } | Feature::Outcome { .. } => {}
                }
                continue;
            };
            holder.hits += 1;
            if !feature.prefers_short()
                || parent.input.bytes.len() <= holder.parent.input.bytes.len()
            {
                holder.parent = Arc::clone(parent);
            }
        }
    }

    /// A short one: now and then a stored input, and mostly one that shows something rare.
    pub(super) fn choose(&self, seed: Seed) -> Option<&Arc<Parent>> {
        let kind = seed.named("kind").0 % 8;
        let contestants = (0..CONTESTANTS).filter_map(|number| match kind {
            0..4 => Some(&self.holders[*pick(&self.by_answer, seed.nth(number))?]),
            _ => pick(&self.holders, seed.nth(number)),
        });
        let rarest = contestants.filter(|it| it.parent.is_short()).min_by_key(|it| it.hits);
        let (rarest, stored) = (rarest.map(|holder| &holder.parent), pick(&self.stored, seed));
        if kind == 0 { stored.or(rarest) } else { rarest.or(stored) }
    }

    /// One of any length, each order of magnitude alike.
    pub(super) fn choose_by_length(&self, seed: Seed) -> Option<&Arc<Parent>> {
        Some(&self.holders[*pick(&self.by_length, seed)?].parent)
    }

    /// The new ones, each once, with those first that show what the fewest others did.
    pub(super) fn rarest(&self) -> Vec<GeneratedInput> {
        let mut holders: Vec<_> = self.holders.iter().collect();
        holders.sort_by_key(|holder| holder.hits);
        let mut seen: HashSet<_> = self.stored.iter().map(Arc::as_ptr).collect();
        let distinct = holders
            .into_iter()
            .filter(|it| it.parent.is_short() && seen.insert(Arc::as_ptr(&it.parent)));
        distinct.map(|holder| holder.parent.input.clone()).collect()
    }

    /// A few short ones, of different lengths.
    pub(super) fn probes(&self) -> Vec<&[u8]> {
        let parents = self.by_length.iter().map(|&place| &self.holders[place].parent);
        parents.filter(|it| it.is_short()).map(|it| &it.input.bytes[..]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::feature::features;
    use super::*;

    #[test]
    fn an_input_with_a_rare_answer_is_chosen_far_more_often_than_it_occurs() {
        let (mut corpus, traces) = (Corpus::default(), Traces::default());
        for number in 1000..2000 {
            let input = GeneratedInput::new(number.to_string().into_bytes(), String::new());
            let answer: &[u8] = if number == 1500 { b"YES" } else { b"NO" };
            corpus.add(
                &Parent::new(&input, None, &traces),
                &features(&input.bytes, answer, &traces),
                false,
            );
        }
        let is_rare = |&seed: &u64| *corpus.choose(Seed(seed)).unwrap().input.bytes == b"1500";
        assert!((0..100).filter(is_rare).count() > 80);
    }
}
