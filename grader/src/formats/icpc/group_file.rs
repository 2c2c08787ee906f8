//! `testdata.yaml`, `test_group.yaml` and the files of single cases, and what is inherited from them.

use std::path::Path;

use super::case_settings::apply_case_keys;
use super::grader_rule::{apply_grader_keys, default_grader_rule};
use super::package::Package;
use super::subtasks::{can_be_subtask, read_subtask_rule};
use super::version::Version;
use crate::build::with_constants;
use crate::formats::yaml::{Node, parse_yaml};
use crate::model::{CaseSettings, Check, Finding, GraderRule, SubtaskRule};
use crate::util::{Result, files};

const LEGACY_KEYS: &[&str] =
    &["on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags"];
const LEGACY_SCORING_KEYS: &[&str] = &["accept_score", "reject_score", "range"];
const CASE_KEYS: &[&str] = &[
    "args",
    "input_validator_args",
    "answer_validator_args",
    "output_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];
const SUBTASK_KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass"];
const STATIC_VALIDATION_KEYS: &[&str] = &["static_validation_score", "static_validator_args"];
/// These count in either version.
const BORROWED_KEYS: &[&str] = &[
    "args",
    "input_validator_args",
    "input_validator_flags",
    "output_validator_args",
    "output_validator_flags",
];

/// The settings in force in one folder of `data/`, or for one case.
#[derive(Clone, Debug)]
pub(super) struct FolderSettings {
    pub(super) case: CaseSettings,
    /// Solvers get to see the cases.
    pub(super) full_feedback: bool,
    pub(super) grader: GraderRule,
    /// Set only in a folder with its own file; it is not inherited.
    pub(super) subtask: Option<SubtaskRule>,
    /// The folder's own file.
    pub(super) file: Option<Node>,
}

impl FolderSettings {
    /// What `problem.yaml` alone gives.
    pub(super) fn of_package(package: &Package) -> Self {
        let case = CaseSettings {
            comparison: package.comparison,
            checker_arguments: package.validator_flags.clone(),
            ..CaseSettings::default()
        };
        Self {
            case,
            full_feedback: false,
            grader: default_grader_rule(),
            subtask: None,
            file: None,
        }
    }

    /// The settings inside `folder`, whose path under `data/` is `name`.
    pub(super) fn inside(
        &self,
        folder: &Path,
        name: &str,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let mut inner = Self { subtask: None, file: None, ..self.clone() };
        inner.full_feedback |= name == "sample";
        let Some(file) = group_file(folder, package, notes)? else { return Ok(inner) };
        notes.extend(irregular_keys(&file, name, package)?);
        inner.apply_case_keys(&file, package, notes)?;
        match package.group_version {
            Version::Legacy => apply_grader_keys(&mut inner.grader, &file, name, package, notes)?,
            Version::V2025 if can_be_subtask(name) => {
                inner.subtask = Some(read_subtask_rule(&file, name)?);
            }
            Version::V2025 => {}
        }
        inner.file = Some(file);
        Ok(inner)
    }

    /// The settings of a case that has the file `path` to itself.
    pub(super) fn of_case(
        &self,
        path: &Path,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let (file, mut own) = (read_file(path, package)?, self.clone());
        notes.extend(file.unknown_keys(CASE_KEYS, BORROWED_KEYS)?);
        own.apply_case_keys(&file, package, notes)?;
        Ok(own)
    }

    fn apply_case_keys(
        &mut self,
        file: &Node,
        package: &Package,
        notes: &mut Vec<Finding>,
    ) -> Result<()> {
        self.full_feedback =
            file.read("full_feedback", Node::boolean)?.unwrap_or(self.full_feedback);
        apply_case_keys(&mut self.case, file, package, notes)
    }
}

/// The settings of a case in the package at `folder` whose own `.yaml`, at `path`, is to hold `keys`.
pub(crate) fn settings_with_case_file(
    folder: &Path,
    group: &CaseSettings,
    path: &Path,
    keys: &str,
) -> Result<CaseSettings> {
    let package = Package::read(folder, &mut Vec::new())?;
    let file = parse_yaml(path, &with_constants(keys, &package.constants))?;
    let mut settings = group.clone();
    apply_case_keys(&mut settings, &file, &package, &mut Vec::new())?;
    Ok(settings)
}

/// Under either version's name.
pub(super) fn has_group_file(folder: &Path) -> bool {
    [Version::Legacy, Version::V2025].iter().any(|any| folder.join(any.group_file()).exists())
}

fn group_file(folder: &Path, package: &Package, notes: &mut Vec<Finding>) -> Result<Option<Node>> {
    if let Some(planned) = package.planned_groups.get(folder) {
        return Ok(Some(planned.clone()));
    }
    let name = package.group_version.group_file();
    let [proper, misnamed] =
        [name, package.group_version.other().group_file()].map(|name| folder.join(name));
    if misnamed.exists() {
        let fate = if proper.exists() { ", so this one is ignored" } else { "" };
        let message = format!("in this format the file is called {name}{fate}");
        notes.push(Finding::warning(Check::Configuration, &misnamed, message));
    }
    let found = [proper, misnamed].into_iter().find(|path| path.symlink_metadata().is_ok());
    found.map(|path| read_file(&path, package)).transpose()
}

fn read_file(path: &Path, package: &Package) -> Result<Node> {
    parse_yaml(path, &with_constants(&files::read_text(path, files::MIB)?, &package.constants))
}

/// The keys that are unknown, or that do nothing in the file of the folder `name`.
fn irregular_keys(file: &Node, name: &str, package: &Package) -> Result<Vec<Finding>> {
    let is_legacy = package.group_version == Version::Legacy;
    let mut notes = if is_legacy {
        file.unknown_keys(&[LEGACY_KEYS, LEGACY_SCORING_KEYS].concat(), BORROWED_KEYS)?
    } else {
        let known = [CASE_KEYS, SUBTASK_KEYS, STATIC_VALIDATION_KEYS].concat();
        file.unknown_keys(&known, &[BORROWED_KEYS, &["scoring"]].concat())?
    };
    let mut ignore = |keys: &[&str], reason: &str| {
        for node in keys.iter().filter_map(|key| file.get(key)) {
            notes.push(node.warning(format!("`{}` is ignored, since {reason}", node.key)));
        }
    };
    if !package.is_scored {
        let keys = if is_legacy { LEGACY_SCORING_KEYS } else { SUBTASK_KEYS };
        ignore(keys, "problem.yaml does not say `type: scoring`");
    } else if !is_legacy && !can_be_subtask(name) {
        ignore(SUBTASK_KEYS, "only secret/ and the folders directly in it are scored");
    }
    if !is_legacy {
        ignore(STATIC_VALIDATION_KEYS, "static validators are not supported");
    }
    Ok(notes)
}
