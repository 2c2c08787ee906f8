//! `problem.yaml` of an ICPC package, legacy or 2025-09.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::config::{Mebibytes, Seconds, line_of_key};
use super::yaml::{OtherKeys, Yaml, scalar, words};
use crate::error::{Error, Result};
use crate::report::{Check, Finding};
use crate::{files, text};

pub(crate) const PACKAGE_FILE: &str = "problem.yaml";

const COMMON_KEYS: &str =
    "problem_format_version type name uuid source license rights_owner limits keywords";
const LEGACY_KEYS: &str = "author source_url validation validator_flags grading scoring";
const MODERN_KEYS: &str = "credits version embargo_until languages allow_file_writing constants";
const COMMON_LIMITS: &str = "memory output code compilation_time compilation_memory validation_time validation_memory validation_output";
const LEGACY_LIMITS: &str = "time_multiplier time_safety_margin";
const MODERN_LIMITS: &str = "time_limit time_multipliers time_resolution validation_passes";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Legacy,
    /// 2025-09, and its draft.
    Modern,
}

#[derive(Clone, Debug)]
pub(crate) struct Package {
    pub(crate) format: Format,
    /// The format of the group files, which in real packages lags behind.
    pub(crate) group_format: Format,
    pub(crate) scoring: bool,
    pub(crate) interactive: bool,
    /// The most passes of a multi-pass problem; 1 for any other.
    pub(crate) passes: u32,
    /// Whether a lower score is the better one.
    pub(crate) minimises: bool,
    pub(crate) checkers: Vec<PathBuf>,
    pub(crate) checker_flags: Vec<String>,
    pub(crate) constants: BTreeMap<String, String>,
    pub(crate) limits: PackageLimits,
    pub(crate) timing: Timing,
}

/// How the time limit relates to the submissions' times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// The limit is at least this many times the slowest accepted run.
    pub(crate) headroom: f64,
    /// A submission that must time out takes at least this many times the limit.
    pub(crate) overshoot: f64,
    pub(crate) resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self { headroom: 2.0, overshoot: 1.5, resolution: Duration::from_secs(1) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    constants: Option<BTreeMap<String, Value>>,
    limits: Option<PackageLimits>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct PackageLimits {
    pub(crate) time_limit: Option<Seconds>,
    pub(crate) memory: Option<Mebibytes>,
    pub(crate) output: Option<Mebibytes>,
    pub(crate) compilation_time: Option<Seconds>,
    pub(crate) compilation_memory: Option<Mebibytes>,
    pub(crate) validation_time: Option<Seconds>,
    pub(crate) validation_memory: Option<Mebibytes>,
    pub(crate) validation_output: Option<Mebibytes>,
    validation_passes: Option<u32>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<Seconds>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

#[derive(Default, Deserialize)]
struct LimitKeys {
    limits: Option<OtherKeys>,
}

impl Package {
    pub(super) fn read(folder: &Path, notes: &mut Vec<Finding>) -> Result<Self> {
        let path = folder.join(PACKAGE_FILE);
        let yaml = Yaml::read(&path)?;
        let written: Written = yaml.parse()?;
        let format = match &*scalar(&written.problem_format_version) {
            "" | "legacy" | "legacy-icpc" => Format::Legacy,
            "2025-09" | "2023-07" | "2023-07-draft" | "2025-09-draft" => Format::Modern,
            other => {
                let cause = format!(
                    "format `{}` is not supported; legacy and 2025-09 are",
                    text::line(other)
                );
                return Err(yaml.refuse("problem_format_version", cause));
            }
        };
        let (keys, limit_keys) = if format == Format::Legacy {
            (LEGACY_KEYS, LEGACY_LIMITS)
        } else {
            (MODERN_KEYS, MODERN_LIMITS)
        };
        notes.extend(yaml.unknown_keys(&yaml.parse()?, &format!("{COMMON_KEYS} {keys}")));
        let present = yaml.parse::<LimitKeys>()?.limits.unwrap_or_default();
        let honoured = |note: Finding| Finding {
            message: note.message.replace(
                "unknown key `time_limit` is ignored",
                "`time_limit` is not part of the legacy format, but is used",
            ),
            ..note
        };
        notes.extend(
            yaml.unknown_keys(&present, &format!("{COMMON_LIMITS} {limit_keys}"))
                .into_iter()
                .map(honoured),
        );

        let (kinds, validation) = (words(&written.kind), words(&written.validation));
        let known_kinds = ["pass-fail", "scoring", "interactive", "multi-pass"];
        if let Some(kind) = kinds.iter().find(|kind| !known_kinds.contains(&kind.as_str())) {
            return Err(yaml.refuse(
                "type",
                format!(
                    "problems of type `{}` are not supported{}",
                    text::line(kind),
                    text::suggest(kind, known_kinds)
                ),
            ));
        }
        let known_validation = ["default", "custom", "interactive", "score", "multi-pass"];
        if let Some(word) =
            validation.iter().find(|word| !known_validation.contains(&word.as_str()))
        {
            return Err(yaml.refuse(
                "validation",
                format!(
                    "validation `{}` is not supported{}",
                    text::line(word),
                    text::suggest(word, known_validation)
                ),
            ));
        }
        let is = |trait_name: &str| kinds.iter().chain(&validation).any(|word| word == trait_name);
        let limits = written.limits.unwrap_or_default();
        let constant =
            |(name, value): (String, Value)| (name, scalar(value.get("value").unwrap_or(&value)));
        Ok(Self {
            format,
            group_format: if format == Format::Modern && has_legacy_groups(folder, notes) {
                Format::Legacy
            } else {
                format
            },
            scoring: is("scoring"),
            interactive: is("interactive"),
            passes: if is("multi-pass") { limits.validation_passes.unwrap_or(2).max(2) } else { 1 },
            minimises: written.grading["objective"] == "min",
            checkers: checkers(folder, format == Format::Modern || is("custom"), notes)?,
            checker_flags: words(&written.validator_flags),
            constants: written.constants.unwrap_or_default().into_iter().map(constant).collect(),
            timing: timing(format, &limits)
                .ok_or_else(|| yaml.refuse("limits", "a time multiplier must be from 1 to 1000"))?,
            limits,
        })
        .and_then(|package| package.with_its_checker(is("custom"), &yaml))
    }

    fn with_its_checker(self, is_custom: bool, yaml: &Yaml<'_>) -> Result<Self> {
        if self.checkers.is_empty() && (is_custom || self.interactive || self.passes > 1) {
            let folder = if self.format == Format::Legacy {
                "output_validators"
            } else {
                "output_validator"
            };
            return Err(Error::in_file(
                yaml.path,
                format_args!(
                    "this kind of problem needs a program in {folder}/, and there is none"
                ),
            ));
        }
        Ok(self)
    }
}

fn has_legacy_groups(folder: &Path, notes: &mut Vec<Finding>) -> bool {
    let is_legacy = |path: &PathBuf| {
        let text = files::read_text(path, files::MIB).unwrap_or_default();
        ["on_reject", "grader_flags", "accept_score", "range"]
            .iter()
            .any(|key| line_of_key(&text, key).is_some())
    };
    let found = ["data/testdata.yaml", "data/secret/testdata.yaml"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(is_legacy);
    let message = "the package declares 2025-09, but its groups are in the legacy format and are read as such";
    notes.extend(found.iter().map(|path| Finding::warning(Check::Configuration, path, message)));
    found.is_some()
}

fn timing(format: Format, limits: &PackageLimits) -> Option<Timing> {
    let usual = Timing::default();
    let multipliers = limits.time_multipliers.unwrap_or_default();
    let timing = match format {
        Format::Legacy => Timing {
            headroom: limits.time_multiplier.unwrap_or(5.0),
            overshoot: limits.time_safety_margin.unwrap_or(2.0),
            ..usual
        },
        Format::Modern => Timing {
            headroom: multipliers.ac_to_time_limit.unwrap_or(usual.headroom),
            overshoot: multipliers.time_limit_to_tle.unwrap_or(usual.overshoot),
            resolution: limits.time_resolution.map_or(usual.resolution, |resolution| resolution.0),
        },
    };
    [timing.headroom, timing.overshoot]
        .iter()
        .all(|factor| (1.0..=1000.0).contains(factor))
        .then_some(timing)
}

fn checkers(folder: &Path, are_used: bool, notes: &mut Vec<Finding>) -> Result<Vec<PathBuf>> {
    let single = folder.join("output_validator");
    let found = match &files::entries(&single)?[..] {
        [] => files::entries(&folder.join("output_validators"))?
            .into_iter()
            .filter(|path| !is_support_file(path))
            .collect(),
        [nested] if nested.is_dir() => vec![nested.clone()],
        _ => vec![single],
    };
    if let (false, Some(unused)) = (are_used, found.first()) {
        notes.push(Finding::warning(
            Check::Configuration,
            unused,
            "it is not used, since problem.yaml does not say `validation: custom`",
        ));
        return Ok(Vec::new());
    }
    Ok(found)
}

/// A header or a note that lies among programs.
pub(crate) fn is_support_file(path: &Path) -> bool {
    !path.is_dir()
        && matches!(&*files::extension_of(path), "h" | "hpp" | "hh" | "md" | "txt" | "yaml")
}
