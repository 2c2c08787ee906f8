//! A submission's verdict and score, from the results of its cases.

use super::jury_program::JuryProgram;
use super::score_rules::{GroupResult, subtask_case};
use super::scorer::{ScoreFault, Standing, add_up};
use crate::model::{CaseReport, Group, ScoringRule, SubmissionReport, Verdict};
use crate::util::{Result, refuse, text};

/// Sets the verdict, and the scores if the groups have any. `grader` is the problem's own.
pub(crate) fn score_submission(
    report: &mut SubmissionReport,
    groups: Option<&Group>,
    grader: Option<&JuryProgram>,
) -> Result<()> {
    (report.score, report.score_incomplete, report.groups) = (None, false, Vec::new());
    if report.cases.iter().any(|case| case.verdict == Verdict::Je) {
        report.verdict = Verdict::Je;
        return Ok(());
    }
    let first_failure = report.failures().next().map(|case| case.verdict);
    report.verdict = first_failure.unwrap_or(Verdict::Ac);
    let Some(root) = groups else { return Ok(()) };
    let custom = |flags: &[String], results: &[GroupResult]| run_grader(grader, flags, results);
    let scores = add_up(root, &report.cases, &custom)?;
    if let Some(fault) = scores.fault {
        record_fault(report, fault);
        return Ok(());
    }
    let Some(Standing { mut result, is_final }) = scores.whole else { return Ok(()) };
    if root.decides_verdict() {
        report.verdict = result.verdict;
        // A grader's score counts only for a submission that it accepts.
        if result.verdict != Verdict::Ac {
            result.score = 0.0;
        }
    }
    if root.scored {
        report.score = is_final.then(|| result.rounded_score());
        report.score_incomplete = !is_final;
        report.groups = scores.groups;
    }
    Ok(())
}

/// Makes a case JE as soon as it is judged, if the rules of its group forbid its score.
pub(crate) fn check_case_score(root: &Group, case: &mut CaseReport) {
    let holds_case = |group: &&Group| {
        case.name.strip_prefix(&group.name).is_some_and(|rest| rest.starts_with('/'))
    };
    let innermost = std::iter::successors(Some(root), |group| group.subgroups().find(holds_case));
    if case.verdict != Verdict::Je
        && let Some(group @ Group { rule: ScoringRule::Subtask(rule), .. }) = innermost.last()
        && let Err(message) = subtask_case(group, rule, case)
    {
        (case.verdict, case.message, case.failure) = (Verdict::Je, Some(message), None);
    }
}

/// As a case's JE, which every kind of report shows.
fn record_fault(report: &mut SubmissionReport, ScoreFault { case, message }: ScoreFault) {
    if let Some(case) = report.cases.iter_mut().find(|judged| judged.name == case) {
        (case.verdict, case.message, case.failure) = (Verdict::Je, Some(message.clone()), None);
    }
    (report.verdict, report.message) = (Verdict::Je, Some(message));
}

/// The cases that can no longer change the score, whatever a custom grader would make of it.
pub(crate) fn skippable_cases(root: &Group, cases: &[CaseReport]) -> Vec<String> {
    let undecided =
        |_: &[String], _: &[GroupResult]| Ok(GroupResult { verdict: Verdict::Ac, score: 0.0 });
    add_up(root, cases, &undecided).map(|scores| scores.skippable).unwrap_or_default()
}

fn run_grader(
    grader: Option<&JuryProgram>,
    flags: &[String],
    results: &[GroupResult],
) -> Result<GroupResult> {
    let Some(grader) = grader else {
        refuse!("these scores need the package's own grader, which only a whole run can start")
    };
    let line = |result: &GroupResult| match result.verdict.coarse() {
        Verdict::Re => format!("RTE {}\n", result.score),
        verdict => format!("{verdict} {}\n", result.score),
    };
    let output = grader.output(flags, results.iter().map(line).collect::<String>().as_bytes())?;
    parse_result(&output).ok_or_else(|| {
        grader.fault(&format!(
            "printed `{}`, not a verdict and a score",
            text::line(&text::head(&output, 60))
        ))
    })
}

fn parse_result(output: &[u8]) -> Option<GroupResult> {
    let (verdict, score) =
        std::str::from_utf8(output).ok()?.trim().split_once(char::is_whitespace)?;
    let result = GroupResult {
        verdict: serde_json::from_value(verdict.into()).ok()?,
        score: score.trim().parse().ok()?,
    };
    (result.verdict < Verdict::Ce && result.score.is_finite()).then_some(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::TestProblem;
    use crate::model::{Points, ProblemLimits};
    use crate::util::Error;

    const CASES: [&str; 6] =
        ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4", "secret/c/5"];

    /// `files` are those of `data/`, `secret/`, and its groups `a`, `b` and `c`.
    fn groups(version: &str, files: [&str; 5]) -> Group {
        let yaml = format!("problem_format_version: {version}\ntype: scoring");
        let problem = TestProblem::with(&[("problem.yaml", &yaml)]);
        let name = if version == "legacy" { "testdata.yaml" } else { "test_group.yaml" };
        for (folder, keys) in ["", "secret", "secret/a", "secret/b", "secret/c"].iter().zip(files) {
            problem.write(&format!("data/{folder}/{name}"), &format!("{{{keys}}}"));
        }
        CASES.iter().for_each(|case| problem.case(&format!("data/{case}"), "", ""));
        problem.open().suite().unwrap().groups.clone().unwrap()
    }

    fn subtasks(secret: &str, [a, b, c]: [&str; 3]) -> Group {
        groups("2025-09", ["", secret, a, b, c])
    }

    fn chain() -> Group {
        subtasks(
            "",
            [
                "max_score: 20, require_pass: sample",
                "max_score: 30, require_pass: secret/a",
                "max_score: 50, require_pass: [secret/b]",
            ],
        )
    }

    fn least_of_sums() -> Group {
        let sum = "score_aggregation: sum, max_score";
        let groups = [100, 40, 90].map(|most| format!("{sum}: {most}"));
        subtasks("score_aggregation: min", groups.each_ref().map(String::as_str))
    }

    /// One letter for each case: it passes (`+`), fails (`x`), or is not judged (`.`).
    fn cases(results: &str) -> Vec<CaseReport> {
        let judged = CASES.iter().zip(results.chars()).filter(|&(_, result)| result != '.');
        judged
            .map(|(name, result)| CaseReport {
                verdict: if result == '+' { Verdict::Ac } else { Verdict::Wa },
                ..CaseReport::of_judge_error(name, &Error::judge(""))
            })
            .collect()
    }

    fn scored(root: &Group, cases: Vec<CaseReport>) -> SubmissionReport {
        let limits = ProblemLimits::default().with_time(Default::default());
        let mut report = SubmissionReport { cases, ..SubmissionReport::empty("", limits) };
        score_submission(&mut report, Some(root), None).unwrap();
        report
    }

    fn score(root: &Group, results: &str) -> Option<f64> {
        scored(root, cases(results)).score
    }

    #[test]
    fn a_failure_blocks_every_group_down_the_chain() {
        let scores = ["++++++", "x+++++", "++x+++", "+++x++"].map(|run| score(&chain(), run));
        assert_eq!(scores, [100.0, 0.0, 0.0, 20.0].map(Some));
        let report = scored(&chain(), cases("+x++++"));
        let reasons: Vec<_> = report.groups.iter().flat_map(|it| &it.blocked_by).collect();
        assert_eq!(reasons, ["secret/a", "secret/b"]);
    }

    #[test]
    fn what_secret_requires_holds_for_its_groups() {
        let root = subtasks("require_pass: sample", ["max_score: 10"; 3]);
        let report = scored(&root, cases("x+++++"));
        assert!(report.groups.len() == 5 && report.groups.iter().all(|group| group.score == 0.0));
    }

    #[test]
    fn a_minimum_goes_on_after_a_group_that_failed_with_points() {
        assert_eq!(score(&least_of_sums(), "+x++++"), Some(40.0));
    }

    #[test]
    fn only_a_group_that_is_decided_has_a_score() {
        let root = subtasks("", ["max_score: 20", "max_score: 30", "max_score: 50"]);
        let report = scored(&root, cases(".+..x+"));
        let groups: Vec<_> = report.groups.iter().map(|it| (&*it.name, it.score)).collect();
        assert_eq!(groups, [("secret/b", 0.0), ("secret/c", 50.0)]);
        assert_eq!((report.score, report.score_incomplete), (None, true));
        assert_eq!(score(&root, ".+++++"), Some(100.0), "the samples earn nothing");
    }

    #[test]
    fn no_part_of_a_run_claims_a_score_that_the_whole_run_lacks() {
        let legacy = groups(
            "legacy",
            [
                "on_reject: continue, grader_flags: ignore_sample",
                "on_reject: break, grader_flags: always_accept",
                "accept_score: 30, grader_flags: min",
                "on_reject: continue, accept_score: 5, grader_flags: avg accept_if_any_accepted",
                "reject_score: -1",
            ],
        );
        let all_or_nothing = subtasks("score_aggregation: pass-fail", ["max_score: 1"; 3]);
        let run = |failed: u32, left_out: u32| {
            let letter = |bit| {
                if left_out & bit > 0 {
                    '.'
                } else if failed & bit > 0 {
                    'x'
                } else {
                    '+'
                }
            };
            (0..6).map(|index| letter(1 << index)).collect::<String>()
        };
        for root in [chain(), least_of_sums(), all_or_nothing, legacy] {
            for failed in 0..64 {
                let whole = scored(&root, cases(&run(failed, 0)));
                for part in (0..64).map(|left_out| run(failed, left_out)) {
                    let report = scored(&root, cases(&part));
                    assert!(report.score.is_none() || report.score == whole.score, "{part}");
                    for group in report.groups {
                        let same = whole.groups.iter().find(|other| other.name == group.name);
                        assert!(same.is_none_or(|same| same.score == group.score), "{part}");
                    }
                }
                let mut needed = Vec::new();
                for case in whole.cases {
                    if !skippable_cases(&root, &needed).contains(&case.name) {
                        needed.push(case);
                    }
                }
                assert!(whole.score.is_some() && scored(&root, needed).score == whole.score);
            }
        }
    }

    #[test]
    fn a_score_that_the_rules_forbid_is_a_judge_error() {
        let root = subtasks(
            "max_score: unbounded",
            ["max_score: 20", "max_score: 30, score_aggregation: sum", "score_aggregation: min"],
        );
        let message = |results, index: usize, points| {
            let mut cases = cases(results);
            cases[5].points = Some(Points::Score(7.0));
            cases[index].points = points;
            let mut early = cases[index].clone();
            check_case_score(&root, &mut early);
            let report = scored(&root, cases);
            assert_eq!(report.verdict == Verdict::Je, report.score.is_none());
            assert_eq!(early.message.filter(|_| early.verdict == Verdict::Je), report.message);
            report.message.unwrap_or_else(|| report.score.unwrap().to_string())
        };
        for (results, index, points, words) in [
            ("++++++", 0, Some(Points::Score(999.0)), "57"),
            ("++++++", 3, Some(Points::Multiplier(0.2)), "45"),
            ("+++x++", 3, Some(Points::Score(0.0)), "42"),
            ("+++x++", 3, Some(Points::Score(1.0)), "an output that it rejected"),
            ("++++++", 1, Some(Points::Multiplier(0.5)), "`pass-fail`"),
            ("++++++", 3, Some(Points::Score(15.1)), "above the case's maximum of 15"),
            ("++++++", 3, Some(Points::Score(-1.0)), "negative"),
            ("++++++", 5, Some(Points::Multiplier(1.0)), "must write a score.txt"),
            ("++++++", 5, None, "must write a score.txt"),
        ] {
            let message = message(results, index, points);
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn a_total_above_the_maximum_is_a_judge_error() {
        let root = subtasks("", ["max_score: 50"; 3]);
        assert_eq!(score(&root, "+++++x"), Some(100.0));
        let report = scored(&root, cases("++++++"));
        assert_eq!((report.verdict, report.cases[5].verdict), (Verdict::Je, Verdict::Je));
        assert_eq!(report.message.unwrap(), "secret scores 150, above its `max_score` of 100");
    }
}
