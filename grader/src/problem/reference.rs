//! Who knows the right answers.

use std::path::Path;

use countercase_generator::Builtin;

use super::{Bench, Listed, Part};
use crate::build::Invocation;
use crate::digest::Digest;
use crate::error::Result;
use crate::files;

pub(crate) enum Reference {
    Builtin(&'static dyn Builtin),
    Program(Part),
    /// An accepted submission stands in, since none was named.
    Accepted(Part),
}

impl Reference {
    /// The model solution, or else a compiled one, among those that can be built here.
    pub(super) fn among(
        submissions: &[Listed],
        bench: &Bench,
        under_test: Option<&Path>,
    ) -> Option<Invocation> {
        let rank = |listed: &&Listed| {
            let language = bench.workshop.languages.by_extension(&listed.path);
            let is_at_hand = language.is_some_and(|language| {
                language.tools().iter().all(|tool| crate::build::is_on_path(tool))
            });
            (
                !is_at_hand,
                !listed.is_model,
                language.is_none_or(|language| language.static_flags.0.is_empty()),
            )
        };
        let under_test = under_test.and_then(|path| path.canonicalize().ok());
        let best = submissions
            .iter()
            .filter(|listed| listed.must_pass() && listed.path.canonicalize().ok() != under_test)
            .min_by_key(rank)?;
        Some(Invocation {
            name: files::relative_name(&best.path, ".".as_ref()),
            ..best.invocation.clone()
        })
    }

    pub(crate) fn part(&self) -> Option<&Part> {
        match self {
            Self::Builtin(_) => None,
            Self::Program(part) | Self::Accepted(part) => Some(part),
        }
    }

    /// The same on every machine.
    pub(crate) fn source(&self) -> Result<Digest> {
        self.part().map_or(Ok(Digest::default()), |part| Ok(part.built()?.source.clone()))
    }
}
