//! Turns an input into a map.

use super::map::{Map, SIZES};
use super::position::{Orientation, Position};
use crate::error::InputError;
use crate::grid::Cell;
use crate::scan::{Alphabet, Scanner, Strictness, scan};

const ALPHABET: Alphabet = Alphabet { symbols: b"01BE", name: "a cell (0, 1, B or E)" };

impl Map {
    /// Reads an input that keeps every limit and guarantee and has exact whitespace.
    pub fn parse_strict(input: &[u8]) -> Result<Self, InputError> {
        scan(input, Strictness::Strict, read)
    }

    /// Reads a valid map as people save and type it: with any line ends, a BOM, UTF-16, blank
    /// lines, spaces around and between cells, or lower-case `b` and `e`.
    pub fn parse_lenient(input: &[u8]) -> Result<Self, InputError> {
        scan(input, Strictness::Lenient, read)
    }
}

fn read(mut scanner: Scanner<'_>) -> Result<Map, InputError> {
    let header = scanner.number("N", SIZES)?;
    let size = header.value;
    scanner.line_end()?;
    let symbols = scanner.grid(size, size, &ALPHABET)?;
    let find = |letter: u8, name: &str| {
        let cells: Vec<_> = memchr::memchr_iter(letter, &symbols)
            .map(|index| Cell::new(index / size, index % size))
            .collect();
        position_of(&cells).ok_or_else(|| shape_error(&scanner, &cells, letter.into(), name))
    };
    let (start, goal) = (find(b'B', "the log")?, find(b'E', "the goal")?);
    Map::new(size, start, goal, |cell| symbols[cell.row * size + cell.column] == b'1')
        .map_err(|error| InputError::new(header.place, error.to_string()))
}

fn position_of(cells: &[Cell]) -> Option<Position> {
    let centre = *cells.get(1)?;
    let candidates = Orientation::ALL.map(|orientation| Position::new(centre, orientation));
    candidates.into_iter().find(|position| position.cells() == cells)
}

fn shape_error(scanner: &Scanner<'_>, cells: &[Cell], letter: char, name: &str) -> InputError {
    let cause = match cells.len() {
        3 => format!("the three {letter} cells of {name} must be adjacent in one row or column"),
        count => format!("{name} must be exactly three {letter} cells, but the map has {count}"),
    };
    let first_wrong = cells.get(3).or(cells.first()).copied();
    InputError::new(scanner.place_of(first_wrong.unwrap_or(Cell::new(0, 0))), cause)
}
