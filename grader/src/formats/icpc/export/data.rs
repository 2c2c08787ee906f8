//! Writes `data/`: the cases, their groups, and the files that go with them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::graders::{set_grader_keys, to_graders};
use super::job::Export;
use super::keys::{GroupFiles, Mapping};
use super::layout::{Folder, Placed};
use super::settings::{added_arguments, keys_2025, set_args_2025, set_legacy_flags, set_stated};
use super::subtasks::{set_subtask_keys, to_subtasks};
use crate::formats::icpc::version::Version;
use crate::formats::writer::Archive;
use crate::formats::yaml::read_yaml;
use crate::model::{Case, CaseFile, ExampleKind, Group, Suite};
use crate::util::{Error, Result, files, pool, text};

/// What a file of a group or a case says that bears on no verdict.
const DESCRIPTIVE_KEYS: [&str; 5] =
    ["hint", "description", "full_feedback", "input_visualizer_args", "output_visualizer_args"];
/// The legacy version has files for two of those keys.
const NOTES: [(&str, &str); 2] = [("hint", "hint"), ("description", "desc")];
const ILLUSTRATIONS: [&str; 6] = ["interaction", "png", "jpg", "jpeg", "svg", "pdf"];
const SHOWN_2025: [&str; 5] =
    ["out", "in.statement", "ans.statement", "in.download", "ans.download"];

/// What the rest of a package needs to know of its data.
pub(super) struct PackagedData {
    /// Those that belong in a legacy `problem.yaml`.
    pub(super) validator_flags: Vec<String>,
    /// With the names that the cases have in the problem.
    pub(super) groups: Option<Group>,
    /// Every file is as it was.
    pub(super) is_copy: bool,
}

pub(super) fn add_data(archive: &mut Archive, export: &Export<'_>) -> Result<PackagedData> {
    let (suite, is_scored) = (export.source.suite()?, export.problem.scoring.is_scored);
    if let Some(loose) = suite.groups.as_ref().and_then(Group::loose_case) {
        return Err(Error::usage("it lies beside scored groups; move it into one").about(loose));
    }
    if let Some(package) = export.original.as_ref().filter(|_| can_copy(export, suite)) {
        archive.add_tree("data", &export.problem.base().join("data"))?;
        let placed: Vec<_> =
            suite.cases.iter().map(|case| Placed { name: case.name.clone(), case }).collect();
        add_cases(archive, export, &placed)?;
        return Ok(PackagedData {
            validator_flags: package.validator_flags.clone(),
            groups: suite.groups.clone(),
            is_copy: true,
        });
    }

    let (mut root, mut group_files) = (Folder::of_suite(suite), GroupFiles::default());
    warn_of_new_order(&root, suite, export);
    let (mut validator_flags, mut case_keys) = (Vec::new(), BTreeMap::new());
    match export.version {
        Version::Legacy => {
            to_graders(&mut root)?;
            set_grader_keys(&root, is_scored, &mut group_files);
            validator_flags = set_legacy_flags(&root, export, &mut group_files)?;
        }
        Version::V2025 => {
            to_subtasks(&mut root, export)?;
            set_subtask_keys(&root, export, &mut group_files)?;
            case_keys = set_args_2025(&root, export, &mut group_files)?;
            add_examples(archive, export)?;
        }
    }
    let placed = root.cases("");
    add_cases(archive, export, &placed)?;
    for case in &placed {
        let keys = case_keys.remove(&case.name).unwrap_or_default();
        add_side_files(archive, export, case, keys)?;
    }
    carry_group_files(archive, export, &mut group_files)?;
    group_files.add_to(archive, export.version)?;
    Ok(PackagedData { validator_flags, groups: root.to_group(""), is_copy: false })
}

/// Whether the package's own files say all that there is to say.
fn can_copy(export: &Export<'_>, suite: &Suite) -> bool {
    let problem = export.problem;
    export
        .original
        .as_ref()
        .is_some_and(|package| [package.version, package.group_version] == [export.version; 2])
        && !problem.judging.overrides_comparison
        && problem.plan.groups.is_empty()
        && !export.completes_scores()
        && suite.cases.iter().all(|case| added_arguments(export, case).is_empty())
}

fn warn_of_new_order(root: &Folder<'_>, suite: &Suite, export: &Export<'_>) {
    if let Some((moved, _)) =
        root.cases("").iter().zip(&suite.cases).find(|(placed, case)| placed.case.name != case.name)
    {
        let name = text::line(&moved.case.name);
        export.source.warn(&format!(
            "{name} runs earlier in the package, so another failure may come first"
        ));
    }
}

fn add_cases(archive: &mut Archive, export: &Export<'_>, cases: &[Placed<'_>]) -> Result<()> {
    let all_data = pool::map(cases.iter(), |placed| export.source.case_data(placed.case))?;
    for (Placed { name, case }, data) in cases.iter().zip(all_data) {
        archive.add(format!("data/{name}.in"), data.input);
        archive.add(format!("data/{name}.ans"), data.answer.unwrap_or_default());
        archive.account_for(
            case.input.path().into_iter().chain(case.answer.as_ref().and_then(CaseFile::path)),
        );
    }
    Ok(())
}

/// `keys` are for the case's own file in 2025-09.
fn add_side_files(
    archive: &mut Archive,
    export: &Export<'_>,
    Placed { name, case }: &Placed<'_>,
    mut keys: Mapping,
) -> Result<()> {
    let beside = |extension: &str| -> Option<PathBuf> {
        let input = case.input.path().filter(|input| files::extension_of(input) == "in")?;
        Some(input.with_extension(extension)).filter(|path| path.exists())
    };
    let is_2025 = export.version == Version::V2025;
    let shown =
        SHOWN_2025.iter().filter(|_| is_2025 && export.original.is_some() && !export.was_legacy());
    for extension in ILLUSTRATIONS.iter().chain(shown) {
        beside(extension)
            .map_or(Ok(()), |path| archive.add_tree(&format!("data/{name}.{extension}"), &path))?;
    }
    if let Some(folder) = &case.files {
        archive.add_tree(&format!("data/{name}.files"), folder)?;
    }

    let mut described = HashMap::new();
    if let Some(path) = beside("yaml").filter(|_| export.original.is_some() && !export.was_legacy())
    {
        let file = read_yaml(&path)?;
        described.extend(
            DESCRIPTIVE_KEYS.iter().filter_map(|&key| Some((key, file.get(key)?.to_value()))),
        );
        archive.account_for([&*path]);
    }
    for (key, extension) in NOTES {
        if let Some(path) = beside(extension) {
            described.insert(key, files::read_text(&path, files::MIB)?.trim_end().into());
            archive.account_for([&*path]);
        }
        if let Some(note) = described.get(key).and_then(|note| note.as_str()).filter(|_| !is_2025) {
            archive.add(format!("data/{name}.{extension}"), format!("{}\n", note.trim_end()));
        }
    }
    if is_2025 {
        DESCRIPTIVE_KEYS.iter().for_each(|key| keys.set(key, described.remove(key)));
        keys.add_to(archive, &format!("data/{name}.yaml"))?;
    }
    Ok(())
}

/// The rules in the package's own group files have been written anew from the model.
fn carry_group_files(
    archive: &mut Archive,
    export: &Export<'_>,
    group_files: &mut GroupFiles,
) -> Result<()> {
    let data = export.problem.base().join("data");
    let is_group_file = |name: &&PathBuf| {
        [Version::Legacy, Version::V2025].iter().any(|any| name.ends_with(any.group_file()))
    };
    let names = if export.original.is_some() && data.is_dir() {
        files::files_under(&data)?
    } else {
        Vec::new()
    };
    for name in names.iter().filter(is_group_file) {
        let (path, group) =
            (data.join(name), files::relative_name(name.parent().unwrap_or(name), "".as_ref()));
        if export.version == Version::V2025
            && archive.has_folder(format!("data/{group}").trim_end_matches('/'))
        {
            // One with constants that is no YAML as it stands has only rules.
            let file = read_yaml(&path).ok();
            let described = DESCRIPTIVE_KEYS.iter().filter_map(|key| file.as_ref()?.get(key));
            described.for_each(|node| group_files.set(&group, &node.key, node.to_value()));
        }
        archive.account_for([&*path]);
    }
    Ok(())
}

/// The cases that test the validators and the checker, for which only 2025-09 has a place.
fn add_examples(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    let data = &export.problem.data;
    let mut cases: Vec<(&str, &Case, Option<&PathBuf>)> = Vec::new();
    for (part, own) in
        [("invalid_input", &data.invalid_inputs), ("invalid_answer", &data.invalid_answers)]
    {
        cases.extend(own.as_ref().map_err(Error::clone)?.iter().map(|case| (part, case, None)));
    }
    for example in data.example_outputs.as_ref().map_err(Error::clone)? {
        let part = match example.kind {
            ExampleKind::Valid if example.has_valid_input => "valid_output",
            ExampleKind::Invalid if example.has_valid_input => "invalid_output",
            _ => continue,
        };
        cases.push((part, &example.case, Some(&example.output)));
    }

    for (part, case, output) in cases {
        let name =
            format!("{part}/{}", case.name.split_once('/').map_or(&*case.name, |(_, inner)| inner));
        let answer = case.answer.as_ref().and_then(CaseFile::path);
        for (extension, path) in
            [("in", case.input.path()), ("ans", answer), ("out", output.map(PathBuf::as_path))]
        {
            let Some(path) = path else { continue };
            let bytes = export.source.example_file(path)?;
            archive.add(format!("data/{name}.{extension}"), bytes);
            archive.account_for([path]);
        }
        let mut keys = Mapping::default();
        set_stated(&mut keys, keys_2025(export, case)?);
        add_side_files(archive, export, &Placed { name, case }, keys)?;
    }
    Ok(())
}
