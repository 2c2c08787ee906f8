//! What a build took from outside its own sources, and whether all of that is still the same.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::compiler::{Compiler, HOME_LINK};
use super::flags::PathUse;
use super::mentions::quoted_strings;
use super::report::Report;
use super::scope::listing;
use super::sources::Sources;
use super::surroundings::{with_content, with_tree};
use super::syntax::Syntax;
use crate::util::{CacheKey, Digest, Result, files};

const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr", "/lib", "/nix", "/opt/homebrew", "/Library", "/Applications", "/System"];

/// With these a source can depend on a file that the compiler's report leaves out.
const UNREPORTED: [&str; 4] = ["__has_include", "__has_embed", "incbin", ".include"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The user's files, from the source's folder or by their full paths.
    own: BTreeSet<PathBuf>,
    /// The toolchain's files, which change only by being installed anew.
    system: BTreeSet<PathBuf>,
    /// Names under which the source may have looked for a file.
    probed: BTreeSet<String>,
    variables: Vec<String>,
    /// If not, it may have read whatever it could.
    is_complete: bool,
}

impl Inputs {
    /// For a build that reads nothing but the files that it is handed.
    pub(super) fn none() -> Self {
        Self { is_complete: true, ..Self::default() }
    }

    pub(super) fn unknown() -> Self {
        Self::default()
    }

    /// `seen_as` is the full path by which the compiler may have known the source's folder.
    pub(super) fn of_report(
        report: Report,
        compiler: &Compiler<'_>,
        seen_as: Option<&Path>,
    ) -> Result<Self> {
        let (sources, cache) = (compiler.sources, compiler.context().cache.root()?);
        let of_tools = compiler.tools.iter().flat_map(|tool| &tool.folders).map(PathBuf::as_path);
        let system: Vec<_> = of_tools.chain(SYSTEM_FOLDERS.map(Path::new)).collect();
        let mut inputs = Self { variables: report.variables, ..Self::none() };
        for path in report.files {
            let mut spellings = [Path::new(HOME_LINK)].into_iter().chain(seen_as);
            let name = spellings.find_map(|home| path.strip_prefix(home).ok());
            let name = match name {
                Some(name) if sources.files.contains_key(name) => continue,
                Some(name) => name.to_owned(),
                // The judge put it there.
                None if path.is_relative() || path.starts_with(cache) => continue,
                None => path,
            };
            let is_named = compiler.named.iter().any(|named| name.starts_with(&named.path));
            let exists =
                sources.companions.contains_key(&name) || sources.home.join(&name).exists();
            if !exists {
                inputs.is_complete = false;
            } else if !is_named && system.iter().any(|folder| name.starts_with(folder)) {
                inputs.system.insert(name);
            } else {
                inputs.own.insert(name);
            }
        }
        inputs.note_probes(compiler);
        Ok(inputs)
    }

    fn note_probes(&mut self, compiler: &Compiler<'_>) {
        let sources = compiler.sources;
        let read = self.own_files(sources).into_iter().filter(|path| has_content(path));
        let others = read.flat_map(|path| files::read(&path, files::SOURCE_LIMIT));
        let texts: Vec<String> = (sources.texts().map(Into::into))
            .chain(others.map(|text| String::from_utf8_lossy(&text).into()))
            .chain(compiler.flags.iter().cloned())
            .collect();
        let has = |word: &str| texts.iter().any(|text| text.contains(word));
        let probes = sources.language.syntax == Syntax::C && UNREPORTED.into_iter().any(has);
        let strings = texts.iter().flat_map(|text| quoted_strings(text));
        // A name that leads upwards can be shadowed from outside the folders that are searched.
        self.probed.extend(strings.filter(|name| probes || name.contains("../")).map(String::from));
        // A pattern takes in files that did not exist yet.
        self.is_complete &= !has("//go:embed");
    }

    /// Adds what a precompiled header was made from.
    pub(super) fn add(&mut self, other: &Self) {
        self.own.extend(other.own.iter().cloned());
        self.system.extend(other.system.iter().cloned());
        self.probed.extend(other.probed.iter().cloned());
        self.is_complete &= other.is_complete;
    }

    pub(super) fn own_files(&self, sources: &Sources<'_>) -> Vec<PathBuf> {
        self.own.iter().map(|name| sources.home.join(name)).collect()
    }

    /// Whether a file was saved while the compiler ran, so that it is unknown which text it got.
    pub(super) fn changed_since(&self, sources: &Sources<'_>, start: SystemTime) -> bool {
        let changed_at = |metadata: std::fs::Metadata| {
            let since_epoch = Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)
        };
        let times =
            self.own_files(sources).into_iter().map(|path| changed_at(path.metadata().ok()?));
        times.flatten().any(|time| time > start)
    }

    /// Extends `key` to the present state of all that the build read, or would read now instead.
    pub(super) fn state(&self, key: &Digest, compiler: &Compiler<'_>) -> Result<Digest> {
        let (sources, scope) = (compiler.sources, compiler.scope);
        let mut key = CacheKey::new("inputs").and(key);
        for name in &self.own {
            let path = sources.home.join(name);
            key = with_content(key.path(name), &path).settings(compiler.may_read(&path));
        }
        key = self.system.iter().fold(key, |key, path| key.stamp(path));
        if scope.is_trusted {
            key = key.settings(self.variables.iter().map(std::env::var_os).collect::<Vec<_>>());
        }
        key = self.with_rivalling_files(key, compiler)?;
        key = with_named_paths(key, compiler, self.is_complete)?;
        if !self.is_complete && compiler.known.is_some() {
            for path in scope.neighbours(&sources.home, |_| true)? {
                key = key.identity(&path);
            }
        }
        Ok(key.finish())
    }

    /// Adds the files that the compiler could take in place of those that it read, or besides.
    fn with_rivalling_files(&self, mut key: CacheKey, compiler: &Compiler<'_>) -> Result<CacheKey> {
        let (sources, home) = (compiler.sources, &compiler.sources.home);
        if compiler.known.is_none() {
            return Ok(key);
        }
        let from_home = |path: &Path| path.strip_prefix(home).unwrap_or(path).to_owned();
        let own = self.own_files(sources);
        let units = sources.units.iter().map(|unit| home.join(unit));
        let mut folders: BTreeSet<PathBuf> =
            units.chain(own).map(|path| files::folder_of(&path).into()).collect();
        let searched = compiler.named.iter().filter(|named| named.used_as == PathUse::SourceFolder);
        folders.extend(searched.map(|named| named.path.clone()));
        for path in
            folders.iter().flat_map(|folder| self.probed.iter().map(|name| folder.join(name)))
        {
            if path.is_file() && !sources.files.contains_key(&from_home(&path)) {
                key = key.identity(&path).settings(compiler.may_read(&path));
            }
        }
        let mut found = Vec::new();
        match sources.language.syntax {
            // Any source in a package's folder can add or hide a name.
            Syntax::Java | Syntax::Go => {
                for folder in &folders {
                    found.extend(listing(folder)?.into_iter().map(|(path, _)| path));
                }
                found.retain(|path| sources.language.has_source(path));
            }
            _ => {
                let read = self.own.iter().chain(&self.system);
                let stems = self.own.iter().filter_map(|path| path.file_stem());
                let names = read.flatten().chain(stems).chain([OsStr::new("mod.rs")]).collect();
                folders.extend(self.system.first().map(|_| "/usr/local/include".into()));
                for folder in &folders {
                    find_by_names(folder, &names, 0, &mut found)?;
                }
            }
        }
        for path in found {
            key = key.path(&from_home(&path)).settings(compiler.may_read(&path));
        }
        Ok(key)
    }
}

/// Extends a digest of the sources to the user's other files, in the same way on every machine.
pub(super) fn with_imports(source: Digest, imports: Vec<PathBuf>) -> Digest {
    let of_file = |path: PathBuf| {
        let text =
            if has_content(&path) { files::read(&path, files::DATA_LIMIT).ok() } else { None };
        Digest::of(&countercase_solver::text::crlf_to_lf(&text.unwrap_or_default()))
    };
    let digests: BTreeSet<_> = imports.into_iter().map(of_file).collect();
    if digests.is_empty() {
        source
    } else {
        CacheKey::new("imports").and(source).all(digests).finish()
    }
}

/// Adds to `found` each file under `folder` whose path from there consists of `names` only.
fn find_by_names(
    folder: &Path,
    names: &HashSet<&OsStr>,
    depth: usize,
    found: &mut Vec<PathBuf>,
) -> Result<()> {
    for (path, _) in listing(folder)? {
        if !path.file_name().is_some_and(|name| names.contains(name)) {
            continue;
        }
        if !path.is_dir() {
            found.push(path);
        } else if depth < 8 {
            find_by_names(&path, names, depth + 1, found)?;
        }
    }
    Ok(())
}

/// Adds what the flags name. No report covers libraries, or files of further flags.
fn with_named_paths(
    mut key: CacheKey,
    compiler: &Compiler<'_>,
    is_reported: bool,
) -> Result<CacheKey> {
    let build = compiler.scope.build;
    for named in &compiler.named {
        key = match named.used_as {
            _ if !named.path.is_dir() => with_content(key, &named.path),
            PathUse::SourceFolder | PathUse::Input if is_reported => key,
            PathUse::LibraryFolder
                if is_reported && compiler.sources.language.syntax != Syntax::Java =>
            {
                let mut entries = listing(&named.path)?;
                entries.retain(|(path, _)| is_library(path));
                entries.iter().fold(key, |key, (path, _)| key.identity(path))
            }
            _ => with_tree(key, &named.path, &build.context),
        };
    }
    // A command of the problem's own, such as a script, can go on to read any file there.
    let tools = compiler.tools.iter().map(|tool| &tool.path);
    let mut handed = tools.chain(compiler.named.iter().map(|named| &named.path));
    if !is_reported && compiler.scope.is_trusted && handed.any(|path| build.holds(path)) {
        key = key.and(&*build.folder_digest);
    }
    Ok(key)
}

fn is_library(path: &Path) -> bool {
    files::name_of(path).starts_with("lib") || files::extension_of(path) == "o"
}

/// A source can name any path, and reading a device or a file in `/proc` may never end.
fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}
