//! Runs a compiler, confined.

use std::ffi::OsString;
use std::path::Path;

use super::build_context::BuildContext;
use super::built::CompileError;
use super::flags::{library_folders, outside_files};
use super::hints;
use super::sources::Sources;
use super::syntax::Syntax;
use super::tool::Tool;
use crate::run::{CommandSpec, Role, Run, RunOptions, Stderr, Variable};
use crate::util::{CacheEntry, CacheKey, Digest, Error, Result, files, text};

const MESSAGE_BYTES: usize = 4000;

/// A language's compiler, set up for one program.
pub(super) struct Compiler<'a> {
    pub(super) build: &'a BuildContext,
    /// The program's name, for messages.
    pub(super) name: &'a str,
    pub(super) sources: &'a Sources<'a>,
    pub(super) tools: &'a [Tool],
    pub(super) flags: Vec<String>,
}

impl Compiler<'_> {
    /// The compiler and flags, without the sources.
    pub(super) fn toolchain_key(&self) -> CacheKey {
        let key = CacheKey::new("build").settings((self.sources.language, &self.flags));
        self.tools.iter().fold(key, |key, tool| key.stamp(&tool.path))
    }

    pub(super) fn build_key(&self) -> Result<Digest> {
        let context = &self.build.context;
        let key = self
            .toolchain_key()
            .and(self.sources.digest())
            .path(&self.sources.main)
            .settings(&self.sources.units)
            // What a freer build could read must not reach a confined run through the cache.
            .settings((context.confines()?, &context.settings.allow_read));
        Ok(key.all(outside_files(self.sources, &self.flags)).finish())
    }

    /// Runs `argv` in a folder that `prepare` fills, and copies that folder to `products`.
    pub(super) fn execute(
        &self,
        argv: Vec<OsString>,
        header: Option<&CacheEntry>,
        prepare: impl FnOnce(&Path) -> Result<()>,
        products: &Path,
    ) -> Result<Result<(), CompileError>> {
        let shared = self.shared_folder()?;
        let program =
            self.build.context.runner.load(self.command_spec(argv, header, shared.as_ref())?);
        let mut lease = program.lease()?;
        prepare(lease.folder())?;
        let options =
            RunOptions { stderr: Stderr::IntoStdout, ..RunOptions::new(self.build.compile_limits) };
        let run = lease.run(&options, b"")?;
        if run.outcome.code() == Some(0) {
            return files::copy_folder(lease.folder(), products).map(Ok);
        }
        let failure = self.failure(&run);
        // A source can put these words in a message, but it cannot fill the disk.
        if failure.0.contains("No space left on device") && is_nearly_full(lease.folder()) {
            return Err(Error::system("compile", rustix::io::Errno::NOSPC).about(self.name));
        }
        Ok(Err(failure))
    }

    /// The folder that all builds with this toolchain share, if the language asks for one.
    fn shared_folder(&self) -> Result<Option<CacheEntry>> {
        if !self.sources.language.environment.values().any(|value| value.contains("{shared}")) {
            return Ok(None);
        }
        self.build.context.cache.folder(&self.toolchain_key().and("shared").finish()).map(Some)
    }

    fn command_spec(
        &self,
        argv: Vec<OsString>,
        header: Option<&CacheEntry>,
        shared: Option<&CacheEntry>,
    ) -> Result<CommandSpec> {
        let libraries = library_folders(&self.flags);
        let mut spec =
            self.build.command_spec(argv, self.tools, &libraries, Some(Role::Compiler))?;
        let shared_path = shared.map(|entry| entry.path.to_string_lossy()).unwrap_or_default();
        for (name, value) in &self.sources.language.environment {
            spec.variables.push(Variable::new(name, value.replace("{shared}", &shared_path)));
        }
        if let Some(confinement) = &mut spec.confinement {
            if let Some(header) = header {
                confinement.access.read(&header.path);
            }
            if let Some(shared) = shared {
                confinement.access.write(&shared.path);
            }
        }
        Ok(spec)
    }

    fn failure(&self, run: &Run) -> CompileError {
        let mut message = text::head(run.stdout.trim_ascii_end(), MESSAGE_BYTES);
        if run.outcome.code().is_none() || message.is_empty() {
            let ending = run.outcome.describe(&self.build.compile_limits);
            message = format!("the compiler {ending}\n{message}");
        }
        if self.sources.language.syntax == Syntax::C
            && let Some(hint) = hints::for_compiler(&String::from_utf8_lossy(&run.stdout))
        {
            message += &format!("\nhint: {hint}");
        }
        CompileError(message)
    }
}

fn is_nearly_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < 256 * files::MIB)
}
