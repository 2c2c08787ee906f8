//! A package's `testdata.yaml`, `test_group.yaml` and per-case files, and what they mean for a case.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::group::{Aggregation, GRADER_FLAGS, LegacyRule, ModernRule};
use super::package::{Format, Package};
use super::yaml::{Yaml, scalar, words};
use crate::build::with_constants;
use crate::compare::Comparison;
use crate::error::Result;
use crate::report::{Check, Finding};
use crate::text;

const LEGACY_KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range";
const MODERN_KEYS: &str = "max_score score_aggregation require_pass args input_validator_args output_validator_args \
    input_visualizer_args output_visualizer_args full_feedback hint description";

/// How one case is run and checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CaseSettings {
    pub(crate) comparison: Comparison,
    pub(crate) checker_arguments: Vec<String>,
    pub(crate) validator_arguments: ValidatorArguments,
    /// For the submission.
    pub(crate) arguments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ValidatorArguments {
    pub(crate) for_all: Vec<String>,
    pub(crate) by_name: BTreeMap<String, Vec<String>>,
}

impl ValidatorArguments {
    fn read(value: &Value) -> Self {
        match value.as_object() {
            Some(map) if map.contains_key("name") && map.contains_key("flags") => Self {
                by_name: BTreeMap::from([(scalar(&map["name"]), words(&map["flags"]))]),
                ..Self::default()
            },
            Some(map) => Self {
                by_name: map.iter().map(|(name, flags)| (name.clone(), words(flags))).collect(),
                ..Self::default()
            },
            None => Self { for_all: words(value), ..Self::default() },
        }
    }

    pub(super) fn of(&self, validator: &Path) -> &[String] {
        let names = [validator.file_name(), validator.file_stem()].into_iter().flatten();
        names.filter_map(|name| self.by_name.get(name.to_str()?)).next().unwrap_or(&self.for_all)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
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

#[derive(Default, Deserialize)]
struct DraftScoring {
    score: Option<Value>,
    aggregation: Option<Aggregation>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnReject {
    Break,
    Continue,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Grading {
    Default,
    Custom,
}

/// The settings in force in one folder of `data/`.
#[derive(Clone, Debug)]
pub(super) struct Inherited {
    pub(super) case: CaseSettings,
    pub(super) legacy: LegacyRule,
    /// Set only in a folder with its own file; it is not inherited.
    pub(super) modern: Option<ModernRule>,
}

impl Inherited {
    pub(super) fn at_root(case: CaseSettings) -> Self {
        let legacy = LegacyRule {
            breaks_on_reject: true,
            custom_grader: false,
            grader_flags: Vec::new(),
            accept_score: 1.0,
            reject_score: 0.0,
            lowest: None,
            highest: None,
        };
        Self { case, legacy, modern: None }
    }

    /// The settings inside `folder`, whose group is called `name`.
    pub(super) fn enter(
        &self,
        folder: &Path,
        name: &str,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let mut names = ["test_group.yaml", "testdata.yaml"];
        if package.group_format == Format::Legacy {
            names.reverse();
        }
        let Some(path) = names.iter().map(|name| folder.join(name)).find(|path| path.exists())
        else {
            return Ok(Self { modern: None, ..self.clone() });
        };
        if !path.ends_with(names[0]) {
            notes.push(Finding::warning(
                Check::Configuration,
                &path,
                format!("in this format the file is called {}", names[0]),
            ));
        }
        self.changed_by(&path, name, package, notes)
    }

    pub(super) fn changed_by(
        &self,
        path: &Path,
        name: &str,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let mut yaml = Yaml::read(path)?;
        yaml.text = with_constants(&yaml.text, &package.constants);
        let written: Written = yaml.parse()?;
        let known = if package.group_format == Format::Legacy { LEGACY_KEYS } else { MODERN_KEYS };
        let is_read = |key: &str| {
            key == "scoring"
                || key.ends_with("_validator_flags")
                || key.ends_with("_validator_args")
        };
        for mut note in yaml.unknown_keys(&yaml.parse()?, known) {
            if let Some(key) = note.message.split('`').nth(1).filter(|key| is_read(key)) {
                note.message =
                    format!("`{key}` belongs to another version of the format, but is used");
            }
            notes.push(note);
        }
        let number = |key: &str, text: String| {
            text.parse::<f64>()
                .ok()
                .filter(|number| !number.is_nan())
                .ok_or_else(|| yaml.refuse(key, format!("`{key}` must be a number")))
        };
        let mut settings = self.clone();
        let (case, legacy) = (&mut settings.case, &mut settings.legacy);
        if let Some(flags) = &written.output_validator_args {
            case.checker_arguments = [package.checker_flags.clone(), words(flags)].concat();
            if package.checkers.is_empty() {
                let key = known
                    .split_whitespace()
                    .find(|key| key.starts_with("output_validator"))
                    .unwrap_or_default();
                case.comparison = Comparison::from_flags(&case.checker_arguments)
                    .map_err(|cause| yaml.refuse(key, cause))?;
            }
        }
        case.validator_arguments = written
            .input_validator_args
            .as_ref()
            .map_or(case.validator_arguments.clone(), ValidatorArguments::read);
        case.arguments = written.args.as_ref().map_or(case.arguments.clone(), words);
        legacy.breaks_on_reject =
            written.on_reject.map_or(legacy.breaks_on_reject, |choice| choice == OnReject::Break);
        legacy.custom_grader =
            written.grading.map_or(legacy.custom_grader, |choice| choice == Grading::Custom);
        if let Some(flags) = &written.grader_flags {
            legacy.grader_flags = words(flags);
            for flag in legacy
                .grader_flags
                .iter()
                .filter(|flag| !legacy.custom_grader && !GRADER_FLAGS.contains(&flag.as_str()))
            {
                notes.push(yaml.warning(
                    "grader_flags",
                    format!(
                        "unknown grader flag `{}`{}",
                        text::line(flag),
                        text::suggest(flag, GRADER_FLAGS)
                    ),
                ));
            }
        }
        let scores = [
            ("accept_score", &written.accept_score, &mut legacy.accept_score),
            ("reject_score", &written.reject_score, &mut legacy.reject_score),
        ];
        for (key, value, score) in scores {
            *score = value.as_ref().map_or(Ok(*score), |value| number(key, scalar(value)))?;
        }
        if let Some(range) = &written.range {
            let [lowest, highest] = <[String; 2]>::try_from(words(range))
                .map_err(|_| yaml.refuse("range", "`range` must be two numbers"))?;
            legacy.lowest = Some(number("range", lowest)?).filter(|bound| bound.is_finite());
            legacy.highest = Some(number("range", highest)?).filter(|bound| bound.is_finite());
        }
        let draft = written.scoring.unwrap_or_default();
        let usual = ModernRule::usual(name);
        settings.modern = Some(ModernRule {
            max_score: match written.max_score.or(draft.score).as_ref().map(scalar) {
                None => usual.max_score,
                Some(text) if text == "unbounded" => None,
                Some(text) => Some(number("max_score", text)?),
            },
            aggregation: written
                .score_aggregation
                .or(draft.aggregation)
                .unwrap_or(usual.aggregation),
            require_pass: words(&written.require_pass),
        });
        Ok(settings)
    }
}

impl ModernRule {
    pub(super) fn usual(group: &str) -> Self {
        let (max_score, aggregation) = match group {
            "" | "secret" => (Some(100.0), Aggregation::Sum),
            "sample" => (Some(0.0), Aggregation::PassFail),
            _ => (None, Aggregation::PassFail),
        };
        Self { max_score, aggregation, require_pass: Vec::new() }
    }
}
