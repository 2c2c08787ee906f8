//! Writes how each case is run, checked and validated.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::job::Export;
use super::keys::{GroupFiles, Mapping};
use super::layout::{CheckerPoints, Folder, Placed};
use crate::formats::icpc::comparison::flags_of_comparison;
use crate::model::{Case, Protocol, ScoringRule, ValidatorArguments};
use crate::util::{Error, Result, files};

/// The name under which a spec is written out as a validator.
pub(super) const SPEC_VALIDATOR: &str = "input_spec";

fn checker_flags(export: &Export<'_>, case: &Case) -> Vec<String> {
    match export.protocol {
        _ if export.output_validators().is_empty() => {
            flags_of_comparison(&case.settings.comparison)
        }
        Protocol::Icpc => case.settings.checker_arguments.clone(),
        Protocol::Testlib => Vec::new(),
    }
}

/// What countercase tells the validators by itself, and another judge must be told to pass on. A
/// script around each validator takes out what is not meant for it.
pub(super) fn added_arguments(export: &Export<'_>, case: &Case) -> Vec<String> {
    let subtasks = export.problem.subtasks_in(files::folder_of(case.name.as_ref()));
    let mut words: Vec<_> =
        subtasks.into_iter().flat_map(|subtask| ["--spec-subtask".into(), subtask.name]).collect();
    if let Some(group) = &case.settings.group
        && export.has_testlib_validator
        && !case.settings.validator_arguments.for_all.iter().any(|word| word == "--group")
    {
        words.extend(["--group".into(), group.clone()]);
    }
    words
}

fn validator_arguments(export: &Export<'_>, case: &Case) -> ValidatorArguments {
    let (own, added) = (&case.settings.validator_arguments, added_arguments(export, case));
    if own.by_name.is_empty() {
        return ValidatorArguments { for_all: [&own.for_all[..], &added].concat(), ..own.clone() };
    }
    // A validator with a script around it lies in a folder, whose name has no extension.
    let paths =
        export.problem.programs.validators.iter().filter_map(|validator| validator.program.path());
    let named = paths
        .map(|path| (files::name_of(&path.with_extension("")), [own.of(path), &added].concat()));
    let of_spec = export.problem.spec().map(|_| (SPEC_VALIDATOR.to_owned(), added.clone()));
    let by_name = named.chain(of_spec).filter(|(_, words)| !words.is_empty()).collect();
    ValidatorArguments { for_all: Vec::new(), by_name }
}

/// Gives the flags that belong in `problem.yaml`, where DOMjudge reads them too.
pub(super) fn set_legacy_flags(
    root: &Folder<'_>,
    export: &Export<'_>,
    files: &mut GroupFiles,
) -> Result<Vec<String>> {
    let mut of_folders = BTreeMap::new();
    for (path, folder) in root.walk("") {
        if let Some(flags) = legacy_flags(&path, folder, export)? {
            of_folders.insert(path, flags);
        }
    }
    let first = of_folders.values().next().map(|flags| flags.checker.clone()).unwrap_or_default();
    let are_common =
        !export.completes_scores() && of_folders.values().all(|flags| flags.checker == first);
    let has_validator_flags = of_folders.values().any(|flags| !flags.validators.is_empty());
    for (path, flags) in &of_folders {
        // An empty value keeps a folder from inheriting.
        let may_inherit = Path::new(path)
            .ancestors()
            .skip(1)
            .any(|above| of_folders.contains_key(&*above.to_string_lossy()));
        if !are_common && (may_inherit || !flags.checker.is_empty()) {
            files.set_text(path, "output_validator_flags", flags.checker.join(" "));
        }
        if has_validator_flags && (may_inherit || !flags.validators.is_empty()) {
            files.set_text(path, "input_validator_flags", flags.validators.join(" "));
        }
    }
    Ok(if are_common { first } else { Vec::new() })
}

struct LegacyFlags {
    checker: Vec<String>,
    validators: Vec<String>,
}

/// `None` for a folder with no cases of its own.
fn legacy_flags(
    path: &str,
    folder: &Folder<'_>,
    export: &Export<'_>,
) -> Result<Option<LegacyFlags>> {
    let Some(first) = folder.own_cases().next() else { return Ok(None) };
    let refuse = |what: &str| {
        Err(Error::usage(format!("the legacy format cannot express {what}; use --format 2025-09"))
            .about(&format!("data/{path}")))
    };
    let (mut checker, ValidatorArguments { for_all: mut validators, by_name }) =
        (checker_flags(export, first), validator_arguments(export, first));
    if folder.own_cases().any(|case| !case.settings.arguments.is_empty() || case.files.is_some()) {
        return refuse("`args` or `.files`");
    }
    if !by_name.is_empty()
        || !first.settings.skipped_checkers.is_empty()
        || folder.own_cases().any(|case| checker_flags(export, case) != checker)
    {
        return refuse("settings for a single case or validator");
    }
    if checker
        .iter()
        .chain(&validators)
        .any(|word| word.is_empty() || word.contains(char::is_whitespace))
    {
        return refuse("an argument that is empty or has a space");
    }
    if folder.own_cases().any(|case| validator_arguments(export, case).for_all != validators) {
        export.source.warn(&format!(
            "the cases of data/{path} differ in their validators' arguments, so those are left out"
        ));
        validators.clear();
    }
    if let (true, Some(ScoringRule::Grader(rule))) = (export.completes_scores(), &folder.rule) {
        let key = match folder.points {
            CheckerPoints::Counted => "countercase_worth",
            CheckerPoints::Ignored => "countercase_fixed",
            CheckerPoints::Forbidden => "countercase_whole",
        };
        checker.push(format!("{key}={}", rule.accept_score));
    }
    Ok(Some(LegacyFlags { checker, validators }))
}

/// The keys of a case in 2025-09, with an empty list for each that it does not set.
pub(super) fn keys_2025(export: &Export<'_>, case: &Case) -> Result<[(&'static str, Value); 4]> {
    if !case.settings.skipped_checkers.is_empty() {
        return Err(Error::usage(
            "2025-09 cannot choose a checker for a case; use --format legacy",
        )
        .about(&case.name));
    }
    let value = |ValidatorArguments { for_all, by_name }| {
        if by_name.is_empty() { json!(for_all) } else { json!(by_name) }
    };
    Ok([
        ("output_validator_args", json!(checker_flags(export, case))),
        ("input_validator_args", value(validator_arguments(export, case))),
        ("answer_validator_args", value(case.settings.answer_validator_arguments.clone())),
        ("args", json!(case.settings.arguments)),
    ])
}

pub(super) fn set_stated(keys: &mut Mapping, stated: [(&str, Value); 4]) {
    stated
        .into_iter()
        .filter(|(_, value)| *value != json!([]))
        .for_each(|(key, value)| keys.set(key, value));
}

/// Sets what all the cases of a group share in its file. Gives the keys of the other cases, by name.
pub(super) fn set_args_2025(
    root: &Folder<'_>,
    export: &Export<'_>,
    files: &mut GroupFiles,
) -> Result<BTreeMap<String, Mapping>> {
    // The version has one level of groups, and only for scoring.
    let depth = if export.problem.scoring.is_scored { 2 } else { 1 };
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Placed { name, case } in root.cases("") {
        let parts: Vec<_> =
            name.rsplit_once('/').map_or("", |(folder, _)| folder).split('/').take(depth).collect();
        groups.entry(parts.join("/")).or_default().push((name.clone(), keys_2025(export, case)?));
    }
    let mut of_cases: BTreeMap<String, Mapping> = BTreeMap::new();
    for (group, cases) in groups {
        if cases.iter().all(|(_, keys)| *keys == cases[0].1) {
            set_stated(files.of(&group), cases[0].1.clone());
        } else {
            cases
                .into_iter()
                .for_each(|(name, keys)| set_stated(of_cases.entry(name).or_default(), keys));
        }
    }
    Ok(of_cases)
}
