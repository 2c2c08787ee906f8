//! A program of the jury's that brings its own `build` or `run` script.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use super::attempt::{despite_load, shortage_in};
use super::build_context::{BuildContext, Side};
use super::built::BuiltProgram;
use super::compile_error::CompileError;
use super::launch::Launcher;
use super::scope::Scope;
use super::source_text::with_constants;
use super::variables::with_toolchain_variables;
use super::working_files::WorkingFiles;
use crate::model::Invocation;
use crate::run::{CommandSpec, RunOptions, Stderr};
use crate::util::magic::first_bytes;
use crate::util::{CacheKey, Digest, Result, files, find_program, text};

/// A `build` script does not say which compiler it uses.
const USUAL_TOOLS: [&str; 8] = ["cc", "c++", "gcc", "g++", "clang++", "rustc", "javac", "python3"];

/// It is built in a copy of its folder.
pub(super) fn build_by_script(
    scope: &Scope<'_>,
    invocation: &Invocation,
    folder: &Path,
) -> Result<Result<BuiltProgram, CompileError>> {
    let (build, source) = (scope.build, Digest::of_tree(folder)?);
    let key = CacheKey::new("scripted").and(&source).settings(&build.constants);
    let tools = USUAL_TOOLS.iter().filter_map(|name| find_program(name.as_ref()));
    let key = tools.fold(with_toolchain_variables(key), |key, tool| key.stamp(&tool)).finish();
    let made = build.context.cache.get_or_make(&key, |draft| {
        copy_with_constants(folder, draft, &build.constants)?;
        run_build_script(build, draft)
    })?;
    let entry = match made {
        Ok(entry) => entry,
        Err(failure) => return Ok(Err(failure)),
    };
    let argv = script_argv(&entry.path.join("run"))?;
    let working_files =
        WorkingFiles { folder: entry.path.clone(), names: files::files_under(&entry.path)? };
    let launcher =
        Launcher { argv, key, source, working_files, entries: vec![entry], ..Launcher::default() };
    launcher.finish(scope, invocation, Side::Jury).map(Ok)
}

fn copy_with_constants(from: &Path, to: &Path, constants: &BTreeMap<String, String>) -> Result<()> {
    files::copy_folder(from, to)?;
    for path in files::files_under(to)?.iter().map(|name| to.join(name)) {
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        let text = if text.starts_with("#!") { text.replace("\r\n", "\n") } else { text };
        files::write(&path, with_constants(&text, constants).as_bytes())?;
    }
    Ok(())
}

fn run_build_script(build: &BuildContext, folder: &Path) -> Result<Result<(), CompileError>> {
    if folder.join("build").is_file() {
        let spec = CommandSpec {
            argv: script_argv(&folder.join("build"))?,
            working_folder: Some(folder.into()),
            ..CommandSpec::default()
        };
        let program = build.context.runner.load(spec);
        let (run, lease) = despite_load(build.compile_limits, |limits| {
            let mut lease = program.lease()?;
            let options = RunOptions { stderr: Stderr::IntoStdout, ..RunOptions::new(limits) };
            Ok((lease.run(&options, b"")?, lease))
        })?;
        if run.outcome.code() != Some(0) {
            if let Some(error) = shortage_in(&run, &[folder, lease.folder()], "") {
                return Err(error);
            }
            let ending = run.outcome.describe(&build.compile_limits);
            let output = text::head(&run.stdout, 4000);
            return Ok(Err(CompileError(format!("its `build` script {ending}\n{output}"))));
        }
    }
    if !folder.join("run").is_file() {
        return Ok(Err(CompileError("its `build` script left no `run`".into())));
    }
    Ok(Ok(()))
}

/// Archives lose the execute bit, and some scripts have no `#!` line.
fn script_argv(script: &Path) -> Result<Vec<OsString>> {
    files::make_executable(script)?;
    let start = first_bytes(script);
    let needs_shell = !start.starts_with(b"#!") && !start.contains(&0);
    Ok(if needs_shell { vec!["/bin/sh".into(), script.into()] } else { vec![script.into()] })
}
