//! The files that must go with a program of the jury's when it is handed to another judge.

use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::program::build_program;
use super::scope::Scope;
use super::script::named_by;
use crate::model::Invocation;
use crate::util::{Result, files};

/// Its source, with what its compiler read or, for a script, with the files that it names.
pub(super) fn needed_files(build: &BuildContext, program: &Invocation) -> Result<Vec<PathBuf>> {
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
