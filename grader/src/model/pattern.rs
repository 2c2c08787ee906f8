//! A glob over the names of cases or submissions.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use crate::util::{Error, Result, text};

/// A glob that also matches whatever lies under a folder that it matches.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(GlobMatcher);

impl Pattern {
    pub(crate) fn new(glob: &str) -> Result<Self> {
        let mut builder = GlobBuilder::new(glob.trim_end_matches('/'));
        match builder.literal_separator(true).empty_alternates(true).build() {
            Ok(glob) => Ok(Self(glob.compile_matcher())),
            Err(error) => Err(Error::usage(text::line(&error.to_string()))),
        }
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        Path::new(name)
            .ancestors()
            .any(|part| !part.as_os_str().is_empty() && self.0.is_match(part))
    }

    pub(crate) fn is_exactly(&self, name: &str) -> bool {
        self.0.is_match(name)
    }

    pub(crate) fn text(&self) -> &str {
        self.0.glob().glob()
    }
}
