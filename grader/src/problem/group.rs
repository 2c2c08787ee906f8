//! Groups of cases, and how their results add up to a verdict and a score.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::report::{CaseReport, GroupReport, Points, Verdict};
use crate::text;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Its path under `data/`; empty for the root.
    pub(crate) name: String,
    pub(crate) rule: Rule,
    pub(crate) members: Vec<Member>,
    /// Whether scores mean anything.
    pub(crate) scored: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Member {
    Case(String),
    Group(Group),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rule {
    Legacy(LegacyRule),
    Modern(ModernRule),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LegacyRule {
    pub(crate) breaks_on_reject: bool,
    pub(crate) custom_grader: bool,
    pub(crate) grader_flags: Vec<String>,
    pub(crate) accept_score: f64,
    pub(crate) reject_score: f64,
    pub(crate) lowest: Option<f64>,
    pub(crate) highest: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ModernRule {
    /// `None` is unbounded.
    pub(crate) max_score: Option<f64>,
    pub(crate) aggregation: Aggregation,
    pub(crate) require_pass: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// The result of a case or a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
}

pub(crate) const GRADER_FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

/// A package's own grader: it gets a group's flags and its members' marks.
pub(crate) type CustomGrader<'a> = &'a dyn Fn(&[String], &[Mark]) -> Result<Mark>;

/// The groups' marks for the cases judged so far.
pub(crate) struct Tally<'a> {
    results: HashMap<&'a str, &'a CaseReport>,
    custom: CustomGrader<'a>,
    /// The root comes last.
    pub(crate) groups: Vec<GroupReport>,
    /// The cases that can no longer change any mark.
    pub(crate) moot: Vec<&'a str>,
}

impl<'a> Tally<'a> {
    pub(crate) fn of(
        root: &'a Group,
        cases: &'a [CaseReport],
        custom: CustomGrader<'a>,
    ) -> Result<Self> {
        let results = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let mut tally = Self { results, custom, groups: Vec::new(), moot: Vec::new() };
        tally.mark(root)?;
        Ok(tally)
    }

    /// `None` if none of its cases has been judged.
    fn mark(&mut self, group: &'a Group) -> Result<Option<Mark>> {
        let mut marks = Vec::new();
        let mut members = group.members.iter();
        for member in members.by_ref() {
            let (mark, is_settled) = match member {
                Member::Case(name) => (
                    self.results.get(name.as_str()).map(|case| group.mark_of(case)).transpose()?,
                    true,
                ),
                Member::Group(inner) => {
                    let moot_before = self.moot.len();
                    let mark = self.mark(inner)?;
                    let is_over = |name: &&str| {
                        self.results.contains_key(name) || self.moot[moot_before..].contains(name)
                    };
                    (mark, inner.cases().iter().all(is_over))
                }
            };
            marks.extend(mark);
            if is_settled
                && group.stops_at_failure()
                && mark.is_some_and(|mark| mark.verdict != Verdict::Ac)
            {
                break;
            }
        }
        self.moot.extend(members.flat_map(Member::cases));
        if marks.is_empty() {
            return Ok(None);
        }
        let mark = match &group.rule {
            Rule::Legacy(rule) if rule.custom_grader => (self.custom)(&rule.grader_flags, &marks)?,
            Rule::Legacy(rule) => {
                rule.combine(group, &marks, |name| self.groups.iter().any(|done| done.name == name))
            }
            Rule::Modern(rule) => rule.combine(&marks, &self.groups),
        };
        self.groups.push(GroupReport {
            name: group.name.clone(),
            verdict: mark.verdict,
            score: (mark.score * 1e6).round() / 1e6,
        });
        Ok(Some(mark))
    }
}

impl Member {
    fn cases(&self) -> Vec<&str> {
        match self {
            Self::Case(name) => vec![name],
            Self::Group(group) => group.cases(),
        }
    }
}

impl Group {
    pub(crate) fn cases(&self) -> Vec<&str> {
        self.members.iter().flat_map(Member::cases).collect()
    }

    pub(crate) fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// The score of a perfect submission, where the package states it.
    pub(crate) fn best_score(&self, minimises: bool) -> Option<f64> {
        match &self.rule {
            Rule::Legacy(rule) => {
                if minimises {
                    rule.lowest
                } else {
                    rule.highest
                }
            }
            Rule::Modern(rule) => rule.max_score,
        }
    }

    fn stops_at_failure(&self) -> bool {
        match &self.rule {
            Rule::Legacy(rule) => rule.breaks_on_reject,
            Rule::Modern(rule) => rule.aggregation != Aggregation::Sum,
        }
    }

    fn mark_of(&self, case: &CaseReport) -> Result<Mark> {
        let passed = case.verdict == Verdict::Ac;
        let score = match (&self.rule, case.points) {
            (Rule::Legacy(_), Some(Points::Score(score))) => score,
            (Rule::Legacy(rule), Some(Points::Multiplier(share))) => rule.accept_score * share,
            (Rule::Legacy(rule), None) => {
                if passed {
                    rule.accept_score
                } else {
                    rule.reject_score
                }
            }
            (Rule::Modern(_), _) if !passed || self.name == "sample" => 0.0,
            (Rule::Modern(rule), points) => {
                let shares =
                    if rule.aggregation == Aggregation::Sum { self.members.len() } else { 1 };
                match (rule.max_score.map(|most| most / shares as f64), points) {
                    (_, _) if rule.aggregation == Aggregation::PassFail => 0.0,
                    (most, Some(Points::Score(score)))
                        if score >= 0.0 && most.is_none_or(|most| score <= most + 1e-9) =>
                    {
                        score
                    }
                    (Some(most), Some(Points::Multiplier(share))) => most * share,
                    (Some(most), None) => most,
                    (most, _) => {
                        let range =
                            most.map_or("0 or more".into(), |most| format!("from 0 to {most}"));
                        return Err(Error::Judge(format!(
                            "the checker must give {} a score.txt of {range}",
                            text::line(&case.name)
                        )));
                    }
                }
            }
        };
        Ok(Mark { verdict: case.verdict, score })
    }
}

fn first_error(marks: &[Mark]) -> Verdict {
    marks
        .iter()
        .map(|mark| mark.verdict)
        .find(|&verdict| verdict != Verdict::Ac)
        .unwrap_or(Verdict::Ac)
}

impl LegacyRule {
    /// The format's default grader. Of two flags that conflict, the later one counts.
    fn combine(&self, group: &Group, marks: &[Mark], was_marked: impl Fn(&str) -> bool) -> Mark {
        let chosen = |options: &[&str]| {
            self.grader_flags.iter().map(String::as_str).rfind(|flag| options.contains(flag))
        };
        let drops_sample = chosen(&["ignore_sample"]).is_some()
            && group.name.is_empty()
            && was_marked("sample")
            && marks.len() > 1;
        let marks = &marks[usize::from(drops_sample)..];
        let verdicts = || marks.iter().map(|mark| mark.verdict);
        let verdict = match chosen(&GRADER_FLAGS[..4]) {
            _ if chosen(&["accept_if_any_accepted"]).is_some()
                && verdicts().any(|verdict| verdict == Verdict::Ac) =>
            {
                Verdict::Ac
            }
            Some("always_accept") => Verdict::Ac,
            Some("first_error") => first_error(marks),
            _ => verdicts().max().unwrap_or(Verdict::Ac),
        };
        let scores = marks.iter().map(|mark| mark.score);
        let score = match chosen(&GRADER_FLAGS[4..8]) {
            Some("avg") => scores.sum::<f64>() / marks.len() as f64,
            Some("min") => scores.fold(f64::INFINITY, f64::min),
            Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
            _ => scores.sum(),
        };
        Mark { verdict, score }
    }
}

impl ModernRule {
    fn combine(&self, marks: &[Mark], earlier: &[GroupReport]) -> Mark {
        let verdict = first_error(marks);
        let is_barred = earlier
            .iter()
            .any(|group| group.verdict != Verdict::Ac && self.require_pass.contains(&group.name));
        let scores = marks.iter().map(|mark| mark.score);
        let score = match self.aggregation {
            _ if is_barred => 0.0,
            Aggregation::PassFail if verdict == Verdict::Ac => self.max_score.unwrap_or(0.0),
            Aggregation::PassFail => 0.0,
            Aggregation::Sum => scores.sum(),
            Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
        };
        Mark { verdict, score }
    }
}
