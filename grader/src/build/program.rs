//! Builds a program, whichever way it is given.

use std::borrow::Cow;
use std::path::PathBuf;

use super::build_context::{BuildContext, Side};
use super::built::{BuiltProgram, CompileError, SourceFacts};
use super::compile::compile;
use super::compiler::Compiler;
use super::executable::build_command;
use super::flags::{library_folders, with_absolute_folders};
use super::imports::import_filter;
use super::language::Language;
use super::launch::Launcher;
use super::magic::starts_with;
use super::placeholders::Placeholders;
use super::scripted::build_by_script;
use super::sources::Sources;
use super::syntax::Syntax;
use super::{hints, syntax};
use crate::model::Invocation;
use crate::run::Role;
use crate::util::{CacheKey, Error, Result, files};

pub(crate) fn build_program(
    build: &BuildContext,
    invocation: &Invocation,
    side: Side,
) -> Result<Result<BuiltProgram, CompileError>> {
    let Some(path) = invocation.path() else {
        return build_command(build, invocation, side).map(Ok);
    };
    let metadata = path.metadata().map_err(|error| Error::reading(path, &error))?;
    let languages = &build.languages;
    let chosen = invocation.language.as_ref().map(|name| languages.named(name)).transpose()?;
    let sources = if metadata.is_dir() {
        if side == Side::Jury && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            return build_by_script(build, invocation, path);
        }
        match Sources::of_folder(languages, path, chosen, invocation.entry_point.as_deref())? {
            Ok(sources) => sources,
            Err(failure) => return Ok(Err(failure)),
        }
    } else if let Some(language) = chosen.or_else(|| languages.by_extension(path)) {
        let may_read = import_filter(build, invocation, path, side);
        Sources::of_file(languages, path, language, chosen.is_none(), &may_read)?
    } else if metadata.is_file() {
        return build_command(build, invocation, side).map(Ok);
    } else {
        return Err(Error::bad_file(path, "it is not a regular file"));
    };
    build_sources(build, invocation, side, sources)
}

fn build_sources(
    build: &BuildContext,
    invocation: &Invocation,
    side: Side,
    mut sources: Sources<'_>,
) -> Result<Result<BuiltProgram, CompileError>> {
    let language = sources.language;
    let tools: Vec<_> = language
        .tools()
        .into_iter()
        .map(|tool| build.context.tools.find(tool))
        .collect::<Result<_>>()
        .map_err(|error| language.with_install_hint(error).about(&invocation.name))?;
    let facts = add_problem_files(build, &mut sources, side)?;
    sources.fill_in(&build.constants);
    let class = match language.syntax {
        Syntax::Java => sources.arrange_java(invocation.entry_point.as_deref()),
        _ => Some(String::new()),
    };
    let flags = compiler_flags(build, language, side);
    let compiler =
        Compiler { build, name: &invocation.name, sources: &sources, tools: &tools, flags };
    let key = compiler.build_key()?;
    let (entry, class) = match (compile(&compiler, &key)?, class) {
        (Ok(entry), Some(class)) => (entry, class),
        (Ok(_), None) => return Ok(Err(CompileError("no class has a `main` method".into()))),
        (Err(failure), _) => return Ok(Err(failure)),
    };
    let placeholders = Placeholders {
        sources: &sources,
        folder: &entry.path,
        flags: &compiler.flags,
        class: &class,
    };
    let argv = placeholders.fill(&build.context.tools, &language.run.0)?;
    let launcher = Launcher {
        readable: library_folders(&compiler.flags),
        role: if starts_with(argv[0].as_ref(), b"#!") { Role::Script } else { Role::Direct },
        tools: tools.iter().filter(|tool| argv[0] == tool.path).cloned().collect(),
        argv,
        key: CacheKey::new("run").and(&key).and(&class).finish(),
        source: sources.digest(),
        language: Some(language),
        facts,
        entry: Some(entry),
    };
    launcher.finish(build, invocation, side).map(Ok)
}

fn compiler_flags(build: &BuildContext, language: &Language, side: Side) -> Vec<String> {
    let mut flags = language.flags.0.clone();
    if side == Side::Submission {
        if build.submission_flags.sanitize {
            flags.extend_from_slice(&language.sanitizer_flags.0);
        }
        flags.extend_from_slice(&build.submission_flags.compiler);
    }
    with_absolute_folders(flags.into_iter())
}

/// Gives a submission the problem's `include/`, and a program of the jury's its `testlib.h`.
fn add_problem_files(
    build: &BuildContext,
    sources: &mut Sources<'_>,
    side: Side,
) -> Result<SourceFacts> {
    let includes_testlib = |text: Cow<'_, str>| {
        text.lines().filter_map(syntax::include).any(|name| name.ends_with("testlib.h"))
    };
    let mut facts = SourceFacts {
        uses_testlib: sources.texts().any(includes_testlib),
        input_file: sources.texts().find_map(|text| hints::input_file_in(&text)),
        included: None,
    };
    match side {
        Side::Submission => facts.included = include_folder(build, sources.language),
        Side::Jury if facts.uses_testlib => {
            add_testlib(build, sources)?;
            facts.uses_testlib = !has_icpc_exit_codes(sources);
        }
        Side::Jury => {}
    }
    if let Some(folder) = &facts.included {
        sources.overlay(folder, &build.languages)?;
    }
    Ok(facts)
}

fn include_folder(build: &BuildContext, language: &Language) -> Option<PathBuf> {
    let include = build.folder.as_ref()?.join("include");
    let related = build.languages.all().iter().filter(|other| {
        other.tools().first() == language.tools().first()
            || language.syntax == Syntax::Python && other.name == "python3"
    });
    let names = [language].into_iter().chain(related).map(|language| language.name.as_str());
    names.chain(["default"]).map(|name| include.join(name)).find(|folder| folder.is_dir())
}

fn add_testlib(build: &BuildContext, sources: &mut Sources<'_>) -> Result<()> {
    if let Some(header) = build.folder.as_ref().map(|folder| folder.join("testlib.h"))
        && header.is_file()
        && !sources.files.keys().any(|name| name.ends_with("testlib.h"))
    {
        let text = files::read(&header, files::SOURCE_LIMIT)?;
        sources.files.insert(sources.main.with_file_name("testlib.h"), text);
    }
    Ok(())
}

/// Whether its `testlib.h` is a variant that accepts with 42.
fn has_icpc_exit_codes(sources: &Sources<'_>) -> bool {
    let accepts_with_42 =
        |line: &str| line.contains("OK_EXIT_CODE") && line.trim_end().ends_with(" 42");
    sources.texts().any(|text| text.lines().any(accepts_with_42))
}
