//! Lays the `[[groups]]` of `countercase.toml` on a problem: their scores, limits and dependencies.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Config, GroupTable};
use super::layout::is_legal_name;
use super::plan::path_in_data;
use crate::model::{
    Aggregation, CaseSettings, Check, Finding, Group, Member, PlannedGroup, Problem, Scoring,
    SubtaskRule, Suite,
};
use crate::util::{Error, Position, Result, refuse, text};

/// This comes before the spec is read, since the names go into it with the `limits`.
pub(super) fn check_group_names(config: &Config) -> Result<()> {
    let mut taken = HashSet::new();
    for (line, table) in config.groups_by_line() {
        let name = text::line(&table.name);
        let cause = if !is_legal_name(&table.name)
            || matches!(&*name, "sample" | "secret" | "added")
        {
            format!(
                "`{name}` cannot name a group; use letters, digits, `_`, `-` and `.`, and not `sample`, `secret` or `added`"
            )
        } else if !taken.insert(name.to_lowercase()) {
            format!("there is already a group called `{name}`")
        } else {
            continue;
        };
        return Err(Error::usage(cause).at(Position::of_line(line)).in_file(&config.path));
    }
    Ok(())
}

pub(super) fn apply_groups(problem: &mut Problem, config: &Config) -> Result<()> {
    let tables: Vec<_> = config.groups_by_line().collect();
    let is_scored = tables.iter().any(|(_, table)| table.score.is_some());
    for &(line, table) in &tables {
        let group = planned_group(problem, table, line, is_scored)
            .map_err(|error| error.at(Position::of_line(line)).in_file(&config.path))?;
        let arguments = table.validator_args.as_ref().map(|words| &words.0);
        set_group(problem, &group.folder(), arguments);
        problem.plan.groups.push(group);
    }
    let mut folders: Vec<_> =
        problem.plan.entries.iter().map(|entry| entry.group.clone()).collect();
    folders.dedup();
    for folder in folders.iter().filter(|folder| folder.starts_with("secret/")) {
        set_group(problem, folder, None);
    }
    if !is_scored {
        sort_by_group(problem);
        return Ok(());
    }
    check_no_loose_entry(problem, config)?;
    problem.scoring = Scoring { is_scored, ..Scoring::default() };
    if let Some(Ok(suite)) = &mut problem.data.suite {
        add_scores(suite, &tables, &config.path);
    }
    Ok(())
}

fn planned_group(
    problem: &Problem,
    table: &GroupTable,
    line: usize,
    is_scored: bool,
) -> Result<PlannedGroup> {
    let name = text::line(&table.name);
    let earlier: Vec<_> = problem.plan.groups.iter().map(|group| group.name.as_str()).collect();
    match table.score {
        Some(score) if !(0.0..=1e12).contains(&score) => refuse!("`score` must be from 0 to 1e12"),
        None if is_scored => refuse!("the group `{name}` needs a `score`, since another has one"),
        None if !table.requires.is_empty() || table.aggregation.is_some() => {
            refuse!("`requires` and `aggregation` need a `score`")
        }
        _ => {}
    }
    let known = [&earlier[..], &["sample"]].concat();
    let included =
        table.include.iter().map(|path| ("include", path.split('/').next().unwrap_or_default()));
    for (key, other) in
        table.requires.iter().map(|other| ("requires", other.as_str())).chain(included)
    {
        if !known.contains(&other) {
            let hint = text::suggest(other, &known);
            refuse!(
                "`{key}` names `{}`, which is neither `sample` nor a group above this one{hint}",
                text::line(other)
            );
        }
    }
    if problem.spec().is_none()
        && (table.suite || table.limits.is_some())
        && !problem.notes.iter().any(is_about_spec)
    {
        refuse!(
            "`limits` and `suite` need an input.spec; a validator's limits go in `validator_args`"
        );
    }
    Ok(PlannedGroup {
        line,
        name: table.name.clone(),
        has_suite: table.suite,
        includes: table.include.iter().map(|path| path_in_data(path)).collect(),
    })
}

/// A command that names a generator goes without the folder's spec, and says so.
fn is_about_spec(note: &Finding) -> bool {
    note.check == Check::Inputs
}

/// Tells the validators of the cases in `folder` which group that is.
fn set_group(problem: &mut Problem, folder: &str, arguments: Option<&Vec<String>>) {
    let changed = |settings: &CaseSettings| {
        let mut settings = settings.clone();
        settings.group = folder.split('/').nth(1).map(String::from);
        if let Some(arguments) = arguments {
            settings.validator_arguments.for_all.clone_from(arguments);
        }
        Arc::new(settings)
    };
    let settings = problem.data.settings_in(folder.as_ref()).map(|settings| changed(&settings));
    problem.data.folder_settings.insert(PathBuf::from(folder), settings);
    let cases = problem.data.suite.iter_mut().flatten().flat_map(|suite| &mut suite.cases);
    for case in cases.filter(|case| Path::new(&case.name).starts_with(folder)) {
        case.settings = changed(&case.settings);
        case.is_link |= case.path().is_symlink();
    }
}

/// The cases outside the groups come first. A package's own rules go before this order.
fn sort_by_group(problem: &mut Problem) {
    let folders: Vec<_> = problem.plan.groups.iter().map(PlannedGroup::folder).collect();
    if let Some(Ok(Suite { cases, groups: None, .. })) = &mut problem.data.suite {
        cases.sort_by_cached_key(|case| {
            folders.iter().position(|folder| Path::new(&case.name).starts_with(folder))
        });
    }
}

fn check_no_loose_entry(problem: &Problem, config: &Config) -> Result<()> {
    let is_placed = |folder: &Path| {
        folder.starts_with("sample")
            || problem.plan.groups.iter().any(|group| folder.starts_with(group.folder()))
    };
    if let Some(entry) = problem.plan.entries.iter().find(|entry| !is_placed(entry.group.as_ref()))
    {
        let names = problem.plan.groups.iter().map(|group| &group.name);
        let hint = text::suggest(entry.group.trim_start_matches("secret/"), names);
        let cause =
            format!("the groups have scores, so `group` must name one of them, or `sample`{hint}");
        return Err(Error::usage(cause).at(Position::of_line(entry.line)).in_file(&config.path));
    }
    if config.suite == Some(true) {
        let cause = "the groups have scores, so `suite = true` belongs in one of them";
        return Err(config.locate("suite", Error::usage(cause)));
    }
    Ok(())
}

/// Puts the cases in the order of the groups.
fn add_scores(suite: &mut Suite, tables: &[(usize, &GroupTable)], plan: &Path) {
    let mut loose = std::mem::take(&mut suite.cases);
    let mut members_in = |folder: &str| -> Vec<Member> {
        let first = suite.cases.len();
        suite.cases.extend(loose.extract_if(.., |case| Path::new(&case.name).starts_with(folder)));
        suite.cases[first..].iter().map(|case| Member::Case(case.name.clone())).collect()
    };
    let samples = members_in("sample");
    let (mut subtasks, mut empty) = (Vec::new(), Vec::new());
    for &(line, table) in tables {
        let folder = path_in_data(&table.name);
        let rule = SubtaskRule {
            max_score: table.score,
            aggregation: table.aggregation.unwrap_or(Aggregation::PassFail),
            require_pass: table.requires.iter().map(|name| path_in_data(name)).collect(),
        };
        match members_in(&folder) {
            members if members.is_empty() => empty.push((line, &table.name)),
            members => subtasks.push(Group::subtask(folder, rule, members)),
        }
    }
    let mut faults = Vec::new();
    for (line, name) in empty.into_iter().filter(|_| !suite.cases.is_empty()) {
        let message =
            format!("the group `{name}` has no cases; plan some, and run `countercase generate`");
        faults.push(Finding { line: Some(line), ..Finding::error(Check::Data, plan, message) });
    }
    let message =
        "it lies in none of the plan's groups, so it would earn nothing; move it into one";
    faults.extend(loose.first().map(|case| Finding::error(Check::Data, case.path(), message)));
    suite.notes.extend(faults);
    suite.groups = Some(Group::of_subtasks(samples, subtasks));
}
