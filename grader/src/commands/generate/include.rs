//! The cases that a group shares with those before it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::planned::{InputOrigin, PlannedCase};
use crate::model::Plan;
use crate::util::{Error, Position, Result, files, text};

/// Gives each included case its name in the group. `stored` are the user's own complete cases.
pub(super) fn add_shares(
    plan: &Plan,
    planned: &mut Vec<PlannedCase>,
    stored: Vec<String>,
) -> Result<()> {
    let first_stored = planned.len();
    planned.extend(stored.into_iter().map(|name| PlannedCase::new(name, InputOrigin::Stored)));
    // What a group has included is in it for those that include that group in turn.
    let mut members: Vec<_> = planned.iter().map(|case| case.name.clone()).zip(0..).collect();
    let mut owners: HashMap<_, _> =
        members.iter().map(|(name, index)| (name.to_lowercase(), *index)).collect();
    for group in &plan.groups {
        let refuse = |cause: String| {
            Error::usage(cause).at(Position::of_line(group.line)).in_file(&plan.file)
        };
        let mut taken = HashSet::new();
        for wanted in &group.includes {
            let is_wanted = |name: &str| {
                // The entry `random` makes `random-01` and so on.
                let entry = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
                Path::new(name).starts_with(wanted) || entry == Some(wanted)
            };
            let found: Vec<usize> = members
                .iter()
                .filter(|(name, _)| is_wanted(name))
                .map(|&(_, index)| index)
                .collect();
            if found.is_empty() {
                let hint = text::suggest(wanted, members.iter().map(|(name, _)| name));
                return Err(refuse(format!(
                    "`include` names {}, where there is no case{hint}",
                    text::line(wanted)
                )));
            }
            for index in found.into_iter().filter(|&index| taken.insert(index)) {
                let own = planned[index].name.trim_start_matches("secret/").replace('/', "-");
                let name = format!("{}/{own}", group.folder());
                if owners.insert(name.to_lowercase(), index).is_some() {
                    return Err(refuse(format!(
                        "there is already a case called `{}`",
                        text::line(&name)
                    )));
                }
                planned[index].shared_as.push(name.clone());
                members.push((name, index));
            }
        }
    }
    let unshared = planned.extract_if(first_stored.., |case| case.shared_as.is_empty());
    unshared.for_each(drop);
    Ok(())
}

/// The cases under `data/` that neither the plan nor an earlier one makes.
pub(super) fn users_cases(
    folder: &Path,
    planned: &[PlannedCase],
    was_made: impl Fn(&str) -> bool,
) -> Vec<String> {
    let shares = planned.iter().flat_map(|case| &case.shared_as);
    let names: HashSet<_> = planned.iter().map(|case| &case.name).chain(shares).collect();
    let data = folder.join("data");
    let mut found = Vec::new();
    for root in ["sample", "secret"].map(|part| data.join(part)) {
        for entry in files::walk(&root, |entry| files::extension_of(entry.path()) != "files") {
            // A link to an input that is still to be made leads nowhere yet.
            let path = match &entry {
                Ok(entry) => Some(entry.path()),
                Err(error) => error.path(),
            };
            let inputs =
                path.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
            found.extend(inputs.map(|path| files::relative_name(&path.with_extension(""), &data)));
        }
    }
    found.retain(|name| !names.contains(name) && !was_made(&format!("data/{name}.in")));
    found.sort();
    found
}
