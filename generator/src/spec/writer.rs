//! Writes an input in its exact form.

use super::format::Format;
use super::model::Table;
use crate::interval::Int;

/// Writes tokens with one space between them.
#[derive(Default)]
pub(super) struct TokenWriter {
    pub text: String,
    /// The next token is a part, which the one after it joins.
    starts_part: bool,
    follows_part: bool,
}

impl TokenWriter {
    #[inline]
    fn start_token(&mut self) -> &mut String {
        if !self.follows_part && !matches!(self.text.as_bytes().last(), None | Some(b'\n')) {
            self.text.push(' ');
        }
        self.follows_part = std::mem::take(&mut self.starts_part);
        &mut self.text
    }

    pub(super) fn start_part(&mut self) {
        self.starts_part = true;
    }

    /// Goes back to where the text had this length, between two tokens.
    pub(super) fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        (self.starts_part, self.follows_part) = (false, false);
    }

    pub(super) fn literal(&mut self, text: &str) {
        self.start_token().push_str(text);
    }

    #[inline]
    pub(super) fn value(&mut self, format: &Format, value: Int) {
        format.write(value, self.start_token());
    }

    pub(super) fn end_line(&mut self) {
        self.text.push('\n');
    }

    /// Writes the next `rows` times `columns` of `values`.
    pub(super) fn table(
        &mut self,
        table: &Table,
        format: &Format,
        [rows, columns]: [usize; 2],
        mut values: impl Iterator<Item = Int>,
    ) {
        for _ in 0..rows {
            let row = values.by_ref().take(columns);
            match format {
                Format::Letter(alphabet) if columns > 0 => {
                    self.start_token().extend(row.map(|value| alphabet.letter(value)));
                }
                _ => row.for_each(|value| self.value(format, value)),
            }
            if table.rows.is_some() {
                self.end_line();
            }
        }
    }
}
