//! Tries the reference on the stored cases before it judges anything, so that a wrong brute force is
//! not held against a right submission.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::candidate::{Conditions, ReferenceLimit};
use super::confirm::with_cold_errors;
use super::tester::{Tester, has_passed};
use crate::judge::{Answer, JuryProgram, ReferenceReply, TestInput, check_output};
use crate::model::{Case, CaseFile, Event};
use crate::util::{Error, Result, case_names, pool, text};

/// Unless a quarter of `--for` is less.
const MOST_TIME: Duration = Duration::from_secs(10);
/// The cases come smallest first, so the rest are unlikely to be quicker.
const MOST_TIMEOUTS: usize = 2;

enum Agreement {
    Agrees,
    TooSlow,
    Crashes(Error),
    Unreadable,
    /// The stored answer is some program's old output.
    Stale,
}

/// Gives the names of the cases whose stored answers are not to be trusted over the reference.
pub(super) fn check_reference<'a>(
    tester: &Tester<'_>,
    suite: &[&'a Case],
) -> Result<HashSet<&'a str>> {
    let judge = tester.judge;
    let (Some(reference), false) = (judge.reference_program(), judge.problem.is_interactive())
    else {
        return Ok(HashSet::new());
    };
    let cases: Vec<_> = suite.iter().copied().filter(|case| case.answer.is_some()).collect();
    let time = tester.options.duration.map_or(MOST_TIME, |all| MOST_TIME.min(all / 4));
    let deadline = Instant::now().checked_add(time);
    let limit = ReferenceLimit { cpu: tester.patience(), deadline };
    let (mut doubted, mut tried, mut agreed, mut timeouts) = (HashSet::new(), 0, 0, 0);
    let in_time = (0..cases.len()).take_while(|&index| index == 0 || !has_passed(deadline));
    let work = |index: usize| {
        Ok((
            cases[index],
            with_cold_errors(tester, || agreement(tester, reference, cases[index], limit))?,
        ))
    };
    let mut first_crash = None;
    pool::in_order(in_time, work, |(case, agreement)| {
        tried += 1;
        match agreement {
            Agreement::Agrees => agreed += 1,
            Agreement::TooSlow => timeouts += 1,
            Agreement::Crashes(error) => drop(first_crash.get_or_insert(error.about(&case.name))),
            Agreement::Stale => drop(doubted.insert(case.name.as_str())),
            Agreement::Unreadable => {}
        }
        Ok(if timeouts < MOST_TIMEOUTS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })?;
    if let (Some(error), false) = (first_crash, tester.options.skips_reference_failures) {
        judge.events().warn(&error.to_string());
    }
    if agreed + doubted.len() < cases.len() {
        let all = text::count(cases.len(), "stored answer");
        judge
            .events()
            .emit(&Event::Note(&format!("the reference has confirmed {agreed} of {all}")))?;
    }
    if timeouts == 0 {
        let untried = cases[tried..].iter().filter(|case| may_be_an_output(case));
        doubted.extend(untried.map(|case| case.name.as_str()));
    }
    Ok(doubted)
}

fn may_be_an_output(case: &Case) -> bool {
    case.answer.as_ref().and_then(CaseFile::path).is_some_and(case_names::may_be_an_output)
}

fn agreement(
    tester: &Tester<'_>,
    reference: &JuryProgram,
    case: &Case,
    limit: ReferenceLimit,
) -> Result<Agreement> {
    let judge = tester.judge;
    let data = match judge.case_data(case) {
        // The search says so when it comes to the case.
        Err(error) if error.is_usage() => return Ok(Agreement::Unreadable),
        data => data?,
    };
    let output = match tester.ask(&data.input, &Conditions::of_case(case), limit)? {
        ReferenceReply::Answer { bytes, .. } => bytes,
        ReferenceReply::TooSlow(_) => return Ok(Agreement::TooSlow),
        ReferenceReply::Crashed(error) => return Ok(Agreement::Crashes(error)),
    };
    let test = TestInput::of_case(case, &data);
    let check = check_output(judge, &test, &output).map_err(|error| error.in_file(case.path()))?;
    if check.accepted {
        return Ok(Agreement::Agrees);
    }
    let answer = case.answer.as_ref().and_then(CaseFile::path).map(text::path).unwrap_or_default();
    let by_reference = TestInput { answer: Answer::Known(&output), ..test };
    if may_be_an_output(case) && tester.runner.test(&by_reference)?.passed() {
        judge.events().warn(&format!(
            "the submission and the reference agree with each other and not with {answer}, \
             so it is taken for an old output; if it is the right answer, both are wrong"
        ));
        return Ok(Agreement::Stale);
    }
    let (name, message) = (text::line(&case.name), check.message.unwrap_or_default());
    let mut error = reference
        .fault(&format!("is wrong on the stored case {name}: {message}"))
        .with_output(&text::head(&data.input, 300))
        .with_note(
            "that is the case's input; fix the reference first, or --no-suite leaves the cases out",
        );
    if judge.checkers.is_empty() {
        error = error.with_note(
            "if several answers are right, name a program that judges them with --checker",
        );
    }
    if may_be_an_output(case) {
        error = error
            .with_note(format_args!("if {answer} is only what a program once printed, remove it"));
    }
    Err(error)
}
