//! `init`: writes a small problem on which every command works.

use std::path::Path;
use std::sync::Arc;

use super::generate::{UpdateOptions, generate_and_report};
use crate::build::Context;
use crate::formats::{Location, folder_argument};
use crate::judge::{Judge, ProblemOptions};
use crate::model::Event;
use crate::util::{Error, Exit, MANIFEST_FILE, Result, Staging, is_on_path};

macro_rules! embedded {
    ($($target:literal <- $source:literal,)*) => {
        &[$(TemplateFile { path: $target, text: include_str!(concat!("template/", $source)) },)*]
    };
}

#[derive(Clone, Copy)]
struct TemplateFile {
    path: &'static str,
    text: &'static str,
}

const COMMON: &[TemplateFile] = embedded! {
    "problem.yaml" <- "problem.yaml",
    "countercase.toml" <- "countercase.toml.txt",
    "input.spec" <- "input.spec",
    "statement/problem.en.tex" <- "problem.en.tex",
    ".gitattributes" <- "gitattributes.txt",
};

const PYTHON: &[TemplateFile] = embedded! {
    "generators/gen.py" <- "python/gen.py",
    "input_validators/validate.py" <- "python/validate.py",
    "submissions/accepted/solution.py" <- "python/solution.py",
    "submissions/wrong_answer/empty_run.py" <- "python/empty_run.py",
};

const RUST: &[TemplateFile] = embedded! {
    "generators/gen.rs" <- "rust/gen.rs.txt",
    "input_validators/validate.rs" <- "rust/validate.rs.txt",
    "submissions/accepted/solution.rs" <- "rust/solution.rs.txt",
    "submissions/wrong_answer/empty_run.rs" <- "rust/empty_run.rs.txt",
};

/// The language of the new problem's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TemplateLanguage {
    Python,
    Rust,
}

/// With no `language`, it is Python if that is installed.
pub(crate) fn init(
    context: &Arc<Context>,
    folder: &Path,
    language: Option<TemplateLanguage>,
) -> Result<Exit> {
    let is_python =
        language.map_or_else(|| is_on_path("python3"), |chosen| chosen == TemplateLanguage::Python);
    let (programs, extension) = if is_python { (PYTHON, "py") } else { (RUST, "rs") };
    write_template(folder, &[COMMON, programs].concat(), extension)?;
    let judge = Judge::open_at(context, Location::Folder(folder), &ProblemOptions::default())?;
    let exit = generate_and_report(&judge, &UpdateOptions::default())?;
    let wrong_submission =
        &folder.join("submissions/wrong_answer/empty_run").with_extension(extension);
    context
        .events
        .emit(&Event::Initialised { problem: &folder_argument(folder), wrong_submission })?;
    Ok(exit)
}

fn write_template(folder: &Path, template: &[TemplateFile], extension: &str) -> Result<()> {
    // A hidden file, such as `.gitattributes`, is left as it is if the folder has one.
    let required = template.iter().map(|file| file.path).filter(|path| !path.starts_with('.'));
    let mut paths = required.chain(["data", MANIFEST_FILE]).map(|name| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::bad_file(&taken, "it already exists; give `init` a new folder"));
    }
    let staging = Staging::begin(folder)?;
    let uuid = uuid::Uuid::new_v4().to_string();
    for file in template.iter().filter(|file| !folder.join(file.path).exists()) {
        let text = file.text.replace("@EXTENSION@", extension).replace("@UUID@", &uuid);
        staging.write(file.path.as_ref(), text.as_bytes())?;
    }
    staging.commit(&|| {}).map(drop)
}
