//! Small random changes to an input, kept valid by the shrinker's repairs.

use super::candidate::Candidate;
use crate::interval::Interval;
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::model::{Model, Role};
use crate::spec::read;

const MAX_TRIES: usize = 16;

/// Changes one value, or a run of values of one variable. Counts stay as they are.
pub(in crate::spec) fn neighbour(model: &Model, input: &str, seed: Seed) -> Option<String> {
    let record = read::values(model, input.as_bytes()).ok()?;
    let candidate = Candidate::new(model, record, String::new());
    let free = candidate.places(|entry| model[entry.var].role == Role::Value);
    let mut rng = Rng::for_specs(seed);
    if free.is_empty() {
        return None;
    }
    let mut texts =
        (0..MAX_TRIES).filter_map(|_| mutate(&candidate, &free, &mut rng)).map(|new| new.text);
    texts.find(|text| text != input)
}

/// Changes a run of values of the variable that holds one of the `free` places.
fn mutate<'a>(candidate: &Candidate<'a>, free: &[usize], rng: &mut Rng) -> Option<Candidate<'a>> {
    let var = candidate.entries[rng.choose(free)].var;
    let own = candidate.places(|entry| entry.var == var);
    let (start, range) = (rng.below(own.len()), candidate.model[var].range);
    let longest = rng.choose(&[1, 2, own.len() / 8 + 1]);
    let places = &own[start..own.len().min(start + 1 + rng.below(longest))];
    let mut values: Vec<_> = places.iter().map(|&place| candidate.entries[place].value).collect();
    match rng.below(6) {
        0 => values.fill(rng.choose(&[range.low, range.high])),
        1 => values.fill(candidate.entries[rng.choose(&own)].value),
        2 => values.sort_unstable(),
        3 => values.reverse(),
        4 => (values.iter_mut()).for_each(|value| *value += rng.int_in(Interval::new(-2, 2))),
        _ => values.fill_with(|| rng.int_in(range)),
    }
    candidate.mapped(|place, entry| {
        let index = places.binary_search(&place);
        index.map_or(entry.value, |index| range.clamp(values[index]))
    })
}
