//! Finds the stored cases that catch nothing of their own.

use std::collections::HashSet;

use countercase_generator::{BoundsReached, Spec};

use crate::judge::Judge;
use crate::model::{Case, StrengthReport};

/// The longest case, and enough others to reach each bound that any does.
pub(super) fn extreme_cases(
    judge: &Judge,
    spec: Option<&Spec>,
    cases: &[&Case],
) -> HashSet<String> {
    let longest = cases.iter().max_by_key(|case| case.input.size());
    let mut kept: HashSet<_> = longest.map(|case| case.name.clone()).into_iter().collect();
    let (Some(spec), mut reached) = (spec, BoundsReached::default()) else { return kept };
    for case in longest.into_iter().chain(cases) {
        let missing = spec.unreached_bounds(&reached).len();
        let own = judge.reader.input(case).ok().and_then(|input| spec.bounds_reached(&input).ok());
        own.inspect(|own| reached.merge(own));
        if spec.unreached_bounds(&reached).len() < missing {
            kept.insert(case.name.clone());
        }
    }
    kept
}

/// They could all go at once, and the samples, the added, the `kept` and the rest would catch as much.
pub(super) fn redundant_cases(report: &StrengthReport, mut kept: HashSet<String>) -> Vec<String> {
    let mutants = || report.mutation.iter().flat_map(|it| it.mutants());
    // A case that a survivor has not been tried on may be the one that catches it.
    let is_measured = mutants().next().is_some() || report.name.builtin.is_some();
    if !is_measured || mutants().any(|mutant| mutant.untried_cases > 0) {
        return Vec::new();
    }
    kept.extend(mutants().filter_map(|mutant| mutant.caught_by.clone()));
    kept.extend(
        report
            .cases
            .iter()
            .filter(|name| name.starts_with("sample/") || name.starts_with("secret/added/"))
            .cloned(),
    );
    let mut mistakes: Vec<_> = report.mistakes.iter().collect();
    mistakes.sort_by_key(|mistake| mistake.caught_by.len());
    for mistake in mistakes {
        if !mistake.caught_by.iter().any(|case| kept.contains(case)) {
            kept.extend(mistake.caught_by.first().cloned());
        }
    }
    report.cases.iter().filter(|name| !kept.contains(*name)).cloned().collect()
}
