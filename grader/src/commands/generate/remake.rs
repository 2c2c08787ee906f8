//! Which of the inputs that an earlier plan made are safe to replace or remove.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::manifest::{Manifest, ManifestEntry};
use super::plan::expand_plan;
use super::planned::{InputOrigin, PlannedCase};
use super::suite::{SuiteKey, default_suite};
use crate::judge::{InputSource, Judge};
use crate::model::{PlannedInput, Problem};
use crate::util::{Digest, files};

/// The inputs that the present plan could make again.
pub(super) struct Remakeable<'a> {
    judge: &'a Judge,
    new_contents: HashSet<&'a Digest>,
    suite_names: HashSet<&'a str>,
    old_key: SuiteKey,
    at_old_seed: OnceCell<HashSet<Digest>>,
}

impl<'a> Remakeable<'a> {
    pub(super) fn new(
        judge: &'a Judge,
        planned: &'a [PlannedCase],
        manifest: &'a Manifest,
        old_key: SuiteKey,
    ) -> Self {
        let inputs = manifest.files.iter().filter(|(name, _)| name.ends_with(".in"));
        let suite = planned.iter().filter(|case| matches!(case.origin, InputOrigin::Suite { .. }));
        Self {
            judge,
            new_contents: inputs.map(|(_, entry)| &entry.blake3).collect(),
            suite_names: suite.map(|case| case.name.as_str()).collect(),
            old_key,
            at_old_seed: OnceCell::new(),
        }
    }

    /// `file` is `data/NAME.in`, and `old` is what the earlier manifest says of it.
    pub(super) fn covers(&self, file: &str, old: &ManifestEntry) -> bool {
        let name = file.strip_prefix("data/").and_then(|rest| rest.strip_suffix(".in"));
        let name = name.unwrap_or(file);
        if self.new_contents.contains(&old.blake3) {
            return true;
        }
        let mut listed = self.judge.problem.plan.listed_cases().iter();
        if listed.any(|case| case.input_path == file && case.generator.is_some()) {
            return true;
        }
        if old.recipe.is_some() {
            return self.entry_makes(name, |input, _| matches!(input, PlannedInput::Command(_)));
        }
        // The manifest does not tell a random input from one that a person wrote. Only random ones
        // are numbered.
        let is_random = |input: &PlannedInput, is_numbered| {
            is_numbered && matches!(input, PlannedInput::Family(_))
        };
        self.suite_names.contains(name)
            || self.entry_makes(name, is_random)
            || self.at_old_seed.get_or_init(|| self.random_inputs()).contains(&old.blake3)
    }

    /// Whether an entry that `fits` gives cases this name, with or without a number.
    fn entry_makes(&self, name: &str, fits: impl Fn(&PlannedInput, bool) -> bool) -> bool {
        let before_number = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
        self.judge.problem.plan.entries.iter().any(|entry| {
            let stem = format!("{}/{}", entry.group, entry.name);
            let is_numbered = before_number == Some(&stem);
            (is_numbered || name == stem)
                && entry.input.as_ref().is_ok_and(|input| fits(input, is_numbered))
        })
    }

    /// What the input rules give at the old seed. One that they fail to give is simply not there.
    fn random_inputs(&self) -> HashSet<Digest> {
        let Some(rules) = self.judge.problem.input_rules() else { return HashSet::new() };
        let suite =
            default_suite(self.judge, self.old_key).into_iter().flat_map(|suite| suite.inputs);
        let samples = expand_plan(self.judge, self.old_key).into_iter().flatten();
        let samples = samples.filter_map(|case| match case.origin {
            InputOrigin::Sample(request) => {
                InputSource::InProcess(rules).valid_sample(self.judge, request).ok()
            }
            _ => None,
        });
        let suite = suite.map(|input| Digest::of(input.text.as_bytes()));
        suite.chain(samples.map(|made| Digest::of(&made.bytes))).collect()
    }
}

/// The files among `folder`'s data that the plan reads and does not write, as a manifest names them.
pub(super) fn sources_in_data(
    problem: &Problem,
    folder: &Path,
    planned: &[PlannedCase],
) -> BTreeSet<String> {
    if let Some(Ok(list)) = &problem.plan.list {
        return list.manual_inputs().collect();
    }
    let Ok(data) = folder.join("data").canonicalize() else { return BTreeSet::new() };
    let written = planned.iter().filter(|case| !matches!(case.origin, InputOrigin::InPlace));
    let written: HashSet<_> = written.map(|case| Path::new(&case.name)).collect();
    let sources = problem.plan.sources(problem.base());
    let in_data = sources.iter().filter_map(|source| source.strip_prefix(&data).ok());
    in_data
        .filter(|name| !written.contains(&*name.with_extension("")))
        .map(|name| files::relative_name(&Path::new("data").join(name), "".as_ref()))
        .collect()
}
