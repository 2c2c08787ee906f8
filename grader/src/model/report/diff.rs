//! The lines of a diff between the answer and the output.

use serde::{Deserialize, Serialize};

use crate::util::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Same,
    Expected,
    Actual,
}

impl Change {
    pub(crate) fn sign(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Expected => '-',
            Self::Actual => '+',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DiffLine {
    pub(crate) change: Change,
    pub(crate) line: usize,
    /// Without its newline, and cut to fit with `…`.
    pub(crate) text: String,
    /// The output ends here with no newline, and that matters.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_newline: bool,
}

impl DiffLine {
    /// The text with every character visible, trailing spaces included.
    pub(crate) fn visible(&self) -> String {
        let kept = self.text.trim_end_matches(' ');
        let ending = if self.no_newline { " (no newline)" } else { "" };
        format!("{}{}{ending}", text::line(kept), "·".repeat(self.text.len() - kept.len()))
    }
}
