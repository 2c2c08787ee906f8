//! The rules of groups in 2025-09, where a group is worth some points.
//!
//! Few legacy graders have an exact counterpart. So a translation is tried on made-up submissions, and
//! is used only if each of them earns the same before and after.

use std::collections::HashMap;

use countercase_generator::Seed;

use super::job::Export;
use super::keys::{GroupFiles, yaml_number};
use super::layout::Folder;
use crate::formats::writer::CaseOutcome;
use crate::model::{
    Aggregation, GraderRule, Group, Points, SCORE_FLAGS, ScoringRule, SubtaskRule, VERDICT_FLAGS,
    Verdict,
};
use crate::util::{Error, Result};

/// Beside those in which one folder stands out.
const RANDOM_SUBMISSIONS: u64 = 200;

/// One way to read the graders.
#[derive(Clone, Copy)]
struct Reading {
    /// One failure anywhere costs all the points.
    is_all_or_nothing: bool,
    requires_samples: bool,
}

pub(super) fn to_subtasks(root: &mut Folder<'_>, export: &Export<'_>) -> Result<()> {
    let (Some(ScoringRule::Grader(_)), Some(before)) = (&root.rule, root.to_group("")) else {
        return Ok(());
    };
    check_graders(root, export.problem.scoring.is_scored)?;
    if !export.problem.scoring.is_scored {
        return Ok(());
    }
    let mut example = None;
    for (is_all_or_nothing, requires_samples) in
        [(false, false), (false, true), (true, false), (true, true)]
    {
        let mut candidate = root.clone();
        translate(
            &mut candidate,
            Reading { is_all_or_nothing, requires_samples },
            export.gives_points,
        );
        let Some(after) = candidate.to_group("") else { continue };
        let Some(difference) = difference(root, [&before, &after], export) else {
            *root = candidate;
            return Ok(());
        };
        example.get_or_insert(difference);
    }
    Err(untranslatable("", &format!("how these groups add up: {}", example.unwrap_or_default())))
}

fn check_graders(root: &Folder<'_>, is_scored: bool) -> Result<()> {
    for (path, folder) in root.walk("") {
        let Some(ScoringRule::Grader(rule)) = &folder.rule else { continue };
        let goes_by_first_failure = match rule.chosen_flag(&VERDICT_FLAGS) {
            _ if rule.has_flag("accept_if_any_accepted") || rule.has_flag("ignore_sample") => false,
            Some("always_accept") => false,
            flag => rule.breaks_on_reject || flag == Some("first_error"),
        };
        let what = match rule.chosen_flag(&SCORE_FLAGS) {
            _ if rule.custom_grader => "a custom grader",
            _ if !is_scored && !goes_by_first_failure => {
                "a verdict other than that of the first failure"
            }
            _ if !is_scored => continue,
            _ if path.matches('/').count() > 1 => "nested groups",
            _ if rule.reject_score != 0.0 => "a `reject_score`",
            Some("avg" | "max") if path.starts_with("secret") => {
                "the scoring modes `avg` and `max`"
            }
            _ if path == "secret"
                && folder.folders().next().is_some()
                && folder.own_cases().next().is_some() =>
            {
                "cases beside groups"
            }
            _ => continue,
        };
        return Err(untranslatable(&folder.origin, what));
    }
    Ok(())
}

fn translate(folder: &mut Folder<'_>, reading: Reading, gives_points: bool) {
    let Some(ScoringRule::Grader(grader)) = folder.rule.clone() else { return };
    let max_score = match &*folder.origin {
        "sample" => Some(0.0),
        // Any bound would be shared out among the cases, and would cap the checker's scores.
        _ if gives_points => None,
        _ => Some(full_score(folder, &grader)),
    };
    let aggregation = match grader.chosen_flag(&SCORE_FLAGS) {
        _ if folder.origin.is_empty() => Aggregation::Sum,
        _ if reading.is_all_or_nothing || folder.origin == "sample" => Aggregation::PassFail,
        Some("min") => Aggregation::Min,
        _ => Aggregation::Sum,
    };
    let requires_samples = reading.requires_samples && folder.origin == "secret";
    let require_pass = requires_samples.then(|| "sample".into()).into_iter().collect();
    folder.folders_mut().for_each(|inner| translate(inner, reading, gives_points));
    folder.rule = Some(ScoringRule::Subtask(SubtaskRule { max_score, aggregation, require_pass }));
}

fn full_score(folder: &Folder<'_>, grader: &GraderRule) -> f64 {
    let of_folder = |inner: &Folder<'_>| match &inner.rule {
        Some(ScoringRule::Grader(rule)) if inner.origin != "sample" => {
            Some(full_score(inner, rule))
        }
        _ => None,
    };
    let scores = folder
        .own_cases()
        .map(|_| grader.accept_score)
        .chain(folder.folders().filter_map(of_folder));
    let score = if grader.chosen_flag(&SCORE_FLAGS) == Some("min") {
        scores.reduce(f64::min).unwrap_or(0.0)
    } else {
        scores.sum()
    };
    // Without the noise of adding up fractions.
    (score * 1e6).round() / 1e6
}

/// What a made-up submission does in one folder.
#[derive(Clone, Copy)]
enum Failing {
    None,
    All,
    First,
    Last,
}

const WAYS: [Failing; 4] = [Failing::None, Failing::All, Failing::First, Failing::Last];

/// A submission to which the two sets of rules give different scores, in words.
fn difference(root: &Folder<'_>, groups: [&Group; 2], export: &Export<'_>) -> Option<String> {
    let mut folders = root.walk("");
    folders.retain(|(_, folder)| folder.own_cases().next().is_some());
    let count = folders.len();
    let standing_out = [Failing::None, Failing::All].into_iter().flat_map(|usual| {
        let with = move |odd, way| {
            (0..count).map(|index| if index == odd { way } else { usual }).collect::<Vec<_>>()
        };
        (0..count).flat_map(move |odd| WAYS.map(|way| with(odd, way)))
    });
    let random = (0..RANDOM_SUBMISSIONS).map(|seed| {
        (0..count).map(|index| WAYS[Seed(seed).nth(index as u64).0 as usize % WAYS.len()]).collect()
    });

    standing_out.chain(random).find_map(|ways: Vec<Failing>| {
        let (mut outcomes, mut failed) = (HashMap::new(), Vec::new());
        for ((_, folder), way) in folders.iter().zip(ways) {
            let last = folder.own_cases().count() - 1;
            for (index, case) in folder.own_cases().enumerate() {
                let fails = matches!((way, index), (Failing::All, _) | (Failing::First, 0))
                    || matches!(way, Failing::Last) && index == last;
                let points = (export.gives_points && !fails)
                    .then_some(Points::Score(1.0 + (outcomes.len() % 7) as f64));
                failed.extend(fails.then_some(&case.name));
                outcomes.insert(
                    &*case.name,
                    CaseOutcome { verdict: if fails { Verdict::Wa } else { Verdict::Ac }, points },
                );
            }
        }
        let [before, after] = groups.map(|root| export.source.add_up(root, &outcomes).score);
        let is_same =
            before.zip(after).is_some_and(|(before, after)| (before - after).abs() < 1e-4);
        let who = match &failed[..] {
            [] => "passes every case".into(),
            [only] => format!("fails only {only}"),
            [first, others @ ..] => format!("fails {first} and {} more", others.len()),
        };
        let (before, after) = (before.unwrap_or(0.0), after.unwrap_or(0.0));
        (!is_same)
            .then(|| format!("a submission that {who} earns {before}, and would earn {after}"))
    })
}

fn untranslatable(group: &str, what: &str) -> Error {
    Error::usage(format!("2025-09 cannot express {what}; use --format legacy"))
        .about(&format!("data/{group}"))
}

/// Refuses what the version does not allow.
pub(super) fn set_subtask_keys(
    root: &Folder<'_>,
    export: &Export<'_>,
    files: &mut GroupFiles,
) -> Result<()> {
    let rules: Vec<_> = root
        .walk("")
        .into_iter()
        .filter_map(|(path, folder)| match &folder.rule {
            Some(ScoringRule::Subtask(rule)) if path.starts_with("secret") => {
                Some((path, &folder.origin, rule))
            }
            _ => None,
        })
        .collect();
    let path_of = |name: &String| {
        rules.iter().find(|(_, origin, _)| *origin == name).map_or(name, |(path, ..)| path).clone()
    };
    let has_samples = root.folders().any(|folder| folder.name == "sample");
    // The groups come before `secret`, whose maximum only follows from theirs.
    for (path, origin, rule) in rules.iter().rev() {
        let max_score = match rule.max_score {
            Some(score) if score.fract() != 0.0 => {
                return Err(untranslatable(
                    origin,
                    &format!("a score of {score}, which is no whole number"),
                ));
            }
            Some(score) => yaml_number(score),
            None => "unbounded".into(),
        };
        let is_required = rules.iter().any(|(.., other)| other.require_pass.contains(origin));
        let aggregation = match rule.aggregation {
            Aggregation::Min if is_required && !export.gives_points => Aggregation::PassFail,
            Aggregation::Min | Aggregation::Sum if is_required => {
                return Err(untranslatable(
                    origin,
                    "that another group requires this one, which is not pass-fail",
                ));
            }
            aggregation => aggregation,
        };
        files.set(path, "max_score", max_score);
        files.set(path, "score_aggregation", serde_json::json!(aggregation));
        let required: Vec<_> = rule
            .require_pass
            .iter()
            .filter(|name| *name != "sample" || has_samples)
            .map(path_of)
            .collect();
        if !required.is_empty() {
            files.set(path, "require_pass", required);
        }
    }
    Ok(())
}
