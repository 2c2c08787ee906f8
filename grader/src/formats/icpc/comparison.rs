//! The flags of the format's default output validator.

use super::version::Version;
use crate::formats::yaml::Node;
use crate::model::{Comparison, Finding};
use crate::util::{Result, refuse, text};

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// `node` is where the flags stand.
pub(super) fn read_comparison(
    flags: &[String],
    node: &Node,
    version: Version,
    notes: &mut Vec<Finding>,
) -> Result<Comparison> {
    let comparison = comparison_from_flags(flags, version).map_err(|error| node.locate(error))?;
    // The format sets no cap, but this one is most likely a lost minus sign.
    if let Some(relative) = comparison.relative.filter(|&relative| relative > 1.0) {
        notes.push(node.warning(format!(
            "a relative tolerance of {relative:e} accepts nearly anything; did you mean {:e}?",
            relative.recip()
        )));
    }
    Ok(comparison)
}

fn comparison_from_flags(flags: &[String], version: Version) -> Result<Comparison> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let Comparison { ignore_case, space_sensitive, absolute, relative } = &mut comparison;
        match flag.as_str() {
            "case_sensitive" => *ignore_case = false,
            "space_change_sensitive" => *space_sensitive = true,
            "float_absolute_tolerance" => set_tolerance([absolute], flag, flags.next(), version)?,
            "float_relative_tolerance" => set_tolerance([relative], flag, flags.next(), version)?,
            "float_tolerance" => set_tolerance([absolute, relative], flag, flags.next(), version)?,
            _ => refuse!(
                "the default comparison has no flag `{}`{}",
                text::line(flag),
                text::suggest(flag, FLAGS)
            ),
        }
    }
    Ok(comparison)
}

/// In the legacy version a later flag replaces an earlier one, as a group's does the package's.
fn set_tolerance<const N: usize>(
    tolerances: [&mut Option<f64>; N],
    flag: &str,
    written: Option<&String>,
    version: Version,
) -> Result<()> {
    let Some(Ok(value)) = written.map(|written| written.parse::<f64>()) else {
        refuse!("`{flag}` needs a number")
    };
    if !(0.0..=f64::MAX).contains(&value) {
        refuse!("`{flag}` needs a finite number of at least 0, not {value}");
    }
    for tolerance in tolerances {
        if tolerance.replace(value).is_some() && version == Version::V2025 {
            refuse!("`{flag}` sets a tolerance that an earlier flag has set");
        }
    }
    Ok(())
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

    fn read_as(version: Version, flags: &str) -> Result<Comparison> {
        let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
        comparison_from_flags(&flags, version)
    }

    fn read(flags: &str) -> Result<Comparison> {
        read_as(Version::V2025, flags)
    }

    #[test]
    fn flags_are_read_and_written_back() {
        let lenient = Comparison { ignore_case: true, ..Comparison::default() };
        for (flags, comparison) in [
            ("", lenient),
            ("case_sensitive space_change_sensitive", Comparison::EXACT),
            ("float_tolerance 1e-6", lenient.with_tolerance(1e-6)),
            ("float_absolute_tolerance 5e3", Comparison { absolute: Some(5e3), ..lenient }),
            ("float_relative_tolerance 1.5", Comparison { relative: Some(1.5), ..lenient }),
        ] {
            assert_eq!(read(flags).unwrap(), comparison);
            assert_eq!(read(&flags_of_comparison(&comparison).join(" ")).unwrap(), comparison);
        }
    }

    #[test]
    fn impossible_tolerances_and_unknown_flags_are_refused() {
        let refusal = |flags| read(flags).unwrap_err().to_string();
        assert!(refusal("float_tolerance -1").contains("at least 0"));
        assert!(refusal("float_absolute_tolerance nan").contains("at least 0"));
        assert!(refusal("float_tolerence 1e-6").contains("did you mean `float_tolerance`?"));
    }

    #[test]
    fn only_the_legacy_version_lets_a_tolerance_be_set_twice() {
        let flags = "float_tolerance 0.5 float_absolute_tolerance 2";
        let legacy = read_as(Version::Legacy, flags).unwrap();
        assert_eq!((legacy.absolute, legacy.relative), (Some(2.0), Some(0.5)));
        assert!(read(flags).unwrap_err().to_string().contains("an earlier flag"));
    }
}
