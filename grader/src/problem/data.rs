//! Finds the cases and groups in a package's `data/`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::pair_up;
use super::group::{Member, ModernRule, Rule};
use super::package::{Format, Package};
use super::settings::Inherited;
use super::{Case, CaseSettings, Data, Group, Suite};
use crate::error::{Error, Result};
use crate::files::{self, is_case_file};
use crate::report::{Check, Finding};

/// Deeper than this, a folder is taken for a loop of links.
const DEEPEST: usize = 16;

pub(super) struct DataFolder<'a> {
    pub(super) root: PathBuf,
    pub(super) package: &'a Package,
    pub(super) settings: &'a CaseSettings,
}

impl DataFolder<'_> {
    /// The cases of `parts`, in the format's order, which is lexicographic.
    pub(super) fn read(&self, parts: &[&str]) -> Result<Suite> {
        let mut suite = Suite::default();
        let inherited = Inherited::at_root(self.settings.clone()).enter(
            &self.root,
            "",
            self.package,
            &mut suite.notes,
        )?;
        let mut members = Vec::new();
        for part in parts.iter().filter(|part| self.root.join(part).is_dir()) {
            members.extend(self.read_folder(&self.root.join(part), &inherited, &mut suite)?);
        }
        let mut root = self.group(String::new(), &inherited, members);
        let secret_score = root
            .subgroups()
            .find(|group| group.name == "secret")
            .map(|group| group.best_score(false));
        if let (Rule::Modern(rule), Some(most)) = (&mut root.rule, secret_score) {
            rule.max_score = most;
        }
        suite.groups =
            (self.package.scoring || self.package.group_format == Format::Legacy).then_some(root);
        Ok(suite)
    }

    /// The settings for a case that would lie in the folder `group` under `data/`.
    pub(super) fn settings_in(&self, group: &Path) -> Result<CaseSettings> {
        let mut inherited = Inherited::at_root(self.settings.clone());
        for folder in group.ancestors().collect::<Vec<_>>().into_iter().rev() {
            inherited =
                inherited.enter(&self.root.join(folder), "", self.package, &mut Vec::new())?;
        }
        Ok(inherited.case)
    }

    /// The folder as one group, or as bare members where the format makes it no group.
    fn read_folder(
        &self,
        folder: &Path,
        outer: &Inherited,
        suite: &mut Suite,
    ) -> Result<Vec<Member>> {
        let name = files::relative_name(folder, &self.root);
        let depth = name.split('/').count();
        if depth > DEEPEST {
            return Err(Error::in_file(
                folder,
                "the folders nest too deeply; does a symbolic link lead back up?",
            ));
        }
        let inherited = outer.enter(folder, &name, self.package, &mut suite.notes)?;
        let shared = Arc::new(inherited.case.clone());
        let (folders, paths): (Vec<_>, Vec<_>) =
            files::entries(folder)?.into_iter().partition(|path| path.is_dir());
        let mut paths: Vec<_> = paths.into_iter().filter(|path| is_case_file(path)).collect();
        paths.retain(|path| {
            let is_there = path.exists();
            if !is_there {
                suite.notes.push(Finding::error(
                    Check::Data,
                    path,
                    "this symbolic link leads nowhere",
                ));
            }
            is_there
        });
        let mut items: Vec<_> = pair_up(paths, &mut suite.notes)
            .into_iter()
            .map(|pair| (pair.input.with_extension(""), Some(pair)))
            .collect();
        items.extend(
            folders
                .into_iter()
                .filter(|path| files::extension_of(path) != "files")
                .map(|path| (path, None)),
        );
        items.sort_by(|a, b| a.0.cmp(&b.0));
        let mut members = Vec::new();
        for (stem, pair) in items {
            let Some(pair) = pair else {
                members.extend(self.read_folder(&stem, &inherited, suite)?);
                continue;
            };
            let own_file = pair.input.with_extension("yaml");
            let settings = if self.package.group_format == Format::Modern && own_file.is_file() {
                Arc::new(inherited.changed_by(&own_file, "", self.package, &mut suite.notes)?.case)
            } else {
                Arc::clone(&shared)
            };
            let name = files::relative_name(&stem, &self.root);
            members.push(Member::Case(name.clone()));
            suite.cases.push(Case {
                name,
                answer: pair.answer.map(Data::File),
                settings,
                files: Some(pair.input.with_extension("files"))
                    .filter(|path| path.is_dir())
                    .map(PathBuf::into_boxed_path),
                is_link: pair.input.is_symlink() || folder.is_symlink(),
                input: Data::File(pair.input),
            });
        }
        let is_group = self.package.group_format == Format::Legacy
            || depth == 1
            || depth == 2 && inherited.modern.is_some();
        Ok(if is_group && !members.is_empty() {
            vec![Member::Group(self.group(name, &inherited, members))]
        } else {
            members
        })
    }

    fn group(&self, name: String, inherited: &Inherited, members: Vec<Member>) -> Group {
        let rule = match self.package.group_format {
            Format::Legacy => Rule::Legacy(inherited.legacy.clone()),
            Format::Modern => {
                Rule::Modern(inherited.modern.clone().unwrap_or_else(|| ModernRule::usual(&name)))
            }
        };
        Group { name, rule, members, scored: self.package.scoring }
    }
}
