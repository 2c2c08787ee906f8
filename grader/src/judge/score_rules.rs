//! The score of one case under each kind of rule, and the default grader.

use crate::model::{
    Aggregation, CaseReport, GraderRule, Group, Points, SCORE_FLAGS, SubtaskRule, VERDICT_FLAGS,
    Verdict,
};
use crate::util::text;

/// The result of a case or a group.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupResult {
    pub(super) verdict: Verdict,
    pub(super) score: f64,
}

impl GroupResult {
    /// Without the noise of adding up fractions.
    pub(super) fn rounded_score(self) -> f64 {
        (self.score * 1e6).round() / 1e6
    }
}

pub(super) fn grader_case(rule: &GraderRule, case: &CaseReport) -> GroupResult {
    let score = match case.points {
        Some(Points::Score(score)) => score,
        Some(Points::Multiplier(share)) => rule.accept_score * share,
        None if case.verdict == Verdict::Ac => rule.accept_score,
        None => rule.reject_score,
    };
    GroupResult { verdict: case.verdict, score }
}

/// The error says what the checker did wrong.
pub(super) fn subtask_case(
    group: &Group,
    rule: &SubtaskRule,
    case: &CaseReport,
) -> Result<f64, String> {
    legal_score(group, rule, case)
        .map_err(|what_it_did| format!("on {}, the checker {what_it_did}", text::line(&case.name)))
}

fn legal_score(group: &Group, rule: &SubtaskRule, case: &CaseReport) -> Result<f64, String> {
    let is_among_groups = || group.subgroups().next().is_some();
    if group.name == "sample" || rule.aggregation == Aggregation::Sum && is_among_groups() {
        return Ok(0.0);
    }
    let max = match rule.aggregation {
        Aggregation::Sum => rule.max_score.map(|max| max / group.members.len() as f64),
        Aggregation::Min | Aggregation::PassFail => rule.max_score,
    };
    let passed = case.verdict == Verdict::Ac;
    match (case.points, max) {
        (None | Some(Points::Score(0.0) | Points::Multiplier(0.0)), _) if !passed => Ok(0.0),
        _ if !passed => Err("gave a score to an output that it rejected".into()),
        (None, Some(max)) => Ok(max),
        (Some(_), _) if rule.aggregation == Aggregation::PassFail => {
            Err("gave a score, but the group's `score_aggregation` is `pass-fail`".into())
        }
        (Some(Points::Multiplier(share)), Some(max)) => Ok(max * share),
        (None | Some(Points::Multiplier(_)), None) => {
            Err("must write a score.txt, since the group's `max_score` is `unbounded`".into())
        }
        (Some(Points::Score(score)), _) if score < 0.0 => {
            Err(format!("gave a negative score of {score}"))
        }
        (Some(Points::Score(score)), Some(max)) if score > max + 1e-6 => {
            Err(format!("gave a score of {score}, above the case's maximum of {max}"))
        }
        (Some(Points::Score(score)), _) => Ok(max.map_or(score, |max| score.min(max))),
    }
}

pub(super) fn first_error(results: &[GroupResult]) -> Verdict {
    results
        .iter()
        .map(|result| result.verdict)
        .find(|&verdict| verdict != Verdict::Ac)
        .unwrap_or(Verdict::Ac)
}

pub(super) fn default_grader(rule: &GraderRule, results: &[GroupResult]) -> GroupResult {
    let verdicts = || results.iter().map(|result| result.verdict);
    let verdict = match rule.chosen_flag(&VERDICT_FLAGS) {
        _ if rule.has_flag("accept_if_any_accepted")
            && verdicts().any(|verdict| verdict == Verdict::Ac) =>
        {
            Verdict::Ac
        }
        Some("always_accept") => Verdict::Ac,
        Some("first_error") => first_error(results),
        _ => verdicts().max().unwrap_or(Verdict::Ac),
    };
    let scores = results.iter().map(|result| result.score);
    let score = match rule.chosen_flag(&SCORE_FLAGS) {
        Some("avg") => scores.sum::<f64>() / results.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    GroupResult { verdict, score }
}
