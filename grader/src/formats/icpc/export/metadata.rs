//! Writes `problem.yaml`.

use std::time::Duration;

use serde_json::{Value, json};

use super::job::Export;
use super::keys::{Mapping, yaml_number};
use crate::formats::icpc::constants::value_of;
use crate::formats::icpc::limits::JUDGE_LIMITS;
use crate::formats::icpc::package::PACKAGE_FILE;
use crate::formats::icpc::version::Version;
use crate::formats::yaml::{Node, parse_yaml, read_yaml, to_yaml};
use crate::model::{Problem, ProblemLimits, TimeMargins};
use crate::util::Result;

pub(super) fn problem_yaml(
    export: &Export<'_>,
    time_limit: Duration,
    validator_flags: &[String],
) -> Result<String> {
    let file = own_file(export)?;
    let own = file.to_value();
    let short_name = export.problem.short_name();
    let mut keys = Mapping::default();
    keys.set("license", own["license"].clone());
    keys.set("rights_owner", own["rights_owner"].clone());
    keys.set("uuid", own.get("uuid").cloned().unwrap_or_else(|| uuid_of(&short_name).into()));
    let titles = export.problem.statements.iter().map(|it| (it.language.clone(), json!(it.title)));
    let name = match own.get("name") {
        Some(name) => name.clone(),
        None if export.problem.statements.is_empty() => short_name.into(),
        None => titles.collect(),
    };
    let mut limits = common_limits(&export.problem.limits, &own);
    match export.version {
        Version::Legacy => {
            add_legacy_credits(&mut keys, &own, &name);
            add_legacy_judging(&mut keys, &own, export);
            keys.set("validator_flags", validator_flags.join(" "));
            let margins = export.problem.limits.margins;
            limits.set("time_multiplier", yaml_number(margins.headroom));
            limits.set("time_safety_margin", yaml_number(margins.overshoot));
        }
        Version::V2025 => {
            keys.set("problem_format_version", "2025-09");
            add_credits_2025(&mut keys, &own, name);
            add_judging_2025(&mut keys, &own, export);
            keys.set("constants", file.read("constants", value_of)?);
            add_limits_2025(&mut limits, export.problem, time_limit);
        }
    }
    keys.set("limits", limits);
    to_yaml(&keys.into())
}

/// The problem's own `problem.yaml`, or the one that `generate` would write, or an empty one.
fn own_file(export: &Export<'_>) -> Result<Node> {
    if export.original.is_some() {
        return read_yaml(&export.problem.base().join(PACKAGE_FILE));
    }
    let starter = export.problem.plan.starter_files.iter().find(|file| file.path == PACKAGE_FILE);
    parse_yaml(PACKAGE_FILE.as_ref(), starter.map_or("", |file| &file.text))
}

fn common_limits(limits: &ProblemLimits, own: &Value) -> Mapping {
    let mut keys = Mapping::default();
    for &key in JUDGE_LIMITS {
        keys.set(key, own["limits"][key].clone());
    }
    keys.set("memory", limits.memory_mib());
    keys.set("output", limits.output_mib());
    keys
}

fn add_legacy_credits(keys: &mut Mapping, own: &Value, name: &Value) {
    // This key is the English name. Others stand only in their statements.
    keys.set("name", if name.is_object() { &name["en"] } else { name }.clone());
    match own.get("author") {
        Some(author) => keys.set("author", author.clone()),
        None => keys
            .set("author", joined(own["credits"].get("authors").unwrap_or(&own["credits"]), ", ")),
    }
    keys.set("source", joined(&own["source"], "; "));
    keys.set("source_url", own.get("source_url").unwrap_or(&own["source"]["url"]).clone());
    keys.set("keywords", joined(&own["keywords"], " "));
}

fn add_legacy_judging(keys: &mut Mapping, own: &Value, export: &Export<'_>) {
    if export.problem.scoring.is_scored {
        keys.set("type", "scoring");
    }
    keys.set("grading", own.get("grading").unwrap_or(&own["scoring"]).clone());
    if export.output_validators().is_empty() {
        return;
    }
    let validation = match (export.problem.programs.interactor.is_some(), export.gives_points) {
        (false, false) => "custom",
        (false, true) => "custom score",
        (true, true) if export.source.is_for_kattis() => "custom interactive score",
        (true, gives_points) => {
            if gives_points {
                export.source.warn("DOMjudge does not know `custom interactive score`, so `score` is left out; Kattis needs it, and --kattis keeps it");
            }
            "custom interactive"
        }
    };
    keys.set("validation", validation);
}

fn add_credits_2025(keys: &mut Mapping, own: &Value, name: Value) {
    keys.set("name", name);
    let of_author = own.get("author").map(|author| json!({ "authors": author }));
    keys.set("credits", own.get("credits").cloned().or(of_author));
    match own.get("source_url") {
        Some(url) => keys.set("source", json!({ "name": own["source"], "url": url })),
        None => keys.set("source", own["source"].clone()),
    }
    match &own["keywords"] {
        Value::String(words) => keys.set("keywords", words.split_whitespace().collect::<Vec<_>>()),
        list => keys.set("keywords", list.clone()),
    }
}

fn add_judging_2025(keys: &mut Mapping, own: &Value, export: &Export<'_>) {
    let problem = export.problem;
    let kinds = [
        ("scoring", problem.scoring.is_scored),
        ("interactive", problem.programs.interactor.is_some()),
        ("multi-pass", problem.judging.passes > 1),
    ];
    let types: Vec<_> =
        kinds.into_iter().filter_map(|(kind, is_it)| is_it.then_some(kind)).collect();
    // The format wants several types as a list, which DOMjudge cannot read.
    match types.len() {
        0 => keys.set("type", "pass-fail"),
        2.. if export.source.is_for_kattis() => keys.set("type", types),
        _ => keys.set("type", types.join(" ")),
    }
    for key in ["version", "embargo_until", "languages", "allow_file_writing", "ans_is_output"] {
        keys.set(key, own[key].clone());
    }
}

fn add_limits_2025(limits: &mut Mapping, problem: &Problem, time_limit: Duration) {
    let TimeMargins { headroom, overshoot, resolution } = problem.limits.margins;
    limits.set("time_limit", time_limit.as_secs_f64());
    limits.set(
        "time_multipliers",
        json!({ "ac_to_time_limit": headroom, "time_limit_to_tle": overshoot }),
    );
    let is_multiple = time_limit.as_nanos().is_multiple_of(resolution.as_nanos());
    limits.set("time_resolution", if is_multiple { resolution } else { time_limit }.as_secs_f64());
    if problem.judging.passes > 1 {
        limits.set("validation_passes", problem.judging.passes);
    }
}

/// The names in a string, a mapping with a `name`, or a list of those.
fn joined(value: &Value, separator: &str) -> String {
    match value {
        Value::Array(items) => {
            items.iter().map(|item| joined(item, separator)).collect::<Vec<_>>().join(separator)
        }
        Value::Object(keys) => joined(keys.get("name").unwrap_or(&Value::Null), separator),
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A judge knows a problem again by its UUID, so a name gives the same one in every release: 120
/// bits of its hash, around the version (8) and the variant.
fn uuid_of(name: &str) -> String {
    let hash = blake3::hash(name.as_bytes());
    let bits = u128::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index]));
    let (high, middle, low) = (bits >> 80, (bits >> 68) & 0xFFF, (bits >> 8) & ((1 << 60) - 1));
    let spread = high << 80 | middle << 64 | 0x2 << 60 | low;
    uuid::Builder::from_custom_bytes(spread.to_be_bytes()).into_uuid().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_the_uuid_that_it_was_first_exported_with() {
        assert_eq!(uuid_of("echo"), "54eed446-0d72-848c-a401-58faa659cd0b");
    }
}
