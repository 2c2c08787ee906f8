//! What the search finds, and how it says who vouches for an input.

use std::time::Duration;

use countercase_generator::Seed;

use super::options::{Aid, StressOptions};
use super::tests::{
    SPEC, WIDE_SPEC, WITH_BRUTE, WITH_GENERATOR, digits, found, options, stressed, sum, summing,
};
use crate::judge::{TestProblem, with_jobs};
use crate::model::{Invocation, Shard, Verdict};
use crate::run::{FakeCall, FakeRun};

fn wrong_when(problem: &TestProblem, is_wrong: fn(&[u64]) -> bool) -> Invocation {
    problem.program(
        "sol",
        move |call| if is_wrong(&digits(call)) { FakeRun::printing(-1) } else { sum(call) },
    )
}

/// Accepts a length and that many numbers, if they are `legal`.
fn validator(call: &FakeCall<'_>, legal: fn(&[u64]) -> bool) -> FakeRun {
    let numbers: Option<Vec<u64>> =
        call.stdin.split_whitespace().map(|it| it.parse().ok()).collect();
    let is_valid =
        numbers.is_some_and(|it| it.len() > 1 && it[0] == it.len() as u64 - 1 && legal(&it[1..]));
    FakeRun::exiting(if is_valid { 0 } else { 1 })
}

#[test]
fn one_seed_finds_the_same_failure_at_any_number_of_jobs() {
    let problem = summing(&[SPEC, WITH_BRUTE]);
    let sol = wrong_when(&problem, |list| list.len() % 50 == 17 && list[0] == 4);
    let first = |jobs, seed| {
        let options = StressOptions { seed: Seed(seed), ..options(&problem, 90_000) };
        let failure = with_jobs(jobs, || found(&problem, &sol, &options));
        (failure.position, failure.origin, failure.details.input)
    };
    let alone = first(1, 7);
    assert!(alone.0 > 100, "the find must rest on earlier batches");
    assert_eq!(first(5, 7), alone);
    assert_ne!(first(1, 8), alone);
}

#[test]
fn shards_split_the_bounds_and_families_between_them() {
    let problem = summing(&[SPEC, WITH_BRUTE]);
    let sol =
        wrong_when(&problem, |list| list.len() == 300 && list.is_sorted() && list[0] < list[299]);
    let position = |shard| {
        let options = StressOptions { shard, shrink_time: Duration::ZERO, ..options(&problem, 60) };
        Some(stressed(&problem, &sol, &options).unwrap().counterexample?.position)
    };
    let earliest = (1..=3).flat_map(|index| position(Some(Shard { index, count: 3 }))).min();
    assert!(earliest.is_some() && earliest == position(None));
}

#[test]
fn a_short_failure_is_preferred_to_a_long_one_that_came_first() {
    let problem = summing(&[WIDE_SPEC, WITH_BRUTE]);
    let sol = problem.program("sol", |call| match digits(call)[..] {
        ref list if list.len() > 2000 => FakeRun::exiting(1),
        [first, second, third, _] if first > second && second > third => FakeRun::printing(-1),
        _ => sum(call),
    });
    let unshrunk = StressOptions { shrink_time: Duration::ZERO, ..options(&problem, 900) };
    assert_eq!(found(&problem, &sol, &unshrunk).verdict, Verdict::Re);
    assert_eq!(found(&problem, &sol, &options(&problem, 900)).details.input, "4\n2 1 0 0\n");
}

#[test]
fn changes_reach_large_inputs_under_a_validator_that_starves_fresh_ones() {
    let strict = ("countercase.toml", "reference = './brute'\nvalidator = './check'");
    let problem = summing(&[WIDE_SPEC, strict, ("1.in", "2\n12345 23456\n"), ("1.ans", "35801\n")]);
    problem.program("check", |call| {
        validator(call, |list| list.iter().all(|value| value % 11_111 == 1234))
    });
    let sol = wrong_when(&problem, |list| list.len() > 2000);
    let asked = StressOptions { without: vec![Aid::Constants], ..options(&problem, 200) };
    let failure = found(&problem, &sol, &asked);
    assert!(
        failure.origin.starts_with("changes to ") && failure.details.input.starts_with("2001\n")
    );
    let unchanged =
        StressOptions { without: vec![Aid::Constants, Aid::Changes], runs: Some(2), ..asked };
    assert!(
        stressed(&problem, &sol, &unchanged).map_or(true, |report| report.counterexample.is_none())
    );
}

/// The generator's digits are random, so it all but never writes this.
fn is_flat(list: &[u64]) -> bool {
    list.len() > 11 && list.iter().all(|&digit| digit == list[0])
}

#[test]
fn a_change_of_a_generators_input_is_only_a_possible_counterexample() {
    let problem = summing(&[WITH_GENERATOR]);
    let sol = wrong_when(&problem, is_flat);
    let report = stressed(&problem, &sol, &options(&problem, 4000)).unwrap();
    let possible = report.possible_counterexample.as_ref().unwrap();
    assert_eq!((report.verdict(), report.runs), (Verdict::Ac, 4000));
    assert!(possible.rests_on_guesses && possible.details.input.starts_with("12\n0\n0\n"));
    assert!(report.warning.unwrap().contains("which the generator did not write"));
    let again =
        StressOptions { fresh: false, without: vec![Aid::Changes], ..options(&problem, 300) };
    let report = stressed(&problem, &sol, &again).unwrap();
    assert!(report.counterexample.is_none() && report.warning.is_none(), "it is not replayed");
}

#[test]
fn a_validator_vouches_for_a_change_of_a_generators_input() {
    let config = "reference = './brute'\ngenerator = './gen {seed} {size}'\nvalidator = './check'";
    let problem = summing(&[("countercase.toml", config)]);
    problem.program("check", |call| match call.stdin.contains(' ') {
        true => FakeRun::exiting(1),
        false => validator(call, |list| list.iter().all(|&value| value < 1000)),
    });
    let sol = wrong_when(&problem, |list| list.iter().any(|&value| value > 9) && list.len() > 200);
    let report = stressed(&problem, &sol, &options(&problem, 2000)).unwrap();
    assert_eq!(report.coverage.unwrap().rejected, 0, "only the generator's own inputs count");
    let failure = report.counterexample.unwrap();
    assert!(failure.details.input.starts_with("201\n") && !failure.rests_on_guesses);
}

#[test]
fn lines_stay_as_they_are_under_a_validator_that_only_reads_tokens() {
    let config = ("countercase.toml", "reference = './brute'\nvalidator = './check'");
    let problem = summing(&[config, ("1.in", "3\n1 2 3\n"), ("2.in", "2\n8 4\n")]);
    problem.program("check", |call| {
        validator(call, |list| list.len() < 9 && list.iter().all(|&it| it < 99))
    });
    let sol = problem.program("sol", |call| match call.stdin.lines().count() {
        2 => sum(call),
        _ => FakeRun::exiting(1),
    });
    assert!(stressed(&problem, &sol, &options(&problem, 1500)).unwrap().counterexample.is_none());
}
