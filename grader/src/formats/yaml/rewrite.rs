//! Writes a part of a YAML file as a file of its own, as BAPCtools does.
//!
//! Quotes, brackets, comments and blank lines stay as they were typed. Only the indentation and the
//! spaces inside brackets are made regular.

use super::node::{Content, Node};

/// `source` is the text of the file that `node` is a part of.
pub(crate) fn rewritten(node: &Node, source: &str) -> String {
    let mut writer = Writer { source, out: String::new(), loose: 0 };
    match &node.content {
        Content::Mapping(entries) if !writer.is_bracketed(node) => {
            writer.end_line(writer.after_colon(node));
            writer.out = writer
                .out
                .split_once('\n')
                .map_or("", |(_, above)| above)
                .trim_start_matches('\n')
                .into();
            writer.mapping(entries, 0);
        }
        _ => writer.inline(node),
    }
    writer.out.truncate(writer.out.len() - writer.loose);
    writer.out
}

struct Writer<'a> {
    source: &'a str,
    out: String,
    /// The length of the comments at its end that belong to the next key, as those below brackets do.
    loose: usize,
}

impl Writer<'_> {
    fn is_bracketed(&self, node: &Node) -> bool {
        self.source[node.span.start..].starts_with(['[', '{'])
    }

    fn after_colon(&self, entry: &Node) -> usize {
        let end = entry.key_span.end;
        self.source[end..].find(':').map_or(end, |at| end + at + 1)
    }

    fn column(&self) -> usize {
        self.out.rsplit('\n').next().unwrap_or_default().chars().count()
    }

    /// Does nothing after the dash of a list's item.
    fn indent(&mut self, width: usize) {
        self.out += &" ".repeat(width.saturating_sub(self.column()));
    }

    fn mapping(&mut self, entries: &[Node], indent: usize) {
        for entry in entries {
            self.indent(indent);
            self.out += &self.source[entry.key_span.clone()];
            self.out.push(':');
            let after_colon = self.after_colon(entry);
            match &entry.content {
                Content::Mapping(inner) if !self.is_bracketed(entry) => {
                    self.end_line(after_colon);
                    self.mapping(inner, indent + 2);
                }
                Content::List(items) if !self.is_bracketed(entry) => {
                    self.end_line(after_colon);
                    self.list(items, indent + 2);
                }
                Content::Empty => self.end_line(after_colon),
                _ => {
                    self.out.push(' ');
                    self.value(entry, after_colon, indent + 2);
                }
            }
        }
    }

    fn list(&mut self, items: &[Node], indent: usize) {
        for item in items {
            self.indent(indent);
            self.out += "- ";
            match &item.content {
                Content::Mapping(inner) if !self.is_bracketed(item) => {
                    self.mapping(inner, indent + 2)
                }
                Content::List(inner) if !self.is_bracketed(item) => self.list(inner, indent + 4),
                _ => self.value(item, item.span.start, indent + 2),
            }
        }
    }

    /// A value whose text starts at or after `start`.
    fn value(&mut self, node: &Node, start: usize, indent: usize) {
        let typed = self.source[start..node.span.end.max(start)].trim();
        let Some((header, body)) = typed.split_once('\n').filter(|_| typed.starts_with(['|', '>']))
        else {
            return self.inline(node);
        };
        self.out += header;
        let first = body.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let margin = &first[..first.len() - first.trim_start().len()];
        for line in body.lines().map(|line| line.strip_prefix(margin).unwrap_or_default()) {
            self.out.push('\n');
            self.indent(if line.is_empty() { 0 } else { indent });
            self.out += line;
        }
        self.end_line(self.source[..node.span.end].trim_end().len());
    }

    fn inline(&mut self, node: &Node) {
        let end = self.flow(node);
        let start = self.out.len();
        self.end_line(end);
        if self.is_bracketed(node) && self.out[start..].starts_with('\n') {
            self.loose = self.out.len() - start - 1;
        }
    }

    /// Writes it on one line, and gives the offset at which it ends in the source.
    fn flow(&mut self, node: &Node) -> usize {
        let (inner, [open, close]) = match &node.content {
            Content::List(items) => (items, ['[', ']']),
            Content::Mapping(entries) => (entries, ['{', '}']),
            Content::Scalar { written, value } => {
                match &self.source[node.span.clone()] {
                    typed if typed.contains('\n') && written.contains('\n') => {
                        self.out += &value.to_string()
                    }
                    "" => self.out += written,
                    typed => {
                        self.out += &typed.lines().map(str::trim).collect::<Vec<_>>().join(" ")
                    }
                }
                return node.span.end;
            }
            Content::Empty => return node.span.end,
        };
        let mut end = node.span.start;
        self.out.push(open);
        for (index, part) in inner.iter().enumerate() {
            self.out += if index == 0 { "" } else { ", " };
            if node.is_mapping() {
                self.out += &self.source[part.key_span.clone()];
                self.out += ": ";
            }
            end = self.flow(part);
        }
        self.out.push(close);
        self.source[end..].find(close).map_or(end, |at| end + at + 1)
    }

    /// With the comments and blank lines that follow `offset` in the source.
    fn end_line(&mut self, offset: usize) {
        self.loose = 0;
        let mut lines = self.source[offset..].split_inclusive('\n');
        let rest = lines.next().unwrap_or_default();
        let comment = rest.trim_start();
        if comment.starts_with('#') {
            let before = &self.source[..offset + rest.len() - comment.len()];
            let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
            self.indent(column.max(self.column() + 1));
            self.out += comment.trim_end_matches('\n');
        } else if !comment.is_empty() {
            return self.out.push('\n');
        }
        self.out.push('\n');
        for line in
            lines.take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
        {
            self.out += if line.trim().is_empty() { "" } else { line.trim_end_matches('\n') };
            self.out.push('\n');
        }
    }
}
