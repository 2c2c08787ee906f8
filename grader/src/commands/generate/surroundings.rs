//! The files that the generators, the validators and the reference could have read.
//!
//! Their digest changes with any edit in the problem's folder, and differs between checkouts. So it
//! is kept in the cache, and not in the manifest that users commit.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::build::{parse_invocation, surroundings_except};
use crate::judge::Judge;
use crate::model::{CaseList, ListedCase, Solution};
use crate::util::{CacheKey, Digest, MANIFEST_FILE, Result, files, pool};

/// How the surroundings stand to those in which the files on disk were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Since {
    Unchanged,
    Changed,
    /// They were made elsewhere, or the cache has been cleared.
    Unknown,
}

#[derive(Serialize, Deserialize)]
struct Note {
    digest: Digest,
    /// What the builds read outside the problem's folder, such as a contest's shared header.
    #[serde(default)]
    outside: BTreeMap<PathBuf, Digest>,
    /// What was odd in the making of the files.
    #[serde(default)]
    remarks: BTreeSet<String>,
}

fn is_as_it_was((path, digest): (&PathBuf, &Digest)) -> bool {
    Digest::of_file(path).is_ok_and(|now| now == *digest)
}

pub(super) struct Surroundings<'a> {
    judge: &'a Judge,
    out: &'a Path,
    /// `None` if no program has a part in the data.
    digest: Option<Digest>,
    /// Of the run that made the files on disk.
    earlier: Option<Note>,
}

impl<'a> Surroundings<'a> {
    /// What `generate` has written to `out` is left out.
    pub(super) fn now(judge: &'a Judge, out: &'a Path, old: Option<&Manifest>) -> Result<Self> {
        let problem = &judge.problem;
        let commands = problem.plan.commands().map(|line| parse_invocation(line, problem.base()));
        let mut programs = commands.collect::<Result<Vec<_>>>()?;
        let mut seen = HashSet::new();
        for case in problem.plan.listed_cases() {
            let solution = if let Solution::Program(program) = &case.solution {
                Some(&**program)
            } else {
                None
            };
            let named = case.generator.iter().map(|it| &it.program).chain(solution);
            programs.extend(named.filter(|program| seen.insert(&program.name)).cloned());
        }
        if !programs.is_empty() {
            programs.extend(problem.programs.validators.iter().map(|own| own.program.clone()));
        }
        programs.extend(judge.reference_program().map(|reference| reference.invocation.clone()));
        if programs.is_empty() {
            return Ok(Self { judge, out, digest: None, earlier: None });
        }
        let real_out = out.canonicalize().unwrap_or_default();
        // Another tool may have made these, and then they become ours with the next manifest.
        let of_list: HashSet<_> = problem
            .plan
            .list
            .iter()
            .flatten()
            .filter(|list| !list.keeps_shipped)
            .flat_map(CaseList::paths)
            .collect();
        let is_made = |path: &Path| {
            let name = files::relative_name(path, &real_out);
            let is_listed =
                of_list.contains(&name) || old.is_some_and(|old| old.files.contains_key(&name));
            path.ends_with(MANIFEST_FILE) || path.starts_with(&real_out) && is_listed
        };
        let mut digest = surroundings_except(&judge.build, &programs, &is_made)?;
        // A listed case is kept without a look at its programs, so all that decides those counts here.
        if problem.plan.list.is_some() {
            let mut key = CacheKey::new("listed").and(digest).all(judge.spec_digest()?);
            let copied = problem.plan.listed_cases().iter().flat_map(ListedCase::copied_files);
            for (_, path) in copied.filter(|(_, path)| !judge.build.holds(path)) {
                key = key.path(&path).and(Digest::of_file(&path)?);
            }
            digest = key.settings((&programs, judge.build.languages.all())).finish();
        }
        let earlier = match old {
            Some(old) => judge.context().cache.load(&note_key(out, old))?,
            None => None,
        };
        Ok(Self { judge, out, digest: Some(digest), earlier })
    }

    pub(super) fn since(&self) -> Since {
        let (Some(now), Some(then)) = (&self.digest, &self.earlier) else { return Since::Unknown };
        if then.digest != *now || !then.outside.iter().all(is_as_it_was) {
            return Since::Changed;
        }
        pool::lock(&self.judge.build.files_read).extend(then.outside.keys().cloned());
        Since::Unchanged
    }

    pub(super) fn earlier_remarks(&self) -> BTreeSet<String> {
        self.earlier.as_ref().map(|note| note.remarks.clone()).unwrap_or_default()
    }

    /// Notes that the files of `manifest` were made in these surroundings.
    pub(super) fn record(&self, manifest: &Manifest, remarks: BTreeSet<String>) {
        if let Some(digest) = &self.digest {
            let build = &self.judge.build;
            let read = pool::lock(&build.files_read).clone().into_iter();
            let outside = read
                .filter(|path| !build.holds(path))
                .filter_map(|path| Some((path.clone(), Digest::of_file(&path).ok()?)));
            let note = Note { digest: digest.clone(), outside: outside.collect(), remarks };
            // Without the note, the next run only takes longer.
            let _ = build.context.cache.save(&note_key(self.out, manifest), &note);
        }
    }
}

fn note_key(out: &Path, manifest: &Manifest) -> Digest {
    let out = out.canonicalize().unwrap_or_default();
    CacheKey::new("generated").path(&out).and(manifest.to_json()).finish()
}
