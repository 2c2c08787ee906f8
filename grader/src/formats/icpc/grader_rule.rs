//! The keys of a legacy `testdata.yaml` that say how a group's results add up.

use super::package::Package;
use crate::formats::yaml::Node;
use crate::model::{Finding, GraderRule, OTHER_GRADER_FLAGS, SCORE_FLAGS, VERDICT_FLAGS};
use crate::util::{Result, text};

pub(super) fn default_grader_rule() -> GraderRule {
    GraderRule {
        breaks_on_reject: true,
        custom_grader: false,
        grader_flags: Vec::new(),
        accept_score: 1.0,
        reject_score: 0.0,
        lowest: None,
        highest: None,
    }
}

/// Changes what the `file` of `group` states, and leaves the rest as it was inherited.
pub(super) fn apply_grader_keys(
    rule: &mut GraderRule,
    file: &Node,
    group: &str,
    package: &Package,
    notes: &mut Vec<Finding>,
) -> Result<()> {
    if let Some(node) = file.get("on_reject") {
        rule.breaks_on_reject = node.choice(&[("break", true), ("continue", false)])?;
    }
    if let Some(node) = file.get("grading") {
        rule.custom_grader = node.choice(&[("default", false), ("custom", true)])?;
        if rule.custom_grader && package.programs.grader.is_none() {
            return Err(node.refuse("`grading: custom` needs a program in graders/"));
        }
    }
    if let Some(node) = file.get("grader_flags") {
        rule.grader_flags = node.words()?;
        if !rule.custom_grader {
            notes.extend(flag_remarks(rule, group).map(|remark| node.warning(remark)));
        }
    }
    rule.accept_score = file.read("accept_score", Node::number)?.unwrap_or(rule.accept_score);
    rule.reject_score = file.read("reject_score", Node::number)?.unwrap_or(rule.reject_score);
    if let Some(node) = file.get("range") {
        [rule.lowest, rule.highest] = range(node)?.map(|end| end.is_finite().then_some(end));
    }
    Ok(())
}

fn flag_remarks(rule: &GraderRule, group: &str) -> impl Iterator<Item = String> {
    let known = [&VERDICT_FLAGS[..], &SCORE_FLAGS, &OTHER_GRADER_FLAGS].concat();
    rule.grader_flags.iter().filter_map(move |flag| match flag.as_str() {
        "ignore_sample" if !group.is_empty() => {
            Some("`ignore_sample` counts only in data/testdata.yaml".into())
        }
        "ignore_sample" if rule.breaks_on_reject => {
            Some("a failed sample still ends the judging; add `on_reject: continue`".into())
        }
        flag if known.contains(&flag) => None,
        flag => {
            let hint = text::suggest(flag, &known);
            Some(format!("unknown grader flag `{}`{hint}", text::line(flag)))
        }
    })
}

fn range(node: &Node) -> Result<[f64; 2]> {
    match node.words()?.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(lowest), Ok(highest)] if lowest <= highest => Ok([lowest, highest]),
        _ => Err(node.must_be("two numbers, the lower one first")),
    }
}
