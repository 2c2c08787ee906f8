//! Turns the `[[cases]]` of `countercase.toml` into the problem's plan.

use std::path::{Path, PathBuf};

use super::config::{CONFIG_FILE, CaseTable, Config};
use crate::model::{PlanEntry, PlannedInput, Problem};
use crate::util::{Error, MANIFEST_FILE};

pub(super) fn read_plan(problem: &mut Problem, config: &Config) {
    let base = problem.base().to_owned();
    problem.plan.file = base.join(CONFIG_FILE);
    problem
        .plan
        .entries
        .extend(config.cases_by_line().map(|(line, table)| entry(table, line, &base)));
    let by_default = problem.plan.entries.is_empty() || problem.maps.is_some();
    problem.plan.has_suite = match (config.suite, &problem.inputs) {
        (Some(true), None) => {
            Err(config.locate("suite", Error::usage("`suite` needs an input.spec or `builtin`")))
        }
        (_, None) => Ok(false),
        (stated, Some(_)) => Ok(stated.unwrap_or(by_default)),
    };
}

/// In a folder that is searched for cases, the inputs that the plan reads are not cases themselves
/// once it has made some.
pub(super) fn drop_sources_from_suite(problem: &mut Problem) {
    let (base, data) = (problem.base().to_owned(), problem.base().join("data"));
    let Some(Ok(suite)) = &mut problem.data.suite else { return };
    if !base.join(MANIFEST_FILE).exists() {
        return;
    }
    let sources = problem.plan.sources(&base);
    suite.cases.retain(|case| {
        let is_source = |real: PathBuf| sources.iter().any(|source| real.starts_with(source));
        case.path().starts_with(&data) || !case.path().canonicalize().is_ok_and(is_source)
    });
}

fn entry(table: &CaseTable, line: usize, base: &Path) -> PlanEntry {
    let input = match (&table.command, &table.file, &table.text, &table.family) {
        (Some(command), None, None, None) => Ok(PlannedInput::Command(command.clone())),
        (None, Some(file), None, None) => Ok(PlannedInput::File(base.join(file))),
        (None, None, Some(text), None) => Ok(PlannedInput::Text(text.clone())),
        (None, None, None, Some(family)) => Ok(PlannedInput::Family(family.clone())),
        _ => {
            Err(Error::usage("a case needs exactly one of `command`, `file`, `text` and `family`"))
        }
    };
    let group = table.group.as_deref().unwrap_or("secret").trim_matches('/');
    let is_rooted = matches!(group.split('/').next(), Some("sample" | "secret"));
    PlanEntry {
        line,
        name: table.name.clone(),
        group: if is_rooted { group.into() } else { format!("secret/{group}") },
        count: table.count.unwrap_or(1) as usize,
        input,
        size: table.size,
        depends: table.depends.iter().map(|path| base.join(path)).collect(),
    }
}
