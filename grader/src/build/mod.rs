//! Turns what the user names into a program that is ready to run.

mod compile;
mod executable;
mod hints;
mod invocation;
mod java;
mod language;
mod native;
mod sources;
mod syntax;
mod tool;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(crate) use invocation::{Invocation, Target, is_on_path};
pub(crate) use language::{Changes, Language, Languages, Words};
pub(crate) use sources::{is_one_program, with_constants};
pub(crate) use syntax::Syntax;
pub(crate) use tool::{Tools, looks_runnable};

use self::compile::{Blanks, Compilation};
use self::sources::Sources;
use self::tool::Tool;
use crate::context::{Context, Sandbox};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::run::{Access, Confinement, Limits, Program, Recipe, Role, Secrets, Variable};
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

/// A [`Built`] before its arguments and confinement are added.
#[derive(Default)]
struct Launcher<'a> {
    argv: Vec<OsString>,
    tools: Vec<Tool>,
    readable: Vec<PathBuf>,
    role: Role,
    key: Digest,
    source: Digest,
    language: Option<&'a Language>,
    traits: Traits,
    entry: Option<Entry>,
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

    /// The judge copies a source's imports for it, so it must copy only what that source may see.
    fn may_import<'a>(
        &'a self,
        context: &Context,
        invocation: &'a Invocation,
        source: &Path,
        side: Side,
    ) -> impl Fn(&Path) -> bool + use<'a> {
        let allowed = context
            .settings
            .allow_read
            .iter()
            .map(PathBuf::as_path)
            .chain([files::folder_of(source)]);
        let allowed: Vec<_> = allowed.flat_map(Path::canonicalize).collect();
        let is_trusted = side == Side::Judge || context.settings.sandbox == Sandbox::Off;
        move |real| {
            let is_anothers = self
                .reference
                .iter()
                .chain(&*invocation.rivals)
                .any(|other| real.starts_with(other));
            is_trusted
                || allowed.iter().any(|folder| real.starts_with(folder))
                    && !is_anothers
                    && !self.secrets.covers(real)
        }
    }

    fn with_imports(
        &self,
        context: &Context,
        invocation: &Invocation,
        path: &Path,
        side: Side,
    ) -> Vec<PathBuf> {
        let may_read = self.may_import(context, invocation, path, side);
        let sources = self
            .languages
            .by_extension(path)
            .and_then(|language| Sources::of_file(self, path, language, false, &may_read).ok());
        sources.map_or_else(|| vec![path.to_owned()], |sources| sources.origins)
    }

    fn files_in_arguments(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
    ) -> Vec<PathBuf> {
        invocation
            .named_paths()
            .iter()
            .flat_map(|path| self.with_imports(context, invocation, path, side))
            .collect()
    }

    /// The user's files that a program is made from or names, whether or not it compiles.
    pub(crate) fn files_of(&self, context: &Context, invocation: &Invocation) -> Vec<PathBuf> {
        let own =
            invocation.path().map(|path| self.with_imports(context, invocation, path, Side::Judge));
        [own.unwrap_or_default(), self.files_in_arguments(context, invocation, Side::Judge)]
            .concat()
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

    fn launch(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
        mut launcher: Launcher<'_>,
    ) -> Result<Built> {
        let named = self.files_in_arguments(context, invocation, side);
        let source = self.source_with_arguments(context, &launcher.source, invocation, side)?;
        // A shell line's relative paths cannot be rewritten, and a trusted program may need more.
        let stays_in_base = side == Side::Judge || invocation.shell_line().is_some();
        let argument = |word: &String| {
            if stays_in_base { word.into() } else { with_absolute_paths(word, &invocation.base) }
        };
        launcher.argv.extend(invocation.arguments.iter().map(argument));
        launcher.readable.extend(named.iter().cloned());
        let role = (side == Side::Submission).then_some(launcher.role);
        let mut recipe =
            self.recipe(context, launcher.argv, &launcher.tools, &launcher.readable, role)?;
        if let Some(confinement) = &mut recipe.confinement {
            // Python finds a module by listing the folder of the script that imports it.
            named
                .iter()
                .filter(|path| files::extension_of(path) == "py")
                .for_each(|script| confinement.access.list(files::folder_of(script)));
        }
        let run_variables = launcher.language.iter().flat_map(|language| &language.run_environment);
        recipe.variables.extend(run_variables.map(|(name, value)| Variable::new(name, value)));
        recipe.working_folder =
            stays_in_base.then(|| files::real_path(&invocation.base)).transpose()?;
        if let (Some(confinement), Some(entry)) = (&mut recipe.confinement, &launcher.entry) {
            confinement.access.read(&entry.path);
        }
        Ok(Built {
            program: Program::new(recipe),
            key: Key::new("program").and(&launcher.key).and(&source).finish(),
            source,
            language: launcher.language.map(|language| language.title.clone()),
            syntax: launcher.language.map_or(Syntax::Other, |language| language.syntax),
            traits: launcher.traits,
            _entry: launcher.entry,
        })
    }

    /// Extends a program's digest to its arguments, the files that they name, and those files' imports.
    pub(crate) fn source_with_arguments(
        &self,
        context: &Context,
        source: &Digest,
        invocation: &Invocation,
        side: Side,
    ) -> Result<Digest> {
        let named = self
            .files_in_arguments(context, invocation, side)
            .into_iter()
            .filter(|path| path.is_file());
        let digests = named.map(|path| Digest::of_file(&path)).collect::<Result<Vec<_>>>()?;
        Ok(Key::new("arguments").and(source).all(&invocation.arguments).all(digests).finish())
    }

    /// How to start `argv`: confined in `role`, if there is one and the sandbox is on.
    fn recipe(
        &self,
        context: &Context,
        argv: Vec<OsString>,
        tools: &[Tool],
        readable: &[PathBuf],
        role: Option<Role>,
    ) -> Result<Recipe> {
        // The leak checker needs ptrace, and a leak is no wrong answer.
        let mut variables = vec![
            Variable::new("ASAN_OPTIONS", "detect_leaks=0"),
            Variable::new("PYTHONDONTWRITEBYTECODE", "1"),
        ];
        // Fixed hashing keeps a Python generator's sets in one order; javac needs UTF-8 file names.
        variables
            .extend([Variable::new("PYTHONHASHSEED", "0"), Variable::new("LC_ALL", "C.UTF-8")]);
        let mut confinement = None;
        if let Some(role) = role
            && context.confines()?
        {
            let mut secrets = self.secrets.clone();
            secrets.hide(context.store.root()?);
            let readable = tools
                .iter()
                .flat_map(|tool| &tool.folders)
                .chain(readable)
                .chain(&context.settings.allow_read);
            confinement = Some(Confinement { role, access: Access::new(readable, &secrets) });
            variables.push(Variable::new("PATH", tool::search_path(tools)));
        }
        Ok(Recipe { argv, variables, working_folder: None, confinement })
    }
}

/// A submission runs in its scratch folder, so the paths in its arguments are spelled in full.
fn with_absolute_paths(word: &str, base: &Path) -> OsString {
    let absolute = |part: &str| {
        let path = base.join(part);
        let is_there = path.exists() || part.ends_with("/*") && files::folder_of(&path).is_dir();
        std::path::absolute(&path)
            .ok()
            .filter(|_| !part.is_empty() && is_there)
            .map(PathBuf::into_os_string)
    };
    absolute(word).unwrap_or_else(|| {
        let (option, list) = word.split_at(word.find('=').map_or(0, |equals| equals + 1));
        let parts: Vec<_> =
            list.split(':').map(|part| absolute(part).unwrap_or_else(|| part.into())).collect();
        [option.into(), parts.join(":".as_ref())].join("".as_ref())
    })
}

fn missing(error: Error, language: &Language) -> Error {
    match error {
        Error::Unavailable(why) if !language.install.is_empty() => {
            Error::Unavailable(format!("{why}; install {}", language.install))
        }
        other => other,
    }
}
