//! Tells whether the files of a folder make one program, and which of them starts it.

use std::path::{Component, Path, PathBuf};

use super::language::Languages;
use super::source_text::read_source;
use super::syntax::Syntax;
use crate::util::{Result, files};

/// Resolves `..` by the names alone, as the copy in the build folder will.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            plain.push(part);
        } else if plain.is_symlink() {
            plain = plain.join(part).canonicalize().unwrap_or_default();
        } else {
            plain.pop();
        }
    }
    plain
}

/// The one file that no other imports, if all the others are imported.
pub(super) fn importing_root(
    syntax: Syntax,
    units: &[PathBuf],
    text_of: impl Fn(&Path) -> String,
) -> Option<&PathBuf> {
    let imports = |unit: &PathBuf| {
        syntax
            .import_candidates(unit, &text_of(unit))
            .into_iter()
            .map(|import| normalised(&unit.with_file_name("").join(import)))
            .collect::<Vec<_>>()
    };
    let imported: Vec<_> = units
        .iter()
        .flat_map(imports)
        .map(|path| path.strip_prefix(".").map_or(path.clone(), PathBuf::from))
        .collect();
    let mut roots = units.iter().filter(|unit| !imported.contains(unit));
    match (roots.next(), roots.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// Whether a folder holds one program in several files. In doubt it holds several programs, since
/// merging a class's files would hide those who failed.
pub(crate) fn is_one_program(folder: &Path, languages: &Languages) -> Result<bool> {
    let names: Vec<_> = files::entries(folder)?
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| path.file_name().map(PathBuf::from))
        .collect();
    let (units, kinds): (Vec<_>, Vec<_>) =
        names.iter().filter_map(|name| Some((name.clone(), languages.by_extension(name)?))).unzip();
    let [first, rest @ ..] = &kinds[..] else { return Ok(false) };
    if rest.is_empty() || rest.iter().any(|other| other.name != first.name) {
        return Ok(false);
    }
    let text_of = |name: &Path| {
        String::from_utf8_lossy(&read_source(&folder.join(name), first.syntax).unwrap_or_default())
            .into_owned()
    };
    let stem = |name: &Path| name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_called_main = |name: &Path| stem(name).trim_matches('_').eq_ignore_ascii_case("main");
    if matches!(first.syntax, Syntax::Python | Syntax::JavaScript | Syntax::Rust) {
        return Ok(
            importing_root(first.syntax, &units, text_of).is_some_and(|root| is_called_main(root))
        );
    }
    let (starts, others): (Vec<_>, Vec<_>) =
        units.iter().partition(|unit| text_of(unit).replace(' ', "").contains("main("));
    let [start] = starts[..] else { return Ok(false) };
    let start_text = text_of(start);
    let is_tied = |other: &&PathBuf| {
        is_called_main(start) && !text_of(other).trim().is_empty()
            || start_text.contains(&format!("{}.h", stem(other)))
    };
    Ok(others.iter().all(is_tied))
}
