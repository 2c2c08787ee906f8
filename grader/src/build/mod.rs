//! Turns what the user names into a program that is ready to run.

mod compile;
mod executable;
mod hints;
mod imports;
mod invocation;
mod java;
mod language;
mod launch;
mod native;
mod sources;
mod syntax;
mod tool;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use invocation::{Invocation, Target, is_on_path};
pub(crate) use language::{Changes, Language, Languages, Words};
pub(crate) use sources::{is_one_program, with_constants};
pub(crate) use syntax::Syntax;
pub(crate) use tool::{Tools, looks_runnable};

use self::compile::{Blanks, Compilation};
use self::launch::Launcher;
use self::sources::Sources;
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::run::{Limits, Program, Role, Secrets};
use crate::store::Entry;
use crate::{files, text};

/// Whose program it is. The judge's own programs are trusted, and run with limits only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Submission,
    Judge,
}

/// The compiler's message.
#[derive(Clone, Debug)]
pub(crate) struct CompileError(pub(crate) String);

/// How the programs of one problem are built.
#[derive(Debug)]
pub(crate) struct Workshop {
    pub(crate) languages: Languages,
    pub(crate) secrets: Secrets,
    /// The reference's real path, which no submission may import.
    pub(crate) reference: Option<PathBuf>,
    pub(crate) compile_limits: Limits,
    /// A package's `{{name}}` constants.
    pub(crate) constants: BTreeMap<String, String>,
    /// The problem's folder, for its `include/` and `testlib.h`.
    pub(crate) folder: Option<PathBuf>,
    /// Added to the compiler's flags for submissions.
    pub(crate) extra_flags: Vec<String>,
    pub(crate) sanitize: bool,
}

#[derive(Debug)]
pub(crate) struct Built {
    pub(crate) program: Program,
    /// Covers all that decides how it behaves on this machine.
    pub(crate) key: Digest,
    /// Covers its source alone, so it is the same on every machine.
    pub(crate) source: Digest,
    pub(crate) language: Option<String>,
    pub(crate) syntax: Syntax,
    pub(crate) traits: Traits,
    _entry: Option<Entry>,
}

/// What a look at the source has shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traits {
    pub(crate) uses_testlib: bool,
    /// A file, such as `input.txt`, that it seems to read its input from.
    pub(crate) input_file: Option<String>,
    /// The package's `include/` folder for its language, whose files it may open while it runs.
    pub(crate) included: Option<PathBuf>,
}

impl Workshop {
    pub(crate) fn build(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
    ) -> Result<Result<Built, CompileError>> {
        let Some(path) = invocation.path() else {
            return self.command(context, invocation, side).map(Ok);
        };
        let facts = path.metadata().map_err(|error| Error::reading(path, &error))?;
        let chosen =
            invocation.language.as_ref().map(|name| self.languages.named(name)).transpose()?;
        let sources = if facts.is_dir() {
            if side == Side::Judge
                && ["build", "run"].iter().any(|script| path.join(script).is_file())
            {
                return self.scripted(context, invocation, path);
            }
            match Sources::of_folder(&self.languages, path, invocation)? {
                Ok(sources) => sources,
                Err(cause) => return Ok(Err(CompileError(cause))),
            }
        } else if let Some(language) = chosen.or_else(|| self.languages.by_extension(path)) {
            Sources::of_file(
                self,
                path,
                language,
                chosen.is_none(),
                &self.may_import(context, invocation, path, side),
            )?
        } else if facts.is_file() {
            return self.command(context, invocation, side).map(Ok);
        } else {
            return Err(Error::in_file(path, "it is not a regular file"));
        };
        self.compile(context, invocation, side, sources)
    }

    /// Builds a program of the judge's, whose failure to compile is an error.
    pub(crate) fn build_own(
        &self,
        context: &Context,
        invocation: &Invocation,
        job: &str,
    ) -> Result<Built> {
        let who = format!("the {job} {}", text::line(&invocation.name));
        let built = self
            .build(context, invocation, Side::Judge)
            .map_err(|error| error.about(&format!("the {job}")))?;
        built.map_err(|failure| {
            Error::Judge(format!("{who} does not compile:{}", text::quoted_below(&failure.0)))
        })
    }

    fn compile(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
        mut sources: Sources<'_>,
    ) -> Result<Result<Built, CompileError>> {
        let language = sources.language;
        let tools = language
            .tools()
            .into_iter()
            .map(|tool| context.tools.find(tool))
            .collect::<Result<Vec<_>>>();
        let tools = tools.map_err(|error| missing(error, language).about(&invocation.name))?;
        let mut traits = Traits {
            uses_testlib: sources.texts().any(|text| {
                text.lines().filter_map(syntax::include).any(|name| name.ends_with("testlib.h"))
            }),
            input_file: sources.texts().find_map(|text| hints::input_file_in(&text)),
            included: self.included_for(language).filter(|_| side == Side::Submission),
        };
        if let Some(folder) = &traits.included {
            sources.overlay(folder, &self.languages)?;
        }
        let mut flags = language.flags.0.clone();
        if side == Side::Submission {
            flags.extend(
                language
                    .sanitizer_flags
                    .0
                    .iter()
                    .filter(|_| self.sanitize)
                    .chain(&self.extra_flags)
                    .cloned(),
            );
        } else if traits.uses_testlib {
            traits.uses_testlib = self.supply_testlib(&mut sources)?;
        }
        sources.fill_in(&self.constants);
        let class = match language.syntax {
            Syntax::Java => sources.arrange_java(invocation.entry_point.as_deref()),
            _ => Some(String::new()),
        };
        let flags = native::with_absolute_folders(flags.into_iter());
        let compilation = Compilation {
            context,
            workshop: self,
            name: &invocation.name,
            sources: &sources,
            tools: &tools,
            flags,
        };
        let key = compilation.key()?;
        let (entry, class) = match (compilation.run(&key)?, class) {
            (Ok(entry), Some(class)) => (entry, class),
            (Ok(_), None) => return Ok(Err(CompileError("no class has a `main` method".into()))),
            (Err(failure), _) => return Ok(Err(failure)),
        };
        let blanks = Blanks {
            sources: &sources,
            folder: &entry.path,
            flags: &compilation.flags,
            class: &class,
        };
        let argv = blanks.fill(context, &language.run.0)?;
        let interpreters = tools
            .iter()
            .filter(|tool| argv.first().is_some_and(|first| *first == tool.path))
            .cloned()
            .collect();
        let launcher = Launcher {
            readable: native::library_folders(&compilation.flags),
            role: if tool::starts_with(argv[0].as_ref(), b"#!") {
                Role::Script
            } else {
                Role::Direct
            },
            argv,
            tools: interpreters,
            key: Key::new("run").and(&key).and(&class).finish(),
            source: sources.digest(),
            language: Some(language),
            traits,
            entry: Some(entry),
        };
        self.launch(context, invocation, side, launcher).map(Ok)
    }

    fn included_for(&self, language: &Language) -> Option<PathBuf> {
        let include = self.folder.as_ref()?.join("include");
        let kin = self.languages.all().iter().filter(|other| {
            other.tools().first() == language.tools().first()
                || language.syntax == Syntax::Python && other.name == "python3"
        });
        let names = [language].into_iter().chain(kin).map(|language| language.name.as_str());
        names.chain(["default"]).map(|name| include.join(name)).find(|folder| folder.is_dir())
    }

    /// Lends the problem's `testlib.h`. False if the header is a variant with ICPC's exit codes.
    fn supply_testlib(&self, sources: &mut Sources<'_>) -> Result<bool> {
        let shared =
            self.folder.iter().map(|folder| folder.join("testlib.h")).find(|path| path.is_file());
        if let Some(path) =
            shared.filter(|_| !sources.files.keys().any(|name| name.ends_with("testlib.h")))
        {
            sources.files.insert(
                sources.main.with_file_name("testlib.h"),
                files::read(&path, files::SOURCE_LIMIT)?,
            );
        }
        let accepts_with_42 =
            |line: &str| line.contains("OK_EXIT_CODE") && line.trim_end().ends_with(" 42");
        Ok(!sources.texts().any(|text| text.lines().any(accepts_with_42)))
    }
}

fn missing(error: Error, language: &Language) -> Error {
    match error {
        Error::Unavailable(why) if !language.install.is_empty() => {
            Error::Unavailable(format!("{why}; install {}", language.install))
        }
        other => other,
    }
}
