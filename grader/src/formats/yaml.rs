//! Reads YAML files leniently, since real packages bend the rules.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_saphyr::{DefaultMessageFormatter, MessageFormatter};

use super::values::line_of_key;
use crate::model::{Check, Finding};
use crate::util::{Error, Position, Result, files, text};

/// The keys of a mapping, whatever their values.
pub(crate) type YamlKeys = BTreeMap<String, IgnoredAny>;

pub(crate) struct Yaml<'a> {
    pub(crate) path: &'a Path,
    pub(crate) text: String,
}

impl<'a> Yaml<'a> {
    pub(crate) fn read(path: &'a Path) -> Result<Self> {
        Ok(Self { path, text: files::read_text(path, files::MIB)? })
    }

    /// An empty file gives the defaults.
    pub(crate) fn parse<T: DeserializeOwned + Default>(&self) -> Result<T> {
        let is_blank = |line: &str| line.is_empty() || line.starts_with('#') || line == "---";
        if self.text.lines().map(str::trim).all(is_blank) {
            return Ok(T::default());
        }
        // As in YAML 1.2, `yes` and `no` are words: problems do print them.
        let options = serde_saphyr::options! { strict_booleans: true };
        serde_saphyr::from_str_with_options(&self.text, options)
            .map_err(|error| self.syntax_error(&error))
    }

    fn syntax_error(&self, error: &serde_saphyr::Error) -> Error {
        let mut cause = match error.without_snippet() {
            serde_saphyr::Error::InvalidScalar { ty: "i64", .. } => {
                "expected a whole number".into()
            }
            serde_saphyr::Error::InvalidScalar { ty: "floating point", .. } => {
                "expected a number".into()
            }
            other => text::line(&DefaultMessageFormatter.format_message(other)),
        };
        if self.text.contains('\u{A0}') {
            cause = format!("it has a no-break space, which YAML takes for text: {cause}");
        }
        let Some(location) = error.location() else { return Error::bad_file(self.path, cause) };
        let position =
            Position { line: location.line() as usize, column: Some(location.column() as usize) };
        Error::usage(cause).pointing_at(position, &self.text).in_file(self.path)
    }

    /// Places an error at the line that sets `key`.
    pub(crate) fn locate(&self, key: &str, error: Error) -> Error {
        error.at(line_of_key(&self.text, key).map(Position::of_line)).in_file(self.path)
    }

    pub(crate) fn refuse(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        self.locate(key, Error::usage(cause))
    }

    pub(crate) fn warning(&self, key: &str, message: impl Into<String>) -> Finding {
        Finding {
            line: line_of_key(&self.text, key),
            ..Finding::warning(Check::Configuration, self.path, message)
        }
    }

    pub(crate) fn unknown_key(&self, key: &str, known: &[&str]) -> Finding {
        self.warning(
            key,
            format!("unknown key `{}` is ignored{}", text::line(key), text::suggest(key, known)),
        )
    }
}

pub(super) fn keys_outside<'a>(
    present: &'a YamlKeys,
    known: &[&str],
) -> impl Iterator<Item = &'a str> {
    present.keys().map(String::as_str).filter(|key| !known.contains(key))
}

/// A scalar as text.
pub(super) fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The items of a list, or the words of a string.
pub(super) fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}

pub(super) fn to_yaml(value: &Value) -> Result<String> {
    serde_saphyr::to_string(value)
        .map_err(|error| Error::judge(format!("cannot write YAML: {error}")))
}
