//! Checks how far the time limit lies from the submissions on either side of it.

use crate::commands::grading::JuryRun;
use crate::model::{
    Check, Finding, Margin, Margins, ProblemReport, TimeBound, TimeMargins, Verdict,
};
use crate::util::text;

pub(super) fn check_margins(wanted: TimeMargins, runs: &[JuryRun<'_>], report: &mut ProblemReport) {
    for run in runs {
        let Some(result) = run.report() else { continue };
        let Some(case) = result.cases.iter().max_by_key(|case| case.time_against(&result.limits))
        else {
            continue;
        };
        let time = case.time_against(&result.limits);
        let share = time.div_duration_f64(result.limits.time);
        let margin =
            Margin { submission: result.name.clone(), case: case.name.clone(), time, share };
        let mut warn = |rule: String| {
            let (time, case, limit) =
                (text::time(time), text::line(&case.name), text::time(result.limits.time));
            let message =
                format!("it takes {time} on {case}, {share:.2} times the limit of {limit}; {rule}");
            report.findings.push(Finding::warning(Check::Margins, &run.submission.path, message));
        };
        let Margins { below, above } = &mut report.margins;
        if run.submission.sets_time_limit && case.verdict != Verdict::Tle {
            if share * wanted.headroom > 1.0 {
                warn(format!("the limit should be at least {} times its time", wanted.headroom));
            }
            if below.as_ref().is_none_or(|slowest| share >= slowest.share) {
                *below = Some(margin);
            }
        } else if run.submission.time_bound == Some(TimeBound::Upper)
            && case.verdict == Verdict::Tle
        {
            if share < wanted.overshoot {
                warn(format!(
                    "it should take at least {} times the limit, to time out on any machine",
                    wanted.overshoot
                ));
            }
            if above.as_ref().is_none_or(|fastest| share <= fastest.share) {
                *above = Some(margin);
            }
        }
    }
}
