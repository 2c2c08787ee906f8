//! The default comparison of a program's output with the answer.

use countercase_solver::Place;

use crate::model::Comparison;
use crate::util::text;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The first difference.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub(crate) message: String,
    pub(super) expected_at: usize,
    pub(super) actual_at: usize,
}

pub(super) fn first_mismatch(
    comparison: &Comparison,
    expected: &[u8],
    actual: &[u8],
) -> Option<Mismatch> {
    if expected == actual {
        return None;
    }
    let mismatch = |expected_at, actual_at, cause: String| {
        let line = Place::of_offset(actual, actual_at).line;
        Mismatch { message: format!("line {line}: {cause}"), expected_at, actual_at }
    };
    let (mut answer, mut output) =
        (Tokens { text: expected, at: 0 }, Tokens { text: actual, at: 0 });
    loop {
        let (expected_at, actual_at) = (answer.at, output.at);
        let (wanted, got) = (answer.take(true), output.take(true));
        if comparison.space_sensitive && wanted != got {
            let alike = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
            let cause = format!("expected whitespace {}, got {}", quoted(wanted), quoted(got));
            return Some(mismatch(expected_at + alike, actual_at + alike, cause));
        }
        let (expected_at, actual_at) = (answer.at, output.at);
        let (wanted, got) = (answer.take(false), output.take(false));
        if let Some(cause) = token_difference(comparison, wanted, got) {
            let mut found = mismatch(expected_at, actual_at, cause);
            if actual.trim_ascii().is_empty() && !wanted.is_empty() {
                found.message = format!("no output; expected {}", quoted(wanted));
            }
            return Some(found);
        }
        if wanted.is_empty() {
            return None;
        }
    }
}

/// The first integer of an accepted output that is not the answer's, in words.
pub(super) fn tolerated_integer(
    comparison: &Comparison,
    expected: &[u8],
    actual: &[u8],
) -> Option<String> {
    if comparison.absolute.or(comparison.relative).is_none() || expected == actual {
        return None;
    }
    let differ = |&(wanted, got): &(&[u8], &[u8])| {
        integer(wanted).zip(integer(got)).is_some_and(|(wanted, got)| wanted != got)
    };
    let (wanted, got) = tokens(expected).zip(tokens(actual)).find(differ)?;
    Some(format!("{} for {}", quoted(got), quoted(wanted)))
}

pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// An integer of any length, in the one way of writing it.
#[derive(PartialEq)]
struct Integer<'a> {
    is_negative: bool,
    digits: &'a str,
}

fn integer(token: &[u8]) -> Option<Integer<'_>> {
    let written = std::str::from_utf8(token).ok()?;
    let unsigned = written.strip_prefix(['+', '-']).unwrap_or(written);
    let digits = unsigned.trim_start_matches('0');
    let is_negative = written.starts_with('-') && !digits.is_empty();
    unsigned.bytes().all(|byte| byte.is_ascii_digit()).then_some(Integer { is_negative, digits })
}

fn token_difference(comparison: &Comparison, wanted: &[u8], got: &[u8]) -> Option<String> {
    if wanted == got || comparison.ignore_case && wanted.eq_ignore_ascii_case(got) {
        return None;
    }
    let remark = if comparison.absolute.or(comparison.relative).is_some()
        && let (Some(wanted), Some(got)) = (number(wanted), number(got))
    {
        let error = (wanted - got).abs();
        if comparison.absolute.is_some_and(|most| error <= most)
            || comparison.relative.is_some_and(|most| error <= most * wanted.abs())
        {
            return None;
        }
        format!(" (off by {error:.2e})")
    } else if got.starts_with(BOM) {
        " (the output starts with a byte-order mark, BOM)".into()
    } else if wanted.eq_ignore_ascii_case(got) {
        " (letter case matters)".into()
    } else {
        String::new()
    };
    Some(match (wanted, got) {
        ([], _) => format!("expected the end of the output, got {}{remark}", quoted(got)),
        (_, []) => format!("the output ends where {} was expected", quoted(wanted)),
        _ => format!("expected {}, got {}{remark}", quoted(wanted), quoted(got)),
    })
}

struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    /// The next run of whitespace, or of anything else.
    fn take(&mut self, whitespace: bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length =
            rest.iter().position(|&byte| is_space(byte) != whitespace).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | 0x09..=0x0D)
}

/// `nan` and `inf` are text: as numbers they would pass for anything, or let anything pass.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn quoted(token: &[u8]) -> String {
    format!("`{}`", text::line(&text::head(token, 40)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKENS: Comparison = Comparison { space_sensitive: false, ..Comparison::EXACT };

    fn message(comparison: Comparison, expected: &str, actual: &str) -> Option<String> {
        first_mismatch(&comparison, expected.as_bytes(), actual.as_bytes())
            .map(|found| found.message)
    }

    #[test]
    fn spacing_and_case_count_only_when_asked_for() {
        assert_eq!(
            message(Comparison { ignore_case: true, ..TOKENS }, "GG\n1\n", " gg\r\n\x0b1 "),
            None
        );
        assert_eq!(
            message(TOKENS, "GG\n", "gg\n").unwrap(),
            "line 1: expected `GG`, got `gg` (letter case matters)"
        );
        assert_eq!(
            message(Comparison::EXACT, "1\n", "1\r\n").unwrap(),
            "line 1: expected whitespace `\\n`, got `\\r\\n`"
        );
        assert_eq!(
            message(TOKENS, "1\n", "1\n2\n").unwrap(),
            "line 2: expected the end of the output, got `2`"
        );
        assert_eq!(message(TOKENS, "1\n", "\n").unwrap(), "no output; expected `1`");
        assert!(message(TOKENS, "10\n", "\u{FEFF}10\n").unwrap().contains("BOM"));
    }

    #[test]
    fn either_tolerance_suffices_and_only_for_finite_numbers() {
        assert_eq!(message(TOKENS.with_tolerance(1e-6), "1000000 0", "1000000.5 -.1e-6"), None);
        assert!(
            message(Comparison { absolute: Some(1e-6), ..TOKENS }, "1000000", "1000000.5")
                .is_some()
        );
        assert!(message(Comparison { relative: Some(1e-6), ..TOKENS }, "0", "1e-9").is_some());
        assert!(message(TOKENS, "1", "1.0").is_some());
        for (expected, actual) in
            [("1.0", "nan"), ("inf", "0"), ("1e999", "0"), ("1.0", "1.0x"), ("nan", "1")]
        {
            assert!(
                message(TOKENS.with_tolerance(0.5), expected, actual).is_some(),
                "{expected} {actual}"
            );
        }
    }

    #[test]
    fn a_tolerated_difference_is_pointed_out_only_between_two_integers() {
        let found = |expected: &str, actual: &str| {
            tolerated_integer(&TOKENS.with_tolerance(1e-6), expected.as_bytes(), actual.as_bytes())
        };
        assert_eq!(
            found("0.5 1000000007", "0.50\n1000000008").unwrap(),
            "`1000000008` for `1000000007`"
        );
        assert!(found(&"9".repeat(50), &format!("{}8", "9".repeat(49))).is_some());
        assert_eq!(found("0 7 1000000007", "-0 +007 1000000007.5"), None);
    }
}
