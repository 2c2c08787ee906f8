//! What the tokens of one field have in common: integers, decimals, clock times or plain text.

use std::collections::BTreeSet;

use super::layout::{Count, Id, Values};
use super::lines::{constant, integer};
use super::walk::Visitor;
use crate::interval::Interval;
use crate::spec::format::{DecimalPlaces, Format};
use crate::spec::syntax::MAX_PLACES;

/// A field with more different tokens than this is no set of words.
pub(super) const MAX_WORDS: usize = 12;
const MAX_PARTS: usize = 6;

/// A set of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Letters([bool; 256]);

impl Letters {
    pub(super) const NONE: Self = Self([false; 256]);

    pub(super) fn with(mut self, letters: impl IntoIterator<Item = u8>) -> Self {
        letters.into_iter().for_each(|letter| self.0[usize::from(letter)] = true);
        self
    }

    pub(super) fn has(&self, letter: u8) -> bool {
        self.0[usize::from(letter)]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|&letter| self.has(letter))
    }
}

/// One run of digits in a token such as `12:30:00`.
#[derive(Clone, Copy)]
pub(super) struct NumberPart<'a> {
    /// The text before it.
    pub separator: &'a [u8],
    /// How many digits it has, if that never varies.
    pub digits: Option<usize>,
    pub has_leading_zero: bool,
}

#[derive(Clone)]
pub(super) struct Spelling<'a> {
    pub tokens: usize,
    is_integer: bool,
    /// While every token is a plain decimal.
    places: Option<DecimalPlaces>,
    whole_digits: usize,
    pub shortest: usize,
    pub longest: usize,
    pub letters: Letters,
    /// The different tokens, until there are too many.
    words: BTreeSet<&'a [u8]>,
    /// The counts that have always been the token's length.
    pub lengths: Vec<Count>,
    /// Empty unless every token has the same separators.
    pub parts: Vec<NumberPart<'a>>,
}

impl<'a> Spelling<'a> {
    /// `earlier` are the single values that come before the field.
    pub(super) fn new(earlier: &[Id]) -> Self {
        let count = |(factor, offset)| {
            earlier.iter().map(move |&field| Count::Field { field, factor, offset })
        };
        Self {
            tokens: 0,
            is_integer: true,
            places: Some(DecimalPlaces { fewest: u32::MAX, most: 0 }),
            whole_digits: 0,
            shortest: usize::MAX,
            longest: 0,
            letters: Letters::NONE,
            words: BTreeSet::new(),
            lengths: [(1, 0), (1, -1), (2, 0)].into_iter().flat_map(count).collect(),
            parts: Vec::new(),
        }
    }

    #[inline]
    fn add(&mut self, token: &'a [u8], values: &Values) {
        (self.shortest, self.longest) =
            (self.shortest.min(token.len()), self.longest.max(token.len()));
        token.iter().for_each(|&letter| self.letters.0[usize::from(letter)] = true);
        if self.words.len() <= MAX_WORDS {
            self.words.insert(token);
        }
        if !self.lengths.is_empty() {
            self.lengths.retain(|count| count.eval(values) == Some(token.len()));
        }
        if self.tokens == 0 {
            self.parts = number_parts(token);
        } else if !self.parts.is_empty() {
            self.merge_parts(&number_parts(token));
        }
        self.tokens += 1;
        if let Some(places) = &mut self.places {
            let is_integer =
                integer(token).is_some_and(|it| Interval::SIXTY_FOUR_BITS.contains(it));
            let own = if is_integer { Some(0) } else { decimal_places(token) };
            self.is_integer &= is_integer;
            if let Some(own) = own {
                self.whole_digits =
                    self.whole_digits.max(token.len() - own as usize - usize::from(own > 0));
                (places.fewest, places.most) = (places.fewest.min(own), places.most.max(own));
            } else {
                self.places = None;
            }
        }
    }

    fn merge_parts(&mut self, other: &[NumberPart<'a>]) {
        if !self.parts.iter().map(|it| it.separator).eq(other.iter().map(|it| it.separator)) {
            self.parts.clear();
        }
        for (own, other) in self.parts.iter_mut().zip(other) {
            own.digits = own.digits.filter(|_| own.digits == other.digits);
            own.has_leading_zero |= other.has_leading_zero;
        }
    }

    fn merge(&mut self, other: Self) {
        if self.tokens == 0 {
            *self = other;
        } else if other.tokens > 0 {
            self.merge_parts(&other.parts);
            self.tokens += other.tokens;
            self.is_integer &= other.is_integer;
            self.places = self.places.zip(other.places).map(|(own, other)| DecimalPlaces {
                fewest: own.fewest.min(other.fewest),
                most: own.most.max(other.most),
            });
            self.whole_digits = self.whole_digits.max(other.whole_digits);
            (self.shortest, self.longest) =
                (self.shortest.min(other.shortest), self.longest.max(other.longest));
            self.letters = self.letters.with(other.letters.iter());
            self.words.extend(other.words);
            self.lengths.retain(|count| other.lengths.contains(count));
        }
    }

    /// How to read the tokens as numbers, if they all are numbers that fit.
    pub(super) fn number_format(&self) -> Option<Format> {
        match self.places {
            _ if self.is_integer => Some(Format::Integer),
            Some(places)
                if self.whole_digits + places.most as usize <= MAX_PLACES as usize + 1
                    && self.whole_digits <= 18 =>
            {
                Some(Format::Decimal(places))
            }
            _ => None,
        }
    }

    /// The different tokens, if they are few.
    pub(super) fn words(&self) -> Option<Vec<String>> {
        let words = self.words.iter().map(|word| constant(word));
        (self.words.len() <= MAX_WORDS).then(|| words.collect())?
    }
}

/// The number of decimals of a token such as `-1.50`.
fn decimal_places(token: &[u8]) -> Option<u32> {
    let point = token.iter().position(|&byte| byte == b'.')?;
    let (whole, fraction) =
        (token[..point].strip_prefix(b"-").unwrap_or(&token[..point]), &token[point + 1..]);
    let is_plain = integer(whole).is_some_and(|whole| whole >= 0)
        && (1..=MAX_PLACES as usize).contains(&fraction.len())
        && fraction.iter().all(u8::is_ascii_digit);
    is_plain.then_some(fraction.len() as u32)
}

/// The runs of digits and of other bytes, in turn.
pub(super) fn runs(token: &[u8]) -> impl Iterator<Item = &[u8]> {
    token.chunk_by(|first, second| first.is_ascii_digit() == second.is_ascii_digit())
}

/// Empty unless the token is several short numbers with punctuation between them.
fn number_parts(token: &[u8]) -> Vec<NumberPart<'_>> {
    let (mut parts, mut separator): (Vec<NumberPart>, &[u8]) = (Vec::new(), b"");
    for run in runs(token).take(2 * MAX_PARTS) {
        if run[0].is_ascii_digit() && run.len() <= MAX_PLACES as usize {
            let has_leading_zero = run.len() > 1 && run[0] == b'0';
            parts.push(NumberPart { separator, digits: Some(run.len()), has_leading_zero });
            separator = b"";
        } else if matches!(run, [b':' | b'-' | b'/' | b'.' | b',' | b'x']) && !parts.is_empty() {
            separator = run;
        } else {
            return Vec::new();
        }
    }
    if parts.len() < 2 || !separator.is_empty() { Vec::new() } else { parts }
}

/// One for each id.
#[derive(Clone)]
pub(super) struct Spellings<'a>(pub Vec<Spelling<'a>>);

impl Spellings<'_> {
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| own.merge(other));
        self
    }
}

impl<'a> Visitor<'a> for Spellings<'a> {
    #[inline]
    fn token(&mut self, field: Id, token: &'a [u8], values: &Values) {
        self.0[field.0].add(token, values);
    }
}
