//! `generate`: brings a problem's data in line with its plan, or says where the two differ.

mod make;
mod manifest;
mod plan;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use countercase_generator::{Builtin, Seed};

pub(crate) use manifest::MANIFEST_FILE;
pub(crate) use plan::dependencies;

use self::make::{Made, Maker};
use self::manifest::{Manifest, Record};
use self::plan::{Origin, Planned};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::problem::config::Config;
use crate::problem::{CONFIG_FILE, Problem, STATE_FOLDER, Staging, find_builtin, quirk_remark};
use crate::report::{Check, Event, Finding};
use crate::{files, pool, text};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) out: Option<PathBuf>,
    /// By default the manifest's.
    pub(crate) seed: Option<Seed>,
    pub(crate) mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Redo what has changed.
    #[default]
    Update,
    /// Redo everything, and take the new hashes.
    Force,
    /// Redo everything and write nothing.
    Check,
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) folder: PathBuf,
    pub(crate) cases: usize,
    pub(crate) written: usize,
    pub(crate) removed: usize,
    /// Errors are differences that remain; warnings are remarks.
    pub(crate) findings: Vec<Finding>,
}

/// How a file on disk stands to the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Current,
    Missing,
    /// As it was generated, but the plan now gives something else.
    Stale,
    Edited,
    /// The manifest does not list it, so it is the user's.
    Foreign,
}

struct Run<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    old: Option<Manifest>,
    mode: Mode,
    staging: Option<Staging>,
}

/// Whether the folder's data is meant to come from a plan.
pub(super) fn is_generated(problem: &Problem) -> bool {
    !problem.config.cases.is_empty()
        || problem.folder.as_ref().is_some_and(|folder| folder.join(MANIFEST_FILE).exists())
}

pub(crate) fn generate(problem: &Problem, options: &Options) -> Result<Summary> {
    let folder = options
        .out
        .clone()
        .or(problem.folder.clone())
        .unwrap_or_else(|| Path::new("cases").join(&problem.name));
    if let (None, Some(builtin)) = (&problem.folder, problem.builtin) {
        // The folder may add cases of its own to the built-in plan.
        if belongs_to(builtin, &folder)? {
            let problem = Problem::in_folder(&problem.bench.context, &folder, &Default::default())?;
            return generate(&problem, options);
        }
    }
    let old = Manifest::read(&folder)?;
    let seed =
        options.seed.or(old.as_ref().map(|manifest| Seed(manifest.seed))).unwrap_or_default();
    let mut planned = plan::expand(problem, seed)?;
    planned.extend(unanswered(&folder, &planned, old.as_ref())?);
    if planned.is_empty() && !plan::has_plan(problem) && old.is_none() {
        return Err(
            problem.lacks("plan", "add [[cases]] to its countercase.toml, or write an input.spec")
        );
    }
    if !problem.can_answer() {
        return Err(problem.lacks_reference());
    }
    let staging = (options.mode != Mode::Check).then(|| Staging::begin(&folder)).transpose()?;
    let mut run = Run { problem, folder: &folder, old, mode: options.mode, staging };
    let mut summary = Summary { folder: folder.clone(), ..Summary::default() };
    let manifest = run.make_all(&planned, seed, &mut summary)?;
    run.drop_surplus(&manifest, &mut summary)?;
    run.finish(&manifest, &mut summary)?;
    Ok(summary)
}

/// Whether `folder` already is this built-in problem's. Another problem's is refused.
fn belongs_to(builtin: &dyn Builtin, folder: &Path) -> Result<bool> {
    let (path, name) = (folder.join(CONFIG_FILE), builtin.facts().name);
    let is_its = Config::read(&path)?
        .builtin
        .as_deref()
        .and_then(find_builtin)
        .is_some_and(|named| named.facts().name == name);
    if path.exists() && !is_its {
        return Err(Error::in_file(
            &path,
            format_args!(
                "it does not say builtin = \"{name}\", so this folder is another problem's"
            ),
        ));
    }
    Ok(is_its)
}

/// The user's inputs under `data/` whose answers are missing or were generated.
fn unanswered(folder: &Path, planned: &[Planned], old: Option<&Manifest>) -> Result<Vec<Planned>> {
    let names: HashSet<_> = planned.iter().map(|case| case.name.as_str()).collect();
    let was_made = |name: &str, extension: &str| {
        old.is_some_and(|manifest| manifest.files.contains_key(&format!("data/{name}.{extension}")))
    };
    let mut found = Vec::new();
    for root in ["sample", "secret"]
        .map(|part| folder.join("data").join(part))
        .iter()
        .filter(|root| root.is_dir())
    {
        let paths = files::walk(root, |entry| files::extension_of(entry.path()) != "files")
            .flatten()
            .map(walkdir::DirEntry::into_path);
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        {
            let name = files::relative_name(&path.with_extension(""), &folder.join("data"));
            let has_own_answer = ["ans", "out"].iter().any(|extension| {
                path.with_extension(extension).exists() && !was_made(&name, extension)
            });
            if !names.contains(name.as_str()) && !was_made(&name, "in") && !has_own_answer {
                found.push(Planned { name, origin: Origin::InPlace });
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

impl Run<'_> {
    fn make_all(&self, planned: &[Planned], seed: Seed, summary: &mut Summary) -> Result<Manifest> {
        let (problem, context) = (self.problem, self.problem.context());
        let has_programs = planned.iter().any(|case| matches!(case.origin, Origin::Command(_)));
        let validators = if has_programs { problem.usable_validators()? } else { Vec::new() };
        let sources = validators
            .iter()
            .map(|validator| Ok(&validator.part.built()?.source))
            .collect::<Result<Vec<_>>>()?;
        let validated_by = Key::new("validators")
            .all(sources)
            .all(problem.spec_path.as_deref().map(Digest::of_file).transpose()?)
            .finish();
        let validators_changed =
            self.old.as_ref().is_none_or(|old| old.validated_by != validated_by);
        let maker = Maker {
            problem,
            folder: self.folder,
            trusted: self.old.as_ref().filter(|_| self.mode == Mode::Update),
            validators_changed,
        };
        let remarks = Mutex::new(BTreeSet::new());
        context.emit(&Event::Status(&format!(
            "{}: generating {}",
            problem.name,
            text::count(planned.len(), "case")
        )))?;
        let results = pool::map(planned.iter(), |case| {
            let made = maker.make(case, &|remark| pool::lock(&remarks).extend([remark]));
            let made = made.map_err(|error| {
                if matches!(error, Error::Usage(_)) { error } else { error.about(&case.name) }
            })?;
            made.into_iter()
                .map(|file| Ok((self.take(&file)?, file.name, file.record)))
                .collect::<Result<Vec<_>>>()
        })?;
        summary.cases = results.iter().filter(|files| !files.is_empty()).count();
        self.check_filter(planned, planned.len() - summary.cases)?;
        let plan_file = self.folder.join(CONFIG_FILE);
        summary.findings.extend(
            pool::lock(&remarks)
                .iter()
                .map(|remark| Finding::warning(Check::Data, &plan_file, remark)),
        );
        let mut manifest = Manifest::new(seed.0, validated_by);
        for (state, name, record) in results.into_iter().flatten() {
            summary.findings.extend(self.judge_state(state, &name, &record)?);
            summary.written += usize::from(state != State::Current && self.staging.is_some());
            manifest.files.insert(name, record);
        }
        Ok(manifest)
    }

    /// A validator that filters out the whole suite is broken, and must not cost the old data.
    fn check_filter(&self, planned: &[Planned], filtered_out: usize) -> Result<()> {
        let suite: Vec<_> =
            planned.iter().filter(|case| matches!(case.origin, Origin::Rules(_))).collect();
        let (Some(Planned { origin: Origin::Rules(first), .. }), true) =
            (suite.first().copied(), filtered_out == suite.len())
        else {
            return Ok(());
        };
        let why = self
            .problem
            .rejection(first.as_bytes(), &self.problem.settings)?
            .map(|rejection| rejection.message);
        Err(Error::Judge(format!(
            "every case of the standard suite is rejected: {}",
            why.unwrap_or_default()
        )))
    }

    fn recorded(&self, name: &str) -> Option<&Record> {
        self.old.as_ref()?.files.get(name)
    }

    fn state(&self, name: &str, wanted: Option<&Digest>) -> Result<State> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(State::Missing);
        }
        let found = Digest::of_file(&path)?;
        Ok(match self.recorded(name) {
            _ if Some(&found) == wanted => State::Current,
            Some(record) if record.blake3 == found => State::Stale,
            Some(_) => State::Edited,
            None => State::Foreign,
        })
    }

    /// Stages a file that differs from the one on disk.
    fn take(&self, file: &Made) -> Result<State> {
        let state = self.state(&file.name, Some(&file.record.blake3))?;
        if let Some(staging) = self.staging.as_ref().filter(|_| state != State::Current) {
            staging.write(file.name.as_ref(), &file.bytes)?;
        }
        Ok(state)
    }

    fn judge_state(&self, state: State, name: &str, record: &Record) -> Result<Option<Finding>> {
        let path = self.folder.join(name);
        let error = |message: String| Ok(Some(Finding::error(Check::Data, &path, message)));
        let drifted = self.recorded(name).is_some_and(|old| {
            old.recipe.is_some() && old.recipe == record.recipe && old.blake3 != record.blake3
        });
        if drifted && self.mode != Mode::Force {
            return error("the same program and arguments now give other bytes than the manifest records; if that is intended, use `generate --force`".into());
        }
        let on_disk = || files::read(&path, files::DATA_LIMIT);
        match (state, &self.staging) {
            (State::Current, _) | (State::Missing | State::Stale, Some(_)) => Ok(None),
            (State::Missing, None) => error("missing; `countercase generate` writes it".into()),
            (State::Stale, None) => error("stale: the plan now gives other bytes".into()),
            (State::Edited, None) => {
                error(format!("edited since it was generated{}", quirk_remark(&on_disk()?)))
            }
            (State::Foreign, None) => {
                error(format!("differs from what the plan gives{}", quirk_remark(&on_disk()?)))
            }
            (State::Foreign, Some(_)) if self.mode != Mode::Force => Err(Error::in_file(
                &path,
                "the plan has a case of this name, but `generate` did not make this file; rename the case, or pass --force to set the file aside",
            )),
            (State::Edited | State::Foreign, Some(staging)) => {
                let bytes = on_disk()?;
                let copy = Path::new(STATE_FOLDER)
                    .join("replaced")
                    .join(Digest::of(&bytes).short())
                    .join(name);
                staging.write(&copy, &bytes)?;
                let message = format!(
                    "it had been edited{}; your version is now {}",
                    quirk_remark(&bytes),
                    text::path(&self.folder.join(copy))
                );
                Ok(Some(Finding::warning(Check::Data, &path, message)))
            }
        }
    }

    /// Removes what an earlier plan made and this one does not, unless it has been edited.
    fn drop_surplus(&self, manifest: &Manifest, summary: &mut Summary) -> Result<()> {
        for name in self
            .old
            .iter()
            .flat_map(|old| old.files.keys())
            .filter(|name| !manifest.files.contains_key(*name))
        {
            let path = self.folder.join(name);
            match (self.state(name, None)?, &self.staging) {
                (State::Missing, _) => {}
                (_, None) => summary.findings.push(Finding::error(
                    Check::Data,
                    &path,
                    "stale: it is no longer in the plan",
                )),
                (State::Stale, Some(staging)) => {
                    staging.remove(name.as_ref())?;
                    summary.removed += 1;
                }
                (_, Some(_)) => summary.findings.push(Finding::warning(
                    Check::Data,
                    &path,
                    "it is no longer in the plan, but has been edited, so it stays",
                )),
            }
        }
        Ok(())
    }

    fn finish(&mut self, manifest: &Manifest, summary: &mut Summary) -> Result<()> {
        let has_failed = summary.findings.iter().any(|finding| finding.fails(false));
        let Some(staging) = self.staging.take() else {
            if !has_failed && !self.old.as_ref().is_some_and(|old| old.has_same_hashes(manifest)) {
                let state = if self.old.is_some() { "stale" } else { "missing" };
                summary.findings.push(Finding::error(
                    Check::Data,
                    &self.folder.join(MANIFEST_FILE),
                    format!("{state}; `countercase generate` writes it"),
                ));
            }
            return Ok(());
        };
        if has_failed {
            (summary.written, summary.removed) = (0, 0);
            summary.findings.retain(|finding| finding.fails(false));
            return Ok(());
        }
        if self.old.as_ref() != Some(manifest) {
            staging.write(MANIFEST_FILE.as_ref(), manifest.to_json().as_bytes())?;
        }
        // These are the user's to edit once they exist.
        if let Some(builtin) = self.problem.builtin {
            let config = format!("version = 1\nbuiltin = \"{}\"\n", builtin.facts().name);
            let starters = builtin
                .package_files()
                .iter()
                .map(|file| (file.path, file.text))
                .chain([(CONFIG_FILE, config.as_str())]);
            let is_new_package =
                self.old.is_none() && self.problem.folder.as_deref() != Some(self.folder);
            let is_wanted = |name: &str| {
                is_new_package || name.starts_with("data/") && self.problem.package.is_some()
            };
            for (name, text) in
                starters.filter(|(name, _)| is_wanted(name) && !self.folder.join(name).exists())
            {
                staging.write(name.as_ref(), text.as_bytes())?;
            }
        }
        staging.commit()
    }
}
