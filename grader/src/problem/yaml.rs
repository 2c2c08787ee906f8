//! Reads a package's YAML files leniently, since real packages bend the rules.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::config::line_of_key;
use crate::error::{Error, Result};
use crate::report::{Check, Finding};
use crate::{files, text};

/// The keys of a mapping that its type does not name.
pub(super) type OtherKeys = BTreeMap<String, IgnoredAny>;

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
        if self
            .text
            .lines()
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with('#') || line == "---")
        {
            return Ok(T::default());
        }
        // As in YAML 1.2, `yes` and `no` are words: problems do print them.
        let options = serde_saphyr::options! { strict_booleans: true };
        serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
            let message = error
                .to_string()
                .replace("invalid i64", "expected a whole number")
                .replace("invalid floating point", "expected a number");
            let message = if self.text.contains('\u{A0}') {
                format!("it has a no-break space, which YAML takes for text: {message}")
            } else {
                message
            };
            Error::in_file(
                self.path,
                text::line(
                    message.lines().next().unwrap_or_default().trim_start_matches("error: "),
                ),
            )
        })
    }

    pub(super) fn refuse(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        let line = line_of_key(&self.text, key).map(|line| format!("line {line}: "));
        Error::in_file(self.path, format_args!("{}{cause}", line.unwrap_or_default()))
    }

    pub(super) fn warning(&self, key: &str, message: impl Into<String>) -> Finding {
        Finding {
            line: line_of_key(&self.text, key),
            ..Finding::warning(Check::Configuration, self.path, message)
        }
    }

    /// A warning for each of `present` that is not among the space-separated `known`.
    pub(super) fn unknown_keys(&self, present: &OtherKeys, known: &str) -> Vec<Finding> {
        let unknown =
            present.keys().filter(|key| !known.split_whitespace().any(|known| known == *key));
        let message = |key: &str| {
            format!(
                "unknown key `{}` is ignored{}",
                text::line(key),
                text::suggest(key, known.split_whitespace())
            )
        };
        unknown.map(|key| self.warning(key, message(key))).collect()
    }
}

/// A scalar as text.
pub(crate) fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The items of a list, or the words of a string.
pub(crate) fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}
