//! Tries the reference on the stored cases before it judges anything, so that a wrong brute force is
//! not held against a right submission.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::candidate::{Conditions, ReferenceLimit, TestedInput};
use super::confirm::with_cold_errors;
use super::tester::{Tester, has_passed};
use crate::judge::{Answer, JuryProgram, ReferenceReply, TestInput, check_output};
use crate::model::{Case, CaseFile, Event, Verdict};
use crate::util::{Error, Result, case_names, pool, text};

/// Unless a quarter of `--for` is less.
const MOST_TIME: Duration = Duration::from_secs(10);
/// The cases come smallest first, so the rest are unlikely to be quicker, and get only a short try.
const MOST_TIMEOUTS: usize = 2;

enum Agreement {
    Agrees,
    TooSlow,
    Crashes(Error),
    Unreadable,
    /// The stored answer is some program's old output.
    Stale,
}

#[derive(Default)]
pub(super) struct ReferenceCheck<'a> {
    /// Those that there was no time for, smallest first.
    untried: Vec<&'a Case>,
    timeouts: usize,
    /// The cases whose stored answers give way to the reference's.
    pub(super) stale: HashSet<&'a str>,
}

impl<'a> ReferenceCheck<'a> {
    /// Fails if the reference disagrees with an answer.
    pub(super) fn before_search(tester: &Tester<'_>, suite: &[&'a Case]) -> Result<Self> {
        let mut check = Self::default();
        if tester.judge.reference_program().is_none() || tester.judge.problem.is_interactive() {
            return Ok(check);
        }
        check.untried = suite.iter().copied().filter(|case| case.answer.is_some()).collect();
        let all = check.untried.len();
        let time = tester.options.duration.map_or(MOST_TIME, |all| MOST_TIME.min(all / 4));
        let agreed = check.go_on(tester, time)?;
        if agreed + check.stale.len() < all {
            let all = text::count(all, "stored answer");
            let note = format!("the reference has confirmed {agreed} of {all}");
            tester.judge.events().emit(&Event::Note(&note))?;
        }
        Ok(check)
    }

    /// A WA is worth the time that the search could not spare. Tells whether it still stands.
    pub(super) fn upholds(&mut self, tester: &Tester<'_>, failure: &TestedInput) -> Result<bool> {
        if failure.result.verdict != Verdict::Wa {
            return Ok(true);
        }
        let Some(name) = &failure.answered_case else {
            if !self.is_slow() {
                self.go_on(tester, MOST_TIME)?;
            }
            if self.is_slow() {
                self.go_on(tester, MOST_TIME.min(tester.patience() * 2))?;
            }
            return Ok(true);
        };
        if let Some(at) = self.untried.iter().position(|case| case.name == *name) {
            self.untried[..=at].rotate_right(1);
            self.go_on(tester, Duration::ZERO)?;
        }
        Ok(!self.stale.contains(&**name))
    }

    fn is_slow(&self) -> bool {
        self.timeouts >= MOST_TIMEOUTS
    }

    /// Tries one case, and more while there is `time`, or until the reference turns out to be slow.
    /// Gives the number on which it agreed.
    fn go_on(&mut self, tester: &Tester<'_>, time: Duration) -> Result<usize> {
        let Some(reference) = tester.judge.reference_program() else { return Ok(0) };
        let (cases, deadline) =
            (std::mem::take(&mut self.untried), Instant::now().checked_add(time));
        let was_slow = self.is_slow();
        let cpu = if was_slow { tester.patience() / 4 } else { tester.patience() };
        let (mut tried, mut agreed, mut first_crash) = (0, 0, None);
        let in_time =
            cases.iter().enumerate().take_while(|&(index, _)| index == 0 || !has_passed(deadline));
        let work = |(_, &case): (usize, &&'a Case)| {
            // A further try is there to confirm something, so it must not be cut short.
            let limit = Cell::new(ReferenceLimit { cpu, deadline });
            let unhurried = ReferenceLimit::of(tester.patience());
            let check = || agreement(tester, reference, case, limit.replace(unhurried));
            match tester.warm_starts().watch(|| with_cold_errors(tester, check)) {
                (Ok(Agreement::Crashes(_)), true) => tester.warm_starts().without(check),
                (agreement, _) => agreement,
            }
            .map(|agreement| (case, agreement))
        };
        pool::in_order(in_time, work, |(case, agreement)| {
            tried += 1;
            match agreement {
                Agreement::Agrees => agreed += 1,
                Agreement::TooSlow => self.timeouts += 1,
                Agreement::Crashes(error) => {
                    first_crash = first_crash.take().or(Some(error.about(&case.name)))
                }
                Agreement::Stale => self.stale.extend([&*case.name]),
                Agreement::Unreadable => {}
            }
            Ok(if was_slow || !self.is_slow() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        if let (Some(error), false) = (first_crash, tester.options.skips_reference_failures) {
            tester.judge.events().warn(&error.to_string());
        }
        self.untried = cases[tried..].into();
        Ok(agreed)
    }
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
        ReferenceReply::Crashed { error, .. } => return Ok(Agreement::Crashes(error)),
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
        .with_note("that is the case's input");
    if may_be_an_output(case) {
        error = error.with_note(format_args!(
            "if {answer} is only what your program once printed, remove it"
        ));
    }
    if judge.checkers.is_empty() {
        error = error.with_note(
            "if several answers are right, name a program that judges them with --checker",
        );
    }
    Err(error
        .with_note("otherwise fix the reference first; --no-suite leaves the stored cases out"))
}
