//! The rules of groups in the legacy version, where a grader adds up the scores of a group's members.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::keys::{GroupFiles, yaml_number};
use super::layout::{CheckerPoints, Entry, Folder};
use crate::formats::icpc::grader_rule::default_grader_rule;
use crate::model::{Aggregation, Case, GraderRule, ScoringRule, SubtaskRule};
use crate::util::{Error, Result};

/// Gives each subtask a grader with which every submission earns the same.
pub(super) fn to_graders(root: &mut Folder<'_>) -> Result<()> {
    let original = root.clone();
    let groups =
        original.walk("").into_iter().map(|(_, folder)| (&*folder.origin, folder)).collect();
    translate(root, &groups)
}

type Groups<'f, 'a> = HashMap<&'f str, &'f Folder<'a>>;

fn subtask_rule<'f>(folder: &'f Folder<'_>) -> Option<&'f SubtaskRule> {
    match &folder.rule {
        Some(ScoringRule::Subtask(rule)) => Some(rule),
        _ => None,
    }
}

fn translate<'a>(folder: &mut Folder<'a>, groups: &Groups<'_, 'a>) -> Result<()> {
    let Some(rule) = subtask_rule(folder).cloned() else { return Ok(()) };
    let has_groups = folder.folders().next().is_some();
    if rule.aggregation == Aggregation::PassFail && has_groups {
        return Err(untranslatable(folder, "a pass-fail group of groups"));
    }
    folder.folders_mut().try_for_each(|inner| translate(inner, groups))?;

    let mut grader = match rule.aggregation {
        Aggregation::Sum => sum(rule.max_score, if has_groups { 1 } else { folder.entries.len() }),
        Aggregation::PassFail | Aggregation::Min => worst(rule.max_score),
    };
    folder.points = match rule.aggregation {
        _ if folder.origin == "sample" => CheckerPoints::Ignored,
        Aggregation::PassFail => CheckerPoints::Forbidden,
        Aggregation::Sum | Aggregation::Min => CheckerPoints::Counted,
    };
    if folder.origin.is_empty() {
        // All that `secret` can require is the samples.
        let secret = groups.get("secret").and_then(|secret| subtask_rule(secret));
        grader.breaks_on_reject = secret.is_some_and(|secret| !secret.require_pass.is_empty());
        grader.grader_flags = vec!["ignore_sample".into()];
    }
    folder.rule = Some(ScoringRule::Grader(grader));
    if folder.origin.starts_with("secret/") {
        add_required(folder, &rule, groups)?;
    }
    Ok(())
}

/// It scores if any of its members does.
fn sum(max_score: Option<f64>, shares: usize) -> GraderRule {
    let flags = ["first_error", "accept_if_any_accepted"].map(String::from);
    let accept_score = max_score.map_or(1.0, |max| max / shares as f64);
    GraderRule {
        breaks_on_reject: false,
        grader_flags: flags.into(),
        accept_score,
        ..worst(max_score)
    }
}

fn worst(max_score: Option<f64>) -> GraderRule {
    GraderRule {
        grader_flags: vec!["min".into()],
        accept_score: max_score.unwrap_or(1.0),
        lowest: Some(0.0),
        highest: max_score,
        ..default_grader_rule()
    }
}

/// The format has no dependencies. So the group becomes the worst of its own result and of copies of
/// the groups that it requires, each of which is worth as much as it is.
fn add_required<'a>(
    folder: &mut Folder<'a>,
    rule: &SubtaskRule,
    groups: &Groups<'_, 'a>,
) -> Result<()> {
    let mut required = BTreeSet::new();
    let mut waiting = rule.require_pass.clone();
    while let Some(name) = waiting.pop() {
        if let Some(group) = groups.get(&*name)
            && required.insert(name)
        {
            waiting
                .extend(subtask_rule(group).into_iter().flat_map(|rule| rule.require_pass.clone()));
        }
    }
    // A case that must pass already needs no further copy.
    let identity = |case: &Case| -> (PathBuf, String) {
        let judged_by = (
            &case.settings.comparison,
            &case.settings.checker_arguments,
            &case.answer.as_ref().and_then(|it| it.path()?.canonicalize().ok()),
        );
        (
            case.path().canonicalize().unwrap_or_else(|_| case.path().into()),
            format!("{judged_by:?}"),
        )
    };
    let must_pass = folder.own_cases().filter(|_| rule.aggregation != Aggregation::Sum);
    let mut covered: HashSet<_> = must_pass.map(identity).collect();

    let mut parts = Vec::new();
    for name in &required {
        let mut copy = Folder {
            rule: Some(ScoringRule::Grader(worst(rule.max_score))),
            points: CheckerPoints::Ignored,
            ..groups[&**name].clone()
        };
        copy.entries.retain(
            |entry| matches!(entry, Entry::Case { case, .. } if covered.insert(identity(case))),
        );
        if !copy.entries.is_empty() {
            parts.push(Entry::Folder(copy));
        }
    }
    if parts.is_empty() {
        return Ok(());
    }
    if rule.max_score.is_none() {
        return Err(untranslatable(folder, "`require_pass` for a group without a `max_score`"));
    }
    parts.push(Entry::Folder(folder.clone()));
    (folder.entries, folder.rule) = (parts, Some(ScoringRule::Grader(worst(rule.max_score))));
    folder.keep_order();
    Ok(())
}

fn untranslatable(folder: &Folder<'_>, what: &str) -> Error {
    let cause = format!("the legacy format cannot express {what}; use --format 2025-09");
    Error::usage(cause).about(&format!("data/{}", folder.origin))
}

/// Each file states its whole rule, since DOMjudge inherits nothing.
pub(super) fn set_grader_keys(root: &Folder<'_>, is_scored: bool, files: &mut GroupFiles) {
    let rules: Vec<_> = root
        .walk("")
        .into_iter()
        .filter_map(|(path, folder)| match &folder.rule {
            Some(ScoringRule::Grader(rule)) => {
                Some((path, rule, folder.own_cases().next().is_some()))
            }
            _ => None,
        })
        .collect();
    let any = |has: fn(&GraderRule) -> bool| rules.iter().any(|(_, rule, _)| has(rule));
    let (has_custom, has_flags) =
        (any(|rule| rule.custom_grader), any(|rule| !rule.grader_flags.is_empty()));
    let (has_continue, has_reject_score) =
        (any(|rule| !rule.breaks_on_reject), any(|rule| rule.reject_score != 0.0));
    for (path, rule, has_cases) in &rules {
        if has_flags {
            files.set_text(path, "grader_flags", rule.grader_flags.join(" "));
        }
        if has_continue {
            files.set(path, "on_reject", if rule.breaks_on_reject { "break" } else { "continue" });
        }
        if has_custom {
            files.set(path, "grading", if rule.custom_grader { "custom" } else { "default" });
        }
        if !is_scored {
            continue;
        }
        if let (Some(lowest), Some(highest)) = (rule.lowest, rule.highest) {
            files.set(path, "range", format!("{lowest} {highest}"));
        }
        if *has_cases {
            files.set(path, "accept_score", yaml_number(rule.accept_score));
        }
        if has_reject_score {
            files.set(path, "reject_score", yaml_number(rule.reject_score));
        }
    }
}
