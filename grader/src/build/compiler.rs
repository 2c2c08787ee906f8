//! Runs a compiler, confined unless its program is trusted.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::attempt::{despite_load, shortage_in};
use super::compile_error::CompileError;
use super::context::Context;
use super::flags::{NamedPath, PathUse, paths_named_in};
use super::hints;
use super::report::{KnownCompiler, without_progress};
use super::scope::{Scope, open_neighbours};
use super::sources::Sources;
use super::syntax::Syntax;
use super::tool::Tool;
use super::variables::{SearchPath, search_paths, with_toolchain_variables};
use crate::model::RunLimits;
use crate::run::{CommandSpec, Role, Run, RunOptions, Stderr, Variable, hook_source};
use crate::util::{CacheEntry, CacheKey, Digest, Result, text};

/// The link in a compiler's scratch folder that leads to the source's folder.
pub(super) const HOME_LINK: &str = ".src";
const MESSAGE_BYTES: usize = 4000;

/// A language's compiler, set up for one program.
pub(super) struct Compiler<'a> {
    pub(super) scope: &'a Scope<'a>,
    /// The program's name, for messages.
    pub(super) name: &'a str,
    pub(super) sources: &'a Sources<'a>,
    pub(super) tools: &'a [Tool],
    pub(super) flags: Vec<String>,
    pub(super) known: Option<KnownCompiler>,
    /// What its command, its flags and its environment name.
    pub(super) named: Vec<NamedPath>,
    search_paths: Vec<SearchPath>,
}

/// One start of a compiler.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub(super) argv: Vec<OsString>,
    pub(super) limits: RunLimits,
    /// The files near the source that it may read.
    pub(super) neighbours: &'a [PathBuf],
    /// Folders in the cache that it may read.
    pub(super) readable: Vec<&'a Path>,
    /// A folder in the cache that it may write to.
    pub(super) writable: Option<&'a Path>,
    /// Its scratch folder by default.
    pub(super) working_folder: Option<&'a Path>,
    pub(super) variables: Vec<Variable>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        name: &'a str,
        sources: &'a Sources<'a>,
        tools: &'a [Tool],
        flags: Vec<String>,
    ) -> Self {
        let language = sources.language;
        let search_paths = if language.syntax == Syntax::C { search_paths() } else { Vec::new() };
        let mut named = paths_named_in(&flags, PathUse::Unknown);
        named.extend(paths_named_in(
            language.compile.0.get(1..).unwrap_or_default(),
            PathUse::Unknown,
        ));
        let of_user = search_paths.iter().map(|path| (&path.value, path.used_as));
        let of_language =
            language.environment.iter().map(|(name, value)| (value, PathUse::of_variable(name)));
        for (value, used_as) in of_user.chain(of_language) {
            named.extend(paths_named_in(std::slice::from_ref(value), used_as));
        }
        let known = KnownCompiler::of(language);
        Self { scope, name, sources, tools, flags, known, named, search_paths }
    }

    pub(super) fn context(&self) -> &'a Context {
        &self.scope.build.context
    }

    /// The compiler, its flags and its environment, without the sources.
    pub(super) fn toolchain_key(&self) -> CacheKey {
        let paths: Vec<_> = self.search_paths.iter().map(|path| (path.name, &path.value)).collect();
        let key = CacheKey::new("build").settings((self.sources.language, &self.flags, paths));
        let key = self.tools.iter().fold(key, |key, tool| tool.added_to(key));
        // What a freer build could read must not reach a confined run through the cache.
        if self.scope.is_trusted { with_toolchain_variables(key) } else { key.and("confined") }
    }

    /// Kept apart from its own flags, since they leave a precompiled header usable.
    pub(super) fn tracing_flags(&self) -> &'static [&'static str] {
        match self.sources.language.syntax {
            _ if !self.scope.is_traced => &[],
            Syntax::Rust => &[
                "-Cpasses=sancov-module",
                "-Cllvm-args=-sanitizer-coverage-level=3",
                "-Cllvm-args=-sanitizer-coverage-trace-pc",
                "-Cllvm-args=-sanitizer-coverage-trace-compares",
                // Or else a comparison that ends a loop is left out.
                "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
            ],
            _ => &["-fsanitize-coverage=trace-pc,trace-cmp"],
        }
    }

    /// The toolchain, with what is linked into every native program.
    pub(super) fn hooked_key(&self) -> CacheKey {
        self.toolchain_key().and(hook_source(self.scope.is_traced)).settings(self.tracing_flags())
    }

    /// Of all that is known before the compiler has run.
    pub(super) fn build_key(&self) -> Digest {
        let sources = self.sources;
        let key = self.hooked_key().and(sources.digest()).path(&sources.main);
        let key = key.settings((&sources.units, &self.scope.allowed));
        sources.companions.iter().fold(key, |key, (name, text)| key.path(name).and(text)).finish()
    }

    pub(super) fn may_read(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        let is_named = || self.named.iter().any(|named| path.starts_with(&named.path));
        self.scope.may_import(&self.sources.home, &real)
            || is_named() && !self.scope.is_secret(&real)
    }

    pub(super) fn call(&self, argv: Vec<OsString>) -> Call<'a> {
        Call {
            argv,
            limits: self.scope.build.compile_limits,
            neighbours: &[],
            readable: Vec::new(),
            writable: None,
            working_folder: None,
            variables: Vec::new(),
        }
    }

    /// Runs `call` in a scratch folder that `prepare` fills. If it succeeds, `collect` gets that
    /// folder and what was printed.
    pub(super) fn execute<T>(
        &self,
        call: &Call<'_>,
        prepare: impl Fn(&Path) -> Result<()>,
        collect: impl FnOnce(&Path, &str) -> Result<T>,
    ) -> Result<Result<T, CompileError>> {
        let shared = self.shared_folder()?;
        let program = self.context().runner.load(self.command_spec(call, shared.as_ref())?);
        let attempt = despite_load(call.limits, |limits| {
            let mut lease = program.lease()?;
            prepare(lease.folder())?;
            let options = RunOptions { stderr: Stderr::IntoStdout, ..RunOptions::new(limits) };
            Ok((lease.run(&options, b"")?, lease))
        });
        let about_program = |error: crate::util::Error| {
            if error.is_fatal() { error } else { error.about(self.name) }
        };
        let (run, lease) = attempt.map_err(about_program)?;
        if run.outcome.code() == Some(0) {
            return collect(lease.folder(), &String::from_utf8_lossy(&run.stdout)).map(Ok);
        }
        let mut folders = vec![lease.folder()];
        folders.extend(shared.as_ref().map(|entry| &*entry.path));
        match shortage_in(&run, &folders, &self.sources.texts().collect::<String>()) {
            Some(error) => Err(error.about(self.name)),
            None => Ok(Err(self.failure(&run, &call.limits))),
        }
    }

    /// The folder that all builds with this compiler share, if the language asks for one.
    fn shared_folder(&self) -> Result<Option<CacheEntry>> {
        if !self.sources.language.environment.values().any(|value| value.contains("{shared}")) {
            return Ok(None);
        }
        let key = CacheKey::new("shared").and(&self.sources.language.name);
        let key = self.tools.iter().fold(key, |key, tool| tool.added_to(key));
        self.context().cache.folder(&key.finish()).map(Some)
    }

    fn command_spec(&self, call: &Call<'_>, shared: Option<&CacheEntry>) -> Result<CommandSpec> {
        let named: Vec<_> = self.named.iter().map(|named| named.path.clone()).collect();
        let mut spec =
            self.scope.command_spec(call.argv.clone(), self.tools, &named, Role::Compiler)?;
        spec.working_folder = call.working_folder.map(PathBuf::from);
        let paths = self.search_paths.iter().map(|path| Variable::new(path.name, &path.value));
        spec.variables.extend(paths);
        let shared_path = shared.map(|entry| entry.path.to_string_lossy()).unwrap_or_default();
        for (name, value) in &self.sources.language.environment {
            spec.variables.push(Variable::new(name, value.replace("{shared}", &shared_path)));
        }
        spec.variables.extend_from_slice(&call.variables);
        if !call.neighbours.is_empty() {
            open_neighbours(&mut spec, &self.sources.home, call.neighbours);
        }
        if let Some(confinement) = &mut spec.confinement {
            call.readable.iter().for_each(|folder| confinement.access.read(folder));
            for folder in call.writable.into_iter().chain(shared.map(|entry| &*entry.path)) {
                confinement.access.write(folder);
            }
        }
        Ok(spec)
    }

    fn failure(&self, run: &Run, limits: &RunLimits) -> CompileError {
        let output = without_progress(&String::from_utf8_lossy(&run.stdout))
            .replace(&format!("{HOME_LINK}/"), "./");
        let mut message = text::head(output.trim_end().as_bytes(), MESSAGE_BYTES);
        if run.outcome.code().is_none() || message.is_empty() {
            message = format!("the compiler {}\n{message}", run.outcome.describe(limits));
        }
        let syntax = self.sources.language.syntax;
        if let Some(hint) = hints::for_compiler(syntax, &output).or_else(|| self.refusal(&output)) {
            message += &format!("\nhint: {hint}");
        }
        CompileError(message)
    }

    /// Says so if the compiler missed a file that is there, but that confinement keeps from it.
    fn refusal(&self, output: &str) -> Option<String> {
        if self.scope.is_trusted {
            return None;
        }
        let missed = hints::files_missed(self.sources.language.syntax, output);
        let paths = missed.iter().map(|name| self.sources.home.join(name));
        let refused = paths.filter(|path| path.is_file()).find(|path| !self.may_read(path));
        let Some(real) = refused.and_then(|path| path.canonicalize().ok()) else {
            return output.contains("Permission denied").then(|| hints::CONFINED_BUILD.into());
        };
        Some(if self.scope.build.hidden.covers(&real) {
            format!("{} is test data, which only --no-sandbox lets a build read", text::path(&real))
        } else {
            let path = text::shell_path(self.scope.rival_around(&real).unwrap_or(&real));
            format!("the build is confined; --allow-read {path} lets it read that")
        })
    }
}
