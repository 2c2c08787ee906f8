//! What a submission and an interactor said to each other.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Speaker {
    Submission,
    Interactor,
}

impl fmt::Display for Speaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Submission => "submission",
            Self::Interactor => "interactor",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DialogueLine {
    pub(crate) from: Speaker,
    /// Its place in the whole dialogue, from 1. The middle of a long one is left out.
    pub(crate) line: u64,
    /// Without its newline, and cut to fit with `…`.
    pub(crate) text: String,
}

/// Each line, with the number of lines that are left out before it.
pub(crate) fn with_gaps<'a>(
    lines: impl IntoIterator<Item = &'a DialogueLine>,
) -> impl Iterator<Item = (usize, &'a DialogueLine)> {
    let mut previous = 0;
    lines.into_iter().map(move |said| {
        let gap = said.line.saturating_sub(std::mem::replace(&mut previous, said.line) + 1);
        (gap as usize, said)
    })
}
