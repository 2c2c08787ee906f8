//! The cases that a command grades on.

use std::collections::HashMap;

use crate::judge::Judge;
use crate::model::{Case, CaseFile, CaseSettings};
use crate::util::{CacheKey, Digest, Error, Result, text};

/// All the cases, of which there must be some, and each must have an answer or a way to one.
pub(crate) fn answerable_cases(judge: &Judge) -> Result<Vec<&Case>> {
    let suite = judge.suite()?;
    judge.report_notes(&suite.notes)?;
    if suite.cases.is_empty() {
        return Err(no_cases(judge));
    }
    let unanswered: Vec<_> =
        suite.cases.iter().filter(|case| !is_answerable(judge, case)).collect();
    if suite.may_lack_answers && unanswered.len() < suite.cases.len() {
        for case in unanswered {
            let name = text::line(&case.name);
            judge.events().warn(&format!(
                "{name} has no answer, so it is left out; --reference PROGRAM gives it one"
            ));
        }
        return Ok(suite.cases.iter().filter(|case| is_answerable(judge, case)).collect());
    }
    if !unanswered.is_empty() {
        let count = text::count(unanswered.len(), "input");
        let error = Error::usage(format!(
            "no answer for {count}, and no reference to ask; pass --reference PROGRAM, \
             or --no-reference to check only for crashes and limits"
        ));
        return Err(unanswered
            .iter()
            .take(20)
            .fold(error, |error, case| error.with_note(text::path(case.path()))));
    }
    Ok(suite.cases.iter().collect())
}

pub(crate) fn is_answerable(judge: &Judge, case: &Case) -> bool {
    case.answer.is_some() || judge.can_answer() || !judge.needs_answers
}

fn no_cases(judge: &Judge) -> Error {
    let (problem, error) = (
        &judge.problem,
        Error::usage("no cases were found, such as 1.in with 1.ans or in1.txt with out1.txt"),
    );
    match &judge.given_cases {
        Some(path) => error.in_file(path),
        None if problem.inputs.is_some() || problem.plan.names_cases() => {
            error.with_remedy("`countercase generate` writes them").about(&problem.name)
        }
        None if problem.base().join("input.txt").is_file() => error
            .with_remedy("input.txt has no answer, and --cases input.txt takes it all the same")
            .about(&problem.name),
        None => error.about(&problem.name),
    }
}

/// Groups share cases through links. Maps the index of each shared case to that of its first copy.
pub(crate) fn shared_cases(cases: &[&Case]) -> HashMap<usize, usize> {
    let mut shared = HashMap::new();
    if !cases.iter().any(|case| case.is_link) {
        return shared;
    }
    let mut first_of = HashMap::new();
    for (index, case) in cases.iter().enumerate() {
        let Some(identity) = identity_of(case) else { continue };
        let first = *first_of.entry(identity).or_insert(index);
        if first != index {
            shared.extend([(first, first), (index, first)]);
        }
    }
    shared
}

/// The same for cases that are the same files, judged in the same way.
fn identity_of(case: &Case) -> Option<Digest> {
    if case.files.is_some() {
        return None;
    }
    let real = |file: &CaseFile| file.path()?.canonicalize().ok();
    let CaseSettings { comparison, checker_arguments, skipped_checkers, arguments, .. } =
        &*case.settings;
    let key = CacheKey::new("shared").path(&real(&case.input)?).path(&real(case.answer.as_ref()?)?);
    Some(key.settings((comparison, checker_arguments, skipped_checkers, arguments)).finish())
}
