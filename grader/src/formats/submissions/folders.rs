//! What each folder under `submissions/` promises.

use super::rule::{ANY, Rule, TimeUse};
use crate::model::Verdict::{self, Ac, Re, Tle, Wa};

/// The rules by which `submissions/` is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    /// As in a package, but a program may have any name.
    Plain,
    Package,
    LegacyPackage,
}

/// Each with the verdicts that it permits, and those of which it requires one.
const FOLDERS: [(&str, &[Verdict], &[Verdict]); 7] = [
    ("accepted", &[Ac], ANY),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Re], &[Re]),
    ("partially_accepted", ANY, ANY),
    ("rejected", ANY, &[Wa, Tle, Re]),
    ("brute_force", &[Ac, Tle, Re], &[Tle, Re]),
];

pub(crate) fn folder_names() -> [&'static str; 7] {
    FOLDERS.map(|(name, ..)| name)
}

pub(crate) fn folder_rule(folder: &str, convention: Convention) -> Option<Rule> {
    let &(_, permitted, required) = FOLDERS.iter().find(|(name, ..)| *name == folder)?;
    let mut rule = Rule::expecting(permitted, required);
    if convention == Convention::LegacyPackage {
        rule.expected.overall_suffices = true;
        match folder {
            "time_limit_exceeded" => rule.expected.permitted.push(Wa),
            "run_time_error" => rule.expected.permitted = ANY.into(),
            // Only the accepted submissions bound the time limit from below.
            "wrong_answer" => rule.time_use = TimeUse::Never,
            _ => {}
        }
    }
    Some(rule)
}
