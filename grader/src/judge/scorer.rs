//! Adds up the results of cases, group by group, by each group's rule.
//!
//! A run may hold only some of the cases. A group then has a score only if the others cannot change it.

use std::collections::HashMap;

use super::score_rules::{GroupResult, default_grader, first_error, grader_case, subtask_case};
use crate::model::{
    Aggregation, CaseReport, GraderRule, Group, GroupReport, Member, ScoringRule, SubtaskRule,
    Verdict,
};
use crate::util::{Result, text};

/// A problem's own grader: it gets a group's flags and its members' results.
type CustomGrader<'a> = &'a dyn Fn(&[String], &[GroupResult]) -> Result<GroupResult>;

/// The result of a case or a group so far.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) result: GroupResult,
    /// No case that is still to be judged can change the score.
    pub(super) is_final: bool,
}

/// Whether a group has passed, as those that require it see it. The gravest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Requirement {
    Met,
    Open,
    Failed(Verdict),
}

/// A score that the rules forbid, which is the jury's fault.
pub(super) struct ScoreFault {
    /// The case at which it came to light.
    pub(super) case: String,
    pub(super) message: String,
}

/// What the cases judged so far add up to.
#[derive(Default)]
pub(super) struct Scores {
    /// `None` if no case has been judged.
    pub(super) whole: Option<Standing>,
    /// Those below the root whose score is final.
    pub(super) groups: Vec<GroupReport>,
    /// The cases that can no longer change the whole score.
    pub(super) skippable: Vec<String>,
    pub(super) fault: Option<ScoreFault>,
}

pub(super) fn add_up(
    root: &Group,
    cases: &[CaseReport],
    custom_grader: CustomGrader<'_>,
) -> Result<Scores> {
    let cases = cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let mut scorer =
        Scorer { cases, custom_grader, requirements: HashMap::new(), scores: Scores::default() };
    let whole = scorer.score_group(root, Requirement::Met)?;
    Ok(Scores { whole, ..scorer.scores })
}

struct Scorer<'a> {
    cases: HashMap<&'a str, &'a CaseReport>,
    custom_grader: CustomGrader<'a>,
    /// Of the groups that have been scored.
    requirements: HashMap<&'a str, Requirement>,
    scores: Scores,
}

impl<'a> Scorer<'a> {
    /// `outer` is how it stands with what the enclosing groups require.
    fn score_group(&mut self, group: &'a Group, outer: Requirement) -> Result<Option<Standing>> {
        let standing = match &group.rule {
            ScoringRule::Grader(rule) => self.score_by_grader(group, rule)?,
            ScoringRule::Subtask(rule) => self.score_subtask(group, rule, outer)?,
        };
        if let Some(Standing { result, is_final: true }) = standing
            && !group.name.is_empty()
        {
            let (verdict, score) = (result.verdict, result.rounded_score());
            let (name, blocked_by) = (group.name.clone(), self.failed_requirement(group));
            self.scores.groups.push(GroupReport { name, verdict, score, blocked_by });
        }
        Ok(standing)
    }

    fn failed_requirement(&self, group: &Group) -> Option<String> {
        let ScoringRule::Subtask(rule) = &group.rule else { return None };
        let has_failed = |name: &&String| {
            matches!(self.requirements.get(&***name), Some(Requirement::Failed(_)))
        };
        rule.require_pass.iter().find(has_failed).cloned()
    }

    fn score_by_grader(&mut self, group: &'a Group, rule: &GraderRule) -> Result<Option<Standing>> {
        let ignores_sample = rule.has_flag("ignore_sample") && !rule.custom_grader;
        let (mut results, mut sample, mut is_final) = (Vec::new(), None, true);
        let mut members = group.members.iter();
        for member in members.by_ref() {
            let standing = match member {
                Member::Case(name) => self
                    .cases
                    .get(name.as_str())
                    .map(|case| Standing { result: grader_case(rule, case), is_final: true }),
                Member::Group(inner) => self.score_group(inner, Requirement::Met)?,
            };
            let is_ignored = ignores_sample && member.is_sample();
            let is_settled = standing.is_some_and(|standing| standing.is_final);
            is_final &= is_settled || is_ignored && !rule.breaks_on_reject;
            let Some(Standing { result, .. }) = standing else { continue };
            if is_ignored {
                sample = Some(result);
            } else {
                results.push(result);
            }
            if rule.breaks_on_reject && is_settled && result.verdict != Verdict::Ac {
                break;
            }
        }
        self.scores.skippable.extend(members.flat_map(Member::cases).map(String::from));
        if results.is_empty() {
            let Some(sample) = sample else { return Ok(None) };
            results.push(sample);
        }
        let result = match (rule.custom_grader, is_final) {
            (false, _) => default_grader(rule, &results),
            (true, true) => (self.custom_grader)(&rule.grader_flags, &results)?,
            // A problem's own grader may count on getting every result.
            (true, false) => GroupResult { verdict: first_error(&results), score: 0.0 },
        };
        Ok(Some(Standing { result, is_final }))
    }

    fn score_subtask(
        &mut self,
        group: &'a Group,
        rule: &SubtaskRule,
        outer: Requirement,
    ) -> Result<Option<Standing>> {
        let required = rule.require_pass.iter().filter_map(|name| self.requirements.get(&**name));
        let required = required.copied().fold(outer, Requirement::max);
        let (mut results, mut is_complete) = (Vec::new(), required == Requirement::Met);
        let mut has_zero = false;
        for member in &group.members {
            let standing = match member {
                Member::Case(name) => self.score_subtask_case(group, rule, name),
                Member::Group(inner) => self.score_group(inner, required)?,
            };
            is_complete &= member.is_sample() || standing.is_some_and(|it| it.is_final);
            let Some(Standing { result, is_final }) = standing else { continue };
            has_zero |= is_final && result.verdict != Verdict::Ac && result.score == 0.0;
            results.push(result);
        }
        let verdict = match (first_error(&results), required) {
            (Verdict::Ac, Requirement::Failed(verdict)) => verdict,
            (verdict, _) => verdict,
        };
        let passed = if is_complete { Requirement::Met } else { Requirement::Open };
        self.requirements.insert(
            &group.name,
            if verdict == Verdict::Ac { passed } else { Requirement::Failed(verdict) },
        );
        let is_lost = match rule.aggregation {
            _ if matches!(required, Requirement::Failed(_)) => true,
            Aggregation::PassFail => verdict != Verdict::Ac,
            Aggregation::Min => has_zero,
            Aggregation::Sum => false,
        };
        if is_lost {
            self.scores.skippable.extend(group.cases().into_iter().map(String::from));
            let result = GroupResult { verdict, score: 0.0 };
            return Ok(Some(Standing { result, is_final: true }));
        }
        if results.is_empty() {
            return Ok(None);
        }
        let scores = results.iter().map(|result| result.score);
        let score = match rule.aggregation {
            Aggregation::PassFail => rule.max_score.unwrap_or(0.0),
            Aggregation::Sum => scores.sum(),
            Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
        };
        let result = GroupResult { verdict, score };
        if is_complete {
            self.check_maximum(group, rule, result.rounded_score());
        }
        Ok(Some(Standing { result, is_final: is_complete }))
    }

    fn score_subtask_case(
        &mut self,
        group: &Group,
        rule: &SubtaskRule,
        name: &str,
    ) -> Option<Standing> {
        let case = *self.cases.get(name)?;
        let score = subtask_case(group, rule, case).unwrap_or_else(|message| {
            self.add_fault(name, message);
            0.0
        });
        Some(Standing { result: GroupResult { verdict: case.verdict, score }, is_final: true })
    }

    fn check_maximum(&mut self, group: &Group, rule: &SubtaskRule, score: f64) {
        if let Some(most) = rule.max_score.filter(|&most| score > most + 1e-6)
            && let Some(last) =
                group.cases().into_iter().rfind(|name| self.cases.contains_key(name))
        {
            let name = text::line(&group.name);
            self.add_fault(last, format!("{name} scores {score}, above its `max_score` of {most}"));
        }
    }

    fn add_fault(&mut self, case: &str, message: String) {
        self.scores.fault.get_or_insert(ScoreFault { case: case.into(), message });
    }
}
