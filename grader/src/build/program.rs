//! Builds a program, whichever way it is given.

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::built::{BuiltProgram, MainSource, SourceFacts};
use super::cargo::{CargoProject, build_with_cargo};
use super::command_line::named_paths;
use super::compile::compile;
use super::compile_error::CompileError;
use super::compiler::Compiler;
use super::executable::build_command;
use super::flags::PathUse;
use super::hook::is_hooked;
use super::inputs::{Inputs, with_imports};
use super::language::Language;
use super::launch::Launcher;
use super::placeholders::{BINARY, Placeholders};
use super::problem_files::{add_companions, add_problem_files, follows_testlib};
use super::scope::Scope;
use super::script::{Modules, hides_a_module, script_home, with_named_modules};
use super::scripted::build_by_script;
use super::source_names::SourceNames;
use super::sources::Sources;
use super::stored::Compiled;
use super::syntax::Syntax;
use super::tool::{Tool, without_version};
use super::working_files::WorkingFiles;
use crate::model::Invocation;
use crate::run::{Role, ServerKind};
use crate::util::magic::starts_with;
use crate::util::{CacheKey, Digest, Error, Result, files, pool};

pub(crate) fn build_program(
    build: &BuildContext,
    invocation: &Invocation,
    side: Side,
) -> Result<Result<BuiltProgram, CompileError>> {
    let scope = &Scope::new(build, invocation, &named_paths(invocation), side)?;
    let built = build_as_given(scope, invocation, side)?;
    // A source that rustc can build alone needs nothing from its project.
    if built.is_err()
        && let Some(project) = invocation.path().and_then(CargoProject::around)
    {
        return build_with_cargo(scope, invocation, side, project);
    }
    if built.is_err()
        && side == Side::Jury
        && let Some(language) = edition_of_submission(build, invocation)
    {
        return build_as_given(
            scope,
            &Invocation { language: Some(language), ..invocation.clone() },
            side,
        );
    }
    Ok(built)
}

/// A reference is often written with the same template as the submission, and so needs its `--lang`.
fn edition_of_submission(build: &BuildContext, invocation: &Invocation) -> Option<String> {
    let chosen = build.languages.named(build.submission_flags.language.as_ref()?).ok()?;
    let own = build.languages.by_extension(invocation.path()?)?;
    let is_other_edition = own.name != chosen.name && own.tools() == chosen.tools();
    (is_other_edition && invocation.language.is_none()).then(|| chosen.name.clone())
}

fn build_as_given(
    scope: &Scope<'_>,
    invocation: &Invocation,
    side: Side,
) -> Result<Result<BuiltProgram, CompileError>> {
    let build = scope.build;
    let Some(path) = invocation.path() else {
        return build_command(scope, invocation, side).map(Ok);
    };
    let metadata = path.metadata().map_err(|error| Error::reading(path, &error))?;
    let languages = &build.languages;
    let chosen = invocation.language.as_ref().map(|name| languages.named(name)).transpose()?;
    if side == Side::Jury && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return build_by_script(scope, invocation, path);
    }
    match CargoProject::at(path) {
        Some(Ok(project)) => return build_with_cargo(scope, invocation, side, project),
        Some(Err(failure)) => return Ok(Err(failure)),
        None => {}
    }
    let mut sources = if metadata.is_dir() {
        match Sources::of_folder(languages, path, chosen)? {
            Ok(sources) => sources,
            Err(failure) => return Ok(Err(failure)),
        }
    } else if let Some(language) = chosen.or_else(|| languages.by_extension(path)) {
        Sources::of_file(languages, path, language, chosen.is_none())?
    } else if metadata.is_file() {
        return build_command(scope, invocation, side).map(Ok);
    } else {
        return Err(Error::bad_file(path, "it is not a regular file"));
    };
    for path in &invocation.extra_files {
        sources.include(files::folder_of(path), files::name_of(path).into(), languages)?;
    }
    let facts = add_problem_files(build, &mut sources, side)?;
    let entry_point = invocation.entry_point.as_deref();
    if let Err(failure) =
        scope.check_links(&sources).and_then(|()| sources.choose_main(entry_point))
    {
        return Ok(Err(failure));
    }
    if metadata.is_dir() && chosen.is_none() {
        sources.language = languages.by_shebang(sources.language, &sources.files[&sources.main]);
    }
    build_sources(scope, invocation, side, sources, facts)
}

fn build_sources(
    scope: &Scope<'_>,
    invocation: &Invocation,
    side: Side,
    mut sources: Sources<'_>,
    mut facts: SourceFacts,
) -> Result<Result<BuiltProgram, CompileError>> {
    let (build, language) = (scope.build, sources.language);
    let tools: Vec<_> = language
        .tools()
        .into_iter()
        .map(|tool| build.context.tools.find(tool))
        .collect::<Result<_>>()
        .map_err(|error| language.with_install_hint(error).about(&invocation.name))?;
    sources.fill_in(&build.constants);
    facts.main_source = take_main_source(&mut sources, invocation);
    let class = match language.syntax {
        Syntax::Java => sources.arrange_java(invocation.entry_point.as_deref()),
        _ => Some(String::new()),
    };
    if has_harmful_name(&sources, &tools)? {
        sources.rename_to_main();
    }
    add_companions(&mut sources, scope)?;
    let flags = build.compiler_flags(language, side);
    let compiler = Compiler::new(scope, &invocation.name, &sources, &tools, flags);
    let compiled = compile(&compiler)?;
    note_files_read(&compiler, compiled.as_ref().ok().map(|compiled| &compiled.inputs))?;
    let named = invocation.path().unwrap_or(&sources.home);
    let mut names = SourceNames::of(&sources, named, build.context.cache.root()?);
    let (compiled, class) = match (compiled, class) {
        (Ok(compiled), Some(class)) => (compiled, class),
        (Ok(_), None) => return Ok(Err(CompileError("no class has a `main` method".into()))),
        (Err(failure), _) => return Ok(Err(CompileError(names.restored(&failure.0)))),
    };
    let mut launcher = launcher_for(&compiler, compiled, &class)?;
    if side == Side::Jury {
        start_by_name(&mut launcher, build, &sources.home, named)?;
    }
    facts.uses_testlib = follows_testlib(&sources, &facts, &launcher.imports);
    names.add_imports(&launcher.imports);
    (launcher.facts, launcher.names) = (facts, names);
    launcher.finish(scope, invocation, side).map(Ok)
}

/// A generator may go by its own path: BAPCtools' `validation.h` makes a validator generate if that
/// says so, and several links may lead to one script.
fn start_by_name(
    launcher: &mut Launcher<'_>,
    build: &BuildContext,
    real: &Path,
    named: &Path,
) -> Result<()> {
    if !files::folder_of(named).ends_with("generators") {
        return Ok(());
    }
    launcher.key = CacheKey::new("named").and(&launcher.key).and(files::name_of(named)).finish();
    if Path::new(&launcher.argv[0]).ends_with(BINARY) {
        let name = Path::new("generators").join(files::name_of(named));
        let key = CacheKey::new("link").and(&launcher.key).path(launcher.argv[0].as_ref()).finish();
        let link = |draft: &Path| {
            files::place_link(&draft.join(&name), launcher.argv[0].as_ref())
                .map(Ok::<_, Infallible>)
        };
        let Ok(entry) = build.context.cache.get_or_make(&key, link)?;
        launcher.argv[0] = entry.path.join(name).into();
        launcher.entries.push(entry);
    } else if let (true, Ok(folder)) = (named.is_dir(), std::path::absolute(named)) {
        for word in &mut launcher.argv {
            if let Ok(inner) = Path::new(word).strip_prefix(real) {
                *word = folder.join(inner).into();
            }
        }
    }
    Ok(())
}

/// Leaves a mutant's text in its place.
fn take_main_source(sources: &mut Sources<'_>, invocation: &Invocation) -> Option<MainSource> {
    let is_own = |unit: &&PathBuf| !sources.included.contains(unit);
    let name = [&sources.main].into_iter().chain(&sources.units).find(is_own)?.clone();
    let (named, file) = (invocation.path()?, sources.files.get_mut(&name)?);
    let text = String::from_utf8_lossy(file).into_owned();
    if let Some(mutated) = &invocation.mutated_source {
        *file = mutated.as_bytes().into();
    }
    Some(MainSource { path: if named.is_dir() { named.join(name) } else { named.into() }, text })
}

/// A name can change the meaning: `random.py` hides a module, and Go skips `a_test.go`.
fn has_harmful_name(sources: &Sources<'_>, tools: &[Tool]) -> Result<bool> {
    if sources.language.syntax == Syntax::Go {
        let stem = sources.main.file_stem().unwrap_or_default().as_encoded_bytes();
        return Ok(!stem.iter().all(u8::is_ascii_alphanumeric));
    }
    hides_a_module(sources, tools, &mut [&*sources.main].into_iter())
}

/// For a script or a failed build, any source near it may be one that it reads.
fn note_files_read(compiler: &Compiler<'_>, inputs: Option<&Inputs>) -> Result<()> {
    let (sources, scope) = (compiler.sources, compiler.scope);
    let mut read = match inputs {
        Some(inputs) if compiler.known.is_some() => inputs.own_files(sources),
        _ => scope.neighbours(&sources.home, |path| sources.language.has_source(path))?,
    };
    read.extend(sources.files.keys().map(|name| sources.home.join(name)));
    pool::lock(&scope.build.files_read).extend(read);
    Ok(())
}

fn launcher_for<'a>(
    compiler: &Compiler<'a>,
    compiled: Compiled,
    class: &str,
) -> Result<Launcher<'a>> {
    let Compiler { scope, sources, tools, flags, .. } = compiler;
    let (Compiled { entry, inputs }, language) = (compiled, sources.language);
    let copied = &sources.as_copied();
    let (named, (home, view)) = match compiler.known {
        _ if language.is_script() => (*sources, script_home(sources, scope, tools)?),
        Some(_) => (*sources, (entry.path.clone(), None)),
        None => (copied, (entry.path.clone(), None)),
    };
    if matches!(language.syntax, Syntax::Java | Syntax::Kotlin)
        && entry.path.as_os_str().as_encoded_bytes().contains(&b':')
    {
        let cause = "Java cannot load classes from a path with a colon; set COUNTERCASE_CACHE to another folder";
        return Err(Error::judge(cause).in_file(scope.build.context.cache.root()?));
    }
    let placeholders =
        Placeholders { sources: named, home: &home, folder: &entry.path, flags, class };
    let argv = placeholders.fill(&scope.build.context.tools, &language.run.0)?;
    let libraries = compiler.named.iter().filter(|named| named.used_as != PathUse::SourceFolder);
    let mut modules = Vec::new();
    if language.is_script() && !scope.is_trusted {
        let mut own = Modules::in_folder(scope, &sources.home, Some(language))?;
        let names = sources.files.keys().map(|name| sources.home.join(name));
        let real = names.flat_map(|path| path.canonicalize());
        own.files.extend(real.filter(|path| path.is_file() && !scope.is_secret(path)));
        modules.push(own);
    }
    let mut source = with_imports(copied.digest(), inputs.own_files(sources));
    if language.is_script() && scope.is_trusted {
        source = with_named_modules(source, sources, scope)?;
    }
    let key = CacheKey::new("run").and(&entry.content).path(&sources.main).and(class);
    Ok(Launcher {
        readable: libraries.map(|named| named.path.clone()).collect(),
        modules,
        role: if starts_with(argv[0].as_ref(), b"#!") { Role::Script } else { Role::Direct },
        server: server_for(language, &entry.path, &argv),
        tools: tools.iter().filter(|tool| argv[0] == tool.path).cloned().collect(),
        argv,
        key: key.settings(language).finish(),
        source: with_settings(source, compiler),
        language: Some(language),
        facts: SourceFacts::default(),
        names: SourceNames::default(),
        imports: inputs.own_files(sources),
        working_files: working_files(sources, &entry.path),
        entries: [entry].into_iter().chain(view).collect(),
    })
}

fn server_for(language: &Language, products: &Path, argv: &[OsString]) -> Option<ServerKind> {
    let run = &language.run.0;
    let is_python_3 = matches!(without_version(&run[0]), "python" | "pypy") && run[0].contains('3');
    if run[0] == "{binary}" && is_hooked(products) {
        Some(ServerKind::Native)
    } else if is_python_3
        && run[1..] == ["{run_flags}", "{main}"]
        && language.run_flags.0.is_empty()
    {
        Some(ServerKind::Python { script_at: argv.len() - 1 })
    } else {
        None
    }
}

/// A folder's own files, and those that the problem includes.
fn working_files(sources: &Sources<'_>, products: &Path) -> WorkingFiles {
    let names: Vec<PathBuf> = match sources.origin {
        Some(_) => sources.included.clone(),
        None => sources.files.keys().cloned().collect(),
    };
    let names = names.into_iter().filter(|name| products.join(name).is_file()).collect();
    WorkingFiles { folder: products.into(), names }
}

/// Extends a source's digest to the language's settings, if they are not the built-in ones.
fn with_settings(source: Digest, compiler: &Compiler<'_>) -> Digest {
    let (build, language) = (compiler.scope.build, compiler.sources.language);
    let Some(changed) = language.changed_settings(&compiler.flags) else { return source };
    // The problem lies somewhere else on each machine.
    let folder = build.folder.as_deref().unwrap_or(Path::new(".")).to_string_lossy();
    let words = changed.iter().map(|word| word.replace(&*folder, "."));
    CacheKey::new("settings").and(source).all(words).finish()
}
