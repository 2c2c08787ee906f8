//! Turns YAML text into [`Node`]s, and values into YAML text.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{
    Location, MessageFormatter, NonFiniteFloatPolicy, Spanned, UserMessageFormatter,
};

use super::node::{Content, Node};
use crate::util::{Error, Position, Result, files, text};

pub(crate) fn read_yaml(path: &Path) -> Result<Node> {
    parse_yaml(path, &files::read_text(path, files::MIB)?)
}

/// The file must hold keys with values, or nothing.
pub(crate) fn parse_yaml(path: &Path, source: &str) -> Result<Node> {
    let mut root = Node {
        file: path.into(),
        key: String::new(),
        line: 1,
        key_span: 0..0,
        span: 0..0,
        content: Content::Empty,
    };
    let is_blank = |line: &str| line.is_empty() || line.starts_with('#') || line == "---";
    if source.lines().map(str::trim).all(is_blank) {
        return Ok(root);
    }
    // As in YAML 1.2, `yes` and `no` are words: problems do print them.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    };
    let parsed = serde_saphyr::from_str_with_options(source, options)
        .map_err(|error| syntax_error(&error, source).in_file(path))?;
    root.content = content_of(parsed, "", &root.file, source);
    root.entries()?;
    Ok(root)
}

fn syntax_error(error: &serde_saphyr::Error, source: &str) -> Error {
    let mut cause = match error.without_snippet() {
        serde_saphyr::Error::DuplicateMappingKey { key: Some(key), .. } => {
            format!("`{}` is set twice", text::line(key))
        }
        serde_saphyr::Error::MultipleDocuments { .. } => {
            "a second document starts here; remove the `---` before it".into()
        }
        other => text::line(&UserMessageFormatter.format_message(other)),
    };
    if source.contains('\u{A0}') {
        cause = format!("it has a no-break space, which YAML takes for text: {cause}");
    }
    let Some(location) = error.location() else { return Error::usage(cause) };
    let position =
        Position { line: location.line() as usize, column: Some(location.column() as usize) };
    Error::usage(cause).pointing_at(position, source)
}

/// A value as the parser gives it.
enum Parsed {
    Scalar(Value),
    List(Vec<Spanned<Parsed>>),
    Mapping(Vec<(Spanned<Option<String>>, Spanned<Parsed>)>),
}

fn content_of(parsed: Spanned<Parsed>, key: &str, file: &Arc<Path>, source: &str) -> Content {
    let node = |key: &str, place: Location, inner: Spanned<Parsed>| Node {
        file: Arc::clone(file),
        key: key.into(),
        line: place.line() as usize,
        key_span: span_in(source, place),
        span: span_in(source, inner.defined),
        content: content_of(inner, key, file, source),
    };
    match parsed.value {
        Parsed::Scalar(Value::Null) => Content::Empty,
        Parsed::Scalar(Value::String(written)) => {
            Content::Scalar { value: written.clone().into(), written }
        }
        // An argument such as `007` or `1.50` must reach its program as it was written.
        Parsed::Scalar(value) => {
            let written = match &source[span_in(source, parsed.defined)] {
                "" => value.to_string(),
                written => written.into(),
            };
            Content::Scalar { written, value }
        }
        Parsed::List(items) => {
            Content::List(items.into_iter().map(|item| node(key, item.referenced, item)).collect())
        }
        Parsed::Mapping(entries) => Content::Mapping(
            entries
                .into_iter()
                .map(|(key, value)| node(&key.value.unwrap_or_default(), key.referenced, value))
                .collect(),
        ),
    }
}

/// Empty if the parser does not know it.
fn span_in(source: &str, place: Location) -> Range<usize> {
    let bytes = place.span().byte_offset().zip(place.span().byte_len());
    let range = bytes.map(|(start, length)| start as usize..(start + length) as usize);
    range.filter(|range| source.get(range.clone()).is_some()).unwrap_or(0..0)
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Parsed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(value.into()))
    }

    fn visit_i128<E>(self, value: i128) -> Result<Parsed, E> {
        Ok(Parsed::Scalar((value as f64).into()))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Parsed, E> {
        Ok(Parsed::Scalar((value as f64).into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Parsed, E> {
        Ok(Parsed::Scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Parsed, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Parsed::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Parsed, A::Error> {
        let entries = std::iter::from_fn(|| mapping.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Parsed::Mapping)
    }
}

pub(crate) fn to_yaml(value: &Value) -> Result<String> {
    serde_saphyr::to_string(value)
        .map_err(|error| Error::judge(format!("cannot write YAML: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(source: &str) -> Result<Node> {
        parse_yaml("f.yaml".as_ref(), source)
    }

    #[test]
    fn a_scalar_keeps_its_spelling_through_lists_and_aliases() {
        let source = "é: &a 1.50 # note\nb: [007, 1e3, True, no, 'x y', 99999999999999999999, *a]";
        assert_eq!(
            parsed(source).unwrap().get("b").unwrap().words().unwrap(),
            ["007", "1e3", "True", "no", "x y", "99999999999999999999", "1.50"]
        );
    }

    #[test]
    fn an_error_names_the_line_of_its_own_key() {
        let root = parsed("a:\n  n: 1\n'b':\n  n: [1]\n").unwrap();
        let error = root.get("b").unwrap().get("n").unwrap().number().unwrap_err();
        assert_eq!(error.to_string(), "f.yaml: line 4: `n` must be a number, not a list");
    }

    #[test]
    fn a_file_that_is_no_mapping_is_refused_in_plain_words() {
        for (source, words) in [
            ("a: 1\na: 2", "line 2, column 1: `a` is set twice"),
            ("a: 1\n---\nb: 2", "a second document"),
            ("- a", "the file must be lines of `key: value`, not a list"),
            ("a:\u{A0}1", "no-break space"),
        ] {
            let message = parsed(source).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
