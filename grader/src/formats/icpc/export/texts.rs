//! Writes the statement, and the folders that are carried over as they are.

use std::path::Path;

use super::job::Export;
use crate::build::with_constants;
use crate::formats::config::CONFIG_FILE;
use crate::formats::icpc::reader::STATEMENT_FOLDERS;
use crate::formats::icpc::version::Version;
use crate::formats::layout::legal_name;
use crate::formats::writer::Archive;
use crate::model::Statement;
use crate::util::{Result, files};

pub(super) fn add_texts(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let (problem, statement) = (export.problem, export.version.statement_folder());
    if export.original.is_none() {
        for file in &problem.plan.starter_files {
            if !file.path.ends_with(".yaml") && file.path != CONFIG_FILE {
                archive.add(
                    file.path.replacen("statement/", &format!("{statement}/"), 1),
                    &*file.text,
                );
            }
        }
    }
    let Some(folder) = &problem.folder else { return Ok(()) };
    for name in STATEMENT_FOLDERS {
        archive.add_tree(statement, &folder.join(name))?;
    }
    for own in &problem.statements {
        add_statement(archive, statement, own)?;
    }
    // DOMjudge shows this file.
    let is_elsewhere = |path: &&std::path::PathBuf| {
        files::extension_of(path) == "pdf" && export.original.is_none()
    };
    let pdf = problem.requirements.statement.iter().find(is_elsewhere);
    archive.add_tree("problem.pdf", pdf.unwrap_or(&folder.join("problem.pdf")))?;

    let of_version: &[&str] = match export.version {
        Version::Legacy => &["graders"],
        Version::V2025 => &[
            "solution",
            "generators",
            "input_visualizer",
            "output_visualizer",
            "answer_validators",
        ],
    };
    for name in ["attachments", "include"].iter().chain(of_version) {
        archive.add_tree(name, &folder.join(name))?;
    }
    if export.version == Version::V2025 {
        name_the_language(archive, statement);
    }
    Ok(())
}

fn add_statement(archive: &mut Archive, folder: &str, statement: &Statement) -> Result<()> {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' | '~' => format!("\\{c}{{}}"),
        _ => c.to_string(),
    };
    let title: String = statement.title.chars().map(escaped).collect();
    let mut latex = format!("\\problemname{{{title}}}\n\n{}", statement.latex);
    for path in &statement.pictures {
        // The languages share one folder, and each may have its own picture of one name.
        let own = files::name_of(path);
        let mut name = legal_name(&own);
        if archive.files.contains_key(&format!("{folder}/{name}")) {
            name = format!("{}-{name}", statement.language);
        }
        latex = latex.replace(&format!("{{{own}}}"), &format!("{{{name}}}"));
        archive.add_tree(&format!("{folder}/{name}"), path)?;
    }
    archive.add(format!("{folder}/problem.{}.tex", statement.language), latex);
    archive.account_for([&*statement.source]);
    Ok(())
}

/// In the legacy version, a statement that names no language is English.
fn name_the_language(archive: &mut Archive, folder: &str) {
    for extension in ["tex", "md", "pdf"] {
        let english = format!("{folder}/problem.en.{extension}");
        if !archive.files.contains_key(&english)
            && let Some(file) = archive.files.remove(&format!("{folder}/problem.{extension}"))
        {
            archive.files.insert(english, file);
        }
    }
}

/// The legacy version has no Markdown and no constants.
pub(super) fn fit_to_legacy(archive: &mut Archive, export: &Export<'_>) {
    let (statement, constants) = (Version::Legacy.statement_folder(), &export.problem.constants);
    if archive.files.keys().any(|name| name.starts_with(statement) && name.ends_with(".md")) {
        export.source.warn("the legacy format takes a statement in LaTeX or PDF, not in Markdown");
    }
    for (name, file) in archive.files.iter_mut().filter(|_| !constants.is_empty()) {
        let is_verbatim = name.starts_with("attachments/") || name.starts_with("data/");
        let Some(text) = std::str::from_utf8(&file.bytes).ok().filter(|_| !is_verbatim) else {
            continue;
        };
        let mut text = with_constants(text, constants);
        if files::extension_of(Path::new(name)) == "tex" {
            for (key, value) in constants {
                text = text.replace(&format!("\\constant{{{key}}}"), value);
            }
        }
        file.bytes = text.into_bytes();
    }
}
