//! Reads numbers and rows of cells, strictly or leniently, for both problems.

use std::ops::RangeInclusive;

use crate::error::{InputError, Place};
use crate::grid::Cell;
use crate::text::{self, Quirk};

/// The longest input that the readers take. Stop reading a stream one byte after this, and they
/// refuse what you have.
///
/// The largest map fills 160 KB as UTF-16 with spaces between its cells.
pub const MAX_INPUT_BYTES: usize = 1 << 20;

/// What a lenient reader skips within a line: plain blanks, and the no-break, ideographic and
/// zero-width spaces that come with text copied from a web page. Ctrl-Z ends old DOS files.
const BLANKS: [char; 8] = [' ', '\t', '\r', '\u{1A}', '\u{A0}', '\u{3000}', '\u{200B}', '\u{FEFF}'];

/// How closely an input has to follow the statement's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    Strict,
    Lenient,
}

/// The characters that a problem's cells are written with.
pub(crate) struct Alphabet {
    pub(crate) symbols: &'static [u8],
    /// Completes "expected ".
    pub(crate) name: &'static str,
}

impl Alphabet {
    /// The symbol that each byte stands for.
    fn lookup_table(&self, strictness: Strictness) -> [Option<u8>; 256] {
        let mut symbol_of = [None; 256];
        for &symbol in self.symbols {
            symbol_of[usize::from(symbol)] = Some(symbol);
            if strictness == Strictness::Lenient {
                symbol_of[usize::from(symbol.to_ascii_lowercase())] = Some(symbol);
            }
        }
        symbol_of
    }
}

/// A cursor over an input.
pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    offset: usize,
    strictness: Strictness,
    row_offsets: Vec<usize>,
}

/// Runs `read` on the text of `raw`, unless its size or encoding already rules it out.
pub(crate) fn scan<T>(
    raw: &[u8],
    strictness: Strictness,
    read: impl FnOnce(Scanner<'_>) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let refuse = |offset, cause| Err(InputError::new(Place::of_offset(raw, offset), cause));
    if raw.len() > MAX_INPUT_BYTES {
        let cause = format!("the input is over {MAX_INPUT_BYTES} bytes, far more than any map");
        return refuse(0, cause);
    }
    let tidied = text::tidy(raw);
    let text = match (strictness, tidied.quirks.first()) {
        (Strictness::Lenient, _) => &tidied.bytes,
        (Strictness::Strict, Some(quirk @ (Quirk::Utf16 | Quirk::Bom))) => {
            return refuse(0, format!("expected plain ASCII, but the file has {quirk}"));
        }
        (Strictness::Strict, _) => raw,
    };
    read(Scanner { text, offset: 0, strictness, row_offsets: Vec::new() })
}

/// A number of the input, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) value: usize,
    pub(crate) place: Place,
}

impl Scanner<'_> {
    /// Reads the number that the statement calls `name`.
    pub(crate) fn number(
        &mut self,
        name: &str,
        limits: RangeInclusive<usize>,
    ) -> Result<Number, InputError> {
        self.skip_blank_lines();
        let length = self.rest().iter().take_while(|byte| byte.is_ascii_digit());
        let digits = &self.rest()[..length.count()];
        let (least, most) = (limits.start(), limits.end());
        if digits.is_empty() {
            return Err(self.expected(&format!("{name}, a number from {least} to {most}")));
        }
        if self.strictness == Strictness::Strict && matches!(digits, [b'0', _, ..]) {
            return Err(self.error(format!("{name} has a leading zero")));
        }
        let value = digits.iter().try_fold(0_usize, |value, digit| {
            value.checked_mul(10)?.checked_add(usize::from(digit - b'0'))
        });
        let Some(value) = value.filter(|value| limits.contains(value)) else {
            let found = value.map_or_else(
                || format!("a number of {} digits", digits.len()),
                |value| value.to_string(),
            );
            return Err(
                self.error(format!("{name} must be from {least} to {most}, but is {found}"))
            );
        };
        let place = self.place();
        self.offset += digits.len();
        Ok(Number { value, place })
    }

    /// Passes the space between two numbers.
    pub(crate) fn space(&mut self) -> Result<(), InputError> {
        self.separator(b' ', "a space")
    }

    /// Passes the end of a line of numbers.
    pub(crate) fn line_end(&mut self) -> Result<(), InputError> {
        self.separator(b'\n', "the end of the line")
    }

    /// Reads the grid, which must end the input, and gives its symbols in reading order.
    pub(crate) fn grid(
        &mut self,
        rows: usize,
        columns: usize,
        alphabet: &Alphabet,
    ) -> Result<Vec<u8>, InputError> {
        let symbol_of = alphabet.lookup_table(self.strictness);
        let mut symbols = Vec::with_capacity(rows * columns);
        for row in 1..=rows {
            self.skip_blank_lines();
            if self.rest().is_empty() {
                return Err(self.expected(&format!("row {row} of {rows}")));
            }
            let length = self.row(columns, alphabet, &symbol_of, &mut symbols)?;
            if length != columns {
                let place = self.place_of(Cell::new(row - 1, length.min(columns)));
                let cause = format!("row {row} must have {columns} cells, but has {length}");
                return Err(InputError::new(place, cause));
            }
            self.separator(b'\n', "a newline after the last row")?;
        }
        self.skip_blank_lines();
        match self.rest() {
            [] => Ok(symbols),
            _ => Err(self.expected(&format!("the end of the input after {rows} rows"))),
        }
    }

    /// Appends the symbols up to the end of the line, and gives their number.
    fn row(
        &mut self,
        columns: usize,
        alphabet: &Alphabet,
        symbol_of: &[Option<u8>; 256],
        symbols: &mut Vec<u8>,
    ) -> Result<usize, InputError> {
        self.row_offsets.push(self.offset);
        let mut length = 0;
        while let Some(&byte) = self.rest().first().filter(|&&byte| byte != b'\n') {
            if let Some(symbol) = symbol_of[usize::from(byte)] {
                symbols.push(symbol);
                self.offset += 1;
                length += 1;
            } else if !self.skip_blank() {
                let is_full = length >= columns;
                let wanted = if is_full { "the end of the line" } else { alphabet.name };
                return Err(self.expected(wanted));
            }
        }
        Ok(length)
    }

    /// Where a cell of the grid is written; the end of its line if the row is too short for it.
    pub(crate) fn place_of(&self, cell: Cell) -> Place {
        let start = self.row_offsets.get(cell.row).unwrap_or(&self.offset);
        // Symbols are the only visible ASCII characters in a row that was read.
        let line = self.text[*start..].iter().take_while(|&&byte| byte != b'\n');
        let mut cells = line.clone().enumerate().filter(|(_, byte)| byte.is_ascii_graphic());
        let within = cells.nth(cell.column).map_or_else(|| line.count(), |(within, _)| within);
        Place::of_offset(self.text, start + within)
    }

    fn separator(&mut self, byte: u8, name: &str) -> Result<(), InputError> {
        if self.rest().first() == Some(&byte) {
            self.offset += 1;
            return Ok(());
        }
        let is_absent = self.strictness == Strictness::Lenient && self.rest().is_empty();
        if is_absent || self.skip_blank_lines() { Ok(()) } else { Err(self.expected(name)) }
    }

    /// Skips one blank, if the mode allows it and there is one.
    fn skip_blank(&mut self) -> bool {
        let is_skipped =
            |next: &char| self.strictness == Strictness::Lenient && BLANKS.contains(next);
        let blank = self.next_character().filter(is_skipped);
        self.offset += blank.map_or(0, char::len_utf8);
        blank.is_some()
    }

    /// Skips blanks and line ends, if the mode allows it, and says whether there were any.
    fn skip_blank_lines(&mut self) -> bool {
        let start = self.offset;
        while self.strictness == Strictness::Lenient {
            if self.rest().first() == Some(&b'\n') {
                self.offset += 1;
            } else if !self.skip_blank() {
                break;
            }
        }
        self.offset > start
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.offset..]
    }

    fn next_character(&self) -> Option<char> {
        let longest = &self.rest()[..self.rest().len().min(4)];
        longest.utf8_chunks().next()?.valid().chars().next()
    }

    fn place(&self) -> Place {
        Place::of_offset(self.text, self.offset)
    }

    fn error(&self, cause: String) -> InputError {
        InputError::new(self.place(), cause)
    }

    fn expected(&self, wanted: &str) -> InputError {
        let found = match (self.next_character(), self.rest()) {
            (_, []) => "the end of the input".to_owned(),
            (_, [b'\r', b'\n', ..]) => "a CRLF line end".to_owned(),
            (Some('\n'), _) => "the end of the line".to_owned(),
            (Some(' '), _) => "a space".to_owned(),
            (Some(other), _) => format!("'{}'", other.escape_default()),
            (None, [byte, ..]) => format!("the byte 0x{byte:02X}"),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }
}
