//! Which cases a problem has, and the settings that apply to each.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use countercase_generator::Seed;

use super::{Case, CaseSettings, Data, Problem, Suite, load};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::{files, text};

impl Problem {
    pub(crate) fn suite(&self) -> Result<&Suite> {
        self.suite.get_or_init(|| self.find_cases()).as_ref().map_err(Error::clone)
    }

    fn find_cases(&self) -> Result<Suite> {
        if let Some(path) = &self.own_cases {
            return Suite::in_plain(path, &self.settings);
        }
        match (&self.folder, self.inputs()) {
            (Some(_), _) if self.package.is_some() => self.cases_in(&["sample", "secret"]),
            (Some(folder), _) => Suite::in_plain(folder, &self.settings),
            (None, inputs) => {
                let make = || {
                    let named = inputs.map(|inputs| inputs.suite(Seed::default())).transpose()?;
                    Ok(named.into_iter().flatten().map(|input| (input.name, input.text)).collect())
                };
                // Some cases are searched for, which takes longer than grading them all.
                let spec = self.spec_path.as_deref().map(Digest::of_file).transpose()?;
                let key = Key::new("suite").and(&self.name).all(spec);
                let texts: BTreeMap<String, String> = self.context().cached(key, make, |_| true)?;
                let case = |(name, text)| Case::new(name, Data::Text(text), &self.settings);
                let mut cases: Vec<_> = texts.into_iter().map(case).collect();
                cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
                Ok(Suite { cases, ..Suite::default() })
            }
        }
    }

    /// The cases under these folders of a package's `data/`.
    pub(crate) fn cases_in(&self, parts: &[&str]) -> Result<Suite> {
        let root = self.root_settings()?;
        let mut suite =
            self.data_folder(&root).map_or(Ok(Suite::default()), |data| data.read(parts))?;
        for case in suite.cases.iter_mut().filter(|_| self.overrides_comparison()) {
            case.settings = self.adjusted((*case.settings).clone())?;
        }
        Ok(suite)
    }

    /// The settings for an input in the folder `group` under `data/`.
    pub(crate) fn settings_in(&self, group: &Path) -> Result<Arc<CaseSettings>> {
        let root = self.root_settings()?;
        self.adjusted(
            self.data_folder(&root).map_or(Ok(root.clone()), |data| data.settings_in(group))?,
        )
    }

    /// The settings for a file, which are its group's if it lies under `data/`.
    pub(crate) fn settings_for(&self, file: &Path) -> Result<Arc<CaseSettings>> {
        let data = self.folder.as_ref().and_then(|folder| folder.join("data").canonicalize().ok());
        let group = data.and_then(|data| {
            Some(files::folder_of(file).canonicalize().ok()?.strip_prefix(data).ok()?.to_owned())
        });
        group.map_or(Ok(Arc::clone(&self.settings)), |group| self.settings_in(&group))
    }

    pub(crate) fn overrides_comparison(&self) -> bool {
        self.exact || self.tolerance.is_some()
    }

    fn root_settings(&self) -> Result<CaseSettings> {
        load::root_settings(self.package.as_ref(), self.folder.as_deref().unwrap_or("".as_ref()))
    }

    fn adjusted(&self, mut settings: CaseSettings) -> Result<Arc<CaseSettings>> {
        if self.exact {
            settings.comparison =
                crate::compare::Comparison { space_sensitive: true, ..Default::default() };
        }
        if let Some(tolerance) = self.tolerance {
            settings.comparison =
                settings.comparison.with_tolerance(tolerance).map_err(Error::Usage)?;
        }
        Ok(Arc::new(settings))
    }
}
