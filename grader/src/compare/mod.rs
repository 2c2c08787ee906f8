//! The default comparison of a program's output with the answer.

mod diff;

use countercase_solver::Place;

pub(crate) use diff::{Change, DiffLine, diff};

use crate::text;

const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) ignore_case: bool,
    /// Every run of whitespace must be the same too.
    pub(crate) space_sensitive: bool,
    pub(crate) absolute: Option<f64>,
    pub(crate) relative: Option<f64>,
}

/// The first difference.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub(crate) message: String,
    expected_at: usize,
    actual_at: usize,
}

impl Comparison {
    /// Reads the flags of the ICPC default output validator.
    pub(crate) fn from_flags(flags: &[String]) -> Result<Self, String> {
        const KNOWN: [&str; 5] = [
            "case_sensitive",
            "space_change_sensitive",
            "float_tolerance",
            "float_absolute_tolerance",
            "float_relative_tolerance",
        ];
        let mut comparison = Self { ignore_case: true, ..Self::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || {
                flags
                    .next()
                    .and_then(|value| value.parse().ok())
                    .ok_or(format!("`{flag}` needs a number"))
            };
            match flag.as_str() {
                "case_sensitive" => comparison.ignore_case = false,
                "space_change_sensitive" => comparison.space_sensitive = true,
                "float_absolute_tolerance" => comparison.absolute = Some(tolerance()?),
                "float_relative_tolerance" => comparison.relative = Some(tolerance()?),
                "float_tolerance" => comparison = comparison.with_tolerance(tolerance()?)?,
                _ => {
                    return Err(format!(
                        "the default comparison has no flag `{}`{}",
                        text::line(flag),
                        text::suggest(flag, KNOWN)
                    ));
                }
            }
        }
        comparison.checked()
    }

    /// The flags that [`Comparison::from_flags`] reads back.
    pub(crate) fn flags(&self) -> Vec<String> {
        let switches = [
            (!self.ignore_case, "case_sensitive"),
            (self.space_sensitive, "space_change_sensitive"),
        ];
        let mut flags: Vec<_> =
            switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.to_owned()).collect();
        for (flag, tolerance) in [
            ("float_absolute_tolerance", self.absolute),
            ("float_relative_tolerance", self.relative),
        ] {
            flags.extend(
                tolerance
                    .into_iter()
                    .flat_map(|tolerance| [flag.to_owned(), tolerance.to_string()]),
            );
        }
        flags
    }

    pub(crate) fn with_tolerance(self, tolerance: f64) -> Result<Self, String> {
        Self { absolute: Some(tolerance), relative: Some(tolerance), ..self }.checked()
    }

    fn checked(self) -> Result<Self, String> {
        let relative = self.relative.filter(|tolerance| !(0.0..1.0).contains(tolerance));
        match relative.or(self.absolute.filter(|tolerance| !(0.0..=10.0).contains(tolerance))) {
            Some(absurd) if absurd > 1.0 && absurd.is_finite() => Err(format!(
                "a tolerance of {absurd:e} accepts nearly anything; did you mean {:e}?",
                absurd.recip()
            )),
            Some(absurd) => {
                Err(format!("a tolerance must be at least 0 and less than 1, not {absurd}"))
            }
            None => Ok(self),
        }
    }

    pub(crate) fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let (mut answer, mut output) =
            (Reader { text: expected, at: 0 }, Reader { text: actual, at: 0 });
        loop {
            let (mut expected_at, mut actual_at) = (answer.at, output.at);
            let (mut wanted, mut got) = (answer.take(true), output.take(true));
            let mut cause = if self.space_sensitive && wanted != got {
                let alike = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
                (expected_at, actual_at) = (expected_at + alike, actual_at + alike);
                Some(format!("expected whitespace {}, got {}", quoted(wanted), quoted(got)))
            } else {
                None
            };
            if cause.is_none() {
                (expected_at, actual_at) = (answer.at, output.at);
                (wanted, got) = (answer.take(false), output.take(false));
                cause = self.difference(wanted, got);
            }
            if let Some(cause) = cause {
                let message = match actual.trim_ascii() {
                    [] if !wanted.trim_ascii().is_empty() => {
                        format!("no output; expected {}", quoted(wanted))
                    }
                    _ => format!("line {}: {cause}", Place::of_offset(actual, actual_at).line),
                };
                return Some(Mismatch { message, expected_at, actual_at });
            }
            if wanted.is_empty() {
                return None;
            }
        }
    }

    fn difference(&self, wanted: &[u8], got: &[u8]) -> Option<String> {
        if wanted == got || self.ignore_case && wanted.eq_ignore_ascii_case(got) {
            return None;
        }
        let has_tolerance = self.absolute.or(self.relative).is_some();
        let remark = match has_tolerance.then(|| number(wanted).zip(number(got))).flatten() {
            Some((wanted, got)) => {
                let error = (wanted - got).abs();
                if self.absolute.is_some_and(|most| error <= most)
                    || self.relative.is_some_and(|most| error <= most * wanted.abs())
                {
                    return None;
                }
                format!(" (off by {error:.2e})")
            }
            None if got.starts_with(BOM) => {
                " (the output starts with a byte-order mark, BOM)".into()
            }
            None if wanted.eq_ignore_ascii_case(got) => " (letter case matters)".into(),
            None => String::new(),
        };
        Some(match (wanted, got) {
            ([], _) => format!("expected the end of the output, got {}{remark}", quoted(got)),
            (_, []) => format!("the output ends where {} was expected", quoted(wanted)),
            _ => format!("expected {}, got {}{remark}", quoted(wanted), quoted(got)),
        })
    }
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    /// The next run of whitespace, or of anything else.
    fn take(&mut self, whitespace: bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length =
            rest.iter().position(|&byte| is_space(byte) != whitespace).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | 0x09..=0x0D)
}

/// `nan` and `inf` are text: as numbers they would pass for anything, or let anything pass.
fn number(token: &[u8]) -> Option<f64> {
    std::str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn quoted(token: &[u8]) -> String {
    format!("`{}`", text::line(&text::head(token, 40)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(flags: &str, expected: &str, actual: &str) -> Option<String> {
        let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
        let found = Comparison::from_flags(&flags)
            .unwrap()
            .mismatch(expected.as_bytes(), actual.as_bytes());
        found.map(|mismatch| mismatch.message)
    }

    #[test]
    fn spacing_and_case_count_only_when_asked_for() {
        assert_eq!(verdict("", "GG\n1\n", " gg\r\n\x0b1 "), None);
        assert_eq!(
            verdict("case_sensitive", "GG\n", "gg\n").unwrap(),
            "line 1: expected `GG`, got `gg` (letter case matters)"
        );
        assert_eq!(
            verdict("space_change_sensitive", "1\n", "1\r\n").unwrap(),
            "line 1: expected whitespace `\\n`, got `\\r\\n`"
        );
        assert_eq!(
            verdict("", "1\n", "1\n2\n").unwrap(),
            "line 2: expected the end of the output, got `2`"
        );
        assert_eq!(verdict("", "1\n", "\n").unwrap(), "no output; expected `1`");
        assert!(verdict("", "10\n", "\u{FEFF}10\n").unwrap().contains("BOM"));
    }

    #[test]
    fn either_tolerance_suffices_and_only_for_finite_numbers() {
        assert_eq!(verdict("float_tolerance 1e-6", "1000000 0", "1000000.5 -.1e-6"), None);
        assert!(verdict("float_absolute_tolerance 1e-6", "1000000", "1000000.5").is_some());
        assert!(verdict("float_relative_tolerance 1e-6", "0", "1e-9").is_some());
        assert!(verdict("", "1", "1.0").is_some());
        for (expected, actual) in
            [("1.0", "nan"), ("inf", "0"), ("1e999", "0"), ("1.0", "1.0x"), ("nan", "1")]
        {
            assert!(
                verdict("float_tolerance 0.5", expected, actual).is_some(),
                "{expected} {actual}"
            );
        }
    }

    #[test]
    fn absurd_tolerances_and_unknown_flags_are_refused() {
        let refusal =
            |flags: [&str; 2]| Comparison::from_flags(&flags.map(String::from)).unwrap_err();
        assert!(refusal(["float_tolerance", "1e6"]).contains("did you mean 1e-6?"));
        assert!(refusal(["float_absolute_tolerance", "nan"]).contains("at least 0"));
        assert!(refusal(["float_tolerence", "1e-6"]).contains("did you mean `float_tolerance`?"));
    }
}
