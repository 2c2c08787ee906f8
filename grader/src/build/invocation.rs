//! A program as the user names it: a file, a folder, or a command with arguments.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::{files, text};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// A source file, an executable, or a folder that holds one program.
    Path(PathBuf),
    /// A command from `PATH`.
    Tool(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    /// As it was written, for messages.
    pub(crate) name: String,
    pub(crate) target: Target,
    pub(crate) arguments: Vec<String>,
    /// The folder that its relative paths start from.
    pub(crate) base: PathBuf,
    pub(crate) language: Option<String>,
    /// The main file or class of a program with several.
    pub(crate) entry_point: Option<String>,
    /// The real paths of the submissions that it is graded with, which it may not import.
    pub(crate) rivals: Arc<[PathBuf]>,
}

impl Invocation {
    pub(crate) fn of_path(path: &Path) -> Self {
        Self {
            name: text::decode(path.as_os_str().as_encoded_bytes()),
            target: Target::Path(path.to_owned()),
            arguments: Vec::new(),
            base: ".".into(),
            language: None,
            entry_point: None,
            rivals: Arc::default(),
        }
    }

    /// Reads a path, a program with arguments, or a line for the shell.
    pub(crate) fn parse(written: &str, base: &Path) -> Result<Self> {
        let within =
            |word: &str| if base == Path::new(".") { word.into() } else { base.join(word) };
        let faulty = |cause: &str| Error::Usage(format!("`{}`: {cause}", text::line(written)));
        let words = if !written.is_empty() && within(written).exists() {
            vec![written.to_owned()]
        } else if needs_shell(written) {
            vec!["sh".into(), "-c".into(), written.into()]
        } else {
            shlex::split(written).ok_or_else(|| faulty("a quote is not closed"))?
        };
        let (first, arguments) =
            words.split_first().ok_or_else(|| faulty("the command is empty"))?;
        let path: PathBuf = within(first);
        let looks_like_a_file =
            first.contains('/') || files::extension_of(&path).starts_with(char::is_alphabetic);
        let target = if path.is_file() || path.is_dir() && (looks_like_a_file || !is_on_path(first))
        {
            Target::Path(path)
        } else if looks_like_a_file && !is_on_path(first) {
            return Err(Error::reading(&path, &rustix::io::Errno::NOENT.into()));
        } else {
            Target::Tool(first.clone())
        };
        Ok(Self {
            name: written.into(),
            target,
            arguments: arguments.to_vec(),
            base: base.into(),
            language: None,
            entry_point: None,
            rivals: Arc::default(),
        })
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::Path(path) => Some(path),
            Target::Tool(_) => None,
        }
    }

    /// The line given to a shell with `-c`, if this is such a command.
    pub(super) fn shell_line(&self) -> Option<&str> {
        let name = match &self.target {
            Target::Path(path) => files::name_of(path),
            Target::Tool(name) => name.clone(),
        };
        let takes_line = |flag: &str| flag.starts_with('-') && flag.ends_with('c');
        self.arguments
            .windows(2)
            .find(|pair| is_shell(&name) && takes_line(&pair[0]))
            .map(|pair| pair[1].as_str())
    }

    /// Each word that might name a file or a tool, with lists such as `a.jar:b.jar` taken apart.
    pub(super) fn words(&self) -> Vec<String> {
        let inner = self.shell_line().and_then(shlex::split).unwrap_or_default();
        let whole = self.arguments.iter().chain(&inner);
        let parts = whole
            .clone()
            .flat_map(|word| word.split([':', '=', ';', '|', '&', '<', '>', '(', ')']));
        whole
            .map(String::as_str)
            .chain(parts)
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect()
    }

    /// The files and folders that its arguments name.
    pub(crate) fn named_paths(&self) -> Vec<PathBuf> {
        let is_plain = |path: &PathBuf| (path.is_file() || path.is_dir()) && path != Path::new("/");
        let mut paths: Vec<_> = self
            .words()
            .iter()
            .map(|word| self.base.join(word.strip_suffix("/*").unwrap_or(word)))
            .filter(is_plain)
            .collect();
        paths.sort();
        paths.dedup();
        paths
    }
}

pub(super) fn is_shell(name: &str) -> bool {
    matches!(name, "sh" | "bash" | "dash" | "zsh" | "ksh")
}

pub(crate) fn is_on_path(name: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    !name.contains('/')
        && std::env::split_paths(&folders).any(|folder| files::is_executable(&folder.join(name)))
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
    use super::needs_shell;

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
