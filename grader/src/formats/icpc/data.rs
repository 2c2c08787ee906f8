//! Finds the cases and groups in a package's `data/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::group_file::FolderSettings;
use super::listing::{Item, items_in, stray_inputs};
use super::package::Package;
use super::subtasks::{Subtasks, default_subtask_rule};
use super::version::Version;
use crate::formats::layout::CasePair;
use crate::formats::yaml::Node;
use crate::model::{
    Case, CaseFile, CaseSettings, ExampleKind, ExampleOutput, Group, Member, ScoringRule, Suite,
    TestData,
};
use crate::util::{Error, Result, files};

/// Deeper than this, a folder is taken for a loop of links.
const MAX_DEPTH: usize = 16;

pub(super) fn read_data(folder: &Path, package: &Package) -> Result<TestData> {
    let outermost = FolderSettings::of_package(package);
    let data = DataFolder { root: folder.join("data"), package, outermost };
    let mut judged = data.read_parts(&["sample", "secret"]);
    let mut inputs = data.read_parts(&["invalid_input", "invalid_inputs", "bad"]);
    let mut answers = data.read_parts(&["invalid_answer", "invalid_answers"]);
    let mut outputs =
        data.read_parts(&["valid_output", "invalid_output", "valid_outputs", "invalid_outputs"]);
    if let (Ok(inputs), Ok(answers)) = (&mut inputs, &mut answers) {
        let has_bad_answer =
            |case: &mut Case| case.name.starts_with("bad/") && case.answer.is_some();
        answers.suite.cases.extend(inputs.suite.cases.extract_if(.., has_bad_answer));
    }
    let mut shown = Vec::new();
    if let Ok(judged) = &mut judged {
        shown = std::mem::take(&mut judged.examples);
        for other in [&mut inputs, &mut answers, &mut outputs].into_iter().flatten() {
            judged.suite.notes.append(&mut other.suite.notes);
        }
    }
    let mut all = TestData {
        suite: Some(judged.and_then(|judged| data.suite(judged))),
        invalid_inputs: inputs.map(|found| found.suite.cases),
        valid_inputs: Vec::new(),
        invalid_answers: answers.map(|found| found.suite.cases),
        example_outputs: outputs.map(|found| [shown, found.examples].concat()),
        settings: Arc::new(data.outermost.case.clone()),
        folder_settings: data.settings_by_folder(),
    };
    all.settings = all.settings_in("secret".as_ref())?;
    Ok(all)
}

struct DataFolder<'a> {
    root: PathBuf,
    package: &'a Package,
    outermost: FolderSettings,
}

/// What some of the folders in `data/` hold.
#[derive(Default)]
struct Found {
    suite: Suite,
    examples: Vec<ExampleOutput>,
    /// The group files, by the name of their folder.
    files: BTreeMap<String, Node>,
}

impl DataFolder<'_> {
    fn read_parts(&self, parts: &[&str]) -> Result<Found> {
        let mut found = Found::default();
        // Every part starts from the file in `data/` itself, and one of them tells of its faults.
        let mut unheard = Vec::new();
        let notes = if parts.contains(&"secret") { &mut found.suite.notes } else { &mut unheard };
        let settings = self.outermost.inside(&self.root, "", self.package, notes)?;
        let mut members = Vec::new();
        for folder in parts.iter().map(|part| self.root.join(part)).filter(|folder| folder.is_dir())
        {
            members.extend(self.read_folder(&folder, &settings, &mut found)?);
        }
        if self.package.is_scored || self.package.group_version == Version::Legacy {
            found.suite.groups = Some(self.group(String::new(), &settings, members));
        }
        Ok(found)
    }

    /// The cases that judge submissions, once their groups are known to fit together.
    fn suite(&self, Found { mut suite, files, .. }: Found) -> Result<Suite> {
        suite.notes.extend(stray_inputs(&self.root)?);
        if self.package.group_version == Version::V2025
            && let Some(root) = &mut suite.groups
            && let Some(secret) = root.find("secret")
        {
            Subtasks { data: &self.root, secret, files: &files }.check(&mut suite.notes)?;
            let max_score = secret.best_score(false);
            if let ScoringRule::Subtask(rule) = &mut root.rule {
                rule.max_score = max_score;
            }
        }
        Ok(suite)
    }

    /// The settings for a new case in each folder, whether or not it has cases yet.
    fn settings_by_folder(&self) -> BTreeMap<PathBuf, Result<Arc<CaseSettings>>> {
        let mut found: BTreeMap<PathBuf, Result<FolderSettings>> = BTreeMap::new();
        let walk = files::walk(&self.root, |entry| entry.file_type().is_dir()).flatten();
        let mut folders: BTreeSet<_> = walk.map(walkdir::DirEntry::into_path).collect();
        let planned = self.package.planned_groups.keys();
        folders.extend(planned.flat_map(|folder| folder.ancestors()).map(PathBuf::from));
        // In this order, a folder comes before what is in it.
        for folder in &folders {
            let Ok(relative) = folder.strip_prefix(&self.root) else { continue };
            let outer = match relative.parent().and_then(|parent| found.get(parent)) {
                Some(outer) => outer.clone(),
                None => Ok(self.outermost.clone()),
            };
            let settings =
                outer.and_then(|outer| outer.inside(folder, "", self.package, &mut Vec::new()));
            found.insert(relative.into(), settings);
        }
        found
            .into_iter()
            .map(|(folder, settings)| (folder, settings.map(|all| Arc::new(all.case))))
            .collect()
    }

    /// The folder as one group, or as bare members where the format makes it no group.
    fn read_folder(
        &self,
        folder: &Path,
        outer: &FolderSettings,
        found: &mut Found,
    ) -> Result<Vec<Member>> {
        let name = files::relative_name(folder, &self.root);
        let depth = name.split('/').count();
        if depth > MAX_DEPTH {
            return Err(Error::bad_file(
                folder,
                "the folders nest too deeply; does a symbolic link lead back up?",
            ));
        }
        let version = self.package.group_version;
        let mut settings = outer.inside(folder, &name, self.package, &mut found.suite.notes)?;
        found.files.extend(settings.file.take().map(|file| (name.clone(), file)));
        let shared = Arc::new(settings.case.clone());
        let mut members = Vec::new();
        for item in items_in(folder, version, &mut found.suite.notes)? {
            match item {
                Item::Folder(inner) => members.extend(self.read_folder(&inner, &settings, found)?),
                Item::Case(pair) => members.push(self.read_case(pair, &settings, &shared, found)?),
            }
        }
        let is_group = version == Version::Legacy || depth == 1 || settings.subtask.is_some();
        if is_group && !members.is_empty() {
            return Ok(vec![Member::Group(self.group(name, &settings, members))]);
        }
        Ok(members)
    }

    /// `shared` is for the cases of the folder that have no `.yaml` of their own.
    fn read_case(
        &self,
        pair: CasePair,
        folder: &FolderSettings,
        shared: &Arc<CaseSettings>,
        found: &mut Found,
    ) -> Result<Member> {
        let (mut settings, mut is_shown) = (Arc::clone(shared), folder.full_feedback);
        let own_file = pair.input.with_extension("yaml");
        if self.package.group_version == Version::V2025 && own_file.is_file() {
            let own = folder.of_case(&own_file, self.package, &mut found.suite.notes)?;
            (settings, is_shown) = (Arc::new(own.case), own.full_feedback);
        }
        let extra_files = pair.input.with_extension("files");
        let case = Case {
            name: files::relative_name(&pair.input.with_extension(""), &self.root),
            answer: pair.answer.map(CaseFile::OnDisk),
            settings,
            files: extra_files.is_dir().then(|| extra_files.into_boxed_path()),
            is_link: pair.input.is_symlink() || files::folder_of(&pair.input).is_symlink(),
            input: CaseFile::OnDisk(pair.input),
        };
        found.examples.extend(self.example_of(&case, is_shown));
        let member = Member::Case(case.name.clone());
        found.suite.cases.push(case);
        Ok(member)
    }

    /// The file of a case on which the checker is to be tried, if it has one.
    fn example_of(&self, case: &Case, is_shown: bool) -> Option<ExampleOutput> {
        let beside = |extension| case.path().with_extension(extension);
        let example = |kind, output| {
            Some(ExampleOutput { case: case.clone(), output, kind, has_valid_input: true })
        };
        match case.name.split('/').next()? {
            "valid_output" | "valid_outputs" => example(ExampleKind::Valid, beside("out")),
            "invalid_output" | "invalid_outputs" => example(ExampleKind::Invalid, beside("out")),
            _ if self.package.version == Version::Legacy => None,
            _ if beside("out").is_file() => example(ExampleKind::Shown, beside("out")),
            _ if !is_shown
                || !self.package.answer_is_output
                || beside("ans.statement").exists()
                || beside("interaction").exists() =>
            {
                None
            }
            _ => example(ExampleKind::Shown, case.answer.as_ref()?.path()?.into()),
        }
    }

    fn group(&self, name: String, settings: &FolderSettings, members: Vec<Member>) -> Group {
        let rule = match self.package.group_version {
            Version::Legacy => ScoringRule::Grader(settings.grader.clone()),
            Version::V2025 => ScoringRule::Subtask(
                settings.subtask.clone().unwrap_or_else(|| default_subtask_rule(&name)),
            ),
        };
        Group { name, rule, members, scored: self.package.is_scored }
    }
}
