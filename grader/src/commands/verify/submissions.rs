//! Holds each of the jury's submissions to its expected verdicts and score.

use std::cmp::Reverse;

use super::margins::check_margins;
use crate::commands::grading::{JuryGrader, JuryRun, RunState};
use crate::judge::Judge;
use crate::model::{
    Case, CaseReport, Check, ExpectedScore, ExpectedVerdict, Finding, Group, JurySubmission,
    Problem, ProblemReport, Severity, SubmissionReport, Verdict, WarningKind,
};
use crate::util::{Result, text};

pub(super) fn check_submissions(
    judge: &Judge,
    cases: &[&Case],
    report: &mut ProblemReport,
) -> Result<()> {
    let (problem, groups) = (&judge.problem, judge.suite()?.groups.as_ref());
    let grader = JuryGrader::new(judge, cases, groups)?;
    let mut runs = grader.build(|_| true)?;
    let time_limit = grader.settle_time_limit(&mut runs)?;
    report.limits = Some(problem.limits.with_time(time_limit));
    for run in &mut runs {
        grader.grade(run, time_limit)?;
    }
    for JuryRun { submission, state } in &runs {
        report.findings.extend(match state {
            RunState::Skipped(why) => {
                Some(Finding::skipped(Check::Submissions, &submission.path, why))
            }
            RunState::Graded(result) => {
                GradedSubmission { problem, cases, groups, submission, result }.finding()
            }
            RunState::Built(_) => None,
        });
    }
    report.checks.push(Check::Margins);
    check_margins(problem.limits.margins, &runs, report);
    report.submissions = runs.iter().filter_map(JuryRun::report).cloned().collect();
    Ok(())
}

struct GradedSubmission<'a> {
    problem: &'a Problem,
    cases: &'a [&'a Case],
    groups: Option<&'a Group>,
    submission: &'a JurySubmission,
    result: &'a SubmissionReport,
}

fn one_of(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
}

/// ` in PATTERN`, for a rule that is about some cases only.
fn scope(rule: &ExpectedVerdict) -> String {
    rule.cases
        .as_ref()
        .map(|pattern| format!(" in {}", text::line(pattern.text())))
        .unwrap_or_default()
}

impl GradedSubmission<'_> {
    /// The first of the gravest ways in which the result is not the expected one.
    fn finding(&self) -> Option<Finding> {
        let message = self.result.message.as_deref().unwrap_or_default();
        match self.result.verdict {
            Verdict::Ce if self.submission.expected.iter().any(|it| it.is_met_by(Verdict::Ce)) => {
                None
            }
            Verdict::Ce => {
                let output = text::quoted_below(&text::head(message.as_bytes(), 800));
                Some(self.error(format!("it does not compile:{output}")))
            }
            Verdict::Je => {
                Some(Finding { severity: Severity::JudgeError, ..self.error(message.into()) })
            }
            _ => {
                let broken = self.submission.expected.iter().filter_map(|rule| self.broken(rule));
                broken.chain(self.score_finding()).min_by_key(|found| Reverse(found.severity))
            }
        }
    }

    fn broken(&self, rule: &ExpectedVerdict) -> Option<Finding> {
        if !self.cases.iter().any(|case| rule.covers(&case.name)) {
            let message = format!("it has a rule for the cases{}, and there is none", scope(rule));
            let needs_a_failure = !rule.is_met_by(Verdict::Ac);
            return Some(if needs_a_failure { self.error(message) } else { self.warning(message) });
        }
        let (violation, verdict) = (self.case_violation(rule), self.result.verdict);
        if rule.overall_suffices {
            if !rule.permits(verdict) || violation.is_some() && !rule.is_met_by(verdict) {
                return Some(self.error(self.overall_violation(rule)));
            }
            if rule.message.is_none() && rule.score.is_none() {
                return violation.map(|message| self.warning(message));
            }
        }
        violation.or_else(|| self.score_violation(rule)).map(|message| self.error(message))
    }

    fn overall_violation(&self, rule: &ExpectedVerdict) -> String {
        let verdict = self.result.verdict;
        let wanted: Vec<_> =
            rule.permitted.iter().copied().filter(|&verdict| rule.is_met_by(verdict)).collect();
        let culprit = self
            .result
            .failures()
            .find(|case| case.verdict == verdict)
            .map(|case| self.describe(case));
        format!("expected {}, got {verdict}{}", one_of(&wanted), culprit.unwrap_or_default())
    }

    fn case_violation(&self, rule: &ExpectedVerdict) -> Option<String> {
        let is_in_scope = |case: &&CaseReport| rule.covers(&case.name);
        let cases: Vec<_> = self.result.cases.iter().filter(is_in_scope).collect();
        let scope = scope(rule);
        if let Some(case) = cases.iter().find(|case| !rule.permits(case.verdict)) {
            let permitted = one_of(&rule.permitted);
            return Some(format!(
                "expected only {permitted}{scope}, got {}{}",
                case.verdict,
                self.describe(case)
            ));
        }
        if !cases.iter().any(|case| rule.is_met_by(case.verdict)) {
            return Some(format!(
                "expected {} on some case{scope}, and no case gave it",
                one_of(&rule.required)
            ));
        }
        if let Some(wanted) = &rule.message
            && !cases
                .iter()
                .filter_map(|case| case.message.as_ref())
                .any(|message| message.contains(wanted))
        {
            return Some(format!("no judge message{scope} contains `{}`", text::line(wanted)));
        }
        None
    }

    fn score_violation(&self, rule: &ExpectedVerdict) -> Option<String> {
        let (lowest, highest) = rule.score.clone()?.into_inner();
        if !self.problem.scoring.is_scored {
            return Some("it is expected to get a `score`, but this is no scoring problem".into());
        }
        let scores: Vec<f64> = match &rule.cases {
            None => self.result.score.into_iter().collect(),
            Some(pattern) => self
                .result
                .groups
                .iter()
                .filter(|group| pattern.is_exactly(&group.name))
                .map(|group| group.score)
                .collect(),
        };
        if scores.is_empty() && !self.result.score_incomplete {
            return Some(format!(
                "expected a score{}, but that names no scored group",
                scope(rule)
            ));
        }
        let outside =
            scores.into_iter().find(|score| !(lowest - 1e-6..=highest + 1e-6).contains(score))?;
        Some(format!("expected a score from {lowest} to {highest}{}, got {outside}", scope(rule)))
    }

    /// The score against the problem's range and its best score.
    fn score_finding(&self) -> Option<Finding> {
        let (expected, verdict) = (self.submission.expected_score, self.result.verdict);
        let (score, root) = match (self.result.score, self.groups) {
            (Some(score), Some(root)) => (score, root),
            _ if expected == ExpectedScore::Partial && !self.problem.scoring.is_scored => {
                return Some(self.error(
                    "only a scoring problem can have partially accepted submissions".into(),
                ));
            }
            _ => return None,
        };
        if expected == ExpectedScore::Partial && root.decides_verdict() && verdict != Verdict::Ac {
            return Some(self.error(format!("expected AC with a partial score, got {verdict}")));
        }
        if let Some(violation) = self.range_violation(root, score) {
            return Some(self.error(violation));
        }
        let best = root.best_score(self.problem.scoring.lower_is_better)?;
        let message = match (expected, (score - best).abs() < 1e-6) {
            (ExpectedScore::Partial, true) => {
                format!("it is meant to be partial, but got the full score of {score}")
            }
            (ExpectedScore::Full, false) => format!("it scored {score}, not the full {best}"),
            _ => return None,
        };
        Some(self.warning(message))
    }

    /// The first group that is accepted with a score outside its range.
    fn range_violation(&self, root: &Group, score: f64) -> Option<String> {
        let groups = self.result.groups.iter().map(|it| (it.name.as_str(), it.verdict, it.score));
        let is_outside = |&(name, verdict, score): &(&str, Verdict, f64)| {
            verdict == Verdict::Ac && root.find(name).is_some_and(|group| !group.is_in_range(score))
        };
        Some(
            match [("", self.result.verdict, score)].into_iter().chain(groups).find(is_outside)? {
                ("", ..) => {
                    format!("its score of {score} is outside the `range` of data/testdata.yaml")
                }
                (name, _, score) => {
                    format!(
                        "its score of {score} in {} is outside that group's `range`",
                        text::line(name)
                    )
                }
            },
        )
    }

    fn warning(&self, message: String) -> Finding {
        Finding::warning(Check::Submissions, &self.submission.path, message)
            .named(WarningKind::LooseVerdict)
    }

    fn error(&self, message: String) -> Finding {
        Finding::error(Check::Submissions, &self.submission.path, message)
    }

    /// Names the files of a case, since the fault may as well be in its answer.
    fn describe(&self, result: &CaseReport) -> String {
        let mut words = format!(" on {}", text::line(&result.name));
        let case = self.cases.iter().find(|case| case.name == result.name);
        if result.verdict == Verdict::Wa
            && let Some(answer) = case.and_then(|case| case.answer.as_ref()?.path())
        {
            words += &format!(" (against {})", text::path(answer));
        }
        if let Some(message) = &result.message {
            words += &format!(": {}", text::line(&text::head(message.as_bytes(), 300)));
        }
        words
    }
}
