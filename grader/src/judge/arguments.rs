//! A generator's arguments, with `{seed}`, `{size}` and ranges such as `{1..5}` still open.

use std::ops::RangeInclusive;

use countercase_generator::Seed;

use crate::model::EventSink;
use crate::util::text;

const PLACEHOLDERS: [&str; 3] = ["seed", "size", "value"];

#[derive(Clone, Debug)]
pub(crate) struct ArgumentTemplate(pub(crate) Vec<String>);

/// A placeholder such as `{1..5}`.
pub(crate) struct RangePlaceholder {
    pub(crate) written: String,
    pub(crate) values: RangeInclusive<i64>,
}

impl ArgumentTemplate {
    pub(crate) fn has(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// What stands between each pair of braces.
    fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|word| word.split('{').skip(1))
            .filter_map(|rest| Some(rest.split_once('}')?.0))
    }

    pub(crate) fn warn_of_typos(&self, events: &EventSink) {
        for name in self.placeholders().filter(|name| !PLACEHOLDERS.contains(name)) {
            let hint = text::suggest(name, PLACEHOLDERS);
            if !hint.is_empty() {
                events.warn(&format!(
                    "{{{}}} is passed to the generator as it is{hint}",
                    text::line(name)
                ));
            }
        }
    }

    pub(crate) fn first_range(&self) -> Option<RangePlaceholder> {
        self.placeholders().find_map(|inside| {
            let (from, to) = inside.split_once("..")?;
            Some(RangePlaceholder {
                written: format!("{{{inside}}}"),
                values: from.parse().ok()?..=to.parse().ok()?,
            })
        })
    }

    /// With the first `range` filled in.
    pub(crate) fn with_value(&self, range: &RangePlaceholder, value: i64) -> Self {
        let mut words = self.0.clone();
        if let Some(word) = words.iter_mut().find(|word| word.contains(&range.written)) {
            *word = word.replacen(&range.written, &value.to_string(), 1);
        }
        Self(words)
    }

    pub(crate) fn with_max_value(&self, value: u64) -> Self {
        Self(self.0.iter().map(|word| word.replace("{value}", &value.to_string())).collect())
    }

    /// A range that is still open gets a random value.
    pub(crate) fn fill(&self, seed: Seed, size: u64) -> Vec<String> {
        let mut template = self.clone();
        let mut draw = seed;
        while let Some(range) = template.first_range() {
            draw = draw.named("range");
            let (start, end) = (*range.values.start(), *range.values.end());
            let offset = u128::from(draw.0) % (u128::from(end.abs_diff(start)) + 1);
            template =
                template.with_value(&range, start.min(end).wrapping_add_unsigned(offset as u64));
        }
        let (seed, size) = (short_seed(seed).to_string(), size.to_string());
        template
            .0
            .iter()
            .map(|word| word.replace("{seed}", &seed).replace("{size}", &size))
            .collect()
    }
}

/// 31 bits, so that `atoi` reads it whole: the highest of a hash, or the lowest of a typed number.
fn short_seed(Seed(seed): Seed) -> u64 {
    match seed >> 33 {
        0 => seed % (1 << 31),
        high => high,
    }
}
