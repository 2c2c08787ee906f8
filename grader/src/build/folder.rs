//! Tells whether the files of a folder make one program, and which of them starts it.

use std::path::{Path, PathBuf};

use super::language::Languages;
use super::mentions::words_in_imports;
use super::source_text::read_source;
use super::syntax::Syntax;
use crate::util::{Result, files};

pub(super) fn is_called_main(name: &Path) -> bool {
    stem_of(name).trim_matches('_').eq_ignore_ascii_case("main")
}

fn stem_of(name: &Path) -> String {
    name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The one file that no other seems to import, if all the others are imported.
pub(super) fn importing_root(
    units: &[PathBuf],
    text_of: impl Fn(&Path) -> String,
) -> Option<&PathBuf> {
    let texts: Vec<_> = units.iter().map(|unit| text_of(unit)).collect();
    let words: Vec<_> = texts.iter().map(|text| words_in_imports(text)).collect();
    let is_imported = |unit: &PathBuf| {
        let stem = stem_of(unit);
        let mut others = units.iter().zip(&words).filter(|(other, _)| *other != unit);
        // These stand for the folder that they lie in.
        stem == "__init__"
            || matches!(&*stem, "mod" | "index") && unit.components().count() > 1
            || others.any(|(_, words)| words.contains(&*stem))
    };
    let mut roots = units.iter().filter(|unit| units.len() == 1 || !is_imported(unit));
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
    if matches!(first.syntax, Syntax::Python | Syntax::JavaScript | Syntax::Rust) {
        return Ok(importing_root(&units, text_of).is_some_and(|root| is_called_main(root)));
    }
    let (starts, others): (Vec<_>, Vec<_>) =
        units.iter().partition(|unit| text_of(unit).replace(' ', "").contains("main("));
    let [start] = starts[..] else { return Ok(false) };
    let start_text = text_of(start);
    let is_tied = |other: &&PathBuf| {
        is_called_main(start) && !text_of(other).trim().is_empty()
            || start_text.contains(&format!("{}.h", stem_of(other)))
    };
    Ok(others.iter().all(is_tied))
}
