//! The styles of a varied input, and what it holds so far for later values to look back at.

use super::style::{Style, Texture};
use crate::interval::Int;
use crate::spec::format::Format;
use crate::spec::var::VarId;

/// The first numbers of an input stay at hand, and the latest take turns in the other places.
const FIRST_NUMBERS: usize = 4;
const NUMBERS: usize = 12;
const TABLES: usize = 4;
const MAX_NAMES: usize = 1 << 16;
const MAX_ECHO_CELLS: usize = 1 << 18;

/// Empty unless the family is a varied one.
#[derive(Default)]
pub(super) struct Variety {
    /// One for each variable.
    pub styles: Vec<Style>,
    /// Whether each test of a file has styles of its own.
    pub changes_with_tests: bool,
    pub numbers: Vec<Int>,
    numbers_seen: usize,
    /// As the model gives them.
    pub scales: Vec<VarId>,
    pub tables: Vec<EarlierTable>,
    pub names: Vec<Vec<Int>>,
    /// The variable that held the first name.
    pub naming: Option<VarId>,
    /// What is left of a phrase, the next word last.
    pub words_to_come: Vec<Vec<u8>>,
}

pub(super) struct EarlierTable {
    pub is_numbers: bool,
    pub cells: Vec<Int>,
}

impl Variety {
    #[inline]
    pub(super) fn is_on(&self) -> bool {
        !self.styles.is_empty()
    }

    pub(super) fn note_number(&mut self, value: Int) {
        if self.numbers.len() < NUMBERS {
            self.numbers.push(value);
        } else {
            self.numbers[FIRST_NUMBERS + self.numbers_seen % (NUMBERS - FIRST_NUMBERS)] = value;
        }
        self.numbers_seen += 1;
    }

    pub(super) fn note_table(&mut self, var: VarId, format: &Format, cells: &[Int]) {
        let style = &self.styles[var.0];
        if style.texture == Texture::Names
            && (*self.naming.get_or_insert(var) == var || style.has_new_names)
            && self.names.len() < MAX_NAMES
        {
            self.names.push(cells.to_vec());
        }
        let is_numbers = format.is_number();
        if is_numbers {
            self.note_number(cells.iter().sum());
        }
        if (1..=MAX_ECHO_CELLS).contains(&cells.len()) {
            self.tables.insert(0, EarlierTable { is_numbers, cells: cells.to_vec() });
            self.tables.truncate(TABLES);
        }
    }
}
