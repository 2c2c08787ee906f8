//! The names under which folders of our own are shown, as an unpacked zip is under the zip's.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

/// Any message may name a path, so these are known to the whole process.
static ALIASES: RwLock<Vec<Alias>> = RwLock::new(Vec::new());

struct Alias {
    folder: PathBuf,
    name: PathBuf,
}

pub(super) fn add(folder: &Path, name: &Path) {
    let alias = Alias { folder: folder.into(), name: name.into() };
    ALIASES.write().unwrap_or_else(PoisonError::into_inner).push(alias);
}

pub(crate) fn shown(path: &Path) -> Cow<'_, Path> {
    let aliases = ALIASES.read().unwrap_or_else(PoisonError::into_inner);
    let renamed = |alias: &Alias| {
        let inner = path.strip_prefix(&alias.folder).ok()?;
        Some(alias.name.iter().chain(inner).collect())
    };
    aliases.iter().find_map(renamed).map_or(Cow::Borrowed(path), Cow::Owned)
}
