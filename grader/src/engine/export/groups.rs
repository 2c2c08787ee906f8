//! Writes a package's `data/`, and translates its groups between the formats.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::metadata::number;
use super::{Contents, to_yaml};
use crate::error::{Error, Result, refuse};
use crate::problem::{Aggregation, Case, Format, Group, Problem, Rule};
use crate::{files, text};

/// The keys of each folder's group file.
#[derive(Default)]
struct GroupFiles(BTreeMap<String, serde_json::Map<String, Value>>);

impl GroupFiles {
    fn set(&mut self, folder: &str, key: &str, value: Value) {
        self.0.entry(folder.into()).or_default().insert(key.into(), value);
    }
}

/// Gives the checker flags that belong in a legacy `problem.yaml`.
pub(super) fn add_data(
    contents: &mut Contents,
    problem: &Problem,
    format: Format,
    cases: &[&Case],
) -> Result<Vec<String>> {
    let data = problem.folder.as_ref().map(|folder| folder.join("data"));
    if let (Some(package), Some(data)) = (
        problem.package.as_ref().filter(|package| {
            package.format == format
                && package.group_format == format
                && !problem.overrides_comparison()
        }),
        &data,
    ) {
        contents.add_tree("data", data)?;
        add_cases(contents, problem, cases, |case| case.name.clone())?;
        return Ok(package.checker_flags.clone());
    }
    let name_of = |case: &Case| {
        let name =
            case.name.replace(|c: char| !c.is_ascii_alphanumeric() && !"/_-.".contains(c), "_");
        if name.starts_with("sample/") || name.starts_with("secret/") {
            name
        } else {
            format!("secret/{name}")
        }
    };
    add_cases(contents, problem, cases, name_of)?;
    let flags_of = |case: &Case| {
        if problem.checkers.is_empty() && problem.interactor.is_none() {
            case.settings.comparison.flags()
        } else {
            case.settings.checker_arguments.clone()
        }
    };
    let common = cases
        .first()
        .map(|case| flags_of(case))
        .filter(|first| cases.iter().all(|case| flags_of(case) == *first));
    let mut group_files = GroupFiles::default();
    let mut by_folder: BTreeMap<String, Vec<&Case>> = BTreeMap::new();
    for &case in cases {
        let name = name_of(case);
        // 2025-09 has one level of groups, and only for scoring.
        let depth = if format == Format::Legacy {
            usize::MAX
        } else if problem.package.as_ref().is_some_and(|package| package.scoring) {
            2
        } else {
            1
        };
        let folder: Vec<_> =
            name.rsplit_once('/').map_or("", |(folder, _)| folder).split('/').take(depth).collect();
        by_folder.entry(folder.join("/")).or_default().push(case);
    }
    for (folder, cases) in &by_folder {
        let settings = &cases[0].settings;
        let is_uniform = cases.iter().all(|case| case.settings == *settings);
        let validator_flags = || match &settings.validator_arguments {
            arguments if arguments.by_name.is_empty() => json!(arguments.for_all),
            arguments => json!(arguments.by_name),
        };
        if format == Format::Modern {
            for case in cases.iter().filter(|_| !is_uniform) {
                let keys = json!({ "output_validator_args": flags_of(case), "input_validator_args": case.settings.validator_arguments.for_all });
                contents.add(format!("data/{}.yaml", name_of(case)), to_yaml(&keys)?);
            }
            for (key, value) in [
                ("output_validator_args", json!(flags_of(cases[0]))),
                ("input_validator_args", validator_flags()),
            ] {
                if is_uniform && value != json!([]) {
                    group_files.set(folder, key, value);
                }
            }
            continue;
        }
        if !is_uniform
            || !settings.arguments.is_empty()
            || !settings.validator_arguments.by_name.is_empty()
            || cases.iter().any(|case| case.files.is_some())
        {
            refuse!(
                "data/{}: the legacy format has no `args`, `.files` or settings for a single case or validator; use --format 2025-09",
                text::line(folder)
            );
        }
        let own_flags = if common.is_some() { Vec::new() } else { flags_of(cases[0]) };
        for (key, flags) in [
            ("output_validator_flags", &own_flags),
            ("input_validator_flags", &settings.validator_arguments.for_all),
        ] {
            if !flags.is_empty() {
                group_files.set(folder, key, flags.join(" ").into());
            }
        }
    }
    if let Some(root) = problem.suite()?.groups.as_ref().filter(|root| root.scored) {
        if matches!(root.rule, Rule::Legacy(_)) == (format == Format::Legacy) {
            refuse!(
                "to export a scoring problem in its own format, put its groups in that format and its comparison in their flags"
            );
        }
        translate_scoring(root, &mut group_files)?;
    }
    let file_name = if format == Format::Legacy { "testdata.yaml" } else { "test_group.yaml" };
    for (folder, keys) in group_files.0 {
        contents
            .add(format!("data/{folder}/{file_name}").replace("//", "/"), to_yaml(&keys.into())?);
    }
    for sample in
        data.map(|data| files::entries(&data.join("sample"))).transpose()?.unwrap_or_default()
    {
        if files::extension_of(&sample) == "interaction" {
            contents.add_tree(&format!("data/sample/{}", files::name_of(&sample)), &sample)?;
        }
    }
    Ok(common.unwrap_or_default())
}

fn add_cases(
    contents: &mut Contents,
    problem: &Problem,
    cases: &[&Case],
    name_of: impl Fn(&Case) -> String,
) -> Result<()> {
    let mut names = BTreeSet::new();
    for (case, material) in
        cases.iter().zip(crate::pool::map(cases.iter(), |case| problem.material(case))?)
    {
        let name = name_of(case);
        if !names.insert(name.clone()) {
            return Err(Error::in_file(
                case.place(),
                format_args!(
                    "in a package it would be called {name}, like another case; rename it"
                ),
            ));
        }
        contents.add(format!("data/{name}.in"), material.input);
        contents.add(format!("data/{name}.ans"), material.answer);
    }
    Ok(())
}

/// Writes each group's rule in the other format.
fn translate_scoring(group: &Group, files: &mut GroupFiles) -> Result<()> {
    let name = group.name.as_str();
    let has_groups = group.subgroups().next().is_some();
    let untranslatable = |what: &str| {
        Err(Error::Usage(format!(
            "data/{}: the other format cannot express {what}; export in the problem's own format",
            text::line(name)
        )))
    };
    match &group.rule {
        Rule::Modern(rule) => {
            if !rule.require_pass.is_empty() {
                return untranslatable("`require_pass`");
            }
            let is_sum = rule.aggregation == Aggregation::Sum;
            let flags = match (name, is_sum) {
                ("", _) => "ignore_sample",
                (_, true) => "first_error accept_if_any_accepted",
                (_, false) => "min",
            };
            files.set(name, "grader_flags", flags.into());
            files.set(name, "on_reject", if is_sum { "continue" } else { "break" }.into());
            files.set(
                name,
                "range",
                format!("0 {}", rule.max_score.map_or("inf".into(), |most| most.to_string()))
                    .into(),
            );
            if let (Some(most), false) = (rule.max_score, has_groups) {
                files.set(
                    name,
                    "accept_score",
                    number(most / if is_sum { group.members.len() as f64 } else { 1.0 }),
                );
            }
        }
        Rule::Legacy(_) if name.is_empty() || name.starts_with("sample") => {}
        Rule::Legacy(rule) => {
            let has = |flag: &str| rule.grader_flags.iter().any(|own| own == flag);
            if rule.custom_grader
                || has("avg")
                || has("max")
                || rule.reject_score != 0.0
                || has_groups && name != "secret"
            {
                return untranslatable(
                    "a custom grader, `avg`, `max`, a `reject_score` or nested groups",
                );
            }
            if !has("min") && rule.breaks_on_reject && group.members.len() > 1 {
                return untranslatable("a sum that stops at the first failure");
            }
            let most = rule.highest.filter(|_| has_groups).unwrap_or_else(|| full_score(group));
            files.set(name, "max_score", number(most));
            files.set(name, "score_aggregation", if has("min") { "min" } else { "sum" }.into());
        }
    }
    group.subgroups().try_for_each(|inner| translate_scoring(inner, files))
}

fn full_score(group: &Group) -> f64 {
    match &group.rule {
        _ if group.subgroups().next().is_some() => group.subgroups().map(full_score).sum(),
        Rule::Legacy(rule) if rule.grader_flags.iter().any(|flag| flag == "min") => {
            rule.accept_score
        }
        Rule::Legacy(rule) => rule.accept_score * group.members.len() as f64,
        Rule::Modern(rule) => rule.max_score.unwrap_or(0.0),
    }
}
