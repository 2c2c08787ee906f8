//! An input cut into lines, each with its number of tokens.

use crate::interval::Int;
use crate::spec::format::{Format, Strictness};
use crate::spec::syntax::MAX_TOKEN_BYTES;

pub(super) struct Lines<'a> {
    text: &'a [u8],
    /// How many empty lines came before the text.
    pub skipped: usize,
    /// One more than there are lines.
    starts: Vec<usize>,
    widths: Vec<u32>,
}

impl<'a> Lines<'a> {
    /// Empty lines at the start and at the end are left out.
    pub(super) fn new(text: &'a [u8]) -> Self {
        let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        let text = &text[..end];
        let first = text.iter().position(|&byte| byte > b' ').unwrap_or(0);
        let skipped = memchr::memchr_iter(b'\n', &text[..first]).count();
        let (text, end) = (&text[first..], end - first);
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text).map(|end| end + 1));
        starts.extend((end > 0).then_some(end));
        let width = |line: &[u8]| {
            let later = line.iter().zip(&line[1..]);
            let starts = later.map(|(&before, &byte)| u32::from((before <= b' ') & (byte > b' ')));
            u32::from(line[0] > b' ') + starts.sum::<u32>()
        };
        let widths = starts.windows(2).map(|pair| width(&text[pair[0]..pair[1]])).collect();
        Self { text, skipped, starts, widths }
    }

    pub(super) fn count(&self) -> usize {
        self.widths.len()
    }

    /// The first line with a byte that no spec can describe.
    pub(super) fn first_unprintable(&self) -> Option<usize> {
        let is_control =
            |&byte: &u8| (byte < b' ' && !b"\t\n\r\x0B\x0C\x1A".contains(&byte)) || byte == 0x7F;
        let invalid = str::from_utf8(self.text).err().map(|error| error.valid_up_to());
        let at = self.text.iter().position(is_control).into_iter().chain(invalid).min()?;
        Some(self.starts.partition_point(|&start| start <= at) - 1)
    }

    /// The number of tokens. Past the end, every line is empty.
    pub(super) fn width(&self, line: usize) -> usize {
        self.widths.get(line).map_or(0, |&width| width as usize)
    }

    /// How many lines in a row, from `line` on and up to `most`, have `width` tokens.
    pub(super) fn run(&self, line: usize, width: usize, most: usize) -> usize {
        let rest = self.widths.get(line..).unwrap_or_default();
        rest.iter().take(most).take_while(|&&own| own as usize == width).count()
    }

    pub(super) fn tokens(
        &self,
        line: usize,
    ) -> impl DoubleEndedIterator<Item = &'a [u8]> + use<'a> {
        let text = match self.starts.get(line..line + 2) {
            Some(&[start, end]) => &self.text[start..end],
            _ => &[],
        };
        text.split(|&byte| byte <= b' ').filter(|token| !token.is_empty())
    }

    pub(super) fn holds(&self, line: usize, tokens: &[String]) -> bool {
        self.width(line) == tokens.len()
            && self.tokens(line).eq(tokens.iter().map(String::as_bytes))
    }

    pub(super) fn starts_with_word(&self, line: usize) -> bool {
        self.tokens(line).next().is_some_and(is_word)
    }
}

/// The value of a token that is an integer in exact form.
#[inline]
pub(super) fn integer(token: &[u8]) -> Option<Int> {
    Format::Integer.read(token, Strictness::Strict)
}

pub(super) fn is_word(token: &[u8]) -> bool {
    !token.iter().take(40).all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
        || !token.iter().take(40).any(u8::is_ascii_digit)
}

/// The token as text, if a spec can name it as a constant.
pub(super) fn constant(token: &[u8]) -> Option<String> {
    let text = str::from_utf8(token).ok().filter(|text| text.len() <= MAX_TOKEN_BYTES)?;
    (!text.contains(|it: char| it.is_whitespace() || it.is_control())).then(|| text.to_owned())
}
