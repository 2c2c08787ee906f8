//! Writes the jury's programs, or says why the format cannot take one.

use std::path::{Path, PathBuf};

use super::job::Export;
use crate::formats::icpc::version::Version;
use crate::formats::writer::Archive;
use crate::model::{InputValidator, Invocation, Protocol, ReferenceSource};
use crate::util::{Error, Result, files, refuse};

pub(super) fn add_programs(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    check_input_validators(export)?;
    if let ReferenceSource::Program(reference) = &export.problem.programs.reference
        && let Some(path) = reference.path()
        && !archive.has_folder("submissions/accepted")
    {
        archive.add_tree(&format!("submissions/accepted/{}", files::name_of(path)), path)?;
    }
    let validators = export.output_validators();
    if validators.len() > 1
        && (export.version == Version::V2025 || export.problem.programs.interactor.is_some())
    {
        refuse!("this format takes one output validator, and the problem has {}", validators.len());
    }
    validators.into_iter().try_for_each(|program| add_output_validator(archive, export, program))
}

fn check_input_validators(export: &Export<'_>) -> Result<()> {
    for InputValidator { program, requires_42, .. } in &export.problem.programs.validators {
        if !requires_42 {
            export.source.warn(
                "a validator is exported only from input_validators/, where it must exit with 42 for a valid input",
            );
        } else if matches!(
            export.source.detected_protocol("validator", program),
            Ok(Protocol::Testlib)
        ) {
            let cause = "a testlib validator exits with 0, which other judges take for invalid; \
                         use a testlib.h that exits with 42";
            return Err(Error::usage(cause).about(&program.name));
        }
    }
    Ok(())
}

fn add_output_validator(
    archive: &mut Archive,
    export: &Export<'_>,
    program: &Invocation,
) -> Result<()> {
    let programs = &export.problem.programs;
    let role = if programs.interactor.is_some() { "interactor" } else { "checker" };
    let protocol = programs.protocol.unwrap_or(export.source.detected_protocol(role, program)?);
    let (Some(path), Protocol::Icpc, []) = (program.path(), protocol, &program.arguments[..])
    else {
        let cause = "a package's checker must be a file or folder that exits with 42 or 43";
        return Err(Error::usage(cause).about(&program.name));
    };
    let mut folder = export.version.output_validator_folder().to_owned();
    if export.version == Version::Legacy {
        folder = format!("{folder}/{}", files::name_of(&path.with_extension("")));
    }
    if path.is_dir() {
        return archive.add_tree(&folder, path);
    }
    add_source_files(archive, &folder, path, &export.source.files_of(program)?)
}

/// Adds the source file `main` to `folder`, with the other files that it needs.
fn add_source_files(
    archive: &mut Archive,
    folder: &str,
    main: &Path,
    needed: &[PathBuf],
) -> Result<()> {
    let home = std::path::absolute(files::folder_of(main)).unwrap_or_default();
    for file in needed {
        let absolute = std::path::absolute(file).unwrap_or_default();
        if !absolute.starts_with(&home) {
            return Err(Error::bad_file(
                file,
                "the checker needs this file from outside its folder; move it there",
            ));
        }
        let mut name = files::relative_name(&absolute, &home);
        // Of several Python files, the format starts this one.
        if needed.len() > 1 && name == files::name_of(main) && files::extension_of(main) == "py" {
            name = "__main__.py".into();
        }
        archive.add_tree(&format!("{folder}/{name}"), file)?;
    }
    Ok(())
}
