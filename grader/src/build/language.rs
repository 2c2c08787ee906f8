//! The language table: how each kind of source is compiled and run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Syntax;
use super::tool::without_version;
use crate::error::{Error, Result, refuse};
use crate::{files, text};

/// A command line, split as a shell would split it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct Words(pub(crate) Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum Written {
    Line(String),
    List(Vec<String>),
}

impl TryFrom<Written> for Words {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Line(line) => shlex::split(&line).map(Self).ok_or("a quote is not closed"),
            Written::List(words) => Ok(Self(words)),
        }
    }
}

/// Declares [`Language`] and [`Changes`], which has the same keys, all optional.
macro_rules! language_keys {
    ($($key:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Language {
            pub(crate) name: String,
            $(pub(crate) $key: $type,)*
        }

        /// One `[languages.NAME]` table of a configuration file.
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Changes {
            based_on: Option<String>,
            $($key: Option<$type>,)*
        }

        impl Changes {
            fn apply(&self, language: &mut Language) {
                $(if let Some(value) = &self.$key {
                    language.$key = value.clone();
                })*
            }
        }
    };
}

language_keys! {
    title: String,
    aliases: Vec<String>,
    extensions: Vec<String>,
    shebang: String,
    syntax: Syntax,
    compile: Words,
    flags: Words,
    sanitizer_flags: Words,
    static_flags: Words,
    needs: Vec<String>,
    environment: BTreeMap<String, String>,
    run: Words,
    run_flags: Words,
    run_environment: BTreeMap<String, String>,
    install: String,
}

impl Language {
    /// The programs that it takes from `PATH`.
    pub(crate) fn tools(&self) -> Vec<&str> {
        let commands = [&self.compile, &self.run].into_iter().filter_map(|words| words.0.first());
        let mut tools: Vec<_> = commands
            .chain(&self.needs)
            .filter(|word| !word.contains('{'))
            .map(String::as_str)
            .collect();
        tools.dedup();
        tools
    }

    pub(crate) fn has_extension(&self, path: &Path) -> bool {
        self.extensions.contains(&written_extension(path))
    }
}

/// Extensions count in either letter case, but `.C` is C++.
pub(super) fn written_extension(path: &Path) -> String {
    if path.extension().is_some_and(|extension| extension == "C") {
        "C".into()
    } else {
        files::extension_of(path)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Languages(Vec<Language>);

impl Languages {
    pub(crate) fn built_in() -> Self {
        let table =
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        let mut languages = Self(Vec::new());
        languages.change(&table).expect("the built-in table is consistent");
        languages
    }

    pub(crate) fn change(&mut self, table: &BTreeMap<String, Changes>) -> Result<()> {
        let mut pending: Vec<_> = table.iter().collect();
        while !pending.is_empty() {
            // A language comes after the one that it is based on.
            let is_free = |(_, changes): &(_, &Changes)| {
                pending.iter().all(|(name, _)| changes.based_on.as_ref() != Some(name))
            };
            let (name, changes) = pending.remove(pending.iter().position(is_free).unwrap_or(0));
            self.change_one(name, changes)
                .map_err(|error| error.about(&format!("languages.{name}")))?;
        }
        Ok(())
    }

    fn change_one(&mut self, name: &str, changes: &Changes) -> Result<()> {
        let existing = self.named(name).ok().cloned();
        let mut language = match (&changes.based_on, existing) {
            (Some(base), _) => {
                let base = self.named(base)?.clone();
                Language {
                    name: name.into(),
                    title: name.into(),
                    aliases: vec![],
                    extensions: vec![],
                    shebang: String::new(),
                    ..base
                }
            }
            (None, Some(existing)) => existing,
            (None, None) => {
                Language { name: name.into(), title: name.into(), ..Language::default() }
            }
        };
        changes.apply(&mut language);
        if language.run.0.is_empty() {
            refuse!("a new language needs `run` or `based_on`");
        }
        for extension in &mut language.extensions {
            *extension = written_extension(
                &Path::new("x").with_extension(extension.trim_start_matches('.').replace('/', "")),
            );
        }
        self.0.retain(|other| other.name != language.name);
        for other in &mut self.0 {
            other.extensions.retain(|extension| !language.extensions.contains(extension));
        }
        self.0.push(language);
        Ok(())
    }

    pub(crate) fn all(&self) -> &[Language] {
        &self.0
    }

    pub(crate) fn named(&self, name: &str) -> Result<&Language> {
        let wanted = name.to_lowercase();
        let found = self.0.iter().find(|language| {
            language.name == name || language.name == wanted || language.aliases.contains(&wanted)
        });
        found.ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|language| language.name.as_str()).collect();
            let (shown, hint) = (text::line(name), text::suggest(name, &names));
            Error::Usage(format!(
                "no language is called `{shown}` (there are {}){hint}",
                text::line(&names.join(", "))
            ))
        })
    }

    pub(crate) fn by_extension(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.has_extension(path))
    }

    /// The variant of `language` that a `#!` line asks for.
    pub(super) fn by_shebang<'a>(&'a self, language: &'a Language, source: &[u8]) -> &'a Language {
        let first_line = source.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let Some(command) = first_line.strip_prefix(b"#!").map(String::from_utf8_lossy) else {
            return language;
        };
        let is_named = |other: &&Language| {
            other.syntax == language.syntax
                && !other.shebang.is_empty()
                && command.contains(&other.shebang)
        };
        self.0.iter().find(is_named).unwrap_or(language)
    }

    /// The language whose interpreter is `tool`, such as `java` or `python3.12`.
    pub(super) fn run_by(&self, tool: &str) -> Option<&Language> {
        let runs =
            |language: &&Language| without_version(&language.run.0[0]) == without_version(tool);
        self.0.iter().filter(runs).min_by_key(|language| language.run.0[0] != tool)
    }
}
