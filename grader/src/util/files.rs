//! Bounded reads and atomic writes, with errors that name the file.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use countercase_solver::text::tidy;
use walkdir::{DirEntry, WalkDir};

use super::error::{Error, ErrorKind, Position, Result};
use super::interrupt::CleanupGuard;
use super::{alias, text};

pub(crate) const MIB: u64 = 1 << 20;
/// The largest case, answer or report that is read.
pub(crate) const DATA_LIMIT: u64 = 1024 * MIB;
/// The largest source or configuration file that is read.
pub(crate) const SOURCE_LIMIT: u64 = 16 * MIB;
/// For a pipe or device, whose size is known only by reading it.
const STREAM_LIMIT: u64 = 256 * MIB;

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| Error::reading(path, &error);
    let file = open(path)?;
    let metadata = file.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return read_stream(file, path, limit);
    }
    if metadata.len() > limit {
        return Err(too_large(path, limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(limit).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub(crate) fn read_stream(stream: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let limit = limit.min(STREAM_LIMIT);
    let mut bytes = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(|error| Error::reading(name, &error))?;
    if bytes.len() as u64 > limit { Err(too_large(name, limit)) } else { Ok(bytes) }
}

fn too_large(path: &Path, limit: u64) -> Error {
    Error::new(ErrorKind::TooLarge, format!("too large: the limit is {limit} bytes")).in_file(path)
}

/// A configuration file or report, however its editor saved it.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let raw = read(path, limit)?;
    String::from_utf8(tidy(&raw).bytes.into_owned()).map_err(|error| {
        let position = Position::of_offset(error.as_bytes(), error.utf8_error().valid_up_to());
        Error::usage("this is not UTF-8; save the file as UTF-8").at(position).in_file(path)
    })
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Error::writing(path, &error))
}

/// Replaces `path` whole or not at all, creating its folder.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Like [`write`], but never replaces other content.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() && read(path, DATA_LIMIT)? != bytes {
        return Err(Error::bad_file(path, "it exists with other content, so it is not replaced"));
    }
    write(path, bytes)
}

pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    replace(&CleanupGuard::new()?, path, fill)
}

/// Like [`write`], and also after an interrupt, which waits for whoever has held `cleanup` since before it.
pub(crate) fn write_guarded(cleanup: &CleanupGuard, path: &Path, bytes: &[u8]) -> Result<()> {
    replace(cleanup, path, |file| file.write_all(bytes))
}

fn replace(
    _cleanup: &CleanupGuard,
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    let attempt = || {
        let existing = fs::metadata(path).ok();
        // A device or pipe, such as /dev/stdout, is written to and never replaced.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fill(&File::options().write(true).open(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        let mode =
            existing.map_or(Permissions::from_mode(0o666), |metadata| metadata.permissions());
        let draft =
            tempfile::Builder::new().prefix(".draft-").permissions(mode).tempfile_in(folder)?;
        fill(draft.as_file())?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| Error::writing(path, &error))
}

/// Writes a file in a folder that nobody else sees yet, so the write need not be atomic.
pub(crate) fn place(path: &Path, bytes: &[u8]) -> Result<()> {
    create_folder(folder_of(path))?;
    fs::write(path, bytes).map_err(|error| Error::writing(path, &error))
}

/// Like [`place`], for a symbolic link.
pub(crate) fn place_link(path: &Path, target: &Path) -> Result<()> {
    create_folder(folder_of(path))?;
    std::os::unix::fs::symlink(target, path).map_err(|error| Error::writing(path, &error))
}

pub(crate) fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
        .map_err(|error| Error::writing(path, &error))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// Copies the files under `from` into `to`, with their permissions.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for relative in files_under(from)? {
        let target = to.join(&relative);
        create_folder(folder_of(&target))?;
        fs::copy(from.join(&relative), &target).map_err(|error| Error::writing(&target, &error))?;
    }
    Ok(())
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn real_path(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).map_err(|error| Error::reading(path, &error))
}

pub(crate) fn name_of(path: &Path) -> String {
    text::decode(path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// The extension in lower case; empty when there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::reading(path, &error))
}

pub(crate) fn is_case_file(path: &Path) -> bool {
    matches!(&*extension_of(path), "in" | "ans" | "out")
}

/// Whether it stays inside the folder that it starts from.
pub(crate) fn is_inward(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A folder of a package manager's or a compiler's, which is never searched.
pub(crate) fn is_build_folder(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|marker| folder.join(marker).exists())
}

/// A header or a note that lies among programs.
pub(crate) fn is_support_file(path: &Path) -> bool {
    !path.is_dir() && matches!(&*extension_of(path), "h" | "hpp" | "hh" | "md" | "txt" | "yaml")
}

/// `path` without the leading `folder`, as a name in reports.
pub(crate) fn relative_name(path: &Path, folder: &Path) -> String {
    let relative = alias::shown(path.strip_prefix(folder).unwrap_or(path));
    text::decode(relative.as_os_str().as_encoded_bytes())
}

/// Hidden entries, editors' backups and Python's caches are nobody's cases or programs.
pub(crate) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.ends_with(b"~") || matches!(name, b"__pycache__" | b"__MACOSX")
}

/// The entries of a folder in natural order, without clutter; none if the folder is absent.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| Error::reading(folder, &error))?;
    paths.retain(|path| !is_clutter(path));
    paths.sort_by(|a, b| text::natural_order(&name_of(a), &name_of(b)));
    Ok(paths)
}

/// Everything under `folder` but clutter and what `enter` turns down. Links are followed.
pub(crate) fn walk(
    folder: &Path,
    mut enter: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let wanted =
        move |entry: &DirEntry| entry.depth() == 0 || !is_clutter(entry.path()) && enter(entry);
    WalkDir::new(folder).follow_links(true).into_iter().filter_entry(wanted)
}

pub(crate) fn walk_error(folder: &Path, error: &walkdir::Error) -> Error {
    let path = error.path().unwrap_or(folder);
    match error.io_error() {
        Some(_) if path.is_symlink() => Error::bad_file(path, "this symbolic link leads nowhere"),
        Some(cause) => Error::reading(path, cause),
        None => Error::bad_file(path, "this symbolic link leads back to a folder above it"),
    }
}

/// The regular files under `folder`, relative to it and sorted.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in walk(folder, |_| true) {
        let entry = entry.map_err(|error| walk_error(folder, &error))?;
        if entry.file_type().is_file()
            && let Ok(relative) = entry.path().strip_prefix(folder)
        {
            found.push(relative.to_owned());
        }
    }
    found.sort();
    Ok(found)
}
