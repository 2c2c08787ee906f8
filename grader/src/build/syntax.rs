//! The kinds of source that the judge can read, and the local files that such a source pulls in.

use std::path::{Path, PathBuf};

use serde::Deserialize;

/// What the judge knows about a language's source: its includes, its entry point, its allowance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    C,
    Rust,
    Java,
    Python,
    JavaScript,
    #[default]
    Other,
}

impl Syntax {
    /// Only files of these kinds are copied for a compiler, so that a source cannot fetch others.
    pub(super) fn may_import(self, path: &Path) -> bool {
        let kinds: &[&str] = match self {
            Self::C => &[
                "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "c", "cc", "cpp", "cxx",
            ],
            Self::Rust => &["rs"],
            Self::Python => &["py"],
            Self::JavaScript => &["js", "mjs", "cjs"],
            Self::Java | Self::Other => &[],
        };
        path.extension()
            .is_some_and(|extension| kinds.iter().any(|kind| extension.eq_ignore_ascii_case(kind)))
    }

    /// Paths, relative to the file's folder, that it may refer to. Most do not exist.
    pub(super) fn import_candidates(self, file: &Path, source: &str) -> Vec<PathBuf> {
        let of_line = |line: &str| match self {
            Self::C => include(line).map(String::from).into_iter().collect(),
            Self::Rust => rust_module(file, line),
            Self::Python => python_modules(line),
            Self::JavaScript => {
                let local = line
                    .split(['\'', '"'])
                    .filter(|part| part.starts_with("./") || part.starts_with("../"));
                local.flat_map(|path| [path.to_owned(), format!("{path}.js")]).collect()
            }
            Self::Java | Self::Other => Vec::new(),
        };
        source
            .lines()
            .map(str::trim)
            .flat_map(of_line)
            .map(PathBuf::from)
            .filter(|path| path.is_relative())
            .collect()
    }
}

/// The file that an `#include` line names.
pub(super) fn include(line: &str) -> Option<&str> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

fn rust_module(file: &Path, line: &str) -> Vec<String> {
    let declared =
        line.trim_start_matches("pub ").strip_prefix("mod ").and_then(|rest| rest.split_once(';'));
    let Some((name, _)) = declared else { return Vec::new() };
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    vec![format!("{name}.rs"), format!("{name}/mod.rs"), format!("{stem}/{name}.rs")]
}

fn python_modules(line: &str) -> Vec<String> {
    let words: Vec<_> =
        line.split([' ', ',', ';', '(', ')']).filter(|word| !word.is_empty()).collect();
    let modules: Vec<String> = match words[..] {
        ["import", ref names @ ..] => names.iter().map(|&name| name.into()).collect(),
        ["from", package, "import", ref names @ ..] => {
            names.iter().map(|name| format!("{package}.{name}")).chain([package.into()]).collect()
        }
        _ => Vec::new(),
    };
    let files = |module: &String| {
        let path = module.trim_start_matches('.').replace('.', "/");
        let package = path.split('/').next().unwrap_or_default();
        [format!("{path}.py"), format!("{path}/__init__.py"), format!("{package}/__init__.py")]
    };
    modules.iter().flat_map(files).collect()
}
