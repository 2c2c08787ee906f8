//! Translates the rules of scored groups from one version to the other.

use super::job::Export;
use super::keys::{GroupFiles, yaml_number};
use crate::formats::icpc::version::Version;
use crate::model::{Aggregation, GraderRule, Group, SCORE_FLAGS, ScoringRule, SubtaskRule};
use crate::util::{Error, Result, refuse};

pub(super) fn translate_scoring(
    group: &Group,
    export: &Export<'_>,
    files: &mut GroupFiles,
) -> Result<()> {
    match (&group.rule, export.version) {
        (ScoringRule::Subtask(rule), Version::Legacy) => write_as_grader(group, rule, files)?,
        (ScoringRule::Grader(rule), Version::V2025) => {
            write_as_subtask(group, rule, export, files)?
        }
        _ => refuse!(
            "to export a scoring problem in its own format, put its groups in that format and its comparison in their flags"
        ),
    }
    group.subgroups().try_for_each(|inner| translate_scoring(inner, export, files))
}

fn write_as_grader(group: &Group, rule: &SubtaskRule, files: &mut GroupFiles) -> Result<()> {
    if !rule.require_pass.is_empty() {
        return Err(untranslatable(group, "`require_pass`"));
    }
    if rule.aggregation == Aggregation::PassFail && group.subgroups().next().is_some() {
        return Err(untranslatable(group, "a pass-fail group of groups"));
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

fn write_as_subtask(
    group: &Group,
    rule: &GraderRule,
    export: &Export<'_>,
    files: &mut GroupFiles,
) -> Result<()> {
    let (name, has_groups) = (group.name.as_str(), group.subgroups().next().is_some());
    if name.is_empty()
        && !rule.has_flag("ignore_sample")
        && group.find("sample").is_some_and(|sample| full_score(sample) != 0.0)
    {
        export.source.warn("in 2025-09 the samples earn nothing, so the scores will be lower");
    }
    if name.is_empty() && !rule.custom_grader || name.starts_with("sample") {
        return Ok(());
    }
    let is_min = rule.chosen_flag(&SCORE_FLAGS) == Some("min");
    if rule.custom_grader
        || matches!(rule.chosen_flag(&SCORE_FLAGS), Some("avg" | "max"))
        || rule.reject_score != 0.0
        || has_groups && name != "secret"
    {
        return Err(untranslatable(
            group,
            "a custom grader, `avg`, `max`, a `reject_score` or nested groups",
        ));
    }
    if !is_min && rule.breaks_on_reject && group.members.len() > 1 {
        return Err(untranslatable(group, "a sum that stops at the first failure"));
    }
    let max_score = match rule.highest {
        // Any bound would be shared out among the cases, and would cap the checker's scores.
        _ if export.original.as_ref().is_some_and(|package| package.has_custom_scores) => {
            "unbounded".into()
        }
        Some(highest) if has_groups => yaml_number(highest),
        _ => yaml_number(full_score(group)),
    };
    files.set(name, "max_score", max_score);
    files.set(name, "score_aggregation", if is_min { "min" } else { "sum" });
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
        ScoringRule::Grader(rule) if rule.chosen_flag(&SCORE_FLAGS) == Some("min") => {
            rule.accept_score
        }
        ScoringRule::Grader(rule) => rule.accept_score * group.members.len() as f64,
        ScoringRule::Subtask(rule) => rule.max_score.unwrap_or(0.0),
    }
}
