//! The files of a Cargo project and of the local packages that it depends on.
//!
//! Cargo works on a copy of them, so that it writes nothing among the user's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::project::{MANIFEST, read_manifest};
use crate::build::compile_error::CompileError;
use crate::build::scope::Scope;
use crate::build::source_text::read_source;
use crate::build::syntax::Syntax;
use crate::build::view::below;
use crate::util::{CacheKey, Digest, Result, files, text};

pub(super) const LOCK_FILE: &str = "Cargo.lock";

pub(super) struct ProjectTree {
    /// The real folder of the package.
    pub(super) home: PathBuf,
    /// That of its workspace, which has the lock file.
    pub(super) root: PathBuf,
    /// By their real paths.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
}

impl ProjectTree {
    pub(super) fn read(scope: &Scope<'_>, home: PathBuf) -> Result<Result<Self, CompileError>> {
        let mut tree = Self { root: home.clone(), home, files: BTreeMap::new() };
        let (mut pending, mut seen) = (vec![tree.home.clone()], BTreeSet::new());
        while let Some(folder) = pending.pop() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            let path = folder.join(MANIFEST);
            if !scope.may_import(&tree.home, &path) {
                let folder = text::shell_path(&folder);
                return Ok(Err(CompileError(format!(
                    "the project needs {folder}, and the build is confined; --allow-read {folder} lets it read that"
                ))));
            }
            let manifest = match read_manifest(&path) {
                Ok(manifest) => manifest,
                Err(failure) => return Ok(Err(failure)),
            };
            tree.add_package(scope, &folder)?;
            let needs = Needs::of(&manifest);
            let local = needs.paths.iter().flat_map(|path| folder.join(path).canonicalize());
            pending.extend(local.filter(|other| other.join(MANIFEST).is_file()));
            let workspace = if needs.inherits { workspace_above(&folder) } else { None };
            if folder == tree.home {
                match &workspace {
                    Some(root) => tree.root.clone_from(root),
                    None => tree.stand_alone(&manifest),
                }
            }
            pending.extend(workspace);
        }
        Ok(Ok(tree))
    }

    /// Its sources and manifests, and any other file that they name, as `include_str!` does.
    fn add_package(&mut self, scope: &Scope<'_>, folder: &Path) -> Result<()> {
        let is_code =
            |path: &PathBuf| matches!(&*files::extension_of(path), "rs" | "toml" | "lock");
        let (code, others): (Vec<_>, Vec<_>) =
            scope.neighbours(folder, |_| true)?.into_iter().partition(is_code);
        for path in code {
            if let std::collections::btree_map::Entry::Vacant(place) = self.files.entry(path) {
                let text = read_source(place.key(), Syntax::Rust)?;
                place.insert(text);
            }
        }
        for path in others.into_iter().filter(|path| path.is_file()) {
            let name = format!("{}\"", files::name_of(&path));
            let names_it = |text: &Vec<u8>| memchr::memmem::find(text, name.as_bytes()).is_some();
            if self.files.values().any(names_it) {
                self.files.insert(path.clone(), files::read(&path, files::SOURCE_LIMIT)?);
            }
        }
        Ok(())
    }

    /// Keeps Cargo from taking the copy for a part of some workspace that lies above the cache.
    fn stand_alone(&mut self, manifest: &Table) {
        if let (false, Some(text)) =
            (manifest.contains_key("workspace"), self.files.get_mut(&self.home.join(MANIFEST)))
        {
            text.extend(b"\n[workspace]\n");
        }
    }

    pub(super) fn place_in(&self, root: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(path, text)| files::place(&below(root, path), text))
    }

    /// Of the `wanted` files, wherever the project lies.
    pub(super) fn digest(&self, wanted: impl Fn(&Path) -> bool) -> Digest {
        let shared = |path: &Path| self.home.ancestors().find(|folder| path.starts_with(folder));
        let all = self.files.iter().filter(|(path, _)| wanted(path));
        let key = all.fold(CacheKey::new("project"), |key, (path, text)| {
            let name = shared(path).and_then(|folder| path.strip_prefix(folder).ok());
            key.path(name.unwrap_or(path)).and(text)
        });
        key.finish()
    }
}

/// What a manifest takes from other folders.
#[derive(Default)]
struct Needs<'a> {
    paths: Vec<&'a str>,
    /// It takes settings from its workspace.
    inherits: bool,
}

impl<'a> Needs<'a> {
    fn of(manifest: &'a Table) -> Self {
        let (mut needs, mut pending) = (Self::default(), vec![manifest]);
        while let Some(table) = pending.pop() {
            needs.paths.extend(table.get("path").and_then(Value::as_str));
            needs.inherits |= table.get("workspace") == Some(&Value::Boolean(true));
            pending.extend(table.values().filter_map(Value::as_table));
        }
        needs
    }
}

fn workspace_above(folder: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        read_manifest(&folder.join(MANIFEST))
            .is_ok_and(|manifest| manifest.contains_key("workspace"))
    };
    folder.ancestors().find(is_root).map(PathBuf::from)
}
