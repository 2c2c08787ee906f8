//! Numbers, words and alphabets as a spec writes them.

use super::lines::integer;
use super::rule::BRACKETS;
use super::spelling::Letters;
use crate::interval::Int;
use crate::spec::format::{DecimalPlaces, Format};

/// As in `2e5`, where that is shorter by a good deal.
pub(super) fn number(value: Int, format: &Format) -> String {
    if value % format.unit() != 0 {
        let mut text = String::new();
        Format::Decimal(DecimalPlaces { fewest: 0, most: format.scale() }).write(value, &mut text);
        return text;
    }
    let text = (value / format.unit()).to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 5.. if digits.trim_start_matches('-').len() == 1 => format!("{digits}e{zeros}"),
        _ => text,
    }
}

pub(super) fn shifted(name: &str, offset: Int) -> String {
    if offset == 0 { name.to_owned() } else { format!("{name}{offset:+}") }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn letter(letter: u8) -> String {
    quoted(&char::from(letter).to_string())
}

/// A token that an input must have.
pub(super) fn constant(text: &str) -> String {
    if integer(text.as_bytes()).is_some() { text.to_owned() } else { quoted(text) }
}

pub(super) fn set(words: &[String]) -> String {
    let member = |word: &String| {
        if word.chars().all(char::is_alphanumeric) { word.clone() } else { quoted(word) }
    };
    format!("{{{}}}", words.iter().map(member).collect::<Vec<_>>().join(", "))
}

/// Every pair of which some bracket is among `letters`.
pub(super) fn brackets(letters: Letters) -> String {
    let pairs = BRACKETS.chunks(2).filter(|pair| pair.iter().any(|&it| letters.has(it)));
    quoted(&pairs.flatten().map(|&it| char::from(it)).collect::<String>())
}

/// The plainest letter comes first, since shrinking prefers it, and a dash last, where it makes no
/// range.
pub(super) fn alphabet(letters: Letters) -> String {
    let mut letters: Vec<_> = letters.iter().collect();
    letters.sort_by_key(|&it| {
        (it == b'-', it != b'.', !it.is_ascii_lowercase(), !it.is_ascii_alphanumeric())
    });
    let mut text = String::new();
    for run in letters.chunk_by(|&first, &second| {
        first + 1 == second && first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric()
    }) {
        match run {
            [first, _, _, .., last] => text.extend([*first, b'-', *last].map(char::from)),
            _ => text.extend(run.iter().map(|&it| char::from(it))),
        }
    }
    quoted(&text)
}
