//! Puts the parts of a package together.

use super::data::add_data;
use super::job::Export;
use super::metadata::problem_yaml;
use super::programs::add_programs;
use crate::build::with_constants;
use crate::formats::config::CONFIG_FILE;
use crate::formats::icpc::package::PACKAGE_FILE;
use crate::formats::icpc::reader::STATEMENT_FOLDERS;
use crate::formats::icpc::version::Version;
use crate::formats::layout::VALIDATOR_FOLDERS;
use crate::formats::time_limit::DOMJUDGE_FILE;
use crate::formats::writer::{Archive, ExportSource};
use crate::model::Problem;
use crate::util::{Result, refuse, text};

const LEGACY_VERDICT_FOLDERS: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub(crate) fn write_legacy(problem: &Problem, source: &dyn ExportSource) -> Result<Archive> {
    if problem.judging.passes > 1 {
        refuse!("the legacy format cannot express a multi-pass problem; use --format 2025-09");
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
    let judging = &export.problem.judging;
    if judging.input_file.is_some() || judging.output_file.is_some() {
        refuse!("a package cannot express `input_file` or `output_file`");
    }
    let mut archive = Archive::default();
    add_folders(&mut archive, export)?;
    add_programs(&mut archive, export)?;
    match export.version {
        Version::Legacy => fit_to_legacy(&mut archive, export),
        Version::V2025 => fit_to_2025(&mut archive, export),
    }
    let validator_flags = add_data(&mut archive, export)?;
    let time_limit = export.source.time_limit()?;
    archive.add(PACKAGE_FILE, problem_yaml(export, time_limit, &validator_flags)?);
    if export.version == Version::Legacy {
        // The format has no key for it, and this is where DOMjudge looks.
        archive.add(DOMJUDGE_FILE, format!("timelimit = {}\n", time_limit.as_secs_f64()));
    }
    for folder in [export.version.statement_folder(), "input_validators", "submissions/accepted"] {
        if !archive.has_folder(folder) {
            export
                .source
                .warn(&format!("the package has nothing in {folder}/, which the format requires"));
        }
    }
    Ok(archive)
}

/// The folders that are carried over as they are.
fn add_folders(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let statement = export.version.statement_folder();
    if export.original.is_none() {
        for file in &export.problem.plan.starter_files {
            if !file.path.ends_with(".yaml") && file.path != CONFIG_FILE {
                archive.add(
                    file.path.replacen("statement/", &format!("{statement}/"), 1),
                    &*file.text,
                );
            }
        }
    }
    let Some(folder) = &export.problem.folder else { return Ok(()) };
    for name in STATEMENT_FOLDERS {
        archive.add_tree(statement, &folder.join(name))?;
    }
    let of_version: &[&str] = match export.version {
        Version::Legacy => &["graders"],
        Version::V2025 => &["solution", "generators", "input_visualizer", "output_visualizer"],
    };
    for name in ["attachments", "include", "submissions"].iter().chain(of_version) {
        archive.add_tree(name, &folder.join(name))?;
    }
    VALIDATOR_FOLDERS
        .iter()
        .try_for_each(|name| archive.add_tree("input_validators", &folder.join(name)))
}

/// The legacy version has fewer verdict folders, no Markdown and no constants.
fn fit_to_legacy(archive: &mut Archive, export: &Export<'_>) {
    archive.files.retain(|name, _| {
        let folder = name.strip_prefix("submissions/").and_then(|rest| rest.split('/').next());
        let has_place = folder.is_none_or(|folder| LEGACY_VERDICT_FOLDERS.contains(&folder));
        if !has_place {
            export.source.warn(&format!(
                "the legacy format has no place for {}, so it is left out",
                text::line(name)
            ));
        }
        has_place
    });
    if !export.problem.judging.languages.is_empty() {
        export.source.warn("the legacy format has no place for `languages`, so it allows them all");
    }
    let statement = Version::Legacy.statement_folder();
    if archive.files.keys().any(|name| name.starts_with(statement) && name.ends_with(".md")) {
        export.source.warn("the legacy format takes a statement in LaTeX or PDF, not in Markdown");
    }
    for (name, file) in &mut archive.files {
        if !name.starts_with("attachments/")
            && let Ok(text) = std::str::from_utf8(&file.bytes)
        {
            file.bytes = with_constants(text, &export.problem.constants).into_bytes();
        }
    }
}

/// The legacy version lets some folders' submissions fail in more ways.
fn fit_to_2025(archive: &mut Archive, export: &Export<'_>) {
    let wider = [("time_limit_exceeded", "AC, WA, TLE"), ("run_time_error", "AC, WA, TLE, RTE")];
    let rules: String = wider
        .iter()
        .filter(|(folder, _)| archive.has_folder(&format!("submissions/{folder}")))
        .map(|(folder, verdicts)| format!("{folder}:\n  permitted: [{verdicts}]\n"))
        .collect();
    let name = "submissions/submissions.yaml";
    if export.was_legacy() && !rules.is_empty() && !archive.files.contains_key(name) {
        archive.add(name, rules);
    }
}
