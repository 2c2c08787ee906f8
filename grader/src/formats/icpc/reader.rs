//! Reads a package into the model.

use std::path::Path;

use super::data::read_data;
use super::package::Package;
use super::version::Version;
use crate::formats::submissions::{Convention, read_submissions};
use crate::model::{Finding, Problem, Requirements, Scoring};
use crate::util::{Result, files};

pub(super) const STATEMENT_FOLDERS: [&str; 2] = ["statement", "problem_statement"];

pub(crate) fn read(folder: &Path) -> Result<Problem> {
    let mut notes = Vec::new();
    let package = Package::read(folder, &mut notes)?;
    read_package(folder, package, notes)
}

/// The rest of it, once `problem.yaml` has been read.
pub(crate) fn read_package(
    folder: &Path,
    package: Package,
    notes: Vec<Finding>,
) -> Result<Problem> {
    let mut problem = Problem { notes, ..Problem::in_folder(folder) };
    let is_legacy = package.version == Version::Legacy;
    let convention = if is_legacy { Convention::LegacyPackage } else { Convention::Package };
    problem.limits = package.limits;
    problem.programs = package.programs.to_model(package.is_interactive);
    problem.submissions = read_submissions(folder, convention, &mut problem.notes)?;
    problem.data = read_data(folder, &package)?;
    problem.judging.passes = package.passes;
    problem.judging.counts_stderr = !is_legacy;
    problem.judging.languages = package.languages;
    problem.scoring = Scoring {
        is_scored: package.is_scored,
        lower_is_better: package.lower_is_better,
        has_percentages: false,
        skips_failed_groups: is_legacy,
    };
    let statement = STATEMENT_FOLDERS.iter().flat_map(|name| files::entries(&folder.join(name)));
    problem.requirements = Requirements {
        stored_answers: true,
        completeness: true,
        statement: statement.flatten().collect(),
    };
    problem.constants = package.constants;
    Ok(problem)
}
