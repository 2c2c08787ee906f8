//! The whole command, with fake programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::command::stress_report;
use super::options::StressOptions;
use crate::judge::{TestProblem, with_jobs};
use crate::model::{Counterexample, Flakiness, Shrinking, Verdict};
use crate::model::{Invocation, ReportBody, StressReport};
use crate::run::{FakeCall, FakeRun};
use crate::util::{Exit, Result};
use crate::util::{STATE_FOLDER, pool};
use countercase_generator::Seed;
use std::sync::Mutex;
use std::time::Duration;

pub(super) const SPEC: (&str, &str) = ("input.spec", "n in 1..300\na[n] in 0..9\n");
pub(super) const WITH_BRUTE: (&str, &str) = ("countercase.toml", "reference = './brute'");
pub(super) const WITH_GENERATOR: (&str, &str) =
    ("countercase.toml", "reference = './brute'\ngenerator = './gen {seed} {size}'");

/// The list after its length.
pub(super) fn digits(call: &FakeCall<'_>) -> Vec<u64> {
    call.stdin.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
}

pub(super) fn sum(call: &FakeCall<'_>) -> FakeRun {
    FakeRun::printing(digits(call).iter().sum::<u64>())
}

fn sum_without_sevens(call: &FakeCall<'_>) -> FakeRun {
    FakeRun::printing(digits(call).iter().filter(|&&digit| digit != 7).sum::<u64>())
}

pub(super) fn summing(entries: &[(&str, &str)]) -> TestProblem {
    let problem = TestProblem::with(entries);
    problem.program("brute", sum);
    problem.program("gen", |call| {
        let [seed, size] = [0, 1].map(|index| call.arguments[index].parse::<u64>().unwrap());
        let list: String =
            (0..size).map(|index| format!("{}\n", Seed(seed).nth(index).0 % 10)).collect();
        FakeRun::printing(format!("{size}\n{list}"))
    });
    problem
}

pub(super) fn options(problem: &TestProblem, runs: u64) -> StressOptions {
    StressOptions {
        seed: Seed(1),
        runs: Some(runs),
        shrink_time: Duration::from_secs(600),
        fresh: true,
        state_folder: problem.path(STATE_FOLDER),
        ..StressOptions::default()
    }
}

pub(super) fn stressed(
    problem: &TestProblem,
    submission: &Invocation,
    options: &StressOptions,
) -> Result<StressReport> {
    match stress_report(&problem.open(), submission, options, &|| false)?.body {
        ReportBody::Stress(report) => Ok(*report),
        other => panic!("{other:?}"),
    }
}

pub(super) fn found(
    problem: &TestProblem,
    submission: &Invocation,
    options: &StressOptions,
) -> Counterexample {
    stressed(problem, submission, options).unwrap().counterexample.unwrap()
}

#[test]
fn sizes_grow_to_the_maximum_and_neighbouring_seeds_are_unrelated() {
    let problem = summing(&[WITH_GENERATOR]);
    let calls: Arc<Mutex<Vec<[i64; 2]>>> = Arc::default();
    let log = Arc::clone(&calls);
    problem.program("gen", move |call| {
        pool::lock(&log).push([0, 1].map(|index| call.arguments[index].parse().unwrap()));
        FakeRun::printing("1 1")
    });
    let options = StressOptions { max_size: Some(30), ..options(&problem, 12) };
    let report =
        with_jobs(1, || stressed(&problem, &problem.program("sol", sum), &options)).unwrap();
    let calls = pool::lock(&calls);
    assert_eq!((report.runs, calls.len(), calls[0][1], calls[11][1]), (12, 12, 1, 30));
    assert!(
        calls
            .windows(2)
            .all(|pair| pair[0][1] <= pair[1][1] && (pair[0][0] - pair[1][0]).abs() > 1000),
        "{calls:?}"
    );
}

#[test]
fn a_spec_shrinks_a_failure_and_so_does_a_generator_alone() {
    for (entries, smallest) in [(&[SPEC, WITH_BRUTE][..], "1\n7\n"), (&[WITH_GENERATOR], "1\n7\n")]
    {
        let problem = summing(entries);
        problem.write("big.txt", "6\n1 7 3 7 9 2\n");
        let options =
            StressOptions { known_input: Some(problem.path("big.txt")), ..options(&problem, 1) };
        let failure = found(&problem, &problem.program("sol", sum_without_sevens), &options);
        assert_eq!((&*failure.details.input, failure.shrinking), (smallest, Shrinking::Finished));
    }
}

#[test]
fn a_shrunk_input_fails_in_the_same_way() {
    let problem = summing(&[SPEC, WITH_BRUTE, ("big.txt", "9\n5 5 5 5 5 5 5 5 5\n")]);
    let sol = problem.program("sol", |call| match digits(call).len() {
        0..=1 => FakeRun::printing(-1),
        2..=3 => FakeRun::exiting(8),
        _ => FakeRun::exiting(9),
    });
    let failure = found(
        &problem,
        &sol,
        &StressOptions { known_input: Some(problem.path("big.txt")), ..options(&problem, 1) },
    );
    assert_eq!((failure.verdict, &*failure.details.input), (Verdict::Re, "4\n0 0 0 0\n"));
}

#[test]
fn a_failure_that_does_not_repeat_is_called_flaky_and_left_whole() {
    let problem = summing(&[SPEC, WITH_BRUTE]);
    let is_right = AtomicBool::new(false);
    let sol = problem.program("sol", move |call| {
        if is_right.fetch_not(Ordering::Relaxed) { sum(call) } else { FakeRun::printing(-1) }
    });
    let failure = with_jobs(1, || found(&problem, &sol, &options(&problem, 5)));
    let Flakiness { failed, runs } = failure.flaky.unwrap();
    assert_eq!((failed, failure.shrinking), (runs.div_ceil(2), Shrinking::Skipped));
}

#[test]
fn sizes_come_down_to_what_a_slow_reference_manages_and_every_run_is_still_made() {
    let problem = summing(&[WITH_GENERATOR]);
    problem.program("brute", |call| {
        sum(call).taking(if digits(call).len() > 20 { 60_000 } else { 1 })
    });
    let report = stressed(&problem, &problem.program("sol", sum), &options(&problem, 600)).unwrap();
    assert!(report.runs == 600 && report.counterexample.is_none());
    assert!(report.size_cap.is_some_and(|cap| (10..=20).contains(&cap)), "{:?}", report.size_cap);
    assert!(
        problem.messages()[0].starts_with("the reference is too slow, so it is kept to size"),
        "{:?}",
        problem.messages()
    );
}

#[test]
fn a_reference_that_hangs_on_a_tiny_input_is_the_judges_failure() {
    let problem = summing(&[WITH_GENERATOR]);
    problem.program("brute", |call| sum(call).taking(60_000));
    let error =
        stressed(&problem, &problem.program("sol", sum), &options(&problem, 9)).unwrap_err();
    assert_eq!(error.exit(), Exit::JudgeFailed);
    assert_eq!(error.brief().to_string(), "the reference ./brute timed out: over 20 s of CPU time");
}

#[test]
fn a_generator_that_ignores_its_seed_is_pointed_out() {
    let problem = summing(&[("countercase.toml", "reference = './brute'\ngenerator = './gen'")]);
    problem.program("gen", |_| FakeRun::printing("1 1"));
    stressed(&problem, &problem.program("sol", sum), &options(&problem, 40)).unwrap();
    assert_eq!(
        problem.messages(),
        ["the generator keeps writing the same input; does it use its seed?"]
    );
}

#[test]
fn slowest_climbs_past_the_inputs_that_it_was_handed() {
    let problem = summing(&[SPEC, WITH_BRUTE]);
    let fives =
        |call: &FakeCall<'_>| digits(call).iter().filter(|&&digit| digit == 5).count() as u64;
    let sol = problem.program("sol", move |call| sum(call).taking(fives(call)));
    let options = StressOptions { slowest: true, ..options(&problem, 120) };
    let slowest = with_jobs(1, || stressed(&problem, &sol, &options)).unwrap().slowest.unwrap();
    let saved = std::fs::read_to_string(&slowest.saved[0]).unwrap();
    assert_eq!(
        slowest.cpu.as_millis() as u64,
        fives(&FakeCall { stdin: &saved, arguments: Vec::new(), is_alone: false })
    );
    assert!(slowest.origin.starts_with("a search that began at"), "{}", slowest.origin);
}

pub(super) const WIDE_SPEC: (&str, &str) = ("input.spec", "n in 1..3000\na[n] in 0..1e9\n");

fn slow_when(is_slow: bool, call: &FakeCall<'_>) -> FakeRun {
    sum(call).taking(if is_slow { 60_000 } else { 1 })
}

#[test]
fn a_crash_beyond_the_references_reach_is_found_and_shrunk_without_it() {
    let problem = summing(&[WIDE_SPEC, WITH_BRUTE]);
    problem.program("brute", |call| slow_when(digits(call).len() > 20, call));
    let sol = problem.program("sol", |call| {
        if digits(call).len() > 2500 { FakeRun::exiting(1) } else { sum(call) }
    });
    let report = stressed(&problem, &sol, &options(&problem, 600)).unwrap();
    let failure = report.counterexample.unwrap();
    let (length, list) = failure.details.input.split_once('\n').unwrap();
    assert!(length.starts_with("250") && list.starts_with("0 0 ") && failure.unanswered);
    assert!(failure.details.rerun.contains("--no-reference"));
    assert_eq!(report.value_cap, None, "the values are not to blame");
}

#[test]
fn only_values_are_lowered_if_they_are_what_makes_the_reference_slow() {
    let problem = summing(&[WIDE_SPEC, WITH_BRUTE]);
    problem.program("brute", |call| slow_when(digits(call).iter().any(|&it| it > 500), call));
    let sol = problem.program("sol", |call| match digits(call).len() {
        ..100 => sum(call),
        _ => FakeRun::printing(-1),
    });
    let report = stressed(&problem, &sol, &options(&problem, 600)).unwrap();
    assert_eq!((report.size_cap, report.value_cap), (None, Some(100)));
    assert!(report.counterexample.unwrap().details.input.starts_with("100\n"));
}

#[test]
fn max_value_holds_for_every_new_input_of_a_spec_or_a_generator() {
    let with_value =
        ("countercase.toml", "reference = './brute'\ngenerator = './gen {seed} {value}'");
    for entries in [&[WIDE_SPEC, WITH_BRUTE][..], &[with_value]] {
        let problem = summing(entries);
        problem.program("gen", |call| FakeRun::printing(format!("1\n{}\n", call.arguments[1])));
        let largest = Arc::new(Mutex::new(0));
        let seen = Arc::clone(&largest);
        let sol = problem.program("sol", move |call| {
            let mut largest = pool::lock(&seen);
            *largest = digits(call).into_iter().fold(*largest, u64::max);
            sum(call)
        });
        let options = StressOptions { max_value: Some(17), ..options(&problem, 100) };
        stressed(&problem, &sol, &options).unwrap();
        assert_eq!(*pool::lock(&largest), 17);
    }
}

#[test]
fn a_reference_with_a_long_start_is_waited_for() {
    for entries in [
        &[SPEC, WITH_BRUTE][..],
        &[("countercase.toml", "reference = './brute'\ngenerator = './gen {seed} 90'")],
    ] {
        let problem = summing(entries);
        problem.program("brute", |call| sum(call).taking(3000));
        let report =
            stressed(&problem, &problem.program("sol", sum), &options(&problem, 70)).unwrap();
        assert_eq!((report.coverage.unwrap().compared, report.size_cap), (70, None));
    }
}

#[test]
fn the_reference_is_the_culprit_if_it_fails_a_stored_case_that_it_can_finish() {
    let problem = summing(&[SPEC, WITH_BRUTE, ("1.in", "1\n7\n"), ("1.out", "7\n")]);
    let sol = problem.program("sol", sum);
    problem.program("brute", sum_without_sevens);
    let error = stressed(&problem, &sol, &options(&problem, 9)).unwrap_err();
    assert_eq!(error.exit(), Exit::JudgeFailed);
    assert!(error.to_string().starts_with("the reference ./brute is wrong on the stored case 1"));

    problem.program("brute", |call| slow_when(call.stdin == "1\n7\n", call));
    let wrong = problem.program("wrong", sum_without_sevens);
    assert_eq!(found(&problem, &wrong, &options(&problem, 1)).origin, "case 1");
    assert_eq!(
        problem.messages().last().unwrap(),
        "the reference has confirmed 0 of 1 stored answer"
    );
}

#[test]
fn a_references_crash_rejects_the_input_only_when_asked_and_a_starved_search_says_so() {
    let problem = summing(&[SPEC, WITH_BRUTE]);
    problem.program("brute", |call| match sum(call).stdout.ends_with("11") {
        true => sum(call),
        false => FakeRun::exiting(1),
    });
    let sol = problem.program("sol", sum);
    let error = stressed(&problem, &sol, &options(&problem, 5)).unwrap_err();
    assert!(error.to_string().contains("--skip-reference-failures"));
    let skipping = StressOptions { skips_reference_failures: true, ..options(&problem, 5) };
    let report = stressed(&problem, &sol, &skipping).unwrap();
    let coverage = report.coverage.unwrap();
    assert_eq!((report.runs, coverage.compared), (5, 5));
    let counts = format!("{} of {} inputs were rejected", coverage.rejected, coverage.rejected + 5);
    assert_eq!(report.warning, Some(counts));
}

#[test]
fn without_a_reference_crashes_and_the_checkers_verdict_still_count() {
    let problem = summing(&[SPEC]);
    let wrong = problem.program("wrong", sum_without_sevens);
    let report = stressed(&problem, &wrong, &options(&problem, 50)).unwrap();
    assert_eq!((report.runs, report.coverage.unwrap().compared, report.warning), (50, 0, None));
    assert!(problem.messages()[0].starts_with("there is no reference"));

    problem.write("countercase.toml", "checker = './check'");
    problem.program("check", |call| {
        let input = std::fs::read_to_string(&call.arguments[0]).unwrap();
        let right = sum(&FakeCall { stdin: &input, arguments: Vec::new(), is_alone: false });
        FakeRun::exiting(if right.stdout == call.stdin { 42 } else { 43 })
    });
    assert_eq!(found(&problem, &wrong, &options(&problem, 50)).details.input, "1\n7\n");
}

#[test]
fn a_wrong_answer_waits_for_the_cases_that_the_reference_had_no_time_for() {
    let problem = summing(&[SPEC, WITH_BRUTE, ("1.in", "1\n1\n"), ("1.out", "1\n")]);
    problem.write("2.in", "2\n7 7\n");
    problem.write("2.out", "14\n");
    let sol = problem.program("sol", sum);
    let judge = problem.open();
    problem.program("brute", sum_without_sevens);
    // The search has no time to spare, and starts with an input that the reference gets wrong.
    let hurried =
        StressOptions { duration: Some(Duration::ZERO), fresh: false, ..options(&problem, 9) };
    super::store::CounterexampleStore::new(&judge, &hurried).unwrap().save(b"1\n7\n", None);
    let error = with_jobs(1, || stressed(&problem, &sol, &hurried)).unwrap_err();
    assert!(error.to_string().starts_with("the reference ./brute is wrong on the stored case 2"));
}

#[test]
fn a_wrong_answer_waits_for_a_quick_case_that_comes_after_slow_ones() {
    let problem = summing(&[SPEC, WITH_BRUTE, ("3.in", "2\n7 7\n"), ("3.ans", "14\n")]);
    for digit in [1, 2] {
        problem.write(&format!("{digit}.in"), &format!("1\n0{digit}\n"));
        problem.write(&format!("{digit}.ans"), &format!("{digit}\n"));
    }
    problem.program("brute", |call| match call.stdin {
        "1\n01\n" | "1\n02\n" => slow_when(true, call),
        _ => sum_without_sevens(call),
    });
    let sol = problem.program("sol", sum);
    let error = with_jobs(1, || stressed(&problem, &sol, &options(&problem, 99))).unwrap_err();
    assert!(error.to_string().starts_with("the reference ./brute is wrong on the stored case 3"));
}

#[test]
fn a_pass_is_weak_if_both_programs_contradict_what_may_be_an_answer() {
    let problem = summing(&[SPEC, WITH_BRUTE, ("1.in", "1\n1\n"), ("1.out", "9\n")]);
    let report = stressed(&problem, &problem.program("sol", sum), &options(&problem, 5)).unwrap();
    assert!(report.warning.unwrap().contains("disagree with a stored answer"));
}

#[test]
fn a_checker_that_accepts_anything_is_pointed_out() {
    let problem =
        summing(&[SPEC, ("countercase.toml", "reference = './brute'\nchecker = './check'")]);
    problem.program("check", |_| FakeRun::exiting(42));
    stressed(&problem, &problem.program("sol", sum), &options(&problem, 3)).unwrap();
    assert!(problem.messages()[0].contains("accepts even nonsense"));
}
