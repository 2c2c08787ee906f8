//! The default suite, in the edition that a problem's manifest records.

use std::collections::BTreeSet;
use std::sync::Mutex;

use countercase_generator::{Inputs, NamedInput, Seed, Spec};
use serde::{Deserialize, Serialize};

use crate::judge::{Judge, Rejection};
use crate::model::{CaseSettings, PlannedGroup, PlannedInput, Problem};
use crate::util::{CacheKey, Digest, Error, Result, files, interrupt, pool};

const SAMPLE_BYTES: u64 = 4000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(super) enum Edition {
    /// That of a manifest which names none.
    #[default]
    First = 1,
    Second = 2,
}

impl Edition {
    pub(super) const NEWEST: Self = Self::Second;

    pub(super) fn is_first(&self) -> bool {
        *self == Self::First
    }
}

impl From<Edition> for u32 {
    fn from(edition: Edition) -> Self {
        edition as Self
    }
}

impl TryFrom<u32> for Edition {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        let known = [Self::First, Self::Second].into_iter().find(|&it| u32::from(it) == number);
        known.ok_or_else(|| format!("suite_edition {number} needs a newer countercase"))
    }
}

/// What decides the cases of a plan, besides the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SuiteKey {
    pub(super) seed: Seed,
    pub(super) edition: Edition,
}

pub(super) struct DefaultSuite {
    pub(super) inputs: Vec<NamedInput>,
    /// Whether the validators have accepted them all.
    pub(super) is_filtered: bool,
}

/// Empty for a problem without input rules.
pub(super) fn default_suite(
    judge: &Judge,
    SuiteKey { seed, edition }: SuiteKey,
) -> Result<DefaultSuite> {
    let (inputs, is_filtered) = match (judge.problem.spec(), judge.problem.input_rules()) {
        (Some(spec), _) if edition == Edition::Second => {
            let key = CacheKey::new("refused");
            (second_edition(judge, spec, &judge.problem.data.settings, seed, key)?, true)
        }
        (_, Some(rules)) => (rules.suite(seed)?, false),
        (_, None) => (Vec::new(), false),
    };
    Ok(DefaultSuite { inputs, is_filtered })
}

/// The suite within a group's limits. No manifest records its edition, so that stays the second.
pub(super) fn group_suite(
    judge: &Judge,
    group: &PlannedGroup,
    seed: Seed,
) -> Result<Vec<NamedInput>> {
    let (problem, folder) = (&judge.problem, group.folder());
    let whole = problem.spec().ok_or_else(|| Error::usage("`suite` needs an input.spec"))?;
    let (spec, settings) =
        (whole.subtask(&group.name).unwrap_or(whole), problem.data.settings_in(folder.as_ref())?);
    let key = CacheKey::new("refused").and(&folder);
    let mut inputs = second_edition(judge, spec, &settings, seed.named(&folder), key)?;
    for input in &mut inputs {
        input.name =
            format!("{folder}/{}", input.name.trim_start_matches("secret/").replace('/', "-"));
    }
    Ok(inputs)
}

/// The validators may be asked a thousand times, so what they refused is remembered under `key`.
fn second_edition(
    judge: &Judge,
    spec: &Spec,
    settings: &CaseSettings,
    seed: Seed,
    key: CacheKey,
) -> Result<Vec<NamedInput>> {
    let mut key = key.all(judge.spec_digest()?).settings((seed, settings));
    for validator in judge.validators.usable()? {
        key = key
            .and(&validator.program.built()?.key)
            .settings(&validator.program.invocation.arguments);
    }
    let samples = samples(&judge.problem)?;
    let samples: Vec<_> = samples.iter().flat_map(|bytes| spec.normalise(bytes)).collect();
    key = key.all(&samples);
    judge.events().status(&format!("{}: making the default suite", judge.problem.name))?;
    let mut made = None;
    let refused =
        judge.context().cached(key.settings(judge.problem.limits.validating()), || {
            let asked = ask_validators(judge, spec, settings, seed, &samples)?;
            made = Some(asked.inputs);
            Ok(asked.refused)
        })?;
    let recall = |input: &str| Some(!refused.contains(&Digest::of(input.as_bytes())));
    Ok(made.map_or_else(|| spec.second_suite(seed, &samples, &recall), Ok)?)
}

/// The short samples that a person wrote. If the plan has any, those on disk may be from an older plan.
fn samples(problem: &Problem) -> Result<Vec<Vec<u8>>> {
    let planned: Vec<_> =
        problem.plan.entries.iter().filter(|entry| entry.group == "sample").collect();
    let (mut texts, mut paths) = (Vec::new(), Vec::new());
    for entry in &planned {
        match &entry.input {
            Ok(PlannedInput::Text(text)) => texts.push(text.clone().into_bytes()),
            Ok(PlannedInput::File(path)) => paths.push(path.clone()),
            _ => {}
        }
    }
    if planned.is_empty() {
        paths = files::entries(&problem.base().join("data/sample"))?;
        paths.retain(|path| files::extension_of(path) == "in");
    }
    // One that cannot be read is reported when its own case is made.
    texts.extend(paths.iter().flat_map(|path| files::read(path, SAMPLE_BYTES)));
    Ok(texts)
}

struct Asked {
    inputs: Vec<NamedInput>,
    refused: BTreeSet<Digest>,
}

/// What the validators have said so far.
#[derive(Default)]
struct Replies {
    refused: BTreeSet<Digest>,
    /// The shortest input that was refused, and why.
    example: Option<(String, Rejection)>,
    failure: Option<Error>,
}

fn ask_validators(
    judge: &Judge,
    spec: &Spec,
    settings: &CaseSettings,
    seed: Seed,
    samples: &[String],
) -> Result<Asked> {
    let replies = Mutex::new(Replies::default());
    let ask = |input: &str| {
        let reply =
            interrupt::check().and_then(|()| judge.validators.filter(input.as_bytes(), settings));
        let replies = &mut *pool::lock(&replies);
        let Some(why) = reply.map_err(|error| replies.failure = Some(error)).ok()? else {
            return Some(true);
        };
        replies.refused.insert(Digest::of(input.as_bytes()));
        if replies
            .example
            .as_ref()
            .is_none_or(|(other, _)| (input.len(), input) < (other.len(), other))
        {
            replies.example = Some((input.to_owned(), why));
        }
        Some(false)
    };
    let made = spec.second_suite(seed, samples, &ask);
    let Replies { refused, example, failure } = std::mem::take(&mut *pool::lock(&replies));
    match (made, failure, example) {
        (_, Some(failure), _) => Err(failure),
        (Err(starved), _, Some((_, why))) => Err(Error::judge(starved.to_string())
            .with_note(format_args!("on the shortest, {why}"))
            .with_note("state more of the validator's rules in the spec, add a sample, or set `suite = false` and plan the cases")),
        (made, ..) => Ok(Asked { inputs: made?, refused }),
    }
}
