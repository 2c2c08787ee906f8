//! Compiles gathered sources, confined and through the cache.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::tool::Tool;
use super::{CompileError, Syntax, Workshop, hints, native};
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::run::{Call, Program, Role, Stderr, Variable};
use crate::store::Entry;
use crate::{files, report::Event, text};

const BINARY: &str = "program.bin";
const MESSAGE_BYTES: usize = 4000;

/// The values of a command template's `{names}`.
pub(super) struct Blanks<'a> {
    pub(super) sources: &'a Sources<'a>,
    pub(super) folder: &'a Path,
    pub(super) flags: &'a [String],
    pub(super) class: &'a str,
}

impl Blanks<'_> {
    pub(super) fn fill(&self, context: &Context, template: &[String]) -> Result<Vec<OsString>> {
        let mut argv = Vec::new();
        for (index, word) in template.iter().enumerate() {
            match word.as_str() {
                "{flags}" => argv.extend(self.flags.iter().map(OsString::from)),
                "{run_flags}" => {
                    argv.extend(self.sources.language.run_flags.0.iter().map(OsString::from))
                }
                "{sources}" => {
                    argv.extend(self.sources.units.iter().map(|unit| self.folder.join(unit).into()))
                }
                _ if index == 0 && !word.contains('{') => {
                    argv.push(context.tools.find(word)?.path.into())
                }
                _ => argv.push(self.fill_word(word)),
            }
        }
        Ok(argv)
    }

    fn fill_word(&self, word: &str) -> OsString {
        let mut filled = OsString::new();
        let mut rest = word;
        while let Some((before, name, after)) = rest.split_once('{').and_then(|(before, rest)| {
            rest.split_once('}').map(|(name, after)| (before, name, after))
        }) {
            filled.push(before);
            match name {
                "binary" => filled.push(self.folder.join(BINARY)),
                "main" => filled.push(self.folder.join(&self.sources.main)),
                "folder" => filled.push(self.folder),
                "class" => filled.push(self.class),
                _ => filled.push(format!("{{{name}}}")),
            }
            rest = after;
        }
        filled.push(rest);
        filled
    }
}

pub(super) struct Compilation<'a> {
    pub(super) context: &'a Context,
    pub(super) workshop: &'a Workshop,
    pub(super) name: &'a str,
    pub(super) sources: &'a Sources<'a>,
    pub(super) tools: &'a [Tool],
    pub(super) flags: Vec<String>,
}

impl Compilation<'_> {
    /// The compiler and flags, without the sources.
    pub(super) fn toolchain_key(&self) -> Key {
        let key = Key::new("build").settings((self.sources.language, &self.flags));
        self.tools.iter().fold(key, |key, tool| key.stamp(&tool.path))
    }

    pub(super) fn key(&self) -> Result<Digest> {
        let settings = &self.context.settings;
        let key = self
            .toolchain_key()
            .and(self.sources.digest())
            .path(&self.sources.main)
            .settings(&self.sources.units);
        // What a freer build could read must not reach a confined run through the cache.
        let key = key.settings((self.context.confines()?, &settings.allow_read));
        Ok(key.all(native::outside_files(self.sources, &self.flags)).finish())
    }

    pub(super) fn run(&self, key: &Digest) -> Result<Result<Entry, CompileError>> {
        self.context.store.get_or_make(key, |draft| {
            if self.sources.language.compile.0.is_empty() {
                return self.place_sources(draft).map(Ok);
            }
            self.context.emit(&Event::Status(&format!("compiling {}", self.name)))?;
            let mut flags = self.flags.clone();
            flags.extend(native::static_flags(self)?);
            let header = native::precompiled_header(self)?;
            flags.extend(header.iter().map(|entry| format!("-I{}", entry.path.display())));
            let blanks =
                Blanks { sources: self.sources, folder: Path::new("."), flags: &flags, class: "" };
            let argv = blanks.fill(self.context, &self.sources.language.compile.0)?;
            let built =
                self.execute(argv, header.as_ref(), |scratch| self.place_sources(scratch), draft)?;
            if built.is_ok() && draft.join(BINARY).exists() {
                files::make_executable(&draft.join(BINARY))?;
            } else if built.is_ok() && self.sources.language.run.0[0] == "{binary}" {
                return Ok(Err(CompileError("the compiler succeeded but wrote no program".into())));
            }
            Ok(built)
        })
    }

    fn place_sources(&self, folder: &Path) -> Result<()> {
        self.sources
            .files
            .iter()
            .try_for_each(|(name, text)| files::place(&folder.join(name), text))
    }

    /// Runs a compiler in a folder that `prepare` fills, and copies that folder to `products`.
    pub(super) fn execute(
        &self,
        argv: Vec<OsString>,
        header: Option<&Entry>,
        prepare: impl FnOnce(&Path) -> Result<()>,
        products: &Path,
    ) -> Result<Result<(), CompileError>> {
        let language = self.sources.language;
        let wants_shared = language.environment.values().any(|value| value.contains("{shared}"));
        let shared = wants_shared
            .then(|| self.context.store.folder(&self.toolchain_key().and("shared").finish()))
            .transpose()?;
        let libraries: Vec<PathBuf> = native::library_folders(&self.flags);
        let mut recipe = self.workshop.recipe(
            self.context,
            argv,
            self.tools,
            &libraries,
            Some(Role::Compiler),
        )?;
        let shared_path =
            shared.as_ref().map(|entry| entry.path.to_string_lossy()).unwrap_or_default();
        let variables = language
            .environment
            .iter()
            .map(|(name, value)| Variable::new(name, value.replace("{shared}", &shared_path)));
        recipe.variables.extend(variables);
        if let Some(confinement) = &mut recipe.confinement {
            header.iter().for_each(|entry| confinement.access.read(&entry.path));
            shared.iter().for_each(|entry| confinement.access.write(&entry.path));
        }
        let limits = self.workshop.compile_limits;
        let compiler = Program::new(recipe);
        let mut slot = compiler.slot()?;
        prepare(slot.folder())?;
        let run = slot.run(&Call { stderr: Stderr::IntoStdout, ..Call::new(limits) }, b"")?;
        if run.outcome.code() == Some(0) {
            return files::copy_folder(slot.folder(), products).map(Ok);
        }
        let mut message = text::head(run.stdout.trim_ascii_end(), MESSAGE_BYTES);
        // A source can put these words in a message, but it cannot fill the disk.
        if message.contains("No space left on device") && is_nearly_full(slot.folder()) {
            return Err(Error::system("compile", rustix::io::Errno::NOSPC).about(self.name));
        }
        if run.outcome.code().is_none() || message.is_empty() {
            message = format!("the compiler {}\n{message}", run.outcome.describe(&limits));
        }
        if language.syntax == Syntax::C {
            message.extend(
                hints::for_compiler(&String::from_utf8_lossy(&run.stdout))
                    .map(|hint| format!("\nhint: {hint}")),
            );
        }
        Ok(Err(CompileError(message)))
    }
}

fn is_nearly_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < 256 * files::MIB)
}
