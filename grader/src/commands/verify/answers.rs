//! Checks the answers against the reference, and the checker against its example outputs.

use super::hashed::{HashedData, case_digests};
use crate::judge::{Judge, Reference, TestInput, check_output};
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
        if !problem.is_interactive() {
            findings.extend(pool::map(examples.iter(), |example| check_example(judge, example))?);
        }
        Ok(findings.into_iter().flatten().collect())
    })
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
    let check = check_output(judge, &TestInput::of_case(&example.case, &data), &output)
        .map_err(|error| error.in_file(&example.output))?;
    let mut message = match (example.kind, check.accepted) {
        (ExampleKind::Valid, false) => "it is meant to be valid, but is rejected",
        (ExampleKind::Shown, false) => "it is shown to solvers as a right output, but is rejected",
        (ExampleKind::Invalid, true) => "it is meant to be invalid, but is accepted",
        _ => return Ok(None),
    }
    .to_owned();
    if let Some(reason) = check.message {
        message += &format!(": {}", text::line(&text::head(reason.as_bytes(), 300)));
    }
    Ok(Some(Finding::error(Check::Answers, &example.output, message)))
}
