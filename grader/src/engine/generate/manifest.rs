//! The manifest: which files `generate` made, from what, and their hashes.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::{files, text};

pub(crate) const MANIFEST_FILE: &str = "countercase-manifest.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    pub(super) seed: u64,
    /// Of the validators' sources and the spec.
    pub(super) validated_by: Digest,
    /// By path from the problem's folder.
    pub(super) files: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) blake3: Digest,
    /// Of the program and arguments that wrote it; absent for what is made in process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) recipe: Option<Digest>,
}

impl Manifest {
    pub(super) fn new(seed: u64, validated_by: Digest) -> Self {
        Self { version: VERSION, seed, validated_by, files: BTreeMap::new() }
    }

    pub(super) fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let path = folder.join(MANIFEST_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let json = files::read_text(&path, 256 * files::MIB)?;
        let damaged = |error: serde_json::Error| {
            Error::in_file(
                &path,
                format_args!(
                    "{}; restore it, or delete it to start afresh",
                    text::line(&error.to_string())
                ),
            )
        };
        let version = serde_json::from_str::<Versioned>(&json).map_err(damaged)?.version;
        if version != VERSION {
            return Err(Error::in_file(
                &path,
                format_args!(
                    "it has version {version}, and this countercase reads version {VERSION}; upgrade countercase"
                ),
            ));
        }
        let manifest: Self = serde_json::from_str(&json).map_err(damaged)?;
        // What it lists may be deleted, so it must not reach outside the data.
        let is_data = |name: &&String| {
            let path = Path::new(name);
            path.starts_with("data")
                && files::is_case_file(path)
                && path.components().all(|part| matches!(part, Component::Normal(_)))
        };
        match manifest.files.keys().find(|name| !is_data(name)) {
            Some(stray) => Err(Error::in_file(
                &path,
                format_args!("it lists `{}`, which is no case under data/", text::line(stray)),
            )),
            None => Ok(Some(manifest)),
        }
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest holds only strings and numbers")
            + "\n"
    }

    pub(super) fn has_same_hashes(&self, other: &Self) -> bool {
        self.files
            .iter()
            .map(|(name, record)| (name, &record.blake3))
            .eq(other.files.iter().map(|(name, record)| (name, &record.blake3)))
    }
}
