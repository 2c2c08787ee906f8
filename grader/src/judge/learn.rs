//! Learns a spec from a problem's inputs, with its validators' help if it has any.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use countercase_generator::{Example, InferError, Inferred, Purpose, Spec, infer};
use serde::{Deserialize, Serialize};

use super::problem::Judge;
use crate::model::{Case, CaseSettings};
use crate::util::{CacheKey, Digest, Error, Position, Result, files, interrupt, pool, text};

/// Of each group, the validator is shown the largest case and this many small ones.
const CASES_PER_GROUP: usize = 8;
const SMALL_BYTES: u64 = 200_000;

pub(crate) struct LearntSpec {
    pub(crate) spec: Spec,
    /// With a heading that says where it comes from.
    pub(crate) text: String,
    /// No validator vouches for its inputs.
    pub(crate) is_unchecked: bool,
    /// A new input is valid if the validators accept it under one of these. There is at least one.
    pub(crate) settings: Vec<Arc<CaseSettings>>,
}

struct Input<'a> {
    case: &'a Case,
    name: String,
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Lesson {
    text: String,
    /// The places of the cases whose settings the validators got; none if they were not asked.
    validated_as: Vec<usize>,
    /// They rejected some input, and so check something.
    is_checked: bool,
}

/// There must be a case.
pub(crate) fn learn_spec(
    judge: &Judge,
    cases: &[&Case],
    asks_validators: bool,
    purpose: Purpose,
) -> Result<LearntSpec> {
    let (inputs, mut key) = read_inputs(cases)?;
    let validators = if asks_validators { judge.validators.usable()? } else { Vec::new() };
    for validator in &validators {
        key = key
            .and(&validator.program.built()?.key)
            .settings(&validator.program.invocation.arguments);
    }
    let settings_of = |places: &[usize]| -> Vec<_> {
        places.iter().map(|&it| Arc::clone(&cases[it].settings)).collect()
    };
    let learn = || {
        judge.events().status("inferring the input format")?;
        let validated_as =
            if validators.is_empty() { Vec::new() } else { widest_groups(judge, cases)? };
        let inferred = infer_with(judge, &inputs, &settings_of(&validated_as), purpose)?;
        let is_checked = inferred.accepted + inferred.rejected > 0;
        Ok(Lesson {
            text: heading(inputs.len(), &inferred) + &inferred.text,
            validated_as,
            is_checked,
        })
    };
    let key = key.settings((judge.problem.limits.validating(), purpose));
    let Lesson { text, validated_as, is_checked } = judge.context().cached(key, learn)?;
    let mut settings = settings_of(&validated_as);
    if settings.is_empty() && !validators.is_empty() {
        let (input, path) = (judge.reader.input(cases[0])?, cases[0].path());
        let rejection = judge.validators.filter(&input, &cases[0].settings)?;
        return Err(rejection
            .unwrap_or_else(|| Error::usage("the validator rejects it"))
            .in_file(path)
            .with_note(
                "it accepts none of the problem's inputs; `infer --no-validator` does without it",
            ));
    }
    if !is_checked && !validators.is_empty() {
        judge
            .events()
            .warn("the validator accepts everything that it was shown, so the spec is a guess");
    }
    if settings.is_empty() {
        settings.push(Arc::clone(&judge.problem.data.settings));
    }
    let spec = Spec::parse(text.as_bytes())
        .map_err(|error| Error::judge(format!("the inferred spec is refused: {error}")))?;
    Ok(LearntSpec { spec, text, is_unchecked: !is_checked, settings })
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

/// A case from each of the few groups whose validator arguments, between them, accept what the other
/// groups hold. Empty if the validators accept nothing.
fn widest_groups(judge: &Judge, cases: &[&Case]) -> Result<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        let arguments = &case.settings.validator_arguments;
        match groups.iter_mut().find(|it| cases[it[0]].settings.validator_arguments == *arguments) {
            Some(group) => group.push(place),
            None => groups.push(vec![place]),
        }
    }
    let mut chosen: Vec<usize> = Vec::new();
    // The last group is usually the one with no further bounds.
    groups.sort_by_key(|group| group.last().copied());
    for mut group in groups.into_iter().rev() {
        group.sort_by_cached_key(|&place| cases[place].input.size());
        let (largest, small) = (
            group[group.len() - 1],
            group.partition_point(|&it| cases[it].input.size() <= SMALL_BYTES),
        );
        let spread = group[..small].iter().step_by(small / CASES_PER_GROUP + 1).copied();
        let settings: Vec<_> = chosen.iter().map(|&it| Arc::clone(&cases[it].settings)).collect();
        let needs_own = |place: usize| {
            let input = judge.reader.input(cases[place])?;
            Ok(!any_accepts(judge, &input, &settings)?
                && judge
                    .validators
                    .filter(&input, &cases[place].settings)
                    .map_err(|error| error.in_file(cases[place].path()))?
                    .is_none())
        };
        let stop_at_first = |is_needed| {
            Ok(if is_needed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        if pool::in_order(spread.chain([largest]), needs_own, stop_at_first)?.is_some() {
            chosen.push(largest);
        }
    }
    Ok(chosen)
}

/// A validator need not survive an input far outside its bounds.
fn any_accepts(judge: &Judge, input: &[u8], settings: &[Arc<CaseSettings>]) -> Result<bool> {
    interrupt::check()?;
    match judge.validators.filter_by_any(input, settings) {
        Ok(rejection) => Ok(rejection.is_none() && !settings.is_empty()),
        Err(error) if error.is_judges() && !error.is_fatal() => Ok(false),
        Err(error) => Err(error),
    }
}

fn infer_with(
    judge: &Judge,
    inputs: &[Input],
    settings: &[Arc<CaseSettings>],
    purpose: Purpose,
) -> Result<Inferred> {
    let failure = Mutex::new(None);
    let ask = |input: &str| {
        let verdict = any_accepts(judge, input.as_bytes(), settings);
        verdict.map_err(|error| *pool::lock(&failure) = Some(error)).ok()
    };
    let examples: Vec<_> =
        inputs.iter().map(|it| Example { name: &it.name, bytes: &it.bytes }).collect();
    let inferred = infer(&examples, if settings.is_empty() { None } else { Some(&ask) }, purpose);
    if let Some(error) = pool::lock(&failure).take() {
        return Err(error);
    }
    inferred.map_err(|InferError { example, line, cause }| {
        let path = inputs[example].case.path();
        Error::usage(format!("no format fits the inputs: {cause}"))
            .at(Position::of_line(line))
            .in_file(path)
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
