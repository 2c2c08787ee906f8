//! Programs that need no compiler: executables, scripts and commands.

use std::ffi::OsString;
use std::path::Path;

use super::build_context::{BuildContext, Side};
use super::built::BuiltProgram;
use super::command_line::{argument_words, is_shell, named_paths, shell_line};
use super::launch::Launcher;
use super::scope::Scope;
use super::script::Modules;
use super::tool::Tool;
use crate::model::{Invocation, Target};
use crate::run::Role;
use crate::util::magic::{ELF, first_bytes, is_mach_o};
use crate::util::{CacheKey, Digest, Error, Result, files};

pub(super) fn build_command(
    scope: &Scope<'_>,
    invocation: &Invocation,
    side: Side,
) -> Result<BuiltProgram> {
    let build = scope.build;
    let mut launcher = Launcher::default();
    let mut script = Vec::new();
    let interpreter = match &invocation.target {
        Target::Tool(name) => vec![name.clone()],
        Target::Path(path) => {
            script = first_bytes(path);
            launcher.source = Digest::of_file(path)?;
            // Not resolved further: a link into a virtual environment must stay one.
            let absolute =
                std::path::absolute(path).map_err(|error| Error::reading(path, &error))?;
            if build.languages.run_by(&files::name_of(path)).is_some() && files::is_executable(path)
            {
                vec![absolute.to_string_lossy().into_owned()]
            } else {
                launcher.argv.push(absolute.clone().into());
                launcher.readable.push(absolute);
                interpreter_of(path, &script)?
            }
        }
    };
    if let [name, arguments @ ..] = &interpreter[..] {
        add_interpreter(build, invocation, name, arguments, &mut launcher)?;
        if launcher.language.is_none() {
            if is_shell(&files::name_of(name.as_ref())) || script.starts_with(b"#!") {
                launcher.role = Role::Script;
            }
            launcher.tools.extend(interpreters_named(build, invocation, &script));
        }
        if !scope.is_trusted
            && let Some(script) = launcher.readable.first()
        {
            let real = files::real_path(script)?;
            let modules = Modules::in_folder(scope, files::folder_of(&real), launcher.language)?;
            launcher.modules.push(modules);
        }
    }
    if shell_line(invocation).is_some() {
        launcher.role = Role::Script;
    }
    launcher.key = CacheKey::new("command").settings((&launcher.argv, launcher.language)).finish();
    launcher.finish(scope, invocation, side)
}

/// Puts the tool `name` in front of the command, with the flags that its language runs with.
fn add_interpreter<'a>(
    build: &'a BuildContext,
    invocation: &Invocation,
    name: &str,
    arguments: &[String],
    launcher: &mut Launcher<'a>,
) -> Result<()> {
    let language = build.languages.run_by(&files::name_of(name.as_ref()));
    let tool = build.context.tools.find(name).map_err(|error| match language {
        Some(language) => language.with_install_hint(error),
        None => error,
    })?;
    // The user's own flags come later and so win, but two garbage collectors are an error.
    let picks_collector = invocation.arguments.iter().any(|word| word.ends_with("GC"));
    let flags = language
        .iter()
        .flat_map(|language| &language.run_flags.0)
        .filter(|flag| !(picks_collector && flag.ends_with("GC")));
    let words = flags.chain(arguments).map(OsString::from);
    launcher.argv.splice(..0, [tool.path.clone().into()].into_iter().chain(words));
    launcher.language = language;
    launcher.tools.push(tool);
    Ok(())
}

/// The interpreters that a script or command goes on to start.
fn interpreters_named(build: &BuildContext, invocation: &Invocation, script: &[u8]) -> Vec<Tool> {
    let named =
        named_paths(invocation).into_iter().filter(|path| files::extension_of(path) == "sh");
    let mut words = argument_words(invocation);
    for script in [script.to_vec()].into_iter().chain(named.map(|path| first_bytes(&path))) {
        words.extend(String::from_utf8_lossy(&script).split_whitespace().map(String::from));
    }
    words
        .iter()
        .filter(|word| build.languages.run_by(word).is_some())
        .flat_map(|word| build.context.tools.find(word))
        .collect()
}

/// The command of a script's `#!` line; empty for a binary.
fn interpreter_of(path: &Path, start: &[u8]) -> Result<Vec<String>> {
    let refused = |cause| Err(Error::bad_file(path, cause));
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
        if cfg!(target_vendor = "apple") { is_mach_o(start) } else { start.starts_with(ELF) };
    match (is_native, files::is_executable(path)) {
        (true, true) => Ok(Vec::new()),
        (true, false) => refused("it is not marked executable; run `chmod +x` on it"),
        _ if start.starts_with(b"MZ") => {
            refused("it is a Windows program; give its source instead")
        }
        _ if is_mach_o(start) => refused("it is a macOS program; give its source instead"),
        _ if start.starts_with(ELF) => refused("it is a Linux program; give its source instead"),
        _ if files::extension_of(path) == "sh" => Ok(vec!["sh".into()]),
        _ => refused(
            "it is neither an executable nor source in a known language; name one with --lang, or add one under [languages]",
        ),
    }
}
