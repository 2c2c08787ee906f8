//! Tokens and the whitespace between them.

use countercase_solver::{InputError, Place};

use crate::spec::error::quoted;
use crate::spec::format::Strictness;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    input: &'a [u8],
    at: usize,
    /// Where the last token began.
    pub token_at: usize,
    pub strictness: Strictness,
    /// The length of the next token, if it is only a part of one.
    pub part_length: Option<usize>,
    follows_part: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(input: &'a [u8], strictness: Strictness) -> Self {
        Self { input, at: 0, token_at: 0, strictness, part_length: None, follows_part: false }
    }

    pub(super) fn offset(&self) -> usize {
        self.at
    }

    pub(super) fn remaining(&self) -> usize {
        self.input.len() - self.at
    }

    #[cold]
    pub(super) fn error_at(&self, at: usize, cause: String) -> InputError {
        InputError::new(Place::of_offset(self.input, at), cause)
    }

    /// An error at the last token.
    #[cold]
    pub(super) fn error(&self, cause: String) -> InputError {
        self.error_at(self.token_at, cause)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> InputError {
        let rest = &self.input[self.at..];
        let found = match rest {
            [] => "the end of the file".to_owned(),
            [b'\n', ..] if self.starts_line() => "an empty line".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', next, ..] if *next > b' ' && !self.follows_blank() => {
                quoted(token_of(&rest[1..]))
            }
            [b' ', ..] => "a stray space".to_owned(),
            [b'\t', ..] => "a tab".to_owned(),
            [control, ..] if *control < b' ' => quoted([*control]),
            _ => quoted(token_of(rest)),
        };
        self.error_at(self.at, format!("expected {what}, found {found}"))
    }

    #[inline]
    fn starts_line(&self) -> bool {
        self.at == 0 || self.input[self.at - 1] == b'\n'
    }

    fn follows_blank(&self) -> bool {
        self.starts_line() || self.input[self.at - 1] == b' '
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.input.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// Passes blanks if reading is lenient. 0x1A ends a file under DOS.
    fn skip_blanks(&mut self, line_ends_too: bool) {
        while self.strictness == Strictness::Lenient {
            match self.input.get(self.at) {
                Some(b' ' | b'\t' | b'\r' | 0x0B | 0x0C | 0x1A) => self.at += 1,
                Some(b'\n') if line_ends_too => self.at += 1,
                _ => return,
            }
        }
    }

    /// `None` if something else comes next; the cursor then stands on that.
    #[inline]
    pub(super) fn token(&mut self) -> Option<&'a [u8]> {
        if self.follows_part {
            self.follows_part = false;
        } else if self.strictness == Strictness::Lenient {
            self.skip_blanks(true);
        } else if !self.starts_line() && !self.take(b' ') {
            return None;
        }
        let mut token = token_of(&self.input[self.at..]);
        if let Some(length) = self.part_length.take() {
            (token, self.follows_part) = (&token[..length], true);
        }
        self.token_at = self.at;
        self.at += token.len();
        (!token.is_empty()).then_some(token)
    }

    /// The next token, which stays unread.
    pub(super) fn peek(&self) -> Option<&'a [u8]> {
        let mut ahead = *self;
        ahead.token()
    }

    /// Whether the next line holds just these tokens.
    pub(super) fn is_before_line(&self, tokens: &[String]) -> bool {
        let mut ahead = *self;
        ahead.skip_blanks(true);
        (tokens.iter()).all(|token| !ahead.at_line_end() && ahead.token() == Some(token.as_bytes()))
            && ahead.at_line_end()
    }

    /// Goes to where a lenient reading finds the next token, for an error to point there.
    pub(super) fn skip_to_token(&mut self) {
        self.skip_blanks(true);
    }

    pub(super) fn at_line_end(&mut self) -> bool {
        self.skip_blanks(false);
        matches!(self.input.get(self.at), None | Some(b'\n'))
    }

    /// Empty lines stay unread, since one of them may be an empty string.
    pub(super) fn at_file_end(&mut self) -> bool {
        let start = self.at;
        self.skip_blanks(true);
        let is_at_end = self.remaining() == 0;
        self.at = start;
        is_at_end
    }

    pub(super) fn end_file(&mut self) -> Result<(), InputError> {
        self.skip_blanks(true);
        match self.remaining() {
            0 => Ok(()),
            _ => Err(self.expected("the end of the file")),
        }
    }

    #[inline]
    pub(super) fn end_line(&mut self) -> Result<(), InputError> {
        if self.strictness == Strictness::Lenient {
            self.skip_blanks(false);
        }
        if self.take(b'\n') || self.strictness == Strictness::Lenient {
            Ok(())
        } else {
            Err(self.expected("a line end"))
        }
    }

    /// Where the token `back` before the last one began.
    pub(super) fn earlier_token(&self, back: usize) -> usize {
        let starts_token =
            |&at: &usize| self.input[at] > b' ' && (at == 0 || self.input[at - 1] <= b' ');
        let mut starts = (0..=self.token_at).rev().filter(starts_token);
        starts.nth(back).unwrap_or(0)
    }

    /// Where the line `lines` below the one at `start` begins, not counting empty ones.
    pub(super) fn line_below(&self, start: usize, lines: usize) -> usize {
        let ends = memchr::memchr_iter(b'\n', &self.input[start..]).map(|end| start + end + 1);
        let starts = [start].into_iter().chain(ends);
        let filled = |&at: &usize| self.input.get(at) != Some(&b'\n');
        starts.filter(filled).nth(lines).unwrap_or(start)
    }
}

#[inline]
fn token_of(rest: &[u8]) -> &[u8] {
    let length = rest.iter().position(|&byte| byte <= b' ');
    &rest[..length.unwrap_or(rest.len())]
}
