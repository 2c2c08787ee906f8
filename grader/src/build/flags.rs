//! The files and folders that flags name, and flags that replace earlier ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::syntax::Syntax;
use crate::util::files;

/// They name a folder in which the compiler looks for sources.
const SOURCE_FOLDER_FLAGS: [&str; 6] =
    ["-I", "-iquote", "-isystem", "-idirafter", "--include-directory", "-sourcepath"];
const LIBRARY_FOLDER_FLAGS: [&str; 8] =
    ["-L", "-B", "-F", "-rpath", "-cp", "-classpath", "--class-path", "--module-path"];
const INPUT_FLAGS: [&str; 4] = ["-include", "-imacros", "--sysroot", "-isysroot"];
const OUTPUT_FLAGS: [&str; 3] = ["-o", "-d", "-MF"];
const SEPARATORS: [char; 4] = ['=', ':', ',', '@'];

/// What a flag says of the path after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathUse {
    SourceFolder,
    LibraryFolder,
    Input,
    Output,
    Unknown,
}

impl PathUse {
    fn of_flag(flag: &str) -> Self {
        match flag {
            _ if SOURCE_FOLDER_FLAGS.contains(&flag) => Self::SourceFolder,
            _ if LIBRARY_FOLDER_FLAGS.contains(&flag) => Self::LibraryFolder,
            _ if INPUT_FLAGS.contains(&flag) => Self::Input,
            _ if OUTPUT_FLAGS.contains(&flag) => Self::Output,
            _ => Self::Unknown,
        }
    }

    /// For the value of an environment variable, such as `PYTHONPATH`.
    pub(super) fn of_variable(name: &str) -> Self {
        if name.ends_with("PATH") { Self::LibraryFolder } else { Self::Unknown }
    }
}

/// An existing file or folder that a command names by its full path.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedPath {
    pub(super) path: PathBuf,
    pub(super) used_as: PathUse,
}

/// Spells out in full the paths that start from `base`, since programs are built and run elsewhere.
pub(super) fn anchored(words: &[String], base: &Path) -> Vec<String> {
    map_parts(words, PathUse::Unknown, |part, used_as| anchored_part(part, used_as, base))
}

/// Like [`anchored`], for a whole command, in which `.` is the folder that it runs in.
pub(super) fn anchored_command(words: &[String], base: &Path) -> Vec<String> {
    map_parts(words, PathUse::Unknown, |part, used_as| match part {
        "." => None,
        _ => anchored_part(part, used_as, base),
    })
}

pub(super) fn anchored_value(value: &str, used_as: PathUse, base: &Path) -> String {
    map_parts(&[value.into()], used_as, |part, used_as| anchored_part(part, used_as, base)).concat()
}

fn anchored_part(part: &str, used_as: PathUse, base: &Path) -> Option<String> {
    let looks_like_a_path =
        part.contains('/') || files::extension_of(part.as_ref()).starts_with(char::is_alphabetic);
    let is_input = match used_as {
        PathUse::Output => false,
        PathUse::Unknown => looks_like_a_path,
        _ => true,
    };
    if !is_input || part.is_empty() || part.starts_with('/') {
        return None;
    }
    let path = base.join(part);
    if !without_wildcard(&path).exists() {
        return None;
    }
    std::path::absolute(path).ok()?.into_os_string().into_string().ok()
}

/// A folder counts only after a flag that is known to read it, so that `/tmp` is not thrown open.
/// What a response file, such as `@flags.txt`, names counts too.
pub(super) fn paths_named_in(words: &[String], used_as: PathUse) -> Vec<NamedPath> {
    let (mut named, mut pending, mut seen) = (Vec::new(), vec![words.to_vec()], BTreeSet::new());
    while let Some(words) = pending.pop() {
        for NamedPath { path, used_as } in paths_in_words(&words, used_as) {
            let reference = format!("@{}", path.display());
            if words.iter().any(|word| word.contains(&reference)) && seen.insert(path.clone()) {
                let text = files::read_text(&path, files::SOURCE_LIMIT).unwrap_or_default();
                pending.extend(shlex::split(&text));
            }
            named.push(NamedPath { path, used_as });
        }
    }
    named
}

fn paths_in_words(words: &[String], used_as: PathUse) -> Vec<NamedPath> {
    let mut named = Vec::new();
    map_parts(words, used_as, |part, used_as| {
        let path = without_wildcard(part.as_ref());
        let counts = match used_as {
            PathUse::Output => false,
            PathUse::Unknown => path.is_file(),
            _ => path.exists(),
        };
        if !path.is_absolute() || !counts {
            return None;
        }
        named.push(NamedPath { path: path.into(), used_as });
        Some(part.into())
    });
    named
}

/// Java's class path takes `lib/*` for the archives in `lib`.
fn without_wildcard(path: &Path) -> &Path {
    if path.ends_with("*") { files::folder_of(path) } else { path }
}

/// Offers `replace` each part of each word that could be a path: first all after a joined flag such
/// as `-I`, and then the pieces of lists such as `--extern=name=path`.
fn map_parts(
    words: &[String],
    first_use: PathUse,
    mut replace: impl FnMut(&str, PathUse) -> Option<String>,
) -> Vec<String> {
    let mut next_use = first_use;
    let mut map_word = |word: &String| {
        let mut used_as = std::mem::replace(&mut next_use, PathUse::of_flag(word));
        let mut flags = SOURCE_FOLDER_FLAGS.iter().chain(&LIBRARY_FOLDER_FLAGS).chain(&INPUT_FLAGS);
        let flag = flags.find(|flag| word.starts_with(**flag)).copied().unwrap_or_default();
        if !flag.is_empty() {
            used_as = PathUse::of_flag(flag);
        }
        let rest = &word[flag.len()..];
        // The value of a macro is text.
        if word.starts_with("-D") && !word.contains('/') {
            return word.clone();
        }
        if let Some(whole) = replace(rest, used_as) {
            return format!("{flag}{whole}");
        }
        let mut mapped = flag.to_owned();
        for piece in rest.split_inclusive(SEPARATORS) {
            let part = piece.trim_end_matches(SEPARATORS);
            let separator = &piece[part.len()..];
            let replaced = if separator == "=" { None } else { replace(part, used_as) };
            mapped += replaced.as_deref().unwrap_or(part);
            mapped += separator;
            if part.starts_with('-') {
                used_as = PathUse::of_flag(part);
            }
        }
        mapped
    };
    words.iter().map(&mut map_word).collect()
}

/// Those of `flags` that tell a compiler for `syntax` where to find headers and libraries.
pub(super) fn search_flags(flags: &[String], syntax: Syntax) -> Vec<String> {
    let wanted: &[&str] = match syntax {
        Syntax::C => {
            &["-I", "-iquote", "-isystem", "-idirafter", "--include-directory", "-L", "-l"]
        }
        Syntax::Rust => &["--extern", "-L"],
        _ => &[],
    };
    let (mut found, mut words) = (Vec::new(), flags.iter());
    while let Some(word) = words.next() {
        if wanted.iter().any(|flag| word.starts_with(flag)) {
            found.push(word.clone());
            if wanted.contains(&word.as_str()) {
                found.extend(words.next().cloned());
            }
        }
    }
    found
}

/// A linker takes from a library only what the files before it need, so these must follow the sources.
pub(super) fn libraries_in(flags: &[String]) -> impl Iterator<Item = &String> {
    let is_library = |index: usize| match &*flags[index] {
        flag if flag.starts_with('-') => flag.starts_with("-l"),
        flag => flag.ends_with(".a") || index > 0 && flags[index - 1] == "-l",
    };
    (0..flags.len()).filter(move |&index| is_library(index)).map(|index| &flags[index])
}

/// `rustc` refuses a second `--edition`, where other compilers take the later of two flags.
pub(super) fn with_last_edition(mut flags: Vec<String>) -> Vec<String> {
    let is_edition = |flag: &String| flag == "--edition" || flag.starts_with("--edition=");
    while let Some(first) = flags.iter().position(is_edition)
        && flags[first + 1..].iter().any(is_edition)
    {
        let length = if flags[first] == "--edition" { 2 } else { 1 };
        flags.drain(first..first + length);
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn paths_are_anchored_and_words_that_only_look_like_one_are_not() {
        let base = tempfile::tempdir().unwrap();
        for name in ["inc/x.h", "lib/x.jar", "pre", "main", "a.out", "opts.txt", "build/x"] {
            files::place(&base.path().join(name), b"").unwrap();
        }
        let anchor = |line: &str| {
            anchored(&words(line), base.path())
                .join(" ")
                .replace(base.path().to_str().unwrap(), "~")
        };
        for (written, full) in [
            ("-Iinc -iquote inc -I. -isysteminc", "-I~/inc -iquote ~/inc -I~ -isystem~/inc"),
            ("-include pre -include x.h inc/x.h", "-include ~/pre -include x.h ~/inc/x.h"),
            ("-cp {folder}:lib/*:lib/x.jar", "-cp {folder}:~/lib/*:~/lib/x.jar"),
            ("-L native=lib --extern=x=lib/x.jar", "-L native=~/lib --extern=x=~/lib/x.jar"),
            ("@opts.txt -Wl,-rpath,lib", "@~/opts.txt -Wl,-rpath,~/lib"),
            ("./build/x --class-path=lib", "~/build/x --class-path=~/lib"),
        ] {
            assert_eq!(anchor(written), full);
        }
        let plain = "go build --crate-name main -o a.out -d . -DNAME=a.out -Iabsent";
        assert_eq!(anchor(plain), plain);
    }

    #[test]
    fn a_folder_is_named_only_by_a_flag_that_reads_it() {
        let named =
            paths_named_in(&words("-I/usr --tmp=/tmp -L /bin -o /bin/sh"), PathUse::Unknown);
        let named: Vec<_> =
            named.iter().map(|named| (named.path.to_str().unwrap(), named.used_as)).collect();
        assert_eq!(named, [("/usr", PathUse::SourceFolder), ("/bin", PathUse::LibraryFolder)]);
    }

    #[test]
    fn response_files_are_followed_even_in_a_circle() {
        let folder = tempfile::tempdir().unwrap();
        let [outer, inner] = ["outer", "inner"].map(|name| folder.path().join(name));
        files::place(&outer, format!("-O2 @{}", inner.display()).as_bytes()).unwrap();
        files::place(&inner, format!("-I/usr\n@{}", outer.display()).as_bytes()).unwrap();
        let named = paths_named_in(&[format!("@{}", outer.display())], PathUse::Unknown);
        let paths: BTreeSet<_> = named.into_iter().map(|named| named.path).collect();
        assert_eq!(paths, [outer, inner, "/usr".into()].into());
    }

    #[test]
    fn libraries_are_found_in_each_spelling() {
        let flags = words("-O2 -lk -L lib -l m lib/x.a -DX=y.a");
        assert_eq!(libraries_in(&flags).collect::<Vec<_>>(), ["-lk", "-l", "m", "lib/x.a"]);
    }

    #[test]
    fn only_search_paths_and_libraries_are_shared() {
        let flags = words("-DLOCAL -Ia -isystem b -O0 -lgmp --extern x=y -Wall");
        assert_eq!(search_flags(&flags, Syntax::C), words("-Ia -isystem b -lgmp"));
        assert_eq!(search_flags(&flags, Syntax::Rust), words("--extern x=y"));
    }

    #[test]
    fn the_last_edition_wins_in_either_spelling() {
        let flags = with_last_edition(words("--edition 2018 -O --edition=2021 --edition 2024"));
        assert_eq!(flags, words("-O --edition 2024"));
    }
}
