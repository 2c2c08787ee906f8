//! Reads the package, with the plan and the group settings of its `generators.yaml`.

use std::path::Path;

use super::case::CaseReader;
use super::programs::ProgramFinder;
use super::tree::{GroupFile, Tree};
use crate::formats::config::NEWEST_CPP;
use crate::formats::icpc::{self, Package, Version};
use crate::formats::yaml::{parse_yaml, rewritten};
use crate::model::{CaseList, Finding, ListedFile, Problem, Solution};
use crate::util::{Result, files};

pub(crate) const GENERATORS_FILE: &str = "generators/generators.yaml";

pub(crate) fn read(folder: &Path) -> Result<Problem> {
    let path = folder.join(GENERATORS_FILE);
    let mut notes = Vec::new();
    let mut package = Package::read(folder, &mut notes)?;
    let list = read_list(folder, &mut package, &mut notes);
    let mut problem = icpc::read_package(folder, package, notes)?;
    if let Ok(list) = &list {
        prefer_solution(&mut problem, list);
        if list.cases.is_empty() && list.files.is_empty() {
            return Ok(problem);
        }
    }
    (problem.plan.file, problem.plan.list) = (path, Some(list));
    Ok(problem)
}

/// The group files count as they are planned, so that new cases are validated by them.
fn read_list(folder: &Path, package: &mut Package, notes: &mut Vec<Finding>) -> Result<CaseList> {
    let path = folder.join(GENERATORS_FILE);
    let source = files::read_text(&path, files::SOURCE_LIMIT)?;
    let root = parse_yaml(&path, &source)?;
    let programs = ProgramFinder::new(folder, &root)?;
    let reader = CaseReader { package, programs: &programs, source: &source };
    let Tree { cases, group_files, .. } = Tree::read(&root, &reader, notes)?;

    let mut files = Vec::new();
    for GroupFile { group, keys } in group_files {
        let name = Path::new("data").join(&group).join(&keys.key);
        let text = rewritten(&keys, &source);
        package.plan_group_file(&folder.join(&name), keys, &text)?;
        files.push(ListedFile { path: files::relative_name(&name, "".as_ref()), text });
    }
    for visualizer in ["input_visualizer", "output_visualizer"].map(|name| folder.join(name)) {
        if visualizer.exists() {
            notes.push(Finding::unsupported(
                &visualizer,
                "it is not run, so the cases get no pictures",
            ));
        }
    }
    Ok(CaseList { cases, files, keeps_shipped: false })
}

/// The submission that writes the secret answers is the reference of the other commands too.
fn prefer_solution(problem: &mut Problem, list: &CaseList) {
    let secret = list.cases.iter().find(|case| case.name.starts_with("secret/"));
    let Some(Solution::Program(solution)) = secret.map(|case| &case.solution) else { return };
    for submission in &mut problem.submissions {
        submission.is_model_solution |= solution.path() == Some(&submission.path);
    }
}

/// BAPCtools builds C++23, and since it reads only 2025-09, its own `validation.h` needs that.
pub(crate) fn languages(folder: &Path) -> &'static str {
    match Package::read(folder, &mut Vec::new()) {
        Ok(package) if package.version == Version::V2025 => NEWEST_CPP,
        _ => "",
    }
}
