//! The check that a stored file is in a version that this release reads.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::error::{Error, Result, refuse};
use super::{files, text};

/// A kind of file that users keep.
pub(crate) struct StoredFormat {
    /// What the file calls its version.
    pub(crate) key: &'static str,
    pub(crate) version: u32,
    /// Follows the cause of a refusal.
    pub(crate) remedy: &'static str,
}

/// Read before the rest, which a later version may have changed beyond recognition.
#[derive(Deserialize)]
pub(crate) struct VersionHeader {
    #[serde(alias = "schema")]
    version: Option<u32>,
}

impl StoredFormat {
    /// A file that states no version is left to its own reader.
    pub(crate) fn check(&self, header: &VersionHeader) -> Result<()> {
        let Self { key, version, remedy } = self;
        match header.version {
            Some(found) if found != *version => {
                refuse!("it has {key} {found}, and this countercase reads {key} {version}{remedy}")
            }
            _ => Ok(()),
        }
    }

    /// Reads a JSON file of this kind. `damaged` words the cause when it is not one.
    pub(crate) fn read_json<T: DeserializeOwned>(
        &self,
        path: &Path,
        limit: u64,
        damaged: fn(&str) -> String,
    ) -> Result<T> {
        let json = files::read_text(path, limit)?;
        let unreadable = |error: serde_json::Error| {
            Error::bad_file(path, damaged(&text::line(&error.to_string())))
        };
        self.check(&serde_json::from_str(&json).map_err(unreadable)?)
            .map_err(|error| error.in_file(path))?;
        serde_json::from_str(&json).map_err(unreadable)
    }
}
