//! Shrinks an input whose format is unknown, for a judge that rejects the invalid candidates.

mod counted;
mod text;

use self::counted::cut_by_counts;
use self::text::{Text, TokenPosition, Unit};
use crate::inputs::Judge;
use crate::shrinker::Shrinker;

/// The simplest text found on which `judge` still sees a failure. It cuts lines, tokens and
/// characters, alone and together with the counts that seem to govern them, and moves integers
/// towards 0 or 1. Candidates have single spaces and LF line ends, and many are invalid.
pub fn shrink_text(input: &str, judge: &mut dyn Judge) -> String {
    let mut shrinker = Shrinker::new(Text::read(input), judge);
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

/// For formats with no counts: lines up to the end of the file, or a string by itself.
fn cut_without_counts(shrinker: &mut Shrinker<Text>, granularity: usize) {
    shrinker.sweep(
        granularity,
        |text| text.lines.len(),
        |text, slice| Some(text.edited(|lines| drop(lines.drain(slice)))),
    );
    for unit in [Unit::Token, Unit::Character] {
        for line in 0..shrinker.best.lines.len().min(granularity) {
            shrinker.sweep(
                granularity,
                |text| text.lines.get(line).map_or(0, |tokens| unit.count(tokens)),
                |text, slice| Some(text.edited(|lines| unit.remove(&mut lines[line], slice))),
            );
        }
    }
}

fn lower_numbers(shrinker: &mut Shrinker<Text>, granularity: usize) {
    let above_one = |text: &Text| -> Vec<TokenPosition> {
        let numbers = text.numbers().filter(|&(_, value)| !matches!(value, 0 | 1));
        numbers.map(|(position, _)| position).collect()
    };
    let positions = above_one(&shrinker.best);
    shrinker.sweep_modes(
        granularity,
        &[0, 1],
        |_| positions.len(),
        |text, slice, value| Some(text.with_numbers(&positions[slice], value)),
    );
    if above_one(&shrinker.best).len() > granularity {
        return;
    }
    let numbers: Vec<_> = shrinker.best.numbers().filter(|&(_, value)| value != 0).collect();
    for (position, value) in numbers.into_iter().take(granularity) {
        shrinker.approach(value, 0, 1, |text, value| Some(text.with_numbers(&[position], value)));
        if let Some(negative @ ..0) = shrinker.best.number(position) {
            shrinker.try_edit(|text| Some(text.with_numbers(&[position], -negative)));
        }
    }
}
