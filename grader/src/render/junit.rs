//! A report as JUnit XML.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::model::{
    Check, Disagreement, FailureDetails, Finding, MutantClass, MutatedSource, ProblemReport,
    Report, ReportBody, Severity, StrengthReport, StressReport, SubmissionReport, Verdict,
};
use crate::util::text;

pub(super) fn junit_report(report: &Report) -> quick_junit::Report {
    let mut document = quick_junit::Report::new("countercase");
    document.add_test_suites(match &report.body {
        ReportBody::Grade(grade) => grade.submissions.iter().map(submission).collect(),
        ReportBody::Stress(report) => vec![stress(report)],
        ReportBody::Strength(report) => strength(report),
        ReportBody::Harden(report) => strength(&report.strength),
        ReportBody::Verify(verify) => {
            verify.problems.iter().map(|report| problem(report, verify.strict)).collect()
        }
    });
    document
}

fn suite(name: &str, cases: impl Iterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(text::line(name));
    suite.add_test_cases(cases.map(|mut case| {
        case.set_classname(text::line(name));
        case
    }));
    suite
}

fn failure(is_judges: bool, kind: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(if is_judges {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    });
    status.set_type(kind).set_message(text::line(message.lines().next().unwrap_or(kind)));
    status.set_description(format!("{}\n{details}", text::block(message)).trim());
    status
}

fn judged(verdict: Verdict, message: Option<&str>, details: &str) -> TestCaseStatus {
    match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        _ => failure(
            verdict == Verdict::Je,
            &verdict.to_string(),
            message.unwrap_or_default(),
            details,
        ),
    }
}

fn submission(report: &SubmissionReport) -> TestSuite {
    // A grader can fail a submission although no case fails.
    let is_unexplained = report.verdict != Verdict::Ac
        && !report.cases.iter().any(|case| case.verdict == report.verdict);
    let whole = (report.cases.is_empty() || is_unexplained).then(|| {
        let name = if report.cases.is_empty() { "build" } else { "verdict" };
        TestCase::new(name, judged(report.verdict, report.message.as_deref(), ""))
    });
    let ran = report.cases.iter().map(|case| {
        let details = case.failure.as_deref().map(describe).unwrap_or_default();
        let mut test = TestCase::new(
            text::line(&case.name),
            judged(case.verdict, case.message.as_deref(), &details),
        );
        test.set_time(case.wall);
        if let Some(points) = case.points {
            test.set_system_out(points.to_string());
        }
        test
    });
    let skipped = report
        .not_run
        .iter()
        .map(|name| TestCase::new(text::line(name), TestCaseStatus::skipped()));
    suite(&report.name, whole.into_iter().chain(ran).chain(skipped))
}

fn stress(report: &StressReport) -> TestSuite {
    let status = report.counterexample.as_ref().map_or(
        judged(report.verdict(), report.compile_error.as_deref(), ""),
        |found| {
            let input = text::block(&text::head(found.details.input.as_bytes(), 4000));
            judged(
                found.verdict,
                found.message.as_deref(),
                &format!("input:\n{input}{}", describe(&found.details)),
            )
        },
    );
    let mut test = TestCase::new(format!("stress, seed {}", report.seed), status);
    test.set_time(report.elapsed);
    let caveat = report.counterexample.as_ref().and_then(|found| found.caveat());
    if let Some(warning) = report.warning.as_deref().or(caveat) {
        test.set_system_out(format!("warning: {}", text::line(warning)));
    }
    suite(&report.submission, [test].into_iter())
}

/// One suite for the mistakes, and one for the mutants of each program.
fn strength(report: &StrengthReport) -> Vec<TestSuite> {
    let tests = report.mistakes.iter().map(|mistake| {
        let survives =
            || failure(false, "survivor", &format!("no case catches it: {}", mistake.about), "");
        TestCase::new(
            text::line(&mistake.name),
            if mistake.caught_by.is_empty() { survives() } else { TestCaseStatus::success() },
        )
    });
    let disagreements =
        report.mutation.iter().flat_map(|it| &it.disagreements).filter_map(Disagreement::finding);
    let disputes = disagreements.map(|it| {
        TestCase::new(text::line(&it.file), failure(false, "disagreement", &it.to_string(), ""))
    });
    let tests: Vec<_> = tests.chain(disputes).collect();
    let own = (!tests.is_empty()).then(|| suite(&report.name.problem, tests.into_iter()));
    own.into_iter().chain(report.mutation.iter().flat_map(|it| &it.programs).map(mutants)).collect()
}

/// A mutant of which nothing is proved is a skipped test.
fn mutants(program: &MutatedSource) -> TestSuite {
    let tests = program.mutants.iter().map(|mutant| {
        let status = match program.finding(mutant) {
            Some(finding) => failure(false, "slip", &finding.to_string(), ""),
            None if mutant.class == MutantClass::Caught => TestCaseStatus::success(),
            None => {
                let mut skipped = TestCaseStatus::skipped();
                skipped.set_message(mutant.class.to_string());
                skipped
            }
        };
        TestCase::new(text::line(&format!("line {}: {}", mutant.line, mutant.changed)), status)
    });
    suite(&program.file, tests)
}

/// One test for each check, and one for each submission.
fn problem(report: &ProblemReport, strict: bool) -> TestSuite {
    let owner = |finding: &Finding| {
        let is_its = |run: &&SubmissionReport| {
            finding.check == Check::Submissions
                && finding.file.ends_with(&format!("submissions/{}", run.name))
        };
        report
            .submissions
            .iter()
            .find(is_its)
            .map_or(finding.check.to_string(), |run| run.name.clone())
    };
    let checks = report.checks.iter().map(Check::to_string);
    let mut names: Vec<_> =
        checks.chain(report.submissions.iter().map(|run| run.name.clone())).collect();
    // A finding can come from a check that could not even begin.
    for name in report.findings.iter().map(owner) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let tests = names.into_iter().map(|name| {
        let (failing, warnings): (Vec<_>, Vec<_>) = report
            .findings
            .iter()
            .filter(|finding| owner(finding) == name)
            .partition(|finding| finding.fails(strict));
        let listed = |findings: &[&Finding]| {
            findings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
        };
        let is_judges = failing.iter().any(|finding| finding.severity == Severity::JudgeError);
        let status = failing.first().map_or(TestCaseStatus::success(), |first| {
            failure(is_judges, &first.check.to_string(), &listed(&failing), "")
        });
        let mut test = TestCase::new(text::line(&name), status);
        if !warnings.is_empty() {
            test.set_system_out(text::block(&listed(&warnings)));
        }
        test
    });
    let mut suite = suite(&report.name.problem, tests);
    suite.set_time(report.elapsed);
    suite
}

/// What is said about a failure, below its message.
fn describe(details: &FailureDetails) -> String {
    let diff = details
        .diff
        .iter()
        .map(|line| format!("{} {}\n", line.change.sign(), line.visible()))
        .collect::<String>();
    let said = details.dialogue.iter().flatten();
    let dialogue: String =
        said.map(|said| format!("{}: {}\n", said.from, text::line(&said.text))).collect();
    let stderr = if details.stderr.is_empty() {
        String::new()
    } else {
        format!("stderr:\n{}\n", text::block(details.stderr.trim_end()))
    };
    format!("{diff}{dialogue}{stderr}rerun: {}", text::line(&details.rerun))
}
