//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::limits::{LimitsYaml, unknown_limits};
use super::version::Version;
use crate::formats::layout::programs_in;
use crate::formats::values::line_of_key;
use crate::formats::yaml::{Yaml, keys_outside, scalar, words};
use crate::model::{Check, Finding, ProblemLimits};
use crate::util::{Error, Result, files, text};

pub(crate) const PACKAGE_FILE: &str = "problem.yaml";

const COMMON_KEYS: &[&str] = &[
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "source",
    "license",
    "rights_owner",
    "limits",
    "keywords",
];
const LEGACY_KEYS: &[&str] =
    &["author", "source_url", "validation", "validator_flags", "grading", "scoring"];
const KEYS_2025: &[&str] =
    &["credits", "version", "embargo_until", "languages", "allow_file_writing", "constants"];
const TYPES: &[&str] = &["pass-fail", "scoring", "interactive", "multi-pass"];
const VALIDATIONS: &[&str] = &["default", "custom", "interactive", "score", "multi-pass"];

#[derive(Clone, Debug)]
pub(crate) struct Package {
    pub(crate) version: Version,
    /// The version of the group files, which in real packages lags behind.
    pub(crate) group_version: Version,
    pub(crate) is_scored: bool,
    pub(crate) is_interactive: bool,
    /// The most passes of a multi-pass problem; 1 for any other.
    pub(crate) passes: u32,
    pub(crate) lower_is_better: bool,
    pub(crate) output_validators: Vec<PathBuf>,
    pub(crate) validator_flags: Vec<String>,
    pub(crate) constants: BTreeMap<String, String>,
    pub(crate) limits: ProblemLimits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemYaml {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    constants: Option<BTreeMap<String, Value>>,
    limits: Option<LimitsYaml>,
}

impl Package {
    pub(crate) fn read(folder: &Path, notes: &mut Vec<Finding>) -> Result<Self> {
        let path = folder.join(PACKAGE_FILE);
        let yaml = Yaml::read(&path)?;
        let keys: ProblemYaml = yaml.parse()?;
        let version = version_of(&yaml, &keys)?;
        notes.extend(unknown_keys(&yaml, version)?);
        notes.extend(unknown_limits(&yaml, version)?);
        let kinds = kinds_of(&yaml, &keys)?;
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        let limits = keys.limits.unwrap_or_default();
        let constant =
            |(name, value): (String, Value)| (name, scalar(value.get("value").unwrap_or(&value)));
        let package = Self {
            version,
            group_version: group_version(folder, version, notes),
            is_scored: is("scoring"),
            is_interactive: is("interactive"),
            passes: if is("multi-pass") { limits.validation_passes.unwrap_or(2).max(2) } else { 1 },
            lower_is_better: keys.grading["objective"] == "min",
            output_validators: output_validators(
                folder,
                version == Version::V2025 || is("custom"),
                notes,
            )?,
            validator_flags: words(&keys.validator_flags),
            constants: keys.constants.unwrap_or_default().into_iter().map(constant).collect(),
            limits: limits.to_model(version).map_err(|error| yaml.locate("limits", error))?,
        };
        if package.output_validators.is_empty()
            && (is("custom") || package.is_interactive || package.passes > 1)
        {
            let folder = version.output_validator_folder();
            let cause =
                format!("this kind of problem needs a program in {folder}/, and there is none");
            return Err(Error::bad_file(&path, cause));
        }
        Ok(package)
    }
}

fn version_of(yaml: &Yaml<'_>, keys: &ProblemYaml) -> Result<Version> {
    match &*scalar(&keys.problem_format_version) {
        "" | "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2025-09" | "2023-07" | "2023-07-draft" | "2025-09-draft" => Ok(Version::V2025),
        other => {
            let cause =
                format!("format `{}` is not supported; legacy and 2025-09 are", text::line(other));
            Err(yaml.refuse("problem_format_version", cause))
        }
    }
}

fn unknown_keys(yaml: &Yaml<'_>, version: Version) -> Result<Vec<Finding>> {
    let known =
        [COMMON_KEYS, if version == Version::Legacy { LEGACY_KEYS } else { KEYS_2025 }].concat();
    Ok(keys_outside(&yaml.parse()?, &known).map(|key| yaml.unknown_key(key, &known)).collect())
}

/// The words of `type` and `validation`, which between them say what kind of problem it is.
fn kinds_of(yaml: &Yaml<'_>, keys: &ProblemYaml) -> Result<Vec<String>> {
    let (types, validations) = (words(&keys.kind), words(&keys.validation));
    if let Some(word) = types.iter().find(|word| !TYPES.contains(&word.as_str())) {
        let hint = text::suggest(word, TYPES);
        return Err(yaml.refuse(
            "type",
            format!("problems of type `{}` are not supported{hint}", text::line(word)),
        ));
    }
    if let Some(word) = validations.iter().find(|word| !VALIDATIONS.contains(&word.as_str())) {
        let hint = text::suggest(word, VALIDATIONS);
        return Err(yaml.refuse(
            "validation",
            format!("validation `{}` is not supported{hint}", text::line(word)),
        ));
    }
    Ok([types, validations].concat())
}

fn group_version(folder: &Path, declared: Version, notes: &mut Vec<Finding>) -> Version {
    if declared == Version::Legacy {
        return declared;
    }
    let has_legacy_keys = |path: &PathBuf| {
        let text = files::read_text(path, files::MIB).unwrap_or_default();
        ["on_reject", "grader_flags", "accept_score", "range"]
            .iter()
            .any(|key| line_of_key(&text, key).is_some())
    };
    let paths = ["data/testdata.yaml", "data/secret/testdata.yaml"].map(|name| folder.join(name));
    let Some(path) = paths.into_iter().find(has_legacy_keys) else { return declared };
    let message = "the package declares 2025-09, but its groups are in the legacy format and are read as such";
    notes.push(Finding::warning(Check::Configuration, &path, message));
    Version::Legacy
}

fn output_validators(
    folder: &Path,
    are_used: bool,
    notes: &mut Vec<Finding>,
) -> Result<Vec<PathBuf>> {
    let single = folder.join(Version::V2025.output_validator_folder());
    let found = match &files::entries(&single)?[..] {
        [] => programs_in(&folder.join(Version::Legacy.output_validator_folder()))?,
        [nested] if nested.is_dir() => vec![nested.clone()],
        _ => vec![single],
    };
    if !are_used && let Some(unused) = found.first() {
        let message = "it is not used, since problem.yaml does not say `validation: custom`";
        notes.push(Finding::warning(Check::Configuration, unused, message));
        return Ok(Vec::new());
    }
    Ok(found)
}
