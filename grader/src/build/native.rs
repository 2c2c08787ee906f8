//! What makes native builds quick to make and to start: a precompiled header and static linking.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compile::Compilation;
use super::sources::Sources;
use super::syntax;
use crate::digest::{Digest, Key};
use crate::error::Result;
use crate::files::{self, SOURCE_LIMIT};
use crate::report::Event;
use crate::run::Stderr;
use crate::store::Entry;

const EVERYTHING: &str = "bits/stdc++.h";

/// A static program starts in a third of the time. The flags apply if the libraries are there.
pub(super) fn static_flags(compilation: &Compilation<'_>) -> Result<Vec<String>> {
    let language = compilation.sources.language;
    let needs_shared =
        |flag: &String| flag.starts_with("-fsanitize") || flag.starts_with("-l") && flag != "-lm";
    if language.static_flags.0.is_empty()
        || compilation.flags.iter().chain(&language.compile.0).any(needs_shared)
    {
        return Ok(Vec::new());
    }
    // The last tool is the one that links.
    let Some(linker) = compilation.tools.last() else { return Ok(Vec::new()) };
    let is_cpp = files::name_of(&linker.path).contains("++");
    for library in ["libc.a"].into_iter().chain(is_cpp.then_some("libstdc++.a")) {
        let place = linker.ask(&[&format!("-print-file-name={library}")], Stderr::KeepEnd)?;
        if !place.is_some_and(|place| place.starts_with('/')) {
            return Ok(Vec::new());
        }
    }
    Ok(language.static_flags.0.clone())
}

/// A folder for `-I` in which G++ finds `bits/stdc++.h` precompiled, if the source starts with it.
pub(super) fn precompiled_header(compilation: &Compilation<'_>) -> Result<Option<Entry>> {
    let sources = compilation.sources;
    let is_gpp = |name: String| name.contains("g++") && !name.contains("clang");
    let compiler = compilation.tools.first().filter(|tool| is_gpp(files::name_of(&tool.path)));
    let main = sources
        .files
        .get(&sources.main)
        .map(|text| String::from_utf8_lossy(text))
        .unwrap_or_default();
    // A macro or pragma before the header could change what it means.
    let first_directive = main.lines().find(|line| line.trim_start().starts_with('#'));
    let (Some(compiler), Some(EVERYTHING)) = (compiler, first_directive.and_then(syntax::include))
    else {
        return Ok(None);
    };
    let key = compilation.toolchain_key().and(EVERYTHING).finish();
    let made = compilation.context.store.get_or_make(&key, |draft| {
        compilation
            .context
            .emit(&Event::Status(&format!("precompiling {EVERYTHING}, once for these flags")))?;
        let output = format!("{EVERYTHING}.gch");
        let arguments = compilation.flags.iter().map(String::as_str).chain([
            "-x",
            "c++-header",
            "all.h",
            "-o",
            &output,
        ]);
        let argv = [compiler.path.clone().into()]
            .into_iter()
            .chain(arguments.map(OsString::from))
            .collect();
        let prepare = |scratch: &Path| {
            files::place(&scratch.join("all.h"), format!("#include <{EVERYTHING}>\n").as_bytes())?;
            // G++ reads this when it cannot use the precompiled one, as for a second `#include`.
            files::place(
                &scratch.join(EVERYTHING),
                format!("#include_next <{EVERYTHING}>\n").as_bytes(),
            )
        };
        compilation.execute(argv, None, prepare, draft)
    })?;
    Ok(made.ok())
}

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
        let absolute = std::path::absolute(word).ok().filter(|_| is_folder);
        words.push(absolute.map_or(word.into(), |path| path.to_string_lossy().into_owned()));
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
        let text = files::read(&real, SOURCE_LIMIT);
        for name in included(&String::from_utf8_lossy(text.as_deref().unwrap_or_default())) {
            pending.extend(places(&name).into_iter().chain([real.with_file_name("").join(&name)]));
        }
        let digest =
            text.map_or_else(|_| Key::new("large").stamp(&real).finish(), |text| Digest::of(&text));
        digests.insert(real, digest);
    }
    digests.into_values().collect()
}
