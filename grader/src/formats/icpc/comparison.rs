//! The flags of the format's default output validator.

use crate::model::Comparison;
use crate::util::{Result, refuse, text};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

pub(super) fn comparison_from_flags(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || match flags.next().map(|value| value.parse()) {
            Some(Ok(tolerance)) => Ok(tolerance),
            _ => refuse!("`{flag}` needs a number"),
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.space_sensitive = true,
            "float_absolute_tolerance" => comparison.absolute = Some(tolerance()?),
            "float_relative_tolerance" => comparison.relative = Some(tolerance()?),
            "float_tolerance" => comparison = comparison.with_tolerance(tolerance()?).checked()?,
            _ => refuse!(
                "the default comparison has no flag `{}`{}",
                text::line(flag),
                text::suggest(flag, FLAGS)
            ),
        }
    }
    comparison.checked()
}

/// The flags that [`comparison_from_flags`] reads back.
pub(super) fn flags_of_comparison(comparison: &Comparison) -> Vec<String> {
    let mut flags = Vec::new();
    if !comparison.ignore_case {
        flags.push("case_sensitive".into());
    }
    if comparison.space_sensitive {
        flags.push("space_change_sensitive".into());
    }
    if let Some(tolerance) = comparison.absolute {
        flags.extend(["float_absolute_tolerance".into(), tolerance.to_string()]);
    }
    if let Some(tolerance) = comparison.relative {
        flags.extend(["float_relative_tolerance".into(), tolerance.to_string()]);
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &str) -> Result<Comparison> {
        comparison_from_flags(&flags.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn flags_are_read_and_written_back() {
        let lenient = Comparison { ignore_case: true, ..Comparison::default() };
        for (flags, comparison) in [
            ("", lenient),
            ("case_sensitive space_change_sensitive", Comparison::EXACT),
            ("float_tolerance 1e-6", lenient.with_tolerance(1e-6)),
            ("float_absolute_tolerance 2", Comparison { absolute: Some(2.0), ..lenient }),
            ("float_relative_tolerance .5", Comparison { relative: Some(0.5), ..lenient }),
        ] {
            assert_eq!(read(flags).unwrap(), comparison);
            assert_eq!(
                comparison_from_flags(&flags_of_comparison(&comparison)).unwrap(),
                comparison
            );
        }
    }

    #[test]
    fn absurd_tolerances_and_unknown_flags_are_refused() {
        let refusal = |flags| read(flags).unwrap_err().to_string();
        assert!(refusal("float_tolerance 1e6").contains("did you mean 1e-6?"));
        assert!(refusal("float_absolute_tolerance nan").contains("at least 0"));
        assert!(refusal("float_tolerence 1e-6").contains("did you mean `float_tolerance`?"));
    }
}
