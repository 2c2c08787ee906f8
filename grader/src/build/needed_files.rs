//! The files that must go with a program of the jury's when it is handed to another judge.

use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::mentions::words_in_imports;
use super::program::build_program;
use super::scope::Scope;
use crate::model::Invocation;
use crate::util::{Result, files};

/// Its source, with what its compiler read or, for a script, with the files that it names.
pub(crate) fn needed_files(build: &BuildContext, program: &Invocation) -> Result<Vec<PathBuf>> {
    let Some(path) = program.path() else { return Ok(Vec::new()) };
    let home = files::real_path(files::folder_of(path))?;
    let imports = match build.languages.by_extension(path) {
        Some(language) if language.is_script() => {
            let mut others = Scope::unconfined(build).neighbours(&home, |other| other.is_file())?;
            others.retain(|other| *other != home.join(path.file_name().unwrap_or_default()));
            named_by(path, others, &home, |other| language.has_source(other))?
        }
        _ => build_program(build, program, Side::Jury)?
            .map(|built| built.imports)
            .unwrap_or_default(),
    };
    let as_given = |import: PathBuf| {
        let real = import.canonicalize().unwrap_or_default();
        let is_inside = |name: &&Path| !name.iter().any(|part| part == "..");
        let name =
            import.strip_prefix(&home).ok().filter(is_inside).or(real.strip_prefix(&home).ok());
        name.map_or(real.clone(), |name| files::folder_of(path).join(name))
    };
    let mut needed: Vec<_> =
        [path.into()].into_iter().chain(imports.into_iter().map(as_given)).collect();
    needed[1..].sort();
    needed.dedup();
    Ok(needed)
}

/// Those of `others` that `script` names, directly or through another module.
fn named_by(
    script: &Path,
    mut others: Vec<PathBuf>,
    home: &Path,
    is_module: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![script.to_owned()]);
    while let Some(file) = pending.pop() {
        let text = String::from_utf8_lossy(&files::read(&file, files::SOURCE_LIMIT)?).into_owned();
        let words = words_in_imports(&text);
        let folder = files::real_path(files::folder_of(&file))?;
        let is_named = |other: &mut PathBuf| {
            if !is_module(other) {
                return other.extension().is_some() && text.contains(&files::name_of(other));
            }
            let name = other.strip_prefix(&folder).or(other.strip_prefix(home)).unwrap_or(other);
            name.with_extension("")
                .iter()
                .flat_map(|part| part.to_str())
                .all(|part| words.contains(part) || matches!(part, "__init__" | "index"))
        };
        for other in others.extract_if(.., is_named) {
            pending.extend(is_module(&other).then(|| other.clone()));
            found.push(other);
        }
    }
    Ok(found)
}
