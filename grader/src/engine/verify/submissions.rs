//! Holds each submission to the verdict that it promises, and the time limit to its margins.

use crate::engine::jury::{Jury, Turn, sets_limit};
use crate::error::Result;
use crate::problem::{Bound, Case, Format, Group, Listed, Problem, Promise, Rule};
use crate::report::{
    CaseReport, Check, Finding, Margin, ProblemReport, Severity, SubmissionReport, Verdict,
};
use crate::text;

pub(super) fn check(problem: &Problem, cases: &[&Case], report: &mut ProblemReport) -> Result<()> {
    let groups = problem.suite()?.groups.as_ref();
    let jury = Jury::new(problem, cases, groups)?;
    let mut turns = jury.build(|_| true)?;
    let time_limit = jury.settle_time_limit(&mut turns)?;
    report.limits = Some(problem.limits.for_submission(time_limit, Default::default()));
    turns.iter_mut().try_for_each(|turn| jury.run(turn, time_limit))?;
    let minimises = problem.package.as_ref().is_some_and(|package| package.minimises);
    let stated_best = groups.and_then(|root| root.best_score(minimises));
    let rules = Rules { problem, cases, groups, stated_best };
    for turn in &turns {
        report.findings.extend(match &turn.result {
            Err(why) => Some(super::skipped(Check::Submissions, &turn.listed.path, why)),
            Ok(run) => run.as_ref().and_then(|run| rules.breach(turn.listed, run)),
        });
    }
    report.checks.push(Check::Margins);
    margins(problem, &turns, report);
    report.submissions = turns.into_iter().filter_map(|turn| turn.result.ok()?).collect();
    Ok(())
}

struct Rules<'a> {
    problem: &'a Problem,
    cases: &'a [&'a Case],
    groups: Option<&'a Group>,
    stated_best: Option<f64>,
}

/// The format knows no MLE or OLE; they count as run-time errors.
fn class(verdict: Verdict) -> Verdict {
    if matches!(verdict, Verdict::Mle | Verdict::Ole) { Verdict::Re } else { verdict }
}

fn listing(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
}

impl Rules<'_> {
    fn breach(&self, listed: &Listed, run: &SubmissionReport) -> Option<Finding> {
        let error = |message: String| Finding::error(Check::Submissions, &listed.path, message);
        let said = run.message.as_deref().unwrap_or_default();
        match run.verdict {
            Verdict::Ce => {
                return Some(error(format!(
                    "it does not compile:{}",
                    text::quoted_below(&text::head(said.as_bytes(), 800))
                )));
            }
            Verdict::Je => {
                return Some(Finding { severity: Severity::JudgeError, ..error(said.into()) });
            }
            _ => {}
        }
        let is_legacy =
            self.problem.package.as_ref().is_some_and(|package| package.format == Format::Legacy);
        let broken = listed.promises.iter().enumerate().find_map(|(index, promise)| {
            if is_legacy && index == 0 {
                self.by_overall_verdict(promise, run)
            } else {
                self.by_each_case(promise, run)
            }
        });
        broken.map(error).or_else(|| self.score_breach(listed, run))
    }

    /// A legacy package judges by the one verdict that its groups add up to.
    fn by_overall_verdict(&self, promise: &Promise, run: &SubmissionReport) -> Option<String> {
        let wanted: Vec<_> = promise
            .permitted
            .iter()
            .copied()
            .filter(|verdict| promise.required.contains(verdict))
            .collect();
        let culprit = run
            .failures()
            .find(|case| case.verdict == run.verdict)
            .map(|case| self.describe(case))
            .unwrap_or_default();
        (!wanted.contains(&class(run.verdict)))
            .then(|| format!("expected {}, got {}{culprit}", listing(&wanted), run.verdict))
    }

    fn by_each_case(&self, promise: &Promise, run: &SubmissionReport) -> Option<String> {
        let cases = || {
            run.cases.iter().filter(|case| {
                promise.cases.as_ref().is_none_or(|pattern| pattern.matches(&case.name))
            })
        };
        let scope = promise
            .cases
            .as_ref()
            .map(|pattern| format!(" in {}", text::line(pattern.text())))
            .unwrap_or_default();
        if let Some(case) = cases().find(|case| !promise.permitted.contains(&class(case.verdict))) {
            return Some(format!(
                "expected only {}{scope}, got {}{}",
                listing(&promise.permitted),
                case.verdict,
                self.describe(case)
            ));
        }
        if !cases().any(|case| promise.required.contains(&class(case.verdict))) {
            return Some(format!(
                "expected {} on some case{scope}, and no case gave it",
                listing(&promise.required)
            ));
        }
        if let Some(wanted) = promise.message.as_ref().filter(|wanted| {
            !cases().any(|case| case.message.as_ref().is_some_and(|said| said.contains(*wanted)))
        }) {
            return Some(format!("no judge message{scope} contains `{}`", text::line(wanted)));
        }
        let range = promise.score.as_ref()?;
        let scores: Vec<f64> = match &promise.cases {
            None => run.score.into_iter().collect(),
            Some(pattern) => run
                .groups
                .iter()
                .filter(|group| pattern.is_exactly(&group.name))
                .map(|group| group.score)
                .collect(),
        };
        let outside = scores
            .into_iter()
            .find(|score| !(range.start() - 1e-6..=range.end() + 1e-6).contains(score))?;
        Some(format!(
            "expected a score from {} to {}{scope}, got {outside}",
            range.start(),
            range.end()
        ))
    }

    fn score_breach(&self, listed: &Listed, run: &SubmissionReport) -> Option<Finding> {
        let is_partial = listed.folder == "partially_accepted";
        let error =
            |message: String| Some(Finding::error(Check::Submissions, &listed.path, message));
        let warning =
            |message: String| Some(Finding::warning(Check::Submissions, &listed.path, message));
        let Some((score, root)) = run.score.zip(self.groups) else {
            return error("only a scoring problem can have partially accepted submissions".into())
                .filter(|_| is_partial);
        };
        if let Rule::Legacy(rule) = &root.rule {
            if is_partial && run.verdict != Verdict::Ac {
                return error(format!("expected AC with a partial score, got {}", run.verdict));
            }
            if run.verdict == Verdict::Ac
                && (rule.lowest.is_some_and(|lowest| score < lowest)
                    || rule.highest.is_some_and(|highest| score > highest + 1e-6))
            {
                return error(format!(
                    "its score of {score} is outside the `range` of data/testdata.yaml"
                ));
            }
        }
        let is_best = (score - self.stated_best?).abs() < 1e-6;
        match (is_partial, is_best) {
            (true, true) => {
                warning(format!("it is meant to be partial, but got the full score of {score}"))
            }
            (false, false)
                if listed.folder == "accepted"
                    && listed.promises.iter().all(|promise| promise.score.is_none()) =>
            {
                warning(format!("it scored {score}, not the full {}", self.stated_best?))
            }
            _ => None,
        }
    }

    /// Names the files of a case, since the fault may as well be in its answer.
    fn describe(&self, judged: &CaseReport) -> String {
        let case = self.cases.iter().find(|case| case.name == judged.name);
        let answer = case
            .and_then(|case| case.answer.as_ref()?.path())
            .filter(|_| judged.verdict == Verdict::Wa);
        let against =
            answer.map(|path| format!(" (against {})", text::path(path))).unwrap_or_default();
        let said = judged
            .message
            .as_ref()
            .map(|message| format!(": {}", text::line(&text::head(message.as_bytes(), 300))));
        format!(" on {}{against}{}", text::line(&judged.name), said.unwrap_or_default())
    }
}

fn margins(problem: &Problem, turns: &[Turn<'_>], report: &mut ProblemReport) {
    let timing = problem.limits.timing;
    for (turn, run) in turns.iter().filter_map(|turn| Some((turn, turn.report()?))) {
        let time = |case: &CaseReport| case.time_against(&run.limits);
        let Some(case) = run.cases.iter().max_by_key(|case| time(case)) else { continue };
        let share = time(case).div_duration_f64(run.limits.time);
        let margin = Margin {
            submission: run.name.clone(),
            case: case.name.clone(),
            time: time(case),
            share,
        };
        let figures = format!(
            "it takes {} on {}, {share:.2} times the limit of {}",
            text::time(margin.time),
            text::line(&case.name),
            text::time(run.limits.time)
        );
        let mut warn = |rule: String| {
            report.findings.push(Finding::warning(
                Check::Margins,
                &turn.listed.path,
                format!("{figures}; {rule}"),
            ))
        };
        if sets_limit(problem, turn.listed) && case.verdict != Verdict::Tle {
            if share * timing.headroom > 1.0 {
                warn(format!("the limit should be at least {} times its time", timing.headroom));
            }
            report.margins.below = report
                .margins
                .below
                .take()
                .filter(|slowest| slowest.share > share)
                .or(Some(margin));
        } else if turn.listed.bound() == Some(Bound::Upper) && case.verdict == Verdict::Tle {
            if share < timing.overshoot {
                warn(format!(
                    "it should take at least {} times the limit, to time out on any machine",
                    timing.overshoot
                ));
            }
            report.margins.above = report
                .margins
                .above
                .take()
                .filter(|fastest| fastest.share < share)
                .or(Some(margin));
        }
    }
}
