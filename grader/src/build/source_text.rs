//! Reads one source file, however its editor saved it.

use std::collections::BTreeMap;
use std::path::Path;

use countercase_solver::text::tidy;

use super::syntax::Syntax;
use crate::util::{Result, files};

/// Comments in a legacy encoding such as CP949 are fatal to most compilers, so they are defused.
pub(super) fn read_source(path: &Path, syntax: Syntax) -> Result<Vec<u8>> {
    let raw = files::read(path, files::SOURCE_LIMIT)?;
    let text = tidy(&raw).bytes;
    let is_legacy = std::str::from_utf8(&text).is_err();
    let mut lines: Vec<_> = text.splitn(3, |&byte| byte == b'\n').collect();
    let declaration = match syntax {
        Syntax::Python => lines.iter().take(2).position(|line| declares_legacy_encoding(line)),
        _ => None,
    };
    if syntax == Syntax::C || is_legacy && declaration.is_some() {
        return Ok(text.into_owned());
    }
    // The text is UTF-8 now, whatever it once was.
    if let Some(index) = declaration {
        lines[index] = b"#";
    }
    Ok(String::from_utf8_lossy(&lines.join(&b'\n')).into_owned().into_bytes())
}

/// PEP 263.
fn declares_legacy_encoding(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let name = line
        .trim_start()
        .strip_prefix('#')
        .and_then(|comment| comment.split_once("coding:").or(comment.split_once("coding=")));
    name.is_some_and(|(_, name)| {
        name.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric())
            && !name.to_lowercase().contains("utf")
    })
}

/// Replaces each `{{name}}` of a package's constants.
pub(crate) fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    })
}

/// Like [`with_constants`], for a file that need not be text.
pub(super) fn filled_in(bytes: Vec<u8>, constants: &BTreeMap<String, String>) -> Vec<u8> {
    match std::str::from_utf8(&bytes) {
        Ok(text) if !constants.is_empty() => with_constants(text, constants).into_bytes(),
        _ => bytes,
    }
}
