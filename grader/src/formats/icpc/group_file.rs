//! `testdata.yaml`, `test_group.yaml` and the files of single cases, and what they mean for a case.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::comparison::comparison_from_flags;
use super::package::Package;
use super::version::Version;
use crate::build::with_constants;
use crate::formats::yaml::{Yaml, keys_outside, scalar, words};
use crate::model::{
    Aggregation, CaseSettings, Check, Finding, GraderRule, OTHER_GRADER_FLAGS, SCORE_FLAGS,
    SubtaskRule, VERDICT_FLAGS, ValidatorArguments,
};
use crate::util::{Result, text};

const LEGACY_KEYS: &[&str] = &[
    "on_reject",
    "grading",
    "grader_flags",
    "input_validator_flags",
    "output_validator_flags",
    "accept_score",
    "reject_score",
    "range",
];
const KEYS_2025: &[&str] = &[
    "max_score",
    "score_aggregation",
    "require_pass",
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupYaml {
    on_reject: Option<OnReject>,
    grading: Option<Grading>,
    grader_flags: Option<Value>,
    accept_score: Option<Value>,
    reject_score: Option<Value>,
    range: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    args: Option<Value>,
    max_score: Option<Value>,
    score_aggregation: Option<Aggregation>,
    require_pass: Value,
    /// How a draft of 2025-09 wrote the scoring keys.
    scoring: Option<DraftScoring>,
}

#[derive(Deserialize)]
struct DraftScoring {
    score: Option<Value>,
    aggregation: Option<Aggregation>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Grading {
    Default,
    Custom,
}

/// The settings in force in one folder of `data/`.
#[derive(Clone, Debug)]
pub(super) struct FolderSettings {
    pub(super) case: CaseSettings,
    pub(super) grader: GraderRule,
    /// Set only in a folder with its own file; it is not inherited.
    pub(super) subtask: Option<SubtaskRule>,
}

impl FolderSettings {
    /// What `problem.yaml` alone gives.
    pub(super) fn of_package(package: &Package) -> Result<Self> {
        let flags =
            if package.output_validators.is_empty() { &package.validator_flags[..] } else { &[] };
        let case = CaseSettings {
            comparison: comparison_from_flags(flags)?,
            checker_arguments: package.validator_flags.clone(),
            ..CaseSettings::default()
        };
        let grader = GraderRule {
            breaks_on_reject: true,
            custom_grader: false,
            grader_flags: Vec::new(),
            accept_score: 1.0,
            reject_score: 0.0,
            lowest: None,
            highest: None,
        };
        Ok(Self { case, grader, subtask: None })
    }

    /// The settings inside `folder`, whose group is called `name`.
    pub(super) fn inside(
        &self,
        folder: &Path,
        name: &str,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let version = package.group_version;
        let [proper, misnamed] =
            [version, version.other()].map(|version| folder.join(version.group_file()));
        if proper.exists() {
            return self.with_file(&proper, name, package, notes);
        }
        if misnamed.exists() {
            let message = format!("in this format the file is called {}", version.group_file());
            notes.push(Finding::warning(Check::Configuration, &misnamed, message));
            return self.with_file(&misnamed, name, package, notes);
        }
        Ok(Self { subtask: None, ..self.clone() })
    }

    pub(super) fn with_file(
        &self,
        path: &Path,
        name: &str,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let mut yaml = Yaml::read(path)?;
        yaml.text = with_constants(&yaml.text, &package.constants);
        let file = GroupFile { keys: yaml.parse()?, yaml };
        notes.extend(file.unknown_keys(package.group_version)?);
        let case = file.case_settings(self.case.clone(), package)?;
        let grader = file.grader_rule(self.grader.clone())?;
        notes.extend(file.unknown_grader_flags(&grader));
        Ok(Self { case, grader, subtask: Some(file.subtask_rule(name)?) })
    }
}

struct GroupFile<'a> {
    yaml: Yaml<'a>,
    keys: GroupYaml,
}

impl GroupFile<'_> {
    fn unknown_keys(&self, version: Version) -> Result<Vec<Finding>> {
        let known = if version == Version::Legacy { LEGACY_KEYS } else { KEYS_2025 };
        let note = |key: &str| {
            if key == "scoring"
                || key.ends_with("_validator_flags")
                || key.ends_with("_validator_args")
            {
                let message = format!(
                    "`{}` belongs to another version of the format, but is used",
                    text::line(key)
                );
                return self.yaml.warning(key, message);
            }
            self.yaml.unknown_key(key, known)
        };
        Ok(keys_outside(&self.yaml.parse()?, known).map(note).collect())
    }

    fn case_settings(&self, mut case: CaseSettings, package: &Package) -> Result<CaseSettings> {
        if let Some(flags) = &self.keys.output_validator_args {
            case.checker_arguments = [package.validator_flags.clone(), words(flags)].concat();
            if package.output_validators.is_empty() {
                case.comparison =
                    comparison_from_flags(&case.checker_arguments).map_err(|error| {
                        self.yaml.locate(package.group_version.output_validator_key(), error)
                    })?;
            }
        }
        if let Some(arguments) = &self.keys.input_validator_args {
            case.validator_arguments = validator_arguments(arguments);
        }
        if let Some(arguments) = &self.keys.args {
            case.arguments = words(arguments);
        }
        Ok(case)
    }

    fn grader_rule(&self, mut rule: GraderRule) -> Result<GraderRule> {
        let keys = &self.keys;
        if let Some(choice) = keys.on_reject {
            rule.breaks_on_reject = choice == OnReject::Break;
        }
        if let Some(choice) = keys.grading {
            rule.custom_grader = choice == Grading::Custom;
        }
        if let Some(flags) = &keys.grader_flags {
            rule.grader_flags = words(flags);
        }
        if let Some(score) = &keys.accept_score {
            rule.accept_score = self.number("accept_score", &scalar(score))?;
        }
        if let Some(score) = &keys.reject_score {
            rule.reject_score = self.number("reject_score", &scalar(score))?;
        }
        if let Some(range) = &keys.range {
            let [lowest, highest] = &words(range)[..] else {
                return Err(self.yaml.refuse("range", "`range` must be two numbers"));
            };
            let finite = |bound: f64| bound.is_finite().then_some(bound);
            rule.lowest = finite(self.number("range", lowest)?);
            rule.highest = finite(self.number("range", highest)?);
        }
        Ok(rule)
    }

    fn unknown_grader_flags(&self, rule: &GraderRule) -> Vec<Finding> {
        if self.keys.grader_flags.is_none() || rule.custom_grader {
            return Vec::new();
        }
        let known = [&VERDICT_FLAGS[..], &SCORE_FLAGS, &OTHER_GRADER_FLAGS].concat();
        let note = |flag: &String| {
            let message = format!(
                "unknown grader flag `{}`{}",
                text::line(flag),
                text::suggest(flag, &known)
            );
            self.yaml.warning("grader_flags", message)
        };
        rule.grader_flags.iter().filter(|flag| !known.contains(&flag.as_str())).map(note).collect()
    }

    fn subtask_rule(&self, group: &str) -> Result<SubtaskRule> {
        let (keys, default) = (&self.keys, default_subtask_rule(group));
        let draft = keys.scoring.as_ref();
        let stated_score = keys.max_score.as_ref().or(draft.and_then(|draft| draft.score.as_ref()));
        let max_score = match stated_score.map(scalar).as_deref() {
            None => default.max_score,
            Some("unbounded") => None,
            Some(text) => Some(self.number("max_score", text)?),
        };
        let aggregation = keys.score_aggregation.or(draft.and_then(|draft| draft.aggregation));
        Ok(SubtaskRule {
            max_score,
            aggregation: aggregation.unwrap_or(default.aggregation),
            require_pass: words(&keys.require_pass),
        })
    }

    fn number(&self, key: &str, text: &str) -> Result<f64> {
        match text.parse::<f64>() {
            Ok(number) if !number.is_nan() => Ok(number),
            _ => Err(self.yaml.refuse(key, format!("`{key}` must be a number"))),
        }
    }
}

fn validator_arguments(value: &Value) -> ValidatorArguments {
    let by_name = match value.as_object() {
        None => {
            return ValidatorArguments { for_all: words(value), ..ValidatorArguments::default() };
        }
        Some(map) if map.contains_key("name") && map.contains_key("flags") => {
            BTreeMap::from([(scalar(&map["name"]), words(&map["flags"]))])
        }
        Some(map) => map.iter().map(|(name, flags)| (name.clone(), words(flags))).collect(),
    };
    ValidatorArguments { by_name, ..ValidatorArguments::default() }
}

pub(super) fn default_subtask_rule(group: &str) -> SubtaskRule {
    let (max_score, aggregation) = match group {
        "" | "secret" => (Some(100.0), Aggregation::Sum),
        "sample" => (Some(0.0), Aggregation::PassFail),
        _ => (None, Aggregation::PassFail),
    };
    SubtaskRule { max_score, aggregation, require_pass: Vec::new() }
}
