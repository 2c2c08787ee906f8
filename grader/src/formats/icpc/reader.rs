//! Reads a package into the model.

use std::path::Path;

use super::data::read_data;
use super::package::Package;
use super::version::Version;
use crate::formats::layout::validator_programs;
use crate::formats::submissions::read_submissions;
use crate::model::{
    Check, Finding, InputValidator, Invocation, JuryPrograms, JurySubmission, Problem,
    Requirements, Scoring,
};
use crate::util::{Result, files};

pub(super) const STATEMENT_FOLDERS: [&str; 2] = ["statement", "problem_statement"];

pub(crate) fn read(folder: &Path) -> Result<Problem> {
    let mut problem = Problem::in_folder(folder);
    let package = Package::read(folder, &mut problem.notes)?;
    problem.limits = package.limits;
    problem.programs = jury_programs(folder, &package)?;
    problem.submissions = submissions(folder, package.version, &mut problem.notes)?;
    problem.data = read_data(folder, &package)?;
    problem.judging.passes = package.passes;
    problem.scoring = Scoring {
        is_scored: package.is_scored,
        lower_is_better: package.lower_is_better,
        skips_failed_groups: package.version == Version::Legacy,
    };
    let statement = STATEMENT_FOLDERS.iter().flat_map(|name| files::entries(&folder.join(name)));
    problem.requirements = Requirements {
        stored_answers: true,
        completeness: true,
        statement: statement.flatten().collect(),
    };
    problem.constants = package.constants;
    for path in ["static_validator", "static_validators"].map(|name| folder.join(name)) {
        if path.exists() {
            let message = "static validators are not supported, so this is not run";
            problem.notes.push(Finding::warning(Check::Configuration, &path, message));
        }
    }
    Ok(problem)
}

fn jury_programs(folder: &Path, package: &Package) -> Result<JuryPrograms> {
    let validator = |program| InputValidator {
        requires_42: true,
        is_optional: true,
        ..InputValidator::new(program)
    };
    let mut programs = JuryPrograms {
        validators: validator_programs(folder)?.into_iter().map(validator).collect(),
        grader: files::entries(&folder.join("graders"))?
            .first()
            .map(|path| Invocation::of_path(path)),
        ..JuryPrograms::default()
    };
    let mut output_validators =
        package.output_validators.iter().map(|path| Invocation::of_path(path));
    if package.is_interactive {
        programs.interactor = output_validators.next();
    } else {
        programs.checkers = output_validators.collect();
    }
    Ok(programs)
}

fn submissions(
    folder: &Path,
    version: Version,
    notes: &mut Vec<Finding>,
) -> Result<Vec<JurySubmission>> {
    let mut submissions = read_submissions(folder, notes)?;
    if version == Version::Legacy {
        for submission in &mut submissions {
            submission.expected[0].is_overall = true;
            submission.sets_time_limit = submission.must_pass();
        }
    }
    Ok(submissions)
}
