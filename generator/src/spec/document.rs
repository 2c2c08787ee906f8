//! An input as a tree of values, and its exact text.

use super::cells::Cells;
use super::format::Format;
use super::model::{Model, Step, Table};
use super::var::VarId;
use crate::interval::Int;

/// One node for each step of a block.
pub(super) type Record = Vec<Node>;

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// The step holds no value.
    Blank,
    Value(VarId, Int),
    Cells(VarId, Cells),
    Rounds(Vec<Record>),
    Kind(usize, Record),
}

impl Node {
    pub(super) fn value(&self) -> Option<Int> {
        match self {
            Self::Value(_, value) => Some(*value),
            _ => None,
        }
    }

    pub(super) fn value_mut(&mut self) -> Option<&mut Int> {
        match self {
            Self::Value(_, value) => Some(value),
            _ => None,
        }
    }
}

/// Visits every value in reading order.
pub(super) fn for_each_value(record: &mut [Node], visit: &mut impl FnMut(VarId, &mut Int)) {
    for node in record {
        match node {
            Node::Blank => {}
            Node::Value(var, value) => visit(*var, value),
            Node::Cells(var, cells) => (cells.values.iter_mut()).for_each(|cell| visit(*var, cell)),
            Node::Rounds(rounds) => (rounds.iter_mut()).for_each(|r| for_each_value(r, visit)),
            Node::Kind(_, record) => for_each_value(record, visit),
        }
    }
}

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

    pub(super) fn table(&mut self, table: &Table, format: &Format, cells: &Cells) {
        for row in (0..cells.rows).map(|row| cells.row(row)) {
            match format {
                Format::Letter(alphabet) if !row.is_empty() => {
                    let letters = row.iter().map(|&value| alphabet.letter(value));
                    self.start_token().extend(letters);
                }
                _ => row.iter().for_each(|&value| self.value(format, value)),
            }
            if table.rows.is_some() {
                self.end_line();
            }
        }
    }

    fn record(&mut self, model: &Model, steps: &[Step], record: &[Node]) {
        for pair in steps.iter().zip(record) {
            match pair {
                (Step::Literal(text), _) => self.literal(text),
                (Step::Part(_), _) => self.start_part(),
                (Step::EndLine, _) => self.end_line(),
                (_, Node::Value(var, value)) => self.value(&model[*var].format, *value),
                (Step::Table(table), Node::Cells(var, cells)) => {
                    self.table(table, &model[*var].format, cells);
                }
                (Step::Repeat(repeat), Node::Rounds(rounds)) => {
                    (rounds.iter()).for_each(|round| self.record(model, &repeat.body, round));
                }
                (Step::OneOf(kinds), Node::Kind(kind, record)) => {
                    self.record(model, &kinds[*kind].steps, record);
                }
                _ => {}
            }
        }
    }
}

pub(super) fn render(model: &Model, record: &[Node]) -> String {
    let mut writer = TokenWriter::default();
    writer.record(model, &model.steps, record);
    writer.text
}
