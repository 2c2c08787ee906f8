//! One value of a YAML file, and the forms in which it can be read.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::model::{Check, Finding, WarningKind};
use crate::util::{Error, Position, Result, text};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(super) file: Arc<Path>,
    /// An item has its list's key, and the whole file has an empty one.
    pub(crate) key: String,
    pub(super) line: usize,
    /// Where its key and its value are written. For a list or mapping, only the start of that is known.
    pub(super) key_span: Range<usize>,
    pub(super) span: Range<usize>,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Empty,
    Scalar { written: String, value: Value },
    List(Vec<Node>),
    Mapping(Vec<Node>),
}

impl Node {
    pub(crate) fn is_mapping(&self) -> bool {
        matches!(self.content, Content::Mapping(_))
    }

    /// The values of a mapping, in the file's order. A key without a value is an empty mapping.
    pub(crate) fn entries(&self) -> Result<&[Self]> {
        match &self.content {
            Content::Empty => Ok(&[]),
            Content::Mapping(entries) => Ok(entries),
            _ => Err(self.must_be("lines of `key: value`")),
        }
    }

    /// A key without a value counts as absent.
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Content::Mapping(entries) = &self.content else { return None };
        entries.iter().find(|entry| entry.key == key && !matches!(entry.content, Content::Empty))
    }

    /// Like [`Self::get`], but a key without a value counts too.
    pub(crate) fn stated(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.key == key)
    }

    /// `None` if it is no list.
    pub(crate) fn items(&self) -> Option<&[Self]> {
        let Content::List(items) = &self.content else { return None };
        Some(items)
    }

    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// The value of `key` in the form that `read` gives, if the key is there.
    pub(crate) fn read<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// A scalar as it is spelt in the file.
    pub(crate) fn text(&self) -> Result<&str> {
        match &self.content {
            Content::Empty => Ok(""),
            Content::Scalar { written, .. } => Ok(written),
            _ => Err(self.must_be("a single value")),
        }
    }

    /// The items of a list, or the words of a string.
    pub(crate) fn words(&self) -> Result<Vec<String>> {
        let item = |item: &Self| match item.text() {
            Ok(text) => Ok(text.to_owned()),
            Err(_) => Err(item.must_be("a list of single values")),
        };
        match &self.content {
            Content::List(items) => items.iter().map(item).collect(),
            Content::Mapping(_) => Err(self.must_be("a string or a list")),
            _ => Ok(self.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    pub(crate) fn number(&self) -> Result<f64> {
        let Content::Scalar { written, value } = &self.content else {
            return Err(self.must_be("a number"));
        };
        let number = value.as_f64().or_else(|| written.parse().ok());
        number.filter(|number| number.is_finite()).ok_or_else(|| self.must_be("a number"))
    }

    pub(crate) fn whole_number(&self) -> Result<i64> {
        match self.number() {
            Ok(number) if number.fract() == 0.0 => Ok(number as i64),
            _ => Err(self.must_be("a whole number")),
        }
    }

    pub(crate) fn boolean(&self) -> Result<bool> {
        match self.text().map(str::to_lowercase).as_deref() {
            Ok("true" | "yes") => Ok(true),
            Ok("false" | "no") => Ok(false),
            _ => Err(self.must_be("`true` or `false`")),
        }
    }

    /// The meaning of the word that it is.
    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|(word, _)| self.text().is_ok_and(|own| own == *word));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("`{word}`")).collect();
            self.must_be(&words.join(" or "))
        })
    }

    pub(crate) fn to_value(&self) -> Value {
        match &self.content {
            Content::Empty => Value::Null,
            Content::Scalar { value, .. } => value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Mapping(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.to_value())).collect()
            }
        }
    }

    /// The error for a value in the wrong form.
    pub(crate) fn must_be(&self, wanted: &str) -> Error {
        let subject = match &*self.key {
            "" => "the file".into(),
            key => format!("`{}`", text::line(key)),
        };
        let found = match &self.content {
            Content::Empty => "empty".into(),
            Content::Scalar { written, .. } if written.contains('\u{A0}') => {
                "text with a no-break space, which YAML does not take for a space".into()
            }
            Content::Scalar { written, .. } => {
                format!("`{}`", text::line(&text::head(written.as_bytes(), 60)))
            }
            Content::List(_) => "a list".into(),
            Content::Mapping(_) => "a mapping".into(),
        };
        self.refuse(format!("{subject} must be {wanted}, not {found}"))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at(Position::of_line(self.line)).in_file(&self.file)
    }

    pub(crate) fn refuse(&self, cause: impl Display) -> Error {
        self.locate(Error::usage(cause))
    }

    pub(crate) fn warning(&self, message: impl Into<String>) -> Finding {
        let finding = Finding::warning(Check::Configuration, &self.file, message);
        Finding { line: Some(self.line), ..finding }
    }

    pub(crate) fn unsupported(&self, message: impl Into<String>) -> Finding {
        Finding { line: Some(self.line), ..Finding::unsupported(&self.file, message) }
    }

    pub(crate) fn allow_only(&self, known: &[&str]) -> Result<()> {
        let unknown = self.entries()?.iter().find(|entry| !known.contains(&&*entry.key));
        unknown.map_or(Ok(()), |entry| Err(entry.unknown_among(known)))
    }

    /// The error for its key, which is none of `known`.
    pub(crate) fn unknown_among(&self, known: &[&str]) -> Error {
        let mut hint = text::suggest(&self.key, known);
        if hint.is_empty() {
            hint = format!("; the keys here are {}", known.join(", "));
        }
        self.refuse(format!("unknown key `{}`{hint}", text::line(&self.key)))
    }

    /// A warning for each key outside `known`. Those in `borrowed` are another version's, and count.
    pub(crate) fn unknown_keys(&self, known: &[&str], borrowed: &[&str]) -> Result<Vec<Finding>> {
        let warning = |entry: &Self| {
            let key = text::line(&entry.key);
            entry
                .warning(if borrowed.contains(&&*entry.key) {
                    format!("`{key}` belongs to another version of the format, but is used")
                } else {
                    format!("unknown key `{key}` is ignored{}", text::suggest(&entry.key, known))
                })
                .named(WarningKind::UnknownKey)
        };
        let unknown = self.entries()?.iter().filter(|entry| !known.contains(&&*entry.key));
        Ok(unknown.map(warning).collect())
    }
}
