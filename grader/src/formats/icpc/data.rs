//! Finds the cases and groups in a package's `data/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::group_file::{FolderSettings, default_subtask_rule};
use super::package::{PACKAGE_FILE, Package};
use super::version::Version;
use crate::formats::layout::{CasePair, pair_up};
use crate::model::{
    Case, CaseFile, CaseSettings, Check, ExampleOutput, Finding, Group, Member, ScoringRule, Suite,
    TestData,
};
use crate::util::{Error, Result, files};

/// Deeper than this, a folder is taken for a loop of links.
const MAX_DEPTH: usize = 16;

pub(super) fn read_data(folder: &Path, package: &Package) -> Result<TestData> {
    let outermost = FolderSettings::of_package(package)
        .map_err(|error| error.about("validator_flags").in_file(&folder.join(PACKAGE_FILE)))?;
    let data = DataFolder { root: folder.join("data"), package, outermost };
    let example = |case: Case| ExampleOutput {
        output: case.path().with_extension("out"),
        is_valid: case.name.starts_with("valid_output/"),
        case,
    };
    let outputs = data.suite(&["valid_output", "invalid_output"]);
    let mut all = TestData {
        suite: Some(data.suite(&["sample", "secret"])),
        invalid_inputs: data.suite(&["invalid_input"]).map(|suite| suite.cases),
        example_outputs: outputs.map(|suite| suite.cases.into_iter().map(example).collect()),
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

/// A case or a folder. They are taken together, in the order of their names.
enum Item {
    Case(CasePair),
    Folder(PathBuf),
}

impl DataFolder<'_> {
    /// The cases of `parts`, in the format's order, which is lexicographic.
    fn suite(&self, parts: &[&str]) -> Result<Suite> {
        let mut suite = Suite::default();
        let settings = self.outermost.inside(&self.root, "", self.package, &mut suite.notes)?;
        let mut members = Vec::new();
        for folder in parts.iter().map(|part| self.root.join(part)).filter(|folder| folder.is_dir())
        {
            members.extend(self.read_folder(&folder, &settings, &mut suite)?);
        }
        let mut root = self.group(String::new(), &settings, members);
        let secret = root.subgroups().find(|group| group.name == "secret");
        if let Some(max_score) = secret.map(|secret| secret.best_score(false))
            && let ScoringRule::Subtask(rule) = &mut root.rule
        {
            rule.max_score = max_score;
        }
        if self.package.is_scored || self.package.group_version == Version::Legacy {
            suite.groups = Some(root);
        }
        Ok(suite)
    }

    /// The settings for a new case in each folder, whether or not it has cases yet.
    fn settings_by_folder(&self) -> BTreeMap<PathBuf, Result<Arc<CaseSettings>>> {
        let mut found: BTreeMap<PathBuf, Result<FolderSettings>> = BTreeMap::new();
        // A walk comes to a folder before what is in it.
        for entry in files::walk(&self.root, |entry| entry.file_type().is_dir()).flatten() {
            let Ok(relative) = entry.path().strip_prefix(&self.root) else { continue };
            let outer = match relative.parent().and_then(|parent| found.get(parent)) {
                Some(outer) => outer.clone(),
                None => Ok(self.outermost.clone()),
            };
            let settings = outer
                .and_then(|outer| outer.inside(entry.path(), "", self.package, &mut Vec::new()));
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
        suite: &mut Suite,
    ) -> Result<Vec<Member>> {
        let name = files::relative_name(folder, &self.root);
        let depth = name.split('/').count();
        if depth > MAX_DEPTH {
            return Err(Error::bad_file(
                folder,
                "the folders nest too deeply; does a symbolic link lead back up?",
            ));
        }
        let settings = outer.inside(folder, &name, self.package, &mut suite.notes)?;
        let shared = Arc::new(settings.case.clone());
        let mut members = Vec::new();
        for item in items_in(folder, &mut suite.notes)? {
            match item {
                Item::Folder(inner) => members.extend(self.read_folder(&inner, &settings, suite)?),
                Item::Case(pair) => {
                    let own = self.own_settings(&pair.input, &settings, &mut suite.notes)?;
                    let case = self.case(pair, own.as_ref().unwrap_or(&shared));
                    members.push(Member::Case(case.name.clone()));
                    suite.cases.push(case);
                }
            }
        }
        let is_group = self.package.group_version == Version::Legacy
            || depth == 1
            || depth == 2 && settings.subtask.is_some();
        if is_group && !members.is_empty() {
            return Ok(vec![Member::Group(self.group(name, &settings, members))]);
        }
        Ok(members)
    }

    /// From the `.yaml` beside an input, if it has one.
    fn own_settings(
        &self,
        input: &Path,
        outer: &FolderSettings,
        notes: &mut Vec<Finding>,
    ) -> Result<Option<Arc<CaseSettings>>> {
        let path = input.with_extension("yaml");
        if self.package.group_version == Version::Legacy || !path.is_file() {
            return Ok(None);
        }
        Ok(Some(Arc::new(outer.with_file(&path, "", self.package, notes)?.case)))
    }

    fn case(&self, pair: CasePair, settings: &Arc<CaseSettings>) -> Case {
        let extra_files = pair.input.with_extension("files");
        Case {
            name: files::relative_name(&pair.input.with_extension(""), &self.root),
            answer: pair.answer.map(CaseFile::OnDisk),
            settings: Arc::clone(settings),
            files: extra_files.is_dir().then(|| extra_files.into_boxed_path()),
            is_link: pair.input.is_symlink() || files::folder_of(&pair.input).is_symlink(),
            input: CaseFile::OnDisk(pair.input),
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

fn items_in(folder: &Path, notes: &mut Vec<Finding>) -> Result<Vec<Item>> {
    let (mut case_files, mut folders) = (Vec::new(), Vec::new());
    for path in files::entries(folder)? {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => folders.push(path),
            _ if !files::is_case_file(&path) => {}
            Ok(_) => case_files.push(path),
            Err(_) => {
                notes.push(Finding::error(Check::Data, &path, "this symbolic link leads nowhere"))
            }
        }
    }
    folders.retain(|path| files::extension_of(path) != "files");
    let cases = pair_up(case_files, notes).into_iter().map(Item::Case);
    let mut items: Vec<_> = cases.chain(folders.into_iter().map(Item::Folder)).collect();
    items.sort_by_cached_key(|item| match item {
        Item::Case(pair) => pair.input.with_extension(""),
        Item::Folder(path) => path.clone(),
    });
    Ok(items)
}
