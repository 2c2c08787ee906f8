//! Digests of all that a program could have read, for when nobody can say what it did read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::build_context::BuildContext;
use super::command_line::named_paths;
use super::context::Context;
use super::scope::Scope;
use crate::model::Invocation;
use crate::util::magic::is_native;
use crate::util::{CacheKey, Digest, LazyDigest, Result, STATE_FOLDER, files};

/// Beyond this a folder is taken to have changed.
const MAX_ENTRIES: usize = 400_000;

/// Bookkeeping, which changes by itself and is no program's input.
const UNREAD_NAMES: [&str; 7] =
    [STATE_FOLDER, ".git", ".hg", ".jj", ".svn", "__pycache__", ".DS_Store"];

/// Adds a file's content, or the fact that it has none that can be read.
pub(super) fn with_content(key: CacheKey, path: &Path) -> CacheKey {
    match path.metadata() {
        // The files of `/proc` look empty, and reading one may never end.
        Ok(metadata) if metadata.is_file() && metadata.len() > 0 => {
            key.and(Digest::of_file(path).unwrap_or_else(|_| Digest::unique()))
        }
        metadata => key.settings(metadata.is_ok()),
    }
}

/// Adds the names and contents of a file or of all under a folder.
pub(super) fn with_tree(key: CacheKey, root: &Path, context: &Context) -> CacheKey {
    if !root.is_dir() {
        return with_content(key, root);
    }
    let judges = judges_folders(context);
    with_tree_except(key, root, &|path| judges.iter().any(|folder| folder == path))
}

/// Of everything in a problem's folder.
pub(crate) fn folder_digest(context: &Arc<Context>, folder: Option<PathBuf>) -> LazyDigest {
    let context = Arc::clone(context);
    LazyDigest::new(move || {
        let key = CacheKey::new("folder");
        folder.iter().fold(key, |key, folder| with_tree(key, folder, &context)).finish()
    })
}

/// The judge's own folders, which the user may have put inside a problem's.
fn judges_folders(context: &Context) -> Vec<PathBuf> {
    let cache = context.cache.root().map(PathBuf::from);
    cache.into_iter().chain([std::env::temp_dir()]).flat_map(|path| path.canonicalize()).collect()
}

/// `is_left_out` gets paths that start with the real path of `root`.
fn with_tree_except(
    mut key: CacheKey,
    root: &Path,
    is_left_out: &dyn Fn(&Path) -> bool,
) -> CacheKey {
    let root = root.canonicalize().unwrap_or_else(|_| root.into());
    let counts = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_editors = name.ends_with('~') || name.ends_with(".swp");
        entry.depth() == 0
            || !(is_editors || UNREAD_NAMES.contains(&&*name) || is_left_out(entry.path()))
    };
    let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
    let mut build_folder: Option<PathBuf> = None;
    for (index, entry) in walk.filter_entry(counts).enumerate() {
        let entry = match entry {
            Ok(entry) if index < MAX_ENTRIES => entry,
            // What a program could not open either.
            Err(error) if is_lasting(&error) => continue,
            _ => return key.and(Digest::unique()),
        };
        let path = entry.path();
        if build_folder.as_ref().is_some_and(|folder| path.starts_with(folder)) {
            // Such a folder can hold gigabytes.
            key = if entry.file_type().is_dir() { key } else { key.stamp(path) };
        } else if !entry.file_type().is_dir() {
            key = with_content(key.path(path.strip_prefix(&root).unwrap_or(path)), path);
        } else if files::is_build_folder(path) {
            build_folder = Some(path.into());
        }
    }
    key
}

fn is_lasting(error: &walkdir::Error) -> bool {
    use std::io::ErrorKind::{NotFound, PermissionDenied};
    error.io_error().is_none_or(|error| matches!(error.kind(), NotFound | PermissionDenied))
}

/// Of all that `programs` could read besides the files that `is_made` picks by their real paths.
pub(crate) fn surroundings_except(
    build: &BuildContext,
    programs: &[Invocation],
    is_made: &dyn Fn(&Path) -> bool,
) -> Result<Digest> {
    let judges = judges_folders(&build.context);
    let is_left_out = |path: &Path| is_made(path) || judges.iter().any(|folder| folder == path);
    let mut key = CacheKey::new("surroundings");
    if let Some(folder) = &build.folder {
        key = with_tree_except(key, folder, &is_left_out);
    }
    let mut outside = Vec::new();
    for program in programs {
        outside.extend(files_outside(build, program)?);
    }
    outside.sort();
    outside.dedup();
    outside.retain(|path| !is_left_out(path));
    Ok(outside.iter().fold(key, |key, path| with_tree_except(key, path, &is_left_out)).finish())
}

/// For the parts of a trusted program that lie outside the problem's folder, the files around them.
pub(super) fn files_outside(build: &BuildContext, program: &Invocation) -> Result<Vec<PathBuf>> {
    let parts = program.path().map(PathBuf::from).into_iter().chain(named_paths(program));
    let mut found = Vec::new();
    for part in parts.filter(|part| !build.holds(part)).flat_map(|part| part.canonicalize()) {
        if part.is_file() && !is_native(&part) {
            let home = files::folder_of(&part);
            let is_near = |path: &Path| {
                let is_small =
                    || path.metadata().is_ok_and(|file| file.len() <= files::SOURCE_LIMIT);
                (path.parent() == Some(home) || path.extension() == part.extension()) && is_small()
            };
            found.extend(Scope::unconfined(build).neighbours(home, is_near)?);
        }
        found.push(part);
    }
    Ok(found)
}
