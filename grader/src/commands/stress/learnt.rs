//! The spec that stands in when a problem has neither a spec nor a generator.

use std::path::Path;

use countercase_generator::Purpose;

use super::options::{Aid, StressOptions};
use crate::judge::{InputSource, Judge, LearntSpec, ProblemOptions, Strictness, learn_spec};
use crate::model::{Case, CaseFile, Event};
use crate::util::{Result, text};

pub(super) enum Learnt {
    Spec(Box<LearntSpec>),
    /// The problem has a source of inputs, or nothing to learn one from.
    Nothing,
    /// No spec fits its cases, but a validator can sort out changes to their text.
    OnlyCases,
}

impl Learnt {
    pub(super) fn spec(&self) -> Option<&LearntSpec> {
        match self {
            Self::Spec(learnt) => Some(learnt),
            Self::Nothing | Self::OnlyCases => None,
        }
    }

    /// `None` if new inputs can only be changes of the stored ones.
    pub(super) fn source<'a>(&'a self, judge: &'a Judge) -> Result<Option<InputSource<'a>>> {
        match self {
            Self::Spec(learnt) => Ok(Some(InputSource::InProcess(&learnt.spec))),
            Self::Nothing => InputSource::of(judge).map(Some),
            Self::OnlyCases => Ok(None),
        }
    }
}

pub(super) fn learn_if_needed(judge: &Judge, options: &StressOptions) -> Result<Learnt> {
    if InputSource::is_available(&judge.problem) {
        return Ok(Learnt::Nothing);
    }
    if let Some(file) = &options.known_input {
        // A file that cannot be read is an error of its own, and no failure to learn.
        judge.reader.input_file(file)?;
    }
    let learnt = match (learn(judge, options), &options.known_input) {
        // A known input can be judged, and often shrunk, without a spec.
        (Err(error), Some(_)) if error.is_usage() => {
            judge.events().warn(&error.to_string());
            None
        }
        (Err(error), None) if error.is_usage() && can_change_cases(judge, options)? => {
            let remedy =
                "new inputs are changes of the stored ones, as far as the validator allows";
            judge.events().warn(&error.with_note(remedy).to_string());
            return Ok(Learnt::OnlyCases);
        }
        (Err(error), None) if error.is_usage() => {
            return Err(error.with_note("describe the input in input.spec, or name a generator"));
        }
        (learnt, _) => learnt?,
    };
    Ok(learnt.map_or(Learnt::Nothing, |learnt| Learnt::Spec(Box::new(learnt))))
}

fn can_change_cases(judge: &Judge, options: &StressOptions) -> Result<bool> {
    if options.no_suite || !options.uses(Aid::Changes) || !judge.validators.can_validate()? {
        return Ok(false);
    }
    let Some(case) = judge.suite()?.cases.first() else { return Ok(false) };
    let settings = &judge.problem.data.settings_for_new_inputs()[0];
    let (validators, input) = (&judge.validators, judge.reader.input(case)?);
    Ok(validators.filter(&input, settings)?.is_none()
        && validators.strictness(&input, settings)? == Strictness::Layout)
}

fn learn(judge: &Judge, options: &StressOptions) -> Result<Option<LearntSpec>> {
    // The command may have been told to leave the stored cases out of its own runs.
    let mut with_cases: ProblemOptions = options.problem.clone();
    with_cases.overrides.skips_cases = false;
    let reopened =
        options.problem.overrides.skips_cases.then(|| Judge::open(judge.context(), &with_cases));
    let reopened = reopened.transpose()?;
    let suite = reopened.as_ref().unwrap_or(judge).suite()?;
    let known = options.known_input.as_ref().map(|file| {
        Case::new(text::path(file), CaseFile::OnDisk(file.clone()), &judge.problem.data.settings)
    });
    let cases: Vec<_> = suite.cases.iter().chain(&known).collect();
    let purpose = if known.is_some() { Purpose::Shrinking } else { Purpose::Generating };
    if cases.is_empty() { Ok(None) } else { learn_spec(judge, &cases, true, purpose).map(Some) }
}

pub(super) fn announce(judge: &Judge, learnt: &LearntSpec, options: &StressOptions) -> Result<()> {
    let folder = judge.problem.base();
    let mut command = "countercase infer".to_owned();
    if folder != Path::new(".") {
        command += &format!(" {}", text::shell_path(folder));
    }
    if let Some(validator) = &options.problem.overrides.validator {
        command += &format!(" --validator {}", text::shell_word(validator.as_bytes()));
    }
    let spec = folder.join("input.spec");
    let spec = text::shell_path(spec.strip_prefix(".").unwrap_or(&spec));
    let lines: String = learnt.text.lines().map(|line| format!("  {line}\n")).collect();
    let note = format!(
        "there is no spec and no generator, so this spec is used:\n{lines}to keep and edit it: {command} --out {spec}"
    );
    judge.events().emit(&Event::Note(&note))
}
