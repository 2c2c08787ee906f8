//! The checks on a problem's inputs and answers.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use countercase_generator::BoundsReached;
use serde::{Deserialize, Serialize};

use crate::build::Invocation;
use crate::digest::{Digest, Key};
use crate::engine::generate::{self, MANIFEST_FILE};
use crate::engine::judge::{self, Trial};
use crate::error::{Error, Result};
use crate::problem::{CONFIG_FILE, Case, CaseDigests, Problem, Reference, Suite};
use crate::report::{Check, Event, Finding};
use crate::{files, pool, text};

pub(super) struct DataChecks<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    cases: &'a [Case],
    digests: Vec<CaseDigests>,
    /// Of the cases and the spec.
    whole: Digest,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct InputFindings {
    pub(super) findings: Vec<Finding>,
    /// The cases that cannot even be read leniently, and so are left out of the other checks.
    pub(super) unreadable: BTreeSet<String>,
}

impl<'a> DataChecks<'a> {
    pub(super) fn new(problem: &'a Problem, folder: &'a Path) -> Result<Self> {
        let suite = problem.suite()?;
        let digests = suite.digests()?;
        let spec = problem.spec_path.as_deref().map(Digest::of_file).transpose()?;
        let whole = Key::new("data")
            .path(folder)
            .all(digests.iter().map(|case| &case.whole))
            .all(spec)
            .settings(problem.report_name())
            .finish();
        Ok(Self { problem, folder, cases: &suite.cases, digests, whole })
    }

    pub(super) fn key(&self, check: &str) -> Key {
        Key::new(check).and(&self.whole)
    }

    fn with_validators(&self, key: Key) -> Key {
        let builds = self
            .problem
            .validators
            .iter()
            .map(|validator| validator.part.built().map(|built| &built.key).ok());
        key.settings((
            builds.collect::<Vec<_>>(),
            self.problem.limits.producing,
            self.problem.protocol,
        ))
    }

    fn with_reference(&self, key: Key) -> Result<Key> {
        let part = self.problem.reference.as_ref().and_then(Reference::part);
        Ok(key.all(part.map(|part| Ok::<_, Error>(&part.built()?.key)).transpose()?))
    }

    fn extra_key(&self, key: Key, suite: &Suite) -> Result<Key> {
        Ok(key.all(suite.digests()?.iter().map(|case| &case.whole)))
    }

    pub(super) fn against_plan(&self) -> Result<Vec<Finding>> {
        let problem = self.problem;
        let mut key = self.with_reference(self.with_validators(self.key("plan")))?;
        let mut files: Vec<_> =
            [CONFIG_FILE, MANIFEST_FILE].map(|name| self.folder.join(name)).into();
        for entry in problem.config.cases.iter().map(|entry| entry.get_ref()) {
            files.extend(entry.file.iter().map(|file| self.folder.join(file)));
            if let Some(Ok(command)) =
                entry.command.as_ref().map(|command| Invocation::parse(command, self.folder))
            {
                key = key.and(generate::dependencies(problem, entry, &command)?).and(
                    &problem
                        .bench
                        .workshop
                        .build_own(problem.context(), &command, "generator")?
                        .key,
                );
            }
        }
        let key = key.all(files.iter().map(|path| Digest::of_file(path).unwrap_or_default()));
        let options = generate::Options { mode: generate::Mode::Check, ..Default::default() };
        problem.context().cached(
            key,
            || Ok(generate::generate(problem, &options)?.findings),
            |_| true,
        )
    }

    pub(super) fn inputs(&self) -> Result<InputFindings> {
        let problem = self.problem;
        let invalid = problem.cases_in(&["invalid_input"])?;
        let key = self.extra_key(self.with_validators(self.key("inputs")), &invalid)?;
        problem.context().cached(key, || self.validate(&invalid), |_| true)
    }

    fn validate(&self, invalid: &Suite) -> Result<InputFindings> {
        let problem = self.problem;
        problem
            .context()
            .emit(&Event::Status(&format!("{}: validating the inputs", problem.name)))?;
        let mut result = InputFindings::default();
        for validator in &problem.validators {
            if let Err(Error::Unavailable(why) | Error::Usage(why)) = validator.part.built() {
                let file = validator.part.invocation.path().unwrap_or(self.folder);
                result.findings.push(super::skipped(Check::Inputs, file, &why));
            }
        }
        let mut seen = std::collections::HashSet::new();
        let is_new = |(case, digests): &(&Case, &CaseDigests)| {
            seen.insert(Key::new("input").and(&digests.input).settings(&case.settings).finish())
                || !case.is_link
        };
        let checked =
            pool::map(self.cases.iter().zip(&self.digests).filter(is_new), |(case, _)| {
                let raw = case.input.raw(files::DATA_LIMIT)?;
                let rejection = problem
                    .rejection(&raw, &case.settings)
                    .map_err(|error| error.about(&text::path(case.place())))?;
                let is_unreadable = rejection.is_some()
                    && problem.inputs().is_some_and(|inputs| inputs.normalise(&raw).is_err());
                let bounds = problem.spec.as_ref().and_then(|spec| spec.bounds_reached(&raw).ok());
                let finding = rejection.map(|rejection| Finding {
                    line: rejection.line,
                    ..Finding::error(Check::Inputs, case.place(), rejection.message)
                });
                Ok((finding, is_unreadable.then(|| case.name.clone()), bounds))
            })?;
        let mut reached = BoundsReached::default();
        for (finding, unreadable, bounds) in checked {
            result.findings.extend(finding);
            result.unreadable.extend(unreadable);
            bounds.inspect(|bounds| reached.merge(bounds));
        }
        if let (Some(spec), Some(path), false) =
            (&problem.spec, &problem.spec_path, self.cases.is_empty())
        {
            let warning = |message: String| {
                super::finding_for(
                    &Error::Unavailable(format!("{}: {message}", text::path(path))),
                    Check::Inputs,
                    self.folder,
                )
            };
            result.findings.extend(spec.unreached(&reached).into_iter().map(warning));
        }
        if problem.can_validate()? {
            let accepted = pool::map(invalid.cases.iter(), |case| {
                Ok(problem
                    .rejection(&case.input.raw(files::DATA_LIMIT)?, &case.settings)?
                    .is_none()
                    .then_some(case))
            })?;
            let finding = |case: &Case| {
                Finding::error(
                    Check::Inputs,
                    case.place(),
                    "it is meant to be invalid, but every validator accepts it",
                )
            };
            result.findings.extend(accepted.into_iter().flatten().map(finding));
        }
        Ok(result)
    }

    /// Links are how groups share a case on purpose.
    pub(super) fn duplicates(&self) -> Vec<Finding> {
        let mut first_with = HashMap::new();
        let own = self
            .cases
            .iter()
            .zip(&self.digests)
            .filter(|(case, _)| !case.is_link && case.files.is_none());
        let repeated = own.filter_map(|(case, digests)| {
            let first =
                *first_with.entry((&digests.input, &case.settings.arguments)).or_insert(case);
            let message = format!("its input is the same as that of {}", text::line(&first.name));
            (first.name != case.name)
                .then(|| Finding::warning(Check::Duplicates, case.place(), message))
        });
        repeated.collect()
    }

    pub(super) fn answers(&self, cases: &[&Case]) -> Result<Vec<Finding>> {
        let problem = self.problem;
        let outputs = problem.cases_in(&["valid_output", "invalid_output"])?;
        let out_files = outputs
            .cases
            .iter()
            .map(|case| Digest::of_file(&case.place().with_extension("out")).unwrap_or_default());
        let mut key = self
            .extra_key(self.key("answers").and(problem.judging_key()?.finish()), &outputs)?
            .all(out_files);
        // An accepted submission that stands in for the reference is judged with the others.
        let asks_reference = !problem.is_dialogue()
            && matches!(problem.reference, Some(Reference::Builtin(_) | Reference::Program(_)));
        if asks_reference {
            key = self.with_reference(key)?;
        }
        let compute = || {
            let mut findings = pool::map(cases.iter(), |case| self.answer(case, asks_reference))?;
            findings.extend(pool::map(
                outputs.cases.iter().filter(|_| !problem.is_dialogue()),
                |case| self.example_output(case),
            )?);
            Ok(findings.into_iter().flatten().collect())
        };
        problem.context().cached(key, compute, |_| true)
    }

    fn answer(&self, case: &Case, asks_reference: bool) -> Result<Option<Finding>> {
        let problem = self.problem;
        let Some(stored) = case.answer.as_ref().and_then(|answer| answer.path()) else {
            let finding = if problem.can_answer() && problem.package.is_none() {
                Finding::warning
            } else {
                Finding::error
            };
            return Ok(Some(finding(Check::Answers, case.place(), "it has no answer file")));
        };
        if !asks_reference {
            return Ok(None);
        }
        let material = problem.material(case)?;
        let about = |error: Error| error.about(&text::path(case.place()));
        let output = problem.answer(&material.input, &case.settings).map_err(about)?;
        let trial = Trial {
            input: &material.input,
            answer: &material.answer,
            settings: &case.settings,
            files: None,
        };
        let (ruling, _) = judge::check(problem, &trial, &output).map_err(about)?;
        let message = format!(
            "the reference disagrees with this answer: {}",
            ruling.message.unwrap_or_default()
        );
        Ok((!ruling.accepted).then(|| Finding::error(Check::Answers, stored, message)))
    }

    /// An output under `valid_output/` or `invalid_output/`, which puts the checker to the test.
    fn example_output(&self, case: &Case) -> Result<Option<Finding>> {
        let path = case.place().with_extension("out");
        let (output, material) =
            (files::read(&path, files::DATA_LIMIT)?, self.problem.material(case)?);
        let trial = Trial {
            input: &material.input,
            answer: &material.answer,
            settings: &case.settings,
            files: None,
        };
        let message = match (
            case.name.starts_with("valid_output/"),
            judge::check(self.problem, &trial, &output)?.0.accepted,
        ) {
            (true, false) => "it is meant to be valid, but is rejected",
            (false, true) => "it is meant to be invalid, but is accepted",
            _ => return Ok(None),
        };
        Ok(Some(Finding::error(Check::Answers, &path, message)))
    }
}
