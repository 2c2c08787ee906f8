//! The result of a build.

use std::path::PathBuf;

use super::syntax::Syntax;
use crate::run::Program;
use crate::util::{CacheEntry, Digest};

/// The compiler's message.
#[derive(Clone, Debug)]
pub(crate) struct CompileError(pub(crate) String);

pub(crate) struct BuiltProgram {
    pub(crate) program: Box<dyn Program>,
    /// Covers all that decides how it behaves on this machine.
    pub(crate) key: Digest,
    /// Covers its source alone, so it is the same on every machine.
    pub(crate) source: Digest,
    pub(crate) language: Option<String>,
    pub(crate) syntax: Syntax,
    pub(crate) facts: SourceFacts,
    /// Keeps the build from being pruned.
    pub(super) _entry: Option<CacheEntry>,
}

/// What a look at the source has shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceFacts {
    pub(crate) uses_testlib: bool,
    /// A file, such as `input.txt`, that it seems to read its input from.
    pub(crate) input_file: Option<String>,
    /// The problem's `include/` folder for its language, whose files it may open while it runs.
    pub(crate) included: Option<PathBuf>,
}
