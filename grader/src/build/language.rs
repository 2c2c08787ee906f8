//! The language table: how each kind of source is compiled and run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::flags::{PathUse, anchored, anchored_command, anchored_value};
use super::syntax::Syntax;
use super::tool::without_version;
use crate::util::{Error, ErrorKind, Result, files, refuse, text};

/// A command line, split as a shell would split it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "LineOrList")]
pub(crate) struct CommandLine(pub(crate) Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum LineOrList {
    Line(String),
    List(Vec<String>),
}

impl TryFrom<LineOrList> for CommandLine {
    type Error = &'static str;

    fn try_from(written: LineOrList) -> Result<Self, Self::Error> {
        match written {
            LineOrList::Line(line) => shlex::split(&line).map(Self).ok_or("a quote is not closed"),
            LineOrList::List(words) => Ok(Self(words)),
        }
    }
}

/// Declares [`Language`] and [`LanguageConfig`], which has the same keys, all optional.
macro_rules! language_keys {
    ($($key:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Language {
            pub(crate) name: String,
            /// A table that says how to run it defines it anew.
            is_replaceable: bool,
            $(pub(crate) $key: $type,)*
        }

        /// One `[languages.NAME]` table of a configuration file.
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct LanguageConfig {
            based_on: Option<String>,
            $($key: Option<$type>,)*
        }

        impl LanguageConfig {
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
    compile: CommandLine,
    flags: CommandLine,
    sanitizer_flags: CommandLine,
    static_flags: CommandLine,
    needs: Vec<String>,
    environment: BTreeMap<String, String>,
    run: CommandLine,
    run_flags: CommandLine,
    run_environment: BTreeMap<String, String>,
    runtime_mib: u64,
    install: String,
}

impl LanguageConfig {
    /// With its relative paths spelled out in full from `base`.
    pub(crate) fn anchored_at(mut self, base: &Path) -> Self {
        let flags = [
            &mut self.flags,
            &mut self.sanitizer_flags,
            &mut self.static_flags,
            &mut self.run_flags,
        ];
        for line in flags.into_iter().flatten() {
            line.0 = anchored(&line.0, base);
        }
        let commands =
            [&mut self.compile, &mut self.run].into_iter().flatten().map(|line| &mut line.0);
        for words in commands.chain(&mut self.needs) {
            *words = anchored_command(words, base);
        }
        for (name, value) in
            [&mut self.environment, &mut self.run_environment].into_iter().flatten().flatten()
        {
            *value = anchored_value(value, PathUse::of_variable(name), base);
        }
        self
    }
}

impl Language {
    /// Whether its programs run from their sources, which a compile step at most checks.
    pub(super) fn is_script(&self) -> bool {
        self.run.0.iter().any(|word| word == "{main}" || word == "{sources}")
            && (self.compile.0.is_empty()
                || matches!(self.syntax, Syntax::Python | Syntax::JavaScript))
    }

    /// Whether `path` could be a part of one of its programs, as a header is.
    pub(crate) fn has_source(&self, path: &Path) -> bool {
        self.has_extension(path)
            || self.syntax.source_extensions().contains(&&*files::extension_of(path))
    }

    /// Whether its interpreter could load `path`.
    pub(super) fn has_module(&self, path: &Path) -> bool {
        self.has_source(path)
            || self.syntax.module_extensions().contains(&&*files::extension_of(path))
            || self.syntax == Syntax::JavaScript && path.ends_with("node_modules")
    }

    /// All that decides what its programs do when built with `flags`, unless that is as built in.
    pub(super) fn changed_settings(&self, flags: &[String]) -> Option<Vec<String>> {
        let settings = |language: &Self, flags: &[String]| {
            let variables = language.environment.iter().chain(&language.run_environment);
            let mut words =
                [&language.compile.0, flags, &language.run.0, &language.run_flags.0].concat();
            words.extend(variables.map(|(name, value)| format!("{name}={value}")));
            words
        };
        let own = settings(self, flags);
        let built_in = BUILT_IN.0.iter().find(|other| other.name == self.name);
        let is_built_in = built_in.is_some_and(|other| settings(other, &other.flags.0) == own);
        (!is_built_in).then_some(own)
    }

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

    /// Adds to the error for a missing tool how to get it.
    pub(super) fn with_install_hint(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::Unavailable && !self.install.is_empty() {
            return error.with_remedy(&format!("install {}", self.install));
        }
        error
    }

    pub(crate) fn has_extension(&self, path: &Path) -> bool {
        self.extensions.contains(&written_extension(path))
    }
}

/// Extensions count in either letter case, but `.C` is C++.
fn written_extension(path: &Path) -> String {
    if path.extension().is_some_and(|extension| extension == "C") {
        "C".into()
    } else {
        files::extension_of(path)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Languages(Vec<Language>);

static BUILT_IN: LazyLock<Languages> = LazyLock::new(|| {
    let table =
        toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
    let mut languages = Languages(Vec::new());
    languages.configure(&table).expect("the built-in table is consistent");
    for language in &mut languages.0 {
        // Users defined these before they were built in, and such tables must keep their meaning.
        language.is_replaceable = matches!(language.syntax, Syntax::Kotlin | Syntax::CSharp);
    }
    languages
});

impl Languages {
    pub(crate) fn built_in() -> Self {
        BUILT_IN.clone()
    }

    pub(crate) fn configure(&mut self, table: &BTreeMap<String, LanguageConfig>) -> Result<()> {
        let mut pending: Vec<_> = table.iter().collect();
        while !pending.is_empty() {
            // A language comes after the one that it is based on.
            let is_ready = |(_, config): &(_, &LanguageConfig)| {
                pending.iter().all(|(name, _)| config.based_on.as_ref() != Some(name))
            };
            let (name, config) = pending.remove(pending.iter().position(is_ready).unwrap_or(0));
            self.configure_one(name, config)
                .map_err(|error| error.about(&format!("languages.{name}")))?;
        }
        Ok(())
    }

    fn configure_one(&mut self, name: &str, config: &LanguageConfig) -> Result<()> {
        let is_replaced = |language: &Language| config.run.is_some() && language.is_replaceable;
        let existing = self.named(name).ok().cloned().map(|old| match is_replaced(&old) {
            true => Language {
                name: old.name,
                title: name.into(),
                aliases: old.aliases,
                extensions: old.extensions,
                ..Language::default()
            },
            false => old,
        });
        let mut language = match (&config.based_on, existing) {
            (Some(base), _) => {
                let base = self.named(base)?.clone();
                Language {
                    name: name.into(),
                    title: name.into(),
                    aliases: vec![],
                    extensions: vec![],
                    shebang: String::new(),
                    is_replaceable: false,
                    ..base
                }
            }
            (None, Some(existing)) => existing,
            (None, None) => {
                Language { name: name.into(), title: name.into(), ..Language::default() }
            }
        };
        config.apply(&mut language);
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
            Error::usage(format!(
                "no language is called `{shown}` (there are {}){hint}",
                text::line(&names.join(", "))
            ))
        })
    }

    pub(crate) fn by_extension(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.has_extension(path))
    }

    /// The extension under which `language`'s compiler takes `path` for its own.
    pub(super) fn extension_for(&self, language: &Language, path: &Path) -> String {
        let compiler = |language: &Language| language.tools().first().map(|&tool| tool.to_owned());
        let kin = self.all().iter().filter(|other| compiler(other) == compiler(language));
        let mut extensions: Vec<_> = language
            .extensions
            .iter()
            .chain(kin.flat_map(|other| &other.extensions))
            .cloned()
            .collect();
        extensions.retain(|extension| extension != "py3");
        let written = written_extension(path);
        if extensions.is_empty() || extensions.contains(&written) {
            written
        } else {
            extensions.swap_remove(0)
        }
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
        self.0
            .iter()
            .filter(runs)
            .min_by_key(|language| (language.run.0[0] != tool, language.name != tool))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_own_kotlin_takes_nothing_from_the_built_in_one() {
        let configured = |table: &str| {
            let mut languages = Languages::built_in();
            languages.configure(&toml::from_str(table).unwrap()).unwrap();
            languages.by_extension("a.kt".as_ref()).unwrap().clone()
        };
        let own = configured("kotlin = { extensions = ['kt'], run = 'kotlin {main}' }");
        assert!(own.compile.0.is_empty() && own.syntax == Syntax::Other);
        assert_eq!(configured("kotlin.flags = '-Werror'").compile.0[0], "kotlinc");
    }
}
