//! Adds up the results of cases, group by group, by each group's rule.

use std::collections::HashMap;

use crate::model::{
    Aggregation, CaseReport, GraderRule, Group, GroupReport, Member, Points, SCORE_FLAGS,
    ScoringRule, SubtaskRule, VERDICT_FLAGS, Verdict,
};
use crate::util::{Error, Result, text};

/// The result of a case or a group.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupResult {
    pub(super) verdict: Verdict,
    pub(super) score: f64,
}

/// A problem's own grader: it gets a group's flags and its members' results.
type CustomGrader<'a> = &'a dyn Fn(&[String], &[GroupResult]) -> Result<GroupResult>;

/// The groups' results for the cases judged so far.
pub(super) struct Scorer<'a> {
    cases: HashMap<&'a str, &'a CaseReport>,
    custom_grader: CustomGrader<'a>,
    /// The root comes last.
    pub(super) groups: Vec<GroupReport>,
    /// The cases that can no longer change any result.
    pub(super) skippable: Vec<&'a str>,
}

impl<'a> Scorer<'a> {
    pub(super) fn score(
        root: &'a Group,
        cases: &'a [CaseReport],
        custom_grader: CustomGrader<'a>,
    ) -> Result<Self> {
        let cases = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let mut scorer = Self { cases, custom_grader, groups: Vec::new(), skippable: Vec::new() };
        scorer.score_group(root)?;
        Ok(scorer)
    }

    /// `None` if none of its cases has been judged.
    fn score_group(&mut self, group: &'a Group) -> Result<Option<GroupResult>> {
        let results = self.member_results(group)?;
        if results.is_empty() {
            return Ok(None);
        }
        let result = match &group.rule {
            ScoringRule::Grader(rule) if rule.custom_grader => {
                (self.custom_grader)(&rule.grader_flags, &results)?
            }
            ScoringRule::Grader(rule) => {
                let drops_sample = rule.has_flag("ignore_sample")
                    && group.name.is_empty()
                    && self.groups.iter().any(|done| done.name == "sample")
                    && results.len() > 1;
                default_grader(rule, &results[usize::from(drops_sample)..])
            }
            ScoringRule::Subtask(rule) => subtask_result(rule, &results, &self.groups),
        };
        let score = (result.score * 1e6).round() / 1e6;
        self.groups.push(GroupReport { name: group.name.clone(), verdict: result.verdict, score });
        Ok(Some(result))
    }

    /// Up to the failure at which the group stops, if it does. The members after that are skippable.
    fn member_results(&mut self, group: &'a Group) -> Result<Vec<GroupResult>> {
        let mut results = Vec::new();
        let mut members = group.members.iter();
        for member in members.by_ref() {
            let skippable_before = self.skippable.len();
            let result = match member {
                Member::Case(name) => self
                    .cases
                    .get(name.as_str())
                    .map(|case| case_result(group, case))
                    .transpose()?,
                Member::Group(inner) => self.score_group(inner)?,
            };
            let Some(result) = result else { continue };
            results.push(result);
            let is_done = |name: &&str| {
                self.cases.contains_key(name) || self.skippable[skippable_before..].contains(name)
            };
            if result.verdict != Verdict::Ac
                && group.stops_at_failure()
                && member.cases().iter().all(is_done)
            {
                break;
            }
        }
        self.skippable.extend(members.flat_map(Member::cases));
        Ok(results)
    }
}

fn case_result(group: &Group, case: &CaseReport) -> Result<GroupResult> {
    let passed = case.verdict == Verdict::Ac;
    let score = match (&group.rule, case.points) {
        (ScoringRule::Grader(_), Some(Points::Score(score))) => score,
        (ScoringRule::Grader(rule), Some(Points::Multiplier(share))) => rule.accept_score * share,
        (ScoringRule::Grader(rule), None) if passed => rule.accept_score,
        (ScoringRule::Grader(rule), None) => rule.reject_score,
        (ScoringRule::Subtask(_), _) if !passed || group.name == "sample" => 0.0,
        (ScoringRule::Subtask(rule), _) => subtask_case_score(rule, group.members.len(), case)?,
    };
    Ok(GroupResult { verdict: case.verdict, score })
}

/// For a case that passed, in a group of `members`.
fn subtask_case_score(rule: &SubtaskRule, members: usize, case: &CaseReport) -> Result<f64> {
    let max = match rule.aggregation {
        Aggregation::PassFail => return Ok(0.0),
        Aggregation::Sum => rule.max_score.map(|max| max / members as f64),
        Aggregation::Min => rule.max_score,
    };
    match (max, case.points) {
        (_, Some(Points::Score(score)))
            if score >= 0.0 && max.is_none_or(|max| score <= max + 1e-9) =>
        {
            Ok(score)
        }
        (Some(max), Some(Points::Multiplier(share))) => Ok(max * share),
        (Some(max), None) => Ok(max),
        _ => {
            let range = max.map_or("0 or more".into(), |max| format!("from 0 to {max}"));
            Err(Error::judge(format!(
                "the checker must give {} a score.txt of {range}",
                text::line(&case.name)
            )))
        }
    }
}

fn first_error(results: &[GroupResult]) -> Verdict {
    results
        .iter()
        .map(|result| result.verdict)
        .find(|&verdict| verdict != Verdict::Ac)
        .unwrap_or(Verdict::Ac)
}

/// Of two flags that conflict, the later one counts.
fn default_grader(rule: &GraderRule, results: &[GroupResult]) -> GroupResult {
    let chosen = |options: &[&str]| {
        rule.grader_flags.iter().map(String::as_str).rfind(|flag| options.contains(flag))
    };
    let verdicts = || results.iter().map(|result| result.verdict);
    let verdict = match chosen(&VERDICT_FLAGS) {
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
    let score = match chosen(&SCORE_FLAGS) {
        Some("avg") => scores.sum::<f64>() / results.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    GroupResult { verdict, score }
}

fn subtask_result(
    rule: &SubtaskRule,
    results: &[GroupResult],
    earlier: &[GroupReport],
) -> GroupResult {
    let verdict = first_error(results);
    let is_blocked = earlier
        .iter()
        .any(|group| group.verdict != Verdict::Ac && rule.require_pass.contains(&group.name));
    let scores = results.iter().map(|result| result.score);
    let score = match rule.aggregation {
        _ if is_blocked => 0.0,
        Aggregation::PassFail if verdict == Verdict::Ac => rule.max_score.unwrap_or(0.0),
        Aggregation::PassFail => 0.0,
        Aggregation::Sum => scores.sum(),
        Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
    };
    GroupResult { verdict, score }
}
