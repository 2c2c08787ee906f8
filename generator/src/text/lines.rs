//! A text as lines of tokens. Only the starts of the lines are kept beside it.

use std::ops::Range;
use std::str::SplitAsciiWhitespace;

use crate::shrinker::Shrinkable;

pub(super) struct Text {
    text: String,
    starts: Vec<u32>,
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

/// A slice that is to stand so many times, which is none for a cut.
#[derive(Clone, Debug)]
pub(super) struct Repetition {
    pub slice: Range<usize>,
    pub times: usize,
}

impl Repetition {
    pub(super) const NONE: Self = Self::cut(0..0);

    pub(super) const fn cut(slice: Range<usize>) -> Self {
        Self { slice, times: 0 }
    }

    fn of<I: Iterator + Clone>(&self, items: I) -> impl Iterator<Item = I::Item> + use<I> {
        let mut from_start = items.clone();
        from_start.by_ref().take(self.slice.start).for_each(drop);
        let copies = std::iter::repeat_n(from_start.clone().take(self.slice.len()), self.times);
        items
            .take(self.slice.start)
            .chain(copies.flatten())
            .chain(from_start.skip(self.slice.len()))
    }
}

/// What to do with one line, before its numbers are replaced.
pub(super) struct LineEdit {
    pub unit: Unit,
    pub repetition: Repetition,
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

    fn text_mut(&mut self) -> &mut String {
        &mut self.text
    }

    fn complexity(&self) -> Self::Complexity {
        TextComplexity { bytes: self.text.len(), magnitude: self.magnitude }
    }
}

impl Text {
    pub(super) fn new(text: String) -> Self {
        let after_ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let starts = [0].into_iter().chain(after_ends).filter(|&start| start < text.len());
        let magnitude =
            text.split_ascii_whitespace().filter_map(integer).map(i128::unsigned_abs).sum();
        Self { starts: starts.map(|start| start as u32).collect(), magnitude, text }
    }

    pub(super) fn into_string(self) -> String {
        self.text
    }

    pub(super) fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// A line past the last has none.
    pub(super) fn tokens(&self, line: usize) -> SplitAsciiWhitespace<'_> {
        let start =
            |line| self.starts.get(line).map_or(self.text.len(), |&start: &u32| start as usize);
        self.text[start(line)..start(line + 1)].split_ascii_whitespace()
    }

    pub(super) fn count(&self, line: usize, unit: Unit) -> usize {
        match unit {
            Unit::Token => self.tokens(line).count(),
            Unit::Character => self.tokens(line).next_back().map_or(0, |last| last.chars().count()),
        }
    }

    pub(super) fn number(&self, position: TokenPosition) -> Option<i128> {
        integer(self.tokens(position.line).nth(position.token)?)
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = (TokenPosition, &str)> {
        (0..self.line_count()).flat_map(|line| {
            self.tokens(line)
                .enumerate()
                .map(move |(token, text)| (TokenPosition { line, token }, text))
        })
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = (TokenPosition, i128)> {
        self.positions().filter_map(|(position, text)| Some((position, integer(text)?)))
    }

    /// With single spaces and LF line ends. `replace` gives the new text of a token, if it has one.
    pub(super) fn edited(
        &self,
        lines: &Repetition,
        edit_line: impl Fn(usize) -> Option<LineEdit>,
        mut replace: impl FnMut(TokenPosition, &str) -> Option<String>,
    ) -> Self {
        let mut text = String::new();
        for line in lines.of(0..self.line_count()) {
            let (of_tokens, of_characters) = match edit_line(line) {
                Some(LineEdit { unit: Unit::Token, repetition }) => (repetition, None),
                edit => (Repetition::NONE, edit.map(|edit| edit.repetition)),
            };
            let (start, mut tokens) =
                (text.len(), of_tokens.of(self.tokens(line).enumerate()).peekable());
            while let Some((token, old)) = tokens.next() {
                let new = match (&of_characters, tokens.peek()) {
                    (Some(repetition), None) => Some(repetition.of(old.chars()).collect()),
                    _ => replace(TokenPosition { line, token }, old),
                };
                let new = new.as_deref().unwrap_or(old);
                if text.len() > start && !new.is_empty() {
                    text.push(' ');
                }
                text.push_str(new);
            }
            text.push('\n');
        }
        text.shrink_to_fit();
        Self::new(text)
    }

    pub(super) fn with_lines(&self, lines: &Repetition) -> Self {
        self.edited(lines, |_| None, |_, _| None)
    }

    pub(super) fn with_line(&self, line: usize, unit: Unit, repetition: &Repetition) -> Self {
        let edit_line =
            |own| (own == line).then(|| LineEdit { unit, repetition: repetition.clone() });
        self.edited(&Repetition::NONE, edit_line, |_, _| None)
    }

    pub(super) fn with_tokens(
        &self,
        replace: impl FnMut(TokenPosition, &str) -> Option<String>,
    ) -> Self {
        self.edited(&Repetition::NONE, |_| None, replace)
    }

    pub(super) fn with_token(&self, position: TokenPosition, new: &impl ToString) -> Self {
        self.with_tokens(|own, _| (own == position).then(|| new.to_string()))
    }
}
