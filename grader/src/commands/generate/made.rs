//! The files of a case as the plan gives them, before they are compared with the disk.

use std::path::{Path, PathBuf};

use super::manifest::ManifestEntry;
use crate::util::{Digest, files};

pub(super) struct MadeFile {
    /// From the problem's folder.
    pub(super) name: String,
    pub(super) entry: ManifestEntry,
    /// Empty for a link.
    pub(super) bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct MadeCase {
    pub(super) files: Vec<MadeFile>,
    /// Its other files, which are the user's and stay as they are.
    pub(super) given: Vec<MadeFile>,
}

impl MadeFile {
    pub(super) fn new(name: String, recipe: Option<Digest>, bytes: Vec<u8>) -> Self {
        Self {
            name,
            entry: ManifestEntry { blake3: Digest::of(&bytes), recipe, link: None },
            bytes,
        }
    }

    /// A symbolic link to it, called `name`.
    pub(super) fn link(&self, name: String) -> Self {
        let (from, to) = (files::folder_of(name.as_ref()), Path::new(&self.name));
        let shared = from.iter().zip(to).take_while(|(ours, theirs)| ours == theirs).count();
        let up = from.iter().skip(shared).map(|_| "..".as_ref());
        let target: PathBuf = up.chain(to.iter().skip(shared)).collect();
        Self {
            name,
            entry: ManifestEntry { link: Some(target), ..self.entry.clone() },
            bytes: Vec::new(),
        }
    }
}

impl MadeCase {
    pub(super) fn all(&self) -> impl Iterator<Item = &MadeFile> {
        self.files.iter().chain(&self.given)
    }
}
