//! Names the option that would accept an output which is wrong only in letter case or in rounding.

use super::compare::{first_mismatch, number, tokens};
use crate::model::Comparison;

/// The strictest is the one that most problems state.
const TOLERANCES: [f64; 6] = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1];
/// An error up to this is taken for rounding, however many digits are printed.
const SURELY_ROUNDING: f64 = 1e-4;

/// Words to put after the first difference.
pub(super) fn near_miss_hint(
    comparison: &Comparison,
    expected: &[u8],
    actual: &[u8],
) -> Option<String> {
    let accepts = |looser: Comparison| first_mismatch(&looser, expected, actual).is_none();
    if !comparison.ignore_case && accepts(Comparison { ignore_case: true, ..*comparison }) {
        return Some("; the whole output passes with --ignore-case".into());
    }
    let has_tolerance = comparison.absolute.or(comparison.relative).is_some();
    let mut pairs = tokens(expected).zip(tokens(actual));
    if has_tolerance || !pairs.all(|(wanted, got)| wanted == got || is_rounded(wanted, got)) {
        return None;
    }
    let tolerance = TOLERANCES.into_iter().find(|&it| accepts(comparison.with_tolerance(it)))?;
    Some(format!("; only rounding differs, and it passes with --tolerance {tolerance:e}"))
}

fn is_rounded(wanted: &[u8], got: &[u8]) -> bool {
    let (Some(a), Some(b)) = (number(wanted), number(got)) else { return false };
    let is_real = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    let error = (a - b).abs();
    let [places_wanted, places_got] = [wanted, got].map(decimal_places);
    let fewest = places_wanted.min(places_got);
    (is_real(wanted) || is_real(got))
        && (error <= SURELY_ROUNDING * a.abs().max(1.0)
            || fewest > 0 && places_wanted != places_got && error <= 0.5 * 0.1_f64.powi(fewest))
}

fn decimal_places(token: &[u8]) -> i32 {
    let fraction = token.iter().skip_while(|&&byte| byte != b'.').skip(1);
    fraction.take_while(|byte| byte.is_ascii_digit()).take(99).count() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_named_only_if_it_explains_the_whole_output() {
        for (expected, actual, option) in [
            ("YES NO", "Yes no", Some("--ignore-case")),
            ("YES NO", "Yes yes", None),
            ("0.333333333", "0.333333", Some("--tolerance 1e-6")),
            ("2 1234567.891", "2.0 1.23457e+06", Some("--tolerance 1e-5")),
            ("0.666667", "0.67", Some("--tolerance 1e-2")),
            ("0.666667", "0.61", None),
            ("100.5", "101.2", None),
            ("2.4", "2", None),
            ("1000000007", "1000000008", None),
            ("0.5 7", "0.50", None),
        ] {
            let hint =
                near_miss_hint(&Comparison::default(), expected.as_bytes(), actual.as_bytes());
            let named = hint.as_deref().and_then(|hint| hint.split_once("passes with "));
            assert_eq!(named.map(|(_, rest)| rest), option, "{actual}");
        }
    }
}
