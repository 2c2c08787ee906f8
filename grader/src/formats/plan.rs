//! Turns the `[[cases]]` of `countercase.toml` into the problem's plan.

use std::path::Path;

use super::config::{CONFIG_FILE, CaseTable, Config};
use crate::model::{PlanEntry, PlannedInput, Problem};
use crate::util::Error;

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
