//! Shrinks an input whose format is unknown, for a judge that rejects the invalid candidates.

use super::counted::{MAX_HEADER_TOKENS, count_at, guesses, possible_counts};
use super::lines::{Repetition, Text, Unit, integer};
use crate::inputs::Judge;
use crate::shrinker::Shrinker;

/// Each number tried as a count costs a pass over the text.
const MAX_POSSIBLE_COUNTS: usize = 200;

/// The simplest text found on which `judge` still sees a failure. It cuts lines, tokens and
/// characters, alone and together with the counts that seem to govern them, and moves integers
/// towards 0 or 1. Candidates have single spaces and LF line ends, and many are invalid.
pub fn shrink_text(input: &str, judge: &mut dyn Judge) -> String {
    let mut shrinker = Shrinker::new(Text::new(input.to_owned()), judge);
    shrinker.run_passes(|shrinker, granularity| {
        // Fine slices are costly when a guess at a count is wrong, so try halves for every guess
        // first.
        cut_by_counts(shrinker, 2);
        cut_by_counts(shrinker, granularity);
        cut_without_counts(shrinker, granularity);
        lower_numbers(shrinker, granularity);
    });
    shrinker.best.into_string()
}

fn cut_by_counts(shrinker: &mut Shrinker<Text>, granularity: usize) {
    for count_index in 0..granularity.clamp(MAX_HEADER_TOKENS, MAX_POSSIBLE_COUNTS) {
        let Some(position) = possible_counts(&shrinker.best).nth(count_index) else { return };
        for index in 0.. {
            // An earlier guess may have cut so much that this one no longer applies.
            let Some(&guess) = guesses(&shrinker.best, position).get(index) else { break };
            shrinker.sweep_modes(
                granularity,
                guess.ways(),
                |text| count_at(text, position),
                |text, slice, others| guess.apply(text, position, &Repetition::cut(slice), others),
            );
            if shrinker.is_finished() {
                return;
            }
        }
    }
}

/// For formats with no counts: lines up to the end of the file, or a string by itself.
fn cut_without_counts(shrinker: &mut Shrinker<Text>, granularity: usize) {
    shrinker.sweep(granularity, Text::line_count, |text, slice| {
        Some(text.with_lines(&Repetition::cut(slice)))
    });
    for unit in [Unit::Token, Unit::Character] {
        for line in 0..shrinker.best.line_count().min(granularity) {
            shrinker.sweep(
                granularity,
                |text| text.count(line, unit),
                |text, slice| Some(text.with_line(line, unit, &Repetition::cut(slice))),
            );
        }
    }
}

fn lower_numbers(shrinker: &mut Shrinker<Text>, granularity: usize) {
    let is_above_one = |value: i128| !matches!(value, 0 | 1);
    let above_one = |text: &Text| text.numbers().filter(|&(_, value)| is_above_one(value)).count();
    shrinker.sweep_modes(granularity, &[0, 1], above_one, |text, slice, value| {
        let mut places = 0..;
        Some(text.with_tokens(|_, token| {
            let is_chosen = is_above_one(integer(token)?) && slice.contains(&places.next()?);
            is_chosen.then(|| value.to_string())
        }))
    });
    if above_one(&shrinker.best) > granularity {
        return;
    }
    let numbers = shrinker.best.numbers().filter(|&(_, value)| value != 0);
    for (position, value) in numbers.take(granularity).collect::<Vec<_>>() {
        shrinker.approach(value, 0, 1, |text, value| Some(text.with_token(position, &value)));
        if let Some(negative @ ..0) = shrinker.best.number(position) {
            shrinker.try_edit(|text| Some(text.with_token(position, &-negative)));
        }
    }
}
