//! Chooses cases by `--case`.

use std::collections::HashSet;

use crate::model::{Case, Pattern};
use crate::util::{Result, refuse, text};

pub(super) fn select_cases<'a>(
    mut cases: Vec<&'a Case>,
    filters: &[String],
) -> Result<Vec<&'a Case>> {
    if filters.is_empty() {
        return Ok(cases);
    }
    let names: Vec<&'a str> = cases.iter().map(|&case| case.name.as_str()).collect();
    let mut chosen = HashSet::new();
    for filter in filters {
        let matching = matching_names(&names, filter);
        if matching.is_empty() {
            refuse!("no case matches `{}`{}", text::line(filter), text::suggest(filter, &names));
        }
        chosen.extend(matching);
    }
    cases.retain(|case| chosen.contains(case.name.as_str()));
    Ok(cases)
}

/// A filter is a case's whole name, or else a glob or a part of names.
fn matching_names<'a>(names: &[&'a str], filter: &str) -> Vec<&'a str> {
    if let Some(&exact) = names.iter().find(|&&name| name == filter) {
        return vec![exact];
    }
    let pattern = Pattern::new(filter).ok();
    let fits = |name: &&str| {
        let last_part = name.rsplit('/').next().unwrap_or_default();
        name.contains(filter)
            || pattern.as_ref().is_some_and(|glob| glob.matches(name) || glob.matches(last_part))
    };
    names.iter().copied().filter(fits).collect()
}
