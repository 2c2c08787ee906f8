//! Changes the tokens and lines of a text.

use super::counted::{OtherNumbers, count_at, guesses, possible_counts};
use super::lines::{Repetition, Text, TokenPosition, Unit, integer};
use crate::change::{Change, Operands};
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::shrinker::Shrinkable;

/// A text grows no longer than this.
const MAX_BYTES: usize = 4 << 20;
const MAX_COUNTS: usize = 16;
const MAX_TRIES: usize = 8;

/// A text close to the parent, or with more of what it counts. `size_cap` bounds that count.
/// It serves the grader, and is not part of the promised interface.
pub fn change_text(change: &Change) -> Option<String> {
    let rng = &mut Rng::for_specs(change.seed);
    let (mut text, donor) =
        (Text::new(change.parent.to_owned()), Text::new(change.donor.to_owned()));
    let mut wanted = if change.grows { 1 } else { rng.choose(&[1, 1, 2, 3]) };
    for _ in 0..MAX_TRIES {
        let new = match rng.below(10) {
            _ if change.grows => resized(&text, change, rng),
            0..5 => with_other_token(&text, &text, change, rng),
            5 => with_other_token(&text, &donor, change, rng),
            6 => with_operand(&text, change, rng),
            7 => with_swap(&text, rng),
            _ => resized(&text, change, rng),
        };
        wanted -= usize::from(new.is_some());
        text = new.unwrap_or(text);
        if wanted == 0 {
            break;
        }
    }
    Some(text.into_string()).filter(|text| text != change.parent)
}

fn any_token<'a>(text: &'a Text, rng: &mut Rng) -> Option<(TokenPosition, &'a str)> {
    let line = rng.below(text.line_count());
    let token = rng.below(text.count(line, Unit::Token));
    Some((TokenPosition { line, token }, text.tokens(line).nth(token)?))
}

fn with_other_token(text: &Text, donor: &Text, change: &Change, rng: &mut Rng) -> Option<Text> {
    let (position, old) = any_token(text, rng)?;
    let others = [any_token(donor, rng)?.1, any_token(text, rng)?.1];
    let new = match integer(old) {
        Some(old) => {
            let most = change.max_value.map_or(old.abs().max(1_000_000_000), Int::from);
            let range = Interval::new(if old < 0 || rng.one_in(8) { -most } else { 0 }, most);
            let others = others.map(|other| integer(other).unwrap_or(old));
            range.clamp(change.new_value(old, range, 1, others, rng)).to_string()
        }
        None if rng.one_in(4) => others[0].to_owned(),
        None => {
            let letters: Vec<_> =
                old.bytes().chain(others.concat().bytes()).filter(u8::is_ascii).collect();
            let all: Vec<_> = (b'!'..=b'~').collect();
            let part = match change.constants.word(&all, rng) {
                Some(word) if rng.one_in(3) => word,
                _ => vec![rng.try_choose(&letters)?],
            };
            let mut new: Vec<_> = old.chars().collect();
            let start = rng.below(new.len().saturating_sub(part.len()) + 1);
            new.splice(start..new.len().min(start + part.len()), part.into_iter().map(char::from));
            new.into_iter().collect()
        }
    };
    // Tokens that are equal often name one thing.
    Some(match rng.one_in(6) {
        true => text.with_tokens(|_, own| (own == old).then(|| new.clone())),
        false => text.with_token(position, &new),
    })
}

fn with_operand(text: &Text, change: &Change, rng: &mut Rng) -> Option<Text> {
    let Operands(operands) = rng.try_choose(change.comparisons)?;
    let side = rng.below(2);
    let new = Int::from(operands[1 - side]) + rng.choose(&[0, 0, -1, 1]);
    let matches = text.numbers().filter(|&(_, value)| value == operands[side].into());
    let (position, _) = rng.try_choose(&matches.take(64).collect::<Vec<_>>())?;
    (new.abs() <= change.max_value.map_or(Int::MAX, Int::from))
        .then(|| text.with_token(position, &new))
}

/// Swaps two tokens, or two lines that have as many.
fn with_swap(text: &Text, rng: &mut Rng) -> Option<Text> {
    let ends = [any_token(text, rng)?, any_token(text, rng)?];
    let lines = ends.map(|(position, _)| text.tokens(position.line).collect::<Vec<_>>());
    let swaps_lines = lines[0].len() == lines[1].len() && ends[0].0.line != ends[1].0.line;
    Some(text.with_tokens(|position, _| {
        let is_end = |end: &(TokenPosition, _)| {
            end.0 == position || swaps_lines && end.0.line == position.line
        };
        let other = 1 - ends.iter().position(is_end)?;
        Some(if swaps_lines { lines[other][position.token] } else { ends[other].1 }.to_owned())
    }))
}

/// Cuts or repeats a slice of what a number seems to count, or of the lines or a line.
fn resized(text: &Text, change: &Change, rng: &mut Rng) -> Option<Text> {
    let counts: Vec<_> = possible_counts(text).take(MAX_COUNTS).collect();
    let counted = counts
        .into_iter()
        .flat_map(|it| guesses(text, it).into_iter().map(move |guess| (it, guess)));
    let counted = rng.try_choose(&counted.collect::<Vec<_>>()).filter(|_| !rng.one_in(5));
    let (line, unit) = (
        rng.below(text.line_count()),
        rng.choose(&[None, Some(Unit::Token), Some(Unit::Character)]),
    );
    let length = match (counted, unit) {
        (Some((position, _)), _) => count_at(text, position),
        (None, Some(unit)) => text.count(line, unit),
        (None, None) => text.line_count(),
    };
    let start = rng.below(length);
    let slice = start..rng.within(start + 1..=length).min(length);
    let room = usize::try_from(change.size_cap).unwrap_or(usize::MAX).saturating_sub(length);
    let mut most = room.checked_div(slice.len())?.min(MAX_BYTES / text.text().len());
    if counted.is_some_and(|(_, guess)| guess.is_square()) {
        most = most.min((MAX_BYTES / text.text().len()).isqrt());
    }
    let times = match change.grows {
        true => 1 + rng.log_uniform(Interval::new(most.min(1) as Int, most as Int)) as usize,
        false => rng.choose(&[0, 1 + most.min(1)]),
    };
    let repetition = Repetition { slice, times };
    match (counted, unit) {
        (Some((position, guess)), _) => {
            let others = if times == 0 { OtherNumbers::Clamp } else { OtherNumbers::Stay };
            guess.apply(text, position, &repetition, others)
        }
        (None, Some(unit)) => Some(text.with_line(line, unit, &repetition)),
        (None, None) => Some(text.with_lines(&repetition)),
    }
}
