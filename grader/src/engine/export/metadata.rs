//! Translates `problem.yaml` between the formats.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::digest::Digest;
use crate::error::Result;
use crate::problem::yaml::{Yaml, scalar};
use crate::problem::{Format, PACKAGE_FILE, Problem};

type Keys = Map<String, Value>;

const COMMON_LIMITS: [&str; 6] = [
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
];

pub(super) fn problem_yaml(
    problem: &Problem,
    format: Format,
    time_limit: Duration,
    checker_flags: &[String],
) -> Result<String> {
    let own = own_keys(problem)?;
    let mut keys = Keys::new();
    let mut limits: Keys = COMMON_LIMITS
        .into_iter()
        .filter_map(|key| Some((key.into(), own["limits"].get(key)?.clone())))
        .collect();
    limits.extend([
        ("memory".into(), json!(problem.limits.memory_mib)),
        ("output".into(), json!(problem.limits.output_mib)),
    ]);
    let mut set = |key: &str, value: Value| {
        if !value.is_null() && value != "" {
            keys.insert(key.into(), value);
        }
    };
    for key in ["license", "rights_owner"] {
        set(key, own[key].clone());
    }
    set(
        "uuid",
        own.get("uuid")
            .cloned()
            .unwrap_or_else(|| uuid_from(&Digest::of(problem.short_name().as_bytes())).into()),
    );
    let name = own.get("name").cloned().unwrap_or_else(|| problem.short_name().into());
    let is_scoring = problem.package.as_ref().is_some_and(|package| package.scoring);
    let was_legacy =
        problem.package.as_ref().is_some_and(|package| package.format == Format::Legacy);
    let timing = problem.limits.timing;
    match format {
        Format::Legacy => {
            set(
                "name",
                name.get("en")
                    .or(name.as_object().and_then(|names| names.values().next()))
                    .unwrap_or(&name)
                    .clone(),
            );
            set(
                "author",
                own.get("author").cloned().unwrap_or_else(|| {
                    joined(own["credits"].get("authors").unwrap_or(&own["credits"]), ", ").into()
                }),
            );
            set("source", joined(&own["source"], "; ").into());
            set(
                "source_url",
                own.get("source_url").or(own["source"].get("url")).cloned().unwrap_or_default(),
            );
            set("keywords", joined(&own["keywords"], " ").into());
            set("type", json!(is_scoring.then_some("scoring")));
            set("grading", own["grading"].clone());
            let has_checker = !problem.checkers.is_empty() || problem.interactor.is_some();
            let words = [
                (has_checker, "custom"),
                (problem.interactor.is_some(), "interactive"),
                (has_checker && is_scoring, "score"),
            ];
            let validation = words
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, word)| word)
                .collect::<Vec<_>>()
                .join(" ");
            set(
                "validation",
                own.get("validation").filter(|_| was_legacy).cloned().unwrap_or(validation.into()),
            );
            set("validator_flags", checker_flags.join(" ").into());
            limits.extend([
                ("time_multiplier".into(), number(timing.headroom)),
                ("time_safety_margin".into(), number(timing.overshoot)),
            ]);
        }
        Format::Modern => {
            set("problem_format_version", "2025-09".into());
            set("name", name);
            set(
                "credits",
                own.get("credits")
                    .cloned()
                    .or(own.get("author").map(|author| json!({ "authors": author })))
                    .unwrap_or_default(),
            );
            set(
                "source",
                own.get("source_url").map_or(
                    own["source"].clone(),
                    |url| json!({ "name": own["source"], "url": url }),
                ),
            );
            set("keywords", own.get("keywords").map(crate::problem::yaml::words).into());
            let kinds = [
                (true, if is_scoring { "scoring" } else { "pass-fail" }),
                (problem.interactor.is_some(), "interactive"),
                (problem.passes() > 1, "multi-pass"),
            ];
            set(
                "type",
                kinds.into_iter().filter(|(applies, _)| *applies).map(|(_, kind)| kind).collect(),
            );
            for key in ["version", "embargo_until", "languages", "allow_file_writing", "constants"]
            {
                set(key, own[key].clone());
            }
            let multipliers = json!({ "ac_to_time_limit": timing.headroom, "time_limit_to_tle": timing.overshoot });
            limits.extend([
                ("time_limit".into(), json!(time_limit.as_secs_f64())),
                ("time_multipliers".into(), multipliers),
            ]);
            let is_whole = time_limit.as_nanos().is_multiple_of(timing.resolution.as_nanos());
            limits.insert(
                "time_resolution".into(),
                json!(if is_whole { timing.resolution } else { time_limit }.as_secs_f64()),
            );
            limits.extend(
                (problem.passes() > 1)
                    .then(|| ("validation_passes".into(), json!(problem.passes()))),
            );
        }
    }
    keys.insert("limits".into(), limits.into());
    super::to_yaml(&keys.into())
}

/// The problem's own `problem.yaml`, or a built-in problem's; null if there is none.
fn own_keys(problem: &Problem) -> Result<Value> {
    if let (Some(folder), Some(_)) = (&problem.folder, &problem.package) {
        return Yaml::read(&folder.join(PACKAGE_FILE))?.parse();
    }
    let built_in = problem
        .builtin
        .and_then(|builtin| builtin.package_files().iter().find(|file| file.path == PACKAGE_FILE));
    Yaml {
        path: PACKAGE_FILE.as_ref(),
        text: built_in.map(|file| file.text).unwrap_or_default().into(),
    }
    .parse()
}

/// The names in a string, a mapping with a `name`, or a list of those.
fn joined(value: &Value, separator: &str) -> String {
    match value {
        Value::Array(items) => {
            items.iter().map(|item| joined(item, separator)).collect::<Vec<_>>().join(separator)
        }
        Value::Object(keys) => keys.get("name").map(scalar).unwrap_or_default(),
        other => scalar(other),
    }
}

/// Without a fraction where it has none.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// A version 8 UUID, the kind that is made from a hash of one's own choosing.
pub(crate) fn uuid_from(digest: &Digest) -> String {
    let hex = digest.to_string();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
