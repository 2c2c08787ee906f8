//! Finds a package's validators and its grader.

use std::path::{Path, PathBuf};

use super::version::Version;
use crate::formats::layout::{VALIDATOR_FOLDERS, package_programs_in};
use crate::model::{Check, Finding, InputValidator, Invocation, JuryPrograms, WarningKind};
use crate::util::{Result, files};

#[derive(Clone, Debug)]
pub(super) struct Programs {
    pub(super) input_validators: Vec<PathBuf>,
    pub(super) answer_validators: Vec<PathBuf>,
    pub(super) output_validators: Vec<PathBuf>,
    pub(super) grader: Option<PathBuf>,
}

impl Programs {
    pub(super) fn find(folder: &Path, notes: &mut Vec<Finding>) -> Result<Self> {
        let mut input_validators = Vec::new();
        for name in VALIDATOR_FOLDERS {
            input_validators.extend(package_programs_in(&folder.join(name), notes)?);
        }
        let answer_validators = package_programs_in(&folder.join("answer_validators"), notes)?;
        let single = folder.join(Version::V2025.output_validator_folder());
        let several = folder.join(Version::Legacy.output_validator_folder());
        let output_validators = match &files::entries(&single)?[..] {
            [] => package_programs_in(&several, notes)?,
            [nested] if nested.is_dir() => vec![nested.clone()],
            _ => vec![single],
        };
        let mut graders = package_programs_in(&folder.join("graders"), notes)?;
        keep_first(&mut graders, 1, "a package has only one grader", notes);
        for path in ["static_validator", "static_validators"].map(|name| folder.join(name)) {
            if path.exists() {
                let message = "static validators are not supported, so this is not run";
                notes.push(
                    Finding::warning(Check::Configuration, &path, message)
                        .named(WarningKind::Unsupported),
                );
            }
        }
        Ok(Self { input_validators, answer_validators, output_validators, grader: graders.pop() })
    }

    pub(super) fn to_model(&self, is_interactive: bool) -> JuryPrograms {
        let validator = |path: &PathBuf| InputValidator {
            requires_42: true,
            is_optional: true,
            ..InputValidator::new(Invocation::of_path(path))
        };
        let mut programs = JuryPrograms {
            validators: self.input_validators.iter().map(validator).collect(),
            answer_validators: self.answer_validators.iter().map(validator).collect(),
            grader: self.grader.as_deref().map(Invocation::of_path),
            ..JuryPrograms::default()
        };
        let mut output_validators =
            self.output_validators.iter().map(|path| Invocation::of_path(path));
        if is_interactive {
            programs.interactor = output_validators.next();
        } else {
            programs.checkers = output_validators.collect();
        }
        programs
    }
}

/// Drops all but the first `count`, each with a warning that gives the `reason`.
pub(super) fn keep_first(
    programs: &mut Vec<PathBuf>,
    count: usize,
    reason: &str,
    notes: &mut Vec<Finding>,
) {
    for unused in programs.drain(count.min(programs.len())..) {
        let message = format!("it is not used, since {reason}");
        notes.push(Finding::warning(Check::Configuration, &unused, message));
    }
}

/// A package calls a program by the name of its file, with or without the extension.
pub(super) fn is_called(program: &Path, name: &str) -> bool {
    [program.file_name(), program.file_stem()].contains(&Some(name.as_ref()))
}
