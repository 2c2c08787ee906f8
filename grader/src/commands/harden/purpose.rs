//! What a new case is for, and what it is called for that.

use std::collections::BTreeSet;
use std::path::Path;

use crate::commands::mutation::{Find, Target, Targets};
use crate::util::{files, text};

const NAME_LENGTH: usize = 60;

/// The one that names a case best comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// With the family's name.
    FullSize(&'static str),
    Catch(Target),
    /// In the spec's words.
    Bound(String),
    /// For a first suite: it is one more input that catches this.
    Again(Target),
    /// For a first suite: it gives a rare kind of answer, or takes a rare path.
    Rare,
    /// For a first suite: it is one of many of this size.
    Varied(&'static str),
}

/// An input that could be added.
pub(super) struct Candidate {
    pub(super) find: Find,
    /// What it is known to be good for.
    pub(super) serves: BTreeSet<Purpose>,
}

impl From<Find> for Candidate {
    fn from(find: Find) -> Self {
        Self { serves: find.hits.iter().copied().map(Purpose::Catch).collect(), find }
    }
}

pub(super) struct Description {
    /// For a file.
    pub(super) name: String,
    pub(super) words: String,
}

impl Purpose {
    pub(super) fn target(&self) -> Option<Target> {
        match *self {
            Self::Catch(target) => Some(target),
            _ => None,
        }
    }

    pub(super) fn describe(&self, targets: &Targets<'_>) -> Description {
        let stem = |name: &str| files::name_of(&Path::new(name).with_extension(""));
        let (name, words) = match *self {
            Self::FullSize(family) => (
                format!("full size {family}"),
                format!("has the full size, in the family {family}"),
            ),
            Self::Bound(ref bound) => (bound.replace(" at its ", " "), format!("has {bound}")),
            Self::Rare => ("rare".into(), "gives a rare answer, or takes a rare path".into()),
            Self::Varied(size) => {
                (format!("{size} varied"), format!("is a {size} input, for variety"))
            }
            Self::Again(target) => {
                let Description { name, words } = Self::Catch(target).describe(targets);
                (format!("again-{name}"), format!("also {words}"))
            }
            Self::Catch(Target::Mutant { study, mutant }) => {
                let program = &targets.studies[study].program;
                let (kind, lines) = (
                    program.mutants[mutant].kind.name(),
                    program.mutants[mutant].lines_in(&program.source.text),
                );
                let (file, changed) = (
                    files::name_of(&program.source.path),
                    text::head(lines.changed.as_bytes(), 100),
                );
                let line = lines.line;
                (
                    format!("{kind} {} line {line}", stem(&file)),
                    format!("catches {file}:{line} as `{changed}`"),
                )
            }
            Self::Catch(target) => {
                let name = targets.mistake_name(target).unwrap_or_default();
                (format!("catches {}", stem(name)), format!("catches {name}"))
            }
        };
        Description { name: slug(&name), words }
    }
}

/// Only what every package format allows in a name.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(NAME_LENGTH);
    slug.trim_end_matches('-').into()
}
