//! The folders and files that a compiler's flags name.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::sources::Sources;
use super::syntax;
use crate::util::{CacheKey, Digest, files};

const FOLDER_FLAGS: [&str; 3] = ["-I", "-isystem", "-L"];

/// Splits `-Ifolder` in two and makes each such folder absolute, since a build runs elsewhere.
pub(super) fn with_absolute_folders(flags: impl Iterator<Item = String>) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for flag in flags {
        let joined = FOLDER_FLAGS.iter().find_map(|&name| {
            Some((name, flag.strip_prefix(name).filter(|rest| !rest.is_empty())?))
        });
        words.extend(joined.map(|(name, _)| name.to_owned()));
        let word = joined.map_or(&*flag, |(_, folder)| folder);
        let is_folder = words.last().is_some_and(|last| FOLDER_FLAGS.contains(&&**last));
        words.push(match std::path::absolute(word) {
            Ok(absolute) if is_folder => absolute.to_string_lossy().into_owned(),
            _ => word.into(),
        });
    }
    words
}

pub(super) fn library_folders(flags: &[String]) -> Vec<PathBuf> {
    flags
        .windows(2)
        .filter(|pair| FOLDER_FLAGS.contains(&&*pair[0]))
        .map(|pair| PathBuf::from(&pair[1]))
        .collect()
}

/// The digests of what a build takes from outside its sources: the headers that they and `-include`
/// reach through `-I` folders or by full paths, and the libraries in `-L` folders.
pub(super) fn outside_files(sources: &Sources<'_>, flags: &[String]) -> Vec<Digest> {
    let folders = library_folders(flags);
    let places = |name: &str| {
        folders
            .iter()
            .map(|folder| folder.join(name))
            .chain(name.starts_with('/').then(|| name.into()))
            .collect::<Vec<_>>()
    };
    let included =
        |text: &str| text.lines().filter_map(syntax::include).map(String::from).collect::<Vec<_>>();
    let forced = flags.windows(2).filter(|pair| pair[0] == "-include").map(|pair| pair[1].clone());
    let libraries = flags
        .iter()
        .filter_map(|flag| flag.strip_prefix("-l"))
        .flat_map(|name| [format!("lib{name}.a"), format!("lib{name}.so")]);
    let names = sources.texts().flat_map(|text| included(&text)).chain(forced).chain(libraries);
    let mut pending: Vec<_> = names.flat_map(|name| places(&name)).collect();
    let mut digests = BTreeMap::new();
    while let Some(path) = pending.pop() {
        let is_new = |real: &PathBuf| {
            real.is_file() && !real.starts_with("/proc") && !digests.contains_key(real)
        };
        let Some(real) = path.canonicalize().ok().filter(is_new) else { continue };
        let text = files::read(&real, files::SOURCE_LIMIT);
        for name in included(&String::from_utf8_lossy(text.as_deref().unwrap_or_default())) {
            pending.extend(places(&name).into_iter().chain([real.with_file_name("").join(&name)]));
        }
        let digest = text.map_or_else(
            |_| CacheKey::new("large").stamp(&real).finish(),
            |text| Digest::of(&text),
        );
        digests.insert(real, digest);
    }
    digests.into_values().collect()
}
