//! Checks how far the time limit lies from the submissions on either side of it.

use crate::commands::grading::JuryRun;
use crate::model::{
    CaseReport, Check, Finding, JurySubmission, Margin, ProblemReport, SubmissionReport, TimeBound,
    TimeMargins, Verdict, WarningKind,
};
use crate::util::text;

pub(super) fn check_margins(wanted: TimeMargins, runs: &[JuryRun<'_>], report: &mut ProblemReport) {
    for run in runs {
        let Some(result) = run.report() else { continue };
        let (submission, margins) = (run.submission, &mut report.margins);
        let mut warn = |name, margin: &Margin, rule: String| {
            let message = format!(
                "it takes {} on {}, {:.2} times the limit of {}; {rule}",
                text::time(margin.time),
                text::line(&margin.case),
                margin.share,
                text::time(result.limits.time)
            );
            report
                .findings
                .push(Finding::warning(Check::Margins, &submission.path, message).named(name));
        };
        if let Some(margin) = margin_below(submission, result) {
            if margin.share * wanted.headroom > 1.0 {
                let factor = wanted.headroom;
                warn(
                    WarningKind::TightLimit,
                    &margin,
                    format!("the limit should be at least {factor} times its time"),
                );
            }
            if margins.below.as_ref().is_none_or(|slowest| margin.share >= slowest.share) {
                margins.below = Some(margin);
            }
        }
        if let Some(margin) = margin_above(submission, result) {
            if margin.share < wanted.overshoot {
                let rule = format!(
                    "it should take at least {} times the limit, to time out on any machine",
                    wanted.overshoot
                );
                warn(WarningKind::NarrowTimeout, &margin, rule);
            }
            if margins.above.as_ref().is_none_or(|fastest| margin.share <= fastest.share) {
                margins.above = Some(margin);
            }
        }
    }
}

/// A timeout here is no margin but a wrong verdict, which is reported as one.
fn margin_below(submission: &JurySubmission, result: &SubmissionReport) -> Option<Margin> {
    let case = slowest_among(result, |name| submission.sets_time_limit_on(name))?;
    (case.verdict != Verdict::Tle).then(|| margin_of(result, case))
}

/// Each rule needs its own timeout, so the narrowest of theirs counts.
fn margin_above(submission: &JurySubmission, result: &SubmissionReport) -> Option<Margin> {
    submission
        .rules_for(TimeBound::Upper)
        .filter_map(|rule| slowest_among(result, |name| rule.covers(name)))
        .filter(|case| case.verdict == Verdict::Tle)
        .map(|case| margin_of(result, case))
        .min_by_key(|margin| margin.time)
}

fn slowest_among(result: &SubmissionReport, covers: impl Fn(&str) -> bool) -> Option<&CaseReport> {
    let cases = result.cases.iter().filter(|case| covers(&case.name));
    cases.max_by_key(|case| case.time_against(&result.limits))
}

fn margin_of(result: &SubmissionReport, case: &CaseReport) -> Margin {
    let time = case.time_against(&result.limits);
    let share = time.div_duration_f64(result.limits.time);
    Margin { submission: result.name.clone(), case: case.name.clone(), time, share }
}
