//! Has Cargo fetch a project's dependencies, and then build it.
//!
//! Fetching needs the network and runs none of the project's code. Building runs its build scripts and
//! macros, and so is confined like any compiler.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::project::{CargoProject, MANIFEST};
use super::tree::{LOCK_FILE, ProjectTree};
use crate::build::build_context::Side;
use crate::build::built::{BuiltProgram, SourceFacts};
use crate::build::compile_error::CompileError;
use crate::build::compiler::{Call, Compiler};
use crate::build::hook::{self, Hook};
use crate::build::launch::Launcher;
use crate::build::opened_files::opened_files;
use crate::build::placeholders::BINARY;
use crate::build::scope::Scope;
use crate::build::source_names::SourceNames;
use crate::build::sources::Sources;
use crate::build::stored::one_time_limits;
use crate::build::view::below;
use crate::model::Invocation;
use crate::run::{CommandSpec, RunOptions, ServerKind, Variable};
use crate::util::{CacheEntry, CacheKey, Error, ErrorKind, Result, files, pool};

/// In the entry with the dependencies. Its relative paths start from the entry.
const SOURCES_CONFIG: &str = "config/sources.toml";

const CARGO_HOME: &str = "home";

struct CargoBuild<'a> {
    project: &'a CargoProject,
    tree: &'a ProjectTree,
    /// Its first two tools are Cargo and rustc.
    compiler: Compiler<'a>,
}

pub(in crate::build) fn build_with_cargo(
    scope: &Scope<'_>,
    invocation: &Invocation,
    side: Side,
    project: CargoProject,
) -> Result<Result<BuiltProgram, CompileError>> {
    let (build, language) = (scope.build, scope.build.languages.named("rust")?);
    let tools: Vec<_> = (["cargo", "rustc", "cc"].iter())
        .map(|tool| build.context.tools.find(tool))
        .collect::<Result<_>>()
        .map_err(|error| language.with_install_hint(error).about(&invocation.name))?;
    let home = files::real_path(&Path::new(".").join(&project.folder))?;
    let tree = match ProjectTree::read(scope, home)? {
        Ok(tree) => tree,
        Err(failure) => return Ok(Err(failure)),
    };
    pool::lock(&build.files_read).extend(tree.files.keys().cloned());
    let own = |(path, text): (&PathBuf, &Vec<u8>)| {
        Some((path.strip_prefix(&tree.home).ok()?.to_owned(), text.clone()))
    };
    let sources = Sources {
        language,
        home: tree.home.clone(),
        origin: None,
        files: tree.files.iter().filter_map(own).collect(),
        units: Vec::new(),
        main: project.binary.source.clone(),
        included: Vec::new(),
        companions: BTreeMap::new(),
    };
    let flags = without_profile(build.compiler_flags(language, side));
    let source = CacheKey::new("cargo").and(tree.digest(|_| true)).and(&project.binary.name);
    let source = source.all(&flags).finish();
    let compiler = Compiler::new(scope, &invocation.name, &sources, &tools, flags);
    let key = compiler.hooked_key().and(&source).path(&tree.home).finish();
    let cargo = CargoBuild { project: &project, tree: &tree, compiler };
    let names = SourceNames::of(&sources, &project.folder, build.context.cache.root()?);
    let entry = match build.context.cache.get_or_make(&key, |products| cargo.make(products))? {
        Ok(entry) => entry,
        Err(failure) => return Ok(Err(CompileError(names.restored(&failure.0)))),
    };
    let main = sources.files.get(&sources.main).map(|text| String::from_utf8_lossy(text));
    let launcher = Launcher {
        argv: vec![entry.path.join(BINARY).into()],
        server: hook::is_hooked(&entry.path).then_some(ServerKind::Native),
        key: entry.content.clone(),
        source,
        language: Some(language),
        facts: SourceFacts {
            main_source: None,
            opened_files: main.map(|it| opened_files(&it)).unwrap_or_default(),
            uses_testlib: false,
        },
        names,
        entries: vec![entry],
        ..Launcher::default()
    };
    launcher.finish(scope, invocation, side).map(Ok)
}

/// The manifest and the release profile decide these.
fn without_profile(mut flags: Vec<String>) -> Vec<String> {
    if let Some(at) = flags.iter().position(|flag| flag == "--edition") {
        flags.drain(at..flags.len().min(at + 2));
    }
    flags.retain(|flag| flag != "-O" && !flag.starts_with("--edition="));
    flags
}

impl CargoBuild<'_> {
    fn make(&self, products: &Path) -> Result<Result<(), CompileError>> {
        let (compiler, tree) = (&self.compiler, self.tree);
        let dependencies = self.dependencies()?;
        compiler.context().events.status(&format!("compiling {}", compiler.name))?;
        // It lasts, so that the dependencies are compiled once. No other project shares it.
        let key = compiler.toolchain_key().and("cargo").path(&tree.home).finish();
        let work = compiler.context().cache.folder(&key)?;
        let target = work.path.join("target");
        // Cargo's search for a workspace stops at its home, and so stays within what it may read.
        let copy = target.join(CARGO_HOME).join("tree");
        files::create_folder(&target)?;
        let _lock = File::open(&target)
            .and_then(|folder| folder.lock().map(|()| folder))
            .map_err(|error| Error::writing(&target, &error))?;
        if copy.exists() {
            fs::remove_dir_all(&copy).map_err(|error| Error::writing(&copy, &error))?;
        }
        tree.place_in(&copy)?;
        let locked = files::read(&dependencies.path.join(LOCK_FILE), files::SOURCE_LIMIT)?;
        files::place(&below(&copy, &tree.root).join(LOCK_FILE), &locked)?;
        let hook = Hook::for_compiler(compiler)?;
        let mut call = Call {
            limits: one_time_limits(),
            readable: vec![&dependencies.path],
            writable: Some(&target),
            variables: self.variables(&target),
            ..compiler.call(self.build_command(&copy, &dependencies.path))
        };
        if let Some(hook) = &hook {
            call.readable.push(&hook.entry.path);
            call.argv.push("--".into());
            call.argv.extend(hook.flags(compiler));
        }
        compiler.execute(&call, |_| Ok(()), |_, _| self.take_binary(&target, products))
    }

    fn build_command(&self, copy: &Path, dependencies: &Path) -> Vec<OsString> {
        let words =
            ["rustc", "--release", "--quiet", "--frozen", "--bin", &self.project.binary.name];
        let mut argv = vec![self.compiler.tools[0].path.clone().into()];
        argv.extend(words.map(OsString::from));
        argv.extend(["--manifest-path".into(), below(copy, &self.tree.home).join(MANIFEST).into()]);
        argv.extend(["--config".into(), dependencies.join(SOURCES_CONFIG).into()]);
        argv
    }

    fn variables(&self, target: &Path) -> Vec<Variable> {
        // Cargo names a workspace's files from its root, and messages should name them in full.
        let remapping = format!("--remap-path-prefix=={}", self.tree.root.display());
        let flags = [&self.compiler.flags[..], &[remapping]].concat();
        vec![
            Variable::new("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
            Variable::new("CARGO_HOME", target.join(CARGO_HOME)),
            Variable::new("CARGO_TARGET_DIR", target),
            Variable::new("RUSTC", &self.compiler.tools[1].path),
        ]
    }

    fn take_binary(&self, target: &Path, products: &Path) -> Result<()> {
        let built = target.join("release").join(&self.project.binary.name);
        files::place(&products.join(BINARY), &files::read(&built, files::DATA_LIMIT)?)?;
        hook::mark_if_hooked(products)?;
        files::make_executable(&products.join(BINARY))
    }

    /// An entry with their sources, the lock file that chose them, and the setting that leads there.
    fn dependencies(&self) -> Result<CacheEntry> {
        let manifests =
            self.tree.digest(|path| path.ends_with(MANIFEST) || path.ends_with(LOCK_FILE));
        let key = self.compiler.tools[0].added_to(CacheKey::new("crates")).and(manifests).finish();
        let fetch = |entry: &Path| self.fetch_into(entry).map(Ok::<(), Infallible>);
        let Ok(entry) = self.compiler.context().cache.get_or_make(&key, fetch)?;
        Ok(entry)
    }

    fn fetch_into(&self, entry: &Path) -> Result<()> {
        let (context, tools) = (self.compiler.context(), self.compiler.tools);
        context.events.status(&format!("fetching the dependencies of {}", self.compiler.name))?;
        let copy = context.cache.draft()?;
        self.tree.place_in(copy.path())?;
        // Cargo reads settings from around the working folder, and a project's own could run anything.
        let cargo = context.runner.load(CommandSpec {
            argv: vec![
                tools[0].path.clone().into(),
                "vendor".into(),
                "--respect-source-config".into(),
            ],
            variables: vec![Variable::new("RUSTC", &tools[1].path)],
            working_folder: Some(entry.into()),
            ..CommandSpec::default()
        });
        let manifest = below(copy.path(), &self.tree.home).join(MANIFEST);
        let online = RunOptions::new(one_time_limits())
            .with_arguments([OsString::from("--manifest-path"), manifest.into()]);
        // What Cargo has downloaded before needs no network.
        let mut run = cargo.run(&online.clone().with_arguments(["--offline"]), b"")?;
        if run.outcome.code() != Some(0) {
            run = cargo.run(&online, b"")?;
        }
        if run.outcome.code() != Some(0) {
            let said = run.outcome.stderr().replace(&*copy.path().to_string_lossy(), "");
            let error = Error::new(ErrorKind::Unavailable, "Cargo cannot get its dependencies:");
            return Err(error.with_output(&said).about(self.compiler.name));
        }
        files::place(&entry.join(SOURCES_CONFIG), &run.stdout)?;
        let locked = below(copy.path(), &self.tree.root).join(LOCK_FILE);
        files::place(&entry.join(LOCK_FILE), &files::read(&locked, files::SOURCE_LIMIT)?)
    }
}
