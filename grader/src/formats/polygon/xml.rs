//! One element of `problem.xml`, and the forms in which it can be read.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use roxmltree::Document;

use crate::model::{Finding, WarningKind};
use crate::util::{Error, Position, Result, files, text};

/// The parser takes no DTD, and so no entities that could expand without bound.
pub(super) fn parse<'a>(path: &Path, source: &'a str) -> Result<Document<'a>> {
    Document::parse(source).map_err(|error| match error {
        roxmltree::Error::DtdDetected => Error::bad_file(
            path,
            "it has a DOCTYPE, whose entities could expand without bound; remove it",
        ),
        _ => Error::usage(text::line(&error.to_string()))
            .at(Position::of_line(error.pos().row as usize))
            .in_file(path),
    })
}

/// The file that the elements are in.
pub(super) struct XmlFile<'a> {
    path: &'a Path,
    newlines: Vec<usize>,
}

impl<'a> XmlFile<'a> {
    pub(super) fn new(path: &'a Path, source: &str) -> Self {
        Self { path, newlines: memchr::memchr_iter(b'\n', source.as_bytes()).collect() }
    }

    pub(super) fn root(&'a self, document: &'a Document<'a>) -> Element<'a> {
        Element { node: document.root_element(), file: self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: roxmltree::Node<'a, 'a>,
    file: &'a XmlFile<'a>,
}

impl<'a> Element<'a> {
    pub(super) fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    /// The elements at a path of tags, such as `tests/test`.
    pub(super) fn all(self, path: &str) -> Vec<Self> {
        let mut nodes = vec![self.node];
        for tag in path.split('/') {
            let children = nodes.iter().flat_map(roxmltree::Node::children);
            nodes = children.filter(|child| child.has_tag_name(tag)).collect();
        }
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub(super) fn find(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub(super) fn required(self, path: &str) -> Result<Self> {
        self.find(path).ok_or_else(|| self.refuse(format!("<{}> lacks <{path}>", self.tag())))
    }

    /// An empty one counts as absent.
    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub(super) fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.refuse(format!("<{}> lacks `{name}`", self.tag())))
    }

    /// Whether an attribute that takes one of two words has the word `yes`.
    pub(super) fn chooses(self, name: &str, yes: &str, no: &str) -> Result<bool> {
        match self.attribute(name) {
            Some(word) if word != yes && word != no => Err(self
                .refuse(format!("`{name}` must be `{yes}` or `{no}`, not `{}`", text::line(word)))),
            word => Ok(word == Some(yes)),
        }
    }

    pub(super) fn is_set(self, name: &str) -> Result<bool> {
        self.chooses(name, "true", "false")
    }

    pub(super) fn unknown_attributes(self, known: &[&str]) -> Vec<Finding> {
        let names = self.node.attributes().map(|it| it.name()).filter(|it| !known.contains(it));
        let warning = |name| {
            let (name, hint) = (text::line(name), text::suggest(name, known));
            self.warning(
                format!("unknown attribute `{name}` is ignored{hint}"),
                WarningKind::UnknownKey,
            )
        };
        names.map(warning).collect()
    }

    pub(super) fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// `written` is its text or one of its attributes.
    pub(super) fn number<T: FromStr>(self, written: &str) -> Result<T> {
        written.parse().map_err(|_| {
            self.refuse(format!("`{}` is not a number that fits here", text::line(written)))
        })
    }

    /// `written` as a path from the package's folder.
    pub(super) fn inner_path(self, written: &str) -> Result<String> {
        let name = written.replace('\\', "/");
        if name.is_empty() || !files::is_inward(name.as_ref()) {
            return Err(
                self.refuse(format!("`{}` is no path inside the package", text::line(&name)))
            );
        }
        Ok(name.trim_start_matches("./").into())
    }

    /// The file that its `path` names.
    pub(super) fn file(self) -> Result<PathBuf> {
        Ok(self.in_package(&self.inner_path(self.required_attribute("path")?)?))
    }

    pub(super) fn in_package(self, name: &str) -> PathBuf {
        self.file.path.with_file_name(name)
    }

    /// The path of the test `number` by the pattern in its child `tag`, such as `tests/%02d.a`.
    pub(super) fn test_path(self, tag: &str, number: usize) -> Result<String> {
        let pattern = self.required(tag)?;
        let filled = pattern.text().split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width: u8 = if width.is_empty() { 0 } else { width.parse().ok()? };
            Some(format!("{before}{number:00$}{after}", usize::from(width)))
        });
        pattern.inner_path(
            &filled
                .ok_or_else(|| pattern.refuse("the pattern needs a number, as in tests/%02d"))?,
        )
    }

    pub(super) fn line(self) -> usize {
        self.file.newlines.partition_point(|&newline| newline < self.node.range().start) + 1
    }

    pub(super) fn refuse(self, cause: impl Display) -> Error {
        Error::usage(cause).at(Position::of_line(self.line())).in_file(self.file.path)
    }

    pub(super) fn warning(self, message: String, kind: WarningKind) -> Finding {
        self.unsupported(message).named(kind)
    }

    pub(super) fn unsupported(self, message: impl Into<String>) -> Finding {
        Finding { line: Some(self.line()), ..Finding::unsupported(self.file.path, message) }
    }
}
