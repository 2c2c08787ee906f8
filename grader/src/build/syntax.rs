//! The kinds of source that the judge knows more about than how to compile and run them.

use serde::Deserialize;

/// It decides which files a source may import, where it starts, and its allowance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    C,
    Rust,
    Java,
    Kotlin,
    CSharp,
    Go,
    Python,
    JavaScript,
    #[default]
    Other,
}

impl Syntax {
    /// The extensions of the source files that a program may be spread over.
    pub(super) fn source_extensions(self) -> &'static [&'static str] {
        match self {
            Self::C => &[
                "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "c", "cc", "cpp", "cxx",
            ],
            Self::Rust => &["rs"],
            Self::Java => &["java"],
            Self::Kotlin => &["kt"],
            Self::CSharp => &["cs"],
            Self::Go => &["go"],
            Self::Python => &["py"],
            Self::JavaScript => &["js", "mjs", "cjs"],
            Self::Other => &[],
        }
    }

    /// The extensions of what else an interpreter loads as a module.
    pub(super) fn module_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["pyc", "so"],
            Self::JavaScript => &["json", "node", "wasm", "ts", "mts", "cts"],
            _ => &[],
        }
    }

    /// Whether its compiler can take in a file of any kind, as `#include` does.
    pub(super) fn embeds_files(self) -> bool {
        matches!(self, Self::C | Self::Rust | Self::Go)
    }
}
