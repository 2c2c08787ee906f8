//! The keys of `test_group.yaml` that say what a group is worth, and how the groups must fit together.

use std::collections::BTreeMap;
use std::path::Path;

use crate::formats::yaml::Node;
use crate::model::{Aggregation, Check, Finding, Group, ScoringRule, SubtaskRule};
use crate::util::{Error, Result, text};

const AGGREGATIONS: [(&str, Aggregation); 3] =
    [("pass-fail", Aggregation::PassFail), ("sum", Aggregation::Sum), ("min", Aggregation::Min)];

/// Whether the folder `name` under `data/` can be worth points.
pub(super) fn can_be_subtask(name: &str) -> bool {
    name == "secret" || name.strip_prefix("secret/").is_some_and(|rest| !rest.contains('/'))
}

pub(super) fn default_subtask_rule(group: &str) -> SubtaskRule {
    let (max_score, aggregation) = match group {
        "" | "secret" => (Some(100.0), Aggregation::Sum),
        "sample" => (Some(0.0), Aggregation::PassFail),
        _ => (None, Aggregation::PassFail),
    };
    SubtaskRule { max_score, aggregation, require_pass: Vec::new() }
}

pub(super) fn read_subtask_rule(file: &Node, group: &str) -> Result<SubtaskRule> {
    let mut rule = default_subtask_rule(group);
    if let Some(node) = scoring_key(file, "max_score", "score") {
        rule.max_score = match node.number() {
            Ok(score) if score >= 0.0 => Some(score),
            _ if node.text().is_ok_and(|text| text == "unbounded") => None,
            _ => return Err(node.must_be("a number of at least 0, or `unbounded`")),
        };
    }
    if let Some(node) = scoring_key(file, "score_aggregation", "aggregation") {
        rule.aggregation = node.choice(&AGGREGATIONS)?;
    }
    if let Some(node) = required_groups(file) {
        rule.require_pass =
            node.words()?.iter().map(|name| name.trim_end_matches('/').to_owned()).collect();
    }
    Ok(rule)
}

/// A draft of 2025-09 had these keys under `scoring`, by other names.
fn scoring_key<'a>(file: &'a Node, key: &str, in_draft: &str) -> Option<&'a Node> {
    file.get(key).or_else(|| file.get("scoring")?.get(in_draft))
}

fn required_groups(file: &Node) -> Option<&Node> {
    scoring_key(file, "require_pass", "require_pass")
}

/// The groups of a scoring problem. A fault that leaves a score undefined is an error.
pub(super) struct Subtasks<'a> {
    pub(super) data: &'a Path,
    pub(super) secret: &'a Group,
    /// By the name of their folder.
    pub(super) files: &'a BTreeMap<String, Node>,
}

impl Subtasks<'_> {
    pub(super) fn check(&self, notes: &mut Vec<Finding>) -> Result<()> {
        for (name, file) in self.files.iter().filter(|(name, _)| can_be_subtask(name)) {
            let Some(rule) = self.rule_of(name) else {
                notes.push(file.warning("this group has no cases, so it earns nothing"));
                continue;
            };
            if rule.aggregation == Aggregation::PassFail && rule.max_score.is_none() {
                return Err(file.refuse("a pass-fail group needs a number as its `max_score`"));
            }
            notes.extend(self.misfit(rule).map(|remark| file.warning(remark)));
            let Some(node) = required_groups(file) else { continue };
            for required in &rule.require_pass {
                let remark = self.check_required(name, required).map_err(|why| node.locate(why))?;
                notes.extend(remark.map(|remark| node.warning(remark)));
            }
        }
        let remarks = self.stray_case().into_iter().chain(self.excess());
        let place = self.data.join("secret");
        notes.extend(remarks.map(|remark| Finding::warning(Check::Configuration, &place, remark)));
        Ok(())
    }

    fn rule_of(&self, name: &str) -> Option<&SubtaskRule> {
        match &self.secret.find(name)?.rule {
            ScoringRule::Subtask(rule) => Some(rule),
            ScoringRule::Grader(_) => None,
        }
    }

    /// How a group's rule goes against that of `secret`.
    fn misfit(&self, rule: &SubtaskRule) -> Option<&'static str> {
        let secret = self.rule_of("secret")?;
        if secret.aggregation == Aggregation::PassFail && rule.aggregation != secret.aggregation {
            return Some("`secret` is pass-fail, so this group must be too");
        }
        (rule.max_score.is_none() && secret.max_score.is_some())
            .then_some("this group needs a `max_score`, since that of `secret` is not `unbounded`")
    }

    /// Gives a remark for what is irregular but has a clear meaning.
    fn check_required(&self, group: &str, required: &str) -> Result<Option<String>> {
        // The samples may be absent, and are then all passed.
        if required == "sample" {
            return Ok(None);
        }
        let is_group = |name: &&str| *name != "secret" && can_be_subtask(name);
        let groups: Vec<_> = self.files.keys().map(String::as_str).filter(is_group).collect();
        let named = format!("`require_pass` names `{}`", text::line(required));
        if !groups.contains(&required) {
            let full = format!("secret/{}", required.rsplit('/').next().unwrap_or_default());
            let hint = text::suggest(&full, groups.iter().filter(|&&other| other != group));
            return Err(Error::usage(format!(
                "{named}, which is neither `sample` nor a folder in secret/ with a test_group.yaml{hint}"
            )));
        }
        if required >= group {
            let cause = format!("{named}, which does not come before `{}`", text::line(group));
            return Err(Error::usage(cause));
        }
        let is_pass_fail =
            self.rule_of(required).is_none_or(|rule| rule.aggregation == Aggregation::PassFail);
        Ok((!is_pass_fail).then(|| format!("{named}, which must then be pass-fail")))
    }

    fn stray_case(&self) -> Option<String> {
        let name = text::line(self.secret.loose_case()?);
        Some(format!("it holds groups, so a case outside them, such as {name}, earns nothing"))
    }

    /// Only a warning, since a checker's scores may keep every submission below the maximum.
    fn excess(&self) -> Option<String> {
        let secret = self.rule_of("secret")?;
        let total: f64 = self.secret.subgroups().filter_map(|group| group.best_score(false)).sum();
        let most = secret.max_score?;
        (secret.aggregation == Aggregation::Sum && total > most + 1e-6)
            .then(|| format!("its groups are worth {total}, more than its `max_score` of {most}"))
    }
}
