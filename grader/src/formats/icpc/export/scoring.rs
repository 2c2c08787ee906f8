//! Translates the rules of scored groups from one version to the other.

use super::keys::{GroupFiles, yaml_number};
use crate::formats::icpc::version::Version;
use crate::model::{Aggregation, GraderRule, Group, ScoringRule, SubtaskRule};
use crate::util::{Error, Result, refuse};

pub(super) fn translate_scoring(
    group: &Group,
    version: Version,
    files: &mut GroupFiles,
) -> Result<()> {
    match (&group.rule, version) {
        (ScoringRule::Subtask(rule), Version::Legacy) => write_as_grader(group, rule, files)?,
        (ScoringRule::Grader(rule), Version::V2025) => write_as_subtask(group, rule, files)?,
        _ => refuse!(
            "to export a scoring problem in its own format, put its groups in that format and its comparison in their flags"
        ),
    }
    group.subgroups().try_for_each(|inner| translate_scoring(inner, version, files))
}

fn write_as_grader(group: &Group, rule: &SubtaskRule, files: &mut GroupFiles) -> Result<()> {
    if !rule.require_pass.is_empty() {
        return Err(untranslatable(group, "`require_pass`"));
    }
    let (name, is_sum) = (group.name.as_str(), rule.aggregation == Aggregation::Sum);
    let flags = match (name, is_sum) {
        ("", _) => "ignore_sample",
        (_, true) => "first_error accept_if_any_accepted",
        (_, false) => "min",
    };
    files.set(name, "grader_flags", flags);
    files.set(name, "on_reject", if is_sum { "continue" } else { "break" });
    files.set(name, "range", format!("0 {}", rule.max_score.unwrap_or(f64::INFINITY)));
    if let Some(max_score) = rule.max_score
        && group.subgroups().next().is_none()
    {
        let shares = if is_sum { group.members.len() } else { 1 };
        files.set(name, "accept_score", yaml_number(max_score / shares as f64));
    }
    Ok(())
}

fn write_as_subtask(group: &Group, rule: &GraderRule, files: &mut GroupFiles) -> Result<()> {
    let (name, has_groups) = (group.name.as_str(), group.subgroups().next().is_some());
    if name.is_empty() || name.starts_with("sample") {
        return Ok(());
    }
    if rule.custom_grader
        || rule.has_flag("avg")
        || rule.has_flag("max")
        || rule.reject_score != 0.0
        || has_groups && name != "secret"
    {
        return Err(untranslatable(
            group,
            "a custom grader, `avg`, `max`, a `reject_score` or nested groups",
        ));
    }
    if !rule.has_flag("min") && rule.breaks_on_reject && group.members.len() > 1 {
        return Err(untranslatable(group, "a sum that stops at the first failure"));
    }
    let max_score = match rule.highest {
        Some(highest) if has_groups => highest,
        _ => full_score(group),
    };
    files.set(name, "max_score", yaml_number(max_score));
    files.set(name, "score_aggregation", if rule.has_flag("min") { "min" } else { "sum" });
    Ok(())
}

fn untranslatable(group: &Group, what: &str) -> Error {
    Error::usage(format!(
        "the other format cannot express {what}; export in the problem's own format"
    ))
    .about(&format!("data/{}", group.name))
}

fn full_score(group: &Group) -> f64 {
    match &group.rule {
        _ if group.subgroups().next().is_some() => group.subgroups().map(full_score).sum(),
        ScoringRule::Grader(rule) if rule.has_flag("min") => rule.accept_score,
        ScoringRule::Grader(rule) => rule.accept_score * group.members.len() as f64,
        ScoringRule::Subtask(rule) => rule.max_score.unwrap_or(0.0),
    }
}
