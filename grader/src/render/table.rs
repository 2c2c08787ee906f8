//! A table with aligned columns.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{DIM, paint};
use crate::util::text;

pub(crate) struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub(crate) fn styled(style: Style, content: impl ToString) -> Self {
        Self { text: text::line(&content.to_string()), style }
    }
}

impl<T: ToString> From<T> for Cell {
    fn from(content: T) -> Self {
        Self::styled(Style::new(), content)
    }
}

pub(crate) struct Table {
    headings: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(crate) fn new(headings: &[&str]) -> Self {
        Self {
            headings: headings.iter().map(|heading| Cell::styled(DIM, heading)).collect(),
            rows: Vec::new(),
        }
    }

    pub(crate) fn row(&mut self, cells: impl Into<Vec<Cell>>) {
        self.rows.push(cells.into());
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = &str> {
        self.shown(&self.headings).map(|(_, cell)| cell.text.as_str())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        self.rows.iter().map(|row| self.shown(row).map(|(_, cell)| cell.text.as_str()).collect())
    }

    /// The cells of a row with their columns, less those of a column that is empty throughout.
    fn shown<'a>(&self, row: &'a [Cell]) -> impl Iterator<Item = (usize, &'a Cell)> {
        row.iter()
            .enumerate()
            .filter(|&(column, _)| self.rows.iter().any(|row| !row[column].text.is_empty()))
    }

    pub(crate) fn render(&self) -> String {
        let all = || [&self.headings].into_iter().chain(&self.rows);
        let widths: Vec<_> = (0..self.headings.len())
            .map(|column| all().map(|row| row[column].text.width()).max().unwrap_or(0))
            .collect();
        let padded = |(column, cell): (usize, &Cell)| {
            paint(cell.style, &cell.text) + &" ".repeat(widths[column] + 2 - cell.text.width())
        };
        all()
            .map(|row| self.shown(row).map(padded).collect::<String>().trim_end().to_owned() + "\n")
            .collect()
    }
}
