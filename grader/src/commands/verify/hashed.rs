//! A problem's cases with their hashes, from which each check makes its cache key.

use crate::judge::Judge;
use crate::model::{Case, CaseDigests};
use crate::util::{CacheKey, Digest, Result, pool};

pub(super) struct HashedData<'a> {
    pub(super) judge: &'a Judge,
    pub(super) cases: &'a [Case],
    /// One for each case.
    pub(super) digests: Vec<CaseDigests>,
    /// Of the cases and the spec.
    whole: Digest,
}

impl<'a> HashedData<'a> {
    pub(super) fn new(judge: &'a Judge) -> Result<Self> {
        let cases = &judge.suite()?.cases;
        let digests = pool::map(cases.iter(), Case::digests)?;
        let whole = CacheKey::new("data")
            .path(judge.problem.base())
            .all(digests.iter().map(|case| &case.whole))
            .all(judge.spec_digest()?)
            .settings(judge.problem.report_name())
            .finish();
        Ok(Self { judge, cases, digests, whole })
    }

    pub(super) fn key(&self, check: &str) -> CacheKey {
        CacheKey::new(check).and(&self.whole)
    }

    /// For a check that runs the validators.
    pub(super) fn validating_key(&self, check: &str) -> CacheKey {
        let (problem, validators) = (&self.judge.problem, &self.judge.validators.all);
        let builds: Vec<_> = validators
            .iter()
            .map(|validator| validator.program.built().map(|built| built.key.get()).ok())
            .collect();
        let limits = (problem.limits.producing(), problem.limits.checking());
        self.key(check).settings((builds, limits, problem.programs.protocol))
    }

    /// Empty if the reference is no program.
    pub(super) fn reference_digest(&self) -> Result<Digest> {
        match self.judge.reference_program() {
            Some(program) => Ok(program.built()?.key.get().clone()),
            None => Ok(Digest::default()),
        }
    }
}

pub(super) fn case_digests<'a>(
    cases: impl Iterator<Item = &'a Case> + Send,
) -> Result<Vec<Digest>> {
    pool::map(cases, |case| Ok(case.digests()?.whole))
}
