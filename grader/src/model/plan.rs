//! The plan: how a problem's test data is made.

use std::path::{Path, PathBuf};

use super::case_list::{CaseList, ListedCase};
use crate::util::Result;

pub(crate) const MAX_CASES: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The file that states it, for messages.
    pub(crate) file: PathBuf,
    /// Whether it starts with the standard suite of the input rules.
    pub(crate) has_suite: Result<bool>,
    pub(crate) entries: Vec<PlanEntry>,
    pub(crate) groups: Vec<PlannedGroup>,
    /// The format's own plan, which takes the place of the three above. A fault here stops only the
    /// commands that make data.
    pub(crate) list: Option<Result<CaseList>>,
    /// Written beside the data of a new folder. They are the user's to edit from then on.
    pub(crate) starter_files: Vec<StarterFile>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            file: PathBuf::new(),
            has_suite: Ok(false),
            entries: Vec::new(),
            groups: Vec::new(),
            list: None,
            starter_files: Vec::new(),
        }
    }
}

impl Plan {
    pub(crate) fn is_empty(&self) -> bool {
        !self.names_cases() && !matches!(self.has_suite, Ok(true))
    }

    /// Whether it asks for more than the standard suite.
    pub(crate) fn names_cases(&self) -> bool {
        !self.entries.is_empty()
            || self.list.is_some()
            || self.groups.iter().any(|group| group.has_suite || !group.includes.is_empty())
    }

    /// Empty if it has no list, or one that cannot be read.
    pub(crate) fn listed_cases(&self) -> &[ListedCase] {
        match &self.list {
            Some(Ok(list)) => &list.cases,
            _ => &[],
        }
    }

    /// The real paths of the files and folders that it names, and that exist. Commands start in `base`.
    pub(crate) fn sources(&self, base: &Path) -> Vec<PathBuf> {
        let copied = self.entries.iter().filter_map(|entry| match &entry.input {
            Ok(PlannedInput::File(path)) => Some(path.clone()),
            _ => None,
        });
        let answers = self.entries.iter().filter_map(|entry| match &entry.answer {
            Some(PlannedAnswer::File(path)) => Some(path.clone()),
            _ => None,
        });
        let depends = self.entries.iter().flat_map(|entry| entry.depends.clone()).chain(answers);
        let is_separator = |c: char| c.is_whitespace() || "<|;=\"'".contains(c);
        let words = self.commands().flat_map(|command| command.split(is_separator));
        let named = words.map(|word| base.join(word)).filter(|path| path.is_file());
        copied.chain(depends).chain(named).flat_map(|path| path.canonicalize()).collect()
    }

    /// The generator commands, as they are written.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| match &entry.input {
            Ok(PlannedInput::Command(command)) => Some(command.as_str()),
            _ => None,
        })
    }
}

/// One or more cases that are made in the same way.
#[derive(Clone, Debug)]
pub(crate) struct PlanEntry {
    /// In the plan's file.
    pub(crate) line: usize,
    pub(crate) name: String,
    /// A path under `data/`.
    pub(crate) group: String,
    pub(crate) count: usize,
    /// A fault here stops only the commands that make data.
    pub(crate) input: Result<PlannedInput>,
    /// By default the reference writes it.
    pub(crate) answer: Option<PlannedAnswer>,
    pub(crate) size: Option<u64>,
    /// The files that its generator reads.
    pub(crate) depends: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum PlannedInput {
    /// A generator's command line, with its placeholders.
    Command(String),
    File(PathBuf),
    Text(String),
    /// A family of the input rules.
    Family(String),
}

#[derive(Clone, Debug)]
pub(crate) enum PlannedAnswer {
    File(PathBuf),
    Text(String),
}

/// What a plan puts in one folder under `data/secret/`, besides its entries.
#[derive(Clone, Debug)]
pub(crate) struct PlannedGroup {
    /// In the plan's file.
    pub(crate) line: usize,
    /// Without `secret/`. The subtask of this name, if there is one, has its limits.
    pub(crate) name: String,
    pub(crate) has_suite: bool,
    /// The groups and cases that it shares, by their paths under `data/`.
    pub(crate) includes: Vec<String>,
}

impl PlannedGroup {
    /// Under `data/`.
    pub(crate) fn folder(&self) -> String {
        format!("secret/{}", self.name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StarterFile {
    /// From the problem's folder.
    pub(crate) path: &'static str,
    pub(crate) text: String,
    /// It is also written into an old folder that lacks it.
    pub(crate) is_restored: bool,
}
