//! A problem as plain data. A format's reader fills it in, and no command asks which format that was.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_generator::{Builtin, Inputs, Spec};

use super::case::{Case, CaseSettings};
use super::finding::Finding;
use super::limits::ProblemLimits;
use super::plan::Plan;
use super::program::JuryPrograms;
use super::report::ProblemName;
use super::submission::JurySubmission;
use super::test_data::TestData;
use super::warning::WarningKind;
use crate::util::{Error, Result, files, text};

pub(crate) struct Problem {
    /// The built-in name, or the folder as it was given.
    pub(crate) name: String,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) inputs: Option<InputRules>,
    /// For a problem on grid maps: its mistake models, guided search and pictures.
    pub(crate) maps: Option<&'static dyn Builtin>,
    pub(crate) data: TestData,
    pub(crate) plan: Plan,
    pub(crate) limits: ProblemLimits,
    pub(crate) programs: JuryPrograms,
    pub(crate) judging: Judging,
    pub(crate) scoring: Scoring,
    pub(crate) submissions: Vec<JurySubmission>,
    /// Built into each submission of their language, such as a grader that calls its functions.
    pub(crate) solution_files: Vec<PathBuf>,
    /// The text for each `{{name}}` or `{{name.variant}}` in its sources.
    pub(crate) constants: BTreeMap<String, String>,
    pub(crate) requirements: Requirements,
    /// Those that are not in the form of a package.
    pub(crate) statements: Vec<Statement>,
    /// Where its files bend the rules.
    pub(crate) notes: Vec<Finding>,
    /// The warnings that its configuration allows.
    pub(crate) allowed: Vec<WarningKind>,
}

/// A statement in one language.
pub(crate) struct Statement {
    /// Such as `en`.
    pub(crate) language: String,
    pub(crate) title: String,
    /// Its sections, without the title and the samples.
    pub(crate) latex: String,
    pub(crate) source: PathBuf,
    pub(crate) pictures: Vec<PathBuf>,
}

/// What makes, validates and shrinks inputs without starting a program.
pub(crate) enum InputRules {
    /// With a `subtask`, the spec is that subtask's.
    Spec {
        spec: Box<Spec>,
        path: PathBuf,
        /// The `subtask` lines that the plan's groups add to that file.
        added: String,
        subtask: Option<String>,
    },
    Maps(&'static dyn Builtin),
}

pub(crate) struct GroupSubtask<'a> {
    pub(crate) name: String,
    spec: &'a Spec,
}

impl GroupSubtask<'_> {
    pub(crate) fn violation(&self, input: &[u8]) -> Option<Error> {
        let (error, name) = (Error::from(self.spec.validate(input).err()?), text::line(&self.name));
        Some(error.with_note(format_args!("that is a rule of the subtask {name}")))
    }
}

/// How a submission gets its input and gives its output.
#[derive(Clone, Debug)]
pub(crate) struct Judging {
    /// The most times that a submission runs on one case.
    pub(crate) passes: u32,
    /// The input is also this file in its working folder.
    pub(crate) input_file: Option<String>,
    pub(crate) output_file: Option<String>,
    /// Standard error counts towards the output limit.
    pub(crate) counts_stderr: bool,
    /// The names of the languages that it may be in. With none, all are allowed.
    pub(crate) languages: Vec<String>,
    /// Case files and outputs keep their CRLF, BOM and UTF-16.
    pub(crate) is_raw: bool,
    /// Case files have the line ends of the system that they were packed for, which is no fault.
    pub(crate) has_any_line_ends: bool,
    /// The checker compares what the interactor writes with what that wrote for the reference.
    pub(crate) interactor_writes_answers: bool,
    /// The configuration or a flag has replaced the comparison that the cases themselves state.
    pub(crate) overrides_comparison: bool,
}

/// What holds for the score as a whole. Each group has its own rule.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scoring {
    pub(crate) is_scored: bool,
    pub(crate) lower_is_better: bool,
    /// A testlib checker's points are hundredths of what the case is worth.
    pub(crate) has_percentages: bool,
    /// The jury's submissions skip the rest of a group that has failed.
    pub(crate) skips_failed_groups: bool,
}

/// What `verify` holds the problem to, beyond being consistent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirements {
    /// Every case stores its answer, even if the reference could give one.
    pub(crate) stored_answers: bool,
    /// It has a statement, a secret case, an input validator and an accepted submission.
    pub(crate) completeness: bool,
    /// The files of its statement.
    pub(crate) statement: Vec<PathBuf>,
}

impl Problem {
    /// A problem with nothing in it, for a reader to fill.
    pub(crate) fn new(name: String, folder: Option<&Path>) -> Self {
        Self {
            name,
            folder: folder.map(PathBuf::from),
            inputs: None,
            maps: None,
            data: TestData::default(),
            plan: Plan::default(),
            limits: ProblemLimits::default(),
            programs: JuryPrograms::default(),
            judging: Judging {
                passes: 1,
                input_file: None,
                output_file: None,
                counts_stderr: false,
                languages: Vec::new(),
                is_raw: false,
                has_any_line_ends: false,
                interactor_writes_answers: false,
                overrides_comparison: false,
            },
            scoring: Scoring::default(),
            submissions: Vec::new(),
            solution_files: Vec::new(),
            constants: BTreeMap::new(),
            requirements: Requirements::default(),
            statements: Vec::new(),
            notes: Vec::new(),
            allowed: Vec::new(),
        }
    }

    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self::new(files::relative_name(folder, "".as_ref()), Some(folder))
    }

    /// The folder that its relative paths start from.
    pub(crate) fn base(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// Its folder, or the one that `generate` makes for a problem without one.
    pub(crate) fn home(&self) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| Path::new("cases").join(&self.name))
    }

    pub(crate) fn report_name(&self) -> ProblemName {
        ProblemName {
            problem: self.name.clone(),
            builtin: self.maps.map(|maps| maps.facts().name.into()),
        }
    }

    /// The last part of its folder's name, or its built-in name.
    pub(crate) fn short_name(&self) -> String {
        match self.folder.as_deref().map(Path::canonicalize) {
            Some(Ok(real)) => files::name_of(&real),
            _ => self.name.clone(),
        }
    }

    pub(crate) fn input_rules(&self) -> Option<&dyn Inputs> {
        match self.inputs.as_ref()? {
            InputRules::Spec { spec, .. } => Some(&**spec),
            InputRules::Maps(maps) => Some(*maps),
        }
    }

    /// The rules by which inputs are drawn for `folder`, a path under `data/`.
    pub(crate) fn rules_in_group(&self, folder: &str) -> Option<&dyn Inputs> {
        let group =
            self.plan.groups.iter().find(|group| Path::new(folder).starts_with(group.folder()));
        match group.and_then(|group| self.spec()?.subtask(&group.name)) {
            Some(narrowed) => Some(narrowed),
            None => self.input_rules(),
        }
    }

    pub(crate) fn spec(&self) -> Option<&Spec> {
        match self.inputs.as_ref()? {
            InputRules::Spec { spec, .. } => Some(spec),
            InputRules::Maps(_) => None,
        }
    }

    pub(crate) fn spec_path(&self) -> Option<&Path> {
        match self.inputs.as_ref()? {
            InputRules::Spec { path, .. } => Some(path),
            InputRules::Maps(_) => None,
        }
    }

    pub(crate) fn subtask(&self) -> Option<&str> {
        match self.inputs.as_ref()? {
            InputRules::Spec { subtask, .. } => subtask.as_deref(),
            InputRules::Maps(_) => None,
        }
    }

    /// The subtasks that have the name of a group in which `file` lies.
    pub(crate) fn subtasks_at(&self, file: &Path) -> Vec<GroupSubtask<'_>> {
        self.subtasks_in(&self.folder_in_data(file).unwrap_or_default())
    }

    /// `folder` is a path under `data/`, which need not exist.
    pub(crate) fn subtasks_in(&self, folder: &Path) -> Vec<GroupSubtask<'_>> {
        let Some(spec) = self.spec() else { return Vec::new() };
        let subtask = |group: &OsStr| {
            let name = group.to_str()?;
            Some(GroupSubtask { spec: spec.subtask(name)?, name: name.to_owned() })
        };
        folder.iter().filter_map(subtask).collect()
    }

    /// Why `input` may not be the case at `file`, though the whole spec allows it.
    pub(crate) fn subtask_violation(&self, file: &Path, input: &[u8]) -> Option<Error> {
        self.subtasks_at(file).iter().find_map(|subtask| subtask.violation(input))
    }

    /// The most bytes that an input can have.
    pub(crate) fn input_limit(&self) -> u64 {
        self.input_rules().map_or(u64::MAX, Inputs::byte_limit).min(files::DATA_LIMIT)
    }

    /// Whether a submission talks with the judge, so that no reference can be run on an input alone.
    pub(crate) fn is_interactive(&self) -> bool {
        self.programs.interactor.is_some() || self.judging.passes > 1
    }

    /// The settings for an input file: its case's, or its group's if it lies under `data/`.
    pub(crate) fn settings_for(&self, file: &Path) -> Result<Arc<CaseSettings>> {
        match (self.case_at(file), self.folder_in_data(file)) {
            (Some(case), _) => Ok(Arc::clone(&case.settings)),
            (None, Some(folder)) => self.data.settings_in(&folder),
            (None, None) => {
                let stored = self.data.cases_by_place().get(file);
                Ok(Arc::clone(stored.map_or(&self.data.settings, |case| &case.settings)))
            }
        }
    }

    /// The case under `data/` whose input is `file`.
    pub(crate) fn case_at(&self, file: &Path) -> Option<&Case> {
        let input =
            self.base().join("data").join(self.folder_in_data(file)?).join(file.file_name()?);
        self.data.cases().find(|case| case.path() == input)
    }

    fn folder_in_data(&self, file: &Path) -> Option<PathBuf> {
        let data = self.folder.as_ref()?.join("data").canonicalize().ok()?;
        Some(files::folder_of(file).canonicalize().ok()?.strip_prefix(data).ok()?.into())
    }

    /// The error for a command that needs a part which the problem lacks.
    pub(crate) fn lacks(&self, what: &str, remedy: &str) -> Error {
        Error::usage(format!("the problem `{}` has no {what}", text::line(&self.name)))
            .with_remedy(remedy)
    }

    pub(crate) fn lacks_reference(&self) -> Error {
        self.lacks("reference", "set `reference` in countercase.toml, or pass --reference PROGRAM")
    }

    /// Its maps, for a command that needs `feature` of them.
    pub(crate) fn maps_for(&self, feature: &str) -> Result<&'static dyn Builtin> {
        self.maps.ok_or_else(|| {
            self.lacks(feature, "only the built-in problems and folders that set `builtin` do")
        })
    }
}
