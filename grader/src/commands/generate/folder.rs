//! The files on disk: how each stands to the plan, and what may be done with it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use super::made::MadeFile;
use super::manifest::{Manifest, ManifestEntry};
use super::remake::Remakeable;
use super::surroundings::Since;
use crate::judge::{Judge, quirk_remark};
use crate::model::{Check, Event, Finding, GenerateSummary, Problem};
use crate::util::{
    Digest, Error, MANIFEST_FILE, Result, Staging, files, pool, set_aside_folder, text,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum UpdateMode {
    /// Redo what has changed.
    #[default]
    Update,
    /// Redo everything, and take the new hashes.
    Force,
    /// Redo everything and write nothing.
    Check,
    /// Redo what has changed, and write nothing.
    QuickCheck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileState {
    Current,
    Missing,
    /// As it was generated, but the plan now gives something else.
    Stale,
    Edited,
    /// The manifest does not list it, so it is the user's.
    Unlisted,
}

/// A made file that has been compared with the disk, and staged if it is to be written.
pub(super) struct ComparedFile {
    pub(super) name: String,
    pub(super) entry: ManifestEntry,
    state: FileState,
}

pub(super) struct DataFolder<'a> {
    pub(super) folder: &'a Path,
    pub(super) old: Option<Manifest>,
    surroundings: Since,
    mode: UpdateMode,
    /// The plan is another tool's, which may have made any of the files and keeps no manifest.
    is_listed: bool,
    /// `None` when only checking.
    staging: Option<Staging>,
    /// Files that are as they were generated, and that are to be replaced or removed.
    outgoing: Mutex<BTreeSet<String>>,
}

impl<'a> DataFolder<'a> {
    pub(super) fn open(
        folder: &'a Path,
        old: Option<Manifest>,
        surroundings: Since,
        mode: UpdateMode,
        is_listed: bool,
    ) -> Result<Self> {
        let staging = if matches!(mode, UpdateMode::Check | UpdateMode::QuickCheck) {
            None
        } else {
            Some(Staging::begin(folder)?)
        };
        Ok(Self { folder, old, surroundings, mode, is_listed, staging, outgoing: Mutex::default() })
    }

    /// The file on disk, if this recipe made it, and neither it nor what a program could read has changed.
    pub(super) fn reusable(&self, name: &str, recipe: Option<&Digest>) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(name);
        let (UpdateMode::Update, Since::Unchanged, Some(recorded), Some(recipe)) =
            (self.mode, self.surroundings, self.recorded(name), recipe)
        else {
            return Ok(None);
        };
        if recorded.recipe.as_ref() != Some(recipe) || !path.is_file() {
            return Ok(None);
        }
        let bytes = files::read(&path, files::DATA_LIMIT)?;
        Ok((Digest::of(&bytes) == recorded.blake3).then_some(bytes))
    }

    /// Whether the cases of a listed plan can be kept, with no need to build its programs.
    pub(super) fn may_keep_listed(&self) -> bool {
        self.is_listed
            && self.surroundings == Since::Unchanged
            && matches!(self.mode, UpdateMode::Update | UpdateMode::QuickCheck)
    }

    /// Those of `names` that were made, if they are all still as they were.
    pub(super) fn unchanged(
        &self,
        names: impl Iterator<Item = String>,
    ) -> Result<Option<Vec<ComparedFile>>> {
        let mut kept = Vec::new();
        for name in names {
            let Some(entry) = self.recorded(&name) else { continue };
            if self.state(&name, Some(entry))? != FileState::Current {
                return Ok(None);
            }
            kept.push(ComparedFile { name, entry: entry.clone(), state: FileState::Current });
        }
        Ok(Some(kept))
    }

    /// Whether a file of this name would be left alone, as one that `generate` did not make.
    pub(super) fn is_users(&self, name: &str) -> bool {
        self.mode != UpdateMode::Force && self.recorded(name).is_none()
    }

    pub(super) fn is_home_of(&self, problem: &Problem) -> bool {
        self.folder.canonicalize().ok() == problem.base().canonicalize().ok()
    }

    fn recorded(&self, name: &str) -> Option<&ManifestEntry> {
        self.old.as_ref()?.files.get(name)
    }

    fn state(&self, name: &str, wanted: Option<&ManifestEntry>) -> Result<FileState> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(FileState::Missing);
        }
        let (link, recorded) = (wanted.and_then(|entry| entry.link.as_ref()), self.recorded(name));
        // No content is lost with a link. One of the user's to the right content will do.
        if let Ok(target) = path.read_link()
            && (link.is_some()
                || recorded.is_some_and(|entry| entry.link.is_some())
                || !path.exists())
        {
            let is_ours = recorded.is_some_and(|entry| entry.link.as_ref() == Some(&target));
            return Ok(match wanted {
                _ if link == Some(&target) => FileState::Current,
                None if !is_ours => FileState::Edited,
                _ => FileState::Stale,
            });
        }
        let found = Digest::of_file(&path)?;
        let is_wanted = wanted.is_some_and(|entry| entry.blake3 == found);
        Ok(match recorded {
            // Zips and some checkouts have a copy in place of each link.
            _ if is_wanted && link.is_some() && self.staging.is_some() => FileState::Stale,
            _ if is_wanted => FileState::Current,
            Some(recorded) if recorded.blake3 == found => FileState::Stale,
            Some(_) => FileState::Edited,
            None => FileState::Unlisted,
        })
    }

    /// Stages a file that differs from the one on disk.
    pub(super) fn stage(&self, MadeFile { name, entry, bytes }: MadeFile) -> Result<ComparedFile> {
        let state = self.state(&name, Some(&entry))?;
        if state != FileState::Current
            && let Some(staging) = &self.staging
        {
            match &entry.link {
                Some(target) => staging.link(name.as_ref(), target)?,
                None => staging.write(name.as_ref(), &bytes)?,
            }
        }
        Ok(ComparedFile { name, entry, state })
    }

    pub(super) fn account_for(
        &self,
        file: &ComparedFile,
        summary: &mut GenerateSummary,
    ) -> Result<()> {
        let path = self.folder.join(&file.name);
        let has_drifted = self.recorded(&file.name).is_some_and(|old| {
            old.recipe.is_some()
                && old.recipe == file.entry.recipe
                && old.blake3 != file.entry.blake3
        });
        // A checkout without data has nothing but the hashes to go by, so they still bind there.
        let is_expected = self.surroundings == Since::Changed && file.state != FileState::Missing;
        if has_drifted && !is_expected && self.mode != UpdateMode::Force {
            let message = "the same program and arguments now give other bytes than the manifest records; \
                           if that is intended, use `generate --force`";
            summary.findings.push(Finding::error(Check::Data, &path, message));
            return Ok(());
        }
        let Some(staging) = &self.staging else {
            summary.findings.extend(
                difference(file.state, &path)?.map(|why| Finding::error(Check::Data, &path, why)),
            );
            return Ok(());
        };
        match file.state {
            FileState::Current => return Ok(()),
            FileState::Missing => {}
            FileState::Stale => drop(pool::lock(&self.outgoing).insert(file.name.clone())),
            FileState::Unlisted if self.mode != UpdateMode::Force && !self.is_listed => {
                let cause = "the plan has a case of this name, but `generate` did not make this file; \
                             rename the case, or pass --force to set the file aside";
                return Err(Error::bad_file(&path, cause));
            }
            FileState::Edited => {
                summary.findings.push(self.set_aside(&file.name, "it had been edited", staging)?)
            }
            FileState::Unlisted => {
                let why = "`generate` had not made it";
                summary.findings.push(self.set_aside(&file.name, why, staging)?)
            }
        }
        summary.written += 1;
        Ok(())
    }

    /// Keeps a copy of a file that is about to be replaced.
    fn set_aside(&self, name: &str, why: &str, staging: &Staging) -> Result<Finding> {
        let path = self.folder.join(name);
        let bytes = files::read(&path, files::DATA_LIMIT)?;
        let copy = set_aside_folder(&Digest::of(&bytes)).join(name);
        staging.write(&copy, &bytes)?;
        let copy = text::path(&self.folder.join(copy));
        let message = format!("{why}{}; your version is now {copy}", quirk_remark(&bytes));
        Ok(Finding::warning(Check::Data, &path, message))
    }

    /// Removes what an earlier plan made and this one does not, unless it has been edited or is one
    /// of the plan's `sources`.
    pub(super) fn drop_surplus(
        &self,
        manifest: &Manifest,
        sources: &BTreeSet<String>,
        summary: &mut GenerateSummary,
    ) -> Result<()> {
        let listed = self.old.iter().flat_map(|old| old.files.keys());
        for name in
            listed.filter(|name| !manifest.files.contains_key(*name) && !sources.contains(*name))
        {
            let path = self.folder.join(name);
            match (self.state(name, None)?, &self.staging) {
                (FileState::Missing, _) => {}
                (_, None) => summary.findings.push(Finding::error(
                    Check::Data,
                    &path,
                    "stale: it is no longer in the plan",
                )),
                (FileState::Stale, Some(staging)) => {
                    staging.remove(name.as_ref())?;
                    pool::lock(&self.outgoing).insert(name.clone());
                    summary.removed += 1;
                }
                (_, Some(_)) => {
                    let message = "it is no longer in the plan, but has been edited, so it stays";
                    summary.findings.push(Finding::warning(Check::Data, &path, message));
                }
            }
        }
        Ok(())
    }

    /// Keeps a copy of each outgoing input that the plan could not make again, with its answer.
    pub(super) fn set_aside_last_copies(
        &self,
        remakeable: &Remakeable<'_>,
        summary: &mut GenerateSummary,
    ) -> Result<()> {
        let (Some(old), Some(staging)) = (&self.old, &self.staging) else { return Ok(()) };
        let outgoing = pool::lock(&self.outgoing);
        let into = set_aside_folder(&Digest::of(old.to_json().as_bytes()));
        let mut kept = Vec::new();
        for name in outgoing.iter() {
            let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "in"));
            let is_lost =
                |entry: &ManifestEntry| entry.link.is_none() && !remakeable.covers(name, entry);
            if extension != "in" || !old.files.get(name).is_some_and(is_lost) {
                continue;
            }
            staging.copy(name.as_ref(), &into)?;
            for answer in ["ans", "a"].iter().filter_map(|it| outgoing.get(&format!("{stem}.{it}")))
            {
                staging.copy(answer.as_ref(), &into)?;
            }
            kept.push(name);
        }
        let message = match &kept[..] {
            [] => return Ok(()),
            [only] => format!(
                "the plan can no longer make what it held, so that is kept as {}",
                text::path(&self.folder.join(&into).join(only))
            ),
            [_, others @ ..] => format!(
                "the plan can no longer make what it and {} held, so they are kept under {}",
                text::count(others.len(), "other input"),
                text::path(&self.folder.join(&into))
            ),
        };
        summary.findings.push(Finding::warning(Check::Data, &self.folder.join(kept[0]), message));
        Ok(())
    }

    /// Commits the staged files, unless something is out of line; or checks the manifest itself.
    pub(super) fn finish(
        mut self,
        judge: &Judge,
        manifest: &Manifest,
        summary: &mut GenerateSummary,
    ) -> Result<()> {
        let has_failed = summary.differences().next().is_some();
        match self.staging.take() {
            None if has_failed => {}
            None => summary.findings.extend(self.manifest_difference(manifest)),
            Some(_) if has_failed => {
                summary.written = 0;
                summary.removed = 0;
                summary.findings.retain(|finding| finding.fails(false));
            }
            Some(staging) => {
                if self.old.as_ref() != Some(manifest) {
                    staging.write(MANIFEST_FILE.as_ref(), manifest.to_json().as_bytes())?;
                }
                self.stage_starter_files(&judge.problem, &staging)?;
                let waiting = || {
                    let message = "waiting for another countercase that is reading the data";
                    let _ = judge.events().emit(&Event::Note(message));
                };
                judge.release_data();
                for edited in staging.commit(&waiting)? {
                    judge.events().warn(&edited.to_string());
                }
            }
        }
        Ok(())
    }

    fn manifest_difference(&self, manifest: &Manifest) -> Option<Finding> {
        let state = match &self.old {
            Some(old) if old.has_same_hashes(manifest) => return None,
            Some(_) => "stale",
            None if self.is_listed => return None,
            None => "missing",
        };
        let message = format!("{state}; `countercase generate` writes it");
        Some(Finding::error(Check::Data, &self.folder.join(MANIFEST_FILE), message))
    }

    fn stage_starter_files(&self, problem: &Problem, staging: &Staging) -> Result<()> {
        let is_new_folder = self.old.is_none() && problem.folder.as_deref() != Some(self.folder);
        for file in &problem.plan.starter_files {
            if (is_new_folder || file.is_restored) && !self.folder.join(file.path).exists() {
                staging.write(file.path.as_ref(), file.text.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// What `--check` says of a file in this state.
fn difference(state: FileState, path: &Path) -> Result<Option<String>> {
    let remark = || files::read(path, files::DATA_LIMIT).map(|bytes| quirk_remark(&bytes));
    Ok(Some(match state {
        FileState::Current => return Ok(None),
        FileState::Missing => "missing; `countercase generate` writes it".into(),
        FileState::Stale => "stale: the plan now gives other bytes".into(),
        FileState::Edited => format!("edited since it was generated{}", remark()?),
        FileState::Unlisted => format!("differs from what the plan gives{}", remark()?),
    }))
}
