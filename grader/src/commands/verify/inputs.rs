//! Checks the inputs: each is valid and new, and the spec's bounds are reached.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use countercase_generator::BoundsReached;
use serde::{Deserialize, Serialize};

use super::hashed::{HashedData, case_digests};
use crate::judge::{Judge, Rejection, Validator, Validators};
use crate::model::{Case, Check, ExampleKind, Finding, InputRules, WarningKind};
use crate::util::{CacheKey, Error, Result, files, pool, text};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct InputFindings {
    pub(super) findings: Vec<Finding>,
    /// The cases that cannot even be read leniently, and so are left out of the other checks.
    pub(super) unreadable: BTreeSet<String>,
}

struct CheckedInput<'a> {
    case: &'a Case,
    rejection: Option<Rejection>,
    is_unreadable: bool,
    bounds: Option<BoundsReached>,
}

impl CheckedInput<'_> {
    fn finding(&self) -> Option<Finding> {
        let rejection = self.rejection.as_ref()?;
        let finding = Finding::error(Check::Inputs, self.case.path(), rejection.to_string());
        Some(Finding { line: rejection.line(), ..finding })
    }
}

pub(super) fn check_inputs(data: &HashedData<'_>) -> Result<InputFindings> {
    let judge = data.judge;
    let invalid = judge.problem.data.invalid_inputs.as_ref().map_err(Error::clone)?;
    // If the examples cannot be read, the check of the answers says so.
    let examples = judge.problem.data.example_outputs.iter().flatten();
    let of_examples: Vec<_> = examples
        .filter(|example| example.kind != ExampleKind::Shown && example.has_valid_input)
        .map(|example| &example.case)
        .chain(&judge.problem.data.valid_inputs)
        .chain(judge.problem.data.invalid_answers.iter().flatten())
        .collect();
    let key = data
        .validating_key("inputs")
        .settings(judge.problem.limits.validating())
        .all(case_digests(invalid.iter())?)
        .all(case_digests(of_examples.iter().copied())?);
    judge.context().cached(key, || {
        judge.events().status(&format!("{}: validating the inputs", judge.problem.name))?;
        let mut result = InputFindings {
            findings: skipped_validators(judge, &judge.validators),
            ..InputFindings::default()
        };
        validate_cases(data, &mut result)?;
        let checked = pool::map(of_examples.iter(), |case| validate_case(judge, case))?;
        result.findings.extend(checked.iter().filter_map(CheckedInput::finding));
        result.findings.extend(accepted_invalid_inputs(judge, invalid)?);
        Ok(result)
    })
}

pub(super) fn skipped_validators(judge: &Judge, validators: &Validators) -> Vec<Finding> {
    let skipped = |validator: &Validator| {
        let why = validator.program.built().err().filter(Error::means_unbuildable)?;
        let file = validator.program.invocation.path().unwrap_or(judge.problem.base());
        Some(Finding::skipped(Check::Inputs, file, &why))
    };
    validators.all.iter().filter_map(skipped).collect()
}

fn validate_cases(data: &HashedData<'_>, result: &mut InputFindings) -> Result<()> {
    // A link to an input that has been validated under the same settings adds nothing.
    let mut seen = HashSet::new();
    let distinct = data.cases.iter().zip(&data.digests).filter(|(case, digests)| {
        let subtasks = data.judge.problem.subtasks_at(case.path());
        let names: Vec<_> = subtasks.iter().map(|subtask| &subtask.name).collect();
        seen.insert(
            CacheKey::new("input").and(&digests.input).settings((&case.settings, names)).finish(),
        ) || !case.is_link
            || case.files.is_some()
    });
    let mut reached = BoundsReached::default();
    for checked in pool::map(distinct, |(case, _)| validate_case(data.judge, case))? {
        result.findings.extend(checked.finding());
        if checked.is_unreadable {
            result.unreadable.insert(checked.case.name.clone());
        }
        if let Some(bounds) = checked.bounds {
            reached.merge(&bounds);
        }
    }
    if let Some(InputRules::Spec { spec, path, .. }) = &data.judge.problem.inputs
        && !data.cases.is_empty()
    {
        for bound in spec.unreached_bounds(&reached) {
            let finding = Finding::warning(Check::Inputs, path, bound.to_string())
                .named(WarningKind::UnreachedBound);
            result.findings.push(Finding { line: Some(bound.line), ..finding });
        }
    }
    Ok(())
}

fn validate_case<'a>(judge: &Judge, case: &'a Case) -> Result<CheckedInput<'a>> {
    let raw = judge.reader.with_plain_line_ends(case.input.raw(files::DATA_LIMIT)?);
    let rejection = judge
        .validators
        .rejection_among(case.files.as_deref(), &raw, &case.settings)
        .map_err(|error| error.in_file(case.path()))?
        .or_else(|| judge.problem.subtask_violation(case.path(), &raw));
    let is_unreadable = rejection.is_some()
        && judge.problem.input_rules().is_some_and(|rules| rules.normalise(&raw).is_err());
    let bounds = match &judge.problem.inputs {
        Some(InputRules::Spec { spec, .. }) => spec.bounds_reached(&raw).ok(),
        _ => None,
    };
    Ok(CheckedInput { case, rejection, is_unreadable, bounds })
}

fn accepted_invalid_inputs(judge: &Judge, invalid: &[Case]) -> Result<Vec<Finding>> {
    if !judge.validators.can_validate()? {
        return Ok(Vec::new());
    }
    let findings = pool::map(invalid.iter(), |case| {
        if validate_case(judge, case)?.rejection.is_some() {
            return Ok(None);
        }
        Ok(Some(Finding::error(
            Check::Inputs,
            case.path(),
            "it is meant to be invalid, but every validator accepts it",
        )))
    })?;
    Ok(findings.into_iter().flatten().collect())
}

pub(super) fn duplicate_inputs(data: &HashedData<'_>) -> Vec<Finding> {
    let mut first_with = HashMap::new();
    let mut findings = Vec::new();
    for (case, digests) in data.cases.iter().zip(&data.digests) {
        // Links are how groups share a case on purpose.
        if case.is_link || case.files.is_some() {
            continue;
        }
        let first = *first_with.entry((&digests.input, &case.settings.arguments)).or_insert(case);
        // Where links have become copies, a shared case is known by its name or by the scores.
        let (ours, theirs) = (Path::new(&case.name), Path::new(&first.name));
        let is_shared = ours.parent() != theirs.parent()
            && (ours.file_name() == theirs.file_name() && data.judge.problem.plan.list.is_some()
                || data.judge.problem.scoring.is_scored);
        if first.name != case.name && !is_shared {
            let message = format!("its input is the same as that of {}", text::line(&first.name));
            findings.push(Finding::warning(Check::Duplicates, case.path(), message));
        }
    }
    findings
}
