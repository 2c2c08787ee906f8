//! Where staged changes are kept in a problem's folder.

use std::path::{Path, PathBuf};

use crate::util::digest::Digest;

/// Where counterexamples and other by-products are kept.
pub(crate) const STATE_FOLDER: &str = ".countercase";
/// It marks a folder whose data may be replaced.
pub(crate) const MANIFEST_FILE: &str = "countercase-manifest.json";
pub(super) const DATA_FOLDER: &str = "data";

// The parts of a draft, which it keeps when it is committed.
pub(super) const WRITE: &str = "write";
pub(super) const REMOVE: &str = "remove";
pub(super) const SWAP: &str = "swap";
/// An empty file, as old as the draft. It is locked to hold new readers back.
pub(super) const GATE: &str = "gate";

pub(super) fn draft(folder: &Path) -> PathBuf {
    folder.join(STATE_FOLDER).join("draft")
}

pub(super) fn committed(folder: &Path) -> PathBuf {
    folder.join(STATE_FOLDER).join("committed")
}

/// Where files go that cannot be made again, from the problem's folder. `content` tells apart the
/// versions of one file.
pub(crate) fn set_aside_folder(content: &Digest) -> PathBuf {
    Path::new(STATE_FOLDER).join("replaced").join(content.short())
}
