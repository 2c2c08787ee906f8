//! A text as lines of tokens.

use std::ops::Range;

use crate::shrinker::Shrinkable;

pub(super) type Line = Vec<String>;

pub(super) struct Text {
    pub lines: Vec<Line>,
    text: String,
    /// The sum of the sizes of its integers.
    magnitude: u128,
}

/// The place of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TokenPosition {
    pub line: usize,
    pub token: usize,
}

/// What a line is cut into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Token,
    /// Of the line's last token.
    Character,
}

impl Unit {
    pub(super) fn count(self, line: &Line) -> usize {
        match self {
            Self::Token => line.len(),
            Self::Character => line.last().map_or(0, |token| token.chars().count()),
        }
    }

    pub(super) fn remove(self, line: &mut Line, slice: Range<usize>) {
        match (self, line.last_mut()) {
            (Self::Character, Some(token)) => {
                let kept = token.chars().enumerate().filter(|(at, _)| !slice.contains(at));
                *token = kept.map(|(_, character)| character).collect();
                line.pop_if(|token| token.is_empty());
            }
            _ => drop(line.drain(slice)),
        }
    }
}

/// The value of a plain integer of up to 64 bits. `007` is more likely a string of digits.
pub(super) fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_plain = token == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    if !is_plain {
        return None;
    }
    let magnitude = i128::from(digits.parse::<u64>().ok()?);
    Some(if digits == token { magnitude } else { -magnitude })
}

/// What shrinking a text lowers, most important first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextComplexity {
    bytes: usize,
    magnitude: u128,
}

impl Shrinkable for Text {
    type Complexity = TextComplexity;

    fn text(&self) -> &str {
        &self.text
    }

    fn complexity(&self) -> Self::Complexity {
        TextComplexity { bytes: self.text.len(), magnitude: self.magnitude }
    }
}

impl Text {
    fn new(lines: Vec<Line>, text: String) -> Self {
        let integers = lines.iter().flatten().filter_map(|token| integer(token));
        Self { magnitude: integers.map(i128::unsigned_abs).sum(), lines, text }
    }

    pub(super) fn read(input: &str) -> Self {
        let tokens = |line: &str| line.split_ascii_whitespace().map(str::to_owned).collect();
        Self::new(input.lines().map(tokens).collect(), input.to_owned())
    }

    pub(super) fn into_string(self) -> String {
        self.text
    }

    pub(super) fn from_lines(lines: Vec<Line>) -> Self {
        let text = lines.iter().map(|line| line.join(" ") + "\n").collect();
        Self::new(lines, text)
    }

    pub(super) fn edited(&self, edit: impl FnOnce(&mut Vec<Line>)) -> Self {
        let mut lines = self.lines.clone();
        edit(&mut lines);
        Self::from_lines(lines)
    }

    pub(super) fn with_numbers(&self, positions: &[TokenPosition], value: i128) -> Self {
        self.edited(|lines| {
            for position in positions {
                lines[position.line][position.token] = value.to_string();
            }
        })
    }

    pub(super) fn number(&self, position: TokenPosition) -> Option<i128> {
        integer(self.lines.get(position.line)?.get(position.token)?)
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = (TokenPosition, i128)> {
        self.lines.iter().enumerate().flat_map(|(line, tokens)| {
            let tokens = tokens.iter().enumerate();
            tokens.filter_map(move |(token, text)| {
                Some((TokenPosition { line, token }, integer(text)?))
            })
        })
    }
}
