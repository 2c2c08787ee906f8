//! Shrinks an input whose format is unknown, for a judge that rejects the invalid candidates.

mod counted;
mod text;

use self::counted::cut_by_counts;
use self::text::{Spot, Text, Unit};
use crate::descent::Descent;
use crate::inputs::Judge;

/// The simplest text found on which `judge` still sees a failure. It cuts lines, tokens and
/// characters, alone and together with the counts that seem to govern them, and moves integers
/// towards 0 or 1. Candidates have single spaces and LF line ends, and many are invalid.
pub fn shrink_text(input: &str, judge: &mut dyn Judge) -> String {
    let mut descent = Descent::new(Text::read(input), judge);
    descent.refine(|descent, pieces| {
        // A wrong guess at a count is costly to sweep finely, so every guess gets its halves first.
        cut_by_counts(descent, 2);
        cut_by_counts(descent, pieces);
        cut_alone(descent, pieces);
        lower_numbers(descent, pieces);
    });
    descent.best.into_string()
}

/// For formats with no counts: lines up to the end of the file, or a string by itself.
fn cut_alone(descent: &mut Descent<Text>, pieces: usize) {
    descent.sweep(
        pieces,
        |text| text.lines.len(),
        |text, slice| Some(text.edited(|lines| drop(lines.drain(slice)))),
    );
    for unit in [Unit::Token, Unit::Character] {
        for line in 0..descent.best.lines.len().min(pieces) {
            descent.sweep(
                pieces,
                |text| text.lines.get(line).map_or(0, |tokens| unit.count(tokens)),
                |text, slice| Some(text.edited(|lines| unit.remove(&mut lines[line], slice))),
            );
        }
    }
}

fn lower_numbers(descent: &mut Descent<Text>, pieces: usize) {
    let above_one = |text: &Text| -> Vec<Spot> {
        let numbers = text.numbers().filter(|&(_, value)| !matches!(value, 0 | 1));
        numbers.map(|(spot, _)| spot).collect()
    };
    let spots = above_one(&descent.best);
    descent.sweep_modes(
        pieces,
        &[0, 1],
        |_| spots.len(),
        |text, slice, value| Some(text.with(&spots[slice], value)),
    );
    if above_one(&descent.best).len() > pieces {
        return;
    }
    let numbers: Vec<_> = descent.best.numbers().filter(|&(_, value)| value != 0).collect();
    for (spot, value) in numbers.into_iter().take(pieces) {
        descent.approach(value, 0, 1, |text, value| Some(text.with(&[spot], value)));
        if let Some(negative @ ..0) = descent.best.number(spot) {
            descent.try_edit(|text| Some(text.with(&[spot], -negative)));
        }
    }
}
