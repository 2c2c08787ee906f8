//! A program of the jury's as another machine can build and start it, from a folder with its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::language::Language;
use super::needed_files::needed_files;
use super::program::build_program;
use crate::model::Invocation;
use crate::util::magic::starts_with;
use crate::util::{Error, Result, files, text};

/// Stands for the folder in a word, until that is quoted.
const HERE: &str = "\0";

/// Its commands are lines for a shell in which `$here` is that folder.
#[derive(Default)]
pub(crate) struct PortableProgram {
    /// By their names in the folder, where `build` and `run` are taken.
    pub(crate) files: BTreeMap<String, PathBuf>,
    pub(crate) build: Option<String>,
    /// `None` for an executable or a command, which another machine need not have.
    pub(crate) run: Option<String>,
}

/// What it builds is called after `role`.
pub(crate) fn portable_program(
    build: &BuildContext,
    program: &Invocation,
    role: &str,
) -> Result<PortableProgram> {
    let Some(path) = program.path() else { return Ok(PortableProgram::default()) };
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        let inner = format!("\"$here\"/{role}");
        let named = files::files_under(path)?
            .into_iter()
            .map(|name| (format!("{role}/{}", name.display()), path.join(name)));
        let own_build =
            if path.join("build").is_file() { "chmod +x build && ./build && " } else { "" };
        return Ok(PortableProgram {
            files: named.collect(),
            build: Some(format!("(cd {inner} && {own_build}chmod +x run)")),
            run: Some(format!("{inner}/run")),
        });
    }

    let mut portable = PortableProgram {
        files: files_by_name(build, program, path)?,
        ..PortableProgram::default()
    };
    let built = build_program(build, program, Side::Jury)?.ok();
    if let Some(built) = &built
        && built.facts.uses_testlib
        && let Some(header) =
            build.folder.as_ref().map(|folder| folder.join("testlib.h")).filter(|it| it.is_file())
    {
        portable.files.entry("testlib.h".into()).or_insert(header);
    }
    let title = built.as_ref().and_then(|built| built.language.as_ref());
    let language = build.languages.all().iter().find(|language| Some(&language.title) == title);
    let main = built
        .as_ref()
        .and_then(|built| built.facts.main_source.as_ref())
        .map_or(path, |main| &main.path);
    let Some(main) =
        portable.files.iter().find(|(_, file)| *file == main).map(|(name, _)| name.clone())
    else {
        return Ok(portable);
    };
    match language {
        Some(language) => {
            let is_unit = |name: &&String| {
                **name == main || path.is_dir() && language.has_extension(name.as_ref())
            };
            let units: Vec<_> = portable.files.keys().filter(is_unit).cloned().collect();
            let line = |template: &[String]| command_line(template, language, &main, &units, role);
            portable.build = (!language.is_script()).then(|| line(&language.compile.0));
            portable.run = Some(line(&language.run.0));
        }
        None if starts_with(path, b"#!") => {
            let script = quoted(&format!("{HERE}/{main}"));
            (portable.build, portable.run) = (Some(format!("chmod +x {script}")), Some(script));
        }
        None => {}
    }
    Ok(portable)
}

fn files_by_name(
    build: &BuildContext,
    program: &Invocation,
    path: &Path,
) -> Result<BTreeMap<String, PathBuf>> {
    let (home, paths) = if path.is_dir() {
        let own = files::files_under(path)?.into_iter().map(|name| path.join(name));
        let real_home = files::real_path(path)?;
        let imports = build_program(build, program, Side::Jury)?.map(|built| built.imports);
        // What the folder links to is copied in with the rest, and so is the problem's testlib.h.
        let is_copied = |import: &PathBuf| {
            (import.starts_with(&real_home) || import.ends_with("testlib.h"))
                && !import.iter().any(|part| part == "..")
        };
        let others = imports.unwrap_or_default().into_iter().filter(|import| !is_copied(import));
        let outside =
            others.flat_map(|it| it.canonicalize()).filter(|it| !it.starts_with(&real_home));
        (path, own.chain(outside).collect())
    } else {
        (files::folder_of(path), needed_files(build, program)?)
    };
    let home = std::path::absolute(home).unwrap_or_default();
    let named = |file: PathBuf| {
        let absolute = std::path::absolute(&file).unwrap_or_default();
        if !absolute.starts_with(&home) {
            let cause = format!(
                "{} needs this file from outside its folder; move it there",
                text::line(&program.name)
            );
            return Err(Error::bad_file(&file, cause));
        }
        let name = files::relative_name(&absolute, &home);
        Ok((if matches!(&*name, "build" | "run") { format!("own-{name}") } else { name }, file))
    };
    paths.into_iter().map(named).collect()
}

/// The runtime's flags are left out, since they hold this machine's limits.
fn command_line(
    template: &[String],
    language: &Language,
    main: &str,
    units: &[String],
    role: &str,
) -> String {
    let class = files::name_of(&Path::new(main).with_extension(""));
    let words = template.iter().flat_map(|word| match word.as_str() {
        "{flags}" => language.flags.0.clone(),
        "{run_flags}" => Vec::new(),
        "{sources}" => units.iter().map(|unit| format!("{HERE}/{unit}")).collect(),
        _ => vec![
            word.replace("{binary}", &format!("{HERE}/{role}.bin"))
                .replace("{folder}", HERE)
                .replace("{class}", &class)
                .replace("{main}", &format!("{HERE}/{main}")),
        ],
    });
    words.map(|word| quoted(&word)).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> String {
    let part = |part: &str| {
        if part.is_empty() { String::new() } else { text::shell_word(part.as_bytes()) }
    };
    word.split(HERE).map(part).collect::<Vec<_>>().join("\"$here\"")
}
