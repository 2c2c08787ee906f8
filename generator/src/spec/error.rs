//! Why a spec was refused.

use countercase_solver::Place;

/// A spec that cannot be used. The caller adds the name of the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct SpecError {
    /// Where the fault is.
    pub place: Place,
    /// What is wrong there.
    pub cause: String,
    /// What to write instead.
    pub hint: Option<String>,
}

/// A [`SpecError`] whose place is still a byte offset.
#[derive(Debug)]
pub(super) struct OffsetError {
    at: usize,
    cause: String,
    hint: Option<String>,
}

impl OffsetError {
    pub(super) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), hint: None }
    }

    pub(super) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub(super) fn in_subtask(mut self, name: &str) -> Self {
        self.cause = format!("in subtask {}, {}", quoted(name), self.cause);
        self
    }

    pub(super) fn located_in(self, source: &[u8]) -> SpecError {
        SpecError { place: Place::of_offset(source, self.at), cause: self.cause, hint: self.hint }
    }
}

/// A user's text, made short and safe for a terminal.
pub(super) fn excerpt(text: impl AsRef<[u8]>) -> String {
    const MAX_CHARS: usize = 40;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * (MAX_CHARS + 1))]);
    let mut shown = String::new();
    for (index, character) in start.chars().enumerate() {
        if index == MAX_CHARS {
            return shown + "...";
        }
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

/// An [`excerpt`] in backticks.
pub(super) fn quoted(text: impl AsRef<[u8]>) -> String {
    format!("`{}`", excerpt(text))
}
