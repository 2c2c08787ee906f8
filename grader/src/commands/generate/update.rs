//! Makes every planned case, and compares or replaces the files on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use countercase_generator::Seed;

use super::folder::{ComparedFile, DataFolder, UpdateMode};
use super::include::{add_shares, users_cases};
use super::listed::ListedMaker;
use super::made::MadeFile;
use super::make::CaseMaker;
use super::manifest::Manifest;
use super::plan::expand_plan;
use super::planned::{InputOrigin, PlannedCase, unanswered_inputs};
use super::remake::{Remakeable, sources_in_data};
use super::suite::{Edition, SuiteKey};
use super::surroundings::Surroundings;
use crate::judge::{Judge, JuryProgram};
use crate::model::{
    Check, Event, EventSink, Finding, GenerateSummary, Problem, Shard, WarningKind,
};
use crate::util::{CacheKey, Digest, Error, Exit, MANIFEST_FILE, Result, files, pool, text};

#[derive(Clone, Debug, Default)]
pub(crate) struct UpdateOptions {
    pub(crate) out: Option<PathBuf>,
    /// By default the manifest's.
    pub(crate) seed: Option<Seed>,
    pub(crate) mode: UpdateMode,
    /// Whether to leave the manifest's edition of the suite for the newest.
    pub(crate) upgrades: bool,
    /// Of the problems in a set.
    pub(crate) shard: Option<Shard>,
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
    let was_made = |name: &str| {
        old.as_ref().is_some_and(|old| old.files.contains_key(name)) && !sources.contains(name)
    };
    let mut stored = users_cases(&folder, &planned, was_made);
    let mut summary = GenerateSummary { folder: folder.clone(), ..GenerateSummary::default() };
    summary.findings.extend(unplanned_warning(problem, &folder, &stored));
    planned.extend(unanswered_inputs(&folder, &planned, &mut stored, was_made));
    add_shares(&problem.plan, &mut planned, stored)?;
    if planned.is_empty() && problem.plan.is_empty() && old.is_none() {
        return Err(
            problem.lacks("plan", "add [[cases]] to its countercase.toml, or write an input.spec")
        );
    }
    let needs_reference = |case: &PlannedCase| {
        case.answer.is_none()
            && !matches!(case.origin, InputOrigin::Listed(_) | InputOrigin::Stored)
    };
    if !judge.can_answer()
        && (planned.is_empty() || planned.iter().any(needs_reference))
        && problem.plan.list.is_none()
    {
        return Err(problem.lacks_reference());
    }
    let surroundings = Surroundings::now(judge, &folder, old.as_ref())?;
    let since = surroundings.since();
    let listed_in = problem.plan.list.as_ref().map(|_| files::name_of(&problem.plan.file));
    let data = DataFolder::open(&folder, old, since, options.mode, listed_in.is_some())?;
    let listed = ListedMaker::new(judge, &data);
    summary.shipped = listed.shipped_count();
    let (validated_by, remarks) = match data.old.as_ref().filter(|_| data.may_keep_listed()) {
        Some(old) => (old.validated_by.clone(), surroundings.earlier_remarks()),
        None => {
            build_together(judge, listed.programs())?;
            (validators_digest(judge, &planned)?, BTreeSet::new())
        }
    };
    let validators_changed = data.old.as_ref().is_none_or(|old| old.validated_by != validated_by);
    let maker = CaseMaker { judge, data: &data, validators_changed, remarks: Mutex::new(remarks) };
    let mut manifest = Manifest::new(key, listed_in, validated_by);
    make_all(&maker, &listed, &planned, &mut manifest, &mut summary)?;
    let remarks = pool::lock(&maker.remarks).clone();
    data.drop_surplus(&manifest, &sources, &mut summary)?;
    if let Some(old) = &data.old {
        let remakeable = Remakeable::new(judge, &planned, &manifest, old.suite_key());
        data.set_aside_last_copies(&remakeable, &mut summary)?;
    }
    data.finish(judge, &manifest, &mut summary)?;
    if summary.differences().next().is_none() {
        surroundings.record(&manifest, remarks);
    }
    Ok(summary)
}

/// Whether the folder's data is meant to come from a plan.
pub(crate) fn is_generated(problem: &Problem) -> bool {
    problem.plan.names_cases()
        || problem.folder.as_ref().is_some_and(|folder| folder.join(MANIFEST_FILE).exists())
}

pub(super) fn report(events: &EventSink, summary: &GenerateSummary) -> Result<Exit> {
    for remark in summary.findings.iter().filter(|finding| !finding.fails(false)) {
        events.warn(&remark.to_string());
    }
    if summary.shipped > 0 {
        events.emit(&Event::Note(&format!(
            "{}: what came with the package is not compared with its plan ({}); `generate --force` makes it anew",
            text::path(&summary.folder),
            text::count(summary.shipped, "file")
        )))?;
    }
    events.emit(&Event::Generated(summary))?;
    Ok(Exit::finding_if(summary.differences().next().is_some()))
}

/// Another tool takes its plan for the whole of `data/`.
fn unplanned_warning(problem: &Problem, folder: &Path, users_cases: &[String]) -> Option<Finding> {
    let (first, others) = users_cases.split_first().filter(|_| problem.plan.list.is_some())?;
    let plan = files::name_of(&problem.plan.file);
    let message = match others.len() {
        0 => format!("it is not in {plan}, and is kept as it is"),
        count => format!(
            "it and {} are not in {plan}, and are kept as they are",
            text::count(count, "other case")
        ),
    };
    let warning = Finding::unsupported(&folder.join(format!("data/{first}.in")), message);
    Some(Finding { check: Check::Data, ..warning.named(WarningKind::UnplannedCase) })
}

/// Otherwise all the workers would wait for whichever program the first case needs. A failure is
/// reported when that program is first used.
fn build_together<'a>(judge: &'a Judge, mut programs: Vec<&'a JuryProgram>) -> Result<()> {
    if !programs.is_empty() {
        let validators = judge.validators.all.iter().chain(&judge.answer_validators.all);
        programs.extend(validators.map(|validator| &validator.program));
    }
    pool::map(programs.into_iter(), |program| Ok(program.built().is_ok())).map(drop)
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
    if planned
        .iter()
        .any(|case| matches!(case.origin, InputOrigin::Command(_) | InputOrigin::Listed(_)))
    {
        for validator in judge.validators.usable()? {
            sources.push(&validator.program.built()?.source);
        }
    }
    Ok(CacheKey::new("validators").all(sources).all(judge.spec_digest()?).finish())
}

fn make_all(
    maker: &CaseMaker<'_>,
    listed: &ListedMaker<'_>,
    planned: &[PlannedCase],
    manifest: &mut Manifest,
    summary: &mut GenerateSummary,
) -> Result<()> {
    let CaseMaker { judge, data, .. } = *maker;
    judge.events().status(&format!(
        "{}: generating {}",
        judge.problem.name,
        text::count(planned.len(), "case")
    ))?;
    let results = pool::map(planned.iter(), |case| {
        stage_case(maker, listed, case)
            .map_err(|error| if error.is_usage() { error } else { error.about(&case.name) })
    })?;
    let made = planned.iter().zip(&results).filter(|(_, files)| files.is_some());
    summary.cases = made.map(|(case, _)| 1 + case.shared_as.len()).sum();
    summary.left_out = results.iter().filter(|files| files.is_none()).count();
    check_filter(judge, planned, summary.left_out)?;
    let plan = &judge.problem.plan;
    let plan_file = if plan.list.is_some() {
        plan.file.clone()
    } else {
        data.folder.join(files::name_of(&plan.file))
    };
    for remark in pool::lock(&maker.remarks).iter() {
        summary.findings.push(
            Finding::warning(Check::Data, &plan_file, remark).named(WarningKind::SuspectGenerator),
        );
    }
    let others = plan.list.iter().flatten().flat_map(|list| &list.files);
    let others = others.map(|file| {
        data.stage(MadeFile::new(file.path.clone(), None, file.text.clone().into_bytes()))
    });
    for file in results.into_iter().flatten().flatten().chain(others.collect::<Result<Vec<_>>>()?) {
        data.account_for(&file, summary)?;
        manifest.files.insert(file.name, file.entry);
    }
    Ok(())
}

/// `None` if a validator filters it out.
fn stage_case(
    maker: &CaseMaker<'_>,
    listed: &ListedMaker<'_>,
    case: &PlannedCase,
) -> Result<Option<Vec<ComparedFile>>> {
    let made = if let InputOrigin::Listed(index) = case.origin {
        let own = &maker.judge.problem.plan.listed_cases()[index];
        if maker.data.may_keep_listed()
            && let Some(kept) = maker.data.unchanged(own.paths())?
        {
            return Ok(Some(kept));
        }
        listed.make(maker, own)?
    } else {
        let Some(made) = maker.make(case)? else { return Ok(None) };
        made
    };
    let links = maker.links_to(case, &made)?;
    made.files
        .into_iter()
        .chain(links)
        .map(|file| maker.data.stage(file))
        .collect::<Result<_>>()
        .map(Some)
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
