//! Holds each of the jury's submissions to its expected verdicts and score.

use super::margins::check_margins;
use crate::commands::grading::{JuryGrader, JuryRun, RunState};
use crate::judge::Judge;
use crate::model::{
    Case, CaseReport, Check, ExpectedScore, ExpectedVerdict, Finding, Group, JurySubmission,
    Problem, ProblemReport, Severity, SubmissionReport, Verdict,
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

/// Expected verdicts know no MLE or OLE; they count as run-time errors.
fn coarse(verdict: Verdict) -> Verdict {
    if matches!(verdict, Verdict::Mle | Verdict::Ole) { Verdict::Re } else { verdict }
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
    /// The first way in which the result is not the expected one.
    fn finding(&self) -> Option<Finding> {
        let message = self.result.message.as_deref().unwrap_or_default();
        match self.result.verdict {
            Verdict::Ce => {
                let output = text::quoted_below(&text::head(message.as_bytes(), 800));
                Some(self.error(format!("it does not compile:{output}")))
            }
            Verdict::Je => {
                Some(Finding { severity: Severity::JudgeError, ..self.error(message.into()) })
            }
            _ => match self.submission.expected.iter().find_map(|rule| self.violation(rule)) {
                Some(violation) => Some(self.error(violation)),
                None => self.score_finding(),
            },
        }
    }

    fn violation(&self, rule: &ExpectedVerdict) -> Option<String> {
        if rule.is_overall {
            return self.overall_violation(rule);
        }
        self.case_violation(rule).or_else(|| self.score_violation(rule))
    }

    fn overall_violation(&self, rule: &ExpectedVerdict) -> Option<String> {
        let verdict = self.result.verdict;
        let wanted: Vec<_> = rule
            .permitted
            .iter()
            .copied()
            .filter(|verdict| rule.required.contains(verdict))
            .collect();
        if wanted.contains(&coarse(verdict)) {
            return None;
        }
        let culprit = self
            .result
            .failures()
            .find(|case| case.verdict == verdict)
            .map(|case| self.describe(case));
        Some(format!("expected {}, got {verdict}{}", one_of(&wanted), culprit.unwrap_or_default()))
    }

    fn case_violation(&self, rule: &ExpectedVerdict) -> Option<String> {
        let is_in_scope = |case: &&CaseReport| {
            rule.cases.as_ref().is_none_or(|pattern| pattern.matches(&case.name))
        };
        let cases: Vec<_> = self.result.cases.iter().filter(is_in_scope).collect();
        let scope = scope(rule);
        if let Some(case) =
            cases.iter().find(|case| !rule.permitted.contains(&coarse(case.verdict)))
        {
            let permitted = one_of(&rule.permitted);
            return Some(format!(
                "expected only {permitted}{scope}, got {}{}",
                case.verdict,
                self.describe(case)
            ));
        }
        if !cases.iter().any(|case| rule.required.contains(&coarse(case.verdict))) {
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
        let outside =
            scores.into_iter().find(|score| !(lowest - 1e-6..=highest + 1e-6).contains(score))?;
        Some(format!("expected a score from {lowest} to {highest}{}, got {outside}", scope(rule)))
    }

    /// The score against the problem's range and its best score.
    fn score_finding(&self) -> Option<Finding> {
        let (expected, verdict) = (self.submission.expected_score, self.result.verdict);
        let (score, root) = match (self.result.score, self.groups) {
            (Some(score), Some(root)) => (score, root),
            _ if expected == ExpectedScore::Partial => {
                return Some(self.error(
                    "only a scoring problem can have partially accepted submissions".into(),
                ));
            }
            _ => return None,
        };
        if expected == ExpectedScore::Partial && root.decides_verdict() && verdict != Verdict::Ac {
            return Some(self.error(format!("expected AC with a partial score, got {verdict}")));
        }
        if verdict == Verdict::Ac && !root.is_in_range(score) {
            return Some(self.error(format!(
                "its score of {score} is outside the `range` of data/testdata.yaml"
            )));
        }
        let best = root.best_score(self.problem.scoring.lower_is_better)?;
        let message = match (expected, (score - best).abs() < 1e-6) {
            (ExpectedScore::Partial, true) => {
                format!("it is meant to be partial, but got the full score of {score}")
            }
            (ExpectedScore::Full, false) => format!("it scored {score}, not the full {best}"),
            _ => return None,
        };
        Some(Finding::warning(Check::Submissions, &self.submission.path, message))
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
