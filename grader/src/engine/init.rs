//! `init`: writes a small problem on which every command works.

use std::path::Path;
use std::sync::Arc;

use super::export::uuid_from;
use super::generate;
use crate::build::is_on_path;
use crate::context::Context;
use crate::digest::Key;
use crate::error::{Error, Result};
use crate::files;
use crate::problem::{Problem, Staging};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Template {
    Python,
    Rust,
}

macro_rules! embedded {
    ($($target:literal <- $source:literal,)*) => {
        &[$(($target, include_str!(concat!("template/", $source))),)*]
    };
}

type Files = &'static [(&'static str, &'static str)];

const COMMON: Files = embedded! {
    "problem.yaml" <- "problem.yaml",
    "countercase.toml" <- "countercase.toml.txt",
    "input.spec" <- "input.spec",
    "statement/problem.en.tex" <- "problem.en.tex",
    ".gitattributes" <- "gitattributes.txt",
};

const PYTHON: Files = embedded! {
    "generators/gen.py" <- "python/gen.py",
    "input_validators/validate.py" <- "python/validate.py",
    "submissions/accepted/solution.py" <- "python/solution.py",
    "submissions/wrong_answer/empty_run.py" <- "python/empty_run.py",
};

const RUST: Files = embedded! {
    "generators/gen.rs" <- "rust/gen.rs.txt",
    "input_validators/validate.rs" <- "rust/validate.rs.txt",
    "submissions/accepted/solution.rs" <- "rust/solution.rs.txt",
    "submissions/wrong_answer/empty_run.rs" <- "rust/empty_run.rs.txt",
};

impl Template {
    /// Python if it is installed.
    pub(crate) fn at_hand() -> Self {
        if is_on_path("python3") { Self::Python } else { Self::Rust }
    }

    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Python { "py" } else { "rs" }
    }
}

pub(crate) fn init(
    context: &Arc<Context>,
    folder: &Path,
    template: Template,
) -> Result<generate::Summary> {
    let all = || COMMON.iter().chain(if template == Template::Python { PYTHON } else { RUST });
    let is_optional = |name: &str| name.starts_with('.');
    let names = all()
        .map(|(name, _)| *name)
        .filter(|name| !is_optional(name))
        .chain(["data", generate::MANIFEST_FILE]);
    if let Some(taken) =
        names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::in_file(&taken, "it already exists; give `init` a new folder"));
    }
    let staging = Staging::begin(folder)?;
    let uuid = uuid_from(
        &Key::new("uuid")
            .path(&files::real_path(folder)?)
            .settings(std::time::SystemTime::now())
            .finish(),
    );
    for (name, text) in all().filter(|(name, _)| !folder.join(name).exists()) {
        staging.write(
            name.as_ref(),
            text.replace("@EXTENSION@", template.extension()).replace("@UUID@", &uuid).as_bytes(),
        )?;
    }
    staging.commit()?;
    generate::generate(
        &Problem::in_folder(context, folder, &Default::default())?,
        &generate::Options::default(),
    )
}
