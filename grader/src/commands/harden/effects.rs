//! Tries the jury's submissions on the new cases, to warn of a verdict or a score that they change.

use std::path::Path;
use std::time::Duration;

use crate::judge::{Judge, SubmissionRunner, TestInput};
use crate::model::{JurySubmission, MistakeResult, Verdict};
use crate::util::{Result, pool};

pub(super) struct NewCase<'a> {
    pub(super) name: &'a str,
    pub(super) test: TestInput<'a>,
}

/// At most one warning for each submission.
pub(super) fn side_effects(
    judge: &Judge,
    cases: &[NewCase<'_>],
    before: &[MistakeResult],
    time_limit: Duration,
) -> Result<Vec<String>> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    judge.events().status("trying the submissions on the new cases")?;
    let effect =
        |submission: &JurySubmission| match effect_on(judge, submission, cases, before, time_limit)
        {
            // `verify` tells of a program or a checker that cannot run.
            Err(error) if !error.is_fatal() => Ok(None),
            effect => effect,
        };
    Ok(pool::map(judge.problem.submissions.iter(), effect)?.into_iter().flatten().collect())
}

fn effect_on(
    judge: &Judge,
    submission: &JurySubmission,
    cases: &[NewCase<'_>],
    before: &[MistakeResult],
    time_limit: Duration,
) -> Result<Option<String>> {
    let Ok(built) = judge.build_submission(&submission.program)? else { return Ok(None) };
    let (runner, program) =
        (SubmissionRunner::new(judge, &built, time_limit), &submission.program.name);
    let failed_before = before.iter().filter(|it| it.name == *program).flat_map(|it| &it.caught_by);
    let failed_groups: Vec<_> = failed_before.map(|name| Path::new(name).parent()).collect();
    let is_scored = judge.problem.scoring.is_scored;
    for NewCase { name, test } in cases {
        let result = runner.test(test)?;
        let verdict = result.verdict;
        if !submission.permits(name, verdict) {
            return Ok(Some(format!(
                "{program} gets {verdict} on {name}, which its folder does not allow"
            )));
        }
        if is_scored && !failed_groups.contains(&Path::new(name).parent()) {
            if verdict != Verdict::Ac {
                return Ok(Some(format!(
                    "{program} gets {verdict} on {name}, and so loses a group that it passed"
                )));
            } else if result.points.is_some() && submission.must_fail() {
                return Ok(Some(format!(
                    "the checker gives {program} points on {name}, so its score may fall"
                )));
            }
        }
        // Each further timeout would cost the whole limit.
        if verdict == Verdict::Tle {
            break;
        }
    }
    Ok(None)
}
