//! Reads the command line by which a user names a program.

use std::path::{Path, PathBuf};

use crate::model::{Invocation, Target, WorkingFolder};
use crate::util::{CacheKey, Digest, Error, Result, files, is_on_path};

/// Reads a path, a program with arguments, or a line for the shell. Paths start from `base`.
pub(crate) fn parse_invocation(written: &str, base: &Path) -> Result<Invocation> {
    let within = |word: &str| if base == Path::new(".") { word.into() } else { base.join(word) };
    let faulty = |cause: &str| Error::usage(cause).about(&format!("`{written}`"));
    let words = if !written.is_empty() && within(written).exists() {
        vec![written.to_owned()]
    } else if needs_shell(written) {
        vec!["sh".into(), "-c".into(), written.into()]
    } else {
        shlex::split(written).ok_or_else(|| faulty("a quote is not closed"))?
    };
    let (first, arguments) = words.split_first().ok_or_else(|| faulty("the command is empty"))?;
    let path: PathBuf = within(first);
    let looks_like_a_file =
        first.contains('/') || files::extension_of(&path).starts_with(char::is_alphabetic);
    let target = if path.is_file() || path.is_dir() && (looks_like_a_file || !is_on_path(first)) {
        Target::Path(path.clone())
    } else if looks_like_a_file && !is_on_path(first) {
        return Err(Error::reading(&path, &rustix::io::Errno::NOENT.into()));
    } else {
        Target::Tool(first.clone())
    };
    Ok(Invocation {
        name: written.into(),
        target,
        arguments: arguments.to_vec(),
        base: base.into(),
        working_folder: WorkingFolder::Base,
        ..Invocation::of_path(&path)
    })
}

/// The line given to a shell with `-c`, if this is such a command.
pub(crate) fn shell_line(invocation: &Invocation) -> Option<&str> {
    let name = match &invocation.target {
        Target::Path(path) => files::name_of(path),
        Target::Tool(name) => name.clone(),
    };
    if !is_shell(&name) {
        return None;
    }
    let takes_line = |flag: &str| flag.starts_with('-') && flag.ends_with('c');
    let pair = invocation.arguments.windows(2).find(|pair| takes_line(&pair[0]))?;
    Some(&pair[1])
}

/// Each word that might name a file or a tool, with lists such as `a.jar:b.jar` taken apart.
pub(super) fn argument_words(invocation: &Invocation) -> Vec<String> {
    let inner = shell_line(invocation).and_then(shlex::split).unwrap_or_default();
    let whole = invocation.arguments.iter().chain(&inner);
    let parts =
        whole.clone().flat_map(|word| word.split([':', '=', ';', '|', '&', '<', '>', '(', ')']));
    whole
        .map(String::as_str)
        .chain(parts)
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// The files and folders that a program's arguments name.
pub(crate) fn named_paths(invocation: &Invocation) -> Vec<PathBuf> {
    let mut paths: Vec<_> = argument_words(invocation)
        .iter()
        .map(|word| invocation.base.join(word.strip_suffix("/*").unwrap_or(word)))
        .filter(|path| (path.is_file() || path.is_dir()) && path != Path::new("/"))
        .collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Extends a program's digest to its arguments and the files that they name. Manifests store it.
pub(crate) fn source_with_arguments(source: &Digest, invocation: &Invocation) -> Result<Digest> {
    let named = named_paths(invocation).into_iter().filter(|path| path.is_file());
    let digests = named.map(|path| Digest::of_file(&path)).collect::<Result<Vec<_>>>()?;
    Ok(CacheKey::new("arguments").and(source).all(&invocation.arguments).all(digests).finish())
}

pub(super) fn is_shell(name: &str) -> bool {
    matches!(name, "sh" | "bash" | "dash" | "zsh" | "ksh")
}

/// Whether the line has an unquoted operator, or starts by setting a variable.
fn needs_shell(line: &str) -> bool {
    let sets_variable = line.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    });
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => drop(characters.next()),
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '|' | '&' | ';' | '<' | '>' | '$' | '`' | '\n') => return true,
            _ => {}
        }
    }
    sets_variable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unquoted_operators_call_for_a_shell() {
        for line in ["a | b", "a; b", "X=1 a", "a \"x\" > y"] {
            assert!(needs_shell(line), "{line}");
        }
        for line in ["java -Dx=1 Main", "sh -c 'a | b'", "a \\| b", "gen {seed} {1..5}"] {
            assert!(!needs_shell(line), "{line}");
        }
    }
}
