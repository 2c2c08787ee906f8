//! What makes an input worth keeping: something that it shows and no earlier one did.

use super::guide::Traces;
use crate::run::{Comparison, EdgeCount, Trace};

/// A longer input is too slow to change and to trace in bulk, and shows only its length.
pub(super) const SHORT_BYTES: usize = 2 << 10;
/// Of an answer, this many tokens from each end are looked at.
const ANSWER_TOKENS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    /// The number of bits in its length. Under a strict validator, these are the rungs to a large input.
    Length(u32),
    /// A kind of token in its answer, such as a rare `YES`, among inputs of about one length.
    Answer {
        kind: TokenKind,
        length: u32,
    },
    Edge {
        program: Program,
        edge: u16,
        count: u32,
    },
    Outcome {
        program: Program,
        site: u16,
        outcome: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Program {
    Submission,
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TokenKind {
    /// By its sign and about its number of digits.
    Integer {
        is_negative: bool,
        magnitude: u32,
    },
    Fraction,
    /// By a few bits of a hash, so that answers that are strings do not each count as new.
    Word(u8),
}

impl Feature {
    /// Whether its shortest input is kept. Otherwise the latest is, so that changes build on each other.
    pub(super) fn prefers_short(self) -> bool {
        matches!(self, Self::Edge { .. } | Self::Outcome { .. })
    }
}

fn bits(number: u128) -> u32 {
    u128::BITS - number.leading_zeros()
}

impl TokenKind {
    fn of(token: &[u8]) -> Self {
        let text = str::from_utf8(token).unwrap_or_default();
        match text.parse::<i128>() {
            Ok(number) => {
                let bits = bits(number.unsigned_abs());
                let magnitude = if bits < 4 { bits } else { 4 + bits / 4 };
                Self::Integer { is_negative: number < 0, magnitude }
            }
            Err(_) if text.contains('.') && text.parse::<f64>().is_ok() => Self::Fraction,
            Err(_) => Self::Word(blake3::hash(token).as_bytes()[0] % 32),
        }
    }
}

/// Each once.
pub(super) fn features(input: &[u8], answer: &[u8], traces: &Traces) -> Vec<Feature> {
    let length = bits(input.len() as u128);
    let mut found = vec![Feature::Length(length)];
    if input.len() > SHORT_BYTES {
        return found;
    }
    let tokens = || answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let ends = tokens().take(ANSWER_TOKENS).chain(tokens().rev().take(ANSWER_TOKENS));
    found.extend(ends.map(|token| Feature::Answer { kind: TokenKind::of(token), length }));
    for (program, trace) in
        [(Program::Submission, &traces.submission), (Program::Reference, &traces.reference)]
    {
        let Some(Trace { edges, comparisons, .. }) = trace else { continue };
        for &EdgeCount { edge, count } in edges {
            let count = if count < 4 { count.into() } else { 1 + bits(count.into()) };
            found.push(Feature::Edge { program, edge, count });
        }
        for &Comparison { site, outcomes, .. } in comparisons {
            let had = (1..u8::BITS).filter(|outcome| outcomes >> outcome & 1 == 1);
            found.extend(had.map(|outcome| Feature::Outcome { program, site, outcome }));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
