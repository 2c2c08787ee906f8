//! The result of a build.

use std::path::PathBuf;

use super::opened_files::OpenedFile;
use super::source_names::SourceNames;
use super::syntax::Syntax;
use crate::run::{Program, WarmStart};
use crate::util::{CacheEntry, Digest, Draft, LazyDigest, text};

pub(crate) struct BuiltProgram {
    pub(crate) program: Box<dyn Program>,
    /// Covers all that decides how it behaves on this machine, with every file that it could read.
    pub(crate) key: LazyDigest,
    /// Covers its source and flags alone, so it is the same on every machine.
    pub(crate) source: Digest,
    pub(crate) language: Option<String>,
    pub(crate) syntax: Syntax,
    pub(crate) facts: SourceFacts,
    pub(crate) names: SourceNames,
    /// The user's other files that its compiler read.
    pub(super) imports: Vec<PathBuf>,
    pub(super) warm: Option<WarmStart>,
    /// Keeps the build from being pruned.
    pub(super) _entries: Vec<CacheEntry>,
    pub(super) _working_copy: Option<Draft>,
}

impl BuiltProgram {
    pub(crate) fn starts_warm(&self) -> bool {
        self.warm.as_ref().is_some_and(|warm| warm.switch.is_on())
    }

    /// For the rest of the command. It says why the first time.
    pub(crate) fn start_cold(&self, why: &str) {
        if let Some(warm) = &self.warm {
            warm.switch.give_up(why);
        }
    }
}

/// What a look at the source has shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceFacts {
    pub(crate) uses_testlib: bool,
    pub(super) opened_files: Vec<OpenedFile>,
    /// `None` for a command, an executable or a Cargo project.
    pub(crate) main_source: Option<MainSource>,
}

/// The user's file with which a program starts, as its compiler gets it.
#[derive(Clone, Debug)]
pub(crate) struct MainSource {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl SourceFacts {
    pub(crate) fn input_file_hint(&self) -> Option<String> {
        let name = &self.opened_files.first()?.name;
        let name = if name.rfind('.') == Some(0) { &format!("NAME{name}") } else { name };
        let word = text::shell_word(name.as_bytes());
        Some(format!("if it reads {name}, pass --input-file {word}"))
    }
}
