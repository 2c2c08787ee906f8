//! Learns a spec from a problem's inputs, with its validators' help if it has any.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use countercase_generator::{Example, InferError, Inferred, Spec, infer};
use serde::{Deserialize, Serialize};

use super::problem::Judge;
use crate::model::{Case, CaseSettings};
use crate::util::{CacheKey, Digest, Error, Position, Result, files, interrupt, pool, text};

pub(crate) struct LearntSpec {
    pub(crate) spec: Spec,
    /// With a heading that says where it comes from.
    pub(crate) text: String,
    /// No validator vouches for its inputs.
    pub(crate) is_unchecked: bool,
    /// What the validators are given, so that they allow all that any group does.
    pub(crate) settings: Arc<CaseSettings>,
}

struct Input<'a> {
    case: &'a Case,
    name: String,
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Lesson {
    text: String,
    /// The place of the case whose settings the validators got; `None` if they were not asked.
    validated_as: Option<usize>,
    /// The validators were to be asked, and accepted no input.
    is_refused: bool,
}

/// There must be a case.
pub(crate) fn learn_spec(
    judge: &Judge,
    cases: &[&Case],
    asks_validators: bool,
) -> Result<LearntSpec> {
    let (inputs, mut key) = read_inputs(cases)?;
    let validators = if asks_validators { judge.validators.usable()? } else { Vec::new() };
    for validator in &validators {
        key = key
            .and(&validator.program.built()?.key)
            .settings(&validator.program.invocation.arguments);
    }
    let lesson = judge.context().cached(key.settings(judge.problem.limits.validating()), || {
        judge.events().status("inferring the input format")?;
        let validated_as = if validators.is_empty() { None } else { widest_group(judge, cases)? };
        let inferred = infer_with(judge, &inputs, validated_as.map(|it| &*cases[it].settings))?;
        let text = heading(inputs.len(), &inferred) + &inferred.text;
        Ok(Lesson {
            text,
            validated_as,
            is_refused: validated_as.is_none() && !validators.is_empty(),
        })
    })?;
    if lesson.is_refused {
        judge.events().warn(
            "the validator rejects the problem's own inputs, so it is not asked about bounds",
        );
    }
    let spec = Spec::parse(lesson.text.as_bytes())
        .map_err(|error| Error::judge(format!("the inferred spec is refused: {error}")))?;
    let settings =
        lesson.validated_as.map_or(&judge.problem.data.settings, |it| &cases[it].settings);
    Ok(LearntSpec {
        spec,
        text: lesson.text,
        is_unchecked: validators.is_empty(),
        settings: Arc::clone(settings),
    })
}

/// Each different input once, and a key that covers all the cases.
fn read_inputs<'a>(cases: &[&'a Case]) -> Result<(Vec<Input<'a>>, CacheKey)> {
    let (mut files_read, mut digests) = (HashSet::new(), HashSet::new());
    // Groups share a case by links, often many times over.
    let is_new_file = |case: &&&Case| {
        let real = case.input.path().and_then(|path| path.canonicalize().ok());
        real.is_none_or(|real| files_read.insert(real))
    };
    let mut key = CacheKey::new("inferred spec");
    for case in cases {
        key = key
            .and(&case.name)
            .settings((&case.settings.validator_arguments, &case.settings.arguments));
    }
    let read = |case: &&'a Case| {
        let bytes = case.input.raw(files::DATA_LIMIT)?.into_owned();
        Ok((Digest::of(&bytes), Input { case, name: text::path(case.path()), bytes }))
    };
    let mut inputs = Vec::new();
    for (digest, input) in pool::map(cases.iter().filter(is_new_file), read)? {
        key = key.and(&digest);
        if digests.insert(digest) {
            inputs.push(input);
        }
    }
    Ok((inputs, key))
}

/// A case of the group whose validator arguments accept the most of the groups' largest inputs.
/// `None` if none is accepted.
fn widest_group(judge: &Judge, cases: &[&Case]) -> Result<Option<usize>> {
    let mut largest: Vec<usize> = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        let is_alike = |other: &&mut usize| {
            cases[**other].settings.validator_arguments == case.settings.validator_arguments
        };
        match largest.iter_mut().find(is_alike) {
            Some(other) if cases[*other].input.size() < case.input.size() => *other = place,
            Some(_) => {}
            None => largest.push(place),
        }
    }
    let (mut best, mut most) = (None, 0);
    // The last group is usually the one with no further bounds.
    for &group in largest.iter().rev() {
        let verdicts = pool::map(largest.iter(), |&place| {
            accepts(judge, &judge.reader.input(cases[place])?, &cases[group].settings)
        })?;
        let accepted = verdicts.into_iter().filter(|&is_accepted| is_accepted).count();
        if accepted > most {
            (best, most) = (Some(group), accepted);
        }
        if most == largest.len() {
            break;
        }
    }
    // The largest input may be the one that is being shrunk, or be saved untidily.
    if best.is_none() {
        let smallest = (0..cases.len()).min_by_key(|&place| cases[place].input.size());
        for place in smallest.into_iter() {
            if accepts(judge, &judge.reader.input(cases[place])?, &cases[place].settings)? {
                best = Some(place);
            }
        }
    }
    Ok(best)
}

/// A validator need not survive an input far outside its bounds.
fn accepts(judge: &Judge, input: &[u8], settings: &CaseSettings) -> Result<bool> {
    interrupt::check()?;
    match judge.validators.filter(input, settings) {
        Ok(rejection) => Ok(rejection.is_none()),
        Err(error) if error.is_judges() && !error.is_fatal() => Ok(false),
        Err(error) => Err(error),
    }
}

fn infer_with(
    judge: &Judge,
    inputs: &[Input],
    settings: Option<&CaseSettings>,
) -> Result<Inferred> {
    let failure = Mutex::new(None);
    let ask = |input: &str| {
        let verdict = accepts(judge, input.as_bytes(), settings?);
        verdict.map_err(|error| *pool::lock(&failure) = Some(error)).ok()
    };
    let examples: Vec<_> =
        inputs.iter().map(|it| Example { name: &it.name, bytes: &it.bytes }).collect();
    let inferred = infer(&examples, if settings.is_some() { Some(&ask) } else { None });
    if let Some(error) = pool::lock(&failure).take() {
        return Err(error);
    }
    inferred.map_err(|InferError { example, line, cause }| {
        let path: &Path = inputs[example].case.path();
        Error::bad_file(path, format!("no format fits the inputs: {cause}"))
            .at(Position::of_line(line))
    })
}

fn heading(inputs: usize, inferred: &Inferred) -> String {
    let Inferred { accepted, rejected, has_guesses, .. } = *inferred;
    let inputs = text::count(inputs, "input");
    let mut lines = vec![match accepted + rejected {
        0 => format!("Inferred from {inputs}."),
        _ => format!("Inferred from {inputs} and the validator."),
    }];
    if has_guesses {
        lines.push("A guess is only what the inputs show; compare it with the statement.".into());
    }
    if rejected > 0 {
        let tried = accepted + rejected;
        lines.push(format!("The validator has a rule that this lacks: it rejected {rejected} of {tried} new inputs."));
    }
    lines.iter().map(|line| format!("# {line}\n")).collect()
}
