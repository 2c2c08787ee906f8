//! The files that the generators, the validators and the reference could have read.
//!
//! Their digest changes with any edit in the problem's folder, and differs between checkouts. So it
//! is kept in the cache, and not in the manifest that users commit.

use std::collections::HashSet;
use std::path::Path;

use super::manifest::Manifest;
use crate::build::{parse_invocation, surroundings_except};
use crate::judge::Judge;
use crate::model::{CaseList, Solution};
use crate::util::{CacheKey, Digest, MANIFEST_FILE, Result, files};

/// How the surroundings stand to those in which the files on disk were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Since {
    Unchanged,
    Changed,
    /// They were made elsewhere, or the cache has been cleared.
    Unknown,
}

pub(super) struct Surroundings<'a> {
    judge: &'a Judge,
    out: &'a Path,
    /// `None` if no program has a part in the data.
    digest: Option<Digest>,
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
            return Ok(Self { judge, out, digest: None });
        }
        let real_out = out.canonicalize().unwrap_or_default();
        // Another tool may have made these, and then they become ours with the next manifest.
        let of_list: HashSet<_> =
            problem.plan.list.iter().flatten().flat_map(CaseList::paths).collect();
        let is_made = |path: &Path| {
            let name = files::relative_name(path, &real_out);
            let is_listed =
                of_list.contains(&name) || old.is_some_and(|old| old.files.contains_key(&name));
            path.ends_with(MANIFEST_FILE) || path.starts_with(&real_out) && is_listed
        };
        let digest = surroundings_except(&judge.build, &programs, &is_made)?;
        Ok(Self { judge, out, digest: Some(digest) })
    }

    pub(super) fn since(&self, old: Option<&Manifest>) -> Result<Since> {
        let (Some(now), Some(old)) = (&self.digest, old) else { return Ok(Since::Unknown) };
        Ok(match self.judge.context().cache.load::<Digest>(&self.key(old))? {
            Some(then) if then == *now => Since::Unchanged,
            Some(_) => Since::Changed,
            None => Since::Unknown,
        })
    }

    /// Notes that the files of `manifest` were made in these surroundings.
    pub(super) fn record(&self, manifest: &Manifest) {
        if let Some(digest) = &self.digest {
            // Without the note, the next run only takes longer.
            let _ = self.judge.context().cache.save(&self.key(manifest), digest);
        }
    }

    fn key(&self, manifest: &Manifest) -> Digest {
        let out = self.out.canonicalize().unwrap_or_default();
        CacheKey::new("generated").path(&out).and(manifest.to_json()).finish()
    }
}
