//! Puts the parts of a package together.

use super::data::add_data;
use super::domjudge::{add_ini, fit_group_files, warn_of_unread_keys};
use super::job::Export;
use super::metadata::problem_yaml;
use super::programs::add_programs;
use super::submissions::add_submissions;
use super::texts::{add_texts, fit_to_legacy};
use crate::formats::icpc::package::PACKAGE_FILE;
use crate::formats::icpc::version::Version;
use crate::formats::writer::{Archive, ExportSource};
use crate::model::Problem;
use crate::util::{Result, files, refuse};

pub(crate) fn write_legacy(problem: &Problem, source: &dyn ExportSource) -> Result<Archive> {
    if problem.judging.passes > 1 {
        refuse!("the legacy format cannot express a multi-pass problem; use --format 2025-09");
    }
    if !problem.judging.languages.is_empty() {
        source.warn("the legacy format has no place for `languages`, so it allows them all");
    }
    assemble(&Export::new(problem, source, Version::Legacy)?)
}

pub(crate) fn write_2025(problem: &Problem, source: &dyn ExportSource) -> Result<Archive> {
    if problem.scoring.is_scored && problem.scoring.lower_is_better {
        refuse!("2025-09 cannot express `objective: min`; use --format legacy");
    }
    assemble(&Export::new(problem, source, Version::V2025)?)
}

fn assemble(export: &Export<'_>) -> Result<Archive> {
    let (problem, source) = (export.problem, export.source);
    if problem.judging.input_file.is_some() || problem.judging.output_file.is_some() {
        refuse!("a package cannot express `input_file` or `output_file`");
    }
    if problem.limits.has_allowances {
        source.warn("a package has one limit for all languages, so Java, Kotlin, C# and Python lose their allowances");
    }
    let mut archive = Archive::default();
    let data = add_data(&mut archive, export)?;
    add_texts(&mut archive, export)?;
    add_programs(&mut archive, export)?;
    add_submissions(&mut archive, export, data.groups.as_ref())?;
    if problem.plan.list.is_some() && !data.is_copy {
        // That plan would not give the data as it is now written.
        archive.remove_tree(&files::relative_name(&problem.plan.file, problem.base()));
    }
    if export.version == Version::Legacy {
        fit_to_legacy(&mut archive, export);
    }

    let time_limit = source.time_limit()?;
    archive.add(PACKAGE_FILE, problem_yaml(export, time_limit, &data.validator_flags)?);
    add_ini(&mut archive, export, time_limit)?;
    match export.version {
        _ if source.is_for_kattis() => {}
        Version::Legacy => fit_group_files(&mut archive),
        Version::V2025 => warn_of_unread_keys(&archive, export),
    }
    for folder in [export.version.statement_folder(), "input_validators", "submissions/accepted"] {
        if !archive.has_folder(folder) {
            source
                .warn(&format!("the package has nothing in {folder}/, which the format requires"));
        }
    }
    Ok(archive)
}
