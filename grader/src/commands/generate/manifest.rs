//! The manifest: which files `generate` made, from what, and their hashes.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use countercase_generator::Seed;
use serde::{Deserialize, Serialize};

use super::suite::{Edition, SuiteKey};
use crate::util::{Digest, Error, MANIFEST_FILE, Result, StoredFormat, files, text};

const FORMAT: StoredFormat =
    StoredFormat { key: "version", version: 1, remedy: "; upgrade countercase" };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    pub(super) seed: u64,
    #[serde(default, skip_serializing_if = "Edition::is_first")]
    pub(super) suite_edition: Edition,
    /// The name of the other tool's plan that made the files, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) plan: Option<String>,
    /// Of the validators' sources and the spec.
    pub(super) validated_by: Digest,
    /// By path from the problem's folder.
    pub(super) files: BTreeMap<String, ManifestEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ManifestEntry {
    pub(super) blake3: Digest,
    /// Of the program and arguments that wrote it; absent for what is made in process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) recipe: Option<Digest>,
    /// Where it leads, if it is a symbolic link. The hash is that of the file there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) link: Option<PathBuf>,
}

impl Manifest {
    pub(super) fn new(key: SuiteKey, plan: Option<String>, validated_by: Digest) -> Self {
        Self {
            version: FORMAT.version,
            seed: key.seed.0,
            suite_edition: key.edition,
            plan,
            validated_by,
            files: BTreeMap::new(),
        }
    }

    pub(super) fn suite_key(&self) -> SuiteKey {
        SuiteKey { seed: Seed(self.seed), edition: self.suite_edition }
    }

    /// `None` if it lists no default suite. The first edition is known only by the names of its cases.
    pub(super) fn edition_in_use(&self) -> Option<Edition> {
        let is_of_suite = |name: &String| {
            let starts = ["small", "medium-", "large", "wide-", "balanced-", "bound-"];
            let name = name.strip_prefix("data/secret/").unwrap_or_default();
            starts.iter().any(|start| name.starts_with(start))
        };
        (!self.suite_edition.is_first() || self.files.keys().any(is_of_suite))
            .then_some(self.suite_edition)
    }

    pub(super) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = |cause: &str| format!("{cause}; restore it, or delete it to start afresh");
        let manifest: Self = FORMAT.read_json(&path, 256 * files::MIB, damaged)?;
        // What it lists may be deleted, so it must not reach outside the data.
        let is_data = |name: &&String| {
            let path = Path::new(name);
            (manifest.plan.is_some() || path.starts_with("data") && files::is_case_file(path))
                && path.components().all(|part| matches!(part, Component::Normal(_)))
        };
        match manifest.files.keys().find(|name| !is_data(name)) {
            Some(stray) => Err(Error::bad_file(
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
