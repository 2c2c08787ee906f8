//! Writes `data/`: the cases, and the settings that apply to each.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::job::Export;
use super::keys::GroupFiles;
use super::scoring::translate_scoring;
use crate::formats::icpc::comparison::flags_of_comparison;
use crate::formats::icpc::version::Version;
use crate::formats::layout::is_legal_in_name;
use crate::formats::writer::Archive;
use crate::formats::yaml::to_yaml;
use crate::model::{Case, ValidatorArguments};
use crate::util::{Error, Result, files, pool};

/// Gives the flags that belong in a legacy `problem.yaml`.
pub(super) fn add_data(archive: &mut Archive, export: &Export<'_>) -> Result<Vec<String>> {
    let suite = export.source.suite()?;
    if let Some(package) = &export.original
        && [package.version, package.group_version] == [export.version; 2]
        && !export.problem.judging.overrides_comparison
    {
        archive.add_tree("data", &export.problem.base().join("data"))?;
        add_cases(archive, export, &suite.cases, |case| case.name.clone())?;
        return Ok(package.validator_flags.clone());
    }
    add_cases(archive, export, &suite.cases, packaged_name)?;
    let common_flags = common_checker_flags(export, &suite.cases);
    let mut group_files = GroupFiles::default();
    for (folder, cases) in by_folder(export, &suite.cases) {
        let folder = Folder { name: &folder, cases: &cases, export };
        match export.version {
            Version::Legacy => folder.set_legacy_flags(&mut group_files, common_flags.is_some())?,
            Version::V2025 => folder.set_args_2025(&mut group_files, archive)?,
        }
    }
    if let Some(root) = suite.groups.as_ref().filter(|root| root.scored) {
        translate_scoring(root, export, &mut group_files)?;
    }
    group_files.add_to(archive, export.version)?;
    add_other_files(archive, export)?;
    Ok(common_flags.unwrap_or_default())
}

fn add_cases(
    archive: &mut Archive,
    export: &Export<'_>,
    cases: &[Case],
    name_of: fn(&Case) -> String,
) -> Result<()> {
    let mut names = BTreeSet::new();
    for (case, data) in
        cases.iter().zip(pool::map(cases.iter(), |case| export.source.case_data(case))?)
    {
        let name = name_of(case);
        if !names.insert(name.clone()) {
            let cause =
                format!("in a package it would be called {name}, like another case; rename it");
            return Err(Error::bad_file(case.path(), cause));
        }
        archive.add(format!("data/{name}.in"), data.input);
        archive.add(format!("data/{name}.ans"), data.answer.unwrap_or_default());
    }
    Ok(())
}

/// What is shown in place of the samples, and the cases that test the validators.
fn add_other_files(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let Some(folder) = &export.problem.folder else { return Ok(()) };
    let keeps_2025 = export.version == Version::V2025 && !export.was_legacy();
    for sample in files::entries(&folder.join("data/sample"))? {
        let is_shown = match &*files::extension_of(&sample) {
            "out" | "statement" | "download" => keeps_2025 && export.original.is_some(),
            extension => extension == "interaction",
        };
        if is_shown {
            archive.add_tree(&format!("data/sample/{}", files::name_of(&sample)), &sample)?;
        }
    }
    for name in ["invalid_input", "invalid_output", "valid_output"] {
        if folder.join("data").join(name).is_dir() {
            export.source.warn(&format!(
                "data/{name} is left out, since it is kept only where the format and the comparison stay the same"
            ));
        }
    }
    Ok(())
}

/// A name that the format allows, under `sample/` or `secret/`.
fn packaged_name(case: &Case) -> String {
    let mut name = case.name.replace(|c: char| c != '/' && !is_legal_in_name(c), "_");
    if !name.starts_with("sample/") && !name.starts_with("secret/") {
        name = format!("secret/{name}");
    }
    name.replace("/-", "/_")
}

fn checker_flags(export: &Export<'_>, case: &Case) -> Vec<String> {
    if export.output_validators().is_empty() {
        flags_of_comparison(&case.settings.comparison)
    } else {
        case.settings.checker_arguments.clone()
    }
}

/// `None` if they differ from case to case.
fn common_checker_flags(export: &Export<'_>, cases: &[Case]) -> Option<Vec<String>> {
    let first = checker_flags(export, cases.first()?);
    cases.iter().all(|case| checker_flags(export, case) == first).then_some(first)
}

/// The cases, by the folder whose group file applies to them.
fn by_folder<'a>(export: &Export<'_>, cases: &'a [Case]) -> BTreeMap<String, Vec<&'a Case>> {
    // 2025-09 has one level of groups, and only for scoring.
    let depth = match export.version {
        Version::Legacy => usize::MAX,
        Version::V2025 if export.problem.scoring.is_scored => 2,
        Version::V2025 => 1,
    };
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in cases {
        let name = packaged_name(case);
        let parts: Vec<_> =
            name.rsplit_once('/').map_or("", |(folder, _)| folder).split('/').take(depth).collect();
        folders.entry(parts.join("/")).or_default().push(case);
    }
    folders
}

struct Folder<'a> {
    name: &'a str,
    /// At least one.
    cases: &'a [&'a Case],
    export: &'a Export<'a>,
}

impl Folder<'_> {
    fn is_uniform(&self) -> bool {
        self.cases.iter().all(|case| case.settings == self.cases[0].settings)
    }

    fn set_legacy_flags(&self, group_files: &mut GroupFiles, flags_are_common: bool) -> Result<()> {
        let settings = &self.cases[0].settings;
        if !self.is_uniform()
            || !settings.arguments.is_empty()
            || !settings.skipped_checkers.is_empty()
            || !settings.validator_arguments.by_name.is_empty()
            || self.cases.iter().any(|case| case.files.is_some())
        {
            let cause = "the legacy format has no `args`, `.files` or settings for a single case or validator; \
                         use --format 2025-09";
            return Err(Error::usage(cause).about(&format!("data/{}", self.name)));
        }
        let own_flags = checker_flags(self.export, self.cases[0]);
        if !flags_are_common && !own_flags.is_empty() {
            group_files.set(self.name, "output_validator_flags", own_flags.join(" "));
        }
        if !settings.validator_arguments.for_all.is_empty() {
            group_files.set(
                self.name,
                "input_validator_flags",
                settings.validator_arguments.for_all.join(" "),
            );
        }
        Ok(())
    }

    fn set_args_2025(&self, group_files: &mut GroupFiles, archive: &mut Archive) -> Result<()> {
        let is_uniform = self.is_uniform();
        for case in self.cases {
            let name = format!("data/{}", packaged_name(case));
            if let Some(folder) = &case.files {
                archive.add_tree(&format!("{name}.files"), folder)?;
            }
            if !is_uniform {
                let is_needed =
                    |(key, value): &(&str, Value)| *key != "args" || *value != json!([]);
                let keys = self.args_2025(case).into_iter().filter(is_needed).collect();
                archive.add(format!("{name}.yaml"), to_yaml(&keys)?);
            }
        }
        for (key, value) in self.args_2025(self.cases[0]) {
            if is_uniform && value != json!([]) {
                group_files.set(self.name, key, value);
            }
        }
        Ok(())
    }

    fn args_2025(&self, case: &Case) -> [(&'static str, Value); 3] {
        let ValidatorArguments { for_all, by_name } = &case.settings.validator_arguments;
        let of_validators = if by_name.is_empty() { json!(for_all) } else { json!(by_name) };
        [
            ("output_validator_args", json!(checker_flags(self.export, case))),
            ("input_validator_args", of_validators),
            ("args", json!(case.settings.arguments)),
        ]
    }
}
