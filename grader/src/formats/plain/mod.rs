//! A plain folder: each `NAME.in` under it, with its `NAME.ans` or `NAME.out`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{pair_up, validator_programs};
use super::submissions::{Convention, read_submissions};
use super::time_limit::read_time_limit;
use crate::model::{Case, CaseFile, CaseSettings, Check, Finding, InputValidator, Problem, Suite};
use crate::util::{Error, Result, files, text};

/// All but its cases, which [`find_cases`] gives.
pub(super) fn read(folder: &Path) -> Result<Problem> {
    let mut problem = Problem::in_folder(folder);
    problem.programs.validators =
        validator_programs(folder)?.into_iter().map(InputValidator::new).collect();
    problem.submissions = read_submissions(folder, Convention::Plain, &mut problem.notes)?;
    problem.limits.stated.time = read_time_limit(folder, None, &mut problem.notes)?;
    Ok(problem)
}

/// The cases under `path`, in natural order, or the one file that it names.
pub(super) fn find_cases(
    path: &Path,
    settings: &Arc<CaseSettings>,
    is_another_problem: fn(&Path) -> bool,
) -> Result<Suite> {
    let mut suite = Suite::default();
    if !path.metadata().map_err(|error| Error::reading(path, &error))?.is_dir() {
        suite.cases.push(single_case(path, settings));
        return Ok(suite);
    }
    let paths = case_files(path, is_another_problem, &mut suite.notes)?;
    let data = path.join("data");
    let root =
        if ["sample", "secret"].iter().any(|part| data.join(part).is_dir()) { &data } else { path };
    for pair in pair_up(paths, &mut suite.notes) {
        let stem = pair.input.with_extension("");
        let name = files::relative_name(&stem, if stem.starts_with(root) { root } else { path });
        let case = Case::new(name, CaseFile::OnDisk(pair.input), settings);
        suite.cases.push(Case { answer: pair.answer.map(CaseFile::OnDisk), ..case });
    }
    suite.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    Ok(suite)
}

fn single_case(input: &Path, settings: &Arc<CaseSettings>) -> Case {
    let answers = ["ans", "out"].map(|extension| input.with_extension(extension));
    let answer = answers.into_iter().find(|path| path.is_file() && path != input);
    let name = files::name_of(&input.with_extension(""));
    Case {
        answer: answer.map(CaseFile::OnDisk),
        ..Case::new(name, CaseFile::OnDisk(input.into()), settings)
    }
}

fn case_files(
    folder: &Path,
    is_another_problem: fn(&Path) -> bool,
    notes: &mut Vec<Finding>,
) -> Result<Vec<PathBuf>> {
    let is_foreign = |path: &Path| files::is_build_folder(path) || is_another_problem(path);
    let mut paths = Vec::new();
    for entry in
        files::walk(folder, |entry| !entry.file_type().is_dir() || !is_foreign(entry.path()))
    {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && files::is_case_file(entry.path()) => {
                paths.push(entry.into_path())
            }
            Err(error) if error.depth() == 0 || error.path().is_some_and(files::is_case_file) => {
                return Err(files::walk_error(folder, &error));
            }
            Err(error) if error.path().is_some_and(Path::is_dir) => {
                notes.push(Finding::warning(
                    Check::Data,
                    folder,
                    files::walk_error(folder, &error).to_string(),
                ));
            }
            _ => {}
        }
    }
    Ok(paths)
}
