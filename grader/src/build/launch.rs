//! Adds to a built program its arguments, its environment and its confinement.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build_context::Side;
use super::built::{BuiltProgram, SourceFacts};
use super::command_line::{named_paths, shell_line, source_with_arguments};
use super::flags::{PathUse, paths_named_in};
use super::language::Language;
use super::scope::{Scope, open_neighbours};
use super::script::Modules;
use super::source_names::SourceNames;
use super::surroundings::{files_outside, with_tree};
use super::syntax::Syntax;
use super::tool::Tool;
use super::variables::with_toolchain_variables;
use super::working_copy::WorkingCopy;
use super::working_files::{Links, WorkingFiles};
use crate::model::{Invocation, WorkingFolder};
use crate::run::{CommandSpec, Role, ServerKind, Variable};
use crate::util::magic::looks_runnable;
use crate::util::{CacheEntry, CacheKey, Digest, LazyDigest, Result, case_names, files, pool};

/// A [`BuiltProgram`] before its arguments and confinement are added.
#[derive(Default)]
pub(super) struct Launcher<'a> {
    pub(super) argv: Vec<OsString>,
    pub(super) tools: Vec<Tool>,
    pub(super) readable: Vec<PathBuf>,
    /// For a confined program only.
    pub(super) modules: Vec<Modules>,
    pub(super) role: Role,
    pub(super) server: Option<ServerKind>,
    pub(super) key: Digest,
    pub(super) source: Digest,
    pub(super) language: Option<&'a Language>,
    pub(super) facts: SourceFacts,
    pub(super) names: SourceNames,
    pub(super) imports: Vec<PathBuf>,
    pub(super) working_files: WorkingFiles,
    pub(super) entries: Vec<CacheEntry>,
}

impl Launcher<'_> {
    pub(super) fn finish(
        mut self,
        scope: &Scope<'_>,
        invocation: &Invocation,
        side: Side,
    ) -> Result<BuiltProgram> {
        self.add_named_paths(scope, invocation)?;
        let source = source_with_arguments(&self.source, invocation)?;
        let key = self.key(scope, invocation, &source)?;
        let place = match invocation.working_folder {
            WorkingFolder::Base if side == Side::Submission => WorkingFolder::Own,
            place => place,
        };
        // A shell line's relative paths cannot be rewritten.
        let is_shell = shell_line(invocation).is_some();
        let place =
            if place == WorkingFolder::Own && is_shell { WorkingFolder::Base } else { place };
        let mut spec = self.command_spec(scope, invocation, place != WorkingFolder::Own)?;
        let (mut files, mut links) = (WorkingFiles::default(), Links::None);
        let mut working_copy = None;
        match place {
            WorkingFolder::Own if side == Side::Submission => files = self.working_files,
            WorkingFolder::Own => {
                let has_none = self.working_files.names.is_empty();
                files = if has_none { data_beside(scope, invocation)? } else { self.working_files };
                links = Links::LargeFiles;
            }
            WorkingFolder::Base => spec.working_folder = Some(files::real_path(&invocation.base)?),
            WorkingFolder::CopyOfBase | WorkingFolder::ScratchLikeBase => {
                let base = files::real_path(&invocation.base)?;
                let WorkingCopy { root, folder, names } =
                    WorkingCopy::of(scope.build, &base, &named_paths(invocation), &self.facts)?;
                self.names.or_folder(&base, scope.build.context.cache.root()?);
                working_copy = Some(root);
                if place == WorkingFolder::CopyOfBase {
                    spec.working_folder = Some(folder);
                } else {
                    (files, links) = (WorkingFiles { folder, names }, Links::All);
                }
            }
        }
        let warm = spec.warm.clone();
        let program = files.given_to(scope.build.context.runner.load(spec), links);
        Ok(BuiltProgram {
            program,
            key,
            source,
            language: self.language.map(|language| language.title.clone()),
            syntax: self.language.map_or(Syntax::Other, |language| language.syntax),
            facts: self.facts,
            names: self.names,
            imports: self.imports,
            warm,
            _entries: self.entries,
            _working_copy: working_copy,
        })
    }

    /// What its arguments and its language's settings name, with the modules of each named script.
    fn add_named_paths(&mut self, scope: &Scope<'_>, invocation: &Invocation) -> Result<()> {
        for path in named_paths(invocation) {
            let language = scope.build.languages.by_extension(&path);
            let is_script =
                language.map_or(files::extension_of(&path) == "sh", Language::is_script);
            if is_script && !scope.is_trusted {
                let real = files::real_path(&path)?;
                self.modules.push(Modules::in_folder(scope, files::folder_of(&real), language)?);
            }
            self.readable.push(path);
        }
        let modules = self.modules.iter().flat_map(|modules| &modules.files);
        let sources = modules.filter(|path| scope.build.languages.by_extension(path).is_some());
        let named = self.readable.iter().filter(|path| path.is_file());
        pool::lock(&scope.build.files_read).extend(sources.chain(named).cloned());
        if let Some(language) = self.language {
            let words = [&language.run.0[1..], &language.run_flags.0].concat();
            let mut named = paths_named_in(&words, PathUse::Unknown);
            for (name, value) in &language.run_environment {
                named.extend(paths_named_in(
                    std::slice::from_ref(value),
                    PathUse::of_variable(name),
                ));
            }
            self.readable.extend(named.into_iter().map(|named| named.path));
        }
        Ok(())
    }

    /// Nobody can say which files a run read, so all that it could have read count.
    fn key(
        &self,
        scope: &Scope<'_>,
        invocation: &Invocation,
        source: &Digest,
    ) -> Result<LazyDigest> {
        let build = scope.build;
        let key = CacheKey::new("program").and(&self.key).and(source);
        let mut key = self.tools.iter().fold(key, |key, tool| tool.added_to(key));
        let mut paths = [&self.readable[..], &scope.allowed].concat();
        paths.extend(self.modules.iter().flat_map(|modules| modules.files.iter().cloned()));
        let mut folder = None;
        if scope.is_trusted {
            key = with_toolchain_variables(key).settings(invocation.working_folder);
            paths.extend(files_outside(build, invocation)?);
            folder = Some(Arc::clone(&build.folder_digest));
        }
        let context = Arc::clone(&build.context);
        Ok(LazyDigest::new(move || {
            let key = key.all(folder.as_deref());
            paths.iter().fold(key, |key, path| with_tree(key.path(path), path, &context)).finish()
        }))
    }

    fn command_spec(
        &self,
        scope: &Scope<'_>,
        invocation: &Invocation,
        sees_base: bool,
    ) -> Result<CommandSpec> {
        let mut argv = self.argv.clone();
        for word in &invocation.arguments {
            argv.push(if sees_base {
                word.into()
            } else {
                with_absolute_paths(word, &invocation.base)
            });
        }
        let mut spec = scope.command_spec(argv, &self.tools, &self.readable, self.role)?;
        for modules in &self.modules {
            open_neighbours(&mut spec, &modules.home, &modules.files);
        }
        if let Some(confinement) = &mut spec.confinement {
            self.entries.iter().for_each(|entry| confinement.access.read(&entry.path));
        }
        for (name, value) in self.language.iter().flat_map(|language| &language.run_environment) {
            spec.variables.push(Variable::new(name, value));
        }
        let warm_starts = &scope.build.context.warm_starts;
        spec.warm = self.server.and_then(|kind| warm_starts.for_program(&invocation.name, kind));
        spec.runtime_mib = self.language.map_or(0, |language| language.runtime_mib);
        Ok(spec)
    }
}

/// The files beside a program of one file that are neither programs nor cases.
fn data_beside(scope: &Scope<'_>, invocation: &Invocation) -> Result<WorkingFiles> {
    let Some(path) = invocation.path().filter(|path| path.is_file()) else {
        return Ok(WorkingFiles::default());
    };
    let folder = files::real_path(files::folder_of(path))?;
    let is_data = |path: &&PathBuf| {
        let is_source =
            scope.build.languages.all().iter().any(|language| language.has_source(path));
        path.is_file() && !is_source && !looks_runnable(path) && !case_names::is_case_data(path)
    };
    let entries = files::entries(&folder)?;
    let names = entries.iter().filter(is_data).filter_map(|path| Some(path.file_name()?.into()));
    Ok(WorkingFiles { names: names.collect(), folder })
}

/// A submission runs in its scratch folder, so the paths in its arguments are spelled in full.
fn with_absolute_paths(word: &str, base: &Path) -> OsString {
    let absolute = |part: &str| {
        let path = base.join(part);
        let exists = path.exists() || part.ends_with("/*") && files::folder_of(&path).is_dir();
        if part.is_empty() || !exists {
            return None;
        }
        std::path::absolute(&path).ok().map(PathBuf::into_os_string)
    };
    absolute(word).unwrap_or_else(|| {
        let (option, list) = word.split_at(word.find('=').map_or(0, |equals| equals + 1));
        let parts: Vec<_> =
            list.split(':').map(|part| absolute(part).unwrap_or_else(|| part.into())).collect();
        [option.into(), parts.join(":".as_ref())].join("".as_ref())
    })
}
