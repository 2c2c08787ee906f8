//! Puts the user's own file names back into what a program or its compiler says.
//!
//! A program is built, and sometimes run, from a copy or through a link, and may have been renamed.

use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex, escape};

use super::compiler::HOME_LINK;
use super::sources::Sources;
use crate::run::Outcome;
use crate::util::{files, text};

/// What comes before a path in a message.
const BOUNDARY: &str = r#"(?m)(^|[\s"'(])"#;
const FOLDERS: &str = r#"(?:[^\s"'(]*/)?"#;

/// A compiler's own folder.
const SCRATCH: &str = r#"[^\s"'(]*/countercase-\w+(?:/\.)?"#;

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceNames {
    cache: String,
    /// The real folder of the sources.
    home: String,
    files: Vec<SourceName>,
    /// What the one source file was called in a compiler's own folder.
    alias: Option<String>,
}

#[derive(Clone, Debug)]
struct SourceName {
    /// From `home`.
    built: String,
    /// As the user would write it.
    shown: PathBuf,
}

/// A line of one of the user's files.
#[derive(Debug, PartialEq)]
pub(crate) struct SourcePlace<'a> {
    pub(crate) file: &'a Path,
    pub(crate) line: usize,
}

impl std::fmt::Display for SourcePlace<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl SourceNames {
    /// `named` is the program's file or folder as the user wrote it.
    pub(super) fn of(sources: &Sources<'_>, named: &Path, cache: &Path) -> Self {
        let is_one_file = sources.origin.is_some();
        let name = |built: &PathBuf| SourceName {
            built: built.to_string_lossy().into(),
            shown: match sources.origin {
                Some(_) if sources.own_file() == Some(built) => named.into(),
                Some(_) => named.with_file_name(built),
                None => named.join(built),
            },
        };
        let own = sources.files.keys().filter(|name| !sources.included.contains(name));
        let alias = sources.as_copied().own_file().map(|copy| copy.to_string_lossy().into_owned());
        Self {
            cache: cache.to_string_lossy().into(),
            home: sources.home.to_string_lossy().trim_end_matches('/').into(),
            files: own.map(name).collect(),
            alias: alias.filter(|alias| is_one_file && *alias != files::name_of(named)),
        }
    }

    /// For a command, which has no sources of its own, and runs in a copy of `folder`.
    pub(super) fn or_folder(&mut self, folder: &Path, cache: &Path) {
        if self.files.is_empty() {
            self.cache = cache.to_string_lossy().into();
            self.home = folder.to_string_lossy().trim_end_matches('/').into();
        }
    }

    /// Adds the user's other files that the compiler read.
    pub(super) fn add_imports(&mut self, imports: &[PathBuf]) {
        let here = std::env::current_dir().unwrap_or_default();
        for path in imports {
            if let Ok(built) = path.strip_prefix(&self.home) {
                let shown = path.strip_prefix(&here).unwrap_or(path).into();
                self.files.push(SourceName { built: built.to_string_lossy().into(), shown });
            }
        }
    }

    /// In its standard error.
    pub(crate) fn restore_in(&self, outcome: &mut Outcome) {
        if self.files.is_empty() || outcome.stderr_tail.is_empty() {
            return;
        }
        let restored = self.restored(&text::decode(&outcome.stderr_tail)).into_bytes();
        let dropped = outcome.stderr_bytes.saturating_sub(outcome.stderr_tail.len() as u64);
        outcome.stderr_bytes = dropped + restored.len() as u64;
        outcome.stderr_tail = restored;
    }

    pub(crate) fn restored(&self, said: &str) -> String {
        let (cache, home) = (escape(&self.cache), &self.home);
        let mut said = said.to_owned();
        if !cache.is_empty() && (said.contains(&self.cache) || said.contains(HOME_LINK)) {
            let in_view = format!(r#"{cache}[^\n"]*?{}"#, escape(home));
            let through_link = format!("{FOLDERS}{}", escape(HOME_LINK));
            said = replaced(&said, &format!("(?:{in_view}|{through_link})/"), &format!("{home}/"));
        }
        for file in &self.files {
            if said.contains(&format!("/{}", file.built)) {
                let pattern = format!(r"(?:{}|{SCRATCH})/{}\b", escape(home), escape(&file.built));
                said = replaced(&said, &pattern, &file.shown.to_string_lossy());
            }
        }
        match (&self.alias, self.files.first()) {
            (Some(alias), Some(file)) if said.contains(alias) => {
                let pattern = format!(r"(?:\./|{SCRATCH}/)?{}\b", escape(alias));
                replaced(&said, &pattern, &file.shown.to_string_lossy())
            }
            _ => said,
        }
    }

    /// The first `FILE:LINE` in a line whose names have been restored.
    pub(crate) fn place_in(&self, said: &str) -> Option<SourcePlace<'_>> {
        self.files.iter().find_map(|file| {
            let name = format!("{}:", file.shown.display());
            let mut starts = said.match_indices(&name).map(|(at, _)| at);
            let at = starts.find(|&at| at == 0 || said[..at].ends_with([' ', '(']))?;
            let digits = said[at + name.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
            Some(SourcePlace { file: &file.shown, line: digits.parse().ok()? })
        })
    }
}

/// Replaces each path that starts with a match of `pattern`.
fn replaced(said: &str, pattern: &str, name: &str) -> String {
    match Regex::new(&format!("{BOUNDARY}{pattern}")) {
        Ok(regex) => {
            regex.replace_all(said, |found: &Captures<'_>| format!("{}{name}", &found[1])).into()
        }
        // Only a path of absurd length makes a pattern too large.
        Err(_) => said.into(),
    }
}

#[cfg(test)]
impl SourceNames {
    /// For `shown` in `/my work`, which was built as `built`.
    pub(crate) fn of_file(built: &str, shown: &str) -> Self {
        Self {
            cache: "/cache".into(),
            home: "/my work".into(),
            files: vec![SourceName { built: built.into(), shown: shown.into() }],
            alias: (built != shown).then(|| built.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_copy_becomes_the_users_name() {
        let names = SourceNames::of_file("main.py", "a/random.py");
        for (said, expected) in [
            (r#"File "/cache/1f/my work/main.py", line 2"#, r#"File "a/random.py", line 2"#),
            (r#"File "/cache/1f/my work/util.py""#, r#"File "/my work/util.py""#),
            ("in f /tmp/countercase-x1/.src/main.py:3", "in f a/random.py:3"),
            (".src/main.py:3: x\n.src/main.py:4", "a/random.py:3: x\na/random.py:4"),
            ("at Main.main(main.py:7)", "at Main.main(a/random.py:7)"),
            (
                "./main.py(3,1) in /tmp/countercase-x1/main.py:1",
                "a/random.py(3,1) in a/random.py:1",
            ),
        ] {
            assert_eq!(names.restored(said), expected);
        }
        let foreign = "/usr/lib/main.py domain.py my.src/x /my work/main.pyc /my work/1.ans";
        assert_eq!(names.restored(foreign), foreign);
        assert_eq!(SourceNames::default().restored(foreign), foreign);
    }
}
