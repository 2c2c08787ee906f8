//! Programs that need no compiler: executables, scripts, commands, and folders with a `run` script.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::invocation::is_shell;
use super::tool::{Tool, first_bytes};
use super::{Built, CompileError, Invocation, Launcher, Side, Target, Workshop, with_constants};
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::run::{Call, Program, Recipe, Role, Stderr};
use crate::{files, text};

impl Workshop {
    pub(super) fn command(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
    ) -> Result<Built> {
        let mut launcher = Launcher::default();
        let mut script = Vec::new();
        let mut interpreter = match &invocation.target {
            Target::Tool(name) => vec![name.clone()],
            Target::Path(path) => {
                script = first_bytes(path);
                launcher.source = Digest::of_file(path)?;
                // Not resolved further: a link into a virtual environment must stay one.
                let absolute =
                    std::path::absolute(path).map_err(|error| Error::reading(path, &error))?;
                if self.languages.run_by(&files::name_of(path)).is_some()
                    && files::is_executable(path)
                {
                    vec![absolute.to_string_lossy().into_owned()]
                } else {
                    launcher.argv.push(absolute.clone().into());
                    launcher.readable.push(absolute);
                    interpreter_of(path, &script)?
                }
            }
        };
        if let Some(name) = interpreter.first().cloned() {
            let short_name = files::name_of(name.as_ref());
            let language = self.languages.run_by(&short_name);
            let tool = context.tools.find(&name).map_err(|error| {
                language.map_or(error.clone(), |language| super::missing(error, language))
            })?;
            // The user's own flags come later and so win, but two garbage collectors are an error.
            let picks_collector = invocation.arguments.iter().any(|word| word.ends_with("GC"));
            let flags = language
                .iter()
                .flat_map(|language| &language.run_flags.0)
                .filter(|flag| !(picks_collector && flag.ends_with("GC")));
            interpreter.splice(..1, flags.cloned());
            launcher.argv.splice(
                ..0,
                [tool.path.clone().into()]
                    .into_iter()
                    .chain(interpreter.iter().map(OsString::from)),
            );
            launcher.language = language;
            launcher.tools.push(tool);
            if language.is_none() {
                launcher.role = if is_shell(&short_name) || script.starts_with(b"#!") {
                    Role::Script
                } else {
                    Role::Direct
                };
                launcher.tools.extend(self.interpreters_named(context, invocation, &script));
            }
        }
        if invocation.shell_line().is_some() {
            launcher.role = Role::Script;
        }
        let key =
            launcher.tools.iter().fold(Key::new("command"), |key, tool| key.stamp(&tool.path));
        launcher.key = key.and(&launcher.source).finish();
        self.launch(context, invocation, side, launcher)
    }

    /// The interpreters that a script or command goes on to start.
    fn interpreters_named(
        &self,
        context: &Context,
        invocation: &Invocation,
        script: &[u8],
    ) -> Vec<Tool> {
        let named =
            invocation.named_paths().into_iter().filter(|path| files::extension_of(path) == "sh");
        let scripts = [script.to_vec()].into_iter().chain(named.map(|path| first_bytes(&path)));
        let mut words = invocation.words();
        for script in scripts {
            words.extend(String::from_utf8_lossy(&script).split_whitespace().map(String::from));
        }
        words
            .iter()
            .filter(|word| self.languages.run_by(word).is_some())
            .flat_map(|word| context.tools.find(word))
            .collect()
    }

    /// A judge's program with its own `build` or `run` script, built in a copy of its folder.
    pub(super) fn scripted(
        &self,
        context: &Context,
        invocation: &Invocation,
        folder: &Path,
    ) -> Result<Result<Built, CompileError>> {
        let source = Digest::of_tree(folder)?;
        let key = Key::new("scripted").and(&source).settings(&self.constants).finish();
        let made = context.store.get_or_make(&key, |draft| {
            files::copy_folder(folder, draft)?;
            for path in files::files_under(draft)?.iter().map(|name| draft.join(name)) {
                let Ok(text) = std::fs::read_to_string(&path) else { continue };
                let text = if text.starts_with("#!") { text.replace("\r\n", "\n") } else { text };
                files::write(&path, with_constants(&text, &self.constants).as_bytes())?;
            }
            if draft.join("build").is_file() {
                let recipe = Recipe {
                    argv: script_argv(&draft.join("build"))?,
                    working_folder: Some(draft.into()),
                    ..Recipe::default()
                };
                let run = Program::new(recipe).run(
                    &Call { stderr: Stderr::IntoStdout, ..Call::new(self.compile_limits) },
                    b"",
                )?;
                if run.outcome.code() != Some(0) {
                    let ending = run.outcome.describe(&self.compile_limits);
                    return Ok(Err(CompileError(format!(
                        "its `build` script {ending}\n{}",
                        text::head(&run.stdout, 4000)
                    ))));
                }
            }
            Ok(if draft.join("run").is_file() {
                Ok(())
            } else {
                Err(CompileError("its `build` script left no `run`".into()))
            })
        })?;
        let entry = match made {
            Ok(entry) => entry,
            Err(failure) => return Ok(Err(failure)),
        };
        let argv = script_argv(&entry.path.join("run"))?;
        let launcher = Launcher { argv, key, source, entry: Some(entry), ..Launcher::default() };
        self.launch(context, invocation, Side::Judge, launcher).map(Ok)
    }
}

/// Archives lose the execute bit, and some scripts have no `#!` line.
fn script_argv(script: &Path) -> Result<Vec<OsString>> {
    files::make_executable(script)?;
    let start = first_bytes(script);
    let needs_shell = !start.starts_with(b"#!") && !start.contains(&0);
    Ok(needs_shell
        .then(|| PathBuf::from("/bin/sh"))
        .into_iter()
        .chain([script.to_owned()])
        .map(OsString::from)
        .collect())
}

/// The command of a script's `#!` line; empty for a binary.
fn interpreter_of(path: &Path, start: &[u8]) -> Result<Vec<String>> {
    let refused = |cause| Err(Error::in_file(path, cause));
    if let Some(rest) = start.strip_prefix(b"#!") {
        let line =
            String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or_default())
                .into_owned();
        let words =
            line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
        let words: Vec<_> = words.map(String::from).collect();
        return if words.is_empty() {
            refused("its `#!` line names no interpreter")
        } else {
            Ok(words)
        };
    }
    let is_native =
        start.starts_with(b"\x7fELF") || !cfg!(target_os = "linux") && start.contains(&0);
    match (is_native, files::is_executable(path)) {
        (true, true) => Ok(Vec::new()),
        (true, false) => refused("it is not marked executable; run `chmod +x` on it"),
        _ if start.starts_with(b"MZ") => {
            refused("it is a Windows program; give its source instead")
        }
        _ if files::extension_of(path) == "sh" => Ok(vec!["sh".into()]),
        _ => refused(
            "it is neither an executable nor source in a known language; name one with --lang, or add one under [languages]",
        ),
    }
}
