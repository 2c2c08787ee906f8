//! Makes every planned case, and compares or replaces the files on disk.

use std::path::PathBuf;
use std::sync::Mutex;

use countercase_generator::Seed;

use super::folder::{DataFolder, UpdateMode};
use super::make::CaseMaker;
use super::manifest::Manifest;
use super::plan::expand_plan;
use super::planned::{InputOrigin, PlannedCase, unanswered_inputs};
use super::remake::{Remakeable, sources_in_data};
use super::suite::{Edition, SuiteKey};
use super::surroundings::Surroundings;
use crate::judge::Judge;
use crate::model::{Check, Finding, GenerateSummary, Problem};
use crate::util::{CacheKey, Digest, Error, Result, files, pool, text};

#[derive(Clone, Debug, Default)]
pub(crate) struct UpdateOptions {
    pub(crate) out: Option<PathBuf>,
    /// By default the manifest's.
    pub(crate) seed: Option<Seed>,
    pub(crate) mode: UpdateMode,
    /// Whether to leave the manifest's edition of the suite for the newest.
    pub(crate) upgrades: bool,
}

impl UpdateOptions {
    pub(super) fn folder_for(&self, problem: &Problem) -> PathBuf {
        self.out.clone().unwrap_or_else(|| problem.home())
    }
}

pub(super) fn update_data(judge: &Judge, options: &UpdateOptions) -> Result<GenerateSummary> {
    let problem = &judge.problem;
    let folder = options.folder_for(problem);
    judge.hold_data(&folder)?;
    let old = Manifest::read(&folder)?;
    let seed =
        options.seed.or(old.as_ref().map(|manifest| Seed(manifest.seed))).unwrap_or_default();
    let key = SuiteKey { seed, edition: edition_for(problem, old.as_ref(), options)? };
    let mut planned = expand_plan(judge, key)?;
    let sources = sources_in_data(problem, &folder, &planned);
    // A generated input that the plan now reads has become the user's own.
    let mut still_generated = old.clone();
    if let Some(manifest) = &mut still_generated {
        manifest.files.retain(|name, _| !sources.contains(name));
    }
    planned.extend(unanswered_inputs(&folder, &planned, still_generated.as_ref()));
    if planned.is_empty() && problem.plan.is_empty() && old.is_none() {
        return Err(
            problem.lacks("plan", "add [[cases]] to its countercase.toml, or write an input.spec")
        );
    }
    if !judge.can_answer() {
        return Err(problem.lacks_reference());
    }
    let surroundings = Surroundings::now(judge, &folder, old.as_ref())?;
    let since = surroundings.since(old.as_ref())?;
    let data = DataFolder::open(&folder, old, since, options.mode)?;
    let mut summary = GenerateSummary { folder: folder.clone(), ..GenerateSummary::default() };
    let mut manifest = Manifest::new(key, validators_digest(judge, &planned)?);
    make_all(judge, &planned, &data, &mut manifest, &mut summary)?;
    data.drop_surplus(&manifest, &sources, &mut summary)?;
    if let Some(old) = &data.old {
        let remakeable = Remakeable::new(judge, &planned, &manifest, old.suite_key());
        data.set_aside_last_copies(&remakeable, &mut summary)?;
    }
    data.finish(judge, &manifest, &mut summary)?;
    if summary.differences().next().is_none() {
        surroundings.record(&manifest);
    }
    Ok(summary)
}

/// Data that has a default suite keeps its edition, and so does a copy that `--out` makes. The first
/// edition stands for none too, and is the only one of the built-in problems.
fn edition_for(
    problem: &Problem,
    old: Option<&Manifest>,
    options: &UpdateOptions,
) -> Result<Edition> {
    if problem.spec().is_none() || !problem.plan.has_suite.clone()? {
        return Ok(Edition::First);
    }
    let kept = match (old, &problem.folder) {
        _ if options.upgrades => None,
        (Some(old), _) => old.edition_in_use(),
        (None, Some(folder)) => Manifest::read(folder)?.and_then(|own| own.edition_in_use()),
        (None, None) => None,
    };
    Ok(kept.unwrap_or(Edition::NEWEST))
}

/// Of the spec, and of the validators if a generator's output depends on their word.
fn validators_digest(judge: &Judge, planned: &[PlannedCase]) -> Result<Digest> {
    let mut sources = Vec::new();
    if planned.iter().any(|case| matches!(case.origin, InputOrigin::Command(_))) {
        for validator in judge.validators.usable()? {
            sources.push(&validator.program.built()?.source);
        }
    }
    Ok(CacheKey::new("validators").all(sources).all(judge.spec_digest()?).finish())
}

fn make_all(
    judge: &Judge,
    planned: &[PlannedCase],
    data: &DataFolder<'_>,
    manifest: &mut Manifest,
    summary: &mut GenerateSummary,
) -> Result<()> {
    let maker = CaseMaker {
        judge,
        data,
        validators_changed: data
            .old
            .as_ref()
            .is_none_or(|old| old.validated_by != manifest.validated_by),
        remarks: Mutex::default(),
    };
    judge.events().status(&format!(
        "{}: generating {}",
        judge.problem.name,
        text::count(planned.len(), "case")
    ))?;
    let results = pool::map(planned.iter(), |case| {
        let made = maker
            .make(case)
            .map_err(|error| if error.is_usage() { error } else { error.about(&case.name) })?;
        made.into_iter().map(|file| data.stage(file)).collect::<Result<Vec<_>>>()
    })?;
    summary.cases = results.iter().filter(|files| !files.is_empty()).count();
    summary.left_out = planned.len() - summary.cases;
    check_filter(judge, planned, summary.left_out)?;
    let plan_file = data.folder.join(files::name_of(&judge.problem.plan.file));
    for remark in pool::lock(&maker.remarks).iter() {
        summary.findings.push(Finding::warning(Check::Data, &plan_file, remark));
    }
    for file in results.into_iter().flatten() {
        data.account_for(&file, summary)?;
        manifest.files.insert(file.name, file.entry);
    }
    Ok(())
}

/// A validator that filters out the whole suite is broken, and must not cost the old data.
fn check_filter(judge: &Judge, planned: &[PlannedCase], filtered_out: usize) -> Result<()> {
    let suite: Vec<_> = planned
        .iter()
        .filter_map(|case| match &case.origin {
            InputOrigin::Suite { text, .. } => Some(text),
            _ => None,
        })
        .collect();
    if suite.is_empty() || filtered_out < suite.len() {
        return Ok(());
    }
    let why = judge.validators.rejection(suite[0].as_bytes(), &judge.problem.data.settings)?;
    let why = why.map(|rejection| rejection.to_string()).unwrap_or_default();
    Err(Error::judge(format!("every case of the standard suite is rejected: {why}")))
}
