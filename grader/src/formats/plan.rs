//! Turns the `[[cases]]` of `countercase.toml` into the problem's plan.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::config::{CONFIG_FILE, CaseTable, Config};
use super::spec::SPEC_FILE;
use crate::model::{PlanEntry, PlannedAnswer, PlannedInput, Problem};
use crate::util::{Error, MANIFEST_FILE, Result, files};

pub(super) fn read_plan(problem: &mut Problem, config: &Config) -> Result<()> {
    if problem.plan.list.is_some() {
        return Ok(());
    }
    let base = problem.base().to_owned();
    problem.plan.file = base.join(CONFIG_FILE);
    problem
        .plan
        .entries
        .extend(config.cases_by_line().map(|(line, table)| entry(table, line, &base)));
    let by_default = !config.has_tables() || problem.maps.is_some();
    problem.plan.has_suite = match (config.suite, &problem.inputs) {
        (Some(true), None) => {
            Err(config.locate("suite", Error::usage("`suite` needs an input.spec or `builtin`")))
        }
        (_, None) => Ok(false),
        (stated, Some(_)) => Ok(stated.unwrap_or(by_default)),
    };
    Ok(())
}

/// Whether `countercase.toml` or the spec makes the folder's data, whatever other plan lies there.
pub(super) fn has_own_plan(folder: &Path) -> bool {
    #[derive(Deserialize)]
    struct Manifest {
        /// Present if another plan has made the data.
        plan: Option<IgnoredAny>,
    }
    // One that cannot be read is reported when the problem is.
    let config = Config::read(&folder.join(CONFIG_FILE)).unwrap_or_default();
    let has_spec = config.spec.is_some() || folder.join(SPEC_FILE).exists();
    let has_made_suite = || {
        let stored =
            files::read(&folder.join(MANIFEST_FILE), files::DATA_LIMIT).unwrap_or_default();
        serde_json::from_slice(&stored).is_ok_and(|manifest: Manifest| manifest.plan.is_none())
    };
    config.has_tables()
        || config.suite == Some(true)
        || config.builtin.is_some()
        || has_spec && has_made_suite()
}

/// For a group or a case, whose `secret/` a plan may leave out.
pub(super) fn path_in_data(written: &str) -> String {
    let path = written.trim_matches('/');
    let is_rooted = matches!(path.split('/').next(), Some("sample" | "secret"));
    if is_rooted { path.into() } else { format!("secret/{path}") }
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
    let answer = table.answer.clone().map(PlannedAnswer::Text);
    let in_file = table.answer_file.as_ref().map(|file| PlannedAnswer::File(base.join(file)));
    let has_two_answers = answer.is_some() && in_file.is_some();
    PlanEntry {
        line,
        name: table.name.clone(),
        group: path_in_data(table.group.as_deref().unwrap_or("secret")),
        count: table.count.unwrap_or(1) as usize,
        input: if has_two_answers {
            Err(Error::usage("a case takes `answer` or `answer_file`, not both"))
        } else {
            input
        },
        answer: answer.or(in_file),
        size: table.size,
        depends: table.depends.iter().map(|path| base.join(path)).collect(),
    }
}
