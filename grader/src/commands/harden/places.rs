//! Where new cases may go, so that no group's worth changes.

use std::collections::HashSet;
use std::path::Path;

use crate::commands::mutation::Place;
use crate::model::{Aggregation, Group, MistakeResult, Problem, SCORE_FLAGS, ScoringRule, Suite};
use crate::util::Result;

/// The best first. An input goes to the first whose validators accept it.
pub(super) fn places(
    problem: &Problem,
    suite: &Suite,
    mistakes: &[MistakeResult],
) -> Result<Vec<Place>> {
    let place = |name: &Path, prefix| -> Result<Place> {
        let settings = problem.data.settings_in(name)?;
        Ok(Place { folder: problem.home().join("data").join(name), prefix, settings })
    };
    let mut places = Vec::new();
    if !problem.scoring.is_scored {
        places.push(place("secret/added".as_ref(), "")?);
    }
    let mut groups = Vec::new();
    suite
        .groups
        .as_ref()
        .and_then(|root| root.find("secret"))
        .inspect(|secret| add_leaves(secret, &mut groups));
    // The group with no further bounds catches the most wrong programs, has the longest input, and comes last.
    groups.sort_by_cached_key(|group| {
        let names: HashSet<_> = group.cases().into_iter().collect();
        let caught =
            mistakes.iter().filter(|it| it.caught_by.iter().any(|case| names.contains(&**case)));
        let own = suite.cases.iter().filter(|case| names.contains(&*case.name));
        (caught.count(), own.map(|case| case.input.size()).max().and_then(u64::checked_ilog2))
    });
    for group in
        groups.iter().rev().filter(|group| !problem.scoring.is_scored || goes_by_worst_case(group))
    {
        let own = place(group.name.as_ref(), "added-")?;
        if problem.scoring.is_scored || places.iter().all(|it: &Place| it.settings != own.settings)
        {
            places.push(own);
        }
    }
    if places.is_empty() {
        return Err(problem.lacks(
            "group whose score stays the same with one more case",
            "`strength --mutate` shows the inputs that are missing, for you to place",
        ));
    }
    Ok(places)
}

fn add_leaves<'a>(group: &'a Group, leaves: &mut Vec<&'a Group>) {
    match group.subgroups().next() {
        Some(_) => group.subgroups().for_each(|inner| add_leaves(inner, leaves)),
        None => leaves.push(group),
    }
}

/// Whether the group is worth as much with one more case, and no more to a program that fails that.
fn goes_by_worst_case(group: &Group) -> bool {
    match &group.rule {
        ScoringRule::Subtask(rule) => rule.aggregation != Aggregation::Sum,
        ScoringRule::Grader(rule) => {
            !rule.custom_grader && rule.chosen_flag(&SCORE_FLAGS) == Some("min")
        }
    }
}
