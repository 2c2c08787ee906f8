//! Groups of cases, and the rules by which their results add up.
//!
//! A shard's report holds these, so their JSON is a stored format.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Its path under `data/`; empty for the root.
    pub(crate) name: String,
    pub(crate) rule: ScoringRule,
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
pub(crate) enum ScoringRule {
    #[serde(rename = "legacy")]
    Grader(GraderRule),
    #[serde(rename = "modern")]
    Subtask(SubtaskRule),
}

/// Each case earns a score, and a grader turns the members' results into a verdict and a score.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GraderRule {
    pub(crate) breaks_on_reject: bool,
    pub(crate) custom_grader: bool,
    pub(crate) grader_flags: Vec<String>,
    pub(crate) accept_score: f64,
    pub(crate) reject_score: f64,
    pub(crate) lowest: Option<f64>,
    pub(crate) highest: Option<f64>,
}

/// The default grader's flags that choose the verdict, those that choose the score, and the rest.
pub(crate) const VERDICT_FLAGS: [&str; 4] =
    ["worst_error", "no_errors", "first_error", "always_accept"];
pub(crate) const SCORE_FLAGS: [&str; 4] = ["sum", "avg", "min", "max"];
pub(crate) const OTHER_GRADER_FLAGS: [&str; 2] = ["ignore_sample", "accept_if_any_accepted"];

impl GraderRule {
    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.grader_flags.iter().any(|own| own == flag)
    }

    /// Of flags that conflict, the last one counts.
    pub(crate) fn chosen_flag(&self, conflicting: &[&str]) -> Option<&str> {
        self.grader_flags.iter().map(String::as_str).rfind(|flag| conflicting.contains(flag))
    }
}

/// The group is worth some points, which its members share. Its verdict is its first failure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SubtaskRule {
    /// `None` is unbounded.
    pub(crate) max_score: Option<f64>,
    pub(crate) aggregation: Aggregation,
    /// It scores nothing unless these groups pass.
    pub(crate) require_pass: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

impl Member {
    pub(crate) fn is_sample(&self) -> bool {
        matches!(self, Self::Group(group) if group.name == "sample")
    }

    pub(crate) fn cases(&self) -> Vec<&str> {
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

    /// A case that lies beside the subtasks of `secret`, and so is in none.
    pub(crate) fn loose_case(&self) -> Option<&str> {
        let secret =
            self.find("secret").filter(|secret| secret.scored && !secret.decides_verdict())?;
        secret.subgroups().next()?;
        secret.members.iter().find_map(|member| match member {
            Member::Case(name) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }

    /// The group itself or one below it.
    pub(crate) fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            return Some(self);
        }
        self.subgroups().find_map(|inner| inner.find(name))
    }

    /// The score of a perfect submission, where the problem states it.
    pub(crate) fn best_score(&self, lower_is_better: bool) -> Option<f64> {
        match &self.rule {
            ScoringRule::Grader(rule) if lower_is_better => rule.lowest,
            ScoringRule::Grader(rule) => rule.highest,
            ScoringRule::Subtask(rule) => rule.max_score,
        }
    }

    /// Whether the group's verdict can be another than that of its first failure.
    pub(crate) fn decides_verdict(&self) -> bool {
        matches!(self.rule, ScoringRule::Grader(_))
    }

    /// Whether the score lies in the range that the group states, if it states one.
    pub(crate) fn is_in_range(&self, score: f64) -> bool {
        let ScoringRule::Grader(rule) = &self.rule else { return true };
        rule.lowest.is_none_or(|lowest| score >= lowest - 1e-6)
            && rule.highest.is_none_or(|highest| score <= highest + 1e-6)
    }

    pub(crate) fn subtask(name: String, rule: SubtaskRule, members: Vec<Member>) -> Self {
        Self { name, rule: ScoringRule::Subtask(rule), members, scored: true }
    }

    /// The root of a problem whose score is the sum of its `subtasks`.
    pub(crate) fn of_subtasks(samples: Vec<Member>, subtasks: Vec<Self>) -> Self {
        let rule = |max_score, aggregation| SubtaskRule {
            max_score: Some(max_score),
            aggregation,
            require_pass: Vec::new(),
        };
        let total = subtasks.iter().filter_map(|group| group.best_score(false)).sum();
        let subtasks = subtasks.into_iter().map(Member::Group).collect();
        let parts = [
            Self::subtask("sample".into(), rule(0.0, Aggregation::PassFail), samples),
            Self::subtask("secret".into(), rule(total, Aggregation::Sum), subtasks),
        ];
        let parts = parts.into_iter().filter(|part| !part.members.is_empty()).map(Member::Group);
        Self::subtask(String::new(), rule(total, Aggregation::Sum), parts.collect())
    }
}
