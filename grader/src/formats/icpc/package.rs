//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::comparison::read_comparison;
use super::constants::read_constants;
use super::limits::{read_limits, read_passes};
use super::programs::{Programs, keep_first};
use super::version::Version;
use crate::build::with_constants;
use crate::formats::time_limit::read_time_limit;
use crate::formats::values::line_of_key;
use crate::formats::yaml::{Node, parse_yaml, read_yaml};
use crate::model::{Check, Comparison, Finding, ProblemLimits};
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
const KEYS_2025: &[&str] = &[
    "credits",
    "version",
    "embargo_until",
    "languages",
    "allow_file_writing",
    "constants",
    "ans_is_output",
];
const TYPES: &[&str] = &["pass-fail", "scoring", "interactive", "multi-pass"];
const VALIDATIONS: &[&str] = &["default", "custom", "interactive", "score", "multi-pass"];
/// These count in either version.
const BORROWED_KEYS: &[&str] =
    &["validation", "validator_flags", "grading", "scoring", "languages", "constants"];

#[derive(Clone, Debug)]
pub(crate) struct Package {
    pub(crate) version: Version,
    /// The version of the group files, which in real packages lags behind.
    pub(super) group_version: Version,
    pub(super) is_scored: bool,
    /// Its output validator gives each case its score.
    pub(super) has_custom_scores: bool,
    pub(crate) is_interactive: bool,
    /// The most passes of a multi-pass problem; 1 for any other.
    pub(crate) passes: u32,
    pub(super) lower_is_better: bool,
    pub(super) programs: Programs,
    pub(super) validator_flags: Vec<String>,
    /// What `validator_flags` make of the default comparison.
    pub(super) comparison: Comparison,
    pub(super) languages: Vec<String>,
    pub(crate) constants: BTreeMap<String, String>,
    pub(super) limits: ProblemLimits,
    /// BAPCtools can say that the answers are only for the checker, and no solution writes them.
    pub(crate) answer_is_output: bool,
    /// The group files that a plan is going to write, by their folders.
    pub(super) planned_groups: BTreeMap<PathBuf, Node>,
}

impl Package {
    pub(crate) fn read(folder: &Path, notes: &mut Vec<Finding>) -> Result<Self> {
        let file = read_yaml(&folder.join(PACKAGE_FILE))?;
        let version = file.read("problem_format_version", version_of)?.unwrap_or(Version::Legacy);
        let own_keys = if version == Version::Legacy { LEGACY_KEYS } else { KEYS_2025 };
        notes.extend(file.unknown_keys(&[COMMON_KEYS, own_keys].concat(), BORROWED_KEYS)?);
        let mut limits = read_limits(&file, version, notes)?;
        limits.stated.time = read_time_limit(folder, limits.stated.time, notes)?;
        let kinds = kinds_of(&file, notes)?;
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        let mut package = Self {
            version,
            group_version: group_version(folder, version, notes),
            is_scored: is("scoring"),
            has_custom_scores: is("score"),
            is_interactive: is("interactive"),
            passes: if is("multi-pass") { read_passes(&file)? } else { 1 },
            lower_is_better: is_lower_better(&file, notes)?,
            programs: Programs::find(folder, notes)?,
            validator_flags: file.read("validator_flags", Node::words)?.unwrap_or_default(),
            comparison: Comparison { ignore_case: true, ..Comparison::default() },
            languages: languages(&file)?,
            constants: read_constants(&file, notes)?,
            limits,
            answer_is_output: file.read("ans_is_output", Node::boolean)?.unwrap_or(true),
            planned_groups: BTreeMap::new(),
        };
        package.settle_output_validators(folder, is("custom"), notes)?;
        if let Some(node) = file.get("validator_flags")
            && package.programs.output_validators.is_empty()
        {
            package.comparison = read_comparison(&package.validator_flags, node, version, notes)?;
        }
        Ok(package)
    }

    /// Lets `keys`, which will be written to `path` as `text`, count in place of what is there now.
    pub(crate) fn plan_group_file(&mut self, path: &Path, keys: Node, text: &str) -> Result<()> {
        let filled = with_constants(text, &self.constants);
        let keys = if filled == text { keys } else { parse_yaml(path, &filled)? };
        self.planned_groups.insert(files::folder_of(path).into(), keys);
        Ok(())
    }

    /// Keeps those that this kind of problem runs.
    fn settle_output_validators(
        &mut self,
        folder: &Path,
        is_custom: bool,
        notes: &mut Vec<Finding>,
    ) -> Result<()> {
        let found = &mut self.programs.output_validators;
        let is_talking = self.is_interactive || self.passes > 1;
        if found.is_empty() && (is_custom || is_talking) {
            let name = self.version.output_validator_folder();
            let cause =
                format!("this kind of problem needs a program in {name}/, and there is none");
            return Err(Error::bad_file(&folder.join(PACKAGE_FILE), cause));
        }
        if is_talking {
            keep_first(found, 1, "this kind of problem runs only one output validator", notes);
        } else if self.version == Version::Legacy && !is_custom {
            keep_first(found, 0, "problem.yaml does not say `validation: custom`", notes);
        }
        Ok(())
    }
}

fn version_of(node: &Node) -> Result<Version> {
    match node.text()? {
        "" | "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2025-09" | "2023-07" | "2023-07-draft" | "2025-09-draft" => Ok(Version::V2025),
        other => Err(node.refuse(format!(
            "format `{}` is not supported; legacy and 2025-09 are",
            text::line(other)
        ))),
    }
}

/// The words of `type` and `validation`, which between them say what kind of problem it is.
fn kinds_of(file: &Node, notes: &mut Vec<Finding>) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    for (key, known, rivals) in [
        ("type", TYPES, ["pass-fail", "scoring"]),
        ("validation", VALIDATIONS, ["default", "custom"]),
    ] {
        let Some(node) = file.get(key) else { continue };
        let words = node.words()?;
        if let Some(word) = words.iter().find(|word| !known.contains(&word.as_str())) {
            let (shown, hint) = (text::line(word), text::suggest(word, known));
            return Err(node.refuse(match key {
                "type" => format!("problems of type `{shown}` are not supported{hint}"),
                _ => format!("validation `{shown}` is not supported{hint}"),
            }));
        }
        kinds.extend(words);
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        let [one, other] = rivals;
        if is(one) && is(other) {
            return Err(node.refuse(format!("`{key}` cannot be both `{one}` and `{other}`")));
        }
        if is("score") && !is("scoring") {
            notes.push(node.warning("scores are ignored without `type: scoring`"));
        }
    }
    Ok(kinds)
}

fn is_lower_better(file: &Node, notes: &mut Vec<Finding>) -> Result<bool> {
    let Some(keys) = file.get("grading").or(file.get("scoring")) else { return Ok(false) };
    notes.extend(keys.unknown_keys(&["objective", "show_test_data_groups"], &[])?);
    let objective = keys.read("objective", |node| node.choice(&[("min", true), ("max", false)]))?;
    Ok(objective.unwrap_or(false))
}

/// Empty for all. A language with a library, such as `cppgmp`, stands for the language itself.
fn languages(file: &Node) -> Result<Vec<String>> {
    let codes = file.read("languages", Node::words)?.unwrap_or_default();
    if codes.iter().any(|code| code == "all") {
        return Ok(Vec::new());
    }
    let plain = |code: &String| {
        let stripped = ["gmp", "algs4", "numpy"].iter().find_map(|name| code.strip_suffix(name));
        stripped.unwrap_or(code).to_owned()
    };
    Ok(codes.iter().map(plain).collect())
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
