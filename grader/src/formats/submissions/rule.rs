//! One rule of `submissions.yaml`: the verdicts that it expects, and its bearing on the time limit.

use std::ops::RangeInclusive;

use crate::formats::yaml::Node;
use crate::model::Verdict::{self, Ac, Re, Tle, Wa};
use crate::model::{ExpectedVerdict, Pattern, TimeBound};
use crate::util::{Result, text};

pub(crate) const ANY: &[Verdict] = &[Ac, Wa, Tle, Re];
pub(super) const RULE_KEYS: [&str; 5] =
    ["permitted", "required", "score", "message", "use_for_time_limit"];

#[derive(Clone)]
pub(crate) struct Rule {
    pub(crate) expected: ExpectedVerdict,
    pub(super) time_use: TimeUse,
}

/// What `use_for_time_limit` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TimeUse {
    ByVerdicts,
    /// This rule gives no bound, whatever the others do.
    Never,
    /// `false` with no verdicts beside it, which can only be aimed at the other rules.
    Exempt,
    As(TimeBound),
}

impl Rule {
    pub(crate) fn expecting(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let expected = ExpectedVerdict {
            cases: None,
            overall_suffices: false,
            permitted: permitted.into(),
            required: required.into(),
            score: None,
            message: None,
        };
        Self { expected, time_use: TimeUse::ByVerdicts }
    }

    /// `None` if `keys` has none of a rule's.
    pub(super) fn read(keys: &Node, cases: Option<Pattern>) -> Result<Option<Self>> {
        if RULE_KEYS.iter().all(|key| keys.get(key).is_none()) {
            return Ok(None);
        }
        let mut rule = Self::expecting(ANY, ANY);
        rule.expected.cases = cases;
        rule.apply(keys)?;
        let has_verdicts = keys.get("permitted").or(keys.get("required")).is_some();
        if rule.time_use == TimeUse::Never && !has_verdicts {
            rule.time_use = TimeUse::Exempt;
        }
        Ok(Some(rule))
    }

    /// Replaces what `keys` states.
    pub(super) fn apply(&mut self, keys: &Node) -> Result<()> {
        let expected = &mut self.expected;
        if let Some(node) = keys.get("permitted") {
            expected.permitted = verdicts(node)?;
        }
        if let Some(node) = keys.get("required") {
            expected.required = verdicts(node)?;
        }
        if let Some(node) = keys.get("score") {
            expected.score = Some(score_range(node)?);
        }
        if let Some(node) = keys.get("message") {
            expected.message = Some(node.text()?.to_owned()).filter(|text| !text.is_empty());
        }
        if let Some(node) = keys.get("use_for_time_limit") {
            self.time_use = time_use(node)?;
            match self.time_use {
                TimeUse::As(TimeBound::Lower) => expected.permitted.retain(|&any| any != Tle),
                TimeUse::As(TimeBound::Upper) => expected.required.retain(|&any| any == Tle),
                _ => {}
            }
        }
        if !expected.required.iter().any(|verdict| expected.permitted.contains(verdict)) {
            let glob = text::line(&keys.key);
            return Err(keys.refuse(format!("`{glob}` permits no verdict that it requires")));
        }
        Ok(())
    }

    pub(super) fn time_bound(&self) -> Option<TimeBound> {
        match self.time_use {
            TimeUse::As(bound) => Some(bound),
            TimeUse::ByVerdicts if !self.expected.permits(Tle) => Some(TimeBound::Lower),
            TimeUse::ByVerdicts if self.expected.required == [Tle] => Some(TimeBound::Upper),
            _ => None,
        }
    }
}

fn time_use(node: &Node) -> Result<TimeUse> {
    match (node.text(), node.boolean()) {
        (Ok("lower"), _) => Ok(TimeUse::As(TimeBound::Lower)),
        (Ok("upper"), _) => Ok(TimeUse::As(TimeBound::Upper)),
        (_, Ok(true)) => Ok(TimeUse::ByVerdicts),
        (_, Ok(false)) => Ok(TimeUse::Never),
        _ => Err(node.must_be("`false`, `lower` or `upper`")),
    }
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>> {
    let verdict = |word: String| match serde_json::from_value(word.clone().into()) {
        Ok(verdict) if ANY.contains(&verdict) => Ok(verdict),
        _ => Err(node.refuse(format!("`{}` is not one of AC, WA, TLE and RTE", text::line(&word)))),
    };
    node.words()?.into_iter().map(verdict).collect()
}

fn score_range(node: &Node) -> Result<RangeInclusive<f64>> {
    match node.words()?.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(exact)] => Ok(exact..=exact),
        [Ok(lowest), Ok(highest)] if lowest <= highest => Ok(lowest..=highest),
        _ => Err(node.refuse("`score` must be a number, or a pair with the lower one first")),
    }
}
