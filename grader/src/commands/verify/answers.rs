//! Checks the answers against the reference, and the checker against its example outputs.

use super::hashed::{HashedData, case_digests};
use super::inputs::skipped_validators;
use crate::judge::{Answer, Judge, Reference, TestInput, check_output};
use crate::model::{Case, CaseFile, Check, ExampleKind, ExampleOutput, Finding};
use crate::util::{Digest, Error, Result, files, pool, text};

pub(super) fn check_answers(data: &HashedData<'_>, cases: &[&Case]) -> Result<Vec<Finding>> {
    let (judge, problem) = (data.judge, &data.judge.problem);
    let examples = problem.data.example_outputs.as_ref().map_err(Error::clone)?;
    let mut key = data
        .key("answers")
        .and(judge.cache_key()?.finish())
        .all(case_digests(examples.iter().map(|example| &example.case))?)
        .all(examples.iter().map(|example| example.output.as_os_str().as_encoded_bytes()))
        .all(examples.iter().map(|example| Digest::of_file(&example.output).unwrap_or_default()));
    // An accepted submission that stands in for the reference is judged with the others.
    let asks_reference = !problem.is_interactive()
        && matches!(judge.reference, Some(Reference::InProcess(_) | Reference::Program(_)));
    if asks_reference {
        key = key.and(data.reference_digest()?);
    }
    judge.context().cached(key, || {
        let mut findings =
            pool::map(cases.iter(), |case| check_answer(judge, case, asks_reference))?;
        if !problem.is_interactive() || problem.judging.interactor_writes_answers {
            findings.extend(pool::map(examples.iter(), |example| check_example(judge, example))?);
        }
        Ok(findings.into_iter().flatten().collect())
    })
}

/// The answer validators must accept the answers of `cases`, and reject the invalid ones.
pub(super) fn validate_answers(data: &HashedData<'_>, cases: &[&Case]) -> Result<Vec<Finding>> {
    let (judge, validators) = (data.judge, &data.judge.answer_validators);
    let invalid = judge.problem.data.invalid_answers.as_ref().map_err(Error::clone)?;
    if validators.all.is_empty() && invalid.is_empty() {
        return Ok(Vec::new());
    }
    let builds: Vec<_> = validators
        .all
        .iter()
        .map(|it| it.program.built().map(|built| built.key.get()).ok())
        .collect();
    let key = data
        .key("answer validators")
        .settings(builds)
        .and(judge.cache_key()?.finish())
        .all(case_digests(invalid.iter())?);
    judge.context().cached(key, || {
        let all =
            cases.iter().map(|&case| (case, true)).chain(invalid.iter().map(|case| (case, false)));
        let findings = pool::map(all, |(case, is_valid)| validate_answer(judge, case, is_valid))?;
        Ok(skipped_validators(judge, validators)
            .into_iter()
            .chain(findings.into_iter().flatten())
            .collect())
    })
}

fn validate_answer(judge: &Judge, case: &Case, is_valid: bool) -> Result<Option<Finding>> {
    let Some(path) = case.answer.as_ref().and_then(CaseFile::path) else {
        return Ok((!is_valid)
            .then(|| Finding::error(Check::Answers, case.path(), "it has no answer file")));
    };
    let (input, answer) =
        (case.input.raw(files::DATA_LIMIT)?, files::read(path, files::DATA_LIMIT)?);
    let rejection = judge.answer_validators.answer_rejection(&input, &answer, &case.settings);
    let message = match rejection.map_err(|error| error.in_file(path))? {
        Some(rejection) if is_valid => rejection.to_string(),
        None if !is_valid => {
            // A checker that refuses it as an output, or fails on it as the answer, has noticed too.
            let test = TestInput {
                input: &input,
                answer: Answer::Known(&answer),
                settings: &case.settings,
                files: None,
            };
            match check_output(judge, &test, &answer) {
                Ok(check) if check.accepted => {
                    "it is meant to be invalid, but every validator accepts it".into()
                }
                Err(error) if error.is_fatal() => return Err(error),
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(Finding::error(Check::Answers, path, message)))
}

fn check_answer(judge: &Judge, case: &Case, asks_reference: bool) -> Result<Option<Finding>> {
    let Some(stored) = case.answer.as_ref().and_then(CaseFile::path) else {
        let is_needed = judge.problem.requirements.stored_answers || !judge.can_answer();
        let finding = if is_needed { Finding::error } else { Finding::warning };
        return Ok(Some(finding(Check::Answers, case.path(), "it has no answer file")));
    };
    if !asks_reference {
        return Ok(None);
    }
    let data = judge.case_data(case)?;
    let check = judge
        .answer_among(case.files.as_deref(), &data.input, &case.settings)
        .and_then(|output| check_output(judge, &TestInput::of_case(case, &data), &output))
        .map_err(|error| error.in_file(case.path()))?;
    if check.accepted {
        return Ok(None);
    }
    let message =
        format!("the reference disagrees with this answer: {}", check.message.unwrap_or_default());
    Ok(Some(Finding::error(Check::Answers, stored, message)))
}

fn check_example(judge: &Judge, example: &ExampleOutput) -> Result<Option<Finding>> {
    let data = judge.case_data(&example.case)?;
    let is_the_answer =
        example.case.answer.as_ref().and_then(CaseFile::path) == Some(&*example.output);
    let output = if is_the_answer {
        data.answer.as_deref().unwrap_or_default().to_vec()
    } else {
        files::read(&example.output, files::DATA_LIMIT)?
    };
    let check = match check_output(judge, &TestInput::of_case(&example.case, &data), &output) {
        Err(error) if error.is_judges() && example.kind == ExampleKind::Fatal => return Ok(None),
        check => check.map_err(|error| error.in_file(&example.output))?,
    };
    let mut message = match (example.kind, check.accepted) {
        (ExampleKind::Valid, false) => "it is meant to be valid, but is rejected",
        (ExampleKind::Shown, false) => "it is shown to solvers as a right output, but is rejected",
        (ExampleKind::Invalid, true) => "it is meant to be invalid, but is accepted",
        (ExampleKind::Fatal, _) => "the checker is meant to fail on it, but gives a verdict",
        _ => return Ok(None),
    }
    .to_owned();
    if let Some(reason) = check.message {
        message += &format!(": {}", text::line(&text::head(reason.as_bytes(), 300)));
    }
    Ok(Some(Finding::error(Check::Answers, &example.output, message)))
}
