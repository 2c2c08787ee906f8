//! Turns an input into a map.

use super::map::{Map, MapError, SIDES};
use super::tile::Tile;
use crate::error::InputError;
use crate::grid::{Cell, Direction};
use crate::scan::{Alphabet, Scanner, Strictness, scan};

const ALPHABET: Alphabet =
    Alphabet { symbols: b".#0123", name: "a cell ('.', '#' or a ghost from 0 to 3)" };

impl Map {
    /// Reads an input that keeps every limit and guarantee and has exact whitespace.
    pub fn parse_strict(input: &[u8]) -> Result<Self, InputError> {
        scan(input, Strictness::Strict, read)
    }

    /// Reads a valid map as people save and type it: with any line ends, a BOM, UTF-16, blank
    /// lines, or spaces around and between cells.
    pub fn parse_lenient(input: &[u8]) -> Result<Self, InputError> {
        scan(input, Strictness::Lenient, read)
    }
}

fn read(mut scanner: Scanner<'_>) -> Result<Map, InputError> {
    let rows = scanner.number("N (rows)", SIDES)?.value;
    scanner.space()?;
    let columns = scanner.number("M (columns)", SIDES)?.value;
    scanner.line_end()?;
    let entrance_row = scanner.number("Sx (the entrance's row)", 1..=rows)?;
    scanner.space()?;
    let entrance_column = scanner.number("Sy (the entrance's column)", 1..=columns)?;
    scanner.space()?;
    let exit_row = scanner.number("Ex (the exit's row)", 1..=rows)?;
    scanner.space()?;
    let exit_column = scanner.number("Ey (the exit's column)", 1..=columns)?;
    scanner.line_end()?;
    let symbols = scanner.grid(rows, columns, &ALPHABET)?;

    let entrance = Cell::new(entrance_row.value - 1, entrance_column.value - 1);
    let exit = Cell::new(exit_row.value - 1, exit_column.value - 1);
    let tile = |cell: Cell| match symbols[cell.row * columns + cell.column] {
        b'.' => Tile::Empty,
        b'#' => Tile::Wall,
        digit => Tile::Ghost(Direction::Right.turned(usize::from(digit - b'0'))),
    };
    Map::new(rows, columns, entrance, exit, tile).map_err(|error| {
        let place = match error {
            MapError::EntranceBlocked(cell)
            | MapError::ExitBlocked(cell)
            | MapError::EntranceSeen(cell) => scanner.place_of(cell),
            MapError::SameEnds(_) | MapError::Side(_) | MapError::OffMap(_) => exit_row.place,
        };
        InputError::new(place, error.to_string())
    })
}
