use std::fmt::{Debug, Display};

use countercase_solver::{InputError, MAX_INPUT_BYTES, haunted, log};
use proptest::prelude::*;

use crate::{seeded, text};

type Reader<Map> = fn(&[u8]) -> Result<Map, InputError>;

struct Readers<Map> {
    strict: Reader<Map>,
    lenient: Reader<Map>,
    sample: &'static str,
}

const LOG: Readers<log::Map> = Readers {
    strict: log::Map::parse_strict,
    lenient: log::Map::parse_lenient,
    sample: "5/B0011/B0000/B0000/11000/EEE00",
};

const HAUNTED: Readers<haunted::Map> = Readers {
    strict: haunted::Map::parse_strict,
    lenient: haunted::Map::parse_lenient,
    sample: "3 5/3 3 1 1/...../0##0./.....",
};

impl<Map: Debug + Display + PartialEq> Readers<Map> {
    fn check_untidy_forms(&self) {
        let exact = text(self.sample);
        let crlf = exact.replace('\n', "\r\n");
        let spaced = |gap: &str| {
            let spread = |line: &str| Vec::from_iter(line.matches(|_| true)).join(gap) + "\n";
            exact.lines().map(spread).collect::<String>()
        };
        let typed = [
            exact.replace('\n', "\r"),
            exact.replace('\n', "\n\n"),
            exact.replace('\n', " \t\n  "),
            exact.replacen('\n', " ", 1),
            exact.trim_end().to_owned(),
            exact.to_lowercase() + "\n",
            format!("\u{FEFF}{exact}"),
            format!("\n0{exact}"),
            format!("{crlf}\u{1A}"),
            spaced(" "),
            spaced("\u{A0}"),
        ];
        let units = || crlf.encode_utf16();
        let utf16 = [
            [0xFEFF].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ];
        for form in typed.map(String::into_bytes).into_iter().chain(utf16) {
            let shown = form.escape_ascii();
            let read = (self.lenient)(&form).map(|map| map.to_string());
            assert_eq!(read.as_ref(), Ok(&exact), "{shown}");
            assert!((self.strict)(&form).is_err(), "{shown}");
        }
    }

    fn check_refusals(&self, refusals: &[(&str, &str)]) {
        for (line, message) in refusals {
            for read in [self.strict, self.lenient] {
                assert_eq!(read(text(line).as_bytes()).unwrap_err().to_string(), *message);
            }
        }
    }

    /// Strict means "is the exact form of what the lenient reader sees", and messages stay plain.
    fn check_any_bytes(&self, input: &[u8]) {
        let (strict, lenient) = ((self.strict)(input), (self.lenient)(input));
        for error in [&strict, &lenient].into_iter().filter_map(|read| read.as_ref().err()) {
            assert!(error.cause.bytes().all(|byte| matches!(byte, b' '..=b'~')), "{error:?}");
        }
        let exact = lenient.ok().filter(|map| map.to_string().as_bytes() == input);
        assert_eq!(strict.ok(), exact, "{}", input.escape_ascii());
    }

    fn check_one_byte_edits(&self) {
        let exact = text(self.sample).into_bytes();
        for at in 0..exact.len() {
            let (head, tail) = exact.split_at(at);
            self.check_any_bytes(head);
            self.check_any_bytes(&[head, &tail[1..]].concat());
            for byte in 0..=u8::MAX {
                self.check_any_bytes(&[head, &[byte], tail].concat());
                self.check_any_bytes(&[head, &[byte], &tail[1..]].concat());
            }
        }
    }
}

#[test]
fn untidy_maps_are_read_leniently_but_not_strictly() {
    LOG.check_untidy_forms();
    HAUNTED.check_untidy_forms();
}

#[test]
fn impossible_log_maps_are_refused_with_place_and_cause() {
    LOG.check_refusals(&[
        ("3/BBB/000/EEE", "line 1, column 1: N must be from 4 to 50, but is 3"),
        ("-4", "line 1, column 1: expected N, a number from 4 to 50, found '-'"),
        (&"9".repeat(30), "line 1, column 1: N must be from 4 to 50, but is a number of 30 digits"),
        ("4x", "line 1, column 2: expected the end of the line, found 'x'"),
        ("4/BBB0/000", "line 3, column 4: row 2 must have 4 cells, but has 3"),
        ("4/BBB000", "line 2, column 5: row 1 must have 4 cells, but has 6"),
        ("4/BBB0", "line 3, column 1: expected row 2 of 4, found the end of the input"),
        ("4/BB\u{1B}0", "line 2, column 3: expected a cell (0, 1, B or E), found '\\u{1b}'"),
        (
            "4/BBB0/0000/0000/EEE0/0000",
            "line 6, column 1: expected the end of the input after 4 rows, found '0'",
        ),
        (
            "4/BBBB/0000/0000/EEE0",
            "line 2, column 4: the log must be exactly three B cells, but the map has 4",
        ),
        (
            "4/BBB0/0000/0000/0000",
            "line 2, column 1: the goal must be exactly three E cells, but the map has 0",
        ),
        (
            "4/00BB/B000/0000/EEE0",
            "line 2, column 3: the three B cells of the log must be adjacent in one row or column",
        ),
    ]);
}

#[test]
fn impossible_haunted_maps_are_refused_with_place_and_cause() {
    HAUNTED.check_refusals(&[
        ("2 201", "line 1, column 3: M (columns) must be from 2 to 200, but is 201"),
        ("2 3/3 1", "line 2, column 1: Sx (the entrance's row) must be from 1 to 2, but is 3"),
        ("2 3/1 1 1 0", "line 2, column 7: Ey (the exit's column) must be from 1 to 3, but is 0"),
        (
            "2 2/1 1 1 1/../..",
            "line 2, column 5: the entrance and the exit must differ, but both are at row 1, column 1",
        ),
        ("2 2/1 1 2 2/#./..", "line 3, column 1: the entrance at row 1, column 1 must be empty"),
        ("2 2/1 1 2 2/../.0", "line 4, column 2: the exit at row 2, column 2 must be empty"),
        (
            "2 3/1 1 2 2/..2/...",
            "line 3, column 3: the ghost at row 1, column 3 sees the entrance at time 0",
        ),
        (
            "2 2/1 1 2 2/.4/..",
            "line 3, column 2: expected a cell ('.', '#' or a ghost from 0 to 3), found '4'",
        ),
    ]);
}

#[test]
fn the_strict_reader_names_what_is_untidy() {
    let untidy: [(&[u8], &str); 7] = [
        (b"4\r\n", "line 1, column 2: expected the end of the line, found a CRLF line end"),
        (b"4 \n", "line 1, column 2: expected the end of the line, found a space"),
        (b"04\n", "line 1, column 1: N has a leading zero"),
        (b"4\n\n", "line 2, column 1: row 1 must have 4 cells, but has 0"),
        (b"4\n0\xFF", "line 2, column 2: expected a cell (0, 1, B or E), found the byte 0xFF"),
        (
            b"\xEF\xBB\xBF4\n",
            "line 1, column 1: expected plain ASCII, but the file has a byte-order mark (BOM)",
        ),
        (
            b"4\nBBB0\n0000\n0000\nEEE0",
            "line 5, column 5: expected a newline after the last row, found the end of the input",
        ),
    ];
    for (input, message) in untidy {
        assert_eq!((LOG.strict)(input).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_place_counts_the_blanks_that_were_skipped() {
    let error = (HAUNTED.lenient)("2 3\n1 1 2 2\n\n .\u{A0}. 2\n. . .".as_bytes()).unwrap_err();
    assert_eq!(error.place.to_string(), "line 4, column 6");
}

#[test]
fn the_byte_limit_is_exact() {
    let mut input = text(LOG.sample).into_bytes();
    input.resize(MAX_INPUT_BYTES, b' ');
    assert!((LOG.lenient)(&input).is_ok());
    input.push(b' ');
    assert!((LOG.lenient)(&input).unwrap_err().cause.contains("over 1048576 bytes"));
}

#[test]
fn every_one_byte_edit_is_read_or_refused() {
    LOG.check_one_byte_edits();
    HAUNTED.check_one_byte_edits();
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_bytes_are_read_or_refused(cut in 0..30_usize, noise: Vec<u8>) {
        LOG.check_any_bytes(&[&text(LOG.sample).as_bytes()[..cut], &noise].concat());
        HAUNTED.check_any_bytes(&[&text(HAUNTED.sample).as_bytes()[..cut], &noise].concat());
    }

    #[test]
    fn a_written_map_reads_back(log in crate::log::maps(), haunted in crate::haunted::maps()) {
        prop_assert_eq!((LOG.strict)(log.to_string().as_bytes()), Ok(log));
        prop_assert_eq!((HAUNTED.strict)(haunted.to_string().as_bytes()), Ok(haunted));
    }
}
